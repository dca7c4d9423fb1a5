//! The settings that a project already has for pytest's doctests.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use toml::{Table, Value};

use super::project::read_text;
use crate::patterns::pattern;

const FILES: [&str; 6] =
    ["pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"];

#[derive(Default)]
pub(super) struct Pytest {
    /// Such as `ELLIPSIS NUMBER`.
    pub options: String,
    pub pythonpath: Vec<PathBuf>,
}

impl Pytest {
    /// `None` unless pytest is set up for doctests in this folder.
    pub(super) fn of(folder: &Path) -> Option<Self> {
        FILES.iter().find_map(|name| {
            let text = read_text(&folder.join(name)).ok().filter(|it| it.contains("doctest"))?;
            let words = if name.ends_with(".toml") { words_in_toml } else { words_in_ini };
            let named = words(&text, "doctest_optionflags").map(|flags| flags.join(" "));
            // That is pytest's default.
            let options =
                named.or_else(|| text.contains("--doctest-").then(|| "ELLIPSIS".into()))?;
            let paths = words(&text, "pythonpath").unwrap_or_default();
            Some(Self { options, pythonpath: paths.iter().map(|it| folder.join(it)).collect() })
        })
    }
}

fn split(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

fn words_in_toml(text: &str, key: &str) -> Option<Vec<String>> {
    let root: Table = text.parse().ok()?;
    let pytest = root.get("pytest").or_else(|| root.get("tool")?.get("pytest"))?;
    match pytest.get("ini_options").unwrap_or(pytest).get(key)? {
        Value::Array(items) => items.iter().map(|it| it.as_str().map(str::to_owned)).collect(),
        one => one.as_str().map(split),
    }
}

/// A key and its value, which may go on over indented lines.
static INI_KEY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^(\w+)[ \t]*[=:](.*(?:\n[ \t]+.*)*)"));

fn words_in_ini(text: &str, key: &str) -> Option<Vec<String>> {
    INI_KEY.captures_iter(text).find(|found| &found[1] == key).map(|found| split(&found[2]))
}
