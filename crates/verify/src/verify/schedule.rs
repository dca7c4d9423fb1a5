//! Gets a verdict for every program under every interpreter, from the cache or by running it.

use gradeline_text::failure::Failure;

use super::Settings;
use super::cache::{Cache, FileCache};
use super::examine::examine;
use super::finding::Finding;
use super::interpreter::Interpreter;
use super::judge::judge;
use super::launch::Launcher;
use super::plan::{Plan, Verdicts};

/// The findings of each plan. The programs of all share their workers.
pub(super) fn carry_out(
    plans: &[Plan],
    pythons: &[Interpreter],
    settings: &Settings,
) -> Result<Vec<Vec<(usize, Finding)>>, Failure> {
    let empty = |plan: &Plan| vec![Verdicts::new(); plan.programs.len()];
    let mut verdicts: Vec<Vec<Verdicts>> = plans.iter().map(empty).collect();
    for python in pythons {
        let mut cache =
            settings.cache.as_deref().map(|folder| Cache::new(folder, python, settings));
        let open = |plan: &Plan| Some(cache.as_mut()?.open(plan.path.as_deref()?));
        let mut file_caches: Vec<Option<FileCache>> = plans.iter().map(open).collect();

        let mut due = Vec::new();
        for (file, plan) in plans.iter().enumerate() {
            let programs = plan.programs.iter().enumerate();
            for (at, (program, _)) in
                programs.filter(|(_, (_, range))| range.contains(python.version))
            {
                match file_caches[file].as_mut().and_then(|file_cache| file_cache.take(program)) {
                    Some(known) => verdicts[file][at].push((python.version, known)),
                    None => due.push((file, at, program)),
                }
            }
        }
        let programs: Vec<_> = due.iter().map(|&(_, _, program)| program).collect();
        let examinations = match programs.is_empty() {
            true => Vec::new(),
            false => examine(&Launcher::new(python, settings, &programs)?, &programs)?,
        };
        for ((file, at, program), found) in due.into_iter().zip(examinations) {
            let steps = program.steps.iter().zip(&found.steps);
            let judged: Vec<_> =
                steps.map(|(step, evidence)| judge(step, evidence, &settings.limits())).collect();
            if let (Some(cache), Some(file_cache)) = (&mut cache, &mut file_caches[file]) {
                file_cache.put(program, &judged, cache.stamps(found.files));
            }
            verdicts[file][at].push((python.version, judged));
        }
        file_caches.into_iter().flatten().for_each(FileCache::save);
    }
    Ok(plans.iter().zip(&verdicts).map(|(plan, verdicts)| plan.findings(verdicts)).collect())
}
