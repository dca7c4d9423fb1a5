//! Drafts an assignment from a model solution: how it is built and started, and first examples.

mod calls;
mod commands;
pub(crate) mod reads;
mod runs;
mod values;

use std::path::Path;

use commands::Commands;
use gradeline_console::sandbox::files;
use gradeline_text::failure::Failure;
use gradeline_text::yaml::{Document, quoted};

use super::keyboard::stopped;
use super::record::scalar;
use crate::assignment::{self, RunInput};
use crate::mutants::{Marked, ModelCopy, Source};
use crate::prepare::PreparedSubmission;
use crate::submission::Submission;
use crate::{Grader, Options};

const MOST_FUNCTIONS: usize = 30;
const DATA_ENDINGS: [&str; 6] = [".txt", ".csv", ".tsv", ".json", ".dat", ".log"];

pub struct Draft {
    /// All of `assignment.yaml`.
    pub text: String,
    /// Why it has no example, and so can't be graded with yet.
    pub gap: Option<String>,
}

#[derive(Default)]
struct Examples {
    runs: Vec<RunInput>,
    /// Each function's name and calls.
    calls: Vec<(String, Vec<String>)>,
    /// The functions that others call, and those for which no call was found.
    untested: Vec<String>,
    /// Why the model failed, if it did.
    failure: Option<String>,
}

/// `place` is where the model will stand, seen from the assignment's folder.
pub fn draft(model: &Submission, place: &str, options: Options) -> Result<Draft, Failure> {
    let origin = model.origin.display();
    let unreadable = |why: &String| Failure::Input(format!("{origin} can't be read. {why}"));
    let folder = model.folder.as_ref().map_err(unreadable)?;
    let sources = Source::all_in(folder);
    if sources.is_empty() {
        return Err(Failure::Input(format!(
            "{origin} has no Python, Ruby, C, C++ or Java source to draft from; for another \
             language, write `run`, `model` and `compare` by hand"
        )));
    }
    let (commands, data) = (Commands::of(&sources), data_files(folder, &sources));
    let entry = scalar(&sources[commands.main].file);
    let build =
        commands.build.as_ref().map(|it| format!("build: {}\n", scalar(it))).unwrap_or_default();
    let run = commands.run.as_ref().map(|it| format!("run: {}\n", scalar(it)));
    let trial = match &run {
        Some(run) => format!("{run}tests: [{{id: draft, dialogue: '...'}}]"),
        None => format!("entry: {entry}\ntests: [{{id: draft, call: '0'}}]"),
    };
    let trial =
        Document::parse("the draft", format!("{build}limits: {{cpu: 2s}}\n{trial}").as_bytes())?;
    let grader =
        Grader::new(assignment::from_document(&trial, &folder.join("draft.yaml"))?, options)?;
    PreparedSubmission::prepare(&grader, model)
        .test_dir(&grader.assignment.tests[0])
        .map_err(stopped)?;

    let mut found = Examples::default();
    for marked in Marked::each(&sources) {
        let copy = ModelCopy::new(model, &marked.files)?;
        let prepared = PreparedSubmission::prepare(&grader, &copy.submission);
        found = examples(&prepared, &marked, &sources, &commands, &data);
        if !found.runs.is_empty() || !found.calls.is_empty() {
            break;
        }
    }
    let start = run.filter(|_| found.calls.is_empty()).unwrap_or(format!("entry: {entry}\n"));
    let mut text = format!("version: 1\n{build}{start}model: {}\n", scalar(place));
    if !data.is_empty() {
        let laid = |name: &String| {
            format!("  {}: {{from: {}}}\n", scalar(name), quoted(&format!("{place}/{name}")))
        };
        text += &format!("files:\n{}", data.iter().map(laid).collect::<String>());
    }
    let gap = (found.runs.is_empty() && found.calls.is_empty()).then(|| {
        found
            .failure
            .clone()
            .unwrap_or("It prints nothing, and has no function that could be called".into())
    });
    Ok(Draft { text: text + &found.tests(), gap })
}

/// Runs, where the model takes input; otherwise calls, where it has functions.
fn examples(
    model: &PreparedSubmission,
    marked: &Marked,
    sources: &[Source],
    commands: &Commands,
    data: &[String],
) -> Examples {
    let (test, mut found) = (&model.grader.assignment.tests[0], Examples::default());
    if commands.run.is_some() {
        let mut finder = runs::Finder::new(model, test, &marked.places, sources, data);
        found.runs = finder.examples();
        found.failure = finder.failure.map(|reason| reason.message);
    }
    let entry = &sources[commands.main];
    let takes_input = found.runs.iter().any(|run| *run != RunInput::default());
    if takes_input
        || !reads::in_source(entry).is_empty() && found.runs.is_empty() && found.failure.is_some()
    {
        return found;
    }
    let mut finder = calls::Finder::new(model, test, &marked.places, sources, entry);
    // A student's program may be divided in another way, so it need not have the model's helpers.
    for function in entry.functions().iter().filter(|it| !it.is_helper).take(MOST_FUNCTIONS) {
        let (name, calls) =
            (function.name.rsplit('.').next().unwrap_or_default(), finder.examples(function));
        match found.calls.iter_mut().find(|(known, _)| known == name) {
            Some((_, overloaded)) => overloaded.extend(calls),
            None if calls.is_empty() => {}
            None => found.calls.push((name.to_owned(), calls)),
        }
    }
    let names = entry.functions().into_iter().map(|it| it.name);
    let is_tested =
        |name: &str| found.calls.iter().any(|it| name.rsplit('.').next() == Some(&it.0));
    found.untested = names.filter(|it| !is_tested(it)).collect();
    found
}

impl Examples {
    fn tests(&self) -> String {
        let test = |id: &str, points: usize, key: &str, examples: Vec<String>| {
            let lines: String = examples.iter().map(|it| format!("\n        - {it}")).collect();
            let list = if lines.is_empty() { " []" } else { &lines };
            format!(
                "  - id: {}\n    points: {points}\n    compare:\n      {key}:{list}\n",
                scalar(id)
            )
        };
        let tests = match self.calls.as_slice() {
            [] => test("answers", 10, "inputs", self.runs.iter().map(RunInput::written).collect()),
            functions => {
                let one = |(name, calls): &(String, Vec<String>)| {
                    test(name, 5, "calls", calls.iter().map(|it| scalar(it)).collect())
                };
                functions.iter().map(one).collect()
            }
        };
        let untested = match self.calls.is_empty() || self.untested.is_empty() {
            true => String::new(),
            false => format!(
                "# If your handout asks for these too, add a test of each: {}.\n",
                self.untested.join(", ")
            ),
        };
        format!(
            "# Students meet cases like these examples. Remove any that your handout does not allow.\n{untested}tests:\n{tests}"
        )
    }
}

/// Files beside the model that it may read, and that a student's program must therefore get.
fn data_files(folder: &Path, sources: &[Source]) -> Vec<String> {
    let lines = || sources.iter().flat_map(|it| it.text.lines());
    let takes_names = lines().any(|it| reads::mentions(it, r"argv|ARGV|args\["));
    let opens = lines().any(|it| reads::mentions(it, r"open *\(|File|ifstream|read_text"));
    let is_read = |name: &String| {
        let naming: Vec<_> = lines().filter(|line| line.contains(name.as_str())).collect();
        let is_written =
            naming.iter().any(|it| reads::mentions(it, r#"['"]w\w?['"]|[wW]rite|ofstream"#));
        DATA_ENDINGS.iter().any(|it| name.ends_with(it))
            && !is_written
            && (!naming.is_empty() || takes_names && opens)
    };
    files::list(folder).into_iter().filter(is_read).collect()
}
