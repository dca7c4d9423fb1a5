//! The parts of a question as HTML, which four of the five formats carry.

use quick_xml::escape::partial_escape;

use super::{NOTHING, PROMPT, shown};
use crate::bank::Snippet;

pub(super) fn question(snippet: &Snippet) -> String {
    let input = (snippet.stdin.as_deref())
        .map(|stdin| format!("<p>Its input is:</p>{}", block(shown(stdin))))
        .unwrap_or_default();
    format!("<p>{PROMPT}</p>{}{input}", block(shown(&snippet.code)))
}

pub(super) fn answer(text: &str) -> String {
    if text.trim().is_empty() { format!("<em>{NOTHING}</em>") } else { block(text) }
}

/// Words between backquotes are set as code. Empty when there is no explanation.
pub(super) fn explanation(snippet: &Snippet) -> String {
    let Some(text) = snippet.explanation.as_deref().map(partial_escape) else {
        return String::new();
    };
    let parts: Vec<_> = text.split('`').collect();
    if parts.len() % 2 == 0 {
        return format!("<p>{}</p>", text.replace('\n', "<br>"));
    }
    let marked = parts.iter().enumerate().map(|(place, part)| {
        if place % 2 == 1 { format!("<code>{part}</code>") } else { part.replace('\n', "<br>") }
    });
    format!("<p>{}</p>", marked.collect::<String>())
}

/// The inner tag keeps a first blank line, which a browser drops straight after `<pre>`.
fn block(text: &str) -> String {
    format!("<pre><code>{}</code></pre>", partial_escape(text))
}
