//! What to run for a bank or lesson, and how the verdicts become its findings.

use std::collections::HashMap;
use std::path::PathBuf;

use super::checks;
use super::finding::{Finding, Status, Verdict};
use super::program::{Program, Step};
use super::version::{Range, Version};
use crate::bank::{Bank, Block, Document, Effect, Skip, Snippet};

/// The verdict on each step of a program, under each interpreter that ran it.
pub(super) type Verdicts = Vec<(Version, Vec<Verdict>)>;

#[derive(Default)]
pub(super) struct Plan {
    /// The file that it is cached as.
    pub path: Option<PathBuf>,
    pub programs: Vec<(Program, Range)>,
    items: Vec<Item>,
}

/// An entry of a bank, or a block of a lesson.
struct Item {
    id: String,
    line: usize,
    expected: Option<String>,
    /// Which step of which program it is, or why it is not run.
    step: Result<(usize, usize), Verdict>,
    /// Its code, if later items may build on it.
    shared_code: Option<String>,
    /// It only sets up what follows, and gets no finding.
    is_silent: bool,
}

impl Plan {
    pub(super) fn of(document: &Document) -> Self {
        match document {
            Document::Bank(bank) => Self::of_bank(bank),
            Document::Lesson(blocks) => Self::of_lesson(blocks),
        }
    }

    pub(super) fn of_snippets<'a>(snippets: impl IntoIterator<Item = &'a Snippet>) -> Self {
        let mut plan = Self::default();
        snippets.into_iter().for_each(|snippet| plan.add(snippet, checks::admit(snippet)));
        plan
    }

    fn of_bank(bank: &Bank) -> Self {
        let (mut plan, mut first_lines) = (Self::default(), HashMap::new());
        for (index, entry) in bank.entries.iter().enumerate() {
            match &entry.snippet {
                Ok(snippet) => {
                    let own = (index, snippet.line);
                    let first = if entry.has_id {
                        *first_lines.entry(&snippet.id).or_insert(own)
                    } else {
                        own
                    };
                    let admitted = if first == own || snippet.skip {
                        checks::admit(snippet)
                    } else {
                        let message =
                            format!("duplicate id: the entry on line {} has it too", first.1);
                        Err((Status::Invalid, message))
                    };
                    plan.add(snippet, admitted);
                }
                Err(bad) => {
                    let status = if bad.skip { Status::Skipped } else { Status::Invalid };
                    let step = Err(Verdict::new(status, &bad.message));
                    plan.items.push(Item::new(bad.id.clone(), bad.line, None, step));
                }
            }
        }
        plan
    }

    fn add(&mut self, snippet: &Snippet, admitted: Result<Range, (Status, String)>) {
        let admitted = admitted.map_err(|(status, message)| Verdict::new(status, message));
        let step = admitted.map(|range| {
            self.programs.push((Program::of(snippet), range));
            (self.programs.len() - 1, 0)
        });
        self.items.push(Item::new(
            snippet.id.clone(),
            snippet.line,
            Some(snippet.output.clone()),
            step,
        ));
    }

    fn of_lesson(blocks: &[Block]) -> Self {
        let (mut plan, mut steps, mut shown) = (Self::default(), Vec::new(), 0);
        for block in blocks {
            let step = match block.skip {
                Some(skip) => Err(Verdict::new(Status::Skipped, reason(skip))),
                None => {
                    let Block { kind, code, claim, leeway, .. } = block.clone();
                    steps.push(Step { kind, code, claim, leeway });
                    Ok((0, steps.len() - 1))
                }
            };
            let is_silent = block.claim.is_none() && block.skip != Some(Skip::Marked);
            shown += usize::from(!is_silent);
            let item = Item::new(
                shown.to_string(),
                block.line,
                block.claim.as_ref().map(Effect::text),
                step,
            );
            plan.items.push(Item { shared_code: Some(block.code.clone()), is_silent, ..item });
        }
        // What follows the last output can't matter.
        while steps.pop_if(|step| step.claim.is_none()).is_some() {}
        if !steps.is_empty() {
            plan.programs.push((Program { steps, stdin: String::new() }, Range::default()));
        }
        plan
    }

    /// The findings, each with the position of its entry or block. `verdicts` go with `programs`.
    pub(super) fn findings(&self, verdicts: &[Verdicts]) -> Vec<(usize, Finding)> {
        let (mut findings, mut not_run) = (Vec::new(), Vec::new());
        for (index, item) in self.items.iter().enumerate() {
            let each: Vec<_> = item
                .step
                .iter()
                .flat_map(|&(program, step)| {
                    let each = verdicts.get(program).into_iter().flatten();
                    each.filter_map(move |(version, steps)| {
                        Some((*version, steps.get(step)?.clone()))
                    })
                })
                .collect();
            let mut verdict =
                item.step.clone().err().or_else(|| Verdict::combined(&each)).unwrap_or_else(|| {
                    Verdict::new(
                        Status::Skipped,
                        "its `python` range has none of the interpreters given",
                    )
                });
            if let Some(inherited) = inherited(&verdict, &not_run) {
                verdict = inherited;
            }
            if let (Some(code), true) = (&item.shared_code, verdict.is_unfinished) {
                not_run.push((item.line, code.as_str(), verdict.clone()));
            }
            if !item.is_silent {
                let versions =
                    each.iter().map(|(version, own)| (version.to_string(), own.status)).collect();
                let (id, expected) = (item.id.clone(), item.expected.clone());
                findings.push((
                    index,
                    Finding { id, line: item.line, expected, verdict, versions, is_updated: false },
                ));
            }
        }
        findings
    }
}

impl Item {
    fn new(
        id: String,
        line: usize,
        expected: Option<String>,
        step: Result<(usize, usize), Verdict>,
    ) -> Self {
        Self { id, line, expected, step, shared_code: None, is_silent: false }
    }
}

/// A block is not wrong for lacking a name that an earlier one would have defined, had it run.
fn inherited(verdict: &Verdict, not_run: &[(usize, &str, Verdict)]) -> Option<Verdict> {
    let name = verdict.undefined.as_deref()?;
    let (line, _, cause) = not_run.iter().rev().find(|(_, code, _)| {
        let mut words = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        code.contains("import *") || words.any(|word| word == name)
    })?;
    let root = cause.message.split_once("did not run: ").map_or(&*cause.message, |(_, root)| root);
    let message = format!("it needs `{name}` from line {line}, which did not run: {root}");
    Some(Verdict { is_unfinished: true, ..Verdict::new(cause.status, message) })
}

fn reason(skip: Skip) -> &'static str {
    match skip {
        Skip::Marked => "it is marked to be skipped",
        Skip::Blanks => "it has blanks to fill in",
        Skip::NotPython => "it uses a magic or a shell command, which only IPython runs",
        Skip::NoCode => "this output has no block of code just above it, under the same heading",
        Skip::NoException => "its error names no exception",
    }
}
