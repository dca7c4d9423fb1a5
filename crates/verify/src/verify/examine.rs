//! Decides which runs each program needs, and gathers the evidence from them.
//!
//! Every program first runs alone. A plain snippet then shares a process with others for the
//! remaining seeds, which can only clear it: any doubt has it run again as a script.

use gradeline_text::failure::Failure;

use super::conditions::{Conditions, Factor};
use super::launch::Launcher;
use super::program::{Evidence, Examination, Observation, Program, Step};
use super::protocol::{Job, Run};
use super::syntax::Outline;
use super::{Settings, judge, pool};
use crate::bank::Kind;

/// How many plain snippets share a process. One that ends it sends the rest the slow way.
const SHARING: usize = 250;

struct Case<'a> {
    program: &'a Program,
    /// What it imports, while it is being run as a plain snippet.
    plain_imports: Option<Vec<&'a str>>,
    /// The steps still to be run: a step that ends the process is left out from then on.
    live: Vec<usize>,
    found: Examination,
    /// A shared run of it was lost.
    is_incomplete: bool,
}

pub(super) fn examine(
    launcher: &Launcher,
    programs: &[&Program],
) -> Result<Vec<Examination>, Failure> {
    let settings = launcher.settings;
    let mut cases: Vec<Case> =
        programs.iter().map(|program| Case::new(program, settings)).collect();
    let examiner = Examiner { launcher, seeds: settings.seeds };
    examiner.first_runs(select(&mut cases, |_| true))?;
    examiner.shared_runs(select(&mut cases, |case| case.is_plain() && !case.is_settled()))?;

    // A plain snippet's failure is confirmed by running it as a script.
    let mut doubted = select(&mut cases, Case::is_doubted);
    let earlier: Vec<_> = doubted.iter_mut().map(|case| case.start_over()).collect();
    examiner.first_runs(doubted.iter_mut().map(|case| &mut **case).collect())?;
    for (case, earlier) in doubted.into_iter().zip(earlier) {
        if !case.is_incomplete && case.found.steps[0].runs == earlier {
            case.live.clear();
        }
    }

    examiner.varied_runs(select(&mut cases, |case| !case.is_plain() && !case.is_settled()))?;
    for factor in Factor::ALL {
        examiner.trials(factor, select(&mut cases, |case| case.needs_trial(factor)))?;
    }
    Ok(cases.into_iter().map(|case| case.found).collect())
}

fn select<'c, 'a>(cases: &'c mut [Case<'a>], wanted: impl Fn(&Case<'a>) -> bool) -> Cases<'c, 'a> {
    cases.iter_mut().filter(|case| wanted(case)).collect()
}

type Cases<'c, 'a> = Vec<&'c mut Case<'a>>;

impl<'a> Case<'a> {
    fn new(program: &'a Program, settings: &Settings) -> Self {
        let plain_imports = match &program.steps[..] {
            [step] if step.kind == Kind::Script && !settings.fresh => {
                let outline = Outline::of(&step.code);
                outline.is_plain.then_some(outline.imports)
            }
            _ => None,
        };
        let steps = vec![Evidence::default(); program.steps.len()];
        let (live, found) = ((0..steps.len()).collect(), Examination { steps, files: Vec::new() });
        Self { program, plain_imports, live, found, is_incomplete: false }
    }

    fn is_plain(&self) -> bool {
        self.plain_imports.is_some()
    }

    /// More runs could not change any status.
    fn is_settled(&self) -> bool {
        self.live
            .iter()
            .all(|&at| judge::is_settled(&self.program.steps[at], &self.found.steps[at]))
    }

    fn is_doubted(&self) -> bool {
        let passes = || judge::passes(&self.program.steps[0], &self.found.steps[0]);
        self.is_plain() && !self.is_settled() && (self.is_incomplete || !passes())
    }

    fn needs_trial(&self, factor: Factor) -> bool {
        if factor.needs_import()
            && self.program.steps.iter().all(|step| !step.code.contains("import"))
        {
            return false;
        }
        let mut steps = self.program.steps.iter().zip(&self.found.steps);
        steps.any(|(step, evidence)| judge::is_unexplained(step, evidence))
    }

    /// The outputs in a block's comments can't be had without the block.
    fn drop_parts_from(&mut self, position: usize) {
        let parts =
            self.live[position..].iter().take_while(|&&at| self.program.steps[at].is_part());
        self.live.drain(position..position + parts.count());
    }

    /// Leaves out the last steps, back to one that `is_open`. A block keeps all its parts, since one
    /// may catch an exception.
    fn stop_after(&mut self, is_open: impl Fn(&Step, &Evidence) -> bool) {
        let (steps, found) = (&self.program.steps, &self.found.steps);
        let end = self.live.iter().rposition(|&at| is_open(&steps[at], &found[at]));
        let end = end.map_or(self.live.len(), |last| last + 1);
        let parts = self.live[end..].iter().take_while(|&&at| steps[at].is_part()).count();
        self.live.truncate(end + parts);
    }

    /// Returns what was seen of it as a plain snippet.
    fn start_over(&mut self) -> Vec<Observation> {
        self.plain_imports = None;
        std::mem::take(&mut self.found.steps[0].runs)
    }

    fn job(&self, conditions: Conditions) -> Job<'a> {
        let steps = self.live.iter().map(|&at| &self.program.steps[at]).collect();
        let (stdin, plain_imports) = (&self.program.stdin, self.plain_imports.clone());
        Job { steps, stdin, files: &self.program.files, conditions, plain_imports }
    }

    fn add(&mut self, run: Run, list: impl Fn(&mut Evidence) -> Option<&mut Vec<Observation>>) {
        for (&at, observation) in self.live.iter().zip(run.observations) {
            if let Some(seen) = list(&mut self.found.steps[at]) {
                add_new(seen, observation);
            }
        }
        self.found.files.extend(run.files);
    }
}

fn add_new(seen: &mut Vec<Observation>, observation: Observation) {
    if !seen.contains(&observation) {
        seen.push(observation);
    }
}

struct Examiner<'e> {
    launcher: &'e Launcher<'e>,
    seeds: u32,
}

impl Examiner<'_> {
    /// Runs each case under each of the conditions, and returns the runs case by case.
    fn run(&self, cases: &Cases, conditions: &[Conditions]) -> Result<Vec<Run>, Failure> {
        let jobs = cases.iter().flat_map(|case| conditions.iter().map(|&each| case.job(each)));
        pool::run_all(self.launcher, &jobs.collect::<Vec<_>>())
    }

    fn first_runs(&self, mut cases: Cases) -> Result<(), Failure> {
        while !cases.is_empty() {
            let runs = self.run(&cases, &[Conditions::default()])?;
            let mut again = Vec::new();
            for (case, mut run) in cases.into_iter().zip(runs) {
                let is_lesson = case.program.steps[0].kind != Kind::Script;
                match run.observations.pop_if(|last| is_lesson && last.ending.is_fatal()) {
                    Some(fatal) => {
                        let at = case.live.remove(run.observations.len());
                        case.found.steps[at].runs.push(fatal);
                        case.drop_parts_from(run.observations.len());
                        again.extend((!case.live.is_empty()).then_some(case));
                    }
                    None => case.add(run, |evidence| Some(&mut evidence.runs)),
                }
            }
            cases = again;
        }
        Ok(())
    }

    fn shared_runs(&self, mut cases: Cases) -> Result<(), Failure> {
        let varied: Vec<_> = Conditions::varied(self.seeds).collect();
        let mut jobs = Vec::new();
        for group in cases.chunks(SHARING) {
            let steps: Vec<_> = group.iter().map(|case| &case.program.steps[0]).collect();
            let imports = group.iter().flat_map(|case| case.plain_imports.iter().flatten());
            let plain_imports = Some(imports.copied().collect());
            let job = Job { steps, plain_imports, ..group[0].job(Conditions::default()) };
            let job = Job { stdin: "", ..job };
            jobs.extend(varied.iter().map(|&conditions| Job { conditions, ..job.clone() }));
        }
        let mut runs = pool::run_all(self.launcher, &jobs)?.into_iter();
        for group in cases.chunks_mut(SHARING) {
            for run in runs.by_ref().take(varied.len()) {
                let mut observations = run.observations.into_iter();
                for case in group.iter_mut() {
                    match observations.next().filter(|seen| !seen.ending.is_fatal()) {
                        Some(seen) => add_new(&mut case.found.steps[0].runs, seen),
                        None => case.is_incomplete = true,
                    }
                }
            }
        }
        Ok(())
    }

    fn varied_runs(&self, mut cases: Cases) -> Result<(), Failure> {
        cases.iter_mut().for_each(|case| case.stop_after(|step, it| !judge::is_settled(step, it)));
        let varied: Vec<_> = Conditions::varied(self.seeds).collect();
        let mut runs = self.run(&cases, &varied)?.into_iter();
        for case in cases {
            for run in runs.by_ref().take(varied.len()) {
                case.add(run, |evidence| Some(&mut evidence.runs));
            }
        }
        Ok(())
    }

    fn trials(&self, factor: Factor, mut cases: Cases) -> Result<(), Failure> {
        cases.iter_mut().for_each(|case| case.stop_after(judge::is_unexplained));
        let tried: Vec<_> = Conditions::trying(factor, self.seeds).collect();
        let mut runs = self.run(&cases, &tried)?.into_iter();
        for case in cases {
            case.found.steps.iter_mut().for_each(|step| step.trials.push((factor, Vec::new())));
            for run in runs.by_ref().take(tried.len()) {
                case.add(run, |evidence| evidence.trials.last_mut().map(|(_, seen)| seen));
            }
        }
        Ok(())
    }
}
