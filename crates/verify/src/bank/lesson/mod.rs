//! Lessons: pages and notebooks whose blocks of code share their variables.

mod markdown;
mod notebook;
mod passage;
#[cfg(test)]
mod tests;
mod transcript;

use std::sync::LazyLock;

use gradeline_text::failure::Failure;
use passage::{Line, Passage};
use regex::Regex;

use super::claim::{Effect, Kind, Leeway};
use super::rewrite::Edit;
use super::source::{Format, Source};

/// Code in a lesson, with what the lesson says that it does.
#[derive(Debug, Clone)]
pub struct Block {
    pub line: usize,
    pub kind: Kind,
    pub code: String,
    /// `None` if no output is shown for it.
    pub claim: Option<Effect>,
    pub leeway: Leeway,
    pub skip: Option<Skip>,
    place: Place,
}

/// Why a block is not to be run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    Marked,
    /// An exercise, with `____` where code is missing.
    Blanks,
    /// A magic or a shell command.
    NotPython,
    /// Output that can't be told to belong to some code.
    NoCode,
    /// An error that names no exception.
    NoException,
}

/// Where a block's output is stored.
#[derive(Debug, Clone)]
enum Place {
    Passages(Vec<Passage>),
    Cell(notebook::Outputs),
}

static SKIP_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?im)(#|<!--|^\s*\.\.|^\s*%|/\*)\s*(gradeline|verify):?[ -]*skip\b|<!--\s*skip\s*-->|#\s*doctest:.*\+SKIP";
    Regex::new(pattern).expect("the pattern is valid")
});

static SCREEN_MAGIC: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m)^%(matplotlib|config|load_ext|reload_ext|autoreload|xmode)\b.*";
    Regex::new(pattern).expect("the pattern is valid")
});

static MAGIC: LazyLock<Regex> = LazyLock::new(|| {
    outside_text(r"^[ \t]*(\w+ *= *)?(%%?[a-z]{2}|![\w./ ])|^[\w.]+\?\??$|^\?\??[\w.]+$")
});

static BLANK: LazyLock<Regex> = LazyLock::new(|| outside_text(r"\b_{3,}\b"));

/// Strings and comments are matched only to pass over them.
fn outside_text(pattern: &str) -> Regex {
    let text = r#"(?s:""".*?"""|'''.*?''')|"[^"\n]*"|'[^'\n]*'|#.*"#;
    Regex::new(&format!("{text}|(?m:({pattern}))")).expect("the pattern is valid")
}

fn has_outside_text(pattern: &Regex, code: &str) -> bool {
    pattern.captures_iter(code).any(|found| found.get(1).is_some())
}

/// The blocks of a lesson, in order.
pub(super) fn read(source: &Source) -> Result<Vec<Block>, Failure> {
    let blocks = match source.format() {
        Format::Markdown => markdown::read(&Line::all(source.text())),
        Format::Notebook => notebook::read(source),
        _ => Ok(transcript::read(&Line::all(source.text()), transcript::Setting::Prose)),
    };
    blocks.map_err(|error| source.syntax_error(&error))
}

impl Block {
    fn new(line: usize, kind: Kind, code: String) -> Self {
        let skip = if SKIP_COMMENT.is_match(&code) {
            Some(Skip::Marked)
        } else {
            (code.contains("___") && has_outside_text(&BLANK, &code)).then_some(Skip::Blanks)
        };
        let (leeway, place) = (Leeway::default(), Place::Passages(Vec::new()));
        Self { line, kind, code, claim: None, leeway, skip, place }
    }

    /// Stands for output that has no code.
    fn stray(line: usize) -> Self {
        Self { skip: Some(Skip::NoCode), ..Self::new(line, Kind::Fence, String::new()) }
    }

    /// Leaves out IPython's magics that only set up the screen. Any other makes it not Python.
    fn drop_magics(&mut self) {
        self.code = SCREEN_MAGIC.replace_all(&self.code, "").into_owned();
        if has_outside_text(&MAGIC, &self.code) {
            self.skip.get_or_insert(Skip::NotPython);
        }
    }

    /// Takes a passage as showing what the code does, or the rest of it.
    fn show(&mut self, passage: Passage) {
        let (shown, earlier) = (passage.effect(), self.claim.take().unwrap_or_default());
        self.claim = Some(Effect { printed: earlier.printed.or(shown.printed), ..shown });
        if let Place::Passages(passages) = &mut self.place {
            passages.push(passage);
        }
    }

    /// The edits that make the lesson show `wanted`.
    pub(super) fn edits(&self, wanted: &Effect, source: &Source) -> Option<Vec<Edit>> {
        let claim = self.claim.as_ref()?;
        let printed = wanted.printed.as_deref().filter(|_| wanted.printed != claim.printed);
        let error = wanted.error.as_ref().filter(|_| wanted.error != claim.error);
        Some(match &self.place {
            Place::Cell(outputs) => outputs.edits(claim, wanted, source),
            Place::Passages(passages) => {
                let edits = passages.iter().enumerate().map(|(index, passage)| {
                    passage.edit(printed.filter(|_| index == 0), error, source)
                });
                edits.collect()
            }
        })
    }
}
