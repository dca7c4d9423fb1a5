//! Holds one observation against what was claimed.

use super::program::{Ending, Observation, Step};
use crate::bank::{Effect, Kind, Raised};

/// Which of an observation's values is taken as shown, if any.
pub(super) type View = Option<usize>;

/// The views that a step's stored output may have been written in, the usual one first.
pub(super) fn views(step: &Step, first: &Observation) -> &'static [View] {
    match step.kind {
        Kind::Script | Kind::Prompt => &[None],
        Kind::Fence if first.printed.is_empty() => &[Some(0), None],
        Kind::Fence => &[None, Some(0)],
        Kind::Cell => &[Some(0), Some(1)],
    }
}

/// What a reader would have seen. An exception's message counts only where a lesson wrote it.
pub(super) fn effect(step: &Step, seen: &Observation, view: View) -> Effect {
    let mut effect = Effect::printing(&seen.printed);
    let value = view.and_then(|index| seen.values.get(index));
    match (step.kind, value) {
        (Kind::Fence, Some(value)) => effect.printed = Some(format!("{}{value}\n", seen.printed)),
        _ => effect.value = value.cloned(),
    }
    let raised = |name: &str, message| Some(Raised { name: name.to_owned(), message });
    effect.error = match &seen.ending {
        Ending::Raised(error) => raised(&error.name, error.is_own.then(|| error.message.clone())),
        Ending::Left if claims(step, "SystemExit") => raised("SystemExit", None),
        _ => None,
    };
    effect
}

/// Whether the step is said to raise this exception.
pub(super) fn claims(step: &Step, exception: &str) -> bool {
    let error = step.claim.as_ref().and_then(|claim| claim.error.as_ref());
    error.is_some_and(|error| class(step, error) == exception)
}

/// A traceback puts the module before the class.
fn class<'a>(step: &Step, error: &'a Raised) -> &'a str {
    let last = error.name.rsplit('.').next().filter(|_| step.kind != Kind::Script);
    last.unwrap_or(&error.name)
}

pub(super) fn holds(step: &Step, claim: &Effect, seen: &Observation, view: View) -> bool {
    let real = effect(step, seen, view);
    if seen.ending.is_fatal() {
        return false;
    }
    if let (None, Some(stored), Ending::Raised(error)) =
        (&claim.error, &claim.printed, &seen.ending)
    {
        // Lessons also show an exception's last line as if it were output.
        let shown = matches!(step.kind, Kind::Fence | Kind::Prompt)
            .then(|| Effect::ending_in_error(stored));
        let shown = shown.flatten().map(|claim| Step { claim: Some(claim), ..step.clone() });
        return shown.is_some_and(|step| {
            let claim = step.claim.as_ref().filter(|_| claims(&step, &error.name));
            claim.is_some_and(|claim| holds(&step, claim, seen, view))
        });
    }
    same_error(step, claim, &real) && same_printed(step, claim, &real) && same_value(claim, &real)
}

pub(super) fn same_error(step: &Step, claim: &Effect, real: &Effect) -> bool {
    let (Some(stored), Some(raised)) = (&claim.error, &real.error) else {
        return claim.error.is_none() && real.error.is_none();
    };
    let first_line = |message: &str| message.lines().next().unwrap_or_default().trim().to_owned();
    let messages = stored.message.as_deref().zip(raised.message.as_deref());
    class(step, stored) == raised.name
        && messages.is_none_or(|(stored, real)| fits(&first_line(stored), &first_line(real)))
}

pub(super) fn same_printed(step: &Step, claim: &Effect, real: &Effect) -> bool {
    let (Some(stored), Some(real)) = (&claim.printed, &real.printed) else { return true };
    if matches!(step.kind, Kind::Script | Kind::Cell) {
        let is_one_longer = |long: &str, short: &str| long.strip_suffix('\n') == Some(short);
        return stored == real || is_one_longer(stored, real) || is_one_longer(real, stored);
    }
    // A page does not show space at the end of a line, and editors take it away.
    let visible = |text: &str| match step.leeway.spacing {
        true => text.split_whitespace().collect::<Vec<_>>().join(" "),
        false => text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n"),
    };
    let (stored, real) = (visible(stored), visible(real));
    if step.leeway.ellipsis { fits(&stored, &real) } else { stored == real }
}

/// Jupyter breaks a long value after its commas.
pub(super) fn same_value(claim: &Effect, real: &Effect) -> bool {
    let (Some(stored), Some(real)) = (&claim.value, &real.value) else {
        return claim.value.is_none() && real.value.is_none();
    };
    let unbroken = |text: &str| text.split(",\n").map(str::trim).collect::<Vec<_>>().join(", ");
    unbroken(stored) == unbroken(real)
}

/// Whether `text` is `pattern`, with any text for each `...`.
fn fits(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split("...").collect::<Vec<_>>().into_iter();
    let Some(rest) = text.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    let rest = pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}
