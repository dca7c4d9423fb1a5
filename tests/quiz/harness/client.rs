use std::net::{Ipv4Addr, Shutdown, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Instant;

use serde_json::{Value, json};
use tungstenite::client::client_with_config;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

use super::PATIENCE;

/// A page's socket. As in a browser, it answers the server's pings by itself.
pub struct Client {
    writer: WebSocket<TcpStream>,
    inbox: Receiver<(Instant, String)>,
    is_silent: Arc<AtomicBool>,
    /// Every message read so far, and when the last one came.
    pub heard: Vec<Value>,
    pub heard_at: Instant,
}

impl Client {
    pub fn connect(port: u16) -> Self {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
        stream.set_nodelay(true).unwrap();
        let config = Some(WebSocketConfig::default().read_buffer_size(4096));
        let url = format!("ws://127.0.0.1:{port}/ws");
        let (mut reader, _) = client_with_config(url, stream.try_clone().unwrap(), config).unwrap();
        let (sender, inbox) = mpsc::channel();
        let is_silent = Arc::new(AtomicBool::new(false));
        let stop = is_silent.clone();
        thread::spawn(move || {
            while let Ok(message) = reader.read()
                && !stop.load(Ordering::Relaxed)
            {
                if let Message::Text(text) = message {
                    let _ = sender.send((Instant::now(), text.to_string()));
                }
            }
        });
        let writer = WebSocket::from_raw_socket(stream, Role::Client, config);
        Self { writer, inbox, is_silent, heard: Vec::new(), heard_at: Instant::now() }
    }

    pub fn send(&mut self, message: Value) {
        self.send_frame(Message::text(message.to_string()));
    }

    /// The server may have hung up by now; what it said first is still in the inbox.
    pub fn send_frame(&mut self, frame: Message) {
        let _ = self.writer.send(frame);
    }

    pub fn next(&mut self, from: &str) {
        self.send(json!({"type": "next", "from": from}));
    }

    pub fn answer(&mut self, round: usize, text: &str) {
        self.send(json!({"type": "answer", "round": round, "text": text}));
    }

    /// Reads up to the first message that is `wanted`. A refusal on the way fails the test.
    #[track_caller]
    pub fn until(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let Ok((at, text)) = self.inbox.recv_timeout(PATIENCE) else {
                panic!("nothing more came after {:?}", self.heard.last());
            };
            let message: Value = serde_json::from_str(&text).unwrap();
            self.heard.push(message.clone());
            self.heard_at = at;
            if wanted(&message) {
                return message;
            }
            assert_ne!(message["type"], "refused", "{message}");
        }
    }

    #[track_caller]
    pub fn expect(&mut self, kind: &str) -> Value {
        self.until(|message| message["type"] == kind)
    }

    #[track_caller]
    pub fn phase(&mut self, phase: &str) -> Value {
        self.until(|message| message["phase"] == phase)
    }

    /// Returns the words of the refusal.
    #[track_caller]
    pub fn refused(&mut self, reason: &str) -> String {
        let refusal = self.expect("refused");
        assert_eq!(refusal["reason"], reason, "{refusal}");
        refusal["message"].as_str().unwrap().to_owned()
    }

    pub fn token(&self) -> &str {
        self.heard.iter().find_map(|message| message["token"].as_str()).unwrap()
    }

    /// As a phone that has lost its Wi-Fi: the socket stays open, and nothing more comes from it.
    pub fn go_silent(&self) {
        self.is_silent.store(true, Ordering::Relaxed);
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.writer.get_ref().shutdown(Shutdown::Both);
    }
}
