//! Moodle's GIFT text.

use super::{Item, html};

/// Every text is HTML, so no answer can begin like a weight (`%50%`) or hold a match (`->`).
pub(super) fn write(title: &str, items: &[Item]) -> Vec<u8> {
    let mut lines = vec![format!("$CATEGORY: $course$/{title}")];
    for item in items {
        let question = escape(&html::question(item.snippet));
        // Moodle reads tags from the comment before a question.
        let tags = item.tags().into_iter().map(|tag| format!(" [tag:{}]", tag.replace(']', "\\]")));
        lines.push(format!("\n//{}", tags.collect::<String>()));
        lines.push(format!("::{}::[html]{question}{{", escape(&item.name())));
        for (place, option) in item.options.iter().enumerate() {
            let mark = if place == item.right { '=' } else { '~' };
            lines.push(format!("\t{mark}{}", escape(&html::answer(option))));
        }
        if item.snippet.explanation.is_some() {
            lines.push(format!("\t####{}", escape(&html::explanation(item.snippet))));
        }
        lines.push("}".to_owned());
    }
    (lines.join("\n") + "\n").into_bytes()
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => escaped.push_str("\\n"),
            '\\' | '#' | '=' | '~' | '{' | '}' | ':' => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}
