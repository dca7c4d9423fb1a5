//! Anki's cards as text: a question on the front, and its answer first on the back.

use crate::bank::question::rich::{Piece, Rich};
use crate::bank::question::{Answer, Draft, Form};

pub(in crate::bank) fn read(text: &str) -> Result<Vec<Draft>, String> {
    let headers: Vec<&str> =
        text.split_inclusive('\n').take_while(|it| it.starts_with('#')).collect();
    let header = |name: &str| {
        let value = headers.iter().find_map(|line| line[1..].strip_prefix(name)?.strip_prefix(':'));
        value.map(|value| value.trim().to_lowercase())
    };
    let delimiter = match header("separator").as_deref() {
        Some("comma" | ",") => b',',
        Some("semicolon" | ";") => b';',
        Some("pipe" | "|") => b'|',
        _ => b'\t',
    };
    let column = |name| header(&format!("{name} column"))?.parse::<usize>().ok()?.checked_sub(1);
    let others = ["tags", "guid", "notetype", "deck"].map(column);
    let side = if header("html").as_deref() == Some("true") { Rich::of_html } else { Rich::of };

    let cards = &text[headers.concat().len()..];
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter);
    let mut drafts = Vec::new();
    for card in builder.from_reader(cards.as_bytes()).records() {
        let card = card.map_err(|error| error.to_string())?;
        let mut sides = card.iter().enumerate().filter(|(at, _)| !others.contains(&Some(*at)));
        let [front, mut back] = [(); 2].map(|()| side(sides.next().map_or("", |(_, text)| text)));
        // The words that stand for no output run on into the explanation.
        if let Some(Piece::Prose(text)) = back.0.first_mut()
            && let Some(rest) = text.strip_prefix("(nothing)")
        {
            *text = rest.trim().to_owned();
            back.0.insert(0, Piece::Prose("(nothing)".into()));
        }
        let explanation = Rich(back.0.split_off(back.0.len().min(1)));
        let tags = others[0].and_then(|at| card.get(at)).unwrap_or_default();
        drafts.push(Draft {
            line: headers.len() + card.position().map_or(1, |at| at.line() as usize),
            text: front,
            form: Form::Typed,
            answers: vec![Answer::new(back.answer(), true)],
            explanation: Some(explanation.text()),
            tags: tags.split_whitespace().map(str::to_owned).collect(),
            ..Draft::default()
        });
    }
    Ok(drafts)
}
