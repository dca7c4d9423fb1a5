//! Checks what programs really print.
//!
//! The library plays a console program from `cargo test`, on a real terminal. It asks the kernel
//! when the program waits for input, so a test has no sleeps and no prompts to guess. The program's
//! clock and random numbers come from a seed, so a transcript can be a snapshot.
//!
//! ```
//! use std::time::Duration;
//!
//! let script = "import time
//! began = time.time()
//! name = input('Name: ')
//! print(f'{name} took {time.time() - began:.0f} s')";
//!
//! let mut game = gradeline::Program::new("python3").args(["-c", script]).start()?;
//! assert_eq!(game.turn().text(), "Name: ");
//! game.wait(Duration::from_secs(90))?; // costs no real time
//! assert_eq!(game.send("Ada")?.exit_code(), Some(0));
//! assert_eq!(game.transcript(), "Name: <<Ada>>\nAda took 90 s\n");
//! # Ok::<(), gradeline::Error>(())
//! ```

#![warn(missing_docs)]

pub use gradeline_console::{Error, Program, Session, Turn};

#[doc(hidden)]
pub mod cli;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;

mod bundle;
mod doctor;
mod init;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
