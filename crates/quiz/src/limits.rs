//! Every limit of the live game. They allow for a whole school hall behind one address.

use std::ops::RangeInclusive;
use std::time::Duration;

pub(super) const ROOMS: usize = 50;
pub(super) const PLAYERS: usize = 1000;
pub(super) const NAME_CHARACTERS: usize = 24;
pub(super) const ANSWER_CHARACTERS: usize = 1000;
pub(super) const SECONDS: RangeInclusive<u32> = 10..=300;

/// How often one seat may pass to another browser. Each move adds a line to the room's file.
pub(super) const SEAT_MOVES: u32 = 100;

pub(super) const MESSAGE_BYTES: usize = 8 << 10;
pub(super) const MESSAGES_A_SECOND: u32 = 20;
pub(super) const MESSAGE_BURST: u32 = 100;

/// In all; one address may hold half.
pub(super) const CONNECTIONS: u64 = 8000;

pub(super) const PING_EVERY: Duration = Duration::from_secs(2);
/// A socket that is silent for this long is dead, and its seat is free.
pub(super) const SILENCE: Duration = Duration::from_secs(8);
/// How long a connection may do nothing, and a socket may stay without joining or hosting.
pub(super) const IDLE: Duration = Duration::from_secs(30);

pub(super) const ROOM_FILE_BYTES: u64 = 256 << 20;
