//! Reads `model` and `compare`: tests that take their expected results from the model solution.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gradeline_text::yaml::{Fields, Node, Problem, Reader, Value};
use serde::{Deserialize, Serialize};

use super::{action, files, keys};
use crate::compare::Recorded;
use crate::dialogue::MatchMode;

const DEFAULT_CASES: usize = 100;
const MAX_CASES: usize = 2000;
const MAX_LINES: usize = 1000;

#[derive(Debug, Clone)]
pub struct Compare {
    /// Example runs. Empty beside `calls`.
    pub inputs: Vec<RunInput>,
    /// Example calls, as source text.
    pub calls: Vec<String>,
    /// A Python file and a function in it that makes cases, instead of varying the examples.
    pub generate: Option<(PathBuf, String)>,
    /// How many cases a student meets, the examples among them.
    pub cases: usize,
    /// Cases that are ruled out. A call is a run of one line.
    pub except: Vec<RunInput>,
    /// In a student kit: the cases, which need no model.
    pub recorded: Option<Arc<Recorded>>,
    /// One case in so many is run. It is 1, except where an audit takes a first look.
    pub step: usize,
    /// Each case earns its share of the points.
    pub partial: bool,
    /// Enter is pressed after a run's last line too. If not, input ends there.
    pub last_line_break: bool,
    /// How the wording is tested; `None` when only the answers count.
    pub wording: Option<MatchMode>,
}

/// What one run of a console program is given.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct RunInput {
    pub args: Vec<String>,
    /// `^D` ends input, and `^C` interrupts.
    pub lines: Vec<String>,
}

impl RunInput {
    /// As it is written under `inputs`.
    pub fn written(&self) -> String {
        let list = |texts: &[String]| {
            let quoted: Vec<_> = texts.iter().map(|it| gradeline_text::yaml::quoted(it)).collect();
            format!("[{}]", quoted.join(", "))
        };
        match (self.args.as_slice(), self.lines.as_slice()) {
            ([], lines) => list(lines),
            (args, []) => format!("{{args: {}}}", list(args)),
            (args, lines) => format!("{{args: {}, lines: {}}}", list(args), list(lines)),
        }
    }
}

/// `test` holds the keys of the test that `node` stands in.
pub(super) fn read(
    reader: &mut Reader,
    node: &Node,
    test: &Fields,
    mode: MatchMode,
    folder: &Path,
) -> Compare {
    let fields = reader.fields(node, &keys::names(keys::COMPARE));
    let mut runs = |key| {
        let nodes = fields.get(key).map_or(&[][..], Node::items);
        nodes.iter().map(|node| run_input(reader, node)).collect::<Vec<_>>()
    };
    let (inputs, except) = (runs("inputs"), runs("except"));
    let cases = fields.get("cases").and_then(|node| {
        reader.scalar(node, &format!("a number of cases from 0 to {MAX_CASES}"), |text| {
            text.parse().ok().filter(|count| *count <= MAX_CASES)
        })
    });
    let partial = fields.get("partial").or(test.get("partial")).and_then(|it| reader.flag(it));
    let compare = Compare {
        inputs,
        calls: fields.get("calls").map(|node| reader.texts(node)).unwrap_or_default(),
        generate: fields
            .get("generate")
            .and_then(|node| action::python_function(reader, node, folder)),
        cases: cases.unwrap_or(DEFAULT_CASES),
        except,
        step: 1,
        recorded: fields.get("recorded").and_then(|node| recorded(reader, node, folder)),
        partial: partial.unwrap_or_default(),
        last_line_break: fields
            .get("last_line_break")
            .and_then(|it| reader.flag(it))
            .unwrap_or(true),
        wording: test.get("match").map(|_| mode),
    };
    let has_examples =
        !compare.inputs.is_empty() || !compare.calls.is_empty() || fields.get("recorded").is_some();
    if let (Some(_), Some(calls)) = (fields.get("inputs"), fields.key("calls")) {
        let problem = Problem::new(calls.span.clone(), "`calls` can't stand beside `inputs`");
        reader.note(problem.help("make two tests of them"));
    } else if !has_examples
        && !fields.has_unknown_key
        && (fields.get("generate").is_none() || compare.cases == 0)
    {
        let problem = Problem::new(node.span.clone(), "this `compare` has no example");
        reader.note(problem.help(
            "give it `inputs`, such as [[\"3\", \"4\"]], or `calls`; `inputs: [[]]` types nothing",
        ));
    }
    compare
}

fn recorded(reader: &mut Reader, node: &Node, folder: &Path) -> Option<Arc<Recorded>> {
    let written = reader.word(node)?;
    let file = files::existing(reader, node, &written, folder)?;
    let text = files::read_text(reader, node, &file)?;
    Recorded::parse(&text).map_err(|why| reader.complain(node, why)).ok().map(Arc::new)
}

fn run_input(reader: &mut Reader, node: &Node) -> RunInput {
    let (args, lines) = if node.is_map() {
        let fields = reader.fields(node, &keys::names(keys::RUN));
        (fields.get("args").map(|it| reader.texts(it)).unwrap_or_default(), fields.get("lines"))
    } else {
        (Vec::new(), Some(node))
    };
    let mut typed = Vec::new();
    for text in lines.map(|it| reader.texts(it)).unwrap_or_default() {
        // A block of several lines is typed a line at a time.
        typed.extend(text.strip_suffix('\n').unwrap_or(&text).split('\n').map(str::to_owned));
    }
    if typed.len() > MAX_LINES {
        reader.complain(node, format!("a run may have at most {MAX_LINES} lines"));
    }
    if typed.iter().rev().skip(1).any(|line| line == "^D") {
        reader.complain(node, "`^D` ends the input, so it must be the last line of a run");
    }
    RunInput { args, lines: typed }
}

/// `model`: one solution, or one for each fair reading of the handout.
pub(super) fn models(reader: &mut Reader, top: &Fields, folder: &Path) -> Vec<PathBuf> {
    let tests = top.get("tests").map_or(&[][..], Node::items);
    let Some(node) =
        top.get("model").filter(|it| !matches!(&it.value, Value::List(all) if all.is_empty()))
    else {
        if let Some(compare) = tests
            .iter()
            .find_map(|test| {
                test.get("compare")
                    .filter(|it| it.get("recorded").is_none())
                    .or(test.get("student_tests"))
            })
            .filter(|_| !top.has_unknown_key)
        {
            let problem = Problem::new(compare.span.clone(), "there is no `model` to compare with");
            reader.note(problem.help("name your solution at the top of the file: `model: model`"));
        }
        return Vec::new();
    };
    let items = if node.is_null() { std::slice::from_ref(node) } else { node.items() };
    let model = |node: &Node| {
        let written = reader.word(node)?;
        files::existing(reader, node, &written, folder)
    };
    items.iter().filter_map(model).collect()
}
