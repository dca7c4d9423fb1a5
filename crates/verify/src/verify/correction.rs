//! Decides what `--update` may store. It never replaces text that it may have misread.

use super::compare::{self, View};
use super::finding::Verdict;
use super::matching::resembles;
use super::names::Names;
use super::needs::MAY_LACK_DATA;
use super::program::{Observation, Step};
use crate::bank::{Effect, Kind, comment};

/// Gives a wrong verdict the claim with only its untrue parts replaced, or the reason for not.
pub(super) fn offer(
    verdict: &mut Verdict,
    step: &Step,
    claim: &Effect,
    real: &Effect,
    seen: &Observation,
    view: View,
) {
    // Whether code should raise is the author's decision, and bytes that are not text can't be stored.
    if claim.error.is_some() != real.error.is_some()
        || seen.ending.is_fatal()
        || real.text().contains(char::REPLACEMENT_CHARACTER)
        || verdict.undefined.is_some()
    {
        return;
    }
    let compared = compare::effect(step, seen, view);
    let mut corrected = claim.clone();
    if !compare::same_printed(step, claim, &compared) {
        corrected.printed.clone_from(&real.printed);
    }
    if !compare::same_value(step, claim, &compared) {
        corrected.value.clone_from(&real.value);
    }
    if !compare::same_error(step, claim, &compared) {
        corrected.error.clone_from(&real.error);
    }
    verdict.kept_because = objection(step, &claim.text(), &corrected.text()).map(str::to_owned);
    verdict.correction = verdict.kept_because.is_none().then_some(corrected);
}

fn objection(step: &Step, old: &str, new: &str) -> Option<&'static str> {
    let gaps =
        |text: &str| ["...", "…", "⋮"].map(|gap| text.matches(gap).count()).iter().sum::<usize>();
    let names_error = |text: &str| text.lines().last().and_then(comment::exception).is_some();
    let is_prose = || old.contains(' ') && !resembles(old, new);
    let is_page = !matches!(step.kind, Kind::Script | Kind::Cell);
    Some(match () {
        () if step.is_protected => "it may be an answer key, a target, or no output at all",
        () if new.trim().is_empty() && !old.trim().is_empty() => "there is no output to put there",
        () if is_page && gaps(old) > gaps(new) => "it seems to be shortened on purpose",
        () if is_page && names_error(old) && !names_error(new) => "it seems to show an exception",
        () if step.kind == (Kind::Part { is_exact: false }) && is_prose() => "it may be prose",
        // For a lesson, this is told from all that the block builds on.
        () if step.kind == Kind::Script && Names::of(&step.code).seeks_files => MAY_LACK_DATA,
        () => return None,
    })
}
