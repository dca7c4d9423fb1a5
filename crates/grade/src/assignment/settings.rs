//! The keys that may stand at the top of the file, as defaults, and in a test.

use std::path::Path;
use std::time::Duration;

use gradeline_console::language::Language;
use gradeline_text::yaml::{Fields, Node, Reader, Value};

use super::date::StartDate;
use super::quantity::{self, GivenLimits};
use super::{Exit, LaidFile, Run, files, keys};
use crate::dialogue::{MatchMode, Order, Reply, Template};
use crate::prepare::{script_of, with_script};

#[derive(Debug, Clone)]
pub(super) struct Settings {
    run: Option<Run>,
    entry: Option<String>,
    /// A mistake already noted may be why `run` or `entry` is missing.
    pub is_in_doubt: bool,
    pub limits: GivenLimits,
    pub mode: MatchMode,
    pub tolerance: Option<f64>,
    pub order: Order,
    pub exit: Exit,
    pub think: Duration,
    pub settle: Duration,
    pub date: Option<StartDate>,
    pub files: Vec<LaidFile>,
    pub replies: Vec<Reply>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            run: None,
            entry: None,
            is_in_doubt: false,
            limits: GivenLimits::default(),
            mode: MatchMode::Exact,
            tolerance: None,
            order: Order::Written,
            exit: Exit::Code(0),
            think: Duration::from_millis(1),
            settle: Duration::from_secs(3),
            date: None,
            files: Vec::new(),
            replies: Vec::new(),
        }
    }
}

const MODES: [(&str, MatchMode); 2] = [("exact", MatchMode::Exact), ("loose", MatchMode::Loose)];
const ORDERS: [(&str, Order); 2] = [("written", Order::Written), ("any", Order::Any)];

impl Settings {
    /// These settings with those of `fields` on top.
    pub(super) fn overlaid(&self, reader: &mut Reader, fields: &Fields, folder: &Path) -> Self {
        let mut new = self.clone();
        new.is_in_doubt |= fields.has_unknown_key;
        if let Some(node) = fields.get("run") {
            new.run = command(reader, node).map(without_notebook);
            new.is_in_doubt |= new.run.is_none();
        }
        if let Some(node) = fields.get("entry") {
            new.entry = files::inner_name(reader, node).map(|it| script_of(&it).unwrap_or(it));
            new.is_in_doubt |= new.entry.is_none();
        }
        if let Some(node) = fields.get("limits") {
            new.limits.read(reader, node);
        }
        if let Some(node) = fields.get("files") {
            let own = files::laid(reader, node, folder);
            new.files.retain(|file| own.iter().all(|other| other.name != file.name));
            new.files.extend(own);
        }
        if let Some(node) = fields.get("replies") {
            new.replies.splice(0..0, replies(reader, node));
        }
        let mut duration = |key| fields.get(key).and_then(|node| quantity::duration(reader, node));
        new.think = duration("think").unwrap_or(self.think);
        new.settle = duration("settle").unwrap_or(self.settle);
        new.date = fields.get("date").and_then(|node| StartDate::read(reader, node)).or(self.date);
        new.mode = fields.get("match").and_then(|n| reader.choice(n, &MODES)).unwrap_or(self.mode);
        new.tolerance =
            fields.get("tolerance").and_then(|n| tolerance(reader, n)).or(self.tolerance);
        new.order =
            fields.get("order").and_then(|n| reader.choice(n, &ORDERS)).unwrap_or(self.order);
        new.exit = fields.get("exit").and_then(|node| exit(reader, node)).unwrap_or(self.exit);
        new
    }

    /// `run`, or else the usual way to start `entry`.
    pub(super) fn run(&self) -> Option<Run> {
        self.run.clone().or_else(|| {
            let entry = self.entry.clone()?;
            let interpreter = match Path::new(&entry).extension()?.to_str()? {
                "py" => "python3",
                "rb" => "ruby",
                "java" => "java",
                _ => return None,
            };
            Some(Run::Words(vec![interpreter.to_owned(), entry]))
        })
    }

    /// The file that `call` and `source` look in.
    pub(super) fn source_file(&self) -> Option<String> {
        self.entry().or_else(|| self.run.as_ref()?.java_file())
    }

    pub(super) fn entry(&self) -> Option<String> {
        self.entry.clone().or_else(|| self.run.as_ref()?.script())
    }
}

/// `python3 lab.ipynb` runs the script that is made of that notebook.
fn without_notebook(run: Run) -> Run {
    let words = run.words();
    let is_python =
        words.first().is_some_and(|it| Language::of_interpreter(it) == Some(Language::Python));
    let program = words.iter().skip(1).find(|word| !word.starts_with('-')).filter(|_| is_python);
    match program.and_then(|name| Some((name, script_of(name)?))) {
        Some((notebook, script)) => with_script(&run, notebook, &script),
        None => run,
    }
}

pub(super) fn command(reader: &mut Reader, node: &Node) -> Option<Run> {
    match &node.value {
        Value::List(words) if !words.is_empty() => Some(Run::Words(reader.texts(node))),
        _ => reader.scalar(node, "a command, as a string or a list of words", |text| {
            (!text.is_empty()).then(|| Run::Shell(text.to_owned()))
        }),
    }
}

pub(super) fn replies(reader: &mut Reader, node: &Node) -> Vec<Reply> {
    let reply = |node: &Node| {
        let fields = reader.fields(node, &keys::names(keys::REPLY));
        let (when, send) = (reader.required(&fields, "when"), reader.required(&fields, "send"));
        let (when, names) = reader.parsed(when?, Reply::parse_when)?;
        Some(Reply { when, send: reader.parsed(send?, |text| Template::parse(text, &names))? })
    };
    node.items().iter().filter_map(reply).collect()
}

fn tolerance(reader: &mut Reader, node: &Node) -> Option<f64> {
    reader.scalar(node, "the most that a number may be off by, such as 0.01", |text| {
        text.parse().ok().filter(|most: &f64| most.is_finite() && *most >= 0.0)
    })
}

fn exit(reader: &mut Reader, node: &Node) -> Option<Exit> {
    reader.scalar(node, "an exit status from 0 to 255, `any` or `waiting`", |text| match text {
        "any" => Some(Exit::Any),
        "waiting" => Some(Exit::Waiting),
        _ => text.parse::<u8>().ok().map(|code| Exit::Code(code.into())),
    })
}
