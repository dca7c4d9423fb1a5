//! JavaScript on Node.

use std::sync::LazyLock;

use gradeline_results::{Reason, ReasonKind};
use regex::Regex;

use super::{locate, named, not_installed, regex, uncaught};

static ERROR: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^[A-Za-z]*Error\b.*$"));
static FRAME: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?<file>/submission/[^:\n]+):(?<line>[0-9]+)"));

pub(super) fn variables() -> Vec<(&'static str, String)> {
    vec![("NODE_NO_WARNINGS", "1".into())]
}

pub(super) fn crash(output: &str) -> Option<Reason> {
    let report = &output[..output.rfind("\nNode.js v")?];
    let error = ERROR.find_iter(report).last().map_or("an uncaught exception", |it| it.as_str());
    let own = report.lines().filter(|line| !line.contains("node:"));
    let mut crash = uncaught(error, &own.collect::<Vec<_>>().join("\n"));
    locate(&mut crash, FRAME.captures(report));
    let quoted = error.split('\'').nth(1).filter(|_| error.contains("Cannot find"));
    Some(match (error.strip_prefix("SyntaxError: "), quoted) {
        (_, Some(name)) if name.starts_with(['.', '/']) => named(
            crash,
            ReasonKind::MissingFile,
            format!("The program loads {name}, which is not there"),
        ),
        (_, Some(name)) => not_installed(crash, "module", name),
        (Some(text), _) if !text.contains("JSON") => {
            named(crash, ReasonKind::SyntaxError, format!("The program has a syntax error: {text}"))
        }
        _ => crash,
    })
}
