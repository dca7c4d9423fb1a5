//! Lists a suite's cases, and shares the points among them. No student's code has a say in this.

use std::collections::HashSet;
use std::path::PathBuf;

use gradeline_results::{Reason, ReasonKind, Visibility};

use super::failure::Blame;
use super::mistake;
use super::runner::{Event, Kind, Mode, Runner};
use super::version::Version;
use crate::Grader;
use crate::assignment::{Suite, Test};
use crate::outcome::Case;
use crate::reason::Verdict;
use crate::score::rounded;

const MAX_CASES: usize = 5000;

#[derive(Debug, Clone)]
pub(super) struct Listed {
    pub case: Case,
    /// What `Runner::parts` calls its file.
    pub part: String,
    pub key: String,
    pub weight: Option<f64>,
    /// What a failure says in place of its cause.
    pub instead: Option<String>,
}

/// Whether a runner's `key` is the case `own`, or one of its parts.
pub(super) fn is_part_of(key: &str, own: &str) -> bool {
    key.strip_prefix(own).is_some_and(|rest| rest.is_empty() || rest.starts_with('#'))
}

/// A mistake in the suite has the kind `AssignmentError`.
pub(super) fn list(
    grader: &Grader,
    test: &Test,
    suite: &Suite,
    model: Option<&Version>,
) -> Verdict<Vec<Listed>> {
    let test_dir = model.cloned().unwrap_or_default().lay_out(grader, test)?;
    let place = (&test_dir, PathBuf::new());
    let runner = Runner::new(grader, (test, grader.seed(test, 0)), suite.framework, place)?;
    let mode = if model.is_some() { Mode::List } else { Mode::ListAlone };
    let blame = Blame::default();
    let declared = runner.build(mode, &suite.test_files)?;
    if let Some(problem) = declared.iter().find_map(|it| it.problem.as_ref()) {
        return Err(unlisted(&blame.problem(problem, None), mode));
    }
    let mut found = Vec::new();
    for part in runner.parts(&suite.test_files) {
        let told = runner.run(mode, &part, &[])?;
        if let Some(problem) = told.events.iter().find_map(|it| it.problem.as_ref()) {
            return Err(unlisted(&blame.problem(problem, Some(&told.session)), mode));
        }
        if !told.has(Kind::Done) {
            return Err(unlisted(&blame.death(&told.turn), mode));
        }
        found.extend(told.all(Kind::Case).map(|event| (part.clone(), event.clone())));
    }
    // A Java method whose parameters can't be known beforehand is one case.
    for method in declared.into_iter().filter(|it| it.event == Kind::Case) {
        if !found.iter().any(|(_, it)| is_part_of(&it.key, &method.key)) {
            found.push((String::new(), method));
        }
    }
    let mut seen = HashSet::new();
    found.retain(|(part, event)| seen.insert((part.clone(), event.key.clone())));
    match found.len() {
        0 => Err(mistake(format!("{} finds no case in it", suite.framework))),
        1..=MAX_CASES => shared(test, suite, found),
        _ => Err(mistake(format!("it has more than {MAX_CASES} cases"))),
    }
}

fn unlisted(why: &Reason, mode: Mode) -> Box<Reason> {
    let help = match mode {
        Mode::List => "beside the model",
        _ => "by itself; if it needs a program for that, name one as `model`",
    };
    let detail = why.detail.as_ref().map(|it| format!("\n{it}")).unwrap_or_default();
    let message = format!("it does not load {help}. {}{detail}", why.message);
    Box::new(Reason::new(ReasonKind::AssignmentError, message))
}

fn shared(test: &Test, suite: &Suite, found: Vec<(String, Event)>) -> Verdict<Vec<Listed>> {
    let has_weights = found.iter().any(|(_, it)| it.weight.is_some());
    let weight = |event: &Event| event.weight.unwrap_or(if has_weights { 0.0 } else { 1.0 });
    if let Some((_, event)) = found.iter().find(|(_, it)| weight(it) < 0.0) {
        return Err(mistake(format!("{} has a negative weight", event.id)));
    }
    let total: f64 = found.iter().map(|(_, it)| weight(it)).sum();
    let scale =
        if (has_weights && !suite.has_points) || total == 0.0 { 1.0 } else { test.points / total };
    let has_several = found.iter().any(|(part, _)| *part != found[0].0);
    let (mut listed, mut so_far, mut ids) = (Vec::new(), 0.0, HashSet::new());
    for (part, event) in found {
        // Rounding the running sum makes the cases add up to the whole.
        let before = rounded(so_far * scale);
        so_far += weight(&event);
        let points = rounded(rounded(so_far * scale) - before);
        let file = part.rsplit_once('.').filter(|_| has_several).map(|(stem, _)| stem);
        let file = file.map(|it| format!("{}.", it.rsplit('/').next().unwrap_or(it)));
        let plain = format!("{}{}", file.unwrap_or_default(), event.id);
        let mut id = plain.clone();
        for count in 2.. {
            if ids.insert(id.clone()) {
                break;
            }
            id = format!("{count}.{plain}");
        }
        let name = if event.name.is_empty() { &id } else { &event.name };
        let name = event.number.as_ref().map_or(name.clone(), |number| format!("{number}) {name}"));
        let visibility = event.visibility.as_ref().map(|word| {
            serde_json::from_value::<Visibility>(word.as_str().into())
                .map_err(|_| mistake(format!("{id} has the unknown visibility `{word}`")))
        });
        let case = Case {
            visibility: visibility.transpose()?.unwrap_or(test.visibility),
            id,
            name,
            points,
        };
        listed.push(Listed {
            case,
            part,
            key: event.key,
            weight: event.weight,
            instead: event.instead,
        });
    }
    Ok(listed)
}
