//! Packs an assignment and this very program into a Gradescope autograder, or its visible part into
//! a kit for students.

mod assignment_copy;
pub(crate) mod kit;
mod needs;
mod runtime;

use std::fs::{self, File};
use std::io::{self, Cursor};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use gradeline_console::process::scratch::Folder;
use gradeline_grade::assignment::{Assignment, Content};
use gradeline_report::gradescope;
use gradeline_text::atomic_file;
use gradeline_text::failure::Failure;
use needs::Needs;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const RUN: &str = "run_autograder";

/// What the instructor chose.
pub(crate) struct Options {
    /// Seconds after which `run_autograder` ends, with a result.
    pub deadline: u64,
    /// Words for `gradeline grade`.
    pub arguments: Vec<String>,
    /// Ubuntu packages, beyond those that the assignment's commands show.
    pub packages: Vec<String>,
    /// A Bash script to run as the image is built.
    pub setup: Option<PathBuf>,
}

/// What the instructor should know of a bundle.
pub(crate) struct Summary {
    /// Installed where the image lacks them.
    pub packages: Vec<String>,
    /// Names in the assignment's folder.
    pub left_out: Vec<String>,
    pub warnings: Vec<String>,
}

/// Writes the zip to `target`, which only an earlier bundle may occupy.
pub(crate) fn write(
    assignment: &Assignment,
    options: &Options,
    target: &Path,
) -> Result<Summary, Failure> {
    if target.is_file() && !holds(target, RUN) {
        return Err(Failure::Input(format!(
            "{} is there already, and is no autograder; choose another --out",
            target.display()
        )));
    }
    let scratch = Folder::private().map_err(cannot_pack)?;
    let copy = assignment_copy::make(assignment, scratch.path())?;
    let needs = Needs::of(assignment);
    let text = |name: &str, text: &str| (PathBuf::from(name), Content::Text(text.to_owned()));
    let mut entries = vec![
        text("setup.sh", include_str!("scripts/setup.sh")),
        text(RUN, include_str!("scripts/run_autograder")),
        text("common.sh", include_str!("scripts/common.sh")),
        text("settings.sh", &settings(assignment, options, &needs)),
        text("executables", &executables(&copy.files)),
        text("unfinished.json", &gradescope::unfinished()?),
    ];
    if let Some(path) = &options.setup {
        let bytes = fs::read(path)
            .map_err(|error| Failure::Input(format!("can't read {}: {error}", path.display())))?;
        // Bash takes the CR of a Windows line end for part of the command.
        entries
            .push(text("more-setup.sh", &gradeline_text::decode(&bytes).0.replace("\r\n", "\n")));
    }
    let files = copy.files.into_iter().chain(runtime::files()?);
    entries.extend(files.map(|(name, path)| (name, Content::From(path))));
    save(target, &zip(&entries).map_err(cannot_pack)?)?;

    let mut packages = [needs.packages(), needs.frameworks, options.packages.clone()].concat();
    packages.sort();
    packages.dedup();
    Ok(Summary { packages, left_out: copy.left_out, warnings: needs::warnings(assignment) })
}

/// Whether it is a zip with a file of this name.
fn holds(path: &Path, name: &str) -> bool {
    let archive = File::open(path).ok().and_then(|file| ZipArchive::new(file).ok());
    archive.is_some_and(|archive| archive.index_for_name(name).is_some())
}

/// The variables that the scripts read.
fn settings(assignment: &Assignment, options: &Options, needs: &Needs) -> String {
    let list = |name: &str, words: &[String]| {
        let quote = |word: &String| format!("'{}'", word.replace('\'', r"'\''"));
        format!("{name}=({})\n", words.iter().map(quote).collect::<Vec<_>>().join(" "))
    };
    let file = assignment.path.file_name().unwrap_or_default().display();
    let file = format!("{}/{file}", assignment_copy::FOLDER);
    [
        format!("deadline={}\n", options.deadline),
        list("arguments", &[&[file], options.arguments.as_slice()].concat()),
        list("programs", &Vec::from_iter(needs.programs.iter().cloned())),
        list("providers", &needs.providers()),
        list("packages", &[needs.frameworks.as_slice(), &options.packages].concat()),
    ]
    .concat()
}

/// Their names, each ended by NUL.
fn executables(files: &[(PathBuf, PathBuf)]) -> String {
    let programs = files.iter().filter(|(_, path)| is_executable(path));
    programs.map(|(name, _)| format!("{}\0", name.display())).collect()
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.permissions().mode() & 0o111 != 0)
}

/// The same entries give the same bytes: no time is recorded.
fn zip(entries: &[(PathBuf, Content)]) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        let mut start = |is_program: bool| {
            let options = SimpleFileOptions::DEFAULT.compression_level(Some(1));
            let options = options.unix_permissions(if is_program { 0o755 } else { 0o644 });
            zip.start_file(name.to_string_lossy(), options)
        };
        match content {
            Content::Text(text) => {
                start(text.starts_with("#!"))?;
                io::copy(&mut text.as_bytes(), &mut zip)?;
            }
            Content::From(path) => {
                start(is_executable(path))?;
                io::copy(&mut File::open(path)?, &mut zip)?;
            }
        }
    }
    Ok(zip.finish()?.into_inner())
}

fn save(target: &Path, zip: &[u8]) -> Result<(), Failure> {
    atomic_file::write(target, zip)
        .map_err(|error| Failure::Input(format!("can't write {}: {error}", target.display())))
}

fn cannot_pack(error: io::Error) -> Failure {
    Failure::Machine(format!("can't pack the zip: {error}"))
}
