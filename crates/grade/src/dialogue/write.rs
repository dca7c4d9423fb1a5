//! Writes text in the dialogue notation, so that it reads back as itself.

use gradeline_text::yaml::{is_plain, quoted};

pub const TO_FILL_IN: &str = "FILL_IN";

/// One line of output, or the part of one that stands before a placeholder or an input.
pub fn output(text: &str) -> String {
    if text.trim() == "..." {
        return text.replace("...", "\\...");
    }
    let mut written = String::new();
    for run in text.split_inclusive(|character| !is_plain(character)) {
        // These would join the `<<` or `{{` that follows.
        let body = run.trim_end_matches(|c| matches!(c, '\\' | '<' | '{') || !is_plain(c));
        written += &body.replace("\\...", "\\\\...").replace("<<", "\\<<").replace("{{", "\\{{");
        if body.len() < run.len() {
            written += &format!("{{{{= {}}}}}", quoted(&run[body.len()..]));
        }
    }
    written
}

/// A typed line.
pub fn input(line: &str) -> String {
    let is_notation = [">>", "{{", "\\"].iter().any(|special| line.contains(special))
        || line.starts_with(['=', '^'])
        || !line.chars().all(is_plain);
    if is_notation { format!("<<= {}>>", quoted(line)) } else { format!("<<{line}>>") }
}

/// Stands for a line that the author has to compute; a file that holds it is refused.
pub(crate) fn input_to_fill_in(line: &str) -> String {
    format!("<<= {TO_FILL_IN}({})>>", quoted(line))
}
