//! Makes every call of a student's program, and reports the simplest on which it differs.

use gradeline_results::{Event, Reason, ReasonKind};
use gradeline_text::yaml::quoted;

use super::runner::{Done, Ending, Runner};
use super::{Case, Cases, Gives, command, equality, language};
use crate::assignment::{Compare, RunInput, Test};
use crate::compare::console::answers::Comparison;
use crate::compare::console::literals::Literals;
use crate::compare::console::play::Recording;
use crate::compare::model;
use crate::compare::tally::{MAX_RUNAWAYS, Tally, ran_away};
use crate::dialogue::{Captures, Matching, Names, Order, Pattern, write};
use crate::drivers::TestRun;
use crate::drivers::call::{Answer, cut, is_instance, subject, value_of, with_what_was_wanted};
use crate::drivers::dialogue::wrong_output;
use crate::outcome::Outcome;
use crate::reason::{Verdict, because, call_failure, our_fault};
use crate::value::Likeness;

/// A program whose calls are each within the limits, but use them up this often, is left to a person.
const MAX_EXHAUSTED: usize = 6;
const MAX_KEPT_BYTES: usize = 32 << 10;

/// What a student's program did on one case.
struct Judged {
    reason: Option<Box<Reason>>,
    printed: String,
}

pub(in crate::compare) fn judge(run: TestRun, compare: &Compare, cases: &Cases) -> Outcome {
    match judge_each(run, compare, cases) {
        Ok(judged) => conclude(run, compare, &cases.calls, judged),
        Err(reason) => Outcome::failed(reason),
    }
}

fn judge_each(run: TestRun, compare: &Compare, cases: &Cases) -> Verdict<Vec<Judged>> {
    let mut runner = Runner::new(run.prepared, run.test, run.seed());
    runner.expect(&Vec::from_iter(cases.calls.iter().map(|it| it.call.clone())))?;
    let (mut judged, mut runaways) = (Vec::new(), 0);
    for case in &cases.calls {
        let mut done = runner.call(&case.call)?;
        let mut reason = check(run.test, compare, case, &done).err();
        if let Some(error) = reason.take_if(|it| it.kind.is_error()) {
            return Err(error);
        }
        let has_ended = reason.is_some() && !matches!(done.ending, Ending::Returned(_));
        let is_runaway = reason.as_ref().is_some_and(|it| ran_away(it.kind));
        if let Some(reason) = reason.as_mut().filter(|_| case.is_convention) {
            reason.kind = ReasonKind::NotObserved;
            reason.message += " No example has an empty argument, so a person has to look.";
        }
        runaways += if compare.partial {
            usize::from(is_runaway)
        } else {
            usize::from(has_ended) * MAX_RUNAWAYS
        };
        if runner.exhausted > MAX_EXHAUSTED && reason.is_none() {
            let message =
                "The calls so far are right, but take too much time or memory to make the rest";
            (reason, runaways) = (Some(because(ReasonKind::NotObserved, message)), MAX_RUNAWAYS);
        }
        done.printed.truncate(done.printed.floor_char_boundary(MAX_KEPT_BYTES));
        judged.push(Judged { reason, printed: done.printed });
        if runaways >= MAX_RUNAWAYS {
            break;
        }
    }
    if compare.wording.is_none() {
        check_printed_answers(run, cases, &mut judged);
    }
    Ok(judged)
}

fn check(test: &Test, compare: &Compare, case: &Case, done: &Done) -> Verdict {
    check_value(test, case, done).map_err(as_difference)?;
    let Some(mode) = compare.wording else { return Ok(()) };
    let notation: Vec<_> = case.printed.split('\n').map(write::output).collect();
    let pattern = Pattern::parse(&notation.join("\n"), &mut Names::new())
        .map_err(|_| our_fault("what the model prints can't be read as a pattern"))?;
    let what = format!("what {} prints", subject(&case.call));
    let verdict = pattern.judge(
        &done.printed,
        &what,
        Matching { mode, ..test.matching() },
        &mut Captures::default(),
    );
    verdict.map_err(|mismatch| as_difference(wrong_output(mismatch)))
}

fn as_difference(mut reason: Box<Reason>) -> Box<Reason> {
    if matches!(reason.kind, ReasonKind::WrongOutput | ReasonKind::Crashed) {
        reason.kind = ReasonKind::DiffersFromModel;
    }
    reason
}

fn check_value(test: &Test, case: &Case, done: &Done) -> Verdict {
    let (call, language, expected) = (case.call.as_str(), language(test), case.value());
    let wanted = match (&case.gives, &expected) {
        (Gives::Exception(class), _) => format!("raise {class}"),
        (_, Some(value)) => format!("return {}", cut(&value.source(language))),
        _ => "end the program".to_owned(),
    };
    let actual = match (&done.ending, &case.gives) {
        (Ending::Failed(reason), _) => {
            let message = format!(
                "{} should {wanted}, but did not finish. {}",
                subject(call),
                reason.message
            );
            return Err(Box::new(Reason { message, ..(**reason).clone() }));
        }
        (Ending::Exited, Gives::Exit) => return Ok(()),
        (Ending::Exited, _) => None,
        (Ending::Returned(it), Gives::Exception(class))
            if it.missing.is_none() && is_instance(it, class) =>
        {
            return Ok(());
        }
        (Ending::Returned(it), _) => match call_failure(it) {
            Some(crash) => return Err(with_what_was_wanted(crash, call, &wanted, it)),
            None => Some(value_of(it)?),
        },
    };
    let answer = Answer { call, language, value: actual.as_ref(), printed: &done.printed };
    let Some((expected, actual)) = expected.as_ref().zip(actual.as_ref()) else {
        return Err(answer.should(&wanted));
    };
    match equality(test).compare(expected, actual) {
        Likeness::Same => Ok(()),
        Likeness::Different => Err(answer.should_return(expected)),
        Likeness::Unknown => {
            let message = format!(
                "{} returns an object with other fields than the model's, so they can't be compared",
                subject(call)
            );
            Err(Box::new(Reason {
                kind: ReasonKind::NotObserved,
                message: message + ".",
                ..*answer.should_return(expected)
            }))
        }
    }
}

/// Where the model prints, the answers in it count and the wording does not. Each function is
/// judged apart, since two may well use the same words.
fn check_printed_answers(run: TestRun, cases: &Cases, judged: &mut [Judged]) {
    let TestRun { prepared, test, .. } = run;
    let recording = |case: &Case, printed: &str| Recording {
        input: RunInput { args: arguments(&case.call), lines: Vec::new() },
        turns: vec![printed.to_owned()],
        exit_code: Some(0),
        ..Recording::default()
    };
    let function =
        |at: &usize| subject(&cases.calls[*at].call).split('(').next().map(str::to_owned);
    let mut places: Vec<_> = (0..judged.len()).collect();
    places.sort_by_cached_key(function);
    for group in places.chunk_by(|a, b| function(a) == function(b)) {
        if group.iter().all(|&at| cases.calls[at].printed.trim().is_empty()) {
            continue;
        }
        let ours = |&at: &usize| recording(&cases.calls[at], &cases.calls[at].printed);
        let theirs = |&at: &usize| {
            judged[at].reason.is_none().then(|| recording(&cases.calls[at], &judged[at].printed))
        };
        let sources = model::sources_of(prepared.submission);
        let comparison = Comparison {
            model: &Vec::from_iter(group.iter().map(ours)),
            student: &Vec::from_iter(group.iter().map(theirs)),
            model_words: &cases.vocabulary,
            student_words: &Literals::of(&sources).vocabulary(),
            tolerance: test.tolerance,
            any_order: test.order == Order::Any,
            any_exit: true,
        };
        for (place, mut reason) in comparison.differences() {
            let (case, judged) = (&cases.calls[group[place]], &mut judged[group[place]]);
            reason.message = format!("For {}, {}", subject(&case.call), reason.message);
            (reason.expected, reason.actual) =
                (Some(case.printed.clone()), Some(judged.printed.clone()));
            judged.reason.get_or_insert(reason);
        }
    }
}

/// What a call gives its function, as if it were typed.
fn arguments(call: &str) -> Vec<String> {
    let inside = call.split_once('(').map_or("", |(_, rest)| rest);
    let parts = inside.split(|it| "()[]{},:\"'".contains(it)).map(str::trim);
    parts.filter(|it| !it.is_empty()).map(str::to_owned).collect()
}

fn conclude(run: TestRun, compare: &Compare, cases: &[Case], mut judged: Vec<Judged>) -> Outcome {
    let reasons: Vec<_> = judged.iter().map(|it| it.reason.as_deref()).collect();
    let tally = Tally::of(compare, cases.len(), &reasons, |at| quoted(&cases[at].call));
    let Some(first) = tally.shown else {
        let note = format!("All {} calls agree with the model solution.", cases.len());
        let transcript = vec![Event::Note(note)];
        return Outcome { cases: Some(tally.cases), transcript, ..Outcome::default() };
    };
    let Judged { mut reason, printed } = judged.swap_remove(first);
    let mut calls = vec![cases[first].call.as_str()];
    if let Some(reason) = &mut reason {
        if let Some(earlier) = calls_that_spoil(run, compare, &cases[..=first], reason) {
            reason.message +=
                " It is right as the first call, so something is kept from one call to the next.";
            calls = earlier.iter().map(|it| it.call.as_str()).collect();
        }
        let entry = run.test.source_file().map(|name| run.prepared.entry(&name).unwrap_or(name));
        let command =
            entry.and_then(|entry| command::to_repeat(&calls, &entry, language(run.test)));
        let lines: Vec<_> = reason
            .detail
            .take()
            .into_iter()
            .chain(command.map(|it| format!("To see it yourself: {it}")))
            .collect();
        reason.detail = Some(lines.join("\n"));
    }
    let mut transcript: Vec<_> =
        calls.iter().map(|call| Event::Note(format!("Calling {call}"))).collect();
    transcript.extend((!printed.is_empty()).then_some(Event::Output(printed)));
    Outcome {
        reason,
        transcript,
        credit: tally.credit,
        cases: Some(tally.cases),
        ..Outcome::default()
    }
}

/// If the last of `cases` is right by itself, the fewest calls up to it that make it wrong.
fn calls_that_spoil<'a>(
    run: TestRun,
    compare: &Compare,
    cases: &'a [Case],
    reason: &Reason,
) -> Option<&'a [Case]> {
    let is_right_after = |cases: &[Case]| {
        let mut runner = Runner::new(run.prepared, run.test, run.seed());
        let verdicts = cases.iter().map(|it| check(run.test, compare, it, &runner.call(&it.call)?));
        verdicts.fold(false, |_, verdict| verdict.is_ok())
    };
    let last = cases.len() - 1;
    let is_about_the_value = reason.kind == ReasonKind::DiffersFromModel
        && (compare.wording.is_some() || cases[last].printed.is_empty());
    if last == 0 || !is_about_the_value || !is_right_after(&cases[last..]) {
        return None;
    }
    Some(if is_right_after(&cases[last - 1..]) { cases } else { &cases[last - 1..] })
}
