//! The test frameworks, and how to tell which one a file is written for.

use std::fmt;
use std::sync::LazyLock;

use gradeline_console::language::Language;
use regex::Regex;

use crate::prepare::layout::{file_name, stem};

/// Of two for one language, the later is taken for a suite that has files of both.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Framework {
    Unittest,
    Pytest,
    Minitest,
    Junit4,
    Junit5,
}

static PYTEST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^\s*(import (.*, *)?|from )pytest\b|^(async )?def test|^class Test\w*(\((object)?\))?:")
        .expect("it is valid")
});

impl Framework {
    pub const ALL: [Self; 5] =
        [Self::Unittest, Self::Pytest, Self::Minitest, Self::Junit4, Self::Junit5];

    pub(crate) fn of(language: Language, text: &str) -> Self {
        match language {
            Language::Python if PYTEST.is_match(text) => Self::Pytest,
            Language::Python => Self::Unittest,
            Language::Ruby => Self::Minitest,
            Language::Java if text.contains("org.junit.jupiter") => Self::Junit5,
            Language::Java => Self::Junit4,
        }
    }

    /// Whether a file in a folder of tests may hold cases.
    pub(crate) fn is_test_file(name: &str, text: &str) -> bool {
        let stem = stem(name);
        if file_name(name).ends_with(".java") {
            return stem.contains("Test")
                || text.contains("org.junit")
                || text.contains("junit.framework");
        }
        let has_ending = ["_test", "_tests", "_spec"].iter().any(|it| stem.ends_with(it));
        // Gradescope's `run_tests.py` runs the others.
        (stem.starts_with("test") || has_ending) && !["test_helper", "run_tests"].contains(&stem)
    }

    /// Whether it can run `text`, which was taken for a file of `other`.
    pub(crate) fn runs(self, other: Self, text: &str) -> bool {
        let is_old_test = text.contains("org.junit.Test") || text.contains("org.junit.*");
        self.language() == other.language()
            && !(self == Self::Junit5 && other == Self::Junit4 && is_old_test)
    }

    pub fn language(self) -> Language {
        match self {
            Self::Unittest | Self::Pytest => Language::Python,
            Self::Minitest => Language::Ruby,
            Self::Junit4 | Self::Junit5 => Language::Java,
        }
    }

    /// What Debian and Ubuntu call it, if it does not come with its language.
    pub fn package(self) -> Option<&'static str> {
        match self {
            Self::Unittest => None,
            Self::Pytest => Some("python3-pytest"),
            Self::Minitest => Some("ruby-minitest"),
            Self::Junit4 => Some("junit4"),
            Self::Junit5 => Some("junit5"),
        }
    }
}

impl fmt::Display for Framework {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Unittest => "unittest",
            Self::Pytest => "pytest",
            Self::Minitest => "minitest",
            Self::Junit4 => "JUnit 4",
            Self::Junit5 => "JUnit 5",
        })
    }
}
