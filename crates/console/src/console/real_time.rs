//! Notices when real time may have shaped a run, on a host without the virtual clock.
//!
//! Without exact turns a silent program may also be asleep, and not waiting for input at all. And
//! a busy one may be waiting after all, with one thread that reads while another spins.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{io, thread};

use super::decision::Goal;
use super::{Console, State};

/// A program that waits for input takes it sooner than this, unless the machine is very busy.
pub(super) const TIME_TO_READ: Duration = Duration::from_millis(30);
/// What a back end says of a tree is never older than this.
const TIME_TO_SAMPLE: Duration = Duration::from_millis(90);
/// Most sleeps between a program's messages end by themselves within this.
const SHORT_SLEEP: Duration = Duration::from_secs(1);
/// CPU time without a word, or real time after a prompt, from which a program may be waiting.
const LONG_WAIT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct RealTime {
    /// The last turn ended only because the program was silent, and nothing was typed since.
    pub is_turn_guessed: bool,
    /// The program slept, ran out of real time, or was to see time pass.
    pub has_mattered: bool,
    /// In the last turn it may have been waiting unseen, so its end may be a time-out of its own.
    pub may_have_waited: bool,
    /// The file that a harness writes when the calls that it was given have returned.
    pub awaited_file: Option<PathBuf>,
}

impl Console {
    /// Whether the run might have gone otherwise with the virtual clock and exact turns.
    pub fn depends_on_real_time(&self) -> bool {
        let RealTime { is_turn_guessed, has_mattered, may_have_waited, .. } = self.real_time;
        has_mattered
            || is_turn_guessed
            || (may_have_waited && matches!(self.state, Some(State::Ended(_))))
    }

    /// `spent` is the CPU time since it last printed or rested.
    pub(super) fn note_busy(&mut self, spent: Duration) {
        self.real_time.may_have_waited |= self.may_read_unseen() && spent >= LONG_WAIT;
    }

    /// On a busy machine, a read can time out before we have seen that the program rests.
    pub(super) fn note_silence(&mut self, active_at: Instant, looked_at: Instant) {
        if !self.may_read_unseen() {
            return;
        }
        let has_prompt = self.streams[0].screen.has_unfinished_line();
        let unseen = if has_prompt { active_at } else { looked_at }.elapsed();
        self.real_time.may_have_waited |= unseen >= LONG_WAIT;
    }

    /// For a program that is about to be stopped for its CPU time.
    pub(super) fn note_if_reading_unseen(&mut self) {
        if self.may_read_unseen() && !self.has_unread_input() {
            self.real_time.has_mattered |= self.takes_a_line();
        }
    }

    /// Spares calls the quiet period, of which a test may need thousands.
    pub(crate) fn await_file(&mut self, path: PathBuf) {
        self.streams[0].last_byte = None;
        self.real_time.awaited_file = (!self.has_exact_turns).then_some(path);
    }

    /// A harness prints a NUL once it has written the file, and after all that the calls printed.
    pub(super) fn has_returned(&mut self) -> bool {
        let is_signalled = self.streams[0].last_byte == Some(0);
        let is_written = |path: &mut PathBuf| path.metadata().is_ok_and(|it| it.len() > 0);
        is_signalled && self.real_time.awaited_file.take_if(is_written).is_some()
    }

    /// The caller has other proof that the program is waiting.
    pub(crate) fn take_as_waiting(&mut self) {
        self.real_time.is_turn_guessed = false;
    }

    /// Finds out whether a program that we took to be waiting really is. It types a line for that,
    /// so the program is of no further use.
    pub fn confirm_waiting(&mut self) -> io::Result<()> {
        if !self.real_time.is_turn_guessed || self.real_time.has_mattered {
            return Ok(());
        }
        self.run(Goal::UntilReal(Instant::now() + SHORT_SLEEP))?;
        self.real_time.has_mattered |= !self.takes_a_line();
        Ok(())
    }

    fn may_read_unseen(&self) -> bool {
        !self.has_exact_turns && self.terminal.is_some() && !self.input_has_ended
    }

    fn takes_a_line(&mut self) -> bool {
        self.type_line("");
        self.feed.flush();
        let typed = Instant::now();
        while self.has_unread_input() {
            // On a busy machine a reader may have been woken, and still wait for a core.
            let is_asleep = typed.elapsed() >= TIME_TO_SAMPLE && self.tree.at_rest().is_some();
            if is_asleep || typed.elapsed() >= SHORT_SLEEP {
                return !self.has_unread_input();
            }
            thread::sleep(TIME_TO_READ);
        }
        true
    }
}
