//! Reads result files back, and joins those of one class.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use gradeline_results::{Host, Results, SubmissionResult, Transcripts, VERSION};
use gradeline_text::decode;
use gradeline_text::failure::Failure;
use serde::Deserialize;

use super::folder::RESULTS_FILE;
use super::results_file::{self, NO_ROOM};
use super::wording::{number, one_line};

/// Of a result file. serde_json itself limits the nesting, to 128.
const MOST_BYTES: u64 = 4096 << 20;
/// Of one that is not plain UTF-8, and so is held in memory whole.
const MOST_DECODED_BYTES: u64 = 512 << 20;

/// Reads result files, `--out` folders and folders of either, as one grading. The transcripts go
/// to `transcripts`.
pub fn read_all(paths: &[PathBuf], transcripts: &mut Transcripts) -> Result<Results, Failure> {
    let mut files = Vec::new();
    for path in paths {
        files.extend(result_files(path)?);
    }
    let Some((first, others)) = files.split_first() else {
        return Err(Failure::Input("name at least one result file".into()));
    };
    let mut merged = read(first, transcripts)?;
    let mut submissions = BTreeMap::new();
    let order: Vec<String> = merged.submissions.iter().map(|found| found.id.clone()).collect();
    add(&mut submissions, std::mem::take(&mut merged.submissions), first)?;
    for file in others {
        let part = read(file, transcripts)?;
        check_same_grading((&merged, first), (&part, file))?;
        check_same_maximum(&submissions, &part, file)?;
        add(&mut submissions, part.submissions, file)?;
        merged.host = weaker(merged.host, part.host);
        for stray in part.not_understood {
            if !merged.not_understood.contains(&stray) {
                merged.not_understood.push(stray);
            }
        }
    }
    merged.submissions = if others.is_empty() {
        order.iter().filter_map(|id| submissions.remove(id)).map(|(found, _)| found).collect()
    } else {
        let mut all: Vec<_> = submissions.into_values().map(|(found, _)| found).collect();
        gradeline_results::mark_copies(&mut all);
        all
    };
    Ok(merged)
}

/// Each submission by its id, with the file that it came from.
type Submissions<'a> = BTreeMap<String, (SubmissionResult, &'a Path)>;

fn result_files(path: &Path) -> Result<Vec<PathBuf>, Failure> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    if path.join(RESULTS_FILE).exists() {
        return Ok(vec![path.join(RESULTS_FILE)]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path).map_err(|error| cannot_read(path, &error))? {
        let child = entry.map_err(|error| cannot_read(path, &error))?.path();
        if child.join(RESULTS_FILE).exists() {
            files.push(child.join(RESULTS_FILE));
        } else if child.extension().is_some_and(|extension| extension == "json") {
            files.push(child);
        }
    }
    if files.is_empty() {
        return Err(Failure::Input(format!(
            "{} holds no {RESULTS_FILE}; if its grading was interrupted, run the same \
             `gradeline grade` command again",
            path.display()
        )));
    }
    files.sort();
    Ok(files)
}

fn read(path: &Path, transcripts: &mut Transcripts) -> Result<Results, Failure> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    let parsed = parse(path, |input| results_file::read(input, transcripts));
    let version = match &parsed {
        Ok(results) => Some(results.version),
        // A pipe can't be read twice.
        Err(_) if path.is_file() => parse(path, |input| serde_json::from_reader(input))
            .ok()
            .map(|found: Versioned| found.version),
        Err(_) => None,
    };
    match version {
        Some(version) if version > VERSION => Err(Failure::Input(format!(
            "{} has version {version} of the results format, and this gradeline reads up to \
             {VERSION}; install a newer one",
            path.display()
        ))),
        _ => parsed,
    }
}

fn parse<T>(
    path: &Path,
    parser: impl FnOnce(BufReader<&mut dyn Read>) -> serde_json::Result<T>,
) -> Result<T, Failure> {
    let unreadable = |error| cannot_read(path, &error);
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    let mut reader = BufReader::new(file);
    // Our own files are parsed as they are read; one that Windows saved again is decoded first.
    let is_plain = matches!(reader.fill_buf().map_err(unreadable)?, [b'{', 1..=255, ..]);
    let limit = if is_plain { MOST_BYTES } else { MOST_DECODED_BYTES };
    if size > limit {
        let message = format!("{} is over the limit of {} MB", path.display(), limit >> 20);
        return Err(Failure::Input(message));
    }
    let mut reader = reader.take(limit);
    let parsed = if is_plain {
        parser(BufReader::new(&mut reader))
    } else {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).map_err(unreadable)?;
        parser(BufReader::new(&mut decode(&bytes).0.as_bytes()))
    };
    parsed.map_err(|error| {
        let error = one_line(&error.to_string())
            .replace("recursion limit exceeded", "it is nested past the limit of 128 levels");
        if error.starts_with(NO_ROOM) {
            return Failure::Machine(error);
        }
        Failure::Input(format!(
            "{} is not a result file of `gradeline grade`: {error}",
            path.display()
        ))
    })
}

fn cannot_read(path: &Path, error: &io::Error) -> Failure {
    Failure::Input(format!("can't read {}: {error}", path.display()))
}

fn check_same_grading(left: (&Results, &Path), right: (&Results, &Path)) -> Result<(), Failure> {
    let difference = if left.0.assignment != right.0.assignment {
        format!(
            "are of different assignments, {:?} and {:?}",
            left.0.assignment, right.0.assignment
        )
    } else if left.0.seed != right.0.seed {
        format!("were graded with different seeds, {} and {}", left.0.seed, right.0.seed)
    } else {
        return Ok(());
    };
    Err(cannot_merge(left.1, right.1, &difference))
}

fn check_same_maximum(known: &Submissions, part: &Results, file: &Path) -> Result<(), Failure> {
    match (known.values().next(), part.submissions.first()) {
        (Some((left, left_file)), Some(right)) if left.max_score != right.max_score => {
            let (left, right) = (number(left.max_score), number(right.max_score));
            let difference = format!("were graded with different tests, worth {left} and {right}");
            Err(cannot_merge(left_file, file, &difference))
        }
        _ => Ok(()),
    }
}

fn add<'a>(
    known: &mut Submissions<'a>,
    submissions: Vec<SubmissionResult>,
    file: &'a Path,
) -> Result<(), Failure> {
    for submission in submissions {
        match known.entry(submission.id.clone()) {
            Entry::Vacant(place) => drop(place.insert((submission, file))),
            Entry::Occupied(earlier) if earlier.get().0 == submission => {}
            Entry::Occupied(earlier) => {
                let difference = format!("hold different results for {:?}", submission.id);
                return Err(cannot_merge(earlier.get().1, file, &difference));
            }
        }
    }
    Ok(())
}

fn cannot_merge(left: &Path, right: &Path, difference: &str) -> Failure {
    Failure::Input(format!(
        "can't merge {} and {}: they {difference}",
        left.display(),
        right.display()
    ))
}

/// What can be said of both machines.
fn weaker(left: Host, right: Host) -> Host {
    let pick = |left: String, right: String, strongest_first: &[&str]| {
        let rank = |value: &String| strongest_first.iter().position(|known| known == value);
        std::cmp::max_by_key(left, right, rank)
    };
    Host {
        sandbox: pick(left.sandbox, right.sandbox, &["full", "files", "user", "limits", "off"]),
        turns: pick(left.turns, right.turns, &["exact", "quiet-period"]),
        clock: pick(left.clock, right.clock, &["virtual", "real"]),
        start: pick(left.start, right.start, &["warm", "cold"]),
    }
}
