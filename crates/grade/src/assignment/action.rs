//! Reads which kind of test this is, and refuses keys that would silently do nothing in it.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use gradeline_console::language::Language;
use gradeline_text::yaml::{Fields, Node, Problem, Reader, Value};
use regex::Regex;

use super::settings::Settings;
use super::{Action, Exit, files, keys, suite};
use crate::dialogue::{Dialogue, Names, Pattern};
use crate::source_check::{SourceCheck, glob};

/// Each key, and those that may not stand beside it.
#[rustfmt::skip]
const CONFLICTS: [(&str, &[&str]); 7] = [
    ("suite", &["student_tests", "compare", "source", "check", "player", "dialogue", "stdin", "stdout", "call", "creates", "assert", "args"]),
    ("student_tests", &["compare", "source", "check", "player", "dialogue", "stdin", "stdout", "call", "creates", "assert", "args"]),
    ("compare", &["source", "check", "player", "dialogue", "stdin", "stdout", "call", "assert"]),
    ("source", &["check", "player", "dialogue", "stdin", "stdout", "call", "creates", "assert"]),
    ("check", &["player", "dialogue", "stdin", "stdout", "call", "creates", "assert"]),
    ("player", &["dialogue", "stdin", "stdout", "call", "assert"]),
    ("dialogue", &["stdin", "stdout"]),
];

pub(super) fn read(
    reader: &mut Reader,
    fields: &Fields,
    settings: &mut Settings,
    folder: &Path,
    is_manual: bool,
    names: &mut Names,
) -> Option<Action> {
    if let Some((kind, others)) = CONFLICTS.iter().find(|(kind, _)| fields.get(kind).is_some()) {
        for (other, key) in others.iter().filter_map(|other| Some((other, fields.key(other)?))) {
            let message = format!("`{other}` can't stand beside `{kind}`");
            reader.note(Problem::new(key.span.clone(), message).help("make two tests of them"));
        }
    }
    let has = |key| fields.get(key).is_some();
    let waits = settings.exit == Exit::Waiting;
    if let Some(key) = fields.key("partial").filter(|_| !has("compare") && !fields.has_unknown_key)
    {
        reader.complain(key, "`partial` only has a meaning beside `compare`");
    }
    if let Some(key) =
        fields.key("faults").filter(|_| !has("student_tests") && !fields.has_unknown_key)
    {
        reader.complain(key, "`faults` only has a meaning beside `student_tests`");
    }
    if let Some(node) = fields.get("suite") {
        let entry = settings.source_file();
        suite::read(reader, node, fields, (folder, entry), &mut settings.files).map(Action::Suite)
    } else if let Some(node) = fields.get("student_tests") {
        suite::student_tests(reader, node, fields, folder).map(Action::StudentTests)
    } else if let Some(node) = fields.get("compare") {
        Some(Action::Compare(super::compare::read(reader, node, fields, settings.mode, folder)))
    } else if let Some(node) = fields.get("source") {
        Some(Action::Source(source(reader, node)))
    } else if let Some(node) = fields.get("check") {
        reader.choice(node, &[("start", ())]).map(|()| Action::Start)
    } else if let Some(node) = fields.get("player") {
        python_function(reader, node, folder)
            .map(|(file, function)| Action::Player { file, function })
    } else if let Some(node) = fields.get("dialogue") {
        reader.parsed(node, |text| Dialogue::parse(text, names)).map(Action::Dialogue)
    } else if has("stdin") || has("stdout") {
        if let Some(exit) = fields.get("exit").filter(|_| waits) {
            reader.complain(exit, "a program never waits on piped input; use a `dialogue`");
        }
        let stdin = fields.get("stdin").and_then(|node| stdin(reader, node, folder));
        let stdout = fields.get("stdout").map(|node| files::pattern(reader, node, folder, names));
        let stdout: Option<Pattern> = stdout.map_or(Some(None), |parsed| parsed.map(Some))?;
        Some(Action::Piped { stdin: stdin.unwrap_or_default(), stdout })
    } else if fields.has_unknown_key || (!has("call") && (has("returns") || has("raises"))) {
        None
    } else if has("call") || (has("exit") && waits) {
        Dialogue::parse("...", names).ok().map(Action::Dialogue)
    } else if has("creates") || has("exit") || (is_manual && has("pictures")) {
        Some(Action::Piped { stdin: String::new(), stdout: None })
    } else if is_manual {
        Some(Action::Nothing)
    } else {
        reader.note(Problem::new(fields.node.span.clone(), "this test checks nothing").help(
            "give it a `dialogue`, `stdout`, `player`, `call`, `creates`, `exit` or `source`",
        ));
        None
    }
}

fn stdin(reader: &mut Reader, node: &Node, folder: &Path) -> Option<String> {
    match node.value {
        Value::List(_) => Some(reader.texts(node).into_iter().map(|line| line + "\n").collect()),
        Value::Map(_) => files::text_from(reader, node, folder),
        Value::Scalar(..) => node.text().map(str::to_owned),
    }
}

static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^\s*def\s+(\w+)|^(\w+)\s*[:=]").expect("it is valid"));
static IMPORT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^from\s.*\simport\s*(\([^)]*\)|.*)").expect("it is valid"));

/// `FILE.py:FUNCTION`.
pub(super) fn python_function(
    reader: &mut Reader,
    node: &Node,
    folder: &Path,
) -> Option<(PathBuf, String)> {
    let expected = "a file and a function in it, such as `players.py:whole_game`";
    let (name, function) = reader.scalar(node, expected, |text| {
        let (name, function) = text.rsplit_once(':')?;
        Some((name.trim().to_owned(), function.trim().to_owned()))
    })?;
    let file = files::existing(reader, node, &name, folder)?;
    let text = files::read_text(reader, node, &file)?;
    let defined: Vec<&str> = DEFINITION
        .captures_iter(&text)
        .filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()))
        .collect();
    let is_imported = IMPORT.captures_iter(&text).any(|found| {
        found[1].split([' ', ',', '(', ')', '\r', '\n']).any(|word| word == function || word == "*")
    });
    if function.is_empty() || !(defined.contains(&function.as_str()) || is_imported) {
        let problem =
            Problem::new(node.span.clone(), format!("{name} has no function `{function}`"));
        reader.note(problem.suggest(&function, defined));
        return None;
    }
    Some((file, function))
}

fn source(reader: &mut Reader, node: &Node) -> SourceCheck {
    let fields = reader.fields(node, &keys::names(keys::SOURCE));
    let mut texts = |key| fields.get(key).map(|node| reader.texts(node)).unwrap_or_default();
    let mut check = SourceCheck {
        files: texts("files"),
        except: texts("except"),
        forbidden_imports: texts("forbidden_imports"),
        forbidden_calls: texts("forbidden_calls"),
        ..SourceCheck::default()
    };
    for (key, globs) in [("files", &check.files), ("except", &check.except)] {
        if let (Some(node), Err(error)) = (fields.get(key), glob::any_of(globs)) {
            reader.complain(node, format!("this is no valid glob: {}", error.kind()));
        }
    }
    let is_unreadable = |glob: &String| {
        let extension = Path::new(glob).extension().and_then(|it| it.to_str()).unwrap_or_default();
        let is_fixed = !extension.is_empty() && extension.chars().all(char::is_alphanumeric);
        is_fixed && Language::of_source(glob).is_none()
    };
    if let Some(files) = fields.get("files").filter(|_| !check.files.is_empty())
        && check.files.iter().all(is_unreadable)
    {
        reader.complain(files, "`source` can check only Python, Ruby and Java files");
    }
    let mut flag = |key| fields.get(key).and_then(|node| reader.flag(node)).unwrap_or_default();
    (check.docstrings, check.header_comment) = (flag("docstrings"), flag("header_comment"));
    for item in fields.get("functions").map_or(&[][..], Node::items) {
        if !item.is_map() {
            check.functions.extend(reader.word(item).map(|name| (name, None)));
            continue;
        }
        for (name, _, count) in reader.entries(item) {
            let count = if count.is_null() { None } else { reader.count(count) };
            check.functions.push((name.to_owned(), count));
        }
    }
    check.max_method_lines = fields.get("max_method_lines").and_then(|node| reader.count(node));
    if let Some(node) = fields.get("long_methods_allowed") {
        check.long_methods_allowed = reader.count(node).unwrap_or_default();
        reader.required(&fields, "max_method_lines");
    }
    let asks = |key: &str| !matches!(key, "files" | "except") && fields.get(key).is_some();
    if !keys::names(keys::SOURCE).into_iter().any(asks) && !fields.has_unknown_key {
        reader.complain(node, "this `source` checks nothing");
    }
    check
}
