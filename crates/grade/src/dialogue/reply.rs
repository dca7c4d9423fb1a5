//! Rules that answer a prompt which a student added.

use gradeline_text::yaml::Problem;
use minijinja::Value;
use regex::Regex;

use super::{Captures, Names, Template, placeholder};

#[derive(Debug, Clone)]
pub struct Reply {
    pub when: Regex,
    /// Over the named groups of `when`.
    pub send: Template,
}

/// A rule's answer to a turn.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer<'a> {
    /// The turn without the line that was answered; the next turn carries on from here.
    pub before: &'a str,
    pub line: String,
}

impl Reply {
    /// Compiles a `when`, and gives the names that its `send` may use.
    pub(crate) fn parse_when(source: &str) -> Result<(Regex, Names), Vec<Problem>> {
        let when = placeholder::compile(source, false)
            .map_err(|message| vec![Problem::new(0..source.len(), message)])?;
        let names = when.capture_names().flatten().map(str::to_owned).collect();
        Ok((when, names))
    }

    /// The answer of the first rule that fits the turn's last non-blank line. A rule whose `send`
    /// fails on that line does not fit.
    pub(crate) fn answer<'a>(rules: &[Self], turn: &'a str) -> Option<Answer<'a>> {
        let start = turn.trim_end().rfind('\n').map_or(0, |at| at + 1);
        let prompt = turn[start..].lines().next().filter(|line| !line.trim().is_empty())?;
        let line = rules.iter().find_map(|rule| rule.line_for(prompt))?;
        Some(Answer { before: &turn[..start], line })
    }

    fn line_for(&self, prompt: &str) -> Option<String> {
        let groups =
            self.when.captures(prompt).or_else(|| self.when.captures(prompt.trim_end()))?;
        let mut captures = Captures::default();
        for name in self.when.capture_names().flatten() {
            captures
                .insert(name, Value::from(groups.name(name).map_or("", |found| found.as_str())));
        }
        self.send.render(&captures).ok()
    }
}
