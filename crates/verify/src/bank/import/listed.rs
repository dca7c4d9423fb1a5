//! Questions as they are typed, with their options listed below them: Markdown, text2qti and Aiken.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::number;
use crate::bank::question::rich::{self, Piece, Rich};
use crate::bank::question::{Answer, Draft, Form, options};
use crate::patterns::pattern;

/// `a)`, `*b)`, `- C.`, `- [x]`, `[*]`.
static OPTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^\s*(?:[-+*] +)?(?:(?<box>\[[ xX*]?\])(?: +\(?[A-Ja-j][.)])?|(?:\*\*)?(?<star>\*)?\(?(?<letter>[A-Ja-j])[.):](?:\*\*)?)(?:[ \t]+|$)",
    )
});
/// text2qti's typed and numerical answers.
static TYPED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([*=])[ \t]+"));
static KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(?:<[^>]*>|[\s#>*_])*(?:correct(?: answer)?|answer|ans|key|solution)(?:<[^>]*>|[*_ ])*:(?:<[^>]*>|[*_\s])*(.+?)(?:</\w+>|[*_\s])*$",
    )
});
/// A heading, or the number of a question.
static START: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(#{1,6}\s+|(?:\*\*)?(?:Q(?:uestion)? ?)?\d+[.):](?:\*\*)?\s+)"));
/// text2qti's lines that are no part of a question's text.
static SETTING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(%|(?i:(quiz |text )?title|quiz description|points|text|pick|shuffle answers):|(END_)?GROUP\b)",
    )
});

/// A question, and the lines from 1 that it stands on.
pub(in crate::bank) struct Listed {
    pub draft: Draft,
    pub lines: Range<usize>,
    pub options_line: usize,
}

#[derive(Default)]
struct Reader {
    is_markdown: bool,
    found: Vec<Listed>,
    title: Option<String>,
    lines: Range<usize>,
    options_line: usize,
    text: String,
    /// Each as written, and whether it is marked.
    options: Vec<(String, bool)>,
    typed: Vec<Answer>,
    key: Option<String>,
    explanation: String,
    /// Which of them an indented line goes on with.
    open: Open,
}

#[derive(Default, Clone, Copy, PartialEq, Eq)]
enum Open {
    #[default]
    Text,
    Option,
    Explanation,
    Nothing,
}

/// In Markdown, a list is a question only if something in it is marked.
pub(in crate::bank) fn read(text: &str, is_markdown: bool) -> Vec<Listed> {
    let (mut reader, mut fence) = (Reader { is_markdown, ..Reader::default() }, None);
    for (number, line) in (1..).zip(text.lines()) {
        match fence {
            Some(_) => reader.extend(line),
            None => reader.add(number, line),
        }
        let rest = OPTION.find(line).or(START.find(line)).map_or(line, |it| &line[it.end()..]);
        let mark = ["```", "~~~"].into_iter().find(|it| rest.trim_start().starts_with(it));
        fence = match (fence, mark) {
            (None, Some(mark)) if rest.matches(mark).count() == 1 => Some(mark),
            (Some(open), Some(mark)) if open == mark => None,
            _ => fence,
        };
        if matches!(reader.open, Open::Text | Open::Option) {
            reader.lines.end = number + 1;
        }
    }
    reader.finish();
    reader.found
}

impl Reader {
    fn add(&mut self, number: usize, line: &str) {
        let has_answers = !self.options.is_empty() || !self.typed.is_empty();
        let is_indented = line.starts_with([' ', '\t']) || line.trim().is_empty();
        if let Some((text, is_marked)) = self.option(line) {
            if self.options.is_empty() {
                self.options_line = number;
            }
            self.options.push((text, is_marked));
            self.open = Open::Option;
        } else if let Some(key) = KEY.captures(line).filter(|_| has_answers && self.key.is_none()) {
            (self.key, self.open) = (Some(key[1].to_owned()), Open::Nothing);
        } else if let Some(mark) = TYPED.captures(line).filter(|_| !self.is_markdown) {
            let text = &line[mark.get_match().end()..];
            self.typed.push(if &mark[1] == "=" {
                numerical(text)
            } else {
                Answer::new(text.trim(), true)
            });
            self.open = Open::Nothing;
        } else if !self.is_markdown && line.starts_with("... ") {
            // After an option, it is that option's feedback.
            self.open = if has_answers { Open::Nothing } else { Open::Explanation };
            self.extend(line[3..].trim_start());
        } else if !self.is_markdown && (line.starts_with("+ ") || line.starts_with("- ")) {
            self.open = Open::Nothing;
        } else if !self.is_markdown && SETTING.is_match(line) {
            if let Some(title) = line.strip_prefix("Title:") {
                self.finish();
                self.title = Some(title.trim().to_owned());
            }
        } else if let Some(start) = START.find(line) {
            self.finish();
            self.lines = number..number;
            self.text = format!("{}\n", &line[start.end()..]);
        } else if is_indented || !has_answers && self.open == Open::Text {
            if self.text.trim().is_empty() {
                self.lines.start = number;
            }
            self.extend(line);
        } else if self.open == Open::Option && line.starts_with("```") && self.awaits_text() {
            self.extend(line);
        } else if self.is_markdown && line.starts_with(['<', '-', '>']) && self.key.is_none() {
            // A rule, or the <details> around the key.
            self.open = Open::Nothing;
        } else {
            self.finish();
            self.lines = number..number;
            self.extend(line);
        }
    }

    fn awaits_text(&self) -> bool {
        self.options.last().is_some_and(|(text, _)| text.trim().is_empty())
    }

    /// The line as the next option. Letters must run in order, so that code is not taken for one.
    fn option(&self, line: &str) -> Option<(String, bool)> {
        let found = OPTION.captures(line).filter(|_| self.key.is_none())?;
        let letter = found.name("letter").and_then(|it| options::letter(it.as_str()));
        let is_starred = found.name("star").is_some() && !line.trim_start().starts_with("**");
        if letter.is_some_and(|place| place != self.options.len()) && !is_starred {
            return None;
        }
        let is_ticked = found.name("box").is_some_and(|it| it.as_str().contains(['x', 'X', '*']));
        let (text, has_tick) = options::unticked(line[found.get_match().end()..].trim_end());
        Some((text, is_starred || is_ticked || has_tick))
    }

    fn extend(&mut self, line: &str) {
        match (self.open, self.options.last_mut()) {
            (Open::Text, _) => self.text.extend([line, "\n"]),
            (Open::Option, Some((text, _))) => text.extend(["\n", line]),
            (Open::Explanation, _) => self.explanation.extend([line.trim(), "\n"]),
            _ => {}
        }
    }

    fn finish(&mut self) {
        let (is_markdown, found) = (self.is_markdown, std::mem::take(&mut self.found));
        let mut done = std::mem::replace(self, Self { is_markdown, found, ..Self::default() });
        let is_choice = done.options.len() > 1;
        if !is_choice && done.typed.is_empty() {
            // A title comes before its question's number.
            self.title = done.title.filter(|_| done.text.trim().is_empty());
            return;
        }
        let answer = |(text, is_marked): &(String, bool)| Answer::new(option(text), *is_marked);
        let mut answers: Vec<_> = done.options.iter().map(answer).collect();
        if let Some(key) = done.key.as_deref().map(rich::answer) {
            let place = options::letter(&key).or(answers.iter().position(|it| it.text == key));
            place.and_then(|at| answers.get_mut(at)).into_iter().for_each(|it| it.is_marked = true);
        }
        answers.append(&mut done.typed);
        let text = Rich::of_markdown(&aligned(&done.text));
        let is_marked = answers.iter().any(|answer| answer.is_marked);
        let is_question = match &done.key {
            Some(key) => is_marked || options::letter(key).is_some(),
            None => is_marked && asks(&text),
        };
        if is_markdown && !is_question {
            return;
        }
        let draft = Draft {
            id: done.title,
            line: done.lines.start.max(1),
            text,
            form: if is_choice { Form::Choice } else { Form::Caseless },
            answers,
            explanation: Some(done.explanation.trim().to_owned()),
            ..Draft::default()
        };
        self.found.push(Listed { draft, lines: done.lines, options_line: done.options_line });
    }
}

/// Ticks also stand in lists of things to do, which ask nothing.
fn asks(text: &Rich) -> bool {
    static ASKS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)[?？]|\b(what|which|predict|guess|question|quiz|choose|select)\b|^\W*output\b",
        )
    });
    let is_asking = |piece: &Piece| matches!(piece, Piece::Prose(prose) if ASKS.is_match(prose));
    text.0.iter().any(is_asking) || matches!(text.0[..], [Piece::Code { .. }])
}

fn option(text: &str) -> String {
    let text = aligned(text);
    let bare = text.trim();
    // Bold type, but not a row of stars that some code printed.
    let plain = bare.strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
    rich::answer(plain.filter(|it| !it.is_empty() && !it.contains('*')).unwrap_or(bare))
}

/// Takes from the later lines the margin that lines them up under a first one that followed a mark.
fn aligned(text: &str) -> String {
    let Some((first, rest)) = text.split_once('\n') else { return text.to_owned() };
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = rest.lines().filter(|line| !line.trim().is_empty()).map(indent).min();
    // Under `for i in range(3):`, the indent is the code's own.
    let margin = margin.filter(|_| !first.ends_with(':') || !first.contains('(')).unwrap_or(0);
    let lines = rest.lines().map(|line| line.get(margin..).unwrap_or_default());
    lines.fold(first.trim_start().to_owned(), |all, line| all + "\n" + line) + "\n"
}

/// `5`, `1.41 +- 0.01`, `200 +- 5%` or `[1.2, 1.3]`.
fn numerical(text: &str) -> Answer {
    let read = |text: &str| text.trim().parse::<f64>().ok();
    let bounds = text.trim().strip_prefix('[').and_then(|it| it.strip_suffix(']')?.split_once(','));
    let (value, margin) = text.split_once("+-").unwrap_or((text, "0"));
    let share =
        margin.trim().strip_suffix('%').and_then(|it| Some(read(it)? * read(value)? / 100.0));
    let answer = number(value, share.or(read(margin)).unwrap_or(0.0).abs(), true);
    Answer { range: bounds.and_then(|(a, b)| read(a).zip(read(b))).or(answer.range), ..answer }
}
