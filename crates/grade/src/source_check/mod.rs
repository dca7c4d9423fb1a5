//! Checks on Python, Ruby and Java source that run nothing.

pub(crate) mod glob;
mod java;
mod outline;
mod python;
mod ruby;
mod rules;

use std::collections::HashSet;

use gradeline_console::language::Language;
use outline::Outline;
pub(crate) use outline::parse;

/// How many files besides the checked ones are searched for what the student wrote.
const MAX_OTHER_FILES: usize = 200;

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
    ///
    /// The student's `others` are not judged. They only show which names are the student's own.
    pub(crate) fn findings(
        &self,
        files: &[(String, String)],
        others: impl IntoIterator<Item = (String, String)>,
    ) -> Vec<Finding> {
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
        let forbids = !self.forbidden_calls.is_empty() || !self.forbidden_imports.is_empty();
        let judged = outlines.len();
        if forbids {
            outlines.extend(used_by(files, others));
        }
        findings.extend(rules::apply(self, &outlines[..judged], &outlines, is_complete));
        findings
    }
}

/// Those of `others` that `files` name, directly or through each other. A function in a file that
/// nothing uses excuses no call.
fn used_by(
    files: &[(String, String)],
    others: impl IntoIterator<Item = (String, String)>,
) -> Vec<Outline> {
    let words = |text: &str| -> HashSet<String> {
        let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
        words.filter(|it| !it.is_empty()).map(str::to_owned).collect()
    };
    let outline = |(name, text): (String, String)| Some((Outline::of(&name, &text)?.ok()?, text));
    let mut unused: Vec<_> = others.into_iter().take(MAX_OTHER_FILES).filter_map(outline).collect();
    let mut named: HashSet<_> = files.iter().flat_map(|(_, text)| words(text)).collect();
    let mut used = Vec::new();
    while let Some(at) = unused.iter().position(|(it, _)| match it.language {
        Language::Java => !it.classes.is_disjoint(&named),
        _ => words(it.module()).is_subset(&named),
    }) {
        let (outline, text) = unused.swap_remove(at);
        named.extend(words(&text));
        used.push(outline);
    }
    used
}

impl Finding {
    /// `row` counts from 0.
    fn at(file: &str, row: usize, message: String) -> Self {
        Self { file: Some(file.to_owned()), line: u32::try_from(row + 1).ok(), message }
    }
}

#[cfg(test)]
mod tests;
