//! Checks on Python, Ruby and Java source that run nothing.

pub(crate) mod glob;
mod java;
mod outline;
mod python;
mod ruby;
mod rules;

use outline::Outline;
pub(crate) use outline::parse;

/// What a test's `source` key asks for.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SourceCheck {
    /// Globs; empty means the entry file.
    pub files: Vec<String>,
    pub except: Vec<String>,
    /// Names, each with the number of arguments that it must take, if that matters.
    pub functions: Vec<(String, Option<usize>)>,
    pub docstrings: bool,
    pub header_comment: bool,
    pub max_method_lines: Option<usize>,
    pub long_methods_allowed: usize,
    pub forbidden_imports: Vec<String>,
    pub forbidden_calls: Vec<String>,
}

/// One way in which the source falls short.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// `None` when it concerns no one file.
    pub file: Option<String>,
    pub line: Option<u32>,
    /// One sentence, for a beginner.
    pub message: String,
}

impl SourceCheck {
    /// Which of a submission's files to read. `names` and `entry` are relative to its folder.
    pub(crate) fn select<'a>(&self, names: &'a [String], entry: Option<&str>) -> Vec<&'a String> {
        // They were checked when the assignment was read.
        let [wanted, unwanted] =
            [&self.files, &self.except].map(|it| glob::any_of(it).unwrap_or_default());
        let is_selected = |name: &&String| match self.files.is_empty() {
            true => entry == Some(name.as_str()),
            false => wanted.is_match(name) && !unwanted.is_match(name),
        };
        names.iter().filter(is_selected).collect()
    }

    /// Judges files, given as name and text. The test passes if nothing is found.
    pub(crate) fn findings(&self, files: &[(String, String)]) -> Vec<Finding> {
        let (mut outlines, mut findings) = (Vec::new(), Vec::new());
        for (name, text) in files {
            match Outline::of(name, text) {
                Some(Ok(outline)) => outlines.push(outline),
                Some(Err(finding)) => findings.push(finding),
                None => {}
            }
        }
        if outlines.is_empty() && findings.is_empty() {
            let message = match self.files.as_slice() {
                [] => "The main file is missing, or is not Python, Ruby or Java.".to_owned(),
                globs => format!("No Python, Ruby or Java file matches {}.", globs.join(" or ")),
            };
            return vec![Finding { file: None, line: None, message }];
        }
        // A function may well be in the file that could not be read.
        let is_complete = findings.is_empty();
        findings.extend(rules::apply(self, &outlines, is_complete));
        findings
    }
}

impl Finding {
    /// `row` counts from 0.
    fn at(file: &str, row: usize, message: String) -> Self {
        Self { file: Some(file.to_owned()), line: u32::try_from(row + 1).ok(), message }
    }
}

#[cfg(test)]
mod tests;
