//! The files of `--out`.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use gradeline_results::SubmissionResult;
use gradeline_text::atomic_file;
use gradeline_text::failure::Failure;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use super::{Grading, csv, feedback, html, results_file};

pub(super) const RESULTS_FILE: &str = "results.json";
const GRADES_FILE: &str = "grades.csv";
const INDEX_FILE: &str = "index.html";
const FEEDBACK_FOLDER: &str = "feedback";

/// At four bytes a character, this leaves room for the rest within a name's 255 bytes.
const STEM_LENGTH: usize = 56;

/// Writes results.json, grades.csv, index.html and a feedback file for each student.
pub fn write_folder(grading: Grading, folder: &Path) -> Result<(), Failure> {
    let results = grading.results;
    let letters = folder.join(FEEDBACK_FOLDER);
    fs::create_dir_all(&letters).map_err(|error| cannot_write(&letters, &error))?;
    save(&folder.join(RESULTS_FILE), |output| results_file::write(grading, output))?;

    let grades = csv::render(results)?;
    // Without a byte order mark, Excel takes UTF-8 for the local code page.
    let mark = if grades.is_ascii() { "" } else { "\u{feff}" };
    save(&folder.join(GRADES_FILE), |output| write!(output, "{mark}{grades}"))?;
    save(&folder.join(INDEX_FILE), |output| html::write(grading, output))?;

    for (submission, name) in grading.submissions().zip(file_names(&results.submissions)) {
        let path = letters.join(name);
        // Not `save`, which would wait for the disk once a student.
        submission
            .and_then(|found| fs::write(&path, feedback::letter(&results.assignment, &found)))
            .map_err(|error| cannot_write(&path, &error))?;
    }
    Ok(())
}

/// Whether `write_folder` would replace the existing `file`.
pub fn is_folder_file(file: &Path, folder: &Path) -> bool {
    let Ok(file) = file.canonicalize() else { return false };
    let is_it = |name: &&str| folder.join(name).canonicalize().is_ok_and(|path| path == file);
    [RESULTS_FILE, GRADES_FILE, INDEX_FILE].iter().any(is_it)
}

pub(super) fn save(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    atomic_file::write_with(path, fill).map_err(|error| cannot_write(path, &error))
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    use io::ErrorKind::{AlreadyExists, IsADirectory, NotADirectory, NotFound};
    let message = format!("can't write {}: {error}", path.display());
    match error.kind() {
        AlreadyExists | IsADirectory | NotADirectory | NotFound => Failure::Input(message),
        _ => Failure::Machine(message),
    }
}

/// Names that are safe, and distinct also on a disk that ignores case.
fn file_names(submissions: &[SubmissionResult]) -> Vec<String> {
    let stems: Vec<String> = submissions.iter().map(|submission| stem(&submission.id)).collect();
    let mut uses: HashMap<String, usize> = HashMap::new();
    for stem in &stems {
        *uses.entry(stem.to_lowercase()).or_default() += 1;
    }
    let name = |(submission, stem): (&SubmissionResult, &String)| {
        if !stem.is_empty() && *stem == submission.id && uses[&stem.to_lowercase()] == 1 {
            return format!("{stem}.txt");
        }
        // A digest, unlike a counter, names the same student whoever else is in the class.
        let digest = Sha256::digest(&submission.id);
        let digest: String = digest[..6].iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{stem}~{digest}.txt")
    };
    submissions.iter().zip(&stems).map(name).collect()
}

fn stem(id: &str) -> String {
    let safe = |(index, character): (usize, char)| {
        let is_inner_mark = index > 0 && "-.@ ".contains(character);
        if character.is_alphanumeric() || is_inner_mark { character } else { '_' }
    };
    id.nfc().take(STEM_LENGTH).enumerate().map(safe).collect::<String>().replace("..", "__")
}
