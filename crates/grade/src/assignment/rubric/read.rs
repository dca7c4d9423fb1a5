//! Reads the `rubric` key.

use std::collections::BTreeSet;

use gradeline_text::yaml::{Node, Problem, Reader};

use super::{Condition, Level, Line, Rubric};
use crate::assignment::{keys, quantity};

/// The ids and tags that the assignment's tests have.
struct Known<'a> {
    ids: BTreeSet<&'a str>,
    tags: BTreeSet<&'a str>,
    /// The ids of the tests that give one result a case.
    suites: BTreeSet<&'a str>,
}

pub(in crate::assignment) fn read(reader: &mut Reader, node: &Node, tests: &[Node]) -> Rubric {
    let all = |key| tests.iter().filter_map(move |test| test.get(key)).flat_map(Node::items);
    let suites = tests.iter().filter(|test| test.get("suite").is_some());
    let known = Known {
        suites: suites.filter_map(|test| test.get("id")?.text()).collect(),
        ids: all("id").filter_map(Node::text).collect(),
        tags: all("tags").filter_map(Node::text).collect(),
    };
    refuse_repeats(reader, node.items().iter().filter_map(|line| line.get("id")), "rubric id");
    Rubric { lines: node.items().iter().filter_map(|node| line(reader, node, &known)).collect() }
}

fn refuse_repeats<'a>(reader: &mut Reader, names: impl Iterator<Item = &'a Node>, what: &str) {
    let mut seen = BTreeSet::new();
    for node in names {
        if let Some(name) = node.text().filter(|name| !seen.insert(*name)) {
            reader.complain(node, format!("duplicate {what} `{name}`"));
        }
    }
}

fn line(reader: &mut Reader, node: &Node, known: &Known) -> Option<Line> {
    let fields = reader.fields(node, &keys::names(keys::RUBRIC_LINE));
    let id = reader.required(&fields, "id").and_then(|node| reader.word(node));
    let name = fields.get("name").and_then(|node| reader.word(node));
    let person = fields.get("person").and_then(|node| reader.word(node));
    let listed = reader.required(&fields, "levels")?;
    let nodes = listed.items();
    if nodes.is_empty() {
        reader.complain(listed, "there are no levels");
    }
    refuse_repeats(reader, nodes.iter().map(|level| level.get("name").unwrap_or(level)), "level");
    for (index, node) in nodes.iter().enumerate() {
        let (when, is_last) = (node.get("when"), index + 1 == nodes.len());
        let problem = |message| Problem::new(node.span.clone(), message);
        if fields.get("person").is_some() {
            when.inspect(|when| {
                reader.complain(when, "a line that a `person` judges has no `when`")
            });
        } else if is_last && when.is_some() {
            reader.note(
                problem("the last level has a `when`")
                    .help("end with the level that all others get"),
            );
        } else if !is_last && when.is_none() && node.get("person").is_none() {
            reader.note(problem("every submission gets this level, and none below it").help(
                "list the best level first, and give each but the last a `when` or a `person`",
            ));
        }
    }
    let levels = nodes.iter().filter_map(|node| level(reader, node, known)).collect();
    let id = id?;
    Some(Line { name: name.unwrap_or_else(|| id.clone()), id, person, levels })
}

fn level(reader: &mut Reader, node: &Node, known: &Known) -> Option<Level> {
    if !node.is_map() {
        return Some(Level { name: reader.word(node)?, when: Vec::new(), person: None });
    }
    let fields = reader.fields(node, &keys::names(keys::LEVEL));
    let when = fields.get("when").map_or(&[][..], Node::items);
    Some(Level {
        when: when.iter().map(|node| condition(reader, node, known)).collect(),
        person: fields.get("person").and_then(|node| reader.word(node)),
        name: reader.required(&fields, "name").and_then(|node| reader.word(node))?,
    })
}

fn condition(reader: &mut Reader, node: &Node, known: &Known) -> Condition {
    let fields = reader.fields(node, &keys::names(keys::CONDITION));
    let mut among = |key, what, valid: &BTreeSet<&str>| {
        let Some(node) = fields.get(key) else { return Vec::new() };
        for item in
            node.items().iter().filter(|item| item.text().is_some_and(|t| !valid.contains(t)))
        {
            reader.unknown(item, what, valid.iter().copied());
        }
        reader.texts(node)
    };
    let tests = among("tests", "test id", &known.ids);
    let suites = tests.iter().filter(|id| known.suites.contains(id.as_str()));
    let mut condition = Condition {
        cases: suites.map(|id| format!("{id}/")).collect(),
        tests,
        tags: among("tags", "tag", &known.tags),
        min_passed: fields.get("min_passed").and_then(|node| reader.count(node)),
        max_failed: fields.get("max_failed").and_then(|node| reader.count(node)),
        min_share: fields.get("min_share").and_then(|node| quantity::share(reader, node)),
        min_extra_credit: fields.get("min_extra_credit").and_then(|n| quantity::points(reader, n)),
    };
    let Condition { min_passed, min_share, min_extra_credit, .. } = condition;
    if min_passed.is_none() && min_share.is_none() && min_extra_credit.is_none() {
        condition.max_failed.get_or_insert(0);
    }
    condition
}
