//! What to run for a lesson, and how the verdicts become its findings.

use std::collections::HashMap;
use std::path::Path;

use super::finding::{Finding, Status, Verdict};
use super::lesson_files::{Folders, Module};
use super::names::Names;
use super::needs::Needs;
use super::plan::Verdicts;
use super::program::{Program, Step};
use super::project::LessonOptions;
use super::version::{Range, Version};
use super::wording;
use crate::bank::{Block, Effect, Kind, OnCrash, Scope, Skip};

pub(super) struct LessonPlan {
    /// Steps that the blocks can't do without.
    preparations: Vec<Preparation>,
    entries: Vec<Entry>,
    is_strict: bool,
}

struct Preparation {
    step: usize,
    /// What has failed, if it does.
    what: String,
    is_for_docstrings: bool,
}

struct Entry {
    block: Block,
    /// `None` if it is not run.
    step: Option<usize>,
    /// The name of its set of variables.
    scope: String,
}

impl LessonPlan {
    /// There is no program if every block is passed over.
    pub(super) fn new(
        path: &Path,
        blocks: &[Block],
        options: &LessonOptions,
        folders: &mut Folders,
    ) -> (Self, Option<Program>) {
        let mut plan =
            Self { preparations: Vec::new(), entries: Vec::new(), is_strict: options.strict };
        let (mut steps, mut current, mut module) = (Vec::new(), "page".to_owned(), None);
        if let Some((file, code)) = &options.setup {
            let what = format!("the set-up in {} failed", file.display());
            plan.prepare(&mut steps, format!("setup\n{code}"), what, false);
        }
        if blocks.iter().any(shows_notebook_table) {
            steps.push(Step::preparing("kernel".into()));
        }
        let loads_magics = blocks.iter().any(|block| block.code.contains("register_"));
        for block in blocks {
            let scope = match &block.scope {
                _ if matches!(block.kind, Kind::Part { .. }) => current.clone(),
                Scope::Docstring(line) => format!("docstring {line}"),
                Scope::Group(name) if options.separate => format!("group {name}"),
                _ if options.separate && block.kind == Kind::Fence => {
                    format!("block {}", block.line)
                }
                _ => "page".to_owned(),
            };
            let mut block = block.clone();
            block
                .skip
                .iter_mut()
                .filter(|it| loads_magics && **it == Skip::UnknownMagic)
                .for_each(|it| *it = Skip::NotPython);
            let step = block.skip.is_none().then(|| {
                let is_docstring = matches!(block.scope, Scope::Docstring(_));
                if is_docstring && module.is_none() {
                    plan.import(module.insert(Module::at(path)), &mut steps);
                }
                if scope != current {
                    let step = if is_docstring { scope.clone() } else { format!("scope {scope}") };
                    steps.push(Step::preparing(step));
                    current.clone_from(&scope);
                }
                if let Some(name) = block.module.as_ref().filter(|_| block.kind == Kind::Fence) {
                    steps.push(Step::preparing(format!("module {name}\n{}", block.code)));
                }
                steps.push(Step::of(&block, options));
                steps.len() - 1
            });
            plan.entries.push(Entry { block, step, scope });
        }
        let runs = plan.entries.iter().any(|entry| entry.step.is_some());
        let program = runs.then(|| {
            let files = folders.files_for(path, module.as_ref(), &steps);
            Program { steps, stdin: String::new(), files }
        });
        (plan, program)
    }

    fn import(&mut self, module: &Module, steps: &mut Vec<Step>) {
        let step = format!("import {}", module.name);
        self.prepare(steps, step, "the module can't be imported".into(), true);
        for (package, code) in module.conftests() {
            self.prepare(
                steps,
                format!("conftest {package}\n{code}"),
                "conftest.py failed".into(),
                true,
            );
        }
    }

    fn prepare(
        &mut self,
        steps: &mut Vec<Step>,
        code: String,
        what: String,
        is_for_docstrings: bool,
    ) {
        self.preparations.push(Preparation { step: steps.len(), what, is_for_docstrings });
        steps.push(Step::preparing(code));
    }

    /// A finding for each block, with its position. A silent one is for a block with no verdict.
    pub(super) fn findings(&self, verdicts: &Verdicts) -> Vec<(usize, Finding)> {
        let failed = self.preparations.iter().find_map(|preparation| {
            let verdict = Verdict::combined(&each(verdicts, preparation.step, None))?;
            (verdict.status != Status::Ok).then_some((preparation, verdict))
        });
        let mut findings: Vec<Finding> =
            self.entries.iter().map(|it| it.finding(verdicts)).collect();
        if findings.iter().any(|finding| !finding.verdict.status.passes()) {
            self.follow_needs(&mut findings);
        }
        let mut settled = Vec::new();
        if let Some((preparation, verdict)) = &failed {
            let message = format!("{}: {}", preparation.what, verdict.message);
            let verdict = Verdict { message, is_compared: true, ..verdict.clone() };
            settled.push((usize::MAX, Finding::new("", 1, verdict)));
        }
        for (index, entry) in self.entries.iter().enumerate() {
            let is_docstring = matches!(entry.block.scope, Scope::Docstring(_));
            let finding = match &failed {
                Some((preparation, _)) if is_docstring || !preparation.is_for_docstrings => {
                    let verdict = Verdict::new(Status::Skipped, &preparation.what);
                    Some(Finding { is_silent: true, ..Finding::new("", entry.block.line, verdict) })
                }
                _ => self.settle(index, &findings),
            };
            settled.extend(finding.map(|finding| (index, finding)));
        }
        let reported = settled.iter_mut().filter(|(at, it)| !it.is_silent && *at != usize::MAX);
        reported.zip(1..).for_each(|((_, finding), number)| finding.id = usize::to_string(&number));
        settled
    }

    fn follow_needs(&self, findings: &mut [Finding]) {
        let mut scopes: HashMap<&str, Needs> = HashMap::new();
        let blocks = self.entries.iter().enumerate().filter(|(_, it)| !it.is_part());
        let blocks: Vec<_> = blocks.map(|(at, it)| (at, it, Names::of(&it.block.code))).collect();
        let on_page = blocks.iter().flat_map(|(.., names)| &names.bound).copied().collect();
        for (index, entry, names) in blocks {
            let needs = scopes.entry(&entry.scope).or_default();
            if !self.is_strict {
                needs.excuse(&entry.block, &names, &on_page, &mut findings[index].verdict);
            }
            for finding in &mut findings[index..self.parts(index).end] {
                needs.revise(&mut finding.verdict, &names);
            }
            needs.add(&entry.block, &names, &findings[index].verdict);
        }
    }

    /// The positions of a block's outputs in comments.
    fn parts(&self, index: usize) -> std::ops::Range<usize> {
        let later = self.entries[index + 1..].iter().take_while(|it| it.is_part());
        index + 1..index + 1 + if self.entries[index].is_part() { 0 } else { later.count() }
    }

    /// Decides whether a block is reported, is only listed as not compared, or needs neither.
    fn settle(&self, index: usize, findings: &[Finding]) -> Option<Finding> {
        let (block, mut finding) = (&self.entries[index].block, findings[index].clone());
        let verdict = &mut finding.verdict;
        let shows_output = block.claim.is_some() && !block.is_tentative;
        if self.entries[index].is_part() && (verdict.is_unreached || !verdict.is_compared) {
            let owner = self.entries[..index].iter().rposition(|it| !it.is_part())?;
            let is_cut_short =
                findings[owner].verdict.has_crashed || findings[owner].verdict.is_unfinished;
            if !shows_output {
                return None;
            } else if is_cut_short || !verdict.is_compared {
                *verdict = Verdict::new(Status::Skipped, std::mem::take(&mut verdict.message));
                finding.is_silent = is_cut_short;
            }
            return Some(finding);
        }
        if block.skip == Some(Skip::UnknownMagic) && self.is_strict {
            verdict.status = Status::Wrong;
        } else if let Some(skip) = block.skip {
            finding.is_silent = !shows_output && skip != Skip::Marked;
        } else if !verdict.is_compared {
            let parts =
                || self.parts(index).map(|at| (&self.entries[at].block, &findings[at].verdict));
            let loses_output = parts().any(|(part, it)| !part.is_tentative && it.is_unreached);
            let must_run = match block.on_crash {
                OnCrash::Usual => self.is_strict || loses_output,
                OnCrash::Fail => true,
                OnCrash::Allow => false,
            };
            if must_run && !verdict.status.passes() {
                return Some(finding);
            }
            let has_compared_part = parts().any(|(_, it)| it.is_compared && !it.is_unreached);
            if verdict.status == Status::Ok && has_compared_part && !shows_output {
                return None;
            }
            if verdict.status == Status::Ok && block.is_run_only {
                verdict.message = "it is only to be run".into();
            }
            verdict.has_crashed = !verdict.status.passes() && block.on_crash != OnCrash::Allow;
            (verdict.status, finding.is_silent) = (Status::Skipped, !shows_output);
        }
        Some(finding)
    }
}

impl Entry {
    fn is_part(&self) -> bool {
        matches!(self.block.kind, Kind::Part { .. })
    }

    fn finding(&self, verdicts: &Verdicts) -> Finding {
        let Block { line, skip, claim, python, code, .. } = &self.block;
        let range = python.as_deref().and_then(Range::parse);
        let each = self.step.map(|step| each(verdicts, step, range.as_ref())).unwrap_or_default();
        let verdict = Verdict::combined(&each).unwrap_or_else(|| {
            let reason = skip.map_or("it is for another version of Python", wording::skip);
            Verdict { is_compared: false, ..Verdict::new(Status::Skipped, reason) }
        });
        Finding {
            expected: claim.as_ref().map(Effect::text),
            code: code.clone(),
            versions: each.iter().map(|(version, own)| (version.to_string(), own.status)).collect(),
            ..Finding::new("", *line, verdict)
        }
    }
}

/// pandas breaks a wide table with a backslash only in a notebook, so the page was pasted from one.
fn shows_notebook_table(block: &Block) -> bool {
    let printed = block.claim.as_ref().and_then(|claim| claim.printed.as_deref());
    block.kind == Kind::Fence && printed.is_some_and(|text| text.contains("  \\\n"))
}

/// The verdict on a step under each interpreter in the range.
fn each(verdicts: &Verdicts, step: usize, range: Option<&Range>) -> Vec<(Version, Verdict)> {
    let wanted =
        verdicts.iter().filter(|(version, _)| range.is_none_or(|it| it.contains(*version)));
    wanted.filter_map(|(version, steps)| Some((*version, steps.get(step)?.clone()))).collect()
}
