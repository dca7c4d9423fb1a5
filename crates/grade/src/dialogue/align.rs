//! Pairs the lines of a pattern with those of a text that does not match it, so that a diff marks
//! only what is really wrong.

use std::ops::Range;

use super::matcher::{self, Goal};
use super::mismatch::shortened;
use super::pattern::{Ending, Line, Piece, TRAILING, join};
use super::placeholder::{Placeholder, number_length};
use super::{Captures, MatchMode, Matching, Pattern};

/// How many lines too many are looked past for the one that is wanted.
const LOOK_AHEAD: usize = 10;
/// Bytes that the search for partners may compare, after which lines are simply paired in order.
const BUDGET: usize = 4_000_000;
const COST_OF_A_TRY: usize = 200;

/// One line of the pattern, beside the text.
pub(super) struct Pair<'a> {
    pub line: &'a Line,
    /// The lines of the text that it stands for: at most one, but for `...`.
    pub partners: Range<usize>,
    pub is_right: bool,
    /// What each placeholder is taken to have matched in the partner.
    pub fills: Vec<Option<Range<usize>>>,
    /// The line as it should have been printed.
    pub shown: String,
    /// Why one of its values could not be worked out.
    pub fault: Option<String>,
}

/// The first wrong line, if it may stand anywhere, between two `...`, and is nowhere.
pub(super) fn unplaced<'a>(pairs: &'a [Pair<'a>]) -> Option<&'a Pair<'a>> {
    let index = pairs.iter().position(|pair| !pair.is_right)?;
    let follows_any = pairs[..index].last().is_some_and(|pair| pair.line.is_any());
    let floats = follows_any && pairs[index..].iter().any(|pair| pair.line.is_any());
    Some(&pairs[index]).filter(|pair| floats && pair.partners.is_empty())
}

/// Leaves in `captures` the best guess at each.
pub(super) fn align<'a>(
    pattern: &'a Pattern,
    text: &str,
    matching: Matching,
    captures: &mut Captures,
) -> Vec<Pair<'a>> {
    let actual: Vec<&str> = text.split('\n').collect();
    let mut aligner = Aligner { actual: &actual, matching, captures, budget: BUDGET };
    let mut next = 0;
    let pair = |(index, line): (usize, &'a Line)| {
        let later = &pattern.lines[index + 1..];
        let pair = if line.is_any() {
            let partners = next..aligner.end_of_any(later, next);
            let shown = actual[partners.clone()].join("\n");
            Pair { line, partners, is_right: true, fills: Vec::new(), shown, fault: None }
        } else {
            let partners = aligner.partner(line, later, next);
            aligner.pair(line, partners)
        };
        next = pair.partners.end;
        pair
    };
    pattern.lines.iter().enumerate().map(pair).collect()
}

struct Aligner<'a> {
    actual: &'a [&'a str],
    matching: Matching,
    captures: &'a mut Captures,
    budget: usize,
}

pub(super) fn fit(
    line: &Line,
    text: &str,
    matching: Matching,
    all: &mut Captures,
) -> Option<Vec<Range<usize>>> {
    matcher::matches(
        &join(std::slice::from_ref(line)),
        text,
        Goal::Whole(Ending::Final),
        matching,
        all,
    )
}

impl Aligner<'_> {
    /// The first of some lines of the text that `line` matches, exactly or else loosely.
    fn find(&mut self, line: &Line, among: Range<usize>) -> Option<usize> {
        [MatchMode::Exact, MatchMode::Loose].into_iter().find_map(|mode| {
            let matching = self.matching.with_mode(mode);
            (among.start..among.end.min(self.actual.len())).find(|index| {
                let text = self.actual[*index];
                self.budget = self.budget.saturating_sub(COST_OF_A_TRY + text.len());
                self.budget > 0 && fit(line, text, matching, &mut self.captures.clone()).is_some()
            })
        })
    }

    fn end_of_any(&mut self, later: &[Line], next: usize) -> usize {
        let fixed = later.iter().take_while(|line| !line.is_any()).count();
        let from_the_end = self.actual.len().saturating_sub(fixed).max(next);
        let Some(wanted) = later.first() else { return from_the_end };
        let ends_the_text = fixed == later.len();
        self.find(wanted, from_the_end..from_the_end + usize::from(ends_the_text))
            .or_else(|| self.find(wanted, next..usize::MAX))
            .or_else(|| self.most_like(wanted, next).filter(|_| !ends_the_text))
            .unwrap_or(if ends_the_text { from_the_end } else { self.actual.len() })
    }

    /// The line from `next` on that is probably a wrong spelling of `line`.
    fn most_like(&self, line: &Line, next: usize) -> Option<usize> {
        const LINES: usize = 200;
        let fixed = line.pieces.iter().filter_map(|(piece, _)| match piece {
            Piece::Fixed(template) => template.render(self.captures).ok(),
            _ => None,
        });
        let wanted = fixed.collect::<String>();
        let likeness =
            |text: &str| strsim::normalized_levenshtein(&shortened(&wanted), &shortened(text));
        let scored = self.actual.iter().enumerate().skip(next).take(LINES);
        let scored = scored.map(|(index, text)| (likeness(text), index)).rev();
        let best = scored.max_by(|a, b| a.0.total_cmp(&b.0));
        best.filter(|(score, _)| *score >= 0.4).map(|(_, index)| index)
    }

    fn partner(&mut self, line: &Line, later: &[Line], next: usize) -> Range<usize> {
        if next == self.actual.len() {
            return next..next;
        }
        let reach = if line.is_blank() { 1 } else { LOOK_AHEAD };
        let here = next..next + 1;
        if let Some(index) =
            self.find(line, here.clone()).or_else(|| self.find(line, next..next + reach))
        {
            return index..index + 1;
        }
        let is_left_out = later.len() >= self.actual.len() - next
            && later
                .iter()
                .take(LOOK_AHEAD)
                .any(|later| !later.is_any() && self.find(later, here.clone()).is_some());
        // Lines added further on may hide that this one is missing.
        let takes_its_place = later.first().is_some_and(|following| {
            !following.is_any()
                && !following.is_blank()
                && self.find(following, here.clone()).is_some()
                && self.find(following, next + 1..next + LOOK_AHEAD).is_none()
        });
        if is_left_out || takes_its_place { next..next } else { here }
    }

    fn pair<'p>(&mut self, line: &'p Line, partners: Range<usize>) -> Pair<'p> {
        let text = self.actual[partners.clone()].first().copied().unwrap_or_default();
        let mut pair = Pair {
            line,
            partners,
            is_right: false,
            fills: vec![],
            shown: String::new(),
            fault: None,
        };
        let found = fit(line, text, self.matching, self.captures);
        if let Some(found) = found.filter(|_| !pair.partners.is_empty()) {
            let fills = found.into_iter().map(Some).collect();
            return Pair { is_right: true, fills, shown: text.to_owned(), ..pair };
        }
        let loosely = self.matching.with_mode(MatchMode::Loose);
        let mut near = fit(line, text, loosely, &mut self.captures.clone()).map(Vec::into_iter);
        let pieces = join(std::slice::from_ref(line));
        let mut at = 0;
        for (index, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::Fixed(template) => {
                    let fixed = template.render(self.captures).unwrap_or_else(|fault| {
                        pair.fault = Some(fault);
                        "<?>".to_owned()
                    });
                    at += past(&fixed, &text[at..]);
                    pair.shown.push_str(&fixed);
                }
                Piece::Capture(capture) => {
                    let fill = match &mut near {
                        Some(found) => found.next(),
                        None => self.guess(capture, pieces.get(index + 1), text, at),
                    };
                    match fill.clone() {
                        Some(range) => {
                            at = range.end;
                            self.captures
                                .insert(&capture.name, capture.value(&text[range.clone()]));
                            pair.shown.push_str(&text[range]);
                        }
                        None => pair.shown.push_str(&capture.description()),
                    }
                    pair.fills.push(fill);
                }
                Piece::AnyLines => {}
            }
        }
        pair.shown.truncate(pair.shown.trim_end_matches(TRAILING).len());
        // A value over a capture that found nothing is not the cause.
        pair.fault.take_if(|_| pair.fills.contains(&None));
        pair
    }

    /// What a placeholder probably stands for in a wrong line, from byte `at` on.
    fn guess(
        &self,
        capture: &Placeholder,
        following: Option<&Piece>,
        text: &str,
        at: usize,
    ) -> Option<Range<usize>> {
        const REACH: usize = 500;
        let rest = &text[at..];
        let mut starts = rest.char_indices().take(REACH).map(|(offset, _)| at + offset);
        if let Some(regex) = capture.regex(self.matching.mode) {
            let found = |start| regex.start.find(&text[start..]).filter(|found| !found.is_empty());
            return starts.find_map(|start| Some(start..start + found(start)?.end()));
        }
        if capture.is_number() {
            let start = starts.find(|start| number_length(&text[*start..], true).is_some())?;
            let length = number_length(&text[start..], true)?;
            return (capture.number_length(&text[start..]) == Some(length))
                .then_some(start..start + length);
        }
        let after = match following {
            Some(Piece::Fixed(template)) => template.leading_text(),
            _ => "",
        };
        let length = match after.split_whitespace().next() {
            Some(landmark) => rest.find(landmark).or_else(|| {
                // Punctuation alone may well have become other punctuation.
                let is_final = !after.contains(char::is_alphanumeric);
                is_final.then(|| rest.trim_end_matches(['.', '!', '?', ':']).len())
            })?,
            None => rest.len(),
        };
        let found = rest[..length].trim_end();
        let start = at + found.len() - found.trim_start().len();
        (!found.is_empty()).then_some(start..at + found.len())
    }
}

/// Where in `text` its version of `fixed` probably ends.
fn past(fixed: &str, text: &str) -> usize {
    let agreeing = text.chars().zip(fixed.chars()).take_while(|(a, b)| a.eq_ignore_ascii_case(b));
    let shared: usize = agreeing.map(|(character, _)| character.len_utf8()).sum();
    let Some(last_word) = fixed[shared..].split_whitespace().last() else { return shared };
    let start = text[..shared].trim_end_matches(char::is_alphanumeric).len();
    let punctuation = last_word.trim_start_matches(char::is_alphanumeric);
    let after = |landmark: &str| Some(start + text[start..].find(landmark)? + landmark.len());
    let by_landmark =
        [last_word, punctuation].into_iter().filter(|s| !s.is_empty()).find_map(after);
    by_landmark.unwrap_or_else(|| {
        let words = text[start..].split_inclusive(' ').take(fixed[start..].matches(' ').count());
        let is_wording = |word: &&str| word.ends_with(' ') && !word.contains(char::is_numeric);
        start + words.take_while(is_wording).map(str::len).sum::<usize>()
    })
}
