//! Starts a framework through one of our runners, and reads what it tells.
//!
//! A runner reads its plan from standard input: a line with the [`Mode`], a line with the test
//! file, and a line for each case to run. It appends [`Event`]s to a file in its temporary folder,
//! one line of JSON each, so all that it told before a crash is kept.
//!
//! A case's key names its class and function, and then after `#` which of that function's runs it is.

use std::path::{Path, PathBuf};
use std::time::Duration;

use gradeline_console::clock::Seed;
use gradeline_console::console::{Host, Start, Stdin};
use gradeline_console::language::{self, Language};
use gradeline_console::limits::Limits;
use gradeline_console::sandbox::{TestDir, files};
use gradeline_console::session::{Input, Session, Turn};
use serde::Deserialize;

use super::Framework;
use super::install::{self, Installed};
use crate::Grader;
use crate::assignment::{Content, Run, Test};
use crate::java::{Java, Jvm, Sample};
use crate::prepare::layout::{file_name, is_work, stem};
use crate::reason::{Verdict, our_fault};

const EVENTS: &str = ".gradeline-events";
const MAX_EVENT_BYTES: u64 = 64 << 20;
const JAVA_CLASS_PATH: &str = ".gradeline-classes:.:src/main/resources:src/test/resources";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// Lists the cases, beside the model.
    List,
    /// Lists them with stand-ins for the student's code.
    ListAlone,
    /// Runs those of the plan.
    Run,
    /// Runs all, until one fails.
    All,
}

impl Mode {
    fn word(self) -> &'static str {
        match self {
            Self::List => "list",
            Self::ListAlone => "list-alone",
            Self::Run => "run",
            Self::All => "all",
        }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Event {
    pub event: Kind,
    pub key: String,
    pub id: String,
    pub name: String,
    pub weight: Option<f64>,
    pub number: Option<String>,
    pub visibility: Option<String>,
    /// What a failure says in place of its cause.
    pub instead: Option<String>,
    pub problem: Option<Problem>,
    pub output: String,
    /// What the case gave itself, out of its weight.
    pub score: Option<f64>,
    message: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Kind {
    NoFramework,
    /// The framework has been found. No code of the student's has run yet.
    #[default]
    Ready,
    /// The test file has been loaded.
    Loaded,
    /// Lists a case.
    Case,
    Begin,
    End,
    /// A problem outside any case, which concerns those whose keys start with this one.
    Outside,
    Done,
}

#[derive(Debug, Clone, Deserialize)]
pub(super) struct Problem {
    pub kind: ProblemKind,
    #[serde(default)]
    pub message: String,
    /// As the language prints an exception that nothing catches.
    #[serde(default)]
    pub trace: String,
    /// Files and lines, the innermost first.
    #[serde(default)]
    pub places: Vec<(String, u32)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ProblemKind {
    Assertion,
    Crash,
    Exit,
    Skip,
    /// The suite's own time-out ran out, though the program used little processor time.
    Late,
    DoesNotCompile,
    ChangedFramework,
    /// The tests are at fault, whatever the program does.
    Mistake,
}

/// A framework, ready to run in one folder.
pub(super) struct Runner<'a> {
    host: &'a Host,
    /// With how many tests of a submission use this framework. `doctor` has none.
    java: Option<(&'a Java, usize)>,
    framework: Framework,
    installed: Installed,
    test_dir: &'a TestDir,
    /// The working folder within `test_dir`.
    folder: PathBuf,
    /// With the interpreter as its only word.
    start: Start,
}

/// One start of a runner.
pub(super) struct Told {
    pub events: Vec<Event>,
    pub turn: Turn,
    pub session: Session,
}

impl Told {
    pub(super) fn all(&self, kind: Kind) -> impl Iterator<Item = &Event> {
        self.events.iter().filter(move |it| it.event == kind)
    }

    pub(super) fn has(&self, kind: Kind) -> bool {
        self.all(kind).next().is_some()
    }
}

impl<'a> Runner<'a> {
    pub(super) fn new(
        grader: &'a Grader,
        (test, seed): (&Test, Seed),
        framework: Framework,
        (test_dir, folder): (&'a TestDir, PathBuf),
    ) -> Verdict<Self> {
        let (host, language) = (&grader.host, framework.language());
        let laid = test.files.iter().chain(&grader.assignment.support);
        let jars = laid.filter_map(|file| match &file.content {
            Content::From(path) if path.extension()? == "jar" => Some(path.clone()),
            _ => None,
        });
        let installed = grader.suites.installer.get(host, framework, jars.collect())?;
        let is_named = |word: &String| {
            Language::of_interpreter(word) == Some(language) && Language::of_file(word).is_none()
        };
        let named = test.run.iter().flat_map(Run::words).take(1).find(is_named);
        // The framework's own start is not the program's work.
        let allowance = Duration::from_secs(if language == Language::Java { 3 } else { 1 });
        let (cpu, wall) = (test.limits.cpu + allowance, test.limits.wall + 10 * allowance);
        let stand_ins = grader.assignment.stand_ins.as_ref();
        let variables =
            stand_ins.map(|_| language::stand_in_variables(&host.sandbox().support_inside()));
        let start = Start {
            limits: Limits { cpu, wall, ..test.limits },
            seed: Some(seed),
            counts_work: test.counts_work,
            calendar: test.date.map(|date| date.calendar(seed)),
            is_date_chosen: test.date.is_some(),
            variables: variables.unwrap_or_default(),
            ..Start::new(vec![named.unwrap_or_else(|| language.interpreter().to_owned())])
        };
        let uses = grader.assignment.tests.iter().filter(|it| it.action.uses_framework()).count();
        let java = Some((&*grader.java, uses));
        Ok(Self { host, java, framework, installed, test_dir, folder, start })
    }

    /// For `doctor`, which has no assignment.
    pub(super) fn bare(
        host: &'a Host,
        framework: Framework,
        installed: Installed,
        test_dir: &'a TestDir,
    ) -> Self {
        let start = Start::new(vec![framework.language().interpreter().to_owned()]);
        Self { host, java: None, framework, installed, test_dir, folder: PathBuf::new(), start }
    }

    /// Compiles Java tests with the sources around them. Other languages need nothing.
    pub(super) fn build(&self, mode: Mode, test_files: &[String]) -> Verdict<Vec<Event>> {
        if self.framework.language() != Language::Java {
            return Ok(Vec::new());
        }
        let here = self.test_dir.folder().join(&self.folder);
        let mut others = files::list(&here);
        others.retain(|name| {
            name.ends_with(".java")
                && !name.split('/').any(|it| it.starts_with('.'))
                && !name.contains('\n')
        });
        let read = |name: &String| {
            let bytes = files::read(&here, Path::new(name), MAX_EVENT_BYTES).unwrap_or_default();
            String::from_utf8_lossy(&bytes).into_owned()
        };
        // A student's tests must not borrow the model's.
        let tests: String = test_files.iter().filter(|_| mode != Mode::All).map(read).collect();
        others.retain(|name| {
            let is_namesake = test_files.iter().any(|it| file_name(it) == file_name(name));
            let holds_tests = |text: String| text.contains("@Test") && text.contains("org.junit");
            // A class of the program may hold tests too, and may even be named `TestScores`.
            let is_named_for_tests = stem(name).contains("Test") && !tests.contains(stem(name));
            !(is_namesake || is_named_for_tests && holds_tests(read(name)))
        });
        // Of two copies of a class, the first counts.
        others.sort_by_key(|name| (!is_work(name), name.matches('/').count(), name.len()));
        let tests = test_files.iter().map(|name| format!("+{name}"));
        let lines: Vec<_> = tests.chain(others.iter().map(|name| format!("-{name}"))).collect();
        if let Some((java, _)) = self.java {
            let (jvm, place) =
                (self.jvm(&self.installed.class_path), (self.test_dir, &*self.folder));
            let plan = [&[mode.word().to_owned()], lines.as_slice()].concat();
            if let Some(told) = java.compilers.run(self.host, &jvm, place, "suite", &plan) {
                return Ok(parse(&told));
            }
        }
        let words = ["-cp", &self.installed.class_path, "gradeline.Build"].map(str::to_owned);
        let start = Start { limits: Limits::BUILD, seed: None, ..self.start.clone() };
        let told = self.launch(start, &words, mode, &lines)?;
        match told.has(Kind::Done) {
            true => Ok(told.events),
            false => {
                Err(our_fault(format!("the compiler did not finish: {}", told.turn.errors.trim())))
            }
        }
    }

    /// The parts of a suite that are started one at a time. Java's classes all go together.
    pub(super) fn parts(&self, test_files: &[String]) -> Vec<String> {
        match self.framework.language() {
            Language::Java => vec![String::new()],
            _ => test_files.to_vec(),
        }
    }

    pub(super) fn run(&self, mode: Mode, part: &str, keys: &[&str]) -> Verdict<Told> {
        let class_path = format!("{}:{JAVA_CLASS_PATH}", self.installed.class_path);
        let (python, ruby) =
            (self.script("gradeline_suite.py"), self.script("gradeline_minitest.rb"));
        let words: &[&str] = match self.framework {
            // `-s` leaves out packages under HOME, which is the student's folder.
            Framework::Unittest => &["-s", &python, "unittest"],
            Framework::Pytest => &["-s", &python, "pytest"],
            Framework::Minitest => &[&ruby],
            Framework::Junit4 => &["-ea", "-cp", &class_path, "gradeline.JUnit4"],
            Framework::Junit5 => &["-ea", "-cp", &class_path, "gradeline.JUnit5"],
        };
        let mut words: Vec<_> = words.iter().map(|it| it.to_string()).collect();
        if let Some((java, uses)) = self.java.filter(|_| !self.installed.jars.is_empty()) {
            let stdin = Stdin::Piped(b"sample".to_vec());
            let sample = Sample { words: words.clone(), source: None, stdin, then: None };
            let jvm = self.jvm(&self.installed.jars);
            words.splice(..0, java.sharing(self.host, &jvm, uses, sample));
        }
        let lines: Vec<_> = [&part].into_iter().chain(keys).map(|it| it.to_string()).collect();
        self.launch(self.start.clone(), &words, mode, &lines)
    }

    /// Runs `gradeline_probe.py`, which speaks as a runner does.
    pub(super) fn probe(&self, mode: Mode, lines: &[String]) -> Verdict<Told> {
        let mut start = self.start.clone();
        start.limits.cpu *= 2;
        start.limits.wall *= 4;
        self.launch(start, &["-s".to_owned(), self.script("gradeline_probe.py")], mode, lines)
    }

    fn jvm(&self, class_path: &str) -> Jvm {
        Jvm { java: self.start.words[0].clone(), class_path: Some(class_path.to_owned()) }
    }

    fn script(&self, name: &str) -> String {
        self.installed.folder.join(name).display().to_string()
    }

    fn launch(
        &self,
        mut start: Start,
        words: &[String],
        mode: Mode,
        lines: &[String],
    ) -> Verdict<Told> {
        let mode = mode.word();
        start.words.extend_from_slice(words);
        start.stdin = Stdin::Piped(format!("{mode}\n{}", lines.join("\n")).into_bytes());
        start.folder =
            Some(self.test_dir.folder_inside().join(&self.folder).components().collect());
        let mut session = Session::start(self.host, self.test_dir, &start)
            .map_err(|error| install::cannot_start(&start.words[0], &error))?;
        let turn = session.step(Input::Run).map_err(our_fault)?;
        let told = Told { events: parse(&read_events(&session)), turn, session };
        match told.events.first() {
            Some(first) if first.event == Kind::Ready => Ok(told),
            Some(first) => Err(install::missing(self.framework, &first.message)),
            None => {
                let why = crate::reason::failure(&told.turn).map(|it| it.message);
                let why = why.unwrap_or_else(|| told.turn.errors.trim().to_owned());
                Err(our_fault(format!("{} did not start. {why}", self.framework)))
            }
        }
    }
}

/// All that a runner has told so far.
pub(crate) fn read_events(session: &Session) -> Vec<u8> {
    files::read(session.temporary(), Path::new(EVENTS), MAX_EVENT_BYTES).unwrap_or_default()
}

fn parse(told: &[u8]) -> Vec<Event> {
    String::from_utf8_lossy(told).lines().filter_map(|it| serde_json::from_str(it).ok()).collect()
}
