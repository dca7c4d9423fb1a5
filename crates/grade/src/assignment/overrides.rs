//! The overrides file: what a person has decided about single students.

use std::collections::BTreeMap;
use std::path::Path;

use gradeline_text::failure::Failure;
use gradeline_text::yaml::{Document, Fields, Node, Reader};

use super::rubric::{Choice, Line};
use super::{Assignment, Run, quantity, read, settings};
use crate::dialogue::Reply;

const STUDENT_KEYS: [&str; 7] =
    ["run", "replies", "score", "comment", "tests", "rubric", "reviewed"];

#[derive(Debug, Clone, Default)]
pub struct Overrides {
    /// By the submission's id.
    pub students: BTreeMap<String, Override>,
}

#[derive(Debug, Clone, Default)]
pub struct Override {
    /// Starts this student's program, in place of the assignment's `run`.
    pub run: Option<Run>,
    /// Tried before the assignment's.
    pub replies: Vec<Reply>,
    /// On the whole submission.
    pub ruling: Ruling,
    /// By test id.
    pub tests: BTreeMap<String, Ruling>,
    /// By the id of a rubric line.
    pub rubric: BTreeMap<String, Choice>,
    /// A person has looked, so the score may reach a gradebook.
    pub reviewed: bool,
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
        let document = Document::read(path)?;
        read::check_version(&document)?;
        let mut reader = Reader::new(&document);
        let fields = reader.fields(&document.root, &["version", "students"]);
        let entries = fields.get("students").map(|node| reader.entries(node)).unwrap_or_default();
        let one =
            |(id, _, node): (&str, _, _)| (id.to_owned(), student(&mut reader, node, assignment));
        let students = entries.into_iter().map(one).collect();
        reader.finish(Self { students })
    }
}

fn student(reader: &mut Reader, node: &Node, assignment: &Assignment) -> Override {
    let fields = reader.fields(node, &STUDENT_KEYS);
    let mut found = Override {
        run: fields.get("run").and_then(|node| settings::command(reader, node)),
        replies: fields
            .get("replies")
            .map(|node| settings::replies(reader, node))
            .unwrap_or_default(),
        ruling: ruling(reader, &fields, assignment.tests.iter().map(|test| test.points).sum()),
        reviewed: fields.get("reviewed").and_then(|node| reader.flag(node)).unwrap_or_default(),
        ..Override::default()
    };
    for (id, key, node) in fields.get("tests").map(|node| reader.entries(node)).unwrap_or_default()
    {
        let Some(test) = assignment.tests.iter().find(|test| test.id == id) else {
            reader.unknown(key, "test id", assignment.tests.iter().map(|test| test.id.as_str()));
            continue;
        };
        let decided = if node.is_map() {
            let fields = reader.fields(node, &["score", "comment"]);
            ruling(reader, &fields, test.points)
        } else {
            Ruling { score: score(reader, node, test.points), comment: None }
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

fn ruling(reader: &mut Reader, fields: &Fields, max: f64) -> Ruling {
    Ruling {
        score: fields.get("score").and_then(|node| score(reader, node, max)),
        comment: fields.get("comment").and_then(|node| reader.word(node)),
    }
}

fn score(reader: &mut Reader, node: &Node, max: f64) -> Option<f64> {
    // A sum of decimal points is not exact.
    let max = (max * 1e6).round() / 1e6;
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
