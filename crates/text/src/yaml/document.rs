//! A YAML file, and its mistakes shown under the lines that hold them.

use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::{MAX_BYTES, Node, parse, too_large};
use crate::failure::Failure;
use crate::{Encoding, decode, limited_file};

const MAX_PROBLEMS_SHOWN: usize = 50;

#[derive(Debug)]
pub struct Document {
    pub(super) name: String,
    /// With the file's own line ends.
    pub text: String,
    pub encoding: Encoding,
    pub root: Node,
}

/// One mistake, at some bytes of a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl Problem {
    pub fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Offers the one of `valid` that `typed` was probably meant to be, or else all of them.
    pub fn suggest<'a>(self, typed: &str, valid: impl IntoIterator<Item = &'a str>) -> Self {
        let valid: Vec<&str> = valid.into_iter().collect();
        let typed: String = typed.to_lowercase().chars().take(100).collect();
        let likeness = |name: &str| {
            strsim::normalized_damerau_levenshtein(&typed, name)
                + strsim::jaro_winkler(&typed, name)
        };
        let nearest = valid.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        match nearest {
            None => self,
            Some(name) if likeness(name) >= 1.25 => self.help(format!("did you mean `{name}`?")),
            Some(name) if valid.len() > 40 => self.help(format!("the nearest is `{name}`")),
            Some(_) => self.help(format!("valid here: {}", valid.join(", "))),
        }
    }
}

impl Document {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let name = path.display().to_string();
        let bytes = limited_file::read_past(path, MAX_BYTES as u64)
            .map_err(|error| Failure::Input(format!("can't read {name}: {error}")))?;
        Self::parse(&name, &bytes)
    }

    /// `name` is what messages call the file.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Failure> {
        if bytes.len() > MAX_BYTES {
            return Err(Failure::Input(format!("{name}: {}", too_large())));
        }
        let (text, encoding) = decode(bytes);
        match parse::single(&text) {
            Ok(root) => Ok(Self { name: name.to_owned(), text, encoding, root }),
            Err(problem) => Err(render(name, &text, vec![problem])),
        }
    }

    pub(super) fn failure(&self, problems: Vec<Problem>) -> Failure {
        render(&self.name, &self.text, problems)
    }
}

fn render(name: &str, text: &str, mut problems: Vec<Problem>) -> Failure {
    problems.sort_by_key(|problem| problem.span.start);
    problems.dedup();
    let mut shown: Vec<String> =
        problems.iter().take(MAX_PROBLEMS_SHOWN).map(|one| render_one(name, text, one)).collect();
    if problems.len() > MAX_PROBLEMS_SHOWN {
        shown.push(format!("... and {} more", problems.len() - MAX_PROBLEMS_SHOWN));
    }
    Failure::Input(shown.join("\n\n"))
}

fn render_one(name: &str, text: &str, problem: &Problem) -> String {
    let start = text.floor_char_boundary(problem.span.start.min(text.trim_end().len()));
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |at| start + at);
    let end = text.floor_char_boundary(problem.span.end.clamp(start, line_end));
    let snippet = Snippet::source(&text[line_start..line_end])
        .line_start(text[..start].matches('\n').count() + 1)
        .path(name)
        .annotation(AnnotationKind::Primary.span(start - line_start..end - line_start));
    let mut group = Level::ERROR.primary_title(&problem.message).element(snippet);
    if let Some(help) = &problem.help {
        group = group.element(Level::HELP.message(help));
    }
    Renderer::plain().render(&[group])
}
