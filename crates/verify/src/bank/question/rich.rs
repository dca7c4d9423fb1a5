//! Text in Markdown or HTML, as its prose and its blocks of code.

use std::sync::LazyLock;

use html5gum::{Token, Tokenizer};
use regex::Regex;

use crate::patterns::pattern;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Piece {
    /// Code within it stands between backquotes.
    Prose(String),
    /// The language is in lower case, and empty if none is named.
    Code { language: String, text: String },
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Rich(pub Vec<Piece>);

static MARKUP: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^\s*<(p|div|span|em)[ >]|</(pre|code)>|<br ?/?>\s*\w"));
/// Cells and strings often hold a fence that does not start its line.
static FENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ms)(^[ \t>]*)?(?:```+[ \t{.]*([\w+#-]*)[^\n`]*\n(.*?)(?:```+|\z)|^~~~+[ \t]*(\w*)\n(.*?)^~~~+)",
    )
});

impl Rich {
    /// For text that does not say what it is written in.
    pub fn of(text: &str) -> Self {
        // Tags in the strings of a program are no markup, with or without a sentence above it.
        let below = text.trim().split_once('\n').filter(|(first, _)| !first.contains('<'));
        let is_code =
            || [text, below.map_or(text, |it| it.1)].into_iter().any(super::python::parses);
        match MARKUP.is_match(text) && !text.contains("```") && !is_code() {
            true => Self::of_html(text),
            false => Self::of_markdown(text),
        }
    }

    pub fn of_markdown(text: &str) -> Self {
        let (text, mut rich, mut done) = (text.replace("\r\n", "\n"), Self::default(), 0);
        for fence in FENCE.captures_iter(&text) {
            let part = |groups: [usize; 2]| {
                groups.iter().find_map(|&group| fence.get(group)).map_or("", |it| it.as_str())
            };
            rich.add_prose(&text[done..fence.get_match().start()]);
            let margin = part([1, 1]);
            let lines = part([3, 5]).trim_end_matches([' ', '\t', '>']);
            let lines = if lines.ends_with('\n') { lines } else { part([3, 5]) };
            let inside = |line| str::strip_prefix(line, margin).unwrap_or(line);
            let text = lines.split_inclusive('\n').map(inside).collect();
            rich.0.push(Piece::Code { language: part([2, 4]).to_lowercase(), text });
            done = fence.get_match().end();
        }
        rich.add_prose(&text[done..]);
        rich
    }

    pub fn of_html(html: &str) -> Self {
        let (mut rich, mut text) = (Self::default(), String::new());
        // Inside <pre>, its language; inside <code> alone, where that starts in `text`.
        let (mut block, mut inline) = (None::<String>, None::<usize>);
        let mut is_block_start = false;
        for token in Tokenizer::new(html).flatten() {
            let follows_pre = std::mem::take(&mut is_block_start);
            let (name, opens, class) = match &token {
                Token::StartTag(tag) => (&tag.name[..], true, tag.attributes.get(&b"class"[..])),
                Token::EndTag(tag) => (&tag.name[..], false, None),
                Token::String(string) => {
                    let string = String::from_utf8_lossy(string);
                    match (block.is_some(), follows_pre) {
                        (true, true) => text += string.strip_prefix('\n').unwrap_or(&string),
                        (true, false) => text += &string,
                        // The line break that follows a <br> in the source is not a second one.
                        _ if text.ends_with('\n') => text += string.trim_start_matches('\n'),
                        _ => text += &string,
                    }
                    continue;
                }
                _ => continue,
            };
            match (name, opens) {
                (b"pre", true) if block.is_none() => {
                    rich.add_prose(&std::mem::take(&mut text));
                    (block, inline, is_block_start) = (Some(String::new()), None, true);
                }
                (b"pre", false) => {
                    let code = block.take().map(|language| (language, std::mem::take(&mut text)));
                    rich.0.extend(code.map(|(language, text)| Piece::Code { language, text }));
                }
                (b"code" | b"tt" | b"samp", true) if block.is_none() => inline = Some(text.len()),
                (b"code" | b"tt" | b"samp", false) => match inline.take() {
                    Some(start) if text[start..].trim().contains('\n') => {
                        let code = text.split_off(start);
                        rich.add_prose(&std::mem::take(&mut text));
                        rich.0.push(Piece::Code { language: String::new(), text: code });
                    }
                    Some(start) => {
                        text.insert(start, '`');
                        text.push('`');
                    }
                    None => {}
                },
                (b"br", _) => text.push('\n'),
                (b"p" | b"div" | b"li" | b"tr", _) if !text.is_empty() && !text.ends_with('\n') => {
                    text.push('\n');
                }
                _ => {}
            }
            if let (Some(language), Some(class)) = (&mut block, class) {
                let class = String::from_utf8_lossy(class).to_lowercase();
                let named = class.split(' ').find_map(|word| word.strip_prefix("language-"));
                named.inspect(|named| (*named).clone_into(language));
            }
        }
        match block {
            Some(language) => rich.0.push(Piece::Code { language, text }),
            None => rich.add_prose(&text),
        }
        rich
    }

    fn add_prose(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.0.push(Piece::Prose(text.trim_matches('\n').replace('\u{a0}', " ")));
        }
    }

    /// All of it, as an explanation is kept.
    pub fn text(&self) -> String {
        let texts = self.0.iter().map(|(Piece::Prose(text) | Piece::Code { text, .. })| &**text);
        texts.collect::<Vec<_>>().join("\n")
    }

    /// As an answer: without the marks that set it as code.
    pub fn answer(&self) -> String {
        match &self.0[..] {
            [Piece::Code { text, .. }] => text.clone(),
            _ => self.text().trim().lines().map(unquoted).collect::<Vec<_>>().join("\n"),
        }
    }
}

/// An answer that may be Markdown, or may be an output in which every character counts.
pub fn answer(text: &str) -> String {
    let is_marked_up = text.matches('`').count() > 1;
    if is_marked_up { Rich::of_markdown(text).answer() } else { text.to_owned() }
}

fn unquoted(line: &str) -> String {
    if line.matches('`').count().is_multiple_of(2) {
        line.replace('`', "")
    } else {
        line.to_owned()
    }
}
