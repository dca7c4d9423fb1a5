//! Java.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::{Cause, Crash, regex};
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

pub(super) fn crash(output: &str) -> Option<Crash> {
    if output.contains("java.lang.UnsupportedClassVersionError") {
        let cause = Cause::TooOld { feature: "a class file", needs: "a later Java".to_owned() };
        return Some(Crash::new(cause, output, None));
    }
    if let Some((_, rest)) = output.split_once("Error: Could not find or load main class ") {
        let cause = Cause::MissingMainClass(rest.lines().next()?.to_owned());
        return Some(Crash::new(cause, output, None));
    }
    let error = ERROR.captures_iter(output).last()?;
    let trace = &output[error.get(0)?.start()..];
    let is_memory = error[1].contains("OutOfMemoryError");
    let cause = if is_memory { Cause::OutOfMemory } else { Cause::exception(&error[1]) };
    let report = trace.lines().take(10).collect::<Vec<_>>().join("\n");
    Some(Crash::new(cause, &report, FRAME.captures(trace)))
}

pub(super) fn thread_crash(output: &str) -> Option<Crash> {
    let trace = &output[output.find("Exception in thread \"")?..];
    trace.contains("\n\tat ").then(|| crash(trace))?
}
