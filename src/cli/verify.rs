//! `gradeline verify`.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Once;
use std::time::Duration;

use gradeline_console::sandbox::Level;
use gradeline_text::ci_log;
use gradeline_text::failure::Failure;
use gradeline_verify::bank::{KeyName, Keys};
use gradeline_verify::verify::{self, Format, LessonOptions, Project, Request, Settings};

use super::{Outcome, print, tell};

/// Check that snippets and lessons print what they are said to print
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradeline verify snippets/python.yaml lessons/
  gradeline verify episodes/ src/ --data data/ --strict --baseline known.json
  gradeline verify bank.csv --key output=Solution --update
  gradeline verify bank.js --python python3.9 --python python3.13")]
pub(super) struct Args {
    /// Banks, lessons, Python files or folders [default: `paths` in gradeline.toml or pyproject.toml]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The interpreter to use; give several to learn where a snippet holds [default: python3]
    #[arg(long, value_name = "EXE")]
    python: Vec<PathBuf>,
    /// How many hash seeds to try [default: 16]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1000))]
    seeds: Option<u32>,
    /// Write the real output into the file, where it is the same on every run
    #[arg(long)]
    update: bool,
    /// Lay this folder's files in each lesson's working folder
    #[arg(long, value_name = "DIR")]
    data: Vec<PathBuf>,
    /// Python to run before each lesson
    #[arg(long, value_name = "FILE")]
    setup: Option<PathBuf>,
    /// Fail a block that crashes, though it shows no output
    #[arg(long)]
    strict: bool,
    /// Fail only for findings that are not in this file; if there is no such file, record them in it
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Start a new interpreter for every run, and use no cache
    #[arg(long)]
    fresh: bool,
    /// Neither read nor write remembered results
    #[arg(long)]
    no_cache: bool,
    /// Say what the bank calls one of our keys, such as output=Solution
    #[arg(long, value_name = "KEY=NAME")]
    key: Vec<KeyName>,
    /// Processor time for one snippet or block; it may wait twice as long [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// How many interpreters run at a time [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Confine snippets at this level [default: the strongest that this machine offers]
    #[arg(long, value_name = "LEVEL", value_parser = super::host_options::level_parser())]
    sandbox: Option<Level>,
    /// Don't fail for a file that has nothing to check
    #[arg(long)]
    allow_empty: bool,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let number = text.trim_end_matches('s').parse().ok().filter(|n| (0.01..=3600.0).contains(n));
    number.map(Duration::from_secs_f64).ok_or_else(|| "give a number from 0.01 to 3600".into())
}

fn warn_once(risk: &str) {
    static WARNED: Once = Once::new();
    WARNED.call_once(|| tell("warning", risk));
}

pub(super) fn run(args: Args) -> Result<Outcome, Failure> {
    let project = Project::find(args.paths.first().map(PathBuf::as_path))?;
    let paths = if args.paths.is_empty() { project.paths } else { args.paths };
    if paths.is_empty() {
        let advice = "name a PATH to verify, or set `paths` in gradeline.toml or pyproject.toml";
        return Err(Failure::Input(advice.into()));
    }
    let usual = Settings::default();
    let settings = Settings {
        pythons: args.python,
        seeds: args.seeds.or(project.seeds).unwrap_or(usual.seeds),
        fresh: args.fresh,
        timeout: args
            .timeout
            .or(project.timeout.map(Duration::from_secs_f64))
            .unwrap_or(usual.timeout),
        jobs: args.jobs.map_or(usual.jobs, NonZero::get),
        cache: verify::usual_cache().filter(|_| !args.no_cache && !args.fresh),
        sandbox: args.sandbox,
        warn: warn_once,
    };
    let setup = args.setup.or(project.setup);
    let lessons = LessonOptions {
        data: [project.data, args.data].concat(),
        setup: setup.map(|file| verify::read_text(&file).map(|code| (file, code))).transpose()?,
        pythonpath: project.pythonpath,
        strict: args.strict || project.strict,
        separate: project.separate,
        leeway: project.leeway,
        ignored: project.ignored,
    };
    let request = Request {
        paths,
        excluded: project.excluded,
        keys: Keys(args.key),
        update: args.update,
        allow_empty: args.allow_empty,
        lessons,
        baseline: args.baseline.or(project.baseline),
    };
    let mut report = verify::check_paths(&request, &settings)?;
    if !report.files.is_empty() || report.refused.is_empty() {
        print(&report.render(args.format)?)?;
    }
    let plain = |failure: &Failure| ci_log::plain(&failure.to_string()).into_owned();
    let Some(last) = report.refused.pop() else {
        return Ok(if report.passes() { Outcome::Passed } else { Outcome::NotPassed });
    };
    report.refused.iter().for_each(|failure| tell("error", &plain(failure)));
    Err(Failure::Input(plain(&last)))
}
