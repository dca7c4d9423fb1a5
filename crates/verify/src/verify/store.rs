//! Copies lessons' files to where workers can read them, and can never reach the originals.

use std::collections::HashMap;
use std::fmt::Write as _;
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

use gradeline_console::process::{self, scratch};

use super::interpreter::Interpreter;
use super::lesson_files::{File, LessonFiles};

const PRECOMPILE: &str = include_str!("python/precompile.py");

/// Each file is stored once, under a number. A lesson's listing has its digest for a name.
pub(super) fn fill(store: &Path, lessons: &[&LessonFiles], python: &Interpreter) -> io::Result<()> {
    scratch::create(store, 0o755)?;
    let mut numbers: HashMap<&Path, Option<usize>> = HashMap::new();
    let mut modules = Vec::new();
    for (lesson, file) in lessons.iter().flat_map(|it| it.files.iter().map(move |file| (it, file)))
    {
        let next = numbers.len();
        if !numbers.contains_key(&*file.source) {
            let is_stored = file.name.ends_with('/') || copy(file, &store.join(next.to_string()))?;
            numbers.insert(&file.source, is_stored.then_some(next));
        }
        modules.extend(numbers[&*file.source].filter(|_| is_module(lesson, file)));
    }
    modules.sort_unstable();
    modules.dedup();
    precompile(store, &modules, python)?;
    for lesson in lessons {
        let mut listing = String::new();
        for file in &lesson.files {
            let Some(number) = numbers[&*file.source] else { continue };
            let _ = write!(listing, "{number}\0{}\0", file.name);
            let compiled = store.join(format!("{number}.pyc"));
            if is_module(lesson, file) && make_readable(&compiled, 0o644).is_ok() {
                let _ = write!(listing, "{number}.pyc\0{}\0", file.name);
            }
        }
        fs::write(store.join(&lesson.digest), listing)?;
        make_readable(&store.join(&lesson.digest), 0o644)?;
    }
    Ok(())
}

fn is_module(lesson: &LessonFiles, file: &File) -> bool {
    file.name.ends_with(".py")
        && lesson.package.as_ref().is_some_and(|it| file.name.starts_with(it))
}

/// A file that can't be opened is left out, for the lesson to miss if it needs it.
fn copy(file: &File, target: &Path) -> io::Result<bool> {
    let Ok(mut source) = fs::File::open(&file.source) else { return Ok(false) };
    io::copy(&mut source, &mut fs::File::create(target)?)?;
    let is_program = source.metadata()?.permissions().mode() & 0o100 != 0;
    make_readable(target, if is_program { 0o755 } else { 0o644 }).map(|()| true)
}

fn make_readable(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// Every run imports the package afresh, and would otherwise compile all of it too.
fn precompile(store: &Path, numbers: &[usize], python: &Interpreter) -> io::Result<()> {
    if numbers.is_empty() {
        return Ok(());
    }
    let mut command = Command::new(&python.executable);
    command.args(["-S", "-c", PRECOMPILE]).current_dir(store).env_clear();
    command.envs(python.variables.iter().filter(|(name, _)| name != "PYTHONPATH").cloned());
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = process::spawn(&mut command)?;
    let names: Vec<String> = numbers.iter().map(usize::to_string).collect();
    // Without bytecode, it is only slower.
    let _ = child.stdin.take().map(|mut input| input.write_all(names.join("\n").as_bytes()));
    child.wait().map(drop)
}
