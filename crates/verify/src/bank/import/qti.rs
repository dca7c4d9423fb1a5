//! QTI: version 1.2, as Canvas and text2qti write it, and the plain questions of version 2.

use roxmltree::Node;

use super::{all, child, text};
use crate::bank::question::rich::Rich;
use crate::bank::question::{Answer, Draft, Form};

/// The `line` of each draft is its offset.
pub(super) fn read(root: Node) -> Vec<Draft> {
    match root.tag_name().name() {
        "questestinterop" => all(root, "item").filter_map(item).collect(),
        "assessmentItem" => vec![assessment_item(root)],
        _ => Vec::new(),
    }
}

fn item(node: Node) -> Option<Draft> {
    let presentation = child(node, "presentation")?;
    let is_kind =
        |field: &Node| child(*field, "fieldlabel").is_some_and(|it| text(it) == "question_type");
    let kind = all(node, "qtimetadatafield").find(is_kind);
    let kind = kind.and_then(|field| child(field, "fieldentry")).map(text);
    let kind = kind.as_deref().map(|kind| kind.trim().trim_end_matches("_question"));
    if kind == Some("text_only") {
        return None;
    }
    let is_scoring = |condition: &Node| {
        all(*condition, "setvar").any(|it| text(it).trim().parse::<f64>().is_ok_and(|n| n > 0.0))
    };
    let conditions: Vec<_> = all(node, "respcondition").filter(is_scoring).collect();
    let is_denied = |it: &Node| it.ancestors().any(|above| above.tag_name().name() == "not");
    let equal = conditions.iter().flat_map(|it| all(*it, "varequal")).filter(|it| !is_denied(it));
    let right: Vec<String> = equal.map(|it| text(it).trim().to_owned()).collect();

    let option = |label: Node| {
        let is_marked = right.iter().any(|it| Some(it.as_str()) == label.attribute("ident"));
        let parts = all(label, "mattext").map(|it| match is_html(it) {
            true => Rich::of_html(&text(it)).answer(),
            false => text(it),
        });
        Answer::new(parts.collect::<String>(), is_marked)
    };
    let choices = all(presentation, "render_choice").flat_map(|it| all(it, "response_label"));
    let mut answers: Vec<Answer> = choices.map(option).collect();
    let form = if answers.is_empty() { Form::Caseless } else { Form::Choice };
    if answers.is_empty() {
        answers.extend(right.iter().map(|text| Answer::new(text, true)));
        answers.extend(conditions.iter().filter_map(|condition| between(*condition)));
    }
    let in_option = |it: &Node| it.ancestors().any(|up| up.tag_name().name() == "response_label");
    let asked = all(presentation, "mattext").filter(|it| !in_option(it));
    let is_general = |it: &Node| it.attribute("ident") == Some("general_fb");
    let general =
        all(node, "itemfeedback").find(is_general).and_then(|it| all(it, "mattext").next());
    let read = ["multiple_choice", "multiple_answers", "true_false", "short_answer", "numerical"];
    Some(Draft {
        // Canvas and text2qti call every question this.
        id: node.attribute("title").filter(|it| !matches!(*it, "" | "Question")).map(str::to_owned),
        line: node.range().start,
        text: Rich(asked.flat_map(|it| material(it).0).collect()),
        form,
        answers,
        explanation: general.map(|it| material(it).text()),
        other_kind: kind.filter(|kind| !read.contains(kind)).map(str::to_owned),
        ..Draft::default()
    })
}

fn between(condition: Node) -> Option<Answer> {
    let bound = |names: [&'static str; 2]| {
        let found = names.into_iter().find_map(|name| all(condition, name).next())?;
        text(found).trim().parse::<f64>().ok()
    };
    let (least, most) = (bound(["vargte", "vargt"])?, bound(["varlte", "varlt"])?);
    Some(Answer {
        range: Some((least, most)),
        ..Answer::new(least.midpoint(most).to_string(), true)
    })
}

fn is_html(mattext: Node) -> bool {
    mattext.attribute("texttype") == Some("text/html")
}

fn material(mattext: Node) -> Rich {
    if is_html(mattext) { Rich::of_html(&text(mattext)) } else { Rich::of(&text(mattext)) }
}

/// In version 2, the HTML is part of the XML.
fn assessment_item(node: Node) -> Draft {
    let markup = |it: Node| &node.document().input_text()[it.range()];
    let right = all(node, "correctResponse").flat_map(|it| all(it, "value"));
    let right: Vec<String> = right.map(|it| text(it).trim().to_owned()).collect();
    let mut body = child(node, "itemBody").map(markup).unwrap_or_default().to_owned();
    let mut answers = Vec::new();
    let options: Vec<_> = all(node, "simpleChoice").collect();
    for option in &options {
        let is_marked = right.iter().any(|it| Some(it.as_str()) == option.attribute("identifier"));
        answers.push(Answer::new(Rich::of_html(markup(*option)).answer(), is_marked));
    }
    if let Some((first, last)) = options.first().zip(options.last()) {
        let listed = node.document().input_text().get(first.range().start..last.range().end);
        body = body.replacen(listed.unwrap_or_default(), "", 1);
    }
    let form = if answers.is_empty() { Form::Typed } else { Form::Choice };
    if answers.is_empty() {
        answers.extend(right.iter().map(|text| Answer::new(text, true)));
    }
    let mut kinds = node.descendants().map(|it| it.tag_name().name());
    let is_other = |name: &&str| {
        name.ends_with("Interaction")
            && !matches!(*name, "choiceInteraction" | "textEntryInteraction")
    };
    Draft {
        id: node.attribute("title").map(str::to_owned),
        line: node.range().start,
        text: Rich::of_html(&body),
        form,
        answers,
        other_kind: kinds.find(is_other).map(str::to_owned),
        ..Draft::default()
    }
}
