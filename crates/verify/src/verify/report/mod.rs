//! Renders findings, one file a format.

mod github;
mod json;
mod junit;
mod text;

use gradeline_text::failure::Failure;

use super::finding::Finding;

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
    /// Files that could not be read, or not be updated.
    pub refused: Vec<Failure>,
    pub pythons: Vec<String>,
    pub seeds: u32,
}

#[derive(Debug)]
pub struct FileReport {
    pub path: String,
    pub findings: Vec<Finding>,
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

    fn findings(&self) -> impl Iterator<Item = (&str, &Finding)> {
        self.files
            .iter()
            .flat_map(|file| file.findings.iter().map(|finding| (&*file.path, finding)))
    }
}
