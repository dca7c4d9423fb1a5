//! Plays a console program on a real terminal, with exact turns and a virtual clock.
//!
//! Start with [`Program`].

#![warn(missing_docs)]

pub use program::{Error, Program, Session, Turn};

#[doc(hidden)]
mod os;
mod program;

// For gradeline's other crates. These may change in any release.
#[doc(hidden)]
pub mod clock;
#[doc(hidden)]
pub mod console;
#[doc(hidden)]
pub mod language;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod process;
#[doc(hidden)]
pub mod sandbox;
#[doc(hidden)]
pub mod session;
#[doc(hidden)]
pub mod terminal;
