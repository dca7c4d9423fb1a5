//! The overrides file: what a person has decided about single students.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use gradeline_text::failure::Failure;
use gradeline_text::limited_file;
use gradeline_text::yaml::{Document, Fields, Node, Reader};

use super::rubric::{Choice, Line};
use super::{Action, Assignment, Moment, Run, Test, late, quantity, read, settings};
use crate::dialogue::Reply;
use crate::score::rounded;
use crate::store::Fingerprint;

/// Under `--out`, this is read without being named.
pub const FILE_NAME: &str = "overrides.yaml";
/// The keys under a student's id that judge their work, and so may not hold for new work.
pub const MARK_KEYS: [&str; 5] = ["score", "comment", "tests", "rubric", "reviewed"];
const OTHER_KEYS: [&str; 5] = ["run", "replies", "due", "handed_in", "work"];
/// More than the YAML reader takes, so that it is the one to refuse.
const MOST_BYTES: u64 = 17 << 20;

#[derive(Debug, Clone, Default)]
pub struct Overrides {
    /// By the submission's id.
    pub students: BTreeMap<String, Override>,
    /// The digest of the file under `--out`, as it was read.
    pub folder_digest: String,
    /// The students on whom that file and a named one disagree.
    pub contested: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Override {
    /// Starts this student's program, in place of the assignment's `run`.
    pub run: Option<Run>,
    /// Tried before the assignment's.
    pub replies: Vec<Reply>,
    /// On the whole submission.
    pub ruling: Ruling,
    /// By the id of a test, or of one of its cases.
    pub tests: BTreeMap<String, Ruling>,
    /// By the id of a rubric line.
    pub rubric: BTreeMap<String, Choice>,
    /// A person has looked, so the score may reach a gradebook.
    pub reviewed: bool,
    /// An extension.
    pub due: Option<Moment>,
    /// In place of the site's time.
    pub handed_in: Option<Moment>,
    /// The digest of the work that the marks are about.
    pub work: Option<String>,
}

impl Override {
    /// Whether anything under `MARK_KEYS` is set.
    pub(crate) fn has_marks(&self) -> bool {
        self.ruling != Ruling::default()
            || !self.tests.is_empty()
            || !self.rubric.is_empty()
            || self.reviewed
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ruling {
    /// From 0 to what can be earned.
    pub score: Option<f64>,
    /// For the student.
    pub comment: Option<String>,
}

impl Overrides {
    /// Reads the file and checks its ids and scores against the assignment.
    pub fn load(path: &Path, assignment: &Assignment) -> Result<Self, Failure> {
        Self::from_document(&Document::read(path)?, assignment)
    }

    pub fn from_document(document: &Document, assignment: &Assignment) -> Result<Self, Failure> {
        read::check_version(document)?;
        let mut reader = Reader::new(document);
        let fields = reader.fields(&document.root, &["version", "students"]);
        let entries = fields.get("students").map(|node| reader.entries(node)).unwrap_or_default();
        let one =
            |(id, _, node): (&str, _, _)| (id.to_owned(), student(&mut reader, node, assignment));
        let students = entries.into_iter().map(one).collect();
        reader.finish(Self { students, ..Self::default() })
    }

    /// Those in the results `folder` and those of a file that was `named`, whose values win.
    pub fn of_grading(
        folder: Option<&Path>,
        named: Option<&Path>,
        assignment: &Assignment,
    ) -> Result<Self, Failure> {
        let mut overrides = Self::default();
        if let Some(path) = folder.map(|folder| folder.join(FILE_NAME)) {
            let bytes = read_bytes(&path)?;
            overrides = Self::from_document(
                &Document::parse(&path.display().to_string(), &bytes)?,
                assignment,
            )?;
            overrides.folder_digest = digest(&bytes);
        }
        overrides.overlay(
            named.map(|path| Self::load(path, assignment)).transpose()?.unwrap_or_default(),
        );
        Ok(overrides)
    }

    /// Takes each value that `upper` has.
    pub fn overlay(&mut self, upper: Self) {
        for (id, upper) in upper.students {
            let lower = self.students.remove(&id).unwrap_or_default();
            let differs = |(id, ruling)| lower.tests.get(id).is_some_and(|it| it != ruling);
            let has_other_level =
                |(id, choice)| lower.rubric.get(id).is_some_and(|it| it != choice);
            if upper.ruling.score.zip(lower.ruling.score).is_some_and(|(one, other)| one != other)
                || upper.tests.iter().any(differs)
                || upper.rubric.iter().any(has_other_level)
            {
                self.contested.push(id.clone());
            }
            let both = Override {
                run: upper.run.or(lower.run),
                replies: if upper.replies.is_empty() { lower.replies } else { upper.replies },
                ruling: Ruling {
                    score: upper.ruling.score.or(lower.ruling.score),
                    comment: upper.ruling.comment.or(lower.ruling.comment),
                },
                tests: lower.tests.into_iter().chain(upper.tests).collect(),
                rubric: lower.rubric.into_iter().chain(upper.rubric).collect(),
                reviewed: upper.reviewed || lower.reviewed,
                due: upper.due.or(lower.due),
                handed_in: upper.handed_in.or(lower.handed_in),
                work: upper.work.or(lower.work),
            };
            self.students.insert(id, both);
        }
    }
}

/// A results folder's overrides file. One that is not there is empty.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    match limited_file::read_past(path, MOST_BYTES) {
        Err(error) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Err(Failure::Input(format!("can't read {}: {error}", path.display())))
        }
        read => Ok(read.unwrap_or_default()),
    }
}

pub fn digest(bytes: &[u8]) -> String {
    Fingerprint::default().add(bytes).short()
}

/// Whether `path` is the overrides file of the results in `folder`.
pub(crate) fn is_in(path: &Path, folder: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    real(path).is_some_and(|path| Some(path) == real(&folder.join(FILE_NAME)))
}

fn student(reader: &mut Reader, node: &Node, assignment: &Assignment) -> Override {
    let fields = reader.fields(node, &[MARK_KEYS, OTHER_KEYS].concat());
    let mut found = Override {
        run: fields.get("run").and_then(|node| settings::command(reader, node)),
        replies: fields
            .get("replies")
            .map(|node| settings::replies(reader, node))
            .unwrap_or_default(),
        ruling: ruling(reader, &fields, assignment.tests.iter().map(most_points).sum()),
        reviewed: fields.get("reviewed").and_then(|node| reader.flag(node)).unwrap_or_default(),
        due: fields.get("due").and_then(|node| late::deadline(reader, node)),
        handed_in: fields.get("handed_in").and_then(|node| late::moment(reader, node)),
        work: fields.get("work").and_then(|node| reader.word(node)),
        ..Override::default()
    };
    for (id, key, node) in fields.get("tests").map(|node| reader.entries(node)).unwrap_or_default()
    {
        let Some(test) = assignment.test_of(id) else {
            reader.unknown(key, "test id", assignment.tests.iter().map(|test| test.id.as_str()));
            continue;
        };
        let decided = if node.is_map() {
            let fields = reader.fields(node, &["score", "comment"]);
            ruling(reader, &fields, most_points(test))
        } else {
            Ruling { score: score(reader, node, most_points(test)), comment: None }
        };
        found.tests.insert(id.to_owned(), decided);
    }
    let lines = &assignment.rubric.lines;
    for (id, key, node) in fields.get("rubric").map(|node| reader.entries(node)).unwrap_or_default()
    {
        match lines.iter().find(|line| line.id == id) {
            Some(line) => drop(found.rubric.insert(id.to_owned(), choice(reader, node, line))),
            None => reader.unknown(key, "rubric id", lines.iter().map(|line| line.id.as_str())),
        }
    }
    found
}

/// A suite's weights are not known until its cases are listed.
fn most_points(test: &Test) -> f64 {
    match &test.action {
        Action::Suite(suite) if !suite.has_points => f64::INFINITY,
        _ => test.points,
    }
}

fn ruling(reader: &mut Reader, fields: &Fields, max: f64) -> Ruling {
    Ruling {
        score: fields.get("score").and_then(|node| score(reader, node, max)),
        comment: fields.get("comment").and_then(|node| reader.word(node)),
    }
}

fn score(reader: &mut Reader, node: &Node, max: f64) -> Option<f64> {
    let max = rounded(max);
    let score = quantity::points(reader, node)?;
    if score > max {
        reader.complain(node, format!("expected a score from 0 to {max}"));
    }
    Some(score)
}

fn choice(reader: &mut Reader, node: &Node, line: &Line) -> Choice {
    let (mut level, mut comment) = (Some(node), None);
    if node.is_map() {
        let fields = reader.fields(node, &["level", "comment"]);
        level = fields.get("level");
        comment = fields.get("comment").and_then(|node| reader.word(node));
    }
    let names: Vec<_> =
        line.levels.iter().map(|level| (level.name.as_str(), &level.name)).collect();
    Choice { level: level.and_then(|node| reader.choice(node, &names)).cloned(), comment }
}
