//! The record of one run: everything printed, typed and called, in order.

use super::Keys;
use super::call::Call;

#[derive(Debug, Clone, Default)]
pub struct Trace(Vec<Event>);

#[derive(Debug, Clone)]
pub enum Event {
    /// Never empty, and never right after another.
    Printed(String),
    Typed(Keys),
    Called(Vec<Call>),
}

impl Trace {
    pub fn events(&self) -> &[Event] {
        &self.0
    }

    /// All that the program printed.
    pub fn output(&self) -> String {
        let texts = self.0.iter().map(|event| match event {
            Event::Printed(text) => text.as_str(),
            Event::Typed(_) | Event::Called(_) => "",
        });
        texts.collect()
    }

    pub(super) fn push(&mut self, event: Event) {
        match (self.0.last_mut(), event) {
            (_, Event::Printed(text)) if text.is_empty() => {}
            (Some(Event::Printed(earlier)), Event::Printed(text)) => earlier.push_str(&text),
            (_, event) => self.0.push(event),
        }
    }
}

impl Keys {
    /// As a transcript shows them.
    pub fn shown(&self) -> String {
        match self {
            Self::Line(line) => line.clone(),
            Self::Press(keys) => keys.chars().map(spelled_out).collect(),
            Self::Interrupt => "^C".to_owned(),
            Self::EndOfInput => "^D".to_owned(),
        }
    }
}

fn spelled_out(key: char) -> String {
    let is_silent = key.is_control() && !matches!(key, '\n' | '\t');
    if is_silent { key.escape_default().to_string() } else { key.to_string() }
}
