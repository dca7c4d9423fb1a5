//! Reads the top level of the file.

use std::path::{Path, PathBuf};

use gradeline_console::limits::Limits;
use gradeline_text::failure::Failure;
use gradeline_text::yaml::{Document, Node, Problem, Reader};

use super::quantity::GivenLimits;
use super::settings::{self, Settings};
use super::{Allow, Assignment, Build, VERSION, files, keys, late, needs, rubric, test};

pub(super) fn assignment(
    document: &Document,
    path: PathBuf,
    folder: PathBuf,
) -> Result<Assignment, Failure> {
    check_version(document)?;
    let mut owned = Reader::new(document);
    let reader = &mut owned;
    let fields = reader.fields(&document.root, &keys::names(keys::ASSIGNMENT));
    let top = Settings::default().overlaid(reader, &fields, &folder);
    let listed = reader.required(&fields, "tests");
    let nodes = listed.map_or(&[][..], Node::items);
    if let Some(node) = listed.filter(|_| nodes.is_empty()) {
        reader.complain(node, "there are no tests");
    }
    needs::check(reader, nodes);
    let name = fields.get("name").and_then(|node| reader.word(node));
    let mut assignment = Assignment {
        name: name.unwrap_or_else(|| folder.file_name().unwrap_or_default().display().to_string()),
        run: top.run(),
        entry: top.entry(),
        build: fields.get("build").and_then(|node| build(reader, node)),
        models: super::compare::models(reader, &fields, &folder),
        files: top.files.clone(),
        support: fields.get("support").map(|n| files::laid(reader, n, &folder)).unwrap_or_default(),
        stand_ins: fields.get("stand_ins").and_then(|node| stand_ins(reader, node, &folder)),
        allow: fields.get("allow").map(|node| allow(reader, node, &folder)).unwrap_or_default(),
        starter: fields
            .get("starter")
            .map(|node| starter(reader, node, &folder))
            .unwrap_or_default(),
        late: fields.get("late").and_then(|node| late::read(reader, node)),
        tests: nodes.iter().filter_map(|node| test::read(reader, node, &top, &folder)).collect(),
        rubric: fields.get("rubric").map(|n| rubric::read(reader, n, nodes)).unwrap_or_default(),
        path,
        folder,
        warnings: std::mem::take(&mut reader.warnings),
    };
    assignment.warnings.extend(super::warnings::of(&assignment.tests));
    owned.finish(assignment)
}

/// A newer file is refused for that alone: its new keys are no mistakes.
pub(super) fn check_version(document: &Document) -> Result<(), Failure> {
    let mut reader = Reader::new(document);
    if let Some(node) = document.root.get("version") {
        let parse =
            |text: &str| text.trim_end_matches(".0").parse().ok().filter(|n: &usize| *n > 0);
        let found = reader.scalar(node, &format!("the format's version, {VERSION}"), parse);
        if let Some(newer) = found.filter(|version| *version > VERSION) {
            let message = format!("this is version {newer}, and gradeline reads up to {VERSION}");
            reader.note(Problem::new(node.span.clone(), message).help("install a newer gradeline"));
        }
    }
    reader.finish(())
}

fn build(reader: &mut Reader, node: &Node) -> Option<Build> {
    let mut limits = GivenLimits::default();
    let mut command = Some(node);
    if node.is_map() {
        let fields = reader.fields(node, &keys::names(keys::BUILD));
        fields.get("limits").inspect(|node| limits.read(reader, node));
        command = reader.required(&fields, "run");
    }
    Some(Build { run: settings::command(reader, command?)?, limits: limits.over(Limits::BUILD) })
}

fn stand_ins(reader: &mut Reader, node: &Node, folder: &Path) -> Option<PathBuf> {
    let written = reader.word(node)?;
    let path = files::existing(reader, node, &written, folder)?;
    if !path.is_dir() {
        reader.complain(node, "expected a folder of libraries, found a file");
    }
    Some(path)
}

fn allow(reader: &mut Reader, node: &Node, folder: &Path) -> Allow {
    let resolve = |written: String| match (written.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => folder.join(written),
    };
    let paths = |written: Vec<String>| -> Vec<PathBuf> {
        written.into_iter().map(resolve).map(|path| path.canonicalize().unwrap_or(path)).collect()
    };
    let words = |reader: &mut Reader, node: Option<&Node>| -> Vec<String> {
        node.map_or(&[][..], Node::items).iter().filter_map(|item| reader.word(item)).collect()
    };
    if !node.is_map() {
        let (network, read): (Vec<_>, _) =
            words(reader, Some(node)).into_iter().partition(|word| word == "network");
        return Allow { read: paths(read), write: Vec::new(), network: !network.is_empty() };
    }
    let fields = reader.fields(node, &keys::names(keys::ALLOW));
    Allow {
        read: paths(words(reader, fields.get("read"))),
        write: paths(words(reader, fields.get("write"))),
        network: fields.get("network").and_then(|node| reader.flag(node)).unwrap_or_default(),
    }
}

fn starter(reader: &mut Reader, node: &Node, folder: &Path) -> Vec<PathBuf> {
    let path = |item| reader.word(item).and_then(|it| files::existing(reader, item, &it, folder));
    node.items().iter().filter_map(path).collect()
}
