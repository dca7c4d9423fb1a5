//! Writes one turn in the notation, with a placeholder wherever other runs printed otherwise.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use similar::{Algorithm, DiffOp, capture_diff_slices, diff_ratio};

use crate::dialogue::{Captures, MatchMode, Names, Pattern, write};

/// Longer lines are not compared token by token.
const MAX_LINE_BYTES: usize = 2_000;
/// Nobody could edit a turn with more, so it becomes `...`.
const MAX_HOLES_A_TURN: usize = 200;

/// A dash after a word or a bracket is no sign.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?P<number>(?:\B-)?[0-9]+(?:\.[0-9]+)?\b)|\w+|\s+|\)-|.").expect("it is valid")
});

/// A placeholder, and what stood there in the recorded run.
#[derive(Debug, Clone)]
pub(super) struct Hole {
    pub name: String,
    pub text: String,
    pub is_number: bool,
}

/// Names the placeholders of one dialogue.
#[derive(Default)]
pub(super) struct Writer {
    pub holes: Vec<Hole>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Int,
    Float,
    Text,
}

struct Token<'a> {
    text: &'a str,
    bytes: Range<usize>,
    kind: Kind,
}

impl Writer {
    /// The last line has no line break, so that an input can follow it.
    pub(super) fn turn(&mut self, recorded: &str, others: &[String]) -> String {
        let earlier = self.holes.len();
        let written = self.lines(recorded, others);
        if self.holes.len() - earlier <= MAX_HOLES_A_TURN {
            return written;
        }
        self.holes.truncate(earlier);
        "...\n".to_owned()
    }

    fn lines(&mut self, recorded: &str, others: &[String]) -> String {
        let lines: Vec<&str> = recorded.split('\n').collect();
        let others: Vec<Vec<&str>> = others.iter().map(|it| it.split('\n').collect()).collect();
        let count = lines.len();
        let shortest = others.iter().map(Vec::len).fold(count, usize::min);
        let from_start = |at: usize| others.iter().map(|it| it[at]).collect::<Vec<_>>();
        let from_end = |at: usize| others.iter().map(|it| it[it.len() + at - count]).collect();
        let is_alike = |at: usize, others: Vec<&str>| {
            others.iter().all(|other| likeness(lines[at], other) > 0.5)
        };
        let is_even = others.iter().all(|other| other.len() == count);
        let (head, tail) = if is_even {
            (count, 0)
        } else {
            let head = (0..shortest - 1).take_while(|&at| is_alike(at, from_start(at))).count();
            let last = (0..count).rev().take(shortest - head);
            (head, last.take_while(|&at| is_alike(at, from_end(at))).count())
        };
        let mut written: Vec<_> =
            (0..head).map(|at| self.line(lines[at], &from_start(at))).collect();
        if !is_even {
            written.push(if tail == 0 { "...\n" } else { "..." }.to_owned());
        }
        written.extend((count - tail..count).map(|at| self.line(lines[at], &from_end(at))));
        let prompt = written.pop().unwrap_or_default();
        written
            .iter()
            .map(|line| format!("{}\n", line.trim_end_matches([' ', '\t'])))
            .chain([prompt])
            .collect()
    }

    /// The narrowest placeholders that every run's line fits.
    fn line(&mut self, recorded: &str, others: &[&str]) -> String {
        if others.iter().all(|other| other.trim_end() == recorded.trim_end()) {
            return write::output(recorded);
        }
        let all = || others.iter().chain([&recorded]);
        let fits = |line: &str| {
            Pattern::parse(line, &mut Names::new()).is_ok_and(|pattern| {
                let judge = |it| pattern.judge(it, "", MatchMode::Exact, &mut Captures::default());
                all().all(|text| judge(text).is_ok())
            })
        };
        let earlier = self.holes.len();
        if all().all(|text| text.len() <= MAX_LINE_BYTES) {
            let places = places(recorded, others);
            for text_type in ["", ":/.*/"] {
                let line = self.with_holes(recorded, &places, text_type);
                if fits(&line) {
                    return line;
                }
                self.holes.truncate(earlier);
            }
        }
        self.with_holes(recorded, &[(0..recorded.len(), Kind::Text)], ":/.*/")
    }

    fn with_holes(
        &mut self,
        line: &str,
        places: &[(Range<usize>, Kind)],
        text_type: &str,
    ) -> String {
        let (mut written, mut at) = (String::new(), 0);
        for (bytes, kind) in places {
            let is_number = *kind != Kind::Text;
            let number = self.holes.iter().filter(|hole| hole.is_number == is_number).count() + 1;
            let (name, kind) = match kind {
                Kind::Int => (format!("n{number}"), ":int"),
                Kind::Float => (format!("n{number}"), ":float"),
                Kind::Text => (format!("text{number}"), text_type),
            };
            written += &format!("{}{{{{{name}{kind}}}}}", write::output(&line[at..bytes.start]));
            self.holes.push(Hole { name, text: line[bytes.clone()].to_owned(), is_number });
            at = bytes.end;
        }
        written + &write::output(&line[at..])
    }
}

/// The parts of `recorded` that vary, in order.
fn places(recorded: &str, others: &[&str]) -> Vec<(Range<usize>, Kind)> {
    let ours = tokens(recorded);
    let offset = |index: usize| ours.get(index).map_or(recorded.len(), |token| token.bytes.start);
    let mut found = Vec::new();
    for theirs in others.iter().map(|other| tokens(other)) {
        for step in diff(&ours, &theirs) {
            let (old, new) = (step.old_range(), step.new_range());
            if !matches!(step, DiffOp::Equal { .. }) {
                found.push((offset(old.start)..offset(old.end), Kind::Text));
                continue;
            }
            let differing = ours[old].iter().zip(&theirs[new]).filter(|(a, b)| a.text != b.text);
            found.extend(differing.map(|(a, b)| (a.bytes.clone(), a.kind.max(b.kind))));
        }
    }
    found.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
    // Joining two may bring a third within reach, as in `1 + 2 * 3`.
    let mut joined: Vec<(Range<usize>, Kind)> = Vec::new();
    for (mut bytes, mut kind) in found {
        while let Some((before, other)) = joined.pop_if(|(before, other)| {
            let between = recorded.get(before.end..bytes.start);
            between.is_none_or(|text| {
                kind.max(*other) == Kind::Text && !text.contains(char::is_alphabetic)
            })
        }) {
            (bytes, kind) = (before.start..bytes.end.max(before.end), kind.max(other));
        }
        joined.push((bytes, kind));
    }
    joined
}

/// From 0 to 1, leaving aside what the numbers are.
pub(super) fn likeness(a: &str, b: &str) -> f32 {
    let [a, b] = [a, b].map(|line| {
        let mut tokens = tokens(&line[..line.floor_char_boundary(MAX_LINE_BYTES)]);
        tokens.retain(|token| !token.text.trim().is_empty());
        tokens
    });
    diff_ratio(&diff(&a, &b), a.len(), b.len())
}

fn tokens(line: &str) -> Vec<Token<'_>> {
    let token = |found: regex::Captures| {
        let whole = found.get_match();
        let kind = match found.name("number") {
            Some(number) if number.as_str().contains('.') => Kind::Float,
            Some(_) => Kind::Int,
            None => Kind::Text,
        };
        Token { text: &line[whole.range()], bytes: whole.range(), kind }
    };
    TOKEN.captures_iter(line).map(token).collect()
}

/// Every number counts as the same, or `3 and 5` would be lined up with the 5 of `5 and 2`.
fn diff(ours: &[Token], theirs: &[Token]) -> Vec<DiffOp> {
    fn keys<'a>(tokens: &[Token<'a>]) -> Vec<Option<&'a str>> {
        tokens.iter().map(|token| (token.kind == Kind::Text).then_some(token.text)).collect()
    }
    capture_diff_slices(Algorithm::Myers, &keys(ours), &keys(theirs))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_varies_becomes_a_placeholder() {
        let cases: [(&str, &[&str], &str); 9] = [
            ("Got 3 and 5 of 6.", &["Got 5 and -2 of 6."], "Got {{n1:int}} and {{n2:int}} of 6."),
            ("Took 2 s", &["Took 2.25 s"], "Took {{n1:float}} s"),
            ("5+9-7 = ", &["1*2 = ", "4+1+7 = "], "{{text1}} = "),
            ("What is 1 + 2? ", &["What is 3 + 4? "], "What is {{n1:int}} + {{n2:int}}? "),
            ("A red fox << 2", &["A dark blue fox << 2"], "A {{text1}} fox \\<< 2"),
            ("You win", &["You win!"], "You win{{text1:/.*/}}"),
            (
                "Go\nhop\nEnd 1\n> ",
                &["Go\nhop\nhop\nhop\nEnd 3\n> "],
                "Go\nhop\n...\nEnd {{n1:int}}\n> ",
            ),
            ("Go\nleft? ", &["Go\nup\nright now! "], "Go\n...\n"),
            ("same \n...\n", &["same\n...\n"], "same\n\\...\n"),
        ];
        for (recorded, others, wanted) in cases {
            let others: Vec<_> = others.iter().map(|it| it.to_string()).collect();
            assert_eq!(Writer::default().turn(recorded, &others), wanted);
        }
        assert_eq!(Writer::default().turn(&"1\n".repeat(600), &["2\n".repeat(600)]), "...\n");
    }
}
