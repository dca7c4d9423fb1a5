//! Python.

use std::sync::LazyLock;

use regex::Regex;

use super::crash::Feature;
use super::version::Version;
use super::{Cause, Crash, Language, Traceback, is_students, regex};

static FRAME: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?m)  File "(?<file>[^"\n]+)", line (?<line>[0-9]+)"#));

static THREAD: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"Exception (ignored )?in thread .*:|Process \w*Process-[0-9:]+\nTraceback")
});

/// What an older Python makes of a newer program: a pattern over the end of the traceback, the
/// feature, and the version that brought it.
#[rustfmt::skip]
const NEWER: [(&str, &str, Version); 9] = [
    (r"(?m)^ +match [^=\n]+:\n[ ^]+\nSyntaxError: invalid syntax", "`match`", (3, 10)),
    (r"for \|: '(type|types\.GenericAlias)' and", "`|` between types", (3, 10)),
    (r"'type' object is not subscriptable", "type hints such as `list[int]`", (3, 9)),
    (r"'(str|bytes)' object has no attribute 'remove(pre|suf)fix'|named '(zoneinfo|graphlib)'", "a newer part of the standard library", (3, 9)),
    (r"named 'tomllib'|name '(Self|StrEnum|UTC)' from '(typing|enum|datetime)'", "a newer part of the standard library", (3, 11)),
    (r"name '(batched|override)' from '(itertools|typing)'", "a newer part of the standard library", (3, 12)),
    (r"(?m)^ +(type \w+(\[.*\])? =|(def|class) \w+\[).*\n[ ^]+\nSyntaxError", "type parameters", (3, 12)),
    (r#"(?s)(f"[^"\n]*\{[^}"\n]*"[^"\n]*"[^}\n]*\}|f'[^'\n]*\{[^}'\n]*'[^'\n]*'[^}\n]*\}).*SyntaxError: (f-string|invalid syntax)"#, "the same quotes inside an f-string", (3, 12)),
    (r"f-string expression part cannot include a backslash", "a backslash inside an f-string's braces", (3, 12)),
];

pub(super) fn variables() -> Vec<(&'static str, String)> {
    vec![("PYTHONWARNINGS", "ignore".into()), ("PYTHONDONTWRITEBYTECODE", "1".into())]
}

pub(super) fn crash(output: &str) -> Option<Crash> {
    let last_frame = FRAME.find_iter(output).last()?;
    let traceback = Traceback::find(output)?;
    let (class, text) = traceback.exception(output);
    let text = text.unwrap_or_default();
    let end = &output[last_frame.start()..];
    let could_be_newer =
        ["Syntax", "Type", "Attribute", "Import", "Module"].iter().any(|it| class.starts_with(it));
    let newer = NEWER.iter().filter(|_| could_be_newer).find(|it| regex(it.0).is_match(end));
    let newer = newer.map(|&(_, name, since)| Feature { language: Language::Python, name, since });
    let cause = match class {
        "MemoryError" => Cause::OutOfMemory,
        "ModuleNotFoundError" => {
            let name = text.split('\'').nth(1).unwrap_or(text).to_owned();
            Cause::MissingLibrary { kind: "module", name }
        }
        // One inside `eval` is a fault at run time, not in the file.
        "SyntaxError" | "IndentationError" | "TabError" if !last_frame.as_str().contains("\"<") => {
            Cause::Syntax(text.to_owned())
        }
        _ => Cause::exception(&output[traceback.last_line]),
    };
    let trace = &output[output.rfind("Traceback (most recent").unwrap_or(last_frame.start())..];
    let frame = FRAME.captures_iter(trace).filter(|it| is_students(&it["file"])).last();
    Some(Crash { newer, ..Crash::new(cause, trace, frame) })
}

/// In a thread, or in a process of `multiprocessing`.
pub(super) fn thread_crash(output: &str) -> Option<Crash> {
    let heading = output.contains("Traceback (most recent").then(|| THREAD.find(output))??;
    let trace = &output[heading.start()..];
    crash(&trace[..Traceback::find(trace)?.last_line.end])
}
