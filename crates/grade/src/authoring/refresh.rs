//! Works out what one test's expected texts would have to be for the model solution to pass it.

use gradeline_console::clock::Seed;
use gradeline_console::sandbox::TestDir;
use gradeline_console::session::Turn;

use super::rehearsal::{Rehearsal, unfit, unreadable};
use crate::assignment::{Action, Test};
use crate::dialogue::{Captures, Dialogue, Edit, Names, Pattern};
use crate::prepare::PreparedSubmission;
use crate::reason::Verdict;
use crate::{drivers, reason};

/// One of a test's expected texts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Expected {
    /// Its `dialogue` or `stdout`.
    Output,
    File(String),
}

/// Rewrites each source, and gives the test as it then is. They come in the order of judging.
pub(super) fn refresh(
    model: &PreparedSubmission,
    test: &Test,
    seed: Seed,
    sources: &mut [(Expected, String)],
) -> Verdict<Test> {
    let (test_dir, mut captures) = (model.test_dir(test)?, Captures::default());
    let (mut new, mut names) = (test.clone(), Names::new());
    let output = sources.iter_mut().find(|(what, _)| *what == Expected::Output);
    let mut unwritten = "...".to_owned();
    let source = output.map_or(&mut unwritten, |(_, source)| source);
    match &mut new.action {
        Action::Dialogue(dialogue) => {
            let rehearsal = Rehearsal { model, test, test_dir: &test_dir, captures: &mut captures };
            refresh_dialogue(rehearsal, dialogue, seed, source)?;
            *dialogue = Dialogue::parse(source, &mut names).map_err(unreadable)?;
        }
        Action::Piped { stdin, stdout } => {
            let turn = piped(model, test, &test_dir, seed, stdin)?;
            if let Some(pattern) = stdout {
                refresh_text(pattern, source, &turn.text, test, (&mut names, &mut captures))?;
            }
        }
        _ => return Ok(new),
    }
    for created in &mut new.creates {
        let wanted = Expected::File(created.name.clone());
        let source = sources.iter_mut().find(|(what, _)| *what == wanted);
        if let (Some(pattern), Some((_, source))) = (&mut created.expected, source) {
            let text = drivers::files::created_text(model, &test_dir, &created.name)?;
            refresh_text(pattern, source, &text, test, (&mut names, &mut captures))?;
        }
    }
    Ok(new)
}

fn piped(
    model: &PreparedSubmission,
    test: &Test,
    test_dir: &TestDir,
    seed: Seed,
    stdin: &str,
) -> Verdict<Turn> {
    let (_, turn) = drivers::piped::run_to_end(model, test, test_dir, seed, stdin)?;
    reason::failure(&turn).map_or(Ok(turn), Err)
}

fn refresh_text(
    pattern: &mut Pattern,
    source: &mut String,
    printed: &str,
    test: &Test,
    (names, captures): (&mut Names, &mut Captures),
) -> Verdict {
    if pattern.judge(printed, "", test.matching(), captures).is_err() {
        let Edit { range, text } =
            pattern.refresh(source, printed, test.matching(), captures).map_err(unfit)?;
        source.replace_range(range, &text);
    }
    *pattern = Pattern::parse(source, names).map_err(unreadable)?;
    Ok(())
}

fn refresh_dialogue(
    rehearsal: Rehearsal,
    dialogue: &Dialogue,
    seed: Seed,
    source: &mut String,
) -> Verdict {
    let (test, mut edits) = (rehearsal.test, Vec::new());
    let turns = rehearsal.follow(dialogue, seed, |session, step, turn, captures| {
        drivers::dialogue::catch_up(session, test, step, turn, captures)?;
        reason::failure(turn).map_or(Ok(()), Err)?;
        if step.input.is_some() && !turn.is_waiting() {
            return Ok(());
        }
        if step.judge(&turn.text, test.matching(), captures).is_err() {
            edits.push(step.refresh(source, &turn.text, test.matching(), captures).map_err(unfit)?);
        }
        Ok(())
    })?;
    if turns.len() < dialogue.steps().len() {
        return Err(unfit(format!("the model does not take input {}", turns.len())));
    }
    edits.into_iter().rev().for_each(|Edit { range, text }| source.replace_range(range, &text));
    Ok(())
}
