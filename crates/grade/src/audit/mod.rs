//! Tests an assignment's tests. It grades copies of the model that have one bug each, which should
//! lose points, and copies in other words, which mostly should not.
//!
//! It learns the inputs from a log of what the tests did to the model, so a new kind of test needs
//! nothing here.

mod behaviour;
mod probe;
mod report;
mod search;
mod suite;
mod survey;
mod text;
mod vary;

use std::collections::HashSet;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use gradeline_text::failure::Failure;
pub use report::Audit;
use report::{MutantResult, MutantStatus, RewordingResult};
use search::{Search, VARIATIONS};
use suite::{Grade, Suite};
use survey::Survey;

use crate::Grader;
use crate::mutants::{self, ChangedFile, ModelCopy, Mutant, Source};
use crate::parallel::in_parallel;
use crate::prepare::PreparedSubmission;
use crate::prepare::layout::expected_names;
use crate::submission::Submission;

pub struct Settings {
    /// Programs to run at a time.
    pub jobs: usize,
    /// Where the model has more mutants, this many are taken, evenly spread.
    pub most_mutants: usize,
}

/// `progress` hears how many mutants are done, and of how many.
pub fn audit(
    grader: &Grader,
    model: &Submission,
    settings: &Settings,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Audit, Failure> {
    let folder = model
        .folder
        .as_ref()
        .map_err(|why| Failure::Input(format!("the model can't be read. {why}")))?;
    let sources = Source::all_with(folder, &expected_names(&grader.assignment));
    if sources.is_empty() {
        return Err(Failure::Input(format!(
            "{} has no Python, Ruby, C, C++ or Java source, so there is nothing to change",
            model.origin.display()
        )));
    }
    let mut audit = Audit::new();
    let prepared = PreparedSubmission::prepare(grader, model);
    let suite = Suite::passed_by(&prepared, settings.jobs, &mut audit.notes)?;
    let survey = Survey::take(grader, model, &sources, &suite)?;
    survey.describe(&sources, &suite, &mut audit);

    let demos = survey.demos(&sources);
    let all: Vec<_> = sources
        .iter()
        .enumerate()
        .flat_map(|(index, source)| source.mutants().into_iter().map(move |it| (index, it)))
        .filter(|(index, mutant)| !demos[*index].contains(&mutant.line))
        .collect();
    let chosen = spread(&all, settings.most_mutants);
    if chosen.len() < all.len() {
        audit.notes.push(format!(
            "{} of {} mutants were tried; `--mutants` sets how many.",
            chosen.len(),
            all.len()
        ));
    }
    let auditor = Auditor {
        model: &prepared,
        sources: &sources,
        suite: &suite,
        survey: &survey,
        searches: Default::default(),
        jobs: settings.jobs,
    };
    let done = AtomicUsize::new(0);
    progress(0, chosen.len());
    for result in in_parallel(&chosen, settings.jobs, |(source, mutant)| {
        let result = auditor.try_mutant(*source, mutant);
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, chosen.len());
        result
    }) {
        audit.mutants.extend(result?);
    }
    for result in in_parallel(&mutants::rewordings(&sources), settings.jobs, |rewording| {
        let failed = auditor.with_copy(&rewording.files, |copy| suite.failed_by(copy))?;
        Ok::<_, Failure>(failed.map(|failed| RewordingResult { change: rewording.change, failed }))
    }) {
        audit.rewordings.extend(result?);
    }
    Ok(audit)
}

struct Auditor<'a> {
    model: &'a PreparedSubmission<'a>,
    sources: &'a [Source],
    suite: &'a Suite,
    survey: &'a Survey,
    /// The short one and the long one, each set up when a mutant first needs it.
    searches: [OnceLock<Search<'a>>; 2],
    jobs: usize,
}

impl Auditor<'_> {
    /// `None` if it does not build.
    fn try_mutant(&self, index: usize, mutant: &Mutant) -> Result<Option<MutantResult>, Failure> {
        let source = &self.sources[index];
        self.with_copy(&[mutant.applied_to(source)], |copy| {
            let mut result = MutantResult::caught(source, mutant);
            let here = self.survey.marks_in(index, mutant.line);
            match self.suite.grade(copy, |test| self.survey.never_reaches(test, &here)) {
                Grade::DoesNotBuild => return None,
                Grade::LosesPoints => {}
                Grade::Error(message) => result.error = Some(message),
                Grade::FullMarks => {
                    let Self { model, sources, suite, survey, jobs, .. } = *self;
                    let mut tried = HashSet::new();
                    result.difference =
                        self.searches.iter().zip(VARIATIONS).find_map(|(search, variations)| {
                            let new =
                                || Search::new(model, sources, suite, survey, variations, jobs);
                            search.get_or_init(new).difference(copy, &here, &mut tried)
                        });
                    result.status = if result.difference.is_some() {
                        MutantStatus::Missed
                    } else {
                        MutantStatus::Same
                    };
                }
            }
            let MutantResult { file, line, change, status, difference, .. } = &result;
            tracing::debug!(file, line, change, ?status, ?difference, "mutant graded");
            Some(result)
        })
    }

    fn with_copy<T>(
        &self,
        changes: &[ChangedFile],
        work: impl FnOnce(&PreparedSubmission) -> T,
    ) -> Result<T, Failure> {
        let copy = ModelCopy::new(self.model.submission, changes)?;
        Ok(work(&PreparedSubmission::prepare(self.model.grader, &copy.submission)))
    }
}

/// At most `most` of the items, evenly spread and in order.
fn spread<T>(items: &[T], most: usize) -> Vec<&T> {
    let count = most.min(items.len());
    (0..count).map(|index| &items[index * items.len() / count]).collect()
}
