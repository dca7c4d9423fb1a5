//! Ties a placeholder that only repeats an earlier one to it, so that the test demands the same
//! value in both places.

use gradeline_console::session::Turn;
use regex::{NoExpand, Regex};

use super::varying::Hole;
use crate::dialogue::{Captures, Dialogue, Matching, Names};

/// Two coins fall alike in so many runs once in 65,000 times.
const MIN_RUNS: usize = 16;
/// The earlier placeholders that are tried for each, as most that are equal are so by chance.
const MAX_TRIED: usize = 8;

/// A dialogue in the notation: an input follows each screen but the last.
#[derive(Clone)]
pub(super) struct Script {
    pub screens: Vec<String>,
    pub inputs: Vec<String>,
}

pub(super) fn any_in(holes: &[Hole]) -> bool {
    (0..holes.len()).any(|at| holes[..at].iter().any(|earlier| earlier.text == holes[at].text))
}

/// Makes each tie with which `script` still matches as much of every run.
pub(super) fn tie(
    mut script: Script,
    holes: &[Hole],
    runs: &[Vec<Turn>],
    matching: Matching,
) -> Script {
    let Some(untied) = script.parsed() else { return script };
    let lengths: Vec<_> = runs.iter().map(|run| matched(&untied, run, matching)).collect();
    let holds = |tied: &Script| {
        tied.parsed().is_some_and(|dialogue| {
            runs.iter()
                .zip(&lengths)
                .all(|(run, length)| matched(&dialogue, run, matching) >= *length)
        })
    };
    let mut firsts: Vec<&Hole> = Vec::new();
    for hole in holes {
        let written =
            Regex::new(&format!(r"\{{\{{{}\b[^}}]*\}}\}}", hole.name)).expect("it is valid");
        let is_seen_enough =
            |screen: &usize| lengths.iter().filter(|length| *length > screen).count() >= MIN_RUNS;
        let screen =
            script.screens.iter().position(|it| written.is_match(it)).filter(is_seen_enough);
        let equals = firsts.iter().filter(|first| first.text == hole.text).take(MAX_TRIED);
        let mut ties =
            equals.flat_map(|first| spellings(first).into_iter().map(move |it| (first, it)));
        let tied = ties.find_map(|(first, value)| {
            let mut tied = script.with_name(&hole.name, &first.name);
            let screen = &mut tied.screens[screen?];
            *screen = written.replace(screen, NoExpand(&format!("{{{{= {value}}}}}"))).into_owned();
            holds(&tied).then_some(tied)
        });
        match tied {
            Some(tied) => script = tied,
            None => firsts.push(hole),
        }
    }
    script
}

/// Expressions that may show a capture as it was printed: a number forgets its zeros.
fn spellings(hole: &Hole) -> Vec<String> {
    let format = match hole.text.split_once('.') {
        Some((_, decimals)) => format!("%.{}f", decimals.len()),
        None => format!("%0{}d", hole.text.len()),
    };
    let formatted = hole.is_number.then(|| format!("\"{format}\" | format({})", hole.name));
    [hole.name.clone()].into_iter().chain(formatted).collect()
}

/// How many of a run's turns match, from its first.
fn matched(dialogue: &Dialogue, run: &[Turn], matching: Matching) -> usize {
    let mut captures = Captures::default();
    let pairs = dialogue.steps().iter().zip(run);
    pairs.take_while(|(step, turn)| step.judge(&turn.text, matching, &mut captures).is_ok()).count()
}

impl Script {
    fn parsed(&self) -> Option<Dialogue> {
        let input = |at: usize| self.inputs.get(at).map(|it| format!("{it}\n")).unwrap_or_default();
        let steps = self.screens.iter().enumerate().map(|(at, screen)| screen.clone() + &input(at));
        Dialogue::parse(&steps.collect::<String>(), &mut Names::new()).ok()
    }

    /// With another name in the inputs' formulas.
    fn with_name(&self, old: &str, new: &str) -> Self {
        let name = Regex::new(&format!(r"\b{old}\b")).expect("it is valid");
        let mut script = self.clone();
        let is_formula = |it: &&mut String| it.starts_with("<<= ") && !it.starts_with("<<= \"");
        for input in script.inputs.iter_mut().filter(is_formula) {
            *input = name.replace_all(input, new).into_owned();
        }
        script
    }
}
