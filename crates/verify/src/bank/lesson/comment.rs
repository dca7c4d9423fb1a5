//! Tells a comment that shows output from one that is prose.

use std::sync::LazyLock;

use regex::Regex;

use crate::patterns::pattern;

/// How a comment says that it shows output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lead {
    /// `#>`, which tools write.
    Exact,
    /// `# =>`
    Arrow,
    /// `# Output:` and the like.
    Label,
    /// `# prints` or `# ->`, which may also start a sentence.
    Hint,
    None,
}

static LEAD: LazyLock<Regex> = LazyLock::new(|| {
    let verb = r"(?i:(?:this |it )?(?:outputs?|prints?|results?|displays?|will print|out))";
    pattern(&format!(r"^#(?:(>(?: |$))|( ?=> ?)| *({verb}: *)| *({verb} +|(?:--?>|→|==>) *)| ?)"))
});

/// The kind of a comment, and where its text starts.
pub(super) fn lead(comment: &str) -> (Lead, usize) {
    let Some(found) = LEAD.captures(comment) else { return (Lead::None, 0) };
    let mut leads = [Lead::Exact, Lead::Arrow, Lead::Label, Lead::Hint].into_iter().zip(1..);
    let lead = leads.find(|(_, group)| found.get(*group).is_some());
    (lead.map_or(Lead::None, |(lead, _)| lead), found[0].len())
}

const STRING: &str = r#"b?'(?:[^'\\\n]|\\.)*'|b?"(?:[^"\\\n]|\\.)*""#;
const SCALAR: &str = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?j?|True|False|None";

static VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let inside = format!(r"(?:{STRING}|{SCALAR}|\.\.\.|[\s,:\[\](){{}}])*");
    let brackets = format!(r"\[{inside}\]|\{{{inside}\}}|\({inside},{inside}\)|\(\)|set\(\)");
    let remark = r"\s+\([a-zA-Z].*|[,;] +[a-z].*|\s+(?:-|--|—|#|<-+) +[a-zA-Z].*";
    pattern(&format!(r"^({STRING}|{SCALAR}|{brackets}|<class '[\w.]+'>)({remark})?$"))
});

/// The value that a comment consists of, but for a remark such as `(rounded down)`.
pub(crate) fn value(text: &str) -> Option<&str> {
    Some(VALUE.captures(text.trim())?.get(1)?.as_str())
}

/// Whether `text` is a value as Python writes one, and nothing more.
pub(crate) fn is_value(text: &str) -> bool {
    value(text) == Some(text.trim())
}

static EXCEPTION: LazyLock<Regex> = LazyLock::new(|| {
    let class = r"[A-Z]\w*(?:Error|Exception)|StopIteration";
    pattern(&format!(r"^(?i:(?:raises|throws|error):? (?:an? )?)?({class})(?::.*|[.!]| \(.*)?$"))
});

/// The class in a comment such as `raises a KeyError`.
pub(crate) fn exception(text: &str) -> Option<&str> {
    Some(EXCEPTION.captures(text.trim())?.get(1)?.as_str())
}
