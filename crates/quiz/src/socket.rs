//! One WebSocket: its limits, its heartbeat, and the passing of messages to and from the hub.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{self, Instant, MissedTickBehavior};

use super::hub::Role;
use super::protocol::{Outbox, Outgoing, Request};
use super::refusal::Refusal;
use super::{Shared, limits};

/// Closing a socket with unread bytes resets it, which could lose the refusal on its way.
const LINGER: Duration = Duration::from_secs(1);

struct Connection {
    socket: WebSocket,
    shared: Arc<Shared>,
    outbox: Outbox,
    role: Role,
    last_heard: Instant,
    allowance: Allowance,
}

pub(super) async fn serve(socket: WebSocket, shared: Arc<Shared>) {
    let (outbox, queue) = Outbox::new();
    let now = Instant::now();
    let allowance = Allowance { spent_until: now };
    let mut connection =
        Connection { socket, shared, outbox, role: Role::Stranger, last_heard: now, allowance };
    let farewell = connection.run(queue).await;
    connection.shared.hub().leave(&connection.role, &connection.outbox);
    if let Some(refusal) = farewell {
        connection.send(Message::text(refusal.to_message())).await;
        connection.send(Message::Close(None)).await;
        time::sleep(LINGER).await;
    }
}

impl Connection {
    /// Runs until the connection ends, and returns the reason if it is ours to give.
    async fn run(&mut self, mut queue: UnboundedReceiver<Outgoing>) -> Option<Refusal> {
        let opened = Instant::now();
        let mut pings = time::interval_at(opened + limits::PING_EVERY, limits::PING_EVERY);
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                biased;
                outgoing = queue.recv() => match outgoing? {
                    Outgoing::Text(text) => self.send(Message::text(text)).await?,
                    Outgoing::Farewell(refusal) => return Some(refusal),
                },
                _ = pings.tick() => {
                    if matches!(self.role, Role::Stranger) && opened.elapsed() > limits::IDLE {
                        return Some(Refusal::NotJoined);
                    }
                    self.send(Message::Ping(Default::default())).await?;
                }
                heard = time::timeout_at(self.last_heard + limits::SILENCE, self.socket.recv()) => {
                    let message = match heard.ok()?? {
                        Ok(message) => message,
                        Err(error) => return is_too_large(&error).then_some(Refusal::TooLarge),
                    };
                    self.last_heard = Instant::now();
                    let is_host = matches!(self.role, Role::Host { .. });
                    if !is_host && !self.allowance.spend(self.last_heard) {
                        return Some(Refusal::TooFast);
                    }
                    if let Err(refusal) = self.receive(message) {
                        self.outbox.send(refusal.to_message());
                    }
                }
            }
        }
    }

    fn receive(&mut self, message: Message) -> Result<(), Refusal> {
        match message {
            Message::Text(text) => {
                let request = Request::parse(&text)?;
                self.shared.hub().handle(request, &mut self.role, &self.outbox)
            }
            Message::Binary(_) => Err(Refusal::BadMessage("send JSON as text".into())),
            // The seat is free before the page learns that its socket has closed.
            Message::Close(_) => {
                self.shared.hub().leave(&self.role, &self.outbox);
                Ok(())
            }
            Message::Ping(_) | Message::Pong(_) => Ok(()),
        }
    }

    /// `None` when the other end is gone, or has stopped reading.
    async fn send(&mut self, message: Message) -> Option<()> {
        let give_up = self.last_heard + limits::SILENCE;
        time::timeout_at(give_up, self.socket.send(message)).await.ok()?.ok()
    }
}

/// axum does not export the type of this error, which leaves its words.
fn is_too_large(error: &impl Error) -> bool {
    error.to_string().contains("Message too long")
}

/// The rate limit. Each message spends a slice of time, and a sender may be a burst in debt.
struct Allowance {
    spent_until: Instant,
}

impl Allowance {
    fn spend(&mut self, now: Instant) -> bool {
        let slice = Duration::from_secs(1) / limits::MESSAGES_A_SECOND;
        self.spent_until = self.spent_until.max(now) + slice;
        self.spent_until <= now + slice * limits::MESSAGE_BURST
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_and_then_the_steady_rate_are_allowed_and_no_more() {
        let start = Instant::now();
        let mut allowance = Allowance { spent_until: start };
        assert!((0..100).all(|_| allowance.spend(start)));
        assert!((1..=200).all(|step| allowance.spend(start + Duration::from_millis(50 * step))));
        assert!(!allowance.spend(start + Duration::from_secs(10)));
    }
}
