//! Makes a test of a game that a person plays against the model solution.

use std::path::PathBuf;

use gradeline_console::session::{Phase, Turn};
use gradeline_results::Reason;
use gradeline_text::failure::Failure;
use gradeline_text::yaml::{Document, quoted};

use super::change::Change;
use super::draft::{Draft, draft};
use super::keyboard::{Game, Keyboard, Pace, stopped};
use super::{SEEDS, fault};
use crate::Grader;
use crate::assignment::{self, Assignment, Exit, Test};
use crate::drivers;
use crate::prepare::PreparedSubmission;
use crate::reason;
use crate::submission::Submission;
use crate::value::Value;

const TESTS: &str = "tests";

/// The keys of the new test that the user chooses.
#[derive(clap::Args)]
pub struct Heading {
    /// The new test's id [default: recorded-1, recorded-2, ...]. With --example, the test to add to
    #[arg(long)]
    pub(super) id: Option<String>,
    /// Its name, which students see
    #[arg(long)]
    name: Option<String>,
    /// Its points [default: 1]
    #[arg(long, value_name = "N")]
    points: Option<String>,
    /// Give it this tag (repeatable)
    #[arg(long)]
    tag: Vec<String>,
    /// Virtual time before each typed line, such as 6s; how long you take does not count
    #[arg(long, value_name = "TIME")]
    think: Option<String>,
    /// Play one function instead of the program, such as 'ask("2+3")'
    #[arg(long, value_name = "SOURCE")]
    pub(super) call: Option<String>,
    /// Words added to the assignment's `run`
    #[arg(last = true)]
    pub(super) args: Vec<String>,
}

/// An assignment that is about to get one more test.
pub struct Recorder {
    path: PathBuf,
    document: Document,
    /// The new test's first lines.
    heading: String,
}

pub struct Recording {
    /// The test, as an item of a YAML list.
    pub text: String,
    pub standing: Standing,
}

pub enum Standing {
    Passes,
    Fails(Reason),
    /// These inputs, counted from 1, are marked for the author.
    ToFillIn(Vec<usize>),
}

impl Recorder {
    /// Also gives the assignment with the new test last, as yet expecting nothing. So every mistake
    /// shows before anybody plays.
    pub fn open(path: PathBuf, heading: &Heading) -> Result<(Self, Assignment), Failure> {
        let document = Document::read(&path)?;
        let tests = document.root.get(TESTS).map_or(&[][..], |list| list.items());
        if !tests.is_empty() || !document.root.is_map() {
            assignment::from_document(&document, &path)?;
        }
        let is_free =
            |id: &String| !tests.iter().any(|it| it.get("id").and_then(|it| it.text()) == Some(id));
        let numbered = (1..).map(|number| format!("recorded-{number}")).find(is_free);
        let id = heading.id.clone().or(numbered).unwrap_or_default();
        if !is_free(&id) {
            return Err(Failure::Input(format!(
                "there is a test `{id}` already; choose another `--id`"
            )));
        }
        let recorder = Self { path, document, heading: heading.lines(&id) };
        let assignment =
            recorder.assignment_with(&format!("{}  dialogue: '...'\n", recorder.heading))?;
        Ok((recorder, assignment))
    }

    pub fn record(
        &self,
        grader: &Grader,
        model: &Submission,
        keyboard: &mut Keyboard,
    ) -> Result<Recording, Failure> {
        let (model, test) =
            (PreparedSubmission::prepare(grader, model), last_test(&grader.assignment)?);
        let game = play_model(grader, &model, test, keyboard)?;
        let last = &game.turns[game.inputs.len()];
        if let Some(reason) = reason::failure(last) {
            return Err(model_failed(*reason));
        }
        let draft = draft(grader, &model, test, &game).map_err(stopped)?;
        let text = self.heading.clone() + &body(test, &game, &draft);
        let standing = match draft.to_fill_in.is_empty() {
            true => fault(&model, last_test(&self.assignment_with(&text)?)?)
                .map_or(Standing::Passes, Standing::Fails),
            false => Standing::ToFillIn(draft.to_fill_in),
        };
        Ok(Recording { text, standing })
    }

    /// Adds the test to the file.
    pub fn save(&self, recording: &Recording) -> Result<(), Failure> {
        let new = self.document_with(&recording.text)?;
        Change::of_document(&self.path, &self.document, new).write()
    }

    fn document_with(&self, test: &str) -> Result<Document, Failure> {
        self.document.with_item(TESTS, test).ok_or_else(|| {
            let path = self.path.display();
            Failure::Input(format!(
                "can't add to {path}: write `tests` as lines that start with `- `"
            ))
        })
    }

    fn assignment_with(&self, test: &str) -> Result<Assignment, Failure> {
        assignment::from_document(&self.document_with(test)?, &self.path)
    }
}

/// Lets the person play one run of the model, started as `test` starts it.
pub(super) fn play_model(
    grader: &Grader,
    model: &PreparedSubmission,
    test: &Test,
    keyboard: &mut Keyboard,
) -> Result<Game, Failure> {
    let test_dir = model.test_dir(test).map_err(stopped)?;
    let (mut session, first) =
        drivers::begin(model, test, &test_dir, grader.seed(test, 0)).map_err(stopped)?;
    keyboard.play(&mut session, first, Pace::Think(test.think))
}

pub(super) fn model_failed(reason: Reason) -> Failure {
    let message = format!("nothing is recorded, as the model failed. {}", reason.message);
    stopped(Box::new(Reason { message, ..reason }))
}

fn last_test(assignment: &Assignment) -> Result<&Test, Failure> {
    assignment.tests.last().ok_or_else(|| Failure::Machine("the new test got lost".into()))
}

impl Heading {
    fn lines(&self, id: &str) -> String {
        let list = |words: &[String]| {
            let words: Vec<_> = words.iter().map(|word| scalar(word)).collect();
            (!words.is_empty()).then(|| format!("[{}]", words.join(", ")))
        };
        let one = |text: &Option<String>| text.as_deref().map(scalar);
        let keys = [
            ("name", one(&self.name)),
            ("points", one(&self.points)),
            ("tags", list(&self.tag)),
            ("args", list(&self.args)),
            ("think", one(&self.think)),
            ("call", one(&self.call)),
        ];
        let lines =
            keys.into_iter().filter_map(|(key, value)| Some(format!("  {key}: {}\n", value?)));
        format!("- id: {}\n{}", scalar(id), lines.collect::<String>())
    }
}

/// The keys that come from the game.
fn body(test: &Test, game: &Game, draft: &Draft) -> String {
    let last = &game.turns[game.inputs.len()];
    let mut lines = Vec::new();
    if draft.has_placeholders {
        lines.push(format!("repeat: {SEEDS}"));
    }
    let code = last.exit_code().unwrap_or(0);
    match last.phase {
        Phase::Waiting if test.exit != Exit::Waiting => lines.push("exit: waiting".to_owned()),
        Phase::Waiting => {}
        _ if test.exit == Exit::Any || test.exit == Exit::Code(code) => {}
        _ => lines.push(format!("exit: {code}")),
    }
    let dialogue = draft.dialogue.trim_end();
    lines.push(match dialogue.trim_start_matches('\n').chars().next() {
        None => "dialogue: \"\"".to_owned(),
        Some(' ' | '\t') => "dialogue: |2".to_owned(),
        Some(_) => "dialogue: |".to_owned(),
    });
    lines.extend(dialogue.lines().map(|line| format!("  {line}")));
    let is_steady =
        |value: &Value| draft.endings.iter().all(|it| returned(it).as_ref() == Some(value));
    let is_literal = |value: &Value| {
        *value != Value::Nothing && !value.holds(&|it| matches!(it, Value::Object(_)))
    };
    if let Some((value, language)) =
        returned(last).filter(is_steady).filter(is_literal).zip(test.language())
    {
        let written = value.source(language);
        // In quotes, a number could also mean its text.
        let is_number = value.as_float().is_some_and(f64::is_finite);
        lines.push(format!("returns: {}", if is_number { written } else { scalar(&written) }));
    }
    lines.iter().map(|line| format!("{}\n", format!("  {line}").trim_end())).collect()
}

fn returned(turn: &Turn) -> Option<Value> {
    Value::decode(&turn.returned()?.value)
}

/// Without quotes where YAML plainly needs none.
pub(super) fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphanumeric)
        && !text.ends_with(' ')
        && !text.eq_ignore_ascii_case("null")
        && text.chars().all(|it| it.is_alphanumeric() || " -_.=+*/()'\"".contains(it));
    if is_plain { text.to_owned() } else { quoted(text) }
}
