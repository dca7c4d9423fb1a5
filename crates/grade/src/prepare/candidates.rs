//! Finds how a Python or Ruby submission starts: tries the likely files, and takes the one that
//! prints or asks.

use std::path::Path;

use gradeline_console::language::Language;
use gradeline_console::sandbox::files;
use gradeline_console::session::Turn;
use gradeline_results::ReasonKind;

use super::layout::{file_name, is_work_or_named, stem};
use crate::reason::{Verdict, failure};

const MAX_TRIALS: usize = 16;
const MAX_CANDIDATES: usize = 200;
const RUNNER_WORDS: [&str; 8] = ["run", "main", "play", "start", "cli", "app", "repl", "launch"];
const NEVER_THE_PROGRAM: [&str; 6] =
    ["rakefile", "gemfile", "setup", "__init__", "conftest", "console"];

/// A way to start a submission.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct EntryPoint {
    /// The working folder, within the submission. It ends in `/` or is empty.
    pub folder: String,
    /// Relative to that folder.
    pub script: String,
    pub language: Language,
}

/// What a trial start showed, from the least likely entry point to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TrialResult {
    Silent,
    /// It can't load a file, which another working folder may mend.
    MissesFile,
    Crashes,
    Prints,
    Asks,
}

pub(super) struct Search<'a> {
    pub source: &'a Path,
    pub files: &'a [String],
    /// What the assignment says, in the submission's root.
    pub expected: EntryPoint,
}

impl Search<'_> {
    /// `None` when there is no program at all. `trial` gives a way's first turn.
    pub(super) fn find(
        &self,
        trial: impl Fn(&EntryPoint) -> Verdict<Turn>,
    ) -> Verdict<Option<EntryPoint>> {
        let expected = &self.expected;
        let is_there = self.files.contains(&format!("{}{}", expected.folder, expected.script));
        let mut ways = self.ways();
        ways.retain(|way| way != expected);
        if ways.len() + usize::from(is_there) <= 1 {
            return Ok(if is_there { Some(expected.clone()) } else { ways.pop() });
        }
        // The named file gives way only if it is a mere library, and then only to one that asks.
        if is_there && trial_result(&trial(expected)?) > TrialResult::MissesFile {
            return Ok(Some(expected.clone()));
        }
        let mut best: Option<(TrialResult, &EntryPoint)> = None;
        let mut settled = Vec::new();
        let mut trials = 0;
        for way in &ways {
            let path = format!("{}{}", way.folder, way.script);
            if settled.contains(&path) || trials == MAX_TRIALS {
                continue;
            }
            trials += 1;
            let result = trial_result(&trial(way)?);
            if result == TrialResult::Asks {
                return Ok(Some(way.clone()));
            }
            if !matches!(result, TrialResult::MissesFile | TrialResult::Crashes) {
                settled.push(path);
            }
            best = best.filter(|(best, _)| *best >= result).or(Some((result, way)));
        }
        Ok(if is_there { Some(expected.clone()) } else { best.map(|(_, way)| way.clone()) })
    }

    /// The likeliest first; each file from the root, from each folder down to its own, then from above.
    fn ways(&self) -> Vec<EntryPoint> {
        let root = &self.expected.folder;
        let is_possible = |name: &&String| {
            name.starts_with(root)
                && is_work_or_named(name, &[&self.expected.script])
                && !NEVER_THE_PROGRAM.contains(&stem(&name.to_lowercase()))
        };
        let sources = self.files.iter().filter(is_possible).filter_map(|name| self.read(name));
        let mut sources: Vec<_> = sources.take(MAX_CANDIDATES).collect();
        if sources.iter().any(|(_, language, _)| *language == self.expected.language) {
            sources.retain(|(_, language, _)| *language == self.expected.language);
        }
        let mut ranked: Vec<_> = sources.iter().collect();
        ranked.sort_by_cached_key(|(name, ..)| {
            let is_loaded =
                sources.iter().any(|(other, _, text)| other != name && loads(text, stem(name)));
            (is_loaded, self.name_rank(name), name.matches('/').count())
        });
        let ways = ranked.into_iter().flat_map(|&(name, language, _)| {
            let mut ends: Vec<_> =
                [0].into_iter().chain(name.match_indices('/').map(|it| it.0 + 1)).collect();
            ends.sort_by_key(|&at| at < root.len());
            ends.into_iter().map(move |at| EntryPoint {
                folder: name[..at].to_owned(),
                script: name[at..].to_owned(),
                language,
            })
        });
        ways.collect()
    }

    fn name_rank(&self, name: &str) -> u8 {
        let (name, wanted) =
            (stem(name).to_lowercase(), stem(&self.expected.script).to_lowercase());
        let ranks = [
            name == wanted,
            RUNNER_WORDS.iter().any(|it| name.contains(it)),
            name.contains(&wanted),
        ];
        ranks.iter().take_while(|fits| !**fits).count() as u8
    }

    /// A script's language and text. One with no extension is known by its first lines.
    fn read<'a>(&self, name: &'a str) -> Option<(&'a str, Language, String)> {
        let by_name = Language::of_file(name);
        if by_name.is_none() && file_name(name).contains('.') {
            return None;
        }
        let bytes = files::read(self.source, Path::new(name), 1 << 20).ok()?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let by_text = || match text.lines().next()?.strip_prefix("#!") {
            Some(interpreter) => Language::of_interpreter(interpreter),
            None => text.starts_with("require").then_some(Language::Ruby),
        };
        Some((name, by_name.or_else(by_text)?, text))
    }
}

fn loads(text: &str, module: &str) -> bool {
    let is_loading = |line: &&str| {
        ["require", "load ", "import ", "from "].iter().any(|it| line.starts_with(it))
    };
    let words = |line: &str| {
        line.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == module)
    };
    text.lines().map(str::trim_start).filter(is_loading).any(words)
}

fn trial_result(turn: &Turn) -> TrialResult {
    match failure(turn).map(|reason| reason.kind) {
        Some(ReasonKind::MissingFile | ReasonKind::MissingModule) => TrialResult::MissesFile,
        Some(_) => TrialResult::Crashes,
        None if turn.is_waiting() => TrialResult::Asks,
        None if turn.text.trim().is_empty() => TrialResult::Silent,
        None => TrialResult::Prints,
    }
}
