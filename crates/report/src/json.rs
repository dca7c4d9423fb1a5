//! Writes JSON that is safe to show in a terminal or a CI log.

use std::io::{self, Write};

use gradeline_text::ci_log;
use gradeline_text::failure::Failure;
use gradeline_text::printable;
use serde::Serialize;

use super::written;

/// `value` as indented JSON, with a final line break.
pub(super) fn to_string(value: &impl Serialize) -> Result<String, Failure> {
    written(|output| write(value, output))
}

/// Writes `value` a line at a time, so that a large class is never held twice.
pub(super) fn write(value: &impl Serialize, output: &mut dyn Write) -> io::Result<()> {
    let mut escaper = LineEscaper { line: Vec::new(), output };
    serde_json::to_writer_pretty(&mut escaper, value)?;
    escaper.write_all(b"\n")
}

/// Escapes what serde_json leaves raw: C1 controls, text direction and workflow commands.
struct LineEscaper<'a> {
    line: Vec<u8>,
    output: &'a mut dyn Write,
}

impl Write for LineEscaper<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.line.extend_from_slice(bytes);
        if bytes.ends_with(b"\n") {
            let line = String::from_utf8_lossy(&self.line);
            let line = ci_log::json(&line);
            if printable(&line) == line {
                self.output.write_all(line.as_bytes())?;
            } else {
                self.output.write_all(line.chars().map(escaped).collect::<String>().as_bytes())?;
            }
            self.line.clear();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

fn escaped(character: char) -> String {
    let text = character.to_string();
    if printable(&text) == text { text } else { format!("\\u{:04x}", u32::from(character)) }
}
