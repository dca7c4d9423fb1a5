//! Renders results, one file a format.

mod audience;
pub(crate) mod ci_log;
mod classroom50;
mod csv;
pub(crate) mod diff;
mod excerpt;
mod feedback;
mod folder;
pub(crate) mod gradebook;
pub(crate) mod gradescope;
mod html;
pub(crate) mod json;
mod junit;
mod merge;
mod page;
mod prairielearn;
mod statistics;
mod text;
mod wording;

pub(crate) use folder::{is_folder_file, write_folder};
pub(crate) use merge::read_all;

use crate::failure::Failure;
use crate::results::Results;

/// A way to write results.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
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

/// The results in `format`. Text holds colour codes, which `cli::print` drops where unwanted.
pub(crate) fn render(results: &Results, format: Format) -> Result<String, Failure> {
    let only = || format.check(results.submissions.len()).map(|()| &results.submissions[0]);
    match format {
        Format::Text => Ok(text::render(results)),
        Format::Json => json::to_string(results),
        Format::Junit => junit::render(results),
        Format::Csv => csv::render(results),
        Format::Html => written(|output| html::write(results, output)),
        Format::Gradescope => gradescope::render(only()?),
        Format::Prairielearn => prairielearn::render(only()?),
        Format::Classroom50 => classroom50::render(&results.assignment, only()?),
    }
}

impl Format {
    /// Refuses a number of submissions that this format can't hold.
    pub(crate) fn check(self, submissions: usize) -> Result<(), Failure> {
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
fn written(
    write: impl FnOnce(&mut dyn std::io::Write) -> std::io::Result<()>,
) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(cannot_render)?;
    String::from_utf8(bytes).map_err(cannot_render)
}

fn cannot_render(error: impl std::fmt::Display) -> Failure {
    Failure::Machine(format!("can't render the results: {error}"))
}
