//! Plays a student's program on every case, and reports the simplest on which it differs.

use gradeline_results::{Reason, ReasonKind};

use super::Cases;
use super::ahead::PlayedAhead;
use super::answers::{self, Comparison};
use super::literals::Literals;
use super::play::{self, AddedPrompts, END_OF_INPUT, Recording};
use crate::assignment::{Compare, Created, Exit, RunInput, Test};
use crate::compare::model;
use crate::compare::tally::{MAX_RUNAWAYS, Tally, distance, ran_away};
use crate::dialogue::{Dialogue, Names, Order, Pattern, write};
use crate::drivers::{self, TestRun};
use crate::outcome::Outcome;
use crate::prepare::command;
use crate::reason::{because, our_fault};

pub(in crate::compare) fn judge(run: TestRun, compare: &Compare, cases: &Cases) -> Outcome {
    let added = AddedPrompts::default();
    let first = attempt(run, compare, cases, &added);
    if first.reason.is_none() || !added.were_seen.get() {
        return first;
    }
    let second = attempt(run, compare, cases, &AddedPrompts { are_answered: true, ..added });
    if distance(&second) < distance(&first) { second } else { first }
}

fn attempt(run: TestRun, compare: &Compare, cases: &Cases, added: &AddedPrompts) -> Outcome {
    let runs = &cases.runs;
    let must_stop = ends_with_a_signal_to_stop(runs);
    let (mut outcomes, mut played, mut runaways) = (Vec::new(), vec![None; runs.len()], 0);
    let are_answered = added.are_answered;
    let play = |case: &&Recording| {
        let own = AddedPrompts { are_answered, ..AddedPrompts::default() };
        let (outcome, theirs) = play_case(run, compare, case, (must_stop, &own));
        (outcome, theirs, own.were_seen.get())
    };
    let may_be_last = |(outcome, ..): &(Outcome, _, _)| {
        outcome.reason.as_ref().is_some_and(|it| stops_every_case(it.kind) || ran_away(it.kind))
    };
    let due: Vec<_> = runs.iter().step_by(compare.step).collect();
    let mut in_order = PlayedAhead::new(run.prepared, &due, play, may_be_last);
    for (at, played) in played.iter_mut().enumerate() {
        let found = at.is_multiple_of(compare.step).then(|| in_order.next()).flatten();
        let (outcome, theirs, saw_prompts) = found.unwrap_or_default();
        added.were_seen.set(added.were_seen.get() || saw_prompts);
        *played = theirs;
        let kind = outcome.reason.as_ref().map(|reason| reason.kind);
        if kind.is_some_and(stops_every_case) {
            return outcome;
        }
        if kind.is_some_and(ran_away) {
            runaways += if compare.partial { 1 } else { MAX_RUNAWAYS };
        }
        outcomes.push(outcome);
        if runaways >= MAX_RUNAWAYS {
            break;
        }
    }
    let sources = model::sources_of(run.prepared.submission);
    let comparison = Comparison {
        model: runs,
        student: &played,
        model_words: &cases.vocabulary,
        student_words: &Literals::of(&sources).vocabulary(),
        tolerance: run.test.tolerance,
        any_order: run.test.order == Order::Any,
        any_exit: run.test.exit == Exit::Any,
    };
    for (case, reason) in comparison.differences() {
        outcomes[case].reason.get_or_insert(reason);
    }
    conclude(run, compare, runs, outcomes)
}

fn play_case(
    run: TestRun,
    compare: &Compare,
    case: &Recording,
    rules: (bool, &AddedPrompts),
) -> (Outcome, Option<Recording>) {
    let mut theirs = None;
    let mut outcome = match compare.wording {
        Some(_) => word_for_word(run, case),
        None => Outcome::of(|outcome| {
            theirs = Some(play::student(run.prepared, run.test, case, rules, outcome)?);
            Ok(())
        }),
    };
    // A hundred transcripts of an endless loop would be a lot to hold.
    outcome.transcript = crate::transcript::clip(outcome.transcript, 16 << 10);
    (outcome, theirs)
}

fn conclude(
    run: TestRun,
    compare: &Compare,
    runs: &[Recording],
    mut outcomes: Vec<Outcome>,
) -> Outcome {
    let reasons: Vec<_> = outcomes.iter().map(|it| it.reason.as_deref()).collect();
    let tally = Tally::of(compare, runs.len(), &reasons, |at| runs[at].input.written());
    let Some(first) = tally.shown else {
        return Outcome { cases: Some(tally.cases), ..outcomes.pop().unwrap_or_default() };
    };
    let mut outcome = outcome_of_failure(run, &runs[first].input, outcomes.swap_remove(first));
    if let Some(reason) = outcome.reason.as_mut().filter(|it| it.expected.is_none()) {
        let theirs = crate::transcript::screen(&outcome.transcript);
        (reason.expected, reason.actual) = (Some(runs[first].screen()), Some(theirs));
    }
    Outcome { credit: tally.credit, cases: Some(tally.cases), ..outcome }
}

/// Adds the input, and a command that shows the failure without gradeline.
fn outcome_of_failure(run: TestRun, input: &RunInput, mut outcome: Outcome) -> Outcome {
    let Some(reason) = &mut outcome.reason else { return outcome };
    let mut letters = reason.message.chars();
    let rest: String =
        letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect();
    reason.message = format!("{}, {rest}", described(input));
    if let Ok(start) = run.prepared.program(run.test, &input.args, run.seed()) {
        let lines = input.lines.iter().map(String::as_str).filter(|it| *it != END_OF_INPUT);
        let typed = shlex::try_join(lines).unwrap_or_default();
        let layout = play::unended_line(run.test, input)
            .map_or("%s\\n".to_owned(), |earlier| "%s\\n".repeat(earlier) + "%s");
        let pipe =
            if typed.is_empty() { String::new() } else { format!("printf '{layout}' {typed} | ") };
        let command = format!("To see it yourself: {pipe}{}", command::shown(&start.words));
        reason.detail =
            Some(reason.detail.take().map_or(command.clone(), |it| format!("{it}\n{command}")));
    }
    outcome
}

fn described(RunInput { args, lines }: &RunInput) -> String {
    const MOST: usize = 8;
    let list = |texts: &[String]| {
        let quoted: Vec<_> =
            texts.iter().take(MOST).map(|it| format!("\"{}\"", answers::shortened(it))).collect();
        quoted.join(", ") + if texts.len() > MOST { ", …" } else { "" }
    };
    match (args.is_empty(), lines.is_empty()) {
        (true, true) => "With no input".to_owned(),
        (true, false) => format!("With the input {}", list(lines)),
        (false, true) => format!("With the arguments {}", list(args)),
        (false, false) => {
            format!("With the arguments {} and the input {}", list(args), list(lines))
        }
    }
}

/// Whether the fault is not one of a single case, so that no other is worth running.
fn stops_every_case(kind: ReasonKind) -> bool {
    use ReasonKind::*;
    kind.is_error()
        || kind.is_unobserved()
        || matches!(kind, BuildFailed | SyntaxError | MissingFile)
}

/// Whether runs of many lengths mostly end in one line, such as `0` or `quit`.
fn ends_with_a_signal_to_stop(runs: &[Recording]) -> bool {
    let lines = || runs.iter().map(|run| &run.input.lines);
    let is_common =
        |line: Option<&String>| lines().filter(|it| it.last() == line).count() * 2 > runs.len();
    lines().any(|it| it.len() != runs[0].input.lines.len())
        && lines().any(|it| is_common(it.last()))
}

/// Under `match`, a case is the dialogue that the model had.
fn word_for_word(run: TestRun, case: &Recording) -> Outcome {
    let notation = |text: &str| text.split('\n').map(write::output).collect::<Vec<_>>().join("\n");
    let mut source = notation(&case.turns[0]);
    for (line, turn) in case.input.lines.iter().zip(&case.turns[1..]) {
        let is_key = matches!(line.as_str(), END_OF_INPUT | "^C");
        source += &if is_key { format!("<<{line}>>") } else { write::input(line) };
        source +=
            &format!("\n{}", notation(turn.strip_prefix('\n').filter(|_| is_key).unwrap_or(turn)));
    }
    let Ok(mut dialogue) = Dialogue::parse(&source, &mut Names::new()) else {
        return Outcome::failed(our_fault("what the model prints can't be read as a dialogue"));
    };
    if let Some(at) = play::unended_line(run.test, &case.input) {
        dialogue.leave_out_enter(at);
    }
    let file = |(name, text): (&String, &String)| Created {
        name: name.clone(),
        expected: Pattern::parse(&notation(text), &mut Names::new()).ok(),
    };
    let test = &Test {
        args: [run.test.args.clone(), case.input.args.clone()].concat(),
        exit: if run.test.exit == Exit::Any {
            Exit::Any
        } else {
            case.exit_code.map_or(Exit::Waiting, Exit::Code)
        },
        creates: case.files.iter().map(file).collect(),
        ..run.test.clone()
    };
    let mut outcome = drivers::dialogue::run(TestRun { test, round: 0, ..run }, &dialogue);
    if let Some(reason) = &mut outcome.reason {
        use ReasonKind::*;
        let is_about_a_file = reason.kind == MissingFile && !outcome.transcript.is_empty();
        if is_about_a_file
            || matches!(reason.kind, WrongOutput | UnexpectedInput | ExitedEarly | ExitCode)
        {
            let message = reason.message.replace("the dialogue has", "the model takes");
            **reason = Reason {
                expected: reason.expected.take(),
                actual: reason.actual.take(),
                ..*because(DiffersFromModel, message)
            };
        }
    }
    outcome
}
