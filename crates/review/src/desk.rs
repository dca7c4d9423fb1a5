//! The results under review, kept in step with the folder's files.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use gradeline_grade::assignment::overrides::{self, Overrides};
use gradeline_grade::graded::{GradedClass, Record, ReportsLock};
use gradeline_report::{self as report, Grading};
use gradeline_results::SubmissionResult;
use gradeline_text::failure::Failure;

use crate::Refusal;
use crate::overrides_file::{Change, OverridesFile};

const LOCK_FILE: &str = ".review.lock";
/// How long decisions must pause before results.json and index.html are written again.
const PAUSE: Duration = Duration::from_millis(500);

pub(crate) struct Desk {
    pub folder: PathBuf,
    pub class: GradedClass,
    /// The folder's own overrides, which we write.
    pub file: OverridesFile,
    /// The file that `--overrides` named, which we only read.
    pub named: Option<OverridesFile>,
    /// Rises with every change, so that a page can tell that it is behind.
    pub revision: u64,
    /// The revision that results.json and index.html show.
    written: u64,
    _lock: File,
}

impl Desk {
    pub(crate) fn open(folder: &Path) -> Result<Self, Failure> {
        let class = GradedClass::open(folder)?;
        let unusable =
            |error| Failure::Input(format!("can't write to {}: {error}", folder.display()));
        let lock = File::create(folder.join(LOCK_FILE)).map_err(unusable)?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Failure::Input(format!(
                "another `gradeline review` has {} open; use its link, or stop it",
                folder.display()
            )));
        }
        let mut desk = Self {
            folder: folder.canonicalize().map_err(unusable)?,
            file: OverridesFile::read(&folder.join(overrides::FILE_NAME))?,
            named: class.named_overrides().as_deref().map(OverridesFile::read).transpose()?,
            class,
            revision: 0,
            written: 0,
            _lock: lock,
        };
        desk.rescore(&desk.overrides(&desk.file)?, &|_| true)?;
        Ok(desk)
    }

    /// Takes up what others have done: a grading, or an edit of the overrides by hand.
    fn catch_up(&mut self) -> Result<(), Failure> {
        let is_regraded = !self.class.is_current();
        if !is_regraded && self.named.iter().chain([&self.file]).all(OverridesFile::is_current) {
            return Ok(());
        }
        let class = is_regraded.then(|| GradedClass::open(&self.folder)).transpose()?;
        let newest = class.as_ref().unwrap_or(&self.class);
        let file = OverridesFile::read(&self.folder.join(overrides::FILE_NAME))?;
        let named = newest.named_overrides().as_deref().map(OverridesFile::read).transpose()?;
        let overrides = combined(&file, named.as_ref(), newest)?;
        (self.file, self.named) = (file, named);
        class.into_iter().for_each(|class| self.class = class);
        self.rescore(&overrides, &|_| true)
    }

    pub(crate) fn student(&self, id: &str) -> Result<&SubmissionResult, String> {
        let found = self.class.results.submissions.iter().find(|submission| submission.id == id);
        found.ok_or_else(|| format!("The class has no student `{id}`."))
    }

    /// Saves all of `changes` or none, and gives the changes that undo them.
    pub(crate) fn decide(&mut self, changes: Vec<Change>) -> Result<Vec<Change>, Refusal> {
        for change in &changes {
            self.check(change)?;
        }
        let work_of = |id: &str| self.student(id).ok()?.work.clone();
        let (file, undo) = self.file.changed(changes, &work_of)?;
        if undo.is_empty() {
            return Ok(undo);
        }
        let overrides = self.overrides(&file)?;
        file.save()?;
        self.file = file;
        let changed: HashSet<&str> = undo.iter().map(|change| change.student.as_str()).collect();
        self.rescore(&overrides, &|id| changed.contains(id))?;
        Ok(undo)
    }

    /// Refuses what an overrides file may hold but would be a slip here, such as too many points.
    fn check(&self, change: &Change) -> Result<(), String> {
        let student = self.student(&change.student)?;
        if let Some(named) = self.named.as_ref().filter(|named| !named.value(change).is_null()) {
            return Err(format!("{} decides {change}; change it there.", named.path.display()));
        }
        let ([first, id], Some(points)) = (&change.key[..], change.points()) else { return Ok(()) };
        match student.tests.iter().find(|test| first == "tests" && test.id == *id) {
            Some(test) if points > test.max_score => {
                Err(format!("{change}: expected a score from 0 to {}", test.max_score))
            }
            _ => Ok(()),
        }
    }

    fn overrides(&self, file: &OverridesFile) -> Result<Overrides, Failure> {
        combined(file, self.named.as_ref(), &self.class)
    }

    fn rescore(
        &mut self,
        all: &Overrides,
        is_changed: &dyn Fn(&str) -> bool,
    ) -> Result<(), Failure> {
        self.class.score(all, is_changed)?;
        self.revision += 1;
        let grading =
            Grading { results: &self.class.results, transcripts: &self.class.transcripts };
        report::write_grades(grading, &self.folder, is_changed)
    }
}

fn combined(
    own: &OverridesFile,
    named: Option<&OverridesFile>,
    class: &GradedClass,
) -> Result<Overrides, Failure> {
    let read = |file: &OverridesFile| Overrides::from_document(&file.document, &class.assignment);
    let mut overrides = read(own)?;
    overrides.overlay(named.map(read).transpose()?.unwrap_or_default());
    Ok(overrides)
}

/// The desk, for several threads.
pub(crate) struct SharedDesk {
    desk: Mutex<Desk>,
    used: Condvar,
}

impl SharedDesk {
    pub(crate) fn new(desk: Desk) -> Self {
        Self { desk: Mutex::new(desk), used: Condvar::new() }
    }

    /// Lends the desk, once it agrees with the files.
    pub(crate) fn with<T>(
        &self,
        work: impl FnOnce(&mut Desk) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mut desk = self.lock();
        // The writer wakes only once the desk is given back.
        self.used.notify_all();
        desk.catch_up()?;
        work(&mut desk)
    }

    /// Writes results.json and index.html whenever decisions pause. It never returns.
    pub(crate) fn keep_overview_current(&self) {
        let mut tried = 0;
        loop {
            let desk = self.used.wait_while(self.lock(), |desk| desk.revision == tried);
            let revision = desk.unwrap_or_else(PoisonError::into_inner).revision;
            std::thread::sleep(PAUSE);
            if self.lock().revision == revision {
                tried = revision;
                // A failure is met again, and reported, when the server stops.
                _ = self.write_overview();
            }
        }
    }

    /// Writes results.json and index.html. That takes long for a large class, so it works from a
    /// copy while decisions go on.
    pub(crate) fn write_overview(&self) -> Result<(), Failure> {
        let folder = self.lock().folder.clone();
        let _reports = ReportsLock::take(&folder)?;
        let mut desk = self.lock();
        desk.catch_up()?;
        if desk.written == desk.revision {
            return Ok(());
        }
        let (results, revision, digest) =
            (desk.class.results.clone(), desk.revision, desk.file.digest());
        let transcripts = desk.class.transcripts.snapshot();
        drop(desk);
        let transcripts = transcripts.map_err(|error| Failure::Machine(error.to_string()))?;
        report::write_overview(Grading { results: &results, transcripts: &transcripts }, &folder)?;
        Record::note_overrides(&folder, &digest)?;
        self.lock().written = revision;
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
