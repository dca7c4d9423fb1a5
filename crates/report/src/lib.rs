//! Renders results, one file a format.

mod audience;
pub mod causes;
pub mod classroom50;
mod csv;
mod diff;
pub mod doubts;
mod excerpt;
mod feedback;
mod folder;
pub mod gradebook;
pub mod gradescope;
pub mod html;
mod json;
mod junit;
mod merge;
mod page;
mod prairielearn;
mod questions;
mod results_file;
pub mod roster;
mod statistics;
pub mod table;
mod text;
mod wording;

use std::io::{self, Write};

pub use folder::{is_folder_file, safe_names, write_folder, write_grades, write_overview};
use gradeline_results::{Results, SubmissionResult, Transcripts};
use gradeline_text::failure::Failure;
pub use merge::read_all;
pub use wording::rounded;

pub use self::csv::COLUMNS as GRADES_COLUMNS;

/// A way to write results.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a person at a terminal
    #[default]
    Text,
    /// Everything, as in results.json
    Json,
    /// JUnit XML, for CI
    Junit,
    /// A row of scores for each submission
    Csv,
    /// The instructor's report, as one page
    Html,
    /// Gradescope's results.json, for one submission
    Gradescope,
    /// PrairieLearn's results.json, for one submission
    Prairielearn,
    /// Classroom 50's result.json, for one submission
    Classroom50,
}

/// What a report is made from.
#[derive(Clone, Copy)]
pub struct Grading<'a> {
    /// Its submissions may lack their transcripts.
    pub results: &'a Results,
    pub transcripts: &'a Transcripts,
}

impl Grading<'_> {
    /// Each submission with its transcripts.
    fn submissions(self) -> impl Iterator<Item = io::Result<SubmissionResult>> {
        self.results.submissions.iter().map(move |found| self.transcripts.restore(found))
    }
}

/// Results that hold their transcripts, in `format`.
pub fn render(results: &Results, format: Format) -> Result<String, Failure> {
    let (transcripts, mut bytes) = (&Transcripts::default(), Vec::new());
    write(Grading { results, transcripts }, format, &mut bytes)?;
    String::from_utf8(bytes).map_err(cannot_render)
}

/// Writes `format`. Text holds colour codes, which the command line drops where unwanted. A reader
/// that has left, such as `head`, is no failure.
pub fn write(grading: Grading, format: Format, output: &mut dyn Write) -> Result<(), Failure> {
    let results = grading.results;
    format.check(results.submissions.len())?;
    let only = || grading.transcripts.restore(&results.submissions[0]).map_err(cannot_render);
    let mut put = |text: String| output.write_all(text.as_bytes());
    let written = match format {
        Format::Text => text::render(grading).and_then(put),
        Format::Json => results_file::write(grading, output),
        Format::Junit => put(junit::render(grading)?),
        Format::Csv => put(csv::render(results)?),
        Format::Html => html::write(grading, output),
        Format::Gradescope => put(gradescope::render(&only()?)?),
        Format::Prairielearn => put(prairielearn::render(&only()?)?),
        Format::Classroom50 => put(classroom50::render(&results.assignment, &only()?)?),
    };
    match written.and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Machine(format!("can't write the results: {error}")))
        }
        _ => Ok(()),
    }
}

impl Format {
    /// Refuses a number of submissions that this format can't hold.
    pub fn check(self, submissions: usize) -> Result<(), Failure> {
        let site = match self {
            Self::Gradescope if submissions != 1 => "Gradescope",
            Self::Prairielearn if submissions != 1 => "PrairieLearn",
            Self::Classroom50 if submissions != 1 => "Classroom 50",
            _ => return Ok(()),
        };
        Err(Failure::Input(format!(
            "{site}'s format holds one submission, and these results have {submissions}; \
             pick one with `--student ID`"
        )))
    }
}

/// The text that `write` writes.
fn written(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(cannot_render)?;
    String::from_utf8(bytes).map_err(cannot_render)
}

fn cannot_render(error: impl std::fmt::Display) -> Failure {
    Failure::Machine(format!("can't render the results: {error}"))
}
