//! What waits for a person, and how each thing is settled.

use std::collections::HashMap;

use gradeline_results::{ReasonKind, Status, SubmissionResult, TestResult};
use serde::Serialize;

use crate::excerpt::shorten;
use crate::wording::{cause, number, one_line, test_name};

/// One thing to decide. Students whose questions are equal can be decided together.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Question {
    pub kind: Kind,
    pub text: String,
    /// The ids of the tests, or the id of the rubric line, that it is about.
    pub ids: Vec<String>,
}

/// The most pressing first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Error,
    Review,
    NewWork,
    Late,
    Manual,
    Rubric,
}

impl Question {
    /// What to do, as text with `code` in backquotes.
    pub fn how_to_settle(&self) -> String {
        let id = self.ids.first().map_or("ID".into(), |id| one_line(id));
        match self.kind {
            Kind::Error => {
                format!("Mend the cause and grade again, or give `tests: {{{id}: POINTS}}`.")
            }
            Kind::Review => format!(
                "Give `tests: {{{id}: POINTS}}` or a `score`, or let the score stand with `reviewed: true`."
            ),
            Kind::NewWork => "Check the decisions against the new work, then delete `work`.".into(),
            Kind::Late => {
                "Give the time as `handed_in`, or let the score stand with `reviewed: true`.".into()
            }
            Kind::Manual => format!("Give `tests: {{{id}: POINTS}}`."),
            Kind::Rubric => format!("Give `rubric: {{{id}: LEVEL}}`."),
        }
    }
}

/// Everything that a person has yet to decide about one submission.
pub fn of(submission: &SubmissionResult) -> Vec<Question> {
    let mut questions: Vec<Question> = Vec::new();
    for (kind, test) in
        submission.tests.iter().filter_map(|it| Some((kind_of(it, submission)?, it)))
    {
        let text = match kind {
            Kind::Manual => {
                format!("{}: give 0 to {} points.", test_name(test), number(test.max_score))
            }
            _ => shorten(&cause(test), 400),
        };
        let is_same =
            |it: &&mut Question| it.kind == kind && it.text == text && kind != Kind::Manual;
        match questions.iter_mut().find(is_same) {
            Some(question) => question.ids.push(test.id.clone()),
            None => questions.push(Question { kind, text, ids: vec![test.id.clone()] }),
        }
    }
    let whole = |kind, text: &str| Question { kind, text: text.to_owned(), ids: Vec::new() };
    if submission.outdated {
        questions.push(whole(Kind::NewWork, "New work was handed in after a person marked it."));
    }
    if submission.late_unknown {
        questions
            .push(whole(Kind::Late, "The work is late, and the site does not say by how much."));
    }
    if questions.is_empty() && submission.settled_score().is_none() {
        let note = submission.notes.first().map(|note| shorten(&one_line(note), 400));
        questions.push(whole(Kind::Review, note.as_deref().unwrap_or("The score is not final.")));
    }
    for line in submission.rubric.iter().filter(|line| !line.pending.is_empty()) {
        let text = format!("{}: choose a level.", one_line(&line.name));
        questions.push(Question { kind: Kind::Rubric, text, ids: vec![line.id.clone()] });
    }
    questions
}

/// Each question of a class, with the positions of the students whom it is about.
pub fn queue(submissions: &[SubmissionResult]) -> Vec<(Question, Vec<usize>)> {
    let mut queue: Vec<(Question, Vec<usize>)> = Vec::new();
    let mut places = HashMap::new();
    for (position, submission) in submissions.iter().enumerate() {
        for question in of(submission) {
            let place = *places.entry(question).or_insert_with_key(|question| {
                queue.push((question.clone(), Vec::new()));
                queue.len() - 1
            });
            queue[place].1.push(position);
        }
    }
    queue.sort_by_key(|(question, _)| question.kind);
    queue
}

fn kind_of(test: &TestResult, submission: &SubmissionResult) -> Option<Kind> {
    let kind = test.reason.as_ref().map(|reason| reason.kind);
    match kind {
        _ if test.status == Status::Error => submission.score.is_none().then_some(Kind::Error),
        _ if !submission.review => None,
        Some(ReasonKind::Manual) => Some(Kind::Manual),
        _ if submission.reviewed => None,
        _ => kind.is_some_and(ReasonKind::is_unobserved).then_some(Kind::Review),
    }
}
