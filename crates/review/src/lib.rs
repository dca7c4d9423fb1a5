//! `gradeline review`: a page on loopback where a person decides what tests can't.
//!
//! A decision is a change to `overrides.yaml`, from which scores follow without running anything.
//! To play or regrade, the server runs this same binary's `replay` or `grade`, so students'
//! programs meet the sandbox that they were graded in.

mod desk;
mod guard;
mod marks;
pub mod overrides_file;
mod play;
mod routes;
mod sources;
mod views;

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use desk::{Desk, SharedDesk};
use gradeline_report::table::Table;
use gradeline_text::failure::Failure;
use tokio::signal::unix::{SignalKind, signal};

/// Serves `folder` until Ctrl-C. `ready` gets the link, key included. Port 0 is any free one.
pub fn serve(
    folder: &Path,
    port: u16,
    ready: impl FnOnce(&str) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let desk = Arc::new(SharedDesk::new(Desk::open(folder)?));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        Failure::Input(format!("can't listen on port {port}: {error}; choose another with --port"))
    })?;
    let broken = |error: std::io::Error| Failure::Machine(format!("can't serve the page: {error}"));
    let key = guard::Key::new();
    let link = format!("http://{}/?key={key}", listener.local_addr().map_err(broken)?);
    let writer = desk.clone();
    std::thread::spawn(move || writer.keep_overview_current());

    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(broken)?;
    runtime.block_on(async {
        listener.set_nonblocking(true).map_err(broken)?;
        let listener = tokio::net::TcpListener::from_std(listener).map_err(broken)?;
        let mut interrupt = signal(SignalKind::interrupt()).map_err(broken)?;
        let mut terminate = signal(SignalKind::terminate()).map_err(broken)?;
        ready(&link)?;
        tokio::select! {
            served = axum::serve(listener, routes::router(desk.clone(), key)) => served.map_err(broken),
            _ = interrupt.recv() => Ok(()),
            _ = terminate.recv() => Ok(()),
        }
    })?;
    runtime.shutdown_background();
    desk.write_overview()
}

/// Takes a person's marks from the CSV file `table` into `folder`. Gives a line for each change.
pub fn import_marks(folder: &Path, table: &Path) -> Result<Vec<String>, Failure> {
    let mut desk = Desk::open(folder)?;
    let changes = marks::changes(&Table::read(table, &marks::STUDENT)?, &desk)
        .map_err(|problem| Failure::Input(format!("{} {problem}", table.display())))?;
    let lines = changes.iter().map(ToString::to_string).collect();
    desk.decide(changes).map_err(|refusal| Failure::Input(refusal.message))?;
    SharedDesk::new(desk).write_overview().map(|()| lines)
}

/// Why a request was not carried out, in words for the person who made it.
#[derive(Debug)]
struct Refusal {
    message: String,
    /// Somebody else changed the same thing first.
    is_conflict: bool,
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self { message, is_conflict: false }
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        failure.to_string().into()
    }
}
