//! What a driver found, and the result that it earns before any person has decided anything.

use gradeline_console::session::Session;
use gradeline_results::{
    ComparedCases, Event, Picture, Reason, ReasonKind, Status, TestResult, Visibility,
};

use crate::assignment::{Action, Test};
use crate::reason::Verdict;
use crate::score::rounded;
use crate::timing::Timing;
use crate::transcript;

/// The verdict on a test, or on one of its cases, with what led to it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Outcome {
    /// `None` when it is about the whole test.
    pub case: Option<Case>,
    /// Why it did not pass.
    pub reason: Option<Box<Reason>>,
    /// The share of the points that a failure still earns.
    pub credit: f64,
    pub transcript: Vec<Event>,
    pub pictures: Vec<Picture>,
    /// For the instructor.
    pub notes: Vec<String>,
    pub timing: Timing,
    /// How a `compare` test went, case by case.
    pub cases: Option<ComparedCases>,
}

/// One of a test's several results.
#[derive(Debug, Clone)]
pub(crate) struct Case {
    /// The result's id is `TEST_ID/id`.
    pub id: String,
    pub name: String,
    pub points: f64,
    pub visibility: Visibility,
}

impl Outcome {
    /// Runs `judge`, which records what it sees, and adds its verdict.
    pub(crate) fn of(judge: impl FnOnce(&mut Self) -> Verdict) -> Self {
        let mut outcome = Self::default();
        outcome.reason = judge(&mut outcome).err();
        outcome
    }

    pub(crate) fn failed(reason: Box<Reason>) -> Self {
        Self { reason: Some(reason), ..Self::default() }
    }

    /// Adds what happened in a session.
    pub(crate) fn record(&mut self, session: &Session) {
        self.transcript.extend(transcript::of(session.trace()));
        self.timing.record(session);
    }

    /// The share of the points that it earns.
    pub(crate) fn share(&self) -> f64 {
        if self.reason.is_none() { 1.0 } else { self.credit }
    }

    /// With the transcript cut to a size that can be stored.
    pub(crate) fn into_result(self, test: &Test) -> TestResult {
        let mut result = self.into_whole_result(test);
        let most_bytes = match (&test.action, result.reason.as_ref().map(|reason| reason.kind)) {
            (_, Some(ReasonKind::OutputLimit | ReasonKind::TimeLimit)) => 16 << 10,
            (Action::Player { .. } | Action::Check50(_), None) => 8 << 10,
            (Action::Player { .. } | Action::Check50(_), _) => 32 << 10,
            _ => 256 << 10,
        };
        result.transcript = transcript::clip(result.transcript, most_bytes);
        result
    }

    pub(crate) fn into_whole_result(mut self, test: &Test) -> TestResult {
        self.timing.cast_doubt(&mut self.reason, &mut self.notes);
        self.reason.iter_mut().for_each(|reason| transcript::clip_reason(reason));
        let (status, share) = match self.reason.as_ref().map(|reason| reason.kind) {
            None => (Status::Passed, 1.0),
            Some(kind) if kind.is_error() => (Status::Error, 0.0),
            Some(kind) if kind == ReasonKind::Needs || kind.is_unobserved() => {
                (Status::Blocked, 0.0)
            }
            Some(_) => (Status::Failed, self.credit),
        };
        let (id, name, points, visibility) = match self.case {
            Some(case) => {
                (format!("{}/{}", test.id, case.id), case.name, case.points, case.visibility)
            }
            None => (test.id.clone(), test.name.clone(), test.points, test.visibility),
        };
        TestResult {
            id,
            name,
            tags: test.tags.clone(),
            status,
            score: rounded(points * share),
            max_score: points,
            extra_credit: test.extra_credit,
            visibility,
            hint: test.hint.clone().filter(|_| status == Status::Failed),
            reason: self.reason.map(|reason| *reason),
            notes: self.notes,
            cases: self.cases,
            transcript: self.transcript,
            pictures: self.pictures,
            ..TestResult::default()
        }
    }
}
