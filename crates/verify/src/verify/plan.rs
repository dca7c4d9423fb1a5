//! What to run for a bank or lesson, and how the verdicts become its findings.

use std::collections::HashMap;
use std::path::PathBuf;

use super::finding::{Finding, Status, Verdict};
use super::lesson_files::Folders;
use super::lesson_plan::LessonPlan;
use super::program::Program;
use super::project::LessonOptions;
use super::version::{Range, Version};
use super::{checks, question};
use crate::bank::{Bank, Document, PageQuestions, Question, Snippet, Source};

/// The verdict on each step of a program, under each interpreter that ran it.
pub(super) type Verdicts = Vec<(Version, Vec<Verdict>)>;

#[derive(Default)]
pub(super) struct Plan {
    /// The file that it is cached as.
    pub path: Option<PathBuf>,
    pub programs: Vec<(Program, Range)>,
    items: Vec<Item>,
    /// With the questions on its page, which are the `items`. Its program is the last.
    lesson: Option<(LessonPlan, PageQuestions)>,
}

/// An entry of a bank.
struct Item {
    id: String,
    line: usize,
    expected: Option<String>,
    /// The program whose only step it is, or why it is not run.
    program: Result<usize, Verdict>,
    code: String,
    question: Option<Question>,
}

impl Plan {
    pub(super) fn of(
        source: &Source,
        document: &Document,
        options: &LessonOptions,
        folders: &mut Folders,
    ) -> Self {
        let path = source.path();
        let plan = match document {
            Document::Bank(bank) => Self::of_bank(bank),
            Document::Lesson(blocks) => {
                let (lesson, program) = LessonPlan::new(path, blocks, options, folders);
                let questions = PageQuestions::of(source, blocks);
                let mut plan = Self::of_bank(&questions.bank);
                plan.programs.extend(program.map(|it| (it, Range::default())));
                Self { lesson: Some((lesson, questions)), ..plan }
            }
        };
        Self { path: Some(path.to_owned()), ..plan }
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
                    let program = Err(Verdict::new(status, &bad.message));
                    plan.items.push(Item::new(bad.id.clone(), bad.line, None, program));
                }
            }
        }
        plan
    }

    fn add(&mut self, snippet: &Snippet, admitted: Result<Range, (Status, String)>) {
        let admitted = admitted.map_err(|(status, message)| Verdict::new(status, message));
        let program = admitted.map(|range| {
            self.programs.push((Program::of(snippet), range));
            self.programs.len() - 1
        });
        let item =
            Item::new(snippet.id.clone(), snippet.line, Some(snippet.output.clone()), program);
        let (code, question) = (snippet.code.clone(), snippet.question.clone());
        self.items.push(Item { code, question, ..item });
    }

    /// The findings, each with the position of its entry or block. `verdicts` go with `programs`.
    pub(super) fn findings(&self, verdicts: &[Verdicts]) -> Vec<(usize, Finding)> {
        let entries = self.findings_on_entries(verdicts);
        let Some((lesson, questions)) = &self.lesson else { return entries };
        let mut findings = lesson.findings(verdicts.last().unwrap_or(&Vec::new()));
        if !entries.is_empty() {
            findings.retain(|(_, it)| {
                let is_compared = it.expected.is_some() && it.verdict.status != Status::Skipped;
                it.id.is_empty() && !it.is_silent || !questions.covers(it.line, is_compared)
            });
            // A question is no block, so it has no position for `--update`.
            findings.extend(entries.into_iter().map(|(_, finding)| (usize::MAX, finding)));
            findings.sort_by_key(|(_, finding)| finding.line);
        }
        findings
    }

    fn findings_on_entries(&self, verdicts: &[Verdicts]) -> Vec<(usize, Finding)> {
        let mut findings = Vec::new();
        for (index, item) in self.items.iter().enumerate() {
            let on_version = |(version, steps): &(Version, Vec<Verdict>)| {
                let plain = steps.first()?.clone();
                Some(match &item.question {
                    Some(asked) => (*version, question::verdict(asked, &item.code, plain)),
                    None => (*version, plain),
                })
            };
            let own = item.program.iter().filter_map(|&program| verdicts.get(program));
            let each: Vec<_> = own.flatten().filter_map(on_version).collect();
            let verdict = item.program.clone().err().or_else(|| Verdict::combined(&each));
            let verdict = verdict.unwrap_or_else(|| {
                Verdict::new(
                    Status::Skipped,
                    "its `python` range has none of the interpreters given",
                )
            });
            let versions =
                each.iter().map(|(version, own)| (version.to_string(), own.status)).collect();
            let (expected, code) = (item.expected.clone(), item.code.clone());
            let finding = Finding::new(&item.id, item.line, verdict);
            findings.push((index, Finding { expected, code, versions, ..finding }));
        }
        findings
    }
}

impl Item {
    fn new(
        id: String,
        line: usize,
        expected: Option<String>,
        program: Result<usize, Verdict>,
    ) -> Self {
        Self { id, line, expected, program, code: String::new(), question: None }
    }
}
