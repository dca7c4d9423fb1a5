//! Reads and checks `assignment.yaml`. What comes out is resolved: each test holds the defaults
//! from the top of the file, and paths on this machine are absolute.

mod action;
mod call;
mod compare;
mod date;
mod files;
#[rustfmt::skip] // One key a line reads as a table.
mod keys;
pub(crate) mod late;
mod needs;
pub mod overrides;
mod quantity;
mod read;
mod rubric;
pub mod schema;
mod settings;
mod suite;
mod test;
mod warnings;

use std::collections::HashSet;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

pub use call::Wanted;
pub use compare::{Compare, RunInput};
pub use date::StartDate;
pub use files::{Content, Created, LaidFile, expected_file};
use gradeline_console::limits::Limits;
use gradeline_console::process::scratch::Folder;
use gradeline_text::failure::Failure;
use gradeline_text::yaml::Document;
pub use late::{LateRule, Moment};
pub use rubric::Rubric;
pub use suite::{COMPANIONS, StudentTests, Suite};
pub use test::{Action, Exit, Test};

use crate::check50::{self, Checks};

/// The newest format that this release reads.
const VERSION: usize = 1;

pub const FILE_NAME: &str = "assignment.yaml";
/// The guide in a student kit, by which a kit is known.
pub const KIT_GUIDE: &str = "HOW-TO-CHECK.md";

/// The word after one of these is not the class that `java` starts.
pub(crate) const JAVA_OPTIONS_WITH_VALUES: [&str; 9] = [
    "-cp",
    "-classpath",
    "--class-path",
    "-p",
    "--module-path",
    "--add-modules",
    "--add-opens",
    "--add-exports",
    "--source",
];

#[derive(Debug, Clone)]
pub struct Assignment {
    pub name: String,
    /// The YAML file.
    pub path: PathBuf,
    /// The folder that holds it.
    pub folder: PathBuf,
    /// From the top of the file; a test may have its own.
    pub run: Option<Run>,
    /// From the top of the file, or else the script in `run`.
    pub entry: Option<String>,
    pub build: Option<Build>,
    /// Model solutions, each a file or folder: one for each fair reading of the handout.
    pub models: Vec<PathBuf>,
    /// From the top of the file: laid for the build. Each test lists those that it gets.
    pub files: Vec<LaidFile>,
    /// Laid only where the student has no such file.
    pub support: Vec<LaidFile>,
    /// A folder of libraries for the load path of Python and Ruby.
    pub stand_ins: Option<PathBuf>,
    pub allow: Allow,
    /// Files and folders of code that students were given.
    pub starter: Vec<PathBuf>,
    pub late: Option<LateRule>,
    /// In the file's order. `needs` may point either way, and has no cycle.
    pub tests: Vec<Test>,
    pub rubric: Rubric,
    /// One line for each thing that may not be meant, such as a file that is not UTF-8.
    pub warnings: Vec<String>,
}

/// A command.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Run {
    /// May use the shell.
    Shell(String),
    /// Does not, and is never empty.
    Words(Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Build {
    pub run: Run,
    pub limits: Limits,
}

/// What programs may reach outside their own folder.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Allow {
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
    pub network: bool,
}

/// A share of the points earned, or a number of points.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Penalty {
    /// From 0 to 100.
    Percent(f64),
    Points(f64),
}

/// Reads an assignment, given its folder, its YAML file or a zip of its folder. A failure shows
/// every mistake.
pub fn load(path: &Path) -> Result<Assignment, Failure> {
    let is_zip =
        path.is_file() && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"));
    let path = locate(&if is_zip { unzipped(path)? } else { path.to_owned() })?;
    from_document(&Document::read(&path)?, &path)
}

/// The folder lasts until the process ends, since tests read their files from it as they run.
fn unzipped(zip: &Path) -> Result<PathBuf, Failure> {
    let staging =
        ManuallyDrop::new(Folder::private().map_err(|error| Failure::Machine(error.to_string()))?);
    let found =
        crate::submission::from_paths(&[zip.to_owned()], &[FILE_NAME.to_owned()], staging.path())?;
    let folder = found.into_iter().next().map_or(Err(String::new()), |it| it.folder);
    let folder =
        folder.map_err(|why| Failure::Input(format!("can't open {}: {why}", zip.display())))?;
    match locate(&folder) {
        Ok(_) => Ok(folder),
        Err(_) => Err(Failure::Input(format!("{} holds no {FILE_NAME}", zip.display()))),
    }
}

/// Reads `document` as if it stood at `path`.
pub fn from_document(document: &Document, path: &Path) -> Result<Assignment, Failure> {
    let folder = folder_of(path)?;
    let path = folder.join(path.file_name().unwrap_or_default());
    match check50::is_config(&path) {
        true => check50::assignment(document, &path),
        false => read::assignment(document, path, folder),
    }
}

/// The YAML file that `path` means.
pub fn locate(path: &Path) -> Result<PathBuf, Failure> {
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    let names = [FILE_NAME, "assignment.yml"].into_iter().chain(check50::FILE_NAMES);
    let mut candidates = names.map(|name| path.join(name));
    candidates.find(|candidate| candidate.exists()).ok_or_else(|| {
        Failure::Input(format!(
            "{} holds no {FILE_NAME}; `gradeline init` starts one",
            path.display()
        ))
    })
}

fn folder_of(file: &Path) -> Result<PathBuf, Failure> {
    let parent = file.parent().filter(|parent| !parent.as_os_str().is_empty());
    parent.unwrap_or(Path::new(".")).canonicalize().map_err(|error| {
        Failure::Input(format!("can't open the folder of {}: {error}", file.display()))
    })
}

impl Assignment {
    /// Its check50 checks, if it is a folder of those.
    pub fn checks(&self) -> Option<&Checks> {
        if let Action::Check50(check) = &self.tests.first()?.action {
            Some(&check.all)
        } else {
            None
        }
    }

    /// The test that gave the result with this id, which is `TEST_ID` or `TEST_ID/CASE`.
    pub fn test_of(&self, result_id: &str) -> Option<&Test> {
        let gave = |test: &&Test| {
            result_id.strip_prefix(&test.id).is_some_and(|it| it.is_empty() || it.starts_with('/'))
        };
        self.tests.iter().filter(gave).max_by_key(|test| test.id.len())
    }

    /// These ids, and those of all the tests that they need; every id if there are none.
    pub(crate) fn with_needs(&self, ids: &[String]) -> HashSet<&str> {
        let mut wanted = HashSet::new();
        for test in self.in_order_of_needs().into_iter().rev() {
            if ids.is_empty() || ids.contains(&test.id) || wanted.contains(test.id.as_str()) {
                wanted.extend(test.needs.iter().chain([&test.id]).map(String::as_str));
            }
        }
        wanted
    }

    /// Every test, each after those that it needs.
    pub(crate) fn in_order_of_needs(&self) -> Vec<&Test> {
        let (mut ordered, mut placed) = (Vec::new(), HashSet::new());
        // There is no cycle, so each pass places at least one.
        while ordered.len() < self.tests.len() {
            for test in &self.tests {
                if test.needs.iter().all(|id| placed.contains(id)) && placed.insert(&test.id) {
                    ordered.push(test);
                }
            }
        }
        ordered
    }
}

impl Run {
    /// Its words, as a shell would split them.
    pub fn words(&self) -> Vec<String> {
        match self {
            Self::Shell(line) => shlex::split(line).unwrap_or_default(),
            Self::Words(words) => words.clone(),
        }
    }

    /// The source of the Java class that it starts.
    pub fn java_file(&self) -> Option<String> {
        let words = self.words();
        let mut rest =
            words.iter().skip_while(|word| word.rsplit('/').next() != Some("java")).skip(1);
        while let Some(word) = rest.next() {
            match word.as_str() {
                "-jar" | "-m" => break,
                option if JAVA_OPTIONS_WITH_VALUES.contains(&option) => drop(rest.next()),
                option if option.starts_with('-') => {}
                file if file.ends_with(".java") => {
                    return Some(file.trim_start_matches("./").to_owned());
                }
                class => return Some(format!("{}.java", class.replace('.', "/"))),
            }
        }
        None
    }

    /// The Python or Ruby file that it names.
    pub fn script(&self) -> Option<String> {
        let words = self.words();
        let script = words.iter().find(|word| word.ends_with(".py") || word.ends_with(".rb"))?;
        Some(script.trim_start_matches("./").to_owned())
    }
}

#[cfg(test)]
mod tests;
