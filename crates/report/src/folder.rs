//! The files of `--out`.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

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
    write_grades(grading, folder, &|_| true)?;
    write_overview(grading, folder)
}

/// Writes grades.csv, and the feedback of each student who `is_changed`.
pub fn write_grades(
    grading: Grading,
    folder: &Path,
    is_changed: &dyn Fn(&str) -> bool,
) -> Result<(), Failure> {
    let results = grading.results;
    let letters = folder.join(FEEDBACK_FOLDER);
    fs::create_dir_all(&letters).map_err(|error| cannot_write(&letters, &error))?;
    let grades = csv::render(results)?;
    // Without a byte order mark, Excel takes UTF-8 for the local code page.
    let mark = if grades.is_ascii() { "" } else { "\u{feff}" };
    save(&folder.join(GRADES_FILE), |output| write!(output, "{mark}{grades}"))?;

    let names = safe_names(results.submissions.iter().map(|submission| submission.id.as_str()));
    for (submission, name) in
        results.submissions.iter().zip(names).filter(|it| is_changed(&it.0.id))
    {
        let path = letters.join(name + ".txt");
        // Not `save`, which would wait for the disk once a student.
        grading
            .transcripts
            .restore(submission)
            .and_then(|found| fs::write(&path, feedback::letter(&results.assignment, &found)))
            .map_err(|error| cannot_write(&path, &error))?;
    }
    Ok(())
}

/// Writes results.json and index.html, which hold the whole class and so take long.
pub fn write_overview(grading: Grading, folder: &Path) -> Result<(), Failure> {
    save(&folder.join(RESULTS_FILE), |output| results_file::write(grading, output))?;
    save(&folder.join(INDEX_FILE), |output| html::write(grading, output))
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

/// A name for each id's file or folder: safe, and distinct also on a disk that ignores case.
pub fn safe_names<'a>(ids: impl Iterator<Item = &'a str>) -> Vec<String> {
    let stems: Vec<(&str, String)> = ids.map(|id| (id, stem(id))).collect();
    let mut uses: HashMap<String, usize> = HashMap::new();
    for (_, stem) in &stems {
        *uses.entry(stem.to_lowercase()).or_default() += 1;
    }
    let name = |(id, stem): (&str, String)| {
        if !stem.is_empty() && stem == id && uses[&stem.to_lowercase()] == 1 {
            return stem;
        }
        // A digest, unlike a counter, names the same student whoever else is in the class.
        let digest = Sha256::digest(id);
        let digest: String = digest[..6].iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{stem}~{digest}")
    };
    stems.into_iter().map(name).collect()
}

fn stem(id: &str) -> String {
    let safe = |(index, character): (usize, char)| {
        let is_inner_mark = index > 0 && "-.@ ".contains(character);
        if character.is_alphanumeric() || is_inner_mark { character } else { '_' }
    };
    id.nfc().take(STEM_LENGTH).enumerate().map(safe).collect::<String>().replace("..", "__")
}
