//! The checks of [`crate::fuzzing`] for what `compare` reads: source code, and printed answers.

use std::collections::BTreeSet;

use gradeline_console::language::Language;

use super::calls::source::ModelSource;
use super::console::answers::{Comparison, Survey};
use super::console::literals::Literals;
use super::console::play::Recording;

/// `files` holds each file's name and text.
pub(crate) fn source(files: &[(String, String)]) {
    let literals = Literals::of(files);
    assert!(literals.all.is_sorted_by_key(|it| it.line));
    assert!(literals.numbers().all(|(number, _)| !number.is_nan()));
    assert!(literals.vocabulary().iter().all(|word| !word.is_empty()));
    for literal in &literals.all {
        assert!(!literals.other_choices(&[&literal.text]).contains(&literal.text));
    }
    for language in files.iter().filter_map(|(name, _)| Language::of_source(name)) {
        let source = ModelSource::new(files, language);
        assert!(source.reached_from(&source.names).len() <= files.len());
    }
}

/// The words in both programs' sources, and then the cases. Each is the model's screen, a line `--`,
/// and the student's, with what was typed in «angle quotes».
pub fn printed_answers(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let mut parts = text.split("\n%%\n");
    let words = parts.next().unwrap_or_default().split_whitespace();
    let words: BTreeSet<_> = words.map(str::to_lowercase).collect();
    let runs = |case: &str| match case.split_once("\n--\n") {
        Some((model, student)) => (recording(model), Some(recording(student))),
        None => (recording(case), None),
    };
    let (model, student): (Vec<_>, Vec<_>) = parts.map(runs).unzip();
    let survey = Survey::new(&model, &words);
    assert!(model.iter().all(|run| survey.is_like_examples(run)));
    assert!(student.iter().flatten().all(|run| !survey.behaviour(run).is_empty()));
    for (tolerance, any_order) in [(None, false), (Some(0.01), true)] {
        let comparison = Comparison {
            model: &model,
            student: &student,
            model_words: &words,
            student_words: &words,
            tolerance,
            any_order,
            any_exit: false,
        };
        for (case, reason) in comparison.differences() {
            assert!(student[case].is_some() && !reason.message.is_empty());
        }
    }
}

/// A program whose screen ends in a space was still waiting.
fn recording(screen: &str) -> Recording {
    let mut run =
        Recording { exit_code: (!screen.ends_with(' ')).then_some(0), ..Recording::default() };
    let mut rest = screen;
    while let Some((printed, after)) = rest.split_once('«')
        && let Some((typed, after)) = after.split_once("»\n")
    {
        run.turns.push(printed.to_owned());
        run.input.lines.push(typed.replace('\n', " "));
        rest = after;
    }
    run.turns.push(if run.exit_code.is_some() { format!("{rest}\n") } else { rest.to_owned() });
    run
}
