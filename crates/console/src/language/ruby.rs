//! Ruby.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::crash::Feature;
use super::version::Version;
use super::{Cause, Crash, Language, is_students, regex};
use crate::clock::Seed;
use crate::sandbox::{FOLDER, SUPPORT};

const THREAD_FAILED: &str = " terminated with exception (report_on_exception is true):\n";

/// A report may start right behind a prompt, so a file's name is matched from its last space.
static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"(?<file><internal:[^>\n]*>|/submission/[^:\n]+|[^\s:>"]+):(?<line>[0-9]+):"#)
});
static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?m):[0-9]+:in [`'].*?': (?<text>.*?) ?\(?(?<class>\b[A-Z][A-Za-z0-9_:]*)\)?$")
});
static SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?m)(?<file>[^\s:]+):(?<line>[0-9]+): (?<text>(syntax error|unterminated|Invalid|dynamic constant|class definition in|formal argument|embedded document).*?)(?<class> \(SyntaxError\))?$",
    )
});

#[rustfmt::skip]
const NEWER: [(&str, &str, Version); 4] = [
    (r"undefined local variable or method [`']it'", "`it` in a block", (3, 4)),
    (r"uninitialized constant (\w+::)*Data\b", "`Data`", (3, 2)),
    (r"uninitialized constant (\w+::)*Set\b", "`Set` without `require`", (3, 2)),
    (r"undefined method [`']to_set'", "`to_set` without `require`", (3, 2)),
];

pub(super) fn variables(support: &Path, seed: Option<Seed>) -> Vec<(&'static str, String)> {
    let options = format!("--disable-gems -r{}", support.join("start.rb").display());
    let seed = seed.map(|seed| ("GRADELINE_SEED", format!("{:020}", seed.value())));
    [("RUBYOPT", options)].into_iter().chain(seed).collect()
}

pub(super) fn crash(output: &str) -> Option<Crash> {
    // A program's own message may have the same form, as `25:61: Invalid time` has.
    let is_rubys = |error: &Captures| {
        error.name("class").is_some()
            || &error["file"] == "-e"
            || Language::of_file(&error["file"]) == Some(Language::Ruby)
    };
    if let Some(crash) = syntax_error(output, is_rubys) {
        return Some(crash);
    }
    let error = ERROR.captures_iter(output).last()?;
    let start = output[..error.get(0)?.start()].rfind('\n').map_or(0, |it| it + 1);
    // Ruby puts the cause first, and our own start-up hook is no part of it.
    let lines =
        output[start..].lines().enumerate().filter(|(at, it)| *at == 0 || !it.contains(SUPPORT));
    let trace = lines.map(|(_, line)| line).take(8).collect::<Vec<_>>().join("\n");
    let (class, text) = (&error["class"], &error["text"]);
    let could_be_newer = matches!(class, "NameError" | "NoMethodError");
    let newer = NEWER.iter().filter(|_| could_be_newer).find(|it| regex(it.0).is_match(text));
    let newer = newer.map(|&(_, name, since)| Feature { language: Language::Ruby, name, since });
    let cause = match (class, text.strip_prefix("cannot load such file -- ")) {
        ("LoadError", Some(name)) if name.starts_with(['.', '/']) => {
            Cause::MissingFile(name.trim_start_matches(FOLDER).trim_start_matches('/').to_owned())
        }
        ("LoadError", Some(name)) => Cause::MissingLibrary { kind: "gem", name: name.to_owned() },
        ("NoMemoryError", ..) => Cause::OutOfMemory,
        _ => Cause::exception(format!("{class}: {text}").trim_end_matches([':', ' '])),
    };
    let frame = FRAME.captures_iter(&trace).find(|it| is_students(&it["file"]));
    Some(Crash { newer, ..Crash::new(cause, &trace, frame) })
}

/// Ruby 3.1 does not name the class of a syntax error in the script that it starts. If that has no
/// extension, only the command's `words` or its `#!` line show that the report is Ruby's.
pub(super) fn script_crash(
    output: &str,
    words: &[String],
    read: impl Fn(&str) -> Option<Vec<u8>>,
) -> Option<Crash> {
    let is_ruby = |word: &str| Language::of_interpreter(word) == Some(Language::Ruby);
    // A shell's command is one word.
    let words =
        words.iter().flat_map(|word| word.split([' ', '\n', ';', '<', '>', '|', '"', '\'']));
    let mut rest = words.filter(|word| !word.is_empty()).skip_while(|word| !is_ruby(word)).skip(1);
    let mut script = rest.next();
    while let Some(option) = script.filter(|word| word.starts_with('-')) {
        script = rest.nth(usize::from(["-I", "-r", "-C", "-E"].contains(&option)));
    }
    let names_ruby = |bytes: Vec<u8>| {
        let text = String::from_utf8_lossy(&bytes);
        text.lines().next().is_some_and(|line| line.starts_with("#!") && is_ruby(line))
    };
    syntax_error(output, |error| {
        script == Some(&error["file"]) || read(&error["file"]).is_some_and(names_ruby)
    })
}

fn syntax_error(output: &str, is_rubys: impl Fn(&Captures) -> bool) -> Option<Crash> {
    let error = SYNTAX.captures_iter(output).find(is_rubys)?;
    let text = error["text"].trim_start_matches("syntax error, ").to_owned();
    let report = &output[error.get(0)?.start()..];
    Some(Crash::new(Cause::Syntax(text), report, Some(error)))
}

pub(super) fn thread_crash(output: &str) -> Option<Crash> {
    crash(output.split_once(THREAD_FAILED)?.1)
}

/// Where `output` reports exceptions that ended threads.
pub(super) fn thread_reports(output: &str) -> Vec<Range<usize>> {
    if !output.contains(THREAD_FAILED) {
        return Vec::new();
    }
    // A line for the exception and for each of its causes, a hint, the source line with marks
    // below it, and the frames.
    let rest = r"(.*:[0-9]+:in .*\n|Did you mean\?.*\n|\n.*\n *\^+\n|[ \t]+from .*\n)*";
    let report = regex(&format!(r"#<Thread:0x.*{}.*\n{rest}", regex::escape(THREAD_FAILED)));
    report.find_iter(output).map(|it| it.range()).collect()
}
