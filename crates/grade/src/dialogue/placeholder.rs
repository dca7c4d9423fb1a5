//! `{{name}}` and its typed forms: what each may match, and the value that it keeps.

use gradeline_text::yaml::Problem;
use minijinja::Value;
use regex::{Regex, RegexBuilder};

use super::MatchMode;

/// No program means a longer run of digits as one number.
const MAX_NUMBER_LENGTH: usize = 5_000;

#[derive(Debug, Clone)]
pub(super) struct Placeholder {
    pub name: String,
    pub kind: Kind,
}

#[derive(Debug, Clone)]
pub(super) enum Kind {
    Text,
    Int,
    Float,
    Regex(Box<[Anchored; 2]>),
}

/// A regular expression that must match at the start of a text, or all of it.
#[derive(Debug, Clone)]
pub(super) struct Anchored {
    pub start: Regex,
    pub whole: Regex,
}

impl Placeholder {
    /// Reads what stands between the braces.
    pub(super) fn parse(inner: &str) -> Result<Self, Problem> {
        let problem = |message: String| Problem::new(0..inner.len(), message);
        let (name, kind) = inner.split_once(':').unwrap_or((inner, ""));
        let (name, kind) = (name.trim(), kind.trim());
        if !is_name(name) {
            return Err(problem(format!("`{name}` is not a name for a capture")).help(
                "write `{{name}}` to capture, `{{= expression}}` for a value, or `\\{{` for braces",
            ));
        }
        let regex = kind.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
        let kind = match (kind, regex) {
            ("", _) => Kind::Text,
            ("int", _) => Kind::Int,
            ("float", _) => Kind::Float,
            (_, Some(regex)) => {
                compile(regex, false).map_err(problem)?;
                let anchored = |ignore_case| -> Result<Anchored, Problem> {
                    let build = |text: String| compile(&text, ignore_case).map_err(problem);
                    let start = build(format!("^(?:{regex})"))?;
                    Ok(Anchored { start, whole: build(format!("^(?:{regex})$"))? })
                };
                Kind::Regex(Box::new([anchored(false)?, anchored(true)?]))
            }
            _ => {
                return Err(problem(format!("unknown type `{kind}`"))
                    .suggest(kind, ["int", "float", "/regex/"]));
            }
        };
        Ok(Self { name: name.to_owned(), kind })
    }

    pub(super) fn regex(&self, mode: MatchMode) -> Option<&Anchored> {
        let Kind::Regex(pair) = &self.kind else { return None };
        Some(&pair[usize::from(mode == MatchMode::Loose)])
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Int | Kind::Float)
    }

    /// The length of the number of this kind that `text` starts with.
    pub(super) fn number_length(&self, text: &str) -> Option<usize> {
        number_length(text, matches!(self.kind, Kind::Float))
    }

    /// A number printed without a point stays whole, so that it is typed back as it was shown.
    pub(super) fn value(&self, text: &str) -> Value {
        if !self.is_number() {
            return Value::from(text);
        }
        super::expression::number(text)
    }

    /// What to show a student in its place when nothing matched it.
    pub(super) fn description(&self) -> String {
        match self.kind {
            Kind::Int => "<a whole number>".to_owned(),
            Kind::Float => "<a number>".to_owned(),
            _ if self.name == "_" => "<some text>".to_owned(),
            _ => format!("<{}>", self.name),
        }
    }
}

/// The length of the number that `text` starts with; with `fraction`, its decimals and exponent too.
pub(super) fn number_length(text: &str, fraction: bool) -> Option<usize> {
    let bytes = &text.as_bytes()[..text.len().min(MAX_NUMBER_LENGTH)];
    let digits = |from: usize| bytes.iter().skip(from).take_while(|b| b.is_ascii_digit()).count();
    let sign = |at: usize| usize::from(matches!(bytes.get(at), Some(b'+' | b'-')));
    let mut end = sign(0) + digits(sign(0));
    if fraction && bytes.get(end) == Some(&b'.') && digits(end + 1) > 0 {
        end += 1 + digits(end + 1);
    }
    if end == sign(0) {
        return None;
    }
    let exponent = end + 1 + sign(end + 1);
    if fraction && matches!(bytes.get(end), Some(b'e' | b'E')) && digits(exponent) > 0 {
        end = exponent + digits(exponent);
    }
    Some(end)
}

pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Compiles a user's regular expression; the error is one line.
pub(super) fn compile(source: &str, ignore_case: bool) -> Result<Regex, String> {
    RegexBuilder::new(source).case_insensitive(ignore_case).build().map_err(|error| {
        let text = error.to_string();
        let cause = text.lines().last().unwrap_or_default().trim_start_matches("error: ");
        format!("invalid regular expression: {cause}")
    })
}
