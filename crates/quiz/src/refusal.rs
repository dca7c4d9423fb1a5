//! Why a request was turned down, in words for the person who made it.

use serde_json::json;

use super::limits;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(super) enum Refusal {
    #[error("That message was not understood: {0}")]
    BadMessage(String),
    #[error("A message may be {} bytes at most.", limits::MESSAGE_BYTES)]
    TooLarge,
    #[error("Too many messages: the limit is {} a second.", limits::MESSAGES_A_SECOND)]
    TooFast,
    #[error("Only the host can do that. To host, open the link that `gradeline host` printed.")]
    NotHost,
    #[error("Join a room first.")]
    NotJoined,
    #[error("This connection is already in use for a seat or for hosting.")]
    AlreadyJoined,
    #[error("No room has that code. Check it against the host's screen.")]
    NoRoom,
    #[error("There are {} rooms already, which is the limit. Close one first.", limits::ROOMS)]
    TooManyRooms,
    #[error("{0}")]
    BadSettings(String),
    #[error("This room is full: it holds {} players.", limits::PLAYERS)]
    RoomFull,
    #[error("The host has locked this room to new players.")]
    Locked,
    #[error("This game is over.")]
    GameOver,
    #[error("Choose a name of 1 to {} characters.", limits::NAME_CHARACTERS)]
    BadName,
    #[error("Somebody is playing under that name. If it was you, try again in 10 seconds.")]
    SeatTaken,
    #[error("Somebody has already joined under that name, and is offline. Was it you?")]
    SeatAway,
    #[error("That seat has changed browser {} times, which is the limit.", limits::SEAT_MOVES)]
    TooManyMoves,
    #[error("That player is not in this room.")]
    NoSeat,
    #[error("The host removed you from the room.")]
    Removed,
    #[error("The host removed that name from the room. Choose another.")]
    NameRemoved,
    #[error("You are now playing in another tab or window.")]
    Replaced,
    #[error("You have already answered this question.")]
    AlreadyAnswered,
    #[error("That question is not open for answers.")]
    NotOpen,
    #[error("An answer may be {} characters at most.", limits::ANSWER_CHARACTERS)]
    AnswerTooLong,
    #[error("That is not one of the ways to answer this question.")]
    BadAnswer,
    #[error("The game has already moved on.")]
    MovedOn,
    #[error("The host closed the room.")]
    Closed,
}

impl Refusal {
    /// The name that programs see.
    fn reason(&self) -> &'static str {
        match self {
            Self::BadMessage(_) => "bad-message",
            Self::TooLarge => "too-large",
            Self::TooFast => "too-fast",
            Self::NotHost => "not-host",
            Self::NotJoined => "not-joined",
            Self::AlreadyJoined => "already-joined",
            Self::NoRoom => "no-room",
            Self::TooManyRooms => "too-many-rooms",
            Self::BadSettings(_) => "bad-settings",
            Self::RoomFull => "room-full",
            Self::Locked => "locked",
            Self::GameOver => "game-over",
            Self::BadName => "bad-name",
            Self::SeatTaken => "seat-taken",
            Self::SeatAway => "seat-away",
            Self::TooManyMoves => "too-many-moves",
            Self::NoSeat => "no-seat",
            Self::Removed | Self::NameRemoved => "removed",
            Self::Replaced => "replaced",
            Self::AlreadyAnswered => "already-answered",
            Self::NotOpen => "not-open",
            Self::AnswerTooLong => "answer-too-long",
            Self::BadAnswer => "bad-answer",
            Self::MovedOn => "moved-on",
            Self::Closed => "closed",
        }
    }

    pub(super) fn to_message(&self) -> String {
        json!({"type": "refused", "reason": self.reason(), "message": self.to_string()}).to_string()
    }
}
