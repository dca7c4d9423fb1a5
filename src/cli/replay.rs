//! `gradeline replay`.

use gradeline_console::session::Phase;
use gradeline_grade::assignment::{Action, Test};
use gradeline_grade::authoring::keyboard::{HOW_TO_PLAY, Keyboard, Pace, stopped};
use gradeline_grade::prepare::PreparedSubmission;
use gradeline_grade::{Grader, drivers, reason};
use gradeline_report::{self as report, Format};
use gradeline_results::{self as results, Event, Results, Status, SubmissionResult};
use gradeline_text::ci_log;
use gradeline_text::failure::Failure;
use gradeline_text::printable;

use super::grading::{Loaded, Setup};
use super::{Outcome, print, tell};

/// Run one student's test again and show all of it, or play their program yourself
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradeline replay week-1 ada/ --only total
  gradeline replay week-1 --class submissions.zip --student 1042 --keyboard")]
pub(super) struct Args {
    #[command(flatten)]
    setup: Setup,
    /// The test to run again
    #[arg(long, visible_alias = "test", value_name = "TEST_ID")]
    only: Option<String>,
    /// Start the program as the decisions in this results folder say
    #[arg(long, value_name = "DIR")]
    out: Option<std::path::PathBuf>,
    /// Type the input yourself. The program stays in the sandbox, and starts as for that test
    #[arg(long, short, alias = "interactive")]
    keyboard: bool,
    /// With --keyboard: take the random numbers of this run of a test that has `repeat`
    #[arg(long, value_name = "N", default_value_t = 1, requires = "keyboard")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    round: u32,
}

pub(super) fn run(args: Args) -> Result<Outcome, Failure> {
    let loaded = args.setup.load(args.only.as_slice(), args.out.as_deref())?;
    let [submission] = loaded.submissions.as_slice() else {
        return Err(Failure::Input(format!(
            "`replay` takes one submission, not {}; pick one of a class with `--student ID`",
            loaded.submissions.len()
        )));
    };
    let test = chosen(&loaded.grader, &args)?;
    let prepared = PreparedSubmission::prepare(&loaded.grader, submission);
    match args.keyboard {
        true => hand_over(&loaded.grader, &prepared, test, args.round - 1),
        false => rerun(&loaded, &prepared, test, args.setup.seed),
    }
}

fn chosen<'a>(grader: &'a Grader, args: &Args) -> Result<&'a Test, Failure> {
    let tests = &grader.assignment.tests;
    let runs =
        |test: &&Test| !matches!(test.action, Action::Source(_)) && !test.action.uses_framework();
    let found = match &args.only {
        Some(id) => tests.iter().find(|test| test.id == *id),
        None if args.keyboard => {
            tests.iter().filter(runs).min_by_key(|test| (test.call.is_some(), test.manual))
        }
        None => tests.first().filter(|_| tests.len() == 1),
    };
    let test = found.ok_or_else(|| {
        let ids: Vec<_> = tests.iter().map(|test| test.id.as_str()).collect();
        Failure::Input(format!("name a test with `--only`; the tests are {}", ids.join(", ")))
    })?;
    if args.keyboard && !runs(&test) {
        return Err(Failure::Input(format!("the test `{}` runs no program to type to", test.id)));
    }
    if grader.is_left_out(test) {
        return Err(left_out(test));
    }
    Ok(test)
}

fn rerun(
    loaded: &Loaded,
    prepared: &PreparedSubmission,
    test: &Test,
    seed: u64,
) -> Result<Outcome, Failure> {
    let mut tests = drivers::run_whole(prepared, test);
    if tests.is_empty() {
        return Err(left_out(test));
    }
    for result in &mut tests {
        print(&screen(&std::mem::take(&mut result.transcript)))?;
        // Alone, an extension is a test like any other, whose failure is explained.
        result.extra_credit = false;
    }
    let submission = SubmissionResult {
        id: loaded.submissions[0].id.clone(),
        student: loaded.submissions[0].student.clone(),
        score: tests.iter().map(|it| (it.status != Status::Error).then_some(it.score)).sum(),
        max_score: tests.iter().map(|it| it.max_score).sum(),
        tests,
        ..SubmissionResult::default()
    };
    let results = Results {
        version: results::VERSION,
        assignment: loaded.grader.assignment.name.clone(),
        seed,
        submissions: vec![submission],
        ..Results::default()
    };
    print(&report::render(&results, Format::Text)?)?;
    Ok(super::report::outcome(&results))
}

/// Every line, with what was typed in «angle quotes», and a blank line after.
fn screen(transcript: &[Event]) -> String {
    let mut text = String::new();
    let end_line = |text: &mut String| {
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
    };
    for event in transcript {
        match event {
            Event::Output(printed) => text += printed,
            Event::Input(typed) => text += &format!("«{typed}»\n"),
            Event::Note(note) => {
                end_line(&mut text);
                text += &format!("({note})\n");
            }
        }
    }
    end_line(&mut text);
    let gap = if text.is_empty() { "" } else { "\n" };
    format!("{}{gap}", ci_log::plain(&printable(&text)))
}

fn hand_over(
    grader: &Grader,
    prepared: &PreparedSubmission,
    test: &Test,
    round: u32,
) -> Result<Outcome, Failure> {
    let mut keyboard = Keyboard::new(&print)?;
    let test_dir = prepared.test_dir(test).map_err(stopped)?;
    let (mut session, first) =
        drivers::begin(prepared, test, &test_dir, grader.seed(test, round)).map_err(stopped)?;
    if keyboard.is_terminal() {
        tell("playing", HOW_TO_PLAY);
    }
    let pace = match keyboard.is_terminal() {
        true if grader.host.has_virtual_clock() => Pace::Real,
        true => Pace::Think(std::time::Duration::ZERO),
        false => Pace::Think(test.think),
    };
    let game = keyboard.play(&mut session, first, pace)?;
    let last = &game.turns[game.inputs.len()];
    let failure = reason::failure(last);
    let ending = match (&failure, &last.phase) {
        (Some(reason), _) => reason.message.clone(),
        (_, Phase::Waiting) => "The program was still asking for input.".to_owned(),
        (_, Phase::Returned(outcomes)) => {
            format!("The function returned {}.", outcomes.first().map_or("", |it| &it.shown))
        }
        _ => format!("The program ended with exit code {}.", last.exit_code().unwrap_or(0)),
    };
    tell("note", &ci_log::plain(&ending));
    Ok(if failure.is_some() { Outcome::NotPassed } else { Outcome::Passed })
}

fn left_out(test: &Test) -> Failure {
    Failure::Input(format!("the test `{}` needs the source, so `--run` leaves it out", test.id))
}
