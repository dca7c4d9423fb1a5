//! Holds one observation against what was claimed.

use super::matching::{is_abridged, same_comment, same_text, without_comment_marks};
use super::program::{Ending, Observation, Step};
use crate::bank::{Effect, Kind, Leeway, Raised, comment};

/// Which of an observation's values is taken as shown, if any.
pub(super) type View = Option<usize>;

/// The views that a step's stored output may have been written in, the usual one first.
pub(super) fn views(step: &Step, first: &Observation) -> &'static [View] {
    match step.kind {
        Kind::Script | Kind::Prompt | Kind::Prepare => &[None],
        Kind::Fence if first.printed.is_empty() => &[Some(0), None, Some(1)],
        Kind::Fence => &[None, Some(0), Some(1)],
        Kind::Part { .. } => &[Some(0), Some(1), Some(2)],
        Kind::Cell => &[Some(0), Some(1)],
    }
}

/// What a reader would have seen. An exception's message counts unless Python worded it.
pub(super) fn effect(step: &Step, seen: &Observation, view: View) -> Effect {
    let mut effect = Effect::printing(&seen.printed);
    let value = view.and_then(|index| seen.values.get(index));
    match (step.kind, value) {
        (Kind::Fence, Some(value)) => effect.printed = Some(format!("{}{value}\n", seen.printed)),
        (Kind::Part { .. }, value) => effect.printed = Some(value.cloned().unwrap_or_default()),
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
    let mut real = effect(step, seen, view);
    if seen.ending.is_fatal() {
        return false;
    }
    if let (None, Some(stored), Ending::Raised(error)) =
        (&claim.error, &claim.printed, &seen.ending)
    {
        if step.may_raise {
            real.error = None;
            return same_printed(step, claim, &real);
        }
        // A comment may say `raises a KeyError`.
        let class = step.is_part().then(|| comment::exception(stored)).flatten();
        if let Some(class) = class.filter(|class| !stored.starts_with(&format!("{class}:"))) {
            return class == error.name;
        }
        // Lessons also show an exception's last line as if it were output.
        let shown = (!matches!(step.kind, Kind::Script | Kind::Cell))
            .then(|| Effect::ending_in_error(stored));
        let shown = shown.flatten().map(|claim| Step { claim: Some(claim), ..step.clone() });
        return shown.is_some_and(|step| {
            let claim = step.claim.as_ref().filter(|_| claims(&step, &error.name));
            claim.is_some_and(|claim| holds(&step, claim, seen, view))
        });
    }
    same_error(step, claim, &real)
        && same_printed(step, claim, &real)
        && same_value(step, claim, &real)
}

pub(super) fn same_error(step: &Step, claim: &Effect, real: &Effect) -> bool {
    let (Some(stored), Some(raised)) = (&claim.error, &real.error) else {
        return claim.error.is_none() && real.error.is_none();
    };
    // A page may show only the first lines of a message.
    let leeway = Leeway { ellipsis: true, ..step.leeway };
    let same = |(stored, real): (&str, &str)| {
        let (stored, real) =
            (&*step.ignored.removed_from(stored), &*step.ignored.removed_from(real));
        let lines: Vec<&str> = real.trim().lines().take(stored.lines().count().max(1)).collect();
        let with_notes: Vec<&str> = stored.lines().take(lines.len().max(1)).collect();
        same_text(stored, real.trim(), leeway)
            || same_text(with_notes.join("\n").trim(), &lines.join("\n"), leeway)
    };
    let messages = stored.message.as_deref().zip(raised.message.as_deref());
    class(step, stored) == raised.name && (leeway.any_message || messages.is_none_or(same))
}

pub(super) fn same_printed(step: &Step, claim: &Effect, real: &Effect) -> bool {
    let (Some(stored), Some(real)) = (&claim.printed, &real.printed) else { return true };
    let (stored, real) = (&*step.ignored.removed_from(stored), &*step.ignored.removed_from(real));
    let is_one_longer = |long: &str, short: &str| long.strip_suffix('\n') == Some(short);
    if stored == real || is_one_longer(stored, real) || is_one_longer(real, stored) {
        return true;
    }
    match step.kind {
        Kind::Script => false,
        Kind::Cell => {
            Leeway { varying: false, ..step.leeway } != Leeway::default()
                && same_text(stored, real, step.leeway)
        }
        Kind::Part { is_exact } => same_comment(stored, real, is_exact, step.leeway),
        Kind::Fence if is_abridged(stored, real, step.leeway) => true,
        Kind::Fence if step.is_partial => {
            is_abridged(&format!("{}\n...\n", stored.trim_end()), real, step.leeway)
                || same_text(stored, real, step.leeway)
        }
        Kind::Fence
            if without_comment_marks(stored)
                .is_some_and(|it| same_text(&it, real, step.leeway)) =>
        {
            true
        }
        // Under Sphinx's doctest, the classes of a page belong to no module.
        Kind::Prompt
            if same_text(stored, &real.replace("<class '__main__.", "<class '"), step.leeway) =>
        {
            true
        }
        _ => same_text(stored, real, step.leeway),
    }
}

/// Jupyter breaks a long value after its commas.
pub(super) fn same_value(step: &Step, claim: &Effect, real: &Effect) -> bool {
    let (Some(stored), Some(real)) = (&claim.value, &real.value) else {
        return claim.value.is_none() && real.value.is_none();
    };
    let (stored, real) = (&*step.ignored.removed_from(stored), &*step.ignored.removed_from(real));
    let unbroken = |text: &str| text.split(",\n").map(str::trim).collect::<Vec<_>>().join(", ");
    same_text(&unbroken(stored), &unbroken(real), step.leeway)
}
