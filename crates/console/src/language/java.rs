//! Java.

use std::path::Path;
use std::sync::LazyLock;

use gradeline_results::{Reason, ReasonKind};
use regex::Regex;

use super::{locate, named, out_of_memory, regex, too_old, uncaught};
use crate::limits::Limits;

const NOTICE: &str = "Picked up JAVA_TOOL_OPTIONS:";

static ERROR: LazyLock<Regex> = LazyLock::new(|| regex(r#"Exception in thread "[^"\n]*" (.*)"#));
/// The frames of the JDK's own modules have a slash.
static FRAME: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\tat [^/(\n]+\((?<file>[^:)\n]+):(?<line>[0-9]+)\)"));

pub(super) fn variables(temporary: &Path, limits: &Limits) -> Vec<(&'static str, String)> {
    // Left alone, the JVM sizes its heap by the machine, and collects no garbage until it is full.
    let heap = (limits.memory / 5 * 3).clamp(16 << 20, 8 << 30) >> 20;
    let options = format!(
        "-Xmx{heap}m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Djava.io.tmpdir={}",
        temporary.display()
    );
    vec![("JAVA_TOOL_OPTIONS", options)]
}

pub(super) fn without_notice(mut text: String) -> String {
    while let Some(start) = text.find(NOTICE) {
        let end = text[start..].find('\n').map_or(text.len(), |length| start + length + 1);
        text.replace_range(start..end, "");
    }
    text
}

pub(super) fn crash(output: &str) -> Option<Reason> {
    if output.contains("java.lang.UnsupportedClassVersionError") {
        return Some(too_old(uncaught("", output), "Java", "of a later version", "a class file"));
    }
    if let Some((_, rest)) = output.split_once("Error: Could not find or load main class ") {
        let message = format!("There is no class {} to start", rest.lines().next()?);
        return Some(named(uncaught("", output), ReasonKind::MissingFile, message));
    }
    let error = ERROR.captures_iter(output).last()?;
    let trace = &output[error.get(0)?.start()..];
    let mut crash = uncaught(&error[1], &trace.lines().take(10).collect::<Vec<_>>().join("\n"));
    locate(&mut crash, FRAME.captures(trace));
    Some(if error[1].contains("OutOfMemoryError") { out_of_memory(crash) } else { crash })
}
