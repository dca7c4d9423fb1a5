//! Reads the `check50` part of a `.cs50.yml`. Its other parts are for other tools.

use gradeline_text::failure::Failure;
use gradeline_text::yaml::{Document, Node, Problem, Reader};
use serde::Serialize;

const RULES: [&str; 3] = ["!include", "!exclude", "!require"];

#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Config {
    /// The Python file of checks; `None` where they are `written` in the YAML.
    module: Option<String>,
    /// Each with its name.
    written: Vec<(String, Vec<Step>)>,
    /// One of [`RULES`], and its pattern.
    files: Vec<(&'static str, String)>,
    /// What check50 would install with pip.
    dependencies: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
struct Step {
    run: String,
    stdin: Vec<String>,
    stdout: Vec<String>,
    exit: Option<i32>,
}

impl Config {
    pub(crate) fn read(document: &Document) -> Result<Self, Failure> {
        let mut reader = Reader::new(document);
        let mut config = Self { module: Some("__init__.py".to_owned()), ..Self::default() };
        let is_on = |node: &&Node| node.text() != Some("false");
        let Some(part) = document.root.get("check50").filter(is_on) else {
            let problem = Problem::new(0..0, "this file has no `check50` part, and so no checks");
            reader.note(problem.help("`check50: true` runs those in __init__.py"));
            return reader.finish(config);
        };
        match part.get("checks") {
            Some(checks) if checks.is_map() => {
                config.module = None;
                for (name, _, steps) in reader.entries(checks) {
                    let steps = steps.items().iter().filter_map(|it| step(&mut reader, it));
                    config.written.push((name.to_owned(), steps.collect()));
                }
            }
            Some(file) if !matches!(file.text(), Some("true" | "True")) => {
                config.module = reader.word(file);
            }
            _ => {}
        }
        let listed = |key| part.get(key).filter(|it| !it.is_null()).map_or(&[][..], Node::items);
        config
            .files
            .extend(listed("files").iter().filter_map(|it| rule(&mut reader, document, it)));
        config.dependencies.extend(listed("dependencies").iter().filter_map(|it| reader.word(it)));
        reader.finish(config)
    }

    pub(super) fn required(&self) -> impl Iterator<Item = &String> {
        self.files.iter().filter(|(rule, _)| *rule == "!require").map(|(_, name)| name)
    }
}

fn step(reader: &mut Reader, node: &Node) -> Option<Step> {
    let fields = reader.fields(node, &["run", "stdin", "stdout", "exit"]);
    let mut texts = |key| fields.get(key).map(|it| reader.texts(it)).unwrap_or_default();
    let (stdin, stdout) = (texts("stdin"), texts("stdout"));
    let exit = fields.get("exit").filter(|it| !it.is_null());
    let exit = exit.and_then(|it| reader.scalar(it, "an exit code", |text| text.parse().ok()));
    let run = reader.required(&fields, "run").and_then(|it| reader.word(it))?;
    Some(Step { run, stdin, stdout, exit })
}

/// The tree keeps no tags, so a rule's is read from the text before its pattern.
fn rule(reader: &mut Reader, document: &Document, node: &Node) -> Option<(&'static str, String)> {
    let before = document.text.get(..node.span.start).unwrap_or_default().trim_end();
    let Some(rule) = RULES.into_iter().find(|rule| before.ends_with(rule)) else {
        reader.complain(node, "expected `!include`, `!exclude` or `!require` before this pattern");
        return None;
    };
    Some((rule, reader.word(node)?))
}
