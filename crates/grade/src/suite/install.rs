//! Puts our runners, and JUnit's jars, where programs can read them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use gradeline_console::console::{Host, Start, Stdin};
use gradeline_console::language::Language;
use gradeline_console::limits::Limits;
use gradeline_console::process::LaunchError;
use gradeline_console::session::{Input, Session};
use include_dir::{Dir, include_dir};

use super::Framework;
use super::jars::{self, Store};
use crate::java::{QUICK_TO_START, put, put_classes};
use crate::prepare::layout::file_name;
use crate::reason::{Verdict, our_fault};

static RUNNERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/suite/runners");

/// Makes JUnit 5 ask our runner which cases to run.
const EXTENSIONS: &str = "META-INF/services/org.junit.jupiter.api.extension.Extension";

/// A framework, and the assignment's own jars.
type Wanted = (Framework, Vec<PathBuf>);

/// What has been put in place so far.
#[derive(Default)]
pub(super) struct Installer(Mutex<BTreeMap<Wanted, Verdict<Installed>>>);

/// Paths as programs see them.
#[derive(Clone)]
pub(super) struct Installed {
    pub folder: PathBuf,
    /// Java's only: the jars, and the same with `folder` after them.
    pub jars: String,
    pub class_path: String,
}

impl Installer {
    pub(super) fn get(
        &self,
        host: &Host,
        framework: Framework,
        jars: Vec<PathBuf>,
    ) -> Verdict<Installed> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let name = format!("suite-{}", all.len());
        let entry = all.entry((framework, jars));
        entry.or_insert_with_key(|(_, jars)| install(host, framework, jars.clone(), &name)).clone()
    }
}

fn install(
    host: &Host,
    framework: Framework,
    mut jars: Vec<PathBuf>,
    name: &str,
) -> Verdict<Installed> {
    let (here, folder) =
        (host.sandbox().support().join(name), host.sandbox().support_inside().join(name));
    for file in RUNNERS.files() {
        put(&here, file.path(), file.contents()).map_err(our_fault)?;
    }
    if framework.language() != Language::Java {
        return Ok(Installed { folder, jars: String::new(), class_path: String::new() });
    }
    if !jars.iter().any(|jar| jars::provides(file_name(&jar.to_string_lossy()), framework)) {
        let found = Store::all().iter().find_map(|store| store.find(framework));
        jars.extend(found.ok_or_else(|| missing(framework, ""))?);
    }
    let mut paths = Vec::new();
    for (number, jar) in jars.iter().enumerate() {
        let name = PathBuf::from(format!("{number}.jar"));
        fs::read(jar).and_then(|bytes| put(&here, &name, &bytes)).map_err(our_fault)?;
        paths.push(folder.join(name).display().to_string());
    }
    let jars = paths.join(":");
    let installed = Installed { class_path: format!("{jars}:{}", folder.display()), folder, jars };
    compile_runner(host, framework, &installed, &here)?;
    put(&here, Path::new(EXTENSIONS), b"gradeline.JUnit5\n").map_err(our_fault)?;
    Ok(installed)
}

fn compile_runner(
    host: &Host,
    framework: Framework,
    installed: &Installed,
    here: &Path,
) -> Verdict {
    let runner = if framework == Framework::Junit5 { "JUnit5" } else { "JUnit4" };
    let sources =
        ["Events", "Build", runner].map(|it| format!("{}/{it}.java", installed.folder.display()));
    let options =
        ["javac", "-proc:none", "-nowarn", QUICK_TO_START, "-d", ".", "-cp", &installed.class_path];
    let words = options.map(str::to_owned).into_iter().chain(sources).collect();
    let start =
        Start { limits: Limits::BUILD, stdin: Stdin::Piped(Vec::new()), ..Start::new(words) };
    let test_dir = host.test_dir().map_err(our_fault)?;
    let mut session =
        Session::start(host, &test_dir, &start).map_err(|it| cannot_start("javac", &it))?;
    let turn = session.step(Input::Run).map_err(our_fault)?;
    if turn.exit_code() != Some(0) {
        let said = turn.errors.lines().next().unwrap_or_default();
        return Err(our_fault(format!(
            "{framework} needs a JDK, 11 or later, and all its jars: {said}"
        )));
    }
    put_classes(&test_dir, here).map_err(our_fault)
}

/// `interpreter` is the Python that lacks pytest.
pub(super) fn missing(framework: Framework, interpreter: &str) -> Box<gradeline_results::Reason> {
    let apt = format!("`apt-get install {}`", framework.package().unwrap_or_default());
    let remedy = match framework {
        Framework::Pytest if interpreter.starts_with("/usr/bin/") => {
            format!("{apt}, or `pip install pytest` in a virtual environment")
        }
        Framework::Unittest | Framework::Pytest => format!("`{interpreter} -m pip install pytest`"),
        Framework::Minitest => format!("{apt} or `gem install minitest`"),
        Framework::Junit4 | Framework::Junit5 => format!("{apt}, or name its jars under `files`"),
    };
    our_fault(format!("{framework} is not installed; install it with {remedy}"))
}

pub(super) fn cannot_start(program: &str, error: &LaunchError) -> Box<gradeline_results::Reason> {
    let package =
        if program.contains("java") { "default-jdk-headless" } else { file_name(program) };
    match error {
        LaunchError::Program(error) if error.kind() == io::ErrorKind::NotFound => our_fault(
            format!("`{program}` is not on PATH; install it with `apt-get install {package}`"),
        ),
        _ => our_fault(format!("can't run {program}: {error}")),
    }
}
