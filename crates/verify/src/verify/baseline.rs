//! `--baseline`: the findings that a project already knows of, so that only new ones fail.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use gradeline_text::failure::Failure;
use gradeline_text::limited_file::{self, Unread};
use gradeline_text::{atomic_file, decode};
use serde::{Deserialize, Serialize};

use super::cache::digest;
use super::finding::{Finding, Status};
use super::report::Report;

const MAX_MEGABYTES: u64 = 64;

/// These types are the format: a rename elsewhere can't change it.
#[derive(Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    findings: Vec<Known>,
}

#[derive(Serialize, Deserialize)]
struct Known {
    /// From the baseline's own folder.
    file: String,
    status: String,
    /// Of the code and its stored output, so that a block may move but not change.
    fingerprint: String,
    /// For a person: the first line of the code.
    #[serde(default)]
    starts: String,
}

/// What was done with a baseline.
#[derive(Debug)]
pub enum BaselineUse {
    Recorded(PathBuf),
    /// With how many of its findings, in the files that were checked, are gone.
    Applied(PathBuf, usize),
}

impl Baseline {
    /// `None` if it is still to be recorded.
    pub(super) fn read(path: &Path) -> Result<Option<Self>, Failure> {
        let refusal = |why: String| Failure::Input(format!("{}: {why}", path.display()));
        match limited_file::read(path, MAX_MEGABYTES) {
            Err(Unread::Failed(error)) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(why) => Err(refusal(why.to_string())),
            Ok(bytes) if bytes.is_empty() && path.is_file() => Ok(None),
            Ok(bytes) => Self::parse(&bytes).map(Some).map_err(refusal),
        }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let baseline: Self = serde_json::from_str(&decode(bytes).0)
            .map_err(|error| format!("this is not a baseline that gradeline wrote: {error}"))?;
        match baseline.version {
            1 => Ok(baseline),
            other => Err(format!("it is a baseline of version {other}, and only 1 is known")),
        }
    }

    /// Writes the report's findings to `path`, and marks them all as known.
    pub(super) fn record(path: &Path, report: &mut Report) -> Result<BaselineUse, Failure> {
        let mut findings = Vec::new();
        for file in &mut report.files {
            let name = name_in(path, &file.path);
            for finding in file.findings.iter_mut().filter(|it| !it.passes()) {
                let first =
                    finding.code.lines().find(|it| !it.trim().is_empty() && !it.starts_with('#'));
                findings.push(Known {
                    file: name.clone(),
                    status: finding.verdict.status.word().into(),
                    fingerprint: fingerprint(finding),
                    starts: first.unwrap_or_default().chars().take(80).collect(),
                });
                finding.is_known = true;
            }
        }
        let text = serde_json::to_string_pretty(&Self { version: 1, findings });
        text.map_err(io::Error::other)
            .and_then(|text| atomic_file::write(path, format!("{text}\n").as_bytes()))
            .map_err(|it| Failure::Input(format!("{}: can't write it: {it}", path.display())))?;
        Ok(BaselineUse::Recorded(path.to_owned()))
    }

    /// Marks the findings that it holds. Each of its entries excuses one.
    pub(super) fn apply(&self, path: &Path, report: &mut Report) -> BaselineUse {
        let mut by_file: HashMap<&str, Vec<&Known>> = HashMap::new();
        self.findings.iter().for_each(|it| by_file.entry(&it.file).or_default().push(it));
        let mut gone = 0;
        for file in &mut report.files {
            let mut left = by_file.remove(&*name_in(path, &file.path)).unwrap_or_default();
            for finding in file.findings.iter_mut().filter(|it| !it.passes()) {
                let (own, status) = (fingerprint(finding), finding.verdict.status.word());
                // What changes by chance may look stable on the next run.
                let is_alike = |known: &&Known| {
                    let both = [&*known.status, status];
                    known.fingerprint == own
                        && (known.status == status
                            || both.contains(&Status::Nondeterministic.word()))
                };
                finding.is_known =
                    left.iter().position(is_alike).map(|at| left.remove(at)).is_some();
            }
            gone += left.len();
        }
        BaselineUse::Applied(path.to_owned(), gone)
    }
}

fn fingerprint(finding: &Finding) -> String {
    // An output in a comment starts with its place in the block.
    let is_place = |line: &&str| line.starts_with("# watch ") || line.starts_with("# catch ");
    let code: Vec<&str> = finding.code.lines().skip_while(is_place).collect();
    let expected: Vec<&str> = finding.expected.iter().flat_map(|it| it.lines()).collect();
    let mut digest = digest(format!("{}\0{}", code.join("\n"), expected.join("\n")));
    digest.truncate(16);
    digest
}

/// The same wherever the project is checked out, and wherever the command is run from.
fn name_in(baseline: &Path, file: &str) -> String {
    let folder = baseline.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
    let (Ok(folder), Ok(real)) = (folder.canonicalize(), Path::new(file).canonicalize()) else {
        return file.to_owned();
    };
    let mut above = folder.ancestors().enumerate();
    let found = above.find_map(|(up, shared)| Some((up, real.strip_prefix(shared).ok()?)));
    found.map_or(file.to_owned(), |(up, rest)| "../".repeat(up) + &rest.to_string_lossy())
}
