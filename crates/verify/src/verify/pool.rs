//! Spreads jobs over workers.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::thread;

use gradeline_text::failure::Failure;

use super::conditions::Factor;
use super::launch::Launcher;
use super::protocol::{Job, Run};
use super::{Settings, worker};

/// A worker holds all its jobs in memory, which makes each of its forks slower.
const LARGEST_SHARE: usize = 500;

/// Runs every job, and returns their runs in the same order.
pub(super) fn run_all(launcher: &Launcher, jobs: &[Job]) -> Result<Vec<Run>, Failure> {
    let settings = launcher.settings;
    let shares = shares(jobs, settings);
    let threads = settings.jobs.min(shares.len());
    let waiting = Mutex::new(shares.into_iter());
    let next = || waiting.lock().ok()?.next();
    let work = || -> std::io::Result<Vec<(usize, Run)>> {
        let mut done = Vec::new();
        while let Some(share) = next() {
            let mut left = &share[..];
            while !left.is_empty() {
                let own: Vec<&Job> = left.iter().map(|&index| &jobs[index]).collect();
                let runs = worker::run(launcher, &own)?;
                let answered;
                (answered, left) = left.split_at(runs.len());
                done.extend(answered.iter().copied().zip(runs));
            }
        }
        Ok(done)
    };
    let results: Vec<_> = thread::scope(|scope| {
        let handles: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        handles.into_iter().map(|handle| handle.join()).collect()
    });
    let mut runs = vec![Run::default(); jobs.len()];
    for result in results {
        let done = result.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let name = launcher.python.executable.display();
        for (index, run) in
            done.map_err(|why| Failure::Machine(format!("can't run {name}: {why}")))?
        {
            runs[index] = run;
        }
    }
    Ok(runs)
}

/// The jobs of each worker. A worker has one hash seed, and one that has imported modules for plain
/// snippets is no longer as a script would find it.
fn shares(jobs: &[Job], settings: &Settings) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, job) in jobs.iter().enumerate() {
        let key = (
            job.plain_imports.is_some(),
            job.conditions.get(Factor::HashSeed),
            job.conditions.layout(),
        );
        groups.entry(key).or_default().push(index);
    }
    let largest =
        if settings.fresh { 1 } else { jobs.len().div_ceil(settings.jobs).clamp(4, LARGEST_SHARE) };
    groups.values().flat_map(|group| group.chunks(largest)).map(<[_]>::to_vec).collect()
}
