//! Text with `{{= expression}}` in it: a line to type, or the fixed part of a pattern.

use gradeline_text::yaml::Problem;

use super::{Captures, Expression, Names, syntax};

#[derive(Debug, Clone, Default)]
pub struct Template {
    pub(super) parts: Vec<Part>,
}

#[derive(Debug, Clone)]
pub(super) enum Part {
    Text(String),
    Value(Expression),
}

impl Template {
    pub fn parse(source: &str, names: &Names) -> Result<Self, Vec<Problem>> {
        syntax::template(source, names)
    }

    /// The text, or a sentence on the expression that failed on what the program printed.
    pub fn render(&self, captures: &Captures) -> Result<String, String> {
        let render = |part: &Part| match part {
            Part::Text(text) => Ok(text.clone()),
            Part::Value(expression) => expression.render(captures),
        };
        self.parts.iter().map(render).collect()
    }

    pub(super) fn push(&mut self, part: Part) {
        match (self.parts.last_mut(), part) {
            (Some(Part::Text(last)), Part::Text(text)) => last.push_str(&text),
            (_, part) => self.parts.push(part),
        }
    }

    /// What comes before its first value.
    pub(super) fn leading_text(&self) -> &str {
        match self.parts.first() {
            Some(Part::Text(text)) => text,
            _ => "",
        }
    }

    pub(super) fn reads(&self, name: &str) -> bool {
        self.parts
            .iter()
            .any(|part| matches!(part, Part::Value(value) if value.names.contains(name)))
    }
}
