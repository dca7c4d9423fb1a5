//! Runs the tests on a marked copy of the model, to learn what they type and which lines they reach.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use gradeline_console::sandbox::files;
use gradeline_console::session::call::Call;
use gradeline_text::failure::Failure;

use super::probe::Probe;
use super::report::{Audit, Cases, UnreachedLine};
use super::suite::{Suite, first_failure};
use crate::Grader;
use crate::assignment::{Action, Content, LaidFile, Test};
use crate::mutants::{MAX_SOURCE_BYTES, MarkKind, Marked, Marks, ModelCopy, Place, Source};
use crate::prepare::PreparedSubmission;
use crate::submission::Submission;

pub(super) struct Survey {
    /// With the most marks that the model still passes with, which may be none.
    pub copy: ModelCopy,
    pub places: Vec<Place>,
    /// Every run and call that the tests made.
    pub probes: Vec<Probe>,
    reached: Marks,
    /// What each test reaches, itself or in the games that it shares with others.
    reached_by: Vec<Marks>,
}

impl Survey {
    pub(super) fn take(
        grader: &Grader,
        model: &Submission,
        sources: &[Source],
        suite: &Suite,
    ) -> Result<Self, Failure> {
        for marked in Marked::each(sources) {
            let is_last = marked.places.is_empty();
            let (survey, has_passed) = Self::with(marked, sources, grader, model, suite)?;
            if has_passed || is_last {
                return Ok(survey);
            }
        }
        Err(Failure::Machine("the model was never run".into()))
    }

    fn with(
        marked: Marked,
        sources: &[Source],
        grader: &Grader,
        model: &Submission,
        suite: &Suite,
    ) -> Result<(Self, bool), Failure> {
        let copy = ModelCopy::new(model, &marked.files)?;
        let (mut probes, mut reached, mut has_passed) = (Vec::new(), Marks::new(), true);
        let prepared = PreparedSubmission::prepare(grader, &copy.submission).logged();
        let mut reached_by = vec![Marks::new(); suite.tests.len()];
        let mut first_to_ask = HashMap::new();
        let tests = suite.tests.iter().enumerate();
        for (index, test) in tests.filter(|(_, test)| !matches!(test.action, Action::Source(_))) {
            if let Some(result) = first_failure(&prepared, test) {
                tracing::debug!(test = test.id, reason = ?result.reason, "the marked model fails");
                has_passed = false;
            }
            for run in prepared.take_log() {
                reached.extend(&run.marks);
                reached_by[index].extend(&run.marks);
                probes.extend(Probe::all_in(run, index, &prepared, test));
            }
            for game in prepared.shared.take_asked() {
                let marks = reached_by[*first_to_ask.entry(game).or_insert(index)].clone();
                reached_by[index].extend(marks);
            }
            probes.extend(written_calls(&prepared, sources, index, test));
        }
        drop(prepared);
        Ok((Self { copy, places: marked.places, probes, reached, reached_by }, has_passed))
    }

    pub(super) fn marks_in(&self, source: usize, line: usize) -> Marks {
        let is_here =
            |it: &usize| (self.places[*it].source, self.places[*it].line) == (source, line);
        (0..self.places.len()).filter(is_here).collect()
    }

    /// Whether the test was seen to run, and never to reach one of these marks.
    pub(super) fn never_reaches(&self, test: usize, marks: &Marks) -> bool {
        let reached = &self.reached_by[test];
        !marks.is_empty() && !reached.is_empty() && reached.is_disjoint(marks)
    }

    /// For each source, the lines under `if __name__ == "__main__":`, if the tests only import it.
    /// They are then the author's own trial of the functions, and no part of the task.
    pub(super) fn demos(&self, sources: &[Source]) -> Vec<Range<usize>> {
        let demo = |(index, source): (usize, &Source)| {
            let is_guard = |line: &str| {
                line.starts_with("if ")
                    && ["__main__", "__FILE__"].iter().any(|it| line.contains(it))
            };
            let mut lines = source.text.lines();
            let first = lines.position(is_guard)? + 2;
            let body = first
                ..first
                    + lines.take_while(|it| it.is_empty() || it.starts_with([' ', '\t'])).count();
            let mut reached = self.reached.iter().filter_map(|it| self.places.get(*it));
            let is_run = reached.any(|it| it.source == index && body.contains(&it.line));
            (!is_run && !self.reached.is_empty()).then_some(body)
        };
        sources.iter().enumerate().map(|it| demo(it).unwrap_or_default()).collect()
    }

    pub(super) fn describe(&self, sources: &[Source], suite: &Suite, audit: &mut Audit) {
        for (index, test) in suite
            .tests
            .iter()
            .enumerate()
            .filter(|(_, test)| matches!(test.action, Action::Compare(_)))
        {
            let probes = self.probes.iter().filter(|probe| probe.test == index);
            audit
                .cases
                .push(Cases { test: test.id.clone(), inputs: probes.map(Probe::shown).collect() });
        }
        if self.reached.is_empty() {
            let note = "Which lines the tests reach is not known: no test runs the model, or it does not run with marks in it.";
            return audit.notes.push(note.to_owned());
        }
        let (places, demos) = (self.places.iter().enumerate(), self.demos(sources));
        let missed = places.filter(|(mark, place)| {
            place.kind == MarkKind::Statement
                && !self.reached.contains(mark)
                && !demos[place.source].contains(&place.line)
        });
        let lines: BTreeSet<_> = missed.map(|(_, place)| (place.source, place.line)).collect();
        audit.unreached.extend(lines.into_iter().map(|(index, line)| {
            let Source { file, text, .. } = &sources[index];
            let code = text.lines().nth(line - 1).unwrap_or_default().trim().to_owned();
            UnreachedLine { file: file.clone(), line, code }
        }));
    }
}

/// A file of unit tests calls the model where no log sees it, so its calls are read from its source.
fn written_calls(
    model: &PreparedSubmission,
    sources: &[Source],
    index: usize,
    test: &Test,
) -> Vec<Probe> {
    let parse = |file: &LaidFile| {
        let bytes = match &file.content {
            Content::Text(text) => text.clone().into_bytes(),
            Content::From(path) => {
                files::read(path.parent()?, path.file_name()?.as_ref(), MAX_SOURCE_BYTES).ok()?
            }
        };
        Source::parse(file.name.to_str()?, &bytes)
    };
    let unit_tests: Vec<_> = test.files.iter().filter_map(parse).collect();
    let mut probes = Vec::new();
    for source in sources {
        let calling = Test { entry: Some(source.file.clone()), args: Vec::new(), ..test.clone() };
        let Ok(start) = model.harness(&calling, model.grader.seed(test, 0)) else { continue };
        let calls = unit_tests.iter().flat_map(|it| it.calls_of(std::slice::from_ref(source)));
        probes
            .extend(calls.map(|it| Probe::of_call(index, start.clone(), Call::Source(it.text()))));
    }
    probes
}
