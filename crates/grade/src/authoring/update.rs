//! `grade --update`: finds where each expected text is written, and plans the changes to those files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use gradeline_text::decode;
use gradeline_text::failure::Failure;
use gradeline_text::yaml::{Document, Node, Value};

use super::change::Change;
use super::refresh::{Expected, refresh};
use super::{SEEDS, fault};
use crate::Grader;
use crate::assignment::{Action, Test, expected_file};
use crate::prepare::PreparedSubmission;
use crate::submission::Submission;

#[derive(Default)]
pub struct Plan {
    pub changes: Vec<Change>,
    /// For each test that needs more than new text, a sentence on why.
    pub left_alone: Vec<String>,
}

/// Where an expected text is written.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    /// The byte of the YAML at which its scalar starts.
    Scalar(usize),
    File(PathBuf),
}

/// An expected text, which an alias or a file may give to several tests.
struct Text<'a> {
    node: &'a Node,
    old: String,
    /// Each test's id, and what it needs the text to be.
    wishes: Vec<(&'a str, String)>,
}

/// `document` is what the grader's assignment was read from. Nothing is written yet.
pub fn plan(
    grader: &Grader,
    model: &Submission,
    document: &Document,
    only: &[String],
) -> Result<Plan, Failure> {
    let (model, assignment) = (PreparedSubmission::prepare(grader, model), &grader.assignment);
    let (mut plan, mut texts) = (Plan::default(), BTreeMap::new());
    let nodes = document.root.get("tests").map_or(&[][..], Node::items);
    for (test, node) in assignment.tests.iter().zip(nodes) {
        let (mut places, mut sources) = (Vec::new(), Vec::new());
        for (what, node) in expected_nodes(test, node) {
            let (place, old) = source_of(node, &what, &assignment.folder)?;
            sources.push((what, old.clone()));
            texts.entry(place.clone()).or_insert(Text { node, old, wishes: Vec::new() });
            places.push(place);
        }
        if (only.is_empty() || only.contains(&test.id))
            && !sources.is_empty()
            && !grader.is_left_out(test)
        {
            match renewed(grader, &model, test, sources.clone()) {
                Ok(new) => sources = new,
                Err(why) => plan.left_alone.push(format!("`{}` is not updated: {why}", test.id)),
            }
        }
        for (place, (_, new)) in places.into_iter().zip(sources) {
            texts.entry(place).and_modify(|text| text.wishes.push((&test.id, new)));
        }
    }
    // From the end of the file, so that the earlier scalars stay where they are.
    let mut edited: Option<Document> = None;
    for (place, text) in texts.into_iter().rev() {
        let Some((id, new)) = text.wishes.iter().find(|(_, new)| *new != text.old) else {
            continue;
        };
        let mut refuse =
            |why: String| plan.left_alone.push(format!("`{id}` is not updated: {why}"));
        if let Some((other, _)) = text.wishes.iter().find(|(_, wish)| wish != new) {
            refuse(format!("it shares its text with `{other}`, which needs another"));
        } else if let Place::File(path) = place {
            plan.changes.push(file_change(path, new)?);
        } else if let Some(next) = edited.as_ref().unwrap_or(document).with_scalar(text.node, new) {
            edited = Some(next);
        } else {
            refuse("write its text as a `|` block with a line in it".to_owned());
        }
    }
    plan.changes.extend(edited.map(|new| Change::of_document(&assignment.path, document, new)));
    Ok(plan)
}

/// New text is kept only if the model then passes on several seeds, so chance is never written in.
fn renewed(
    grader: &Grader,
    model: &PreparedSubmission,
    test: &Test,
    mut sources: Vec<(Expected, String)>,
) -> Result<Vec<(Expected, String)>, String> {
    if crate::drivers::run(model, test).iter().all(|result| result.reason.is_none()) {
        return Ok(sources);
    }
    let new =
        refresh(model, test, grader.seed(test, 0), &mut sources).map_err(|why| why.message)?;
    fault(model, &new).map_or(Ok(sources), |why| {
        Err(format!(
            "with new text, the model still would not pass on {SEEDS} seeds. {}",
            why.message
        ))
    })
}

fn expected_nodes<'a>(test: &Test, node: &'a Node) -> Vec<(Expected, &'a Node)> {
    if !matches!(test.action, Action::Dialogue(_) | Action::Piped { .. }) {
        return Vec::new();
    }
    let output = node.get("dialogue").or(node.get("stdout")).map(|node| (Expected::Output, node));
    let written = node.get("creates").map_or(&[][..], Node::items).iter().flat_map(|item| {
        match &item.value {
            Value::Map(entries) => entries.iter().map(|(_, value)| value).collect(),
            _ => vec![item],
        }
    });
    let files = test.creates.iter().zip(written).filter(|(file, _)| file.expected.is_some());
    output
        .into_iter()
        .chain(files.map(|(file, node)| (Expected::File(file.name.clone()), node)))
        .collect()
}

fn source_of(node: &Node, what: &Expected, folder: &Path) -> Result<(Place, String), Failure> {
    Ok(match expected_file(node, folder, *what != Expected::Output) {
        Some(path) => {
            let text = decode(&read(&path)?).0.replace("\r\n", "\n");
            (Place::File(path), text)
        }
        None => (Place::Scalar(node.span.start), node.text().unwrap_or_default().to_owned()),
    })
}

fn file_change(path: PathBuf, new: &str) -> Result<Change, Failure> {
    let (old, encoding) = decode(&read(&path)?);
    let new = if old.contains("\r\n") { new.replace('\n', "\r\n") } else { new.to_owned() };
    Ok(Change { path, encoding, old, new })
}

fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    fs::read(path)
        .map_err(|error| Failure::Input(format!("can't read {}: {error}", path.display())))
}
