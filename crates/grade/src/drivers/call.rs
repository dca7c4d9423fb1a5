//! `call`: runs statements in a loaded program, and judges what they give.

use gradeline_console::clock::Seed;
use gradeline_console::language::{Cause, Language};
use gradeline_console::sandbox::TestDir;
use gradeline_console::session::call::{Call, Returned};
use gradeline_console::session::{Input, Phase, Session, Turn};
use gradeline_results::{Reason, ReasonKind};

use crate::assignment::{Exit, Test, Wanted};
use crate::dialogue::{CallResult, Captures, Expression, is_within};
use crate::prepare::PreparedSubmission;
use crate::reason::{Verdict, because, call_failure, our_fault, program_failure};
use crate::value::{Equality, Likeness, Value};

/// A longer value is cut in a sentence, and shown whole below it.
const MAX_SHOWN: usize = 80;

/// Loads the entry file and makes the call. The turn is that of the loading, if that failed.
pub(super) fn begin(
    prepared: &PreparedSubmission,
    test: &Test,
    test_dir: &TestDir,
    seed: Seed,
    call: Call,
) -> Verdict<(Session, Turn)> {
    let (mut session, mut turn) = prepared.load(test, test_dir, prepared.harness(test, seed)?)?;
    if turn.is_waiting() {
        turn = session.step(Input::Call(vec![call])).map_err(our_fault)?;
    }
    Ok((session, turn))
}

/// Whether a turn ended in the exception that `raises` asks for.
fn raises_as_wanted(test: &Test, turn: &Turn) -> bool {
    let Some(Wanted::Exception(wanted)) = &test.wanted else { return false };
    match &turn.phase {
        Phase::Exited(_) => wanted == "SystemExit",
        _ => turn.returned().is_some_and(|it| it.missing.is_none() && is_instance(it, wanted)),
    }
}

/// How the program must end. An exception that was expected has no exit code to judge.
pub(super) fn exit(test: &Test, turn: &Turn) -> Exit {
    let has_raised = turn.returned().is_some_and(|it| it.trace.is_some());
    let takes_any_code = test.exit == Exit::Code(0) && raises_as_wanted(test, turn);
    if has_raised || takes_any_code { Exit::Any } else { test.exit }
}

/// The class of the exception that ended a turn, or a thread during it.
pub(super) fn exception(turn: &Turn) -> Option<String> {
    let raised = turn.returned().and_then(|it| it.classes.first().cloned());
    let crash = || turn.crash().or_else(|| turn.unjoined.as_deref().cloned());
    raised.or_else(|| match (&turn.phase, crash()?.cause) {
        (Phase::Stopped(..), _) => None,
        (_, Cause::Exception { class, .. }) => Some(class),
        (_, Cause::Panic(_) | Cause::MaybeJoined(_)) => Some("panicked".to_owned()),
        _ => None,
    })
}

/// Why an `assert` failed. One that only names the value reads as `returns` does.
pub(super) fn failed_assert(assert: &Expression, captures: &Captures, why: String) -> Box<Reason> {
    let worded = captures.result().and_then(|CallResult { call, language, value, printed }| {
        let answer = Answer { call, language: *language, value: Some(value), printed };
        Some(answer.should_return(&assert.wanted_result(*language)?))
    });
    let reason = worded.unwrap_or_else(|| because(ReasonKind::Assertion, why));
    Box::new(Reason { kind: ReasonKind::Assertion, ..*reason })
}

/// Whether the call raised this class of exception, or a subclass of it.
pub(crate) fn is_instance(returned: &Returned, class: &str) -> bool {
    let name = |class: &str| class.rsplit("::").next().map(str::to_owned);
    // Python's other name for it is not among its classes.
    let class = if class == "IOError" && returned.classes.iter().any(|it| it == "OSError") {
        "OSError"
    } else {
        class
    };
    returned.classes.iter().any(|it| name(it) == name(class))
}

/// The crash or limit that ended a turn, unless it is the exception that the test asks for.
pub(super) fn failure(test: &Test, turn: &Turn) -> Option<Box<Reason>> {
    let Some(returned) = turn.returned() else { return program_failure(turn) };
    let Some(crash) = call_failure(returned).filter(|_| !raises_as_wanted(test, turn)) else {
        return program_failure(turn);
    };
    let (Some(call), Some(wanted)) = (&test.call, &test.wanted) else { return Some(crash) };
    let language = test.language()?;
    let wanted = match wanted {
        Wanted::Value { value, .. } => format!("return {}", cut(&value.source(language))),
        Wanted::Exception(class) => format!("raise {class}"),
    };
    Some(with_what_was_wanted(crash, call, &wanted, returned))
}

/// Says of an ordinary exception what the call should have done instead.
pub(crate) fn with_what_was_wanted(
    mut crash: Box<Reason>,
    call: &str,
    wanted: &str,
    returned: &Returned,
) -> Box<Reason> {
    if let Some(raised) = crash.message.strip_prefix("The program crashed with ")
        && returned.missing.is_none()
    {
        crash.message = format!("{} should {wanted}, but raised {raised}", subject(call));
    }
    crash
}

/// Shows an exception on the screen as the interpreter would, for a dialogue that spells it out.
pub(super) fn with_traceback(test: &Test, mut turn: Turn) -> Turn {
    if let Some(trace) = turn.returned().and_then(|it| it.trace.clone())
        && test.wanted.is_none()
    {
        turn.text += &trace;
    }
    turn
}

/// Judges `returns` or `raises` by the last turn, and gives `result` its value.
pub(super) fn judge(test: &Test, turn: &Turn, printed: &str, captures: &mut Captures) -> Verdict {
    let Some(call) = &test.call else { return Ok(()) };
    let language = test.language().unwrap_or(Language::Python);
    let actual = turn.returned().map(value_of).transpose()?;
    let answer = Answer { call, language, value: actual.as_ref(), printed };
    match &test.wanted {
        Some(Wanted::Exception(class)) if !raises_as_wanted(test, turn) => {
            return Err(answer.should(&format!("raise {class}")));
        }
        Some(Wanted::Value { value, or_else }) => {
            let equality =
                Equality { language, tolerance: test.tolerance, forgives_rounding: false };
            let likeness = actual.as_ref().map(|it| equality.compare(value, it));
            match (likeness, or_else.as_ref().filter(|it| Some(*it) == actual.as_ref())) {
                (Some(Likeness::Same), _) | (_, Some(Value::Char(_))) => {}
                (_, Some(text)) => return Err(ambiguous(call, &text.source(language))),
                _ => return Err(answer.should_return(value)),
            }
        }
        _ => {}
    }
    let value = actual.unwrap_or(Value::Nothing);
    captures.set_result(CallResult {
        call: call.clone(),
        language,
        value,
        printed: printed.into(),
    });
    Ok(())
}

fn ambiguous(call: &str, text: &str) -> Box<Reason> {
    let bare = text.trim_matches('"');
    let message = format!(
        "{} returned the text {text}, and the test does not say whether it wants text: that is \
         written `returns: '{text}'`, and the value `returns: {bare}`",
        subject(call)
    );
    because(ReasonKind::NotObserved, message)
}

pub(crate) fn value_of(returned: &Returned) -> Verdict<Value> {
    Value::decode(&returned.value).ok_or_else(|| our_fault("the call's value can't be read"))
}

/// What a call did, to word a failure from.
pub(crate) struct Answer<'a> {
    pub call: &'a str,
    pub language: Language,
    /// `None` if it ended the program.
    pub value: Option<&'a Value>,
    pub printed: &'a str,
}

impl Answer<'_> {
    /// `wanted` is such as "raise ValueError".
    pub(crate) fn should(&self, wanted: &str) -> Box<Reason> {
        let did = match self.value {
            Some(value) => format!("returned {}", cut(&value.source(self.language))),
            None => "ended the program".to_owned(),
        };
        because(
            ReasonKind::WrongOutput,
            format!("{} should {wanted}, but {did}", subject(self.call)),
        )
    }

    pub(crate) fn should_return(&self, expected: &Value) -> Box<Reason> {
        let written = expected.source(self.language);
        let mut reason = self.should(&format!("return {}", cut(&written)));
        if let Some(hint) = self.hint(expected) {
            reason.message = format!("{}; {hint}.", reason.message.trim_end_matches('.'));
        }
        reason.actual = self.value.map(|value| value.source(self.language));
        reason.expected = reason.actual.is_some().then_some(written);
        reason
    }

    fn hint(&self, expected: &Value) -> Option<&'static str> {
        let plain = |value: &Value| match value {
            Value::Text(text) => text.clone(),
            _ => value.source(self.language),
        };
        Some(match (expected, self.value?) {
            (_, Value::Nothing) if shows(self.printed, expected, &plain(expected)) => {
                "it printed the answer instead"
            }
            (Value::Int(_) | Value::Float(_), Value::Text(text)) if *text == plain(expected) => {
                "that is text, not a number"
            }
            (Value::Text(text), number @ Value::Int(_)) if *text == plain(number) => {
                "that is a number, not text"
            }
            (Value::Tuple(a), Value::List(b)) if a == b => "that is a list, not a tuple",
            (Value::List(a), Value::Tuple(b)) if a == b => "that is a tuple, not a list",
            _ => return None,
        })
    }
}

/// Whether printed text holds a value, with a float to as many decimals as `written` has.
fn shows(printed: &str, value: &Value, written: &str) -> bool {
    if value.as_float().is_none() {
        let bare = |text: &str| text.replace(['"', '\'', ' '], "");
        return !written.is_empty() && bare(printed).contains(&bare(written));
    }
    let decimals = written.split_once('.').map(|(_, decimals)| decimals.len().min(9) as i32);
    let last_digit = decimals.map_or(0.0, |count| 10_f64.powi(-count));
    let mut numbers = printed.split(|it: char| !it.is_ascii_digit() && !"-.".contains(it));
    numbers.any(|number| is_within(written, number.trim_end_matches('.'), last_digit))
}

/// How a sentence names a call: by its last line.
pub(crate) fn subject(call: &str) -> String {
    cut(call.trim().lines().last().unwrap_or_default().trim().trim_end_matches(';'))
}

pub(crate) fn cut(text: &str) -> String {
    match text.char_indices().nth(MAX_SHOWN) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
