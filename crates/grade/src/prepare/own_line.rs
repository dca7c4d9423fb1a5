//! Names the student's own line in a reason, in the file as they handed it in.

use std::path::Path;
use std::sync::LazyLock;

use gradeline_results::{Reason, ReasonKind};
use regex::Regex;

use super::PreparedSubmission;
use super::layout::file_name;
use crate::assignment::Test;

/// A student's file may have the name of one of theirs.
const LIBRARIES: [&str; 3] = [" /usr/", "libsanitizer/", "java.base/"];

static FRAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"([\w./+-]+\.\w+):([0-9]+)").expect("it is valid"));

impl PreparedSubmission<'_> {
    /// A sanitizer's report and a Java stack trace also run through libraries and the assignment's
    /// own files, and only the submission's list of files tells the student's from those.
    pub(crate) fn name_own_line(&self, test: &Test, reason: &mut Reason) {
        let is_java = reason.file.as_ref().is_some_and(|file| file.ends_with(".java"));
        let is_trace = reason.kind == ReasonKind::Crashed && is_java;
        if reason.kind != ReasonKind::Sanitizer && !is_trace {
            return;
        }
        let is_laid = |path: &str| {
            test.files.iter().any(|it| file_name(&it.name.to_string_lossy()) == file_name(path))
        };
        let is_library = |line: &str| LIBRARIES.iter().any(|it| line.contains(it));
        let lines = reason.detail.iter().flat_map(|it| it.lines()).filter(|line| !is_library(line));
        let own = lines.filter_map(|line| FRAME.captures(line)).find_map(|frame| {
            let file = self.handed_in_as(&frame[1]).filter(|_| !is_laid(&frame[1]))?;
            Some((file.clone(), frame[2].parse().ok()))
        });
        if let Some((file, line)) = own {
            (reason.file, reason.line) = (Some(file), line);
        }
    }

    /// The student's file that `path` shows. It may be whole, or the file's name alone.
    fn handed_in_as(&self, path: &str) -> Option<&String> {
        let moved = self.renamed.iter().map(|(from, to)| (from, to));
        let all = moved.chain(self.files.iter().map(|file| (file, file)));
        let namesakes = all.filter(|(_, place)| file_name(place) == file_name(path));
        namesakes.min_by_key(|(_, place)| !Path::new(path).ends_with(place)).map(|(from, _)| from)
    }
}
