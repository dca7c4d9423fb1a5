//! Checks on Python and Ruby source that run nothing.

/// What a test's `source` key asks for.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct SourceCheck {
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
