//! Writes the folder of `--out`, keeping whatever a grading of a part did not touch.

use std::path::Path;

use gradeline_grade::assignment::Assignment;
use gradeline_grade::assignment::overrides::{self, Overrides};
use gradeline_grade::graded::{GradedClass, Record, ReportsLock};
use gradeline_report::{self as report, Grading};
use gradeline_text::failure::Failure;

use super::tell;

/// After a grading of the whole class.
pub(super) fn write(
    folder: &Path,
    mut record: Record,
    grading: Grading,
    overrides: &Overrides,
) -> Result<(), Failure> {
    let _lock = ReportsLock::take(folder)?;
    record.write(folder)?;
    report::write_folder(grading, folder)?;
    Record::note_overrides(folder, &overrides.folder_digest)
}

/// After a grading of some students or tests. `earlier` stands in where the folder has no record.
pub(super) fn update(
    folder: &Path,
    record: Record,
    earlier: Option<Record>,
    assignment: &Assignment,
    overrides: &Overrides,
) -> Result<(), Failure> {
    let record = match Record::read(folder)?.or(earlier) {
        Some(mut earlier) => {
            earlier.update(record);
            earlier
        }
        None => record,
    };
    let mut class = GradedClass::new(folder, record.clone(), assignment.clone())?;
    class.score(overrides, &|_| true)?;
    write(
        folder,
        record,
        Grading { results: &class.results, transcripts: &class.transcripts },
        overrides,
    )
}

/// Applies the decisions that were made since the reports in `folder` were written.
pub(super) fn catch_up(folder: &Path) -> Result<(), Failure> {
    if !Record::is_behind(folder)? {
        return Ok(());
    }
    tell(
        "note",
        &format!("applying the changes in {}", folder.join(overrides::FILE_NAME).display()),
    );
    let _lock = ReportsLock::take(folder)?;
    let mut class = GradedClass::open(folder)?;
    let named = class.named_overrides();
    let overrides = Overrides::of_grading(Some(folder), named.as_deref(), &class.assignment)?;
    class.score(&overrides, &|_| true)?;
    report::write_folder(
        Grading { results: &class.results, transcripts: &class.transcripts },
        folder,
    )?;
    Record::note_overrides(folder, &overrides.folder_digest)
}
