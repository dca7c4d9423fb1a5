//! The live game, Guess the Output: pure rules, then a server and its pages around them.

mod address;
mod deck;
mod gate;
mod hub;
mod journal;
mod limits;
mod live_room;
mod protocol;
mod refusal;
mod results_csv;
mod routes;
mod rules;
mod secret;
mod socket;
mod state_folder;
mod views;

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use deck::Deck;
use gradeline_text::failure::Failure;
use hub::Hub;
use state_folder::StateFolder;
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::Runtime;
use tokio::signal::unix::{Signal, SignalKind, signal};

/// Tells the person at the terminal of a problem that does not stop the game.
pub type Warn = fn(&str);

/// What every connection's task can reach.
struct Shared {
    hub: Mutex<Hub>,
    players_url: String,
}

impl Shared {
    fn hub(&self) -> MutexGuard<'_, Hub> {
        // A fault while serving one connection must not end the game for the class.
        self.hub.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A server that is listening, with its saved rooms taken up.
pub struct Server {
    /// Where players join, the likeliest first.
    pub player_urls: Vec<String>,
    /// Holds the host's key.
    pub host_url: String,
    listener: TcpListener,
    stop_signals: [Signal; 2],
    shared: Arc<Shared>,
    runtime: Runtime,
}

impl Server {
    pub fn start(
        deck: Deck,
        bind: SocketAddr,
        state: Option<&Path>,
        warn: Warn,
    ) -> Result<Self, Failure> {
        let runtime = Runtime::new().map_err(broken)?;
        let _inside = runtime.enter();
        let listener = listen(bind).map_err(|error| {
            Failure::Input(format!("can't listen on {bind}: {error}; try another --port or --bind"))
        })?;
        let port = listener.local_addr().map_err(broken)?.port();
        let hub = Hub::open(deck, StateFolder::open(state, port)?, warn)?;

        let url = |address: IpAddr| format!("http://{}/", SocketAddr::new(address, port));
        let (mut own, mut player_urls) = (url(bind.ip()), Vec::new());
        if bind.ip().is_unspecified() {
            own = url(Ipv4Addr::LOCALHOST.into());
            player_urls.extend(address::local_addresses().into_iter().map(IpAddr::V4).map(url));
            if player_urls.is_empty() {
                warn("this machine is on no network, so only its own browser can join");
            }
        }
        let host_url = format!("{own}host#{}", hub.host_key);
        if player_urls.is_empty() {
            player_urls.push(own);
        }

        let stop_signals = [
            signal(SignalKind::interrupt()).map_err(broken)?,
            signal(SignalKind::terminate()).map_err(broken)?,
        ];
        let shared = Arc::new(Shared { hub: Mutex::new(hub), players_url: player_urls[0].clone() });
        Ok(Self { player_urls, host_url, listener, stop_signals, shared, runtime })
    }

    /// Serves until Ctrl-C or SIGTERM. Every event is saved as it happens, so stopping is no work.
    pub fn run(self) -> Result<(), Failure> {
        let Self { listener, stop_signals: [mut interrupt, mut terminate], shared, .. } = self;
        self.runtime.block_on(async {
            let serving = axum::serve(gate::Gate::new(listener), routes::router(shared.clone()));
            let ticking = async {
                loop {
                    let pause = shared.hub().tick();
                    tokio::time::sleep(pause).await;
                }
            };
            tokio::select! {
                ended = serving => ended.map_err(broken),
                () = ticking => Ok(()),
                _ = interrupt.recv() => Ok(()),
                _ = terminate.recv() => Ok(()),
            }
        })
    }
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    // After a restart every player comes back in the same second.
    socket.listen(limits::PLAYERS as u32)
}

fn broken(error: io::Error) -> Failure {
    Failure::Machine(format!("can't run the server: {error}"))
}
