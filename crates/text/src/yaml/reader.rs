//! Takes typed values out of nodes, noting each mistake and going on.

use std::collections::HashSet;
use std::ops::Range;

use super::{Document, Node, Problem, Style, Value};
use crate::failure::Failure;

/// A method that returns `None` has noted why.
pub struct Reader<'a> {
    document: &'a Document,
    problems: Vec<Problem>,
    /// One line each, about what is no mistake but may not be what the author meant.
    pub warnings: Vec<String>,
}

/// A map whose keys have been checked.
pub struct Fields<'a> {
    pub node: &'a Node,
    entries: Vec<(&'a Node, &'a Node)>,
    /// An unknown key may be a required one misspelt, which is one mistake and not two.
    pub has_unknown_key: bool,
}

impl<'a> Fields<'a> {
    pub fn get(&self, name: &str) -> Option<&'a Node> {
        self.entry(name).map(|(_, value)| value)
    }

    pub fn key(&self, name: &str) -> Option<&'a Node> {
        self.entry(name).map(|(key, _)| key)
    }

    fn entry(&self, name: &str) -> Option<(&'a Node, &'a Node)> {
        self.entries.iter().copied().find(|(key, _)| key.text() == Some(name))
    }
}

impl<'a> Reader<'a> {
    pub fn new(document: &'a Document) -> Self {
        let warnings = document.encoding.warning(&document.name).into_iter().collect();
        Self { document, problems: Vec::new(), warnings }
    }

    /// `value` if nothing was noted, and otherwise every mistake.
    pub fn finish<T>(self, value: T) -> Result<T, Failure> {
        if self.problems.is_empty() { Ok(value) } else { Err(self.document.failure(self.problems)) }
    }

    pub fn note(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    pub fn complain(&mut self, node: &Node, message: impl Into<String>) {
        self.note(Problem::new(node.span.clone(), message));
    }

    /// The result of parsing a scalar's text, whose problems point into that text.
    pub fn parsed<T>(
        &mut self,
        node: &Node,
        parse: impl FnOnce(&str) -> Result<T, Vec<Problem>>,
    ) -> Option<T> {
        let problems = match parse(self.text(node)?) {
            Ok(value) => return Some(value),
            Err(problems) => problems,
        };
        for problem in problems.into_iter().take(100) {
            let span = self.locate(node, problem.span.clone()).unwrap_or(node.span.clone());
            self.note(Problem { span, ..problem });
        }
        None
    }

    /// Where some bytes of a scalar's text stand in the file.
    fn locate(&self, node: &Node, inner: Range<usize>) -> Option<Range<usize>> {
        let Value::Scalar(text, style) = &node.value else { return None };
        let written = self.document.text.get(node.span.clone())?;
        let start = if *style == Style::Literal {
            let before = text.get(..inner.start)?;
            let line_start = before.rfind('\n').map_or(0, |at| at + 1);
            let line = text[line_start..].lines().next()?;
            // Lines are counted from the first with text, where both spellings agree.
            let index = before.trim_start().matches('\n').count();
            let mut rest = written.trim_start();
            for _ in 0..index {
                rest = rest.split_once('\n')?.1;
            }
            let line_end = written.len() - rest.len() + rest.lines().next()?.len();
            (node.span.start + line_end + inner.start - line_start).checked_sub(line.len())?
        } else {
            let whole = written.find(text.as_str()).map(|at| at + inner.start);
            node.span.start + whole.or_else(|| written.find(text.get(inner.clone())?))?
        };
        Some(start..start + inner.len())
    }

    pub fn text<'n>(&mut self, node: &'n Node) -> Option<&'n str> {
        if node.text().is_none() {
            let found = if node.is_map() { "a map" } else { "a list" };
            self.note(
                Problem::new(node.span.clone(), format!("expected text, found {found}"))
                    .help("put text in quotes if it holds `: ` or starts with `{`, `[` or `- `"),
            );
        }
        node.text()
    }

    /// Text that may not be blank.
    pub fn word(&mut self, node: &Node) -> Option<String> {
        let text = self.text(node)?.trim();
        self.expect(node, (!text.is_empty()).then(|| text.to_owned()), "some text")
    }

    /// One scalar, or a list of them.
    pub fn texts(&mut self, node: &Node) -> Vec<String> {
        node.items().iter().filter_map(|item| self.text(item).map(str::to_owned)).collect()
    }

    /// A scalar that `parse` understands; `expected` describes those that it does.
    pub fn scalar<T>(
        &mut self,
        node: &Node,
        expected: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Option<T> {
        self.expect(node, node.text().map(str::trim).and_then(parse), expected)
    }

    fn expect<T>(&mut self, node: &Node, value: Option<T>, expected: &str) -> Option<T> {
        if value.is_none() {
            self.complain(node, format!("expected {expected}"));
        }
        value
    }

    pub fn flag(&mut self, node: &Node) -> Option<bool> {
        self.scalar(node, "`true` or `false`", |text| match text.to_lowercase().as_str() {
            "true" | "yes" => Some(true),
            "false" | "no" => Some(false),
            _ => None,
        })
    }

    pub fn count(&mut self, node: &Node) -> Option<usize> {
        self.scalar(node, "a whole number, 0 or more", |text| text.parse().ok())
    }

    pub fn choice<T: Copy>(&mut self, node: &Node, choices: &[(&str, T)]) -> Option<T> {
        let text = self.text(node)?;
        let found = choices.iter().find(|(name, _)| *name == text).map(|(_, value)| *value);
        if found.is_none() {
            self.unknown(node, "value", choices.iter().map(|(name, _)| *name));
        }
        found
    }

    /// Notes that a scalar is none of the `valid` ones.
    pub fn unknown<'v>(
        &mut self,
        node: &Node,
        what: &str,
        valid: impl IntoIterator<Item = &'v str>,
    ) {
        let text = node.text().unwrap_or_default();
        let problem = Problem::new(node.span.clone(), format!("unknown {what} `{text}`"));
        // Looking for the nearest name costs too much to do for a flood of mistakes.
        self.note(if self.problems.len() < 200 { problem.suggest(text, valid) } else { problem });
    }

    /// The entries of a map whose keys are the user's own. Null is an empty map.
    pub fn entries<'n>(&mut self, node: &'n Node) -> Vec<(&'n str, &'n Node, &'n Node)> {
        let Value::Map(entries) = &node.value else {
            if !node.is_null() {
                self.complain(node, "expected `key: value` pairs");
            }
            return Vec::new();
        };
        let mut seen = HashSet::new();
        let mut found = Vec::new();
        for (key, value) in entries {
            match self.text(key) {
                Some(name) if seen.insert(name) => found.push((name, key, value)),
                Some(name) => self.complain(key, format!("duplicate key `{name}`")),
                None => {}
            }
        }
        found
    }

    /// A map that may hold only the `valid` keys.
    pub fn fields<'n>(&mut self, node: &'n Node, valid: &[&str]) -> Fields<'n> {
        let has_unknown_key = !node.is_map() && !node.is_null();
        let mut fields = Fields { node, entries: Vec::new(), has_unknown_key };
        for (name, key, value) in self.entries(node) {
            if valid.contains(&name) {
                fields.entries.push((key, value));
            } else {
                self.unknown(key, "key", valid.iter().copied());
                fields.has_unknown_key = true;
            }
        }
        fields
    }

    pub fn required<'n>(&mut self, fields: &Fields<'n>, name: &str) -> Option<&'n Node> {
        if fields.get(name).is_none() && !fields.has_unknown_key {
            self.complain(fields.node, format!("the key `{name}` is missing"));
        }
        fields.get(name)
    }
}
