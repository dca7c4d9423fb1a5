//! File patterns: `*`, `?`, and `**` for any folders. A folder's name means all that is in it.

use regex::RegexSetBuilder;

/// Whether a relative path matches one of the globs. Case is ignored, as students vary it.
pub(super) fn any_of(globs: &[String]) -> impl Fn(&str) -> bool {
    let set = RegexSetBuilder::new(globs.iter().map(|glob| translate(glob)))
        .case_insensitive(true)
        .build();
    move |name| set.as_ref().is_ok_and(|set| set.is_match(name))
}

fn translate(glob: &str) -> String {
    let body = regex::escape(glob.trim_start_matches("./").trim_end_matches('/'))
        .replace(r"\*\*/", "(?:.+/)?")
        .replace(r"\*\*", ".+")
        .replace(r"\*", "[^/]*")
        .replace(r"\?", "[^/]");
    format!("^{body}(?:/.*)?$")
}
