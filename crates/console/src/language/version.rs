//! Asks an interpreter for its version.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use super::{Language, regex};
use crate::process;
use crate::sandbox::Toolchain;

/// The first two numbers.
pub type Version = (u32, u32);

/// Of the interpreter that the command `words` names, or else of the usual one.
pub(crate) fn of(language: Language, words: &[String], toolchain: &Toolchain) -> Option<Version> {
    static KNOWN: Mutex<BTreeMap<PathBuf, Option<Version>>> = Mutex::new(BTreeMap::new());
    let name = regex(r"(^|/)(python|ruby)[0-9.]*$");
    // It runs outside the sandbox, so it must be the machine's, and never a student's file.
    let installed = |word: &str| match word.contains('/') {
        true => toolchain.named().iter().find(|path| *path == Path::new(word)).cloned(),
        false => toolchain.find(word),
    };
    let mut named = words.iter().flat_map(|word| word.split([' ', ';']));
    let named =
        named.find(|it| name.is_match(it) && Language::of_interpreter(it) == Some(language));
    let program = named.and_then(installed).or_else(|| installed(language.interpreter()))?;
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    *known.entry(program).or_insert_with_key(|program| ask(program))
}

fn ask(program: &Path) -> Option<Version> {
    let mut command = Command::new(program);
    command.arg("--version").current_dir("/");
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let said = process::spawn(&mut command).ok()?.wait_with_output().ok()?.stdout;
    let said = String::from_utf8_lossy(&said);
    let numbers = regex(r"([0-9]+)\.([0-9]+)").captures(&said)?;
    Some((numbers[1].parse().ok()?, numbers[2].parse().ok()?))
}
