//! Moodle XML.

use roxmltree::Node;

use super::{all, child, number, text, with_wildcards};
use crate::bank::question::rich::{self, Rich};
use crate::bank::question::{Answer, Draft, Form};

/// The `line` of each draft is its offset.
pub(super) fn read(quiz: Node) -> Vec<Draft> {
    let questions = quiz.children().filter(|it| it.has_tag_name("question"));
    let asks = |it: &Node| !matches!(it.attribute("type"), Some("category" | "description"));
    questions.filter(asks).map(question).collect()
}

fn question(node: Node) -> Draft {
    let setting = |name| child(node, name).map(|it| text(it).trim().to_owned());
    let kind = node.attribute("type").unwrap_or_default();
    let form = match kind {
        "multichoice" => Form::Choice,
        "shortanswer" if setting("usecase").as_deref() != Some("1") => Form::Caseless,
        _ => Form::Typed,
    };
    let answers: Vec<_> = node.children().filter(|it| it.has_tag_name("answer")).collect();
    let share = |it: &Node| it.attribute("fraction").and_then(|it| it.parse().ok()).unwrap_or(0.0);
    // Beside an answer with full marks, one with partial credit is not right.
    let least: f64 = if answers.iter().any(|it| share(it) >= 100.0) { 100.0 } else { 0.01 };
    let answer = |it: &Node| {
        let (written, is_marked) = (inner(*it), share(it) >= least);
        match kind {
            "multichoice" if it.attribute("format") == Some("html") => {
                Answer::new(Rich::of_html(&written).answer(), is_marked)
            }
            "multichoice" if written.contains("</") => {
                Answer::new(Rich::of(&written).answer(), is_marked)
            }
            "multichoice" => Answer::new(rich::answer(written.trim()), is_marked),
            "numerical" => {
                let tolerance = child(*it, "tolerance").and_then(|it| text(it).trim().parse().ok());
                number(&written, tolerance.unwrap_or(0.0), is_marked)
            }
            _ => with_wildcards(&written, is_marked),
        }
    };
    let answers = answers.iter().map(answer);
    let is_read = matches!(kind, "multichoice" | "shortanswer" | "numerical");
    Draft {
        id: setting("name").filter(|name| !name.is_empty()),
        line: node.range().start,
        text: child(node, "questiontext").map(formatted).unwrap_or_default(),
        form,
        // A lone `*` catches every other reply, to give it feedback.
        answers: answers
            .filter(|it| it.is_marked || form == Form::Choice || it.text != "*")
            .collect(),
        explanation: child(node, "generalfeedback").map(|it| formatted(it).text()),
        tags: all(node, "tag").map(|tag| text(tag).trim().to_owned()).collect(),
        other_kind: (!is_read).then(|| kind.to_owned()),
        ..Draft::default()
    }
}

fn inner(node: Node) -> String {
    child(node, "text").map(text).unwrap_or_default()
}

fn formatted(node: Node) -> Rich {
    match node.attribute("format") {
        Some("html") => Rich::of_html(&inner(node)),
        _ => Rich::of(&inner(node)),
    }
}
