//! Writes text in the dialogue notation, so that it reads back as itself.

/// One line of output, or the part of one that stands before a placeholder or an input.
pub(crate) fn output(text: &str) -> String {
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
pub(crate) fn input(line: &str) -> String {
    let is_notation = [">>", "{{", "\\"].iter().any(|special| line.contains(special))
        || line.starts_with(['=', '^'])
        || !line.chars().all(is_plain);
    if is_notation { format!("<<= {}>>", quoted(line)) } else { format!("<<{line}>>") }
}

/// A string that YAML and expressions both read as `text`.
pub(crate) fn quoted(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' => "\\n".to_owned(),
        _ if is_plain(character) => character.to_string(),
        _ => format!("\\u{:04x}", u32::from(character)),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// Whether a YAML file can hold it as it is.
fn is_plain(character: char) -> bool {
    character == '\t'
        || !(character.is_control() || matches!(character, '\u{feff}' | '\u{fffe}' | '\u{ffff}'))
}
