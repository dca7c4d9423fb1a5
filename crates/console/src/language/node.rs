//! JavaScript on Node.

use std::sync::LazyLock;

use regex::Regex;

use super::{Cause, Crash, regex};

static ERROR: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^[A-Za-z]*Error\b.*$"));
static FRAME: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?<file>/submission/[^:\n]+):(?<line>[0-9]+)"));

pub(super) fn variables() -> Vec<(&'static str, String)> {
    vec![("NODE_NO_WARNINGS", "1".into())]
}

pub(super) fn crash(output: &str) -> Option<Crash> {
    let report = &output[..output.rfind("\nNode.js v")?];
    let cause = ERROR.find_iter(report).last().map_or(Cause::Thrown, |it| cause(it.as_str()));
    let own: Vec<_> = report.lines().filter(|line| !line.contains("node:")).collect();
    Some(Crash::new(cause, &own.join("\n"), FRAME.captures(report)))
}

fn cause(error: &str) -> Cause {
    let missing = error.split('\'').nth(1).filter(|_| error.contains("Cannot find"));
    match (error.strip_prefix("SyntaxError: "), missing) {
        (_, Some(name)) if name.starts_with(['.', '/']) => Cause::MissingFile(name.to_owned()),
        (_, Some(name)) => Cause::MissingLibrary { kind: "module", name: name.to_owned() },
        (Some(text), _) if !text.contains("JSON") => Cause::Syntax(text.to_owned()),
        _ => Cause::exception(error),
    }
}
