//! What an assignment asks of Gradescope's image, and what it can't get there.

use std::collections::BTreeSet;
use std::path::PathBuf;

use gradeline_console::language::Language;
use gradeline_console::sandbox::files;
use gradeline_grade::assignment::{Action, Assignment, Run, Test};
use gradeline_grade::suite::Framework;

/// Programs, and the Ubuntu packages that make them work.
const PROVIDERS: [(&[&str], &str); 18] = [
    (&["python3"], "python3"),
    (&["python"], "python-is-python3"),
    (&["ruby"], "ruby"),
    (&["node"], "nodejs"),
    (&["java"], "openjdk-17-jre-headless"),
    (&["javac", "jar"], "openjdk-17-jdk-headless"),
    (&["cc", "gcc"], "gcc libc6-dev"),
    (&["c++", "g++"], "g++"),
    (&["clang", "clang++"], "clang"),
    (&["make"], "make g++"),
    (&["rustc"], "rustc"),
    (&["cargo"], "cargo"),
    (&["go"], "golang-go"),
    (&["perl"], "perl"),
    (&["php"], "php-cli"),
    (&["pytest"], "python3-pytest"),
    (&["sqlite3"], "sqlite3"),
    (&["valgrind"], "valgrind"),
];
/// Words that may stand before a program.
const PREFIXES: [&str; 6] = ["exec", "env", "time", "then", "else", "do"];
/// What is left for a program of the default 768 MB, beside the site's harness and the grader.
const MEMORY_MEGABYTES: u64 = 640;

pub(super) struct Needs {
    /// Those that must be on the image's PATH.
    pub programs: BTreeSet<String>,
    /// The packages of the test frameworks.
    pub frameworks: Vec<String>,
}

impl Needs {
    pub(super) fn of(assignment: &Assignment) -> Self {
        let mut programs = BTreeSet::new();
        let running = || {
            assignment
                .tests
                .iter()
                .filter(|it| !matches!(it.action, Action::Source(_) | Action::Nothing))
        };
        let build = assignment.build.iter().map(|build| &build.run);
        for run in running().flat_map(|test| &test.run).chain(build) {
            programs.extend(programs_of(run));
        }
        for test in running() {
            let is_played = matches!(test.action, Action::Player { .. });
            let called = test.language().filter(|_| is_played || test.call.is_some());
            let languages = [called, is_played.then_some(Language::Python)];
            programs.extend(languages.into_iter().flatten().map(|it| it.interpreter().to_owned()));
        }
        if let Some(checks) = assignment.checks() {
            programs.extend(checks.programs.iter().cloned().chain(["python3".to_owned()]));
        }
        let generates =
            |test: &Test| matches!(&test.action, Action::Compare(it) if it.generate.is_some());
        let has_python = |model: &PathBuf| {
            let mut names =
                [model.to_string_lossy().into_owned()].into_iter().chain(files::list(model));
            names.any(|it| Language::of_file(&it) == Some(Language::Python))
        };
        if running().any(generates) || assignment.models.iter().any(has_python) {
            programs.insert(Language::Python.interpreter().to_owned());
        }
        let frameworks: BTreeSet<_> = running().flat_map(frameworks_of).collect();
        for framework in &frameworks {
            let language = framework.language();
            programs.insert(language.interpreter().to_owned());
            programs.extend((language == Language::Java).then(|| "javac".to_owned()));
        }
        let frameworks =
            frameworks.iter().filter_map(|it| it.package()).map(str::to_owned).collect();
        Self { programs, frameworks }
    }

    /// For each program, its packages between spaces; nothing where we know of none.
    pub(super) fn providers(&self) -> Vec<String> {
        self.programs.iter().map(|name| provider(name).unwrap_or_default().to_owned()).collect()
    }

    pub(super) fn packages(&self) -> Vec<String> {
        self.providers().iter().flat_map(|it| it.split_whitespace()).map(str::to_owned).collect()
    }
}

/// Students may write their own tests for any framework of the language.
fn frameworks_of(test: &Test) -> Vec<Framework> {
    match &test.action {
        Action::Suite(suite) => vec![suite.framework],
        Action::StudentTests(wanted) => {
            Framework::ALL.into_iter().filter(|it| it.language() == wanted.language).collect()
        }
        _ => Vec::new(),
    }
}

fn provider(program: &str) -> Option<&'static str> {
    PROVIDERS.iter().find(|(names, _)| names.contains(&program)).map(|(_, packages)| *packages)
}

/// The programs that a command starts. Of a shell line's later commands, only known ones count,
/// since this does not parse the shell's grammar.
fn programs_of(run: &Run) -> Vec<String> {
    let commands: Vec<Vec<String>> = match run {
        Run::Words(words) => vec![words.clone()],
        Run::Shell(line) => {
            let parts = line.split([';', '&', '|', '(', '`', '\n']);
            parts.map(|part| part.split_whitespace().map(str::to_owned).collect()).collect()
        }
    };
    let program = |(index, words): (usize, &Vec<String>)| {
        let is_prefix = |word: &&String| word.contains('=') || PREFIXES.contains(&word.as_str());
        let first = words.iter().find(|word| !is_prefix(word))?.trim_matches(['"', '\'']);
        let name = first.trim_start_matches("/usr/bin/");
        let is_plain = name.chars().all(|it| it.is_ascii_alphanumeric() || "+-._".contains(it));
        match Language::of_file(name) {
            Some(language) => Some(language.interpreter().to_owned()),
            None => (provider(name).is_some() || (index == 0 && is_plain)).then(|| name.to_owned()),
        }
    };
    commands.iter().enumerate().filter_map(program).collect()
}

/// What will work otherwise on Gradescope than it does here.
pub(super) fn warnings(assignment: &Assignment) -> Vec<String> {
    let mut warnings = Vec::new();
    let tests = || assignment.tests.iter();
    if let Some(test) = tests().find(|test| test.limits.memory >> 20 > MEMORY_MEGABYTES) {
        warnings.push(format!(
            "`{}` allows {} MB, and Gradescope's default container holds 768 MB in all; lower \
             limits.memory to {MEMORY_MEGABYTES}MB, or choose a larger container there",
            test.id,
            test.limits.memory >> 20
        ));
    }
    if let Some(test) = tests().find(|test| test.limits.wall < 2 * test.limits.cpu) {
        warnings.push(format!(
            "on Gradescope's half a CPU, `{}` reaches limits.wall before limits.cpu; make the \
             first at least twice the second",
            test.id
        ));
    }
    for path in assignment.allow.read.iter().chain(&assignment.allow.write) {
        warnings.push(format!(
            "`allow` names {}, which programs can reach on Gradescope only if --setup makes it",
            path.display()
        ));
    }
    warnings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_needs_its_programs_and_not_its_arguments() {
        let of = |line: &str| programs_of(&Run::Shell(line.to_owned())).join(" ");
        assert_eq!(of("./game go make"), "");
        assert_eq!(of("./game.rb 2>&1"), "ruby");
        assert_eq!(of("cd src&&LANG=C /usr/bin/javac *.java; exec java Main"), "cd javac java");
        assert_eq!(of("racket 'a; b.rkt'"), "racket");
    }
}
