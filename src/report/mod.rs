//! Renders results, one file a format.

pub(crate) mod ci_log;
pub(crate) mod diff;
mod excerpt;
pub(crate) mod json;
mod junit;
mod page;
mod statistics;
mod text;
mod wording;

pub(crate) use page::Page;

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
}

/// The results in `format`. Text holds colour codes, which `cli::print` drops where unwanted.
pub(crate) fn render(results: &Results, format: Format) -> Result<String, Failure> {
    match format {
        Format::Text => Ok(text::render(results)),
        Format::Json => json::to_string(results),
        Format::Junit => junit::render(results),
    }
}

fn cannot_render(error: impl std::fmt::Display) -> Failure {
    Failure::Machine(format!("can't render the results: {error}"))
}
