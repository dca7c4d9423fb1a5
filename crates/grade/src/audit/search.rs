//! Looks for an input that tells a mutant from the model.
//!
//! The inputs are those of the tests, and variations of them. They are made once, on the marked
//! model: one that reaches a new place is varied further. Each mutant then meets those that reach
//! its line.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use super::behaviour::{Behaviour, Ending};
use super::probe::Probe;
use super::report::Difference;
use super::suite::Suite;
use super::survey::Survey;
use super::vary::Varier;
use super::{in_parallel, spread};
use crate::mutants::{Grammar, MarkKind, Marks, Source};
use crate::prepare::PreparedSubmission;

/// Counts and not times, so that an audit says the same on every machine.
const MOST_FROM_TESTS: usize = 150;
/// A short search shows most bugs. The long one is only made for a mutant that it does not show.
pub(super) const VARIATIONS: [usize; 2] = [60, 400];
/// Once every mark is reached, a search makes no more than so many.
const ENOUGH_VARIATIONS: usize = 160;
const TRIES_FOR_A_MUTANT: usize = 120;
/// A start of the JVM costs several of any other program.
const JAVA_DIVISOR: usize = 3;
const BATCH: usize = 20;

/// A probe, and what the model does on it.
pub(super) struct Sample {
    pub probe: Probe,
    pub behaviour: Behaviour,
    /// Whether the probe is one of a test's own.
    is_from_test: bool,
}

pub(super) struct Search<'a> {
    model: &'a PreparedSubmission<'a>,
    suite: &'a Suite,
    survey: &'a Survey,
    /// The simplest first.
    samples: Vec<Sample>,
    divisor: usize,
    /// Whether every piped test gives the program all that it reads.
    has_whole_input: bool,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        model: &'a PreparedSubmission<'a>,
        sources: &[Source],
        suite: &'a Suite,
        survey: &'a Survey,
        variations: usize,
        jobs: usize,
    ) -> Self {
        let is_java = sources.iter().any(|source| source.grammar == Grammar::Java);
        let divisor = if is_java { JAVA_DIVISOR } else { 1 };
        let mut search =
            Self { model, suite, survey, samples: Vec::new(), divisor, has_whole_input: false };
        search.samples = search.gather(sources, variations, jobs);
        search.samples.sort_by_cached_key(|sample| sample.probe.size());
        let piped = search.samples.iter().filter(|it| it.is_from_test && it.probe.is_piped());
        search.has_whole_input = piped.take(5).all(|it| !search.reads_past_end(&it.probe));
        search
    }

    fn gather(&self, sources: &[Source], variations: usize, jobs: usize) -> Vec<Sample> {
        let marked = PreparedSubmission::prepare(self.model.grader, &self.survey.copy.submission);
        let mut varier = Varier::new(sources, self.model.grader.seed_of("audit", 0));
        let mut known = HashSet::new();
        let sample = |probe: &Probe, is_from_test| {
            // Half of what a mutant gets, so that a slow input does not pass for a difference.
            let behaviour = self.play(&marked, probe, self.cpu(probe) / 2)?;
            let mut probe = probe.clone();
            if !probe.is_piped() {
                probe.inputs.truncate(behaviour.screens.len() - 1);
            }
            (behaviour.ending != Ending::Failed).then_some(Sample {
                probe,
                behaviour,
                is_from_test,
            })
        };
        let distinct: Vec<_> = self
            .survey
            .probes
            .iter()
            .filter(|it| known.insert(it.identity(varier.is_random)))
            .collect();
        let own = spread(&distinct, MOST_FROM_TESTS / self.divisor);
        let mut samples: Vec<_> =
            in_parallel(&own, jobs, |it| sample(it, true)).into_iter().flatten().collect();
        varier.learn(&samples);

        let mut reached = Marks::new();
        let is_new = |sample: &Sample, reached: &mut Marks| {
            sample.behaviour.marks.iter().filter(|it| reached.insert(**it)).count() > 0
        };
        let mut promising: Vec<_> =
            (0..samples.len()).filter(|it| is_new(&samples[*it], &mut reached)).collect();
        for made in (0..variations / self.divisor).step_by(BATCH) {
            if made >= ENOUGH_VARIATIONS && reached.len() == self.survey.places.len() {
                break;
            }
            let is_random = varier.is_random;
            let attempts =
                std::iter::repeat_with(|| varier.vary(&samples, &promising)).take(BATCH * 10);
            let batch: Vec<_> = attempts
                .flatten()
                .filter(|(it, _)| known.insert(it.identity(is_random)))
                .take(BATCH)
                .collect();
            let played = in_parallel(&batch, jobs, |(probe, _)| sample(probe, false));
            for (new, (_, parent)) in played.into_iter().zip(&batch) {
                let Some(new) = new.filter(|it| is_fair(it, &samples[*parent], sources)) else {
                    continue;
                };
                if is_new(&new, &mut reached) {
                    promising.push(samples.len());
                }
                samples.push(new);
            }
        }
        samples
    }

    /// `here` are the marks in the mutant's line. `tried` holds the probes that it has met.
    pub(super) fn difference(
        &self,
        mutant: &PreparedSubmission,
        here: &Marks,
        tried: &mut HashSet<String>,
    ) -> Option<Difference> {
        let likeliest = self.likeliest(here).into_iter().take(TRIES_FOR_A_MUTANT / self.divisor);
        likeliest.filter(|it| tried.insert(it.probe.identity(true))).find_map(|sample| {
            let (probe, test) = (&sample.probe, &self.suite.tests[sample.probe.test]);
            let behaviour = self.play(mutant, probe, self.cpu(probe))?;
            let (model, mutant) = sample.behaviour.difference(&behaviour, test)?;
            // The marks, memory that was never set, or a malformed input may be the cause.
            let unmarked = self.play(self.model, probe, self.cpu(probe))?;
            let is_cut_short =
                || self.has_whole_input && probe.is_piped() && self.reads_past_end(probe);
            (sample.behaviour.difference(&unmarked, test).is_none() && !is_cut_short())
                .then(|| Difference { input: probe.shown(), think: probe.think(), model, mutant })
        })
    }

    /// The samples that reach a line, taking turns among the ways in which they do: edges first.
    fn likeliest(&self, here: &Marks) -> Vec<&Sample> {
        let places = &self.survey.places;
        let mut counts: BTreeMap<Marks, usize> = BTreeMap::new();
        let mut ranked = Vec::new();
        for sample in &self.samples {
            let hit: Marks = sample.behaviour.marks.intersection(here).copied().collect();
            if hit.is_empty() && !here.is_empty() {
                continue;
            }
            let has_edge = hit.iter().any(|it| places[*it].kind == MarkKind::Edge);
            let earlier = counts.entry(sample.behaviour.marks.clone()).or_default();
            ranked.push(((*earlier / if has_edge { 4 } else { 1 }, !has_edge), sample));
            *earlier += 1;
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, sample)| sample).collect()
    }

    fn reads_past_end(&self, probe: &Probe) -> bool {
        self.play(self.model, &probe.on_terminal(), self.cpu(probe))
            .is_none_or(|it| it.ending == Ending::Waiting)
    }

    fn play(
        &self,
        program: &PreparedSubmission,
        probe: &Probe,
        cpu: Duration,
    ) -> Option<Behaviour> {
        Behaviour::of(program, &self.suite.tests[probe.test], probe, cpu)
    }

    fn cpu(&self, probe: &Probe) -> Duration {
        self.suite.hurried[probe.test].limits.cpu
    }
}

/// Whether the model seems meant for this variation. An exception counts if the model names it.
fn is_fair(new: &Sample, parent: &Sample, sources: &[Source]) -> bool {
    match &new.behaviour.ending {
        Ending::Raised(class) => {
            let name = class.rsplit(['.', ':']).next().unwrap_or(class);
            let raises = |line: &str| {
                line.contains(name) && (line.contains("raise") || line.contains("throw"))
            };
            sources.iter().any(|source| source.text.lines().any(raises))
        }
        Ending::Waiting => parent.behaviour.ending == Ending::Waiting,
        Ending::Finished | Ending::Failed => true,
    }
}
