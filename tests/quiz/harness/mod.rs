//! A real server and its clients, on loopback only. The load benchmark uses them too.

mod client;
mod server;

pub use client::Client;
pub use server::Server;

/// Only ends a test that would hang.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(120);
