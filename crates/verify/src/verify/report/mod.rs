//! Renders findings, one file a format.

mod github;
mod json;
mod junit;
mod text;

use gradeline_text::failure::Failure;

use super::baseline::BaselineUse;
use super::finding::{Finding, Status};

#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    /// What did not pass, with a diff
    #[default]
    Text,
    /// Every finding
    Json,
    /// JUnit XML, with a suite for each file
    Junit,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Debug, Default)]
pub struct Report {
    pub files: Vec<FileReport>,
    /// Files that had nothing to check, and count neither way.
    pub unchecked: Vec<String>,
    /// Files of a kind that we don't read, and what the settings exclude.
    pub unread: Vec<String>,
    pub baseline: Option<BaselineUse>,
    /// Files that could not be read, or not be updated.
    pub refused: Vec<Failure>,
    pub pythons: Vec<String>,
    pub seeds: u32,
}

#[derive(Debug)]
pub struct FileReport {
    pub path: String,
    pub findings: Vec<Finding>,
    /// Blocks that have no output to be a finding on, and got no verdict.
    pub silent: Vec<Finding>,
}

impl Report {
    pub fn passes(&self) -> bool {
        self.findings().all(|(_, finding)| finding.passes())
    }

    pub fn render(&self, format: Format) -> Result<String, Failure> {
        let text = match format {
            Format::Text => Ok(text::render(self)),
            Format::Json => json::render(self).map_err(|error| error.to_string()),
            Format::Junit => junit::render(self).map_err(|error| error.to_string()),
            Format::Github => Ok(github::render(self)),
        };
        text.map_err(|why| Failure::Machine(format!("can't render the findings: {why}")))
    }

    /// Whatever ran or was passed over without a verdict.
    fn not_compared(&self) -> impl Iterator<Item = (&str, &Finding)> {
        self.files.iter().flat_map(|file| {
            let skipped = file.findings.iter().filter(|it| it.verdict.status == Status::Skipped);
            let mut all: Vec<&Finding> = skipped.chain(&file.silent).collect();
            all.sort_by_key(|finding| finding.line);
            all.into_iter().map(|finding| (&*file.path, finding))
        })
    }

    fn findings(&self) -> impl Iterator<Item = (&str, &Finding)> {
        self.files
            .iter()
            .flat_map(|file| file.findings.iter().map(|finding| (&*file.path, finding)))
    }
}
