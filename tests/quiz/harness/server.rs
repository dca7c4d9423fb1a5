use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Client, PATIENCE};

/// A running `gradeline host`, with a home folder of its own.
pub struct Server {
    pub process: Child,
    /// What follows the two addresses.
    pub stdout: BufReader<ChildStdout>,
    pub port: u16,
    pub key: String,
    home: Option<TempDir>,
}

impl Server {
    /// `gradeline host` on loopback, keeping its games and its cache under `home`.
    pub fn command(program: &str, home: &Path) -> Command {
        let mut command = Command::new(program);
        command.args(["host", "--bind", "127.0.0.1"]).current_dir(home);
        command.env("XDG_STATE_HOME", home).env("XDG_CACHE_HOME", home.join("cache"));
        command
    }

    pub fn start(args: &[&str]) -> Self {
        Self::start_in(TempDir::new().unwrap(), args)
    }

    pub fn start_in(home: TempDir, args: &[&str]) -> Self {
        Self::spawn(Self::command(env!("CARGO_BIN_EXE_gradeline"), home.path()).args(args), home)
    }

    pub fn spawn(command: &mut Command, home: TempDir) -> Self {
        let log = home.path().join("stderr");
        command.args(["--port", "0"]).stdout(Stdio::piped()).stderr(File::create(&log).unwrap());
        let mut process = command.spawn().unwrap();
        let stdout = BufReader::new(process.stdout.take().unwrap());
        let mut server = Self { process, stdout, port: 0, key: String::new(), home: Some(home) };
        let mut line = |start: &str| {
            let mut line = String::new();
            server.stdout.read_line(&mut line).unwrap();
            let rest = line.trim_end().strip_prefix(start).map(str::to_owned);
            rest.unwrap_or_else(|| panic!("{line}{}", fs::read_to_string(&log).unwrap()))
        };
        let port = line("Players: http://127.0.0.1:").trim_end_matches('/').parse().unwrap();
        server.key = line(&format!("Host: http://127.0.0.1:{port}/host#"));
        server.port = port;
        server
    }

    /// Kills the server, with no chance to tidy up, and returns its home.
    pub fn kill(mut self) -> TempDir {
        self.home.take().unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.as_ref().unwrap().path().join(name)
    }

    pub fn stderr(&self) -> String {
        fs::read_to_string(self.path("stderr")).unwrap()
    }

    pub fn connect(&self) -> Client {
        Client::connect(self.port)
    }

    pub fn host(&self, room: Option<&str>) -> Client {
        let mut host = self.connect();
        host.send(json!({"type": "host", "key": self.key, "room": room}));
        host
    }

    /// Asks for a room, which may be refused.
    pub fn ask_for_room(&self, mut settings: Value) -> Client {
        let mut host = self.host(None);
        settings["type"] = json!("create");
        host.send(settings);
        host
    }

    /// A new room's host and code.
    pub fn create(&self, settings: Value) -> (Client, String) {
        let mut host = self.ask_for_room(settings);
        let room = host.phase("lobby")["room"].as_str().unwrap().to_owned();
        (host, room)
    }

    /// Asks for a seat, which may be refused.
    pub fn join(&self, room: &str, name: &str, token: Option<&str>) -> Client {
        let mut player = self.connect();
        player.send(json!({"type": "join", "room": room, "name": name, "token": token}));
        player
    }

    pub fn seat(&self, room: &str, name: &str) -> Client {
        let mut player = self.join(room, name, None);
        player.expect("joined");
        player
    }

    /// The status and the body.
    pub fn get(&self, path: &str, key: &str) -> (u16, String) {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let request = format!("GET {path} HTTP/1.0\r\nAuthorization: Bearer {key}\r\n\r\n");
        stream.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body.to_owned())
    }

    pub fn meta(&self, query: &str) -> Value {
        serde_json::from_str(&self.get(&format!("/api/meta?{query}"), "").1).unwrap()
    }

    /// The rows of a download, its header first.
    pub fn sheet(&self, room: &str, name: &str) -> Vec<Vec<String>> {
        let (status, body) = self.get(&format!("/api/rooms/{room}/{name}.csv"), &self.key);
        assert_eq!(status, 200, "{body}");
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(body.as_bytes());
        reader.deserialize().map(Result::unwrap).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
