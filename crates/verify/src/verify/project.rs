//! A project's settings for `verify`, from `gradeline.toml` or `pyproject.toml`.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet};
use gradeline_text::decode;
use gradeline_text::failure::Failure;
use gradeline_text::limited_file;
use regex::Regex;
use serde::{Deserialize, Deserializer};
use toml::{Table, Value};

use super::matching::Ignored;
use super::pytest::Pytest;
use crate::bank::Leeway;

const MAX_MEGABYTES: u64 = 1;

/// How lessons are run and compared.
#[derive(Debug, Clone, Default)]
pub struct LessonOptions {
    pub data: Vec<PathBuf>,
    /// Folders of modules that may be imported.
    pub pythonpath: Vec<PathBuf>,
    /// The file that runs first, and its code.
    pub setup: Option<(PathBuf, String)>,
    /// A block that crashes fails, though it shows no output.
    pub strict: bool,
    /// Each fence has variables of its own.
    pub separate: bool,
    pub leeway: Leeway,
    pub ignored: Ignored,
}

/// The keys of the file. Once it is loaded, its paths lead from the current folder.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Project {
    #[serde(deserialize_with = "one_or_many")]
    pub paths: Vec<PathBuf>,
    #[serde(deserialize_with = "one_or_many")]
    exclude: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub data: Vec<PathBuf>,
    #[serde(deserialize_with = "one_or_many")]
    pub pythonpath: Vec<PathBuf>,
    pub setup: Option<PathBuf>,
    pub baseline: Option<PathBuf>,
    pub strict: bool,
    pub separate: bool,
    #[serde(deserialize_with = "one_or_many", alias = "doctest_optionflags")]
    options: Vec<String>,
    ellipsis: Option<bool>,
    number: Option<bool>,
    tolerance: Option<f64>,
    #[serde(deserialize_with = "one_or_many")]
    ignore: Vec<String>,
    pub seeds: Option<u32>,
    /// In seconds.
    pub timeout: Option<f64>,
    #[serde(skip)]
    pub leeway: Leeway,
    #[serde(skip)]
    pub excluded: Excluded,
    #[serde(skip)]
    pub ignored: Ignored,
}

/// Patterns of paths, which start at a folder.
#[derive(Debug, Clone, Default)]
pub struct Excluded(PathBuf, GlobSet);

impl Excluded {
    pub(super) fn has(&self, path: &Path) -> bool {
        let real = (!self.1.is_empty()).then(|| path.canonicalize().ok()).flatten();
        let within = real.as_ref().and_then(|real| real.strip_prefix(&self.0).ok());
        within.is_some_and(|within| within.ancestors().any(|part| self.1.is_match(part)))
    }
}

fn one_or_many<'de, D: Deserializer<'de>, T: From<String>>(from: D) -> Result<Vec<T>, D::Error> {
    let texts = match Value::deserialize(from)? {
        Value::Array(items) => items,
        one => vec![one],
    };
    let text = |item| match item {
        Value::String(text) => Ok(text.into()),
        other => Err(serde::de::Error::custom(format!(
            "expected text in quotes, found {}",
            other.type_str()
        ))),
    };
    texts.into_iter().map(text).collect()
}

impl Project {
    /// The nearest settings at or above the first path, or else the current folder.
    pub fn find(first: Option<&Path>) -> Result<Self, Failure> {
        let starts = first.into_iter().chain([Path::new(".")]).flat_map(Path::canonicalize);
        let mut folders = Vec::new();
        for start in starts {
            let top = start.ancestors().position(|folder| folder.join(".git").exists());
            let within = start.ancestors().take(top.map_or(usize::MAX, |top| top + 1));
            folders.extend(within.map(Path::to_owned));
        }
        let pytest = folders.iter().find_map(|folder| Pytest::of(folder)).unwrap_or_default();
        let leeway = Leeway::default().with(&pytest.options);
        let names = ["gradeline.toml", "pyproject.toml"];
        for path in folders.iter().flat_map(|folder| names.map(|name| folder.join(name))) {
            if path.is_file()
                && let Some(mut project) = Self::parse(&path, &read_text(&path)?, leeway)?
            {
                project.pythonpath.extend(pytest.pythonpath);
                return Ok(project);
            }
        }
        Ok(Self { leeway, pythonpath: pytest.pythonpath, ..Self::default() })
    }

    /// `None` for a `pyproject.toml` with nothing for us. The options add to `leeway`.
    pub fn parse(path: &Path, text: &str, leeway: Leeway) -> Result<Option<Self>, Failure> {
        let is_shared = path.ends_with("pyproject.toml");
        if is_shared && !text.contains("gradeline") {
            return Ok(None);
        }
        let refusal =
            |why: &str| Failure::Input(format!("{}: {}", shortened(path).display(), why.trim()));
        let root: Table = text.parse().map_err(|it: toml::de::Error| refusal(&it.to_string()))?;
        let own = root.get("tool").and_then(|tools| tools.get("gradeline")?.as_table());
        let Some(mut own) = own.or((!is_shared).then_some(&root)).cloned() else { return Ok(None) };
        if let Some(Value::Table(section)) = own.remove("verify") {
            own.extend(section);
        }
        let project: Self = own
            .try_into()
            .map_err(|it: toml::de::Error| refusal(&it.to_string().replace('\n', " ")))?;
        let folder = path.parent().unwrap_or(path);
        project.resolved(folder, leeway).map(Some).map_err(|why| refusal(&why))
    }

    fn resolved(mut self, folder: &Path, mut leeway: Leeway) -> Result<Self, String> {
        let paths = self.paths.iter_mut().chain(&mut self.data).chain(&mut self.setup);
        paths
            .chain(&mut self.pythonpath)
            .chain(&mut self.baseline)
            .for_each(|path| *path = shortened(&folder.join(&path)));
        for word in
            self.options.iter().flat_map(|it| it.split([' ', ','])).filter(|it| !it.is_empty())
        {
            let option = leeway.option(&word.trim_start_matches(['+', '-']).to_uppercase());
            *option.ok_or(format!("`{word}` is not one of the options: {}", Leeway::NAMES))? =
                !word.starts_with('-');
        }
        leeway.ellipsis = self.ellipsis.unwrap_or(leeway.ellipsis);
        leeway.shown_digits = self.number.unwrap_or(leeway.shown_digits);
        self.leeway = Leeway { tolerance: self.tolerance, ..leeway };
        if self.tolerance.is_some_and(|it| !(it.is_finite() && it >= 0.0)) {
            return Err("`tolerance` must be a number, from 0 up".into());
        }
        if self.seeds.is_some_and(|it| !(1..=1000).contains(&it)) {
            return Err("`seeds` must be from 1 to 1000".into());
        }
        if self.timeout.is_some_and(|it| !(0.01..=3600.0).contains(&it)) {
            return Err("`timeout` must be from 0.01 to 3600 seconds".into());
        }
        let patterns: Result<_, _> = self.ignore.iter().map(|it| Regex::new(it)).collect();
        self.ignored = Ignored(patterns.map_err(|it| format!("`ignore`: {it}"))?);
        let globs = self
            .exclude
            .iter()
            .map(|it| Glob::new(it.trim_start_matches("./").trim_end_matches('/')));
        let globs = globs.collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
        self.excluded =
            Excluded(folder.to_owned(), globs.map_err(|it| format!("`exclude`: {it}"))?);
        Ok(self)
    }
}

/// From the current folder, if it lies within that.
fn shortened(path: &Path) -> PathBuf {
    let current = Path::new(".").canonicalize().unwrap_or_default();
    match path.strip_prefix(current) {
        Ok(within) if within == Path::new("") => ".".into(),
        within => within.unwrap_or(path).to_owned(),
    }
}

/// A file of settings, the set-up, or a `conftest.py`.
pub fn read_text(path: &Path) -> Result<String, Failure> {
    let bytes = limited_file::read(path, MAX_MEGABYTES)
        .map_err(|why| Failure::Input(format!("{}: {why}", shortened(path).display())))?;
    Ok(decode(&bytes).0)
}
