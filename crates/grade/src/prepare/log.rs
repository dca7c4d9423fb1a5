//! Keeps how each run of a submission was started and what it was given, so that it can be played
//! again without the test that played it.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use gradeline_console::console::Start;
use gradeline_console::session::{Input, Observer};

use crate::mutants::{Marks, read_marks};

#[derive(Debug, Clone)]
pub(crate) struct LoggedRun {
    pub start: Start,
    /// After its first turn.
    pub inputs: Vec<Input>,
    /// Empty unless the program is a marked copy of the model.
    pub marks: Marks,
}

#[derive(Default)]
pub(crate) struct RunLog(Mutex<Vec<Arc<Mutex<LoggedRun>>>>);

struct Entry(Arc<Mutex<LoggedRun>>);

impl RunLog {
    pub(super) fn add(&self, start: Start) -> Box<dyn Observer> {
        let run =
            Arc::new(Mutex::new(LoggedRun { start, inputs: Vec::new(), marks: Marks::new() }));
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(Arc::clone(&run));
        Box::new(Entry(run))
    }

    /// The runs since the last call.
    pub(crate) fn take(&self) -> Vec<LoggedRun> {
        let runs = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        runs.iter().map(|run| run.lock().unwrap_or_else(PoisonError::into_inner).clone()).collect()
    }
}

impl Observer for Entry {
    fn stepped(&self, input: Input, temporary: &Path) {
        let mut run = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        run.marks = read_marks(temporary);
        if !matches!(input, Input::Run) {
            run.inputs.push(input);
        }
    }
}
