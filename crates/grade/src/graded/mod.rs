//! A class that has been graded into a folder, scored again without running anything: the journal
//! says what the tests found, and the record who is in the class.

mod invocation;
mod record;

use std::path::{Path, PathBuf};

use gradeline_results::{Results, SubmissionResult, Transcripts};
use gradeline_text::failure::Failure;
pub use invocation::Invocation;
use record::Entry;
pub use record::{Record, ReportsLock};

use crate::assignment::overrides::Overrides;
use crate::assignment::{self, Assignment};
use crate::score::{self, Scoring};
use crate::store::Journal;

pub struct GradedClass {
    pub assignment: Assignment,
    /// Its submissions are empty until they are scored.
    pub results: Results,
    pub transcripts: Transcripts,
    folder: PathBuf,
    record: Record,
    stamp: String,
    journal: Journal,
}

impl GradedClass {
    /// Reads a folder that `grade --out` wrote, and the assignment as it now is.
    pub fn open(folder: &Path) -> Result<Self, Failure> {
        let stamp = Record::stamp(folder);
        let record = Record::read(folder)?.ok_or_else(|| {
            Failure::Input(format!(
                "{0} holds no finished grading that can be scored again; first run \
                 `gradeline grade ASSIGNMENT --class PATH --out {0}`",
                folder.display()
            ))
        })?;
        let assignment = assignment::load(&record.last().locate(&record.last().assignment))?;
        Ok(Self { stamp, ..Self::new(folder, record, assignment)? })
    }

    pub fn new(folder: &Path, record: Record, assignment: Assignment) -> Result<Self, Failure> {
        let submissions = vec![SubmissionResult::default(); record.students.len()];
        Ok(Self {
            assignment,
            results: Results { submissions, ..record.results.clone() },
            transcripts: Transcripts::default(),
            folder: folder.to_owned(),
            record,
            stamp: String::new(),
            journal: Journal::read(folder)?,
        })
    }

    /// Scores each student who `is_changed`.
    pub fn score(
        &mut self,
        overrides: &Overrides,
        is_changed: &dyn Fn(&str) -> bool,
    ) -> Result<(), Failure> {
        let mut is_whole_class = true;
        for (index, entry) in self.record.students.iter().enumerate() {
            if !is_changed(&entry.id) {
                is_whole_class = false;
                continue;
            }
            let mut result = self.scored(entry, overrides)?;
            self.transcripts.set_aside(&mut result).map_err(crate::class::no_room)?;
            result.same_as = std::mem::take(&mut self.results.submissions[index].same_as);
            self.results.submissions[index] = result;
        }
        if is_whole_class {
            gradeline_results::mark_copies(&mut self.results.submissions);
        }
        Ok(())
    }

    fn scored(&self, entry: &Entry, overrides: &Overrides) -> Result<SubmissionResult, Failure> {
        let mut found = self.journal.found(&entry.id).ok_or_else(|| {
            let (folder, id) = (self.folder.display(), &entry.id);
            Failure::Input(format!(
                "the journal in {folder} has lost `{id}`; grade the class again"
            ))
        })?;
        let decided = overrides.students.get(&entry.id);
        // A line without the work's digest is from an older release, and holds finished scores.
        let is_scored = found.work.is_none();
        if !is_scored || decided.is_some() {
            let scoring = Scoring {
                assignment: &self.assignment,
                only: &self.record.only,
                leaves_tests_out: self.record.invocations[entry.invocation].run.is_some(),
            };
            found.student = entry.student.clone();
            found.notes.splice(0..0, entry.notes.iter().filter(|_| !is_scored).cloned());
            if !scoring.leaves_tests_out {
                score::add_missing_tests(&self.assignment, &mut found.tests);
            }
            found = scoring.score(found, &decided.cloned().unwrap_or_default());
        }
        self.record.add_commands(entry, &mut found, &self.assignment, overrides);
        Ok(found)
    }

    /// Differs for each grading into the folder.
    pub fn stamp(&self) -> &str {
        &self.stamp
    }

    /// Whether no grading has finished in the folder since this was opened.
    pub fn is_current(&self) -> bool {
        Record::stamp(&self.folder) == self.stamp
    }

    /// The file that the last grading named with `--overrides`, unless that is the folder's own.
    pub fn named_overrides(&self) -> Option<PathBuf> {
        self.record.named_overrides(&self.folder)
    }

    /// The command that last graded this student, with the overrides that now hold.
    pub fn invocation_of(&self, id: &str) -> Result<Invocation, Failure> {
        let entry = self.record.students.iter().find(|entry| entry.id == id);
        let entry =
            entry.ok_or_else(|| Failure::Input(format!("the class has no student `{id}`")))?;
        let (own, last) = (&self.record.invocations[entry.invocation], self.record.last());
        let overrides = match own.directory == last.directory {
            true => last.overrides.clone(),
            false => self.named_overrides().map(|path| path.display().to_string()),
        };
        Ok(Invocation { overrides, ..own.clone() })
    }
}
