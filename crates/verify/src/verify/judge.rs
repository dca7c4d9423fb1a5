//! Gives a step its status from the evidence. Pure: nothing here runs anything.

use std::sync::LazyLock;

use gradeline_console::limits::Limits;
use regex::Regex;

use super::compare::{self, View, claims, effect, holds};
use super::conditions::Factor;
use super::finding::{Status, Verdict};
use super::matching::{differs_only_in_numbers, resembles, visible};
use super::program::{Ending, Evidence, Exception, Limit, Observation, Step};
use super::{correction, wording};
use crate::bank::{Effect, Kind, Pairing};
use crate::patterns::pattern;

static GIVEN_ELSEWHERE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^name '(In|Out|_i?[0-9]+|__file__)'"));

static HOME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(/home/|/Users/|[A-Z]:\\+Users\\+)[\w.-]+"));

/// A comment on code that is meant not to end.
static ENDLESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i-u)#(?u:.)*(ctrl|control)[ +-]c\b|#(?u:.)*(forever|(infinite|endless) loop)")
});

/// It lists all that the author's session had defined, or changes the prompts that follow.
static OF_THE_SESSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(print\()?(dir|globals|locals|vars)\(\)\)?\s*$|^sys\.ps[12] *=[^=]")
});

/// What the system says in the sandbox, whichever library passes it on.
const NO_NETWORK: [&str; 4] = [
    "] Temporary failure in name resolution",
    "] Name or service not known",
    "] Network is unreachable",
    "] Connection refused",
];

pub(super) fn judge(step: &Step, evidence: &Evidence, limits: &Limits) -> Verdict {
    let Some(first) = evidence.runs.first() else {
        let verdict = Verdict::new(Status::Skipped, "it was not run");
        return Verdict { is_compared: false, is_unreached: step.is_part(), ..verdict };
    };
    if step.is_part() && first.values.is_empty() && first.ending == Ending::Finished {
        let verdict = Verdict::new(Status::Wrong, "the line that it is the output of never runs");
        let is_compared = step.pairing == Pairing::Certain;
        return Verdict { is_compared, is_unreached: true, ..verdict };
    }
    let verdict = against_claim(step, first, evidence, limits);
    let Some(doubt) = doubt(step, &verdict) else {
        return Verdict { is_compared: step.claim.is_some(), ..verdict };
    };
    let mut verdict = against_claim(&Step { claim: None, ..step.clone() }, first, evidence, limits);
    if verdict.status == Status::Ok {
        verdict.message = doubt.into();
    }
    Verdict { is_compared: false, ..verdict }
}

/// Why the text that failed may not be this code's output. A false alarm is worse than a block
/// left uncompared.
fn doubt(step: &Step, verdict: &Verdict) -> Option<&'static str> {
    let stored = step.claim.as_ref().filter(|_| verdict.status != Status::Ok)?;
    let real = verdict.actual.as_deref().filter(|_| verdict.status == Status::Wrong);
    let varies = matches!(verdict.status, Status::Nondeterministic | Status::EnvironmentDependent);
    match step.pairing {
        _ if step.leeway.varying && varies && !verdict.is_unfinished && !verdict.has_crashed => {
            Some("its output differs between runs or machines, and is taken as a sample")
        }
        _ if step.kind != Kind::Script && real.is_some() && OF_THE_SESSION.is_match(&step.code) => {
            Some("it shows the state of its author's session, and is taken as a sample")
        }
        Pairing::Certain => None,
        Pairing::Likely => real
            .filter(|it| it.trim().is_empty())
            .map(|_| "the code prints nothing, so the output below it must be that of other code"),
        Pairing::Plausible if real.is_some_and(|real| resembles(&stored.text(), real)) => None,
        Pairing::Possible if real.is_some_and(|real| is_miscounted(step, real)) => None,
        Pairing::Plausible | Pairing::Possible => Some(
            "the text below it is not its output, and may be a target for the reader or a sample",
        ),
    }
}

/// A plain comment that has all the words of the output was meant as that output.
fn is_miscounted(step: &Step, real: &str) -> bool {
    let stored = step.claim.as_ref().filter(|_| step.is_part());
    stored.is_some_and(|stored| differs_only_in_numbers(&stored.text(), real))
}

fn against_claim(
    step: &Step,
    first: &Observation,
    evidence: &Evidence,
    limits: &Limits,
) -> Verdict {
    if let Some(limit) = limit(step, evidence) {
        let is_endless = claims(step, "KeyboardInterrupt") || ENDLESS.is_match(&step.code);
        if is_endless && step.kind != Kind::Script {
            let verdict = Verdict::new(Status::Skipped, "it is meant to run until it is stopped");
            return Verdict { is_unfinished: true, ..verdict };
        }
        return Verdict::new(Status::Limit, wording::limit(limit, limits));
    }
    if let Some((status, message)) = lack(step, evidence) {
        return Verdict { is_unfinished: true, ..Verdict::new(status, message) };
    }
    let undefined = first.ending.exception("NameError").filter(|_| !claims(step, "NameError"));
    let undefined = undefined.and_then(|error| error.message.split('\'').nth(1)).map(str::to_owned);
    let has_crashed = !matches!(first.ending, Ending::Finished | Ending::Left);
    let Some(claim) = &step.claim else {
        let none = Effect::default();
        let verdict = match has_crashed {
            true => {
                Verdict::new(Status::Wrong, wording::difference(step, &none, &none, &first.ending))
            }
            false => Verdict::new(Status::Ok, "it shows no output"),
        };
        return Verdict { undefined, has_crashed, ..verdict };
    };
    let view = view(step, claim, evidence);
    let actual = Some(shown(step, first, view));
    if passes(step, evidence) {
        let real = Some(in_full(step, first, view));
        return Verdict { actual, real, ..Verdict::new(Status::Ok, "") };
    }
    if let Some(pair) = differing(step, &evidence.runs, view) {
        let cause = cause(step, evidence, view);
        let pair = cause.map_or(pair, |(_, pair)| pair);
        let outputs = pair.map(|seen| in_full(step, seen, view).text());
        let factor = cause.map(|(factor, _)| factor);
        let status = match factor {
            Some(factor) if factor.is_environment() => Status::EnvironmentDependent,
            _ => Status::Nondeterministic,
        };
        let message =
            wording::cause(factor, &step.code, &outputs).to_owned() + &advice(step, evidence);
        let has_crashed = has_crashed && claim.error.is_none() && step.leeway.varying;
        let outputs = outputs.into();
        return Verdict { actual, outputs, has_crashed, ..Verdict::new(status, message) };
    }
    let real = in_full(step, first, view);
    if step.kind != Kind::Script && !has_crashed && shows_other_home(claim, &real) {
        let message = "the stored output shows the home folder of its author";
        let outputs = vec![claim.text(), real.text()];
        return Verdict { actual, outputs, ..Verdict::new(Status::EnvironmentDependent, message) };
    }
    let message = wording::difference(step, claim, &real, &first.ending);
    let message = message + &advice(step, evidence);
    let has_crashed = has_crashed
        && claim
            .error
            .as_ref()
            .is_none_or(|_| real.error.as_ref().is_none_or(|it| !claims(step, &it.name)));
    let mut verdict =
        Verdict { actual, undefined, has_crashed, ..Verdict::new(Status::Wrong, message) };
    correction::offer(&mut verdict, step, claim, &real, first, view);
    verdict.real = (!first.ending.is_fatal()).then_some(real);
    verdict
}

/// A folder that is in the real output too comes from the code, and not from the machine.
fn shows_other_home(claim: &Effect, real: &Effect) -> bool {
    let (stored, real) = (claim.text(), real.text());
    HOME.find(&stored).is_some_and(|home| !real.contains(home.as_str()) && real.contains('/'))
}

/// The option with which a lesson's output would hold, if there is one.
fn advice(step: &Step, evidence: &Evidence) -> String {
    let options =
        ["ELLIPSIS", "NORMALIZE_WHITESPACE", "IGNORE_ADDRESSES", "IGNORE_SET_ORDER", "FLOAT_CMP"];
    let helps = |option: &&&str| {
        step.kind != Kind::Script
            && passes(&Step { leeway: step.leeway.with(option), ..step.clone() }, evidence)
    };
    options.iter().find(helps).map(|option| wording::advice(option)).unwrap_or_default()
}

/// Every run bears out the claim, and they all look alike where the claim is silent.
pub(super) fn passes(step: &Step, evidence: &Evidence) -> bool {
    let Some(claim) = &step.claim else { return true };
    let view = view(step, claim, evidence);
    evidence.runs.iter().all(|seen| holds(step, claim, seen, view))
        && (step.kind != Kind::Script || differing(step, &evidence.runs, view).is_none())
}

/// More runs could not change the status.
pub(super) fn is_settled(step: &Step, evidence: &Evidence) -> bool {
    step.claim.is_none()
        || limit(step, evidence).is_some()
        || lack(step, evidence).is_some()
        || step.pairing == Pairing::Possible
            && !passes(step, evidence)
            && !evidence.runs.iter().flat_map(|it| &it.values).any(|it| is_miscounted(step, it))
}

/// The runs differ, and no trial has shown why.
pub(super) fn is_unexplained(step: &Step, evidence: &Evidence) -> bool {
    let Some(claim) = step.claim.as_ref().filter(|_| evidence.runs.len() > 1) else { return false };
    let view = view(step, claim, evidence);
    !is_settled(step, evidence)
        && step.pairing != Pairing::Plausible
        && !passes(step, evidence)
        && differing(step, &evidence.runs, view).is_some()
        && cause(step, evidence, view).is_none()
}

fn limit(step: &Step, evidence: &Evidence) -> Option<Limit> {
    evidence.runs.iter().find_map(|seen| match &seen.ending {
        Ending::Limit(limit) => Some(*limit),
        Ending::Raised(error) if error.message == "[Errno 27] File too large" => Some(Limit::Disk),
        // NumPy raises a subclass.
        Ending::Raised(error) if error.name.ends_with("MemoryError") && !error.is_own => {
            (!claims(step, &error.name)).then_some(Limit::Memory)
        }
        _ => None,
    })
}

/// The code needs something that is not here, and was not meant to show that.
fn lack(step: &Step, evidence: &Evidence) -> Option<(Status, String)> {
    let first = evidence.runs.first()?;
    let Ending::Raised(Exception { name, message, .. }) = &first.ending else { return None };
    if claims(step, name)
        || step.claim.as_ref().is_some_and(|claim| holds(step, claim, first, None))
    {
        return None;
    }
    match name.as_str() {
        "ModuleNotFoundError" => {
            let message = format!("{message}; install it, or name another Python with --python");
            Some((Status::MissingModule, message))
        }
        _ if step.kind == Kind::Script => None,
        "FileNotFoundError" => {
            let message =
                format!("it needs a file that is not in its folder, nor in --data: {message}");
            Some((Status::EnvironmentDependent, message))
        }
        _ if NO_NETWORK.iter().any(|words| message.contains(words)) => {
            Some((Status::EnvironmentDependent, format!("it needs the network: {message}")))
        }
        "NameError" if GIVEN_ELSEWHERE.is_match(message) => Some((
            Status::Skipped,
            format!("it needs IPython's history, or to be a script: {message}"),
        )),
        "NameError" if message.starts_with("name 'getfixture'") => {
            Some((Status::Skipped, "it needs one of pytest's fixtures".into()))
        }
        "Error" if message == "unsupported locale setting" => {
            Some((Status::Skipped, "it needs a locale that is not installed".into()))
        }
        "EOFError" if message == "EOF when reading a line" => {
            Some((Status::Skipped, "it waits for someone to type".into()))
        }
        _ => None,
    }
}

/// The view that the claim was most likely written in.
fn view(step: &Step, claim: &Effect, evidence: &Evidence) -> View {
    let first = evidence.runs.first()?;
    let views = compare::views(step, first);
    let agreeing =
        |view: &&View| evidence.runs.iter().filter(|seen| holds(step, claim, seen, **view)).count();
    // The last of equals is taken, so the usual view goes last.
    views.iter().rev().max_by_key(agreeing).copied().flatten()
}

fn differing<'a>(step: &Step, runs: &'a [Observation], view: View) -> Option<[&'a Observation; 2]> {
    let look = |seen: &Observation| {
        let mut effect = effect(step, seen, view);
        if step.kind != Kind::Script {
            for text in [&mut effect.printed, &mut effect.value].into_iter().flatten() {
                *text = visible(&step.ignored.removed_from(text), step.leeway);
            }
        }
        (effect, Some(seen.ending.clone()).filter(Ending::is_fatal))
    };
    let mut complete = runs.iter().filter(|seen| !matches!(seen.ending, Ending::Limit(_)));
    let first = complete.next()?;
    Some([first, complete.find(|other| look(other) != look(first))?])
}

fn cause<'a>(
    step: &Step,
    evidence: &'a Evidence,
    view: View,
) -> Option<(Factor, [&'a Observation; 2])> {
    evidence.trials.iter().find_map(|(factor, runs)| Some((*factor, differing(step, runs, view)?)))
}

/// With the exception's message, whoever wrote it. A bank stores none.
fn in_full(step: &Step, seen: &Observation, view: View) -> Effect {
    let mut effect = effect(step, seen, view);
    if let (Some(error), Ending::Raised(exception)) = (&mut effect.error, &seen.ending) {
        error.message = (step.kind != Kind::Script).then(|| exception.message.clone());
    }
    effect
}

/// The real output, in the form of the stored one.
fn shown(step: &Step, seen: &Observation, view: View) -> String {
    let mut real = in_full(step, seen, view);
    if real.error.is_some() && step.claim.as_ref().is_some_and(|claim| claim.printed.is_none()) {
        real.printed = None;
    }
    real.text()
}
