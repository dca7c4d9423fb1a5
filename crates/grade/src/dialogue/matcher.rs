//! Matches pieces against text, by backtracking.
//!
//! A value may depend on a capture of the same turn, which rules out one compiled regular
//! expression. Failed positions are remembered, so the search is linear without such values, and a
//! budget bounds it with them.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::loose::{self, Mark};
use super::pattern::{Ending, Piece, TRAILING};
use super::placeholder::{Anchored, Placeholder};
use super::{Captures, MatchMode, Matching, Template, number};

/// The budget counts bytes compared, roughly.
const BUDGET: usize = 20_000_000;
const BUDGET_A_BYTE: usize = 64;
const COST_OF_A_VALUE: usize = 200;
const COST_OF_A_NUMBER: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Whole(Ending),
    /// The text may stop anywhere.
    Beginning,
}

/// What each placeholder matched, in order. The captures change only on a match.
pub(super) fn matches(
    pieces: &[Piece],
    text: &str,
    goal: Goal,
    matching: Matching,
    captures: &mut Captures,
) -> Option<Vec<Range<usize>>> {
    // The exact reading comes first: its captures are the ones that the author meant.
    let Matching { mode, tolerance, .. } = matching;
    let mut readings = vec![
        (MatchMode::Exact, None),
        (MatchMode::Exact, tolerance),
        (mode, None),
        (mode, tolerance),
    ];
    readings.truncate(if mode == MatchMode::Loose { 4 } else { 2 });
    readings.dedup();
    let (found, all) = readings.into_iter().find_map(|(mode, tolerance)| {
        Search { tolerance, ..Search::new(pieces, text, goal, mode, captures) }.run()
    })?;
    *captures = all;
    Some(found)
}

/// Fixed text with its values worked out.
struct Literal {
    text: String,
    /// For loose matching. `true` on a mark that counts only beside some captured texts.
    marks: Vec<(Mark, bool)>,
    /// Where its numbers start, if there is a tolerance.
    numbers: Vec<usize>,
}

struct Search<'a> {
    pieces: &'a [Piece],
    text: &'a str,
    goal: Goal,
    mode: MatchMode,
    tolerance: Option<f64>,
    earlier: &'a Captures,
    /// Of the text, for loose matching.
    marks: Vec<Mark>,
    found: Vec<(&'a Placeholder, Range<usize>)>,
    /// For each piece, whether it reads a capture of this turn.
    dependent: Vec<bool>,
    /// From this piece on, a failure holds whatever was captured before it.
    independent_from: usize,
    literals: HashMap<usize, Option<Rc<Literal>>>,
    /// For each wildcard, one bit for each end that it has tried.
    tried: HashMap<usize, Vec<u64>>,
    budget: usize,
}

impl<'a> Search<'a> {
    fn new(
        pieces: &'a [Piece],
        text: &'a str,
        goal: Goal,
        mode: MatchMode,
        earlier: &'a Captures,
    ) -> Self {
        let reads_turn = |(index, piece): (usize, &Piece)| {
            let Piece::Fixed(template) = piece else { return false };
            pieces[..index]
                .iter()
                .any(|p| matches!(p, Piece::Capture(c) if template.reads(&c.name)))
        };
        let dependent: Vec<bool> = pieces.iter().enumerate().map(reads_turn).collect();
        Self {
            marks: if mode == MatchMode::Loose { loose::marks(text) } else { Vec::new() },
            independent_from: dependent.iter().rposition(|reads| *reads).map_or(0, |at| at + 1),
            budget: BUDGET + BUDGET_A_BYTE * text.len(),
            tolerance: None,
            found: Vec::new(),
            literals: HashMap::new(),
            tried: HashMap::new(),
            pieces,
            text,
            goal,
            mode,
            earlier,
            dependent,
        }
    }

    fn run(mut self) -> Option<(Vec<Range<usize>>, Captures)> {
        self.from(0, 0)?;
        let captures = self.captures();
        Some((self.found.into_iter().map(|(_, range)| range).collect(), captures))
    }

    fn captures(&self) -> Captures {
        let mut captures = self.earlier.clone();
        for (placeholder, range) in &self.found {
            captures.insert(&placeholder.name, placeholder.value(&self.text[range.clone()]));
        }
        captures
    }

    fn spend(&mut self, cost: usize) -> Option<()> {
        self.budget = self.budget.saturating_sub(cost);
        (self.budget > 0).then_some(())
    }

    fn is_loose(&self) -> bool {
        self.mode == MatchMode::Loose
    }

    /// The index of the first mark at or after a byte.
    fn mark_at(&self, at: usize) -> usize {
        self.marks.partition_point(|mark| mark.at < at)
    }

    /// The first byte from `at` on that counts.
    fn skip(&self, at: usize) -> usize {
        if !self.is_loose() {
            return at;
        }
        self.marks.get(self.mark_at(at)).map_or(self.text.len(), |mark| mark.at)
    }

    /// Matches the pieces from `index` on against the text from `at` on.
    fn from(&mut self, index: usize, at: usize) -> Option<()> {
        self.spend(1)?;
        let at_end = self.skip(at) == self.text.len();
        if self.is_loose() && loose::is_inside_token(self.text, at) {
            return None;
        }
        if at_end && self.goal == Goal::Beginning {
            return Some(());
        }
        match self.pieces.get(index) {
            None => at_end.then_some(()),
            Some(Piece::Fixed(template)) => {
                let literal = self.literal(index, template)?;
                let end = if self.is_loose() {
                    self.loosely(&literal, at)
                } else {
                    self.exactly(&literal, at)
                };
                self.from(index + 1, end?)
            }
            Some(Piece::AnyLines) => self.any_lines(index, at),
            Some(Piece::Capture(placeholder)) => match placeholder.regex(self.mode) {
                Some(regex) => self.regex(index, placeholder, regex, at),
                None if placeholder.is_number() => self.number(index, placeholder, at),
                None => self.any_text(index, placeholder, at),
            },
        }
    }

    /// Whether a wildcard has come this way before, and so has failed on all that lies ahead.
    fn is_retread(&mut self, index: usize, end: usize) -> bool {
        if 0 < index && index < self.independent_from {
            return false;
        }
        let bits = self.tried.entry(index).or_insert_with(|| vec![0; self.text.len() / 64 + 1]);
        let (word, bit) = (&mut bits[end / 64], 1 << (end % 64));
        std::mem::replace(word, *word | bit) & bit != 0
    }

    fn literal(&mut self, index: usize, template: &Template) -> Option<Rc<Literal>> {
        if let Some(known) = self.literals.get(&index).filter(|_| !self.dependent[index]) {
            return known.clone();
        }
        self.spend(self.found.iter().map(|(_, range)| COST_OF_A_VALUE + range.len()).sum())?;
        let literal = template.render(&self.captures()).ok().map(|text| {
            let marks = if self.is_loose() { self.marks_in_place(index, &text) } else { vec![] };
            let numbers = self.tolerance.map(|_| number::find_all(&text)).unwrap_or_default();
            let numbers = numbers.into_iter().map(|number| number.start).collect();
            Rc::new(Literal { text, marks, numbers })
        });
        self.spend(literal.as_ref().map_or(0, |literal| literal.text.len()))?;
        self.literals.insert(index, literal.clone());
        literal
    }

    /// The marks of fixed text, given that a dash or point may count for what stands beside it.
    fn marks_in_place(&self, index: usize, text: &str) -> Vec<(Mark, bool)> {
        let beside = |guess: &'static str| {
            let stand_in = |piece: Option<&Piece>| match piece {
                Some(Piece::Capture(capture)) if capture.is_number() => "00",
                Some(Piece::Capture(_)) => guess,
                _ => "\n\n",
            };
            let before = stand_in(index.checked_sub(1).map(|at| &self.pieces[at]));
            let padded = format!("{before}{text}{}", stand_in(self.pieces.get(index + 1)));
            let marks = loose::marks(&padded).into_iter();
            let own = marks.filter(|mark| (2..2 + text.len()).contains(&mark.at));
            own.map(|mark| Mark { at: mark.at - 2, end: mark.end - 2, ..mark })
        };
        let certain: HashSet<usize> = beside("aa").map(|mark| mark.at).collect();
        beside("00").map(|mark| (mark, !certain.contains(&mark.at))).collect()
    }

    /// If a number starts at `from` in the literal, and one near enough at `at` in the text: where
    /// each of them ends.
    fn near_number(&mut self, literal: &Literal, from: usize, at: usize) -> Option<(usize, usize)> {
        literal.numbers.binary_search(&from).ok()?;
        if self.text[at..].starts_with(|c: char| c.is_ascii_digit() || c == '.')
            && loose::is_inside_token(self.text, at)
        {
            return None;
        }
        self.spend(COST_OF_A_NUMBER)?;
        let (wanted, got) = number::near(&literal.text[from..], &self.text[at..], self.tolerance?)?;
        self.spend(got)?;
        Some((from + wanted, at + got))
    }

    /// Where the literal ends in the text.
    fn exactly(&mut self, literal: &Literal, start: usize) -> Option<usize> {
        let (mut at, mut matched) = (start, 0);
        for (from, character) in literal.text.char_indices() {
            self.spend(1)?;
            if from >= matched {
                (matched, at) = self.near_number(literal, from, at).unwrap_or((matched, at));
            }
            if from < matched {
                continue;
            }
            let rest = &self.text[at..];
            let forgiven = match (rest.chars().next(), self.goal) {
                (Some(next), _) if next == character => {
                    at += character.len_utf8();
                    true
                }
                (None, Goal::Beginning) => true,
                (None, Goal::Whole(Ending::Final)) if character == '\n' => true,
                (None | Some('\n'), _) => TRAILING.contains(&character),
                _ => false,
            };
            forgiven.then_some(())?;
        }
        Some(at)
    }

    fn loosely(&mut self, literal: &Literal, start: usize) -> Option<usize> {
        let (first, mut at) = (self.mark_at(start), start);
        let (mut next, mut matched) = (first, 0);
        for (wanted, optional) in &literal.marks {
            self.spend(1)?;
            if wanted.at >= matched
                && let Some(mark) = self.marks.get(next)
                && let Some(ends) = self.near_number(literal, wanted.at, mark.at)
            {
                (matched, at, next) = (ends.0, ends.1, self.mark_at(ends.1));
            }
            if wanted.at < matched {
                continue;
            }
            // What came before the first mark was another piece's to judge.
            let fits = |mark: &Mark| {
                mark.same(wanted) || (next == first && mark.character == wanted.character)
            };
            match self.marks.get(next) {
                Some(mark) if fits(mark) => (at, next) = (mark.end, next + 1),
                None if self.goal == Goal::Beginning => return Some(at),
                _ if *optional => {}
                _ => return None,
            }
        }
        Some(at)
    }

    fn any_lines(&mut self, index: usize, at: usize) -> Option<()> {
        let is_last = index + 1 == self.pieces.len();
        let text = self.text;
        // Only whole lines, or a loose `...` would forgive extra words.
        let gap = &text[at..self.skip(at)];
        let starts_line = at == 0 || text[..at].ends_with('\n') || gap.contains('\n');
        self.spend(gap.len())?;
        if starts_line && (is_last || self.goal == Goal::Beginning) {
            return Some(());
        }
        let later = text[at..].match_indices('\n').map(|(offset, _)| at + offset + 1);
        for end in std::iter::once(at).chain(later.take_while(|_| starts_line)) {
            if self.budget == 0 || (starts_line && self.is_retread(index, end)) {
                break;
            }
            if self.from(index + 1, end).is_some() {
                return Some(());
            }
        }
        None
    }

    /// Keeps `range` for a placeholder, and goes on from its end.
    fn keep(&mut self, index: usize, capture: &'a Placeholder, range: Range<usize>) -> Option<()> {
        let end = range.end;
        self.found.push((capture, range));
        let outcome = self.from(index + 1, end);
        if outcome.is_none() {
            self.found.pop();
        }
        outcome
    }

    fn number(&mut self, index: usize, capture: &'a Placeholder, at: usize) -> Option<()> {
        let start = self.skip(at);
        let length = capture.number_length(&self.text[start..])?;
        self.spend(length)?;
        self.keep(index, capture, start..start + length)
    }

    /// The shortest text that lets the rest match.
    fn any_text(&mut self, index: usize, capture: &'a Placeholder, at: usize) -> Option<()> {
        let (text, first) = (self.text, self.skip(at));
        let start = text[..first].trim_end_matches('(').len().max(at);
        let mut open = first - start;
        for (offset, character) in text[first..].char_indices().take_while(|(_, c)| *c != '\n') {
            let end = first + offset + character.len_utf8();
            if self.budget == 0 || self.is_retread(index, end) {
                break;
            }
            open = (open + usize::from(character == '(')).saturating_sub((character == ')').into());
            // Brackets are punctuation, but `(3*2)-(2)` has to be captured whole.
            let range = match self.is_loose() {
                true if text[end..].starts_with(')') && open > 0 => continue,
                true if character.is_whitespace() => continue,
                _ => start..end,
            };
            if self.keep(index, capture, range).is_some() {
                return Some(());
            }
        }
        None
    }

    /// The expression's own choice of length first, then every other from the longest down.
    fn regex(
        &mut self,
        index: usize,
        capture: &'a Placeholder,
        regex: &Anchored,
        at: usize,
    ) -> Option<()> {
        let text = self.text;
        for start in (at..=self.skip(at)).rev().filter(|start| text.is_char_boundary(*start)) {
            let line = text[start..].split('\n').next().unwrap_or_default();
            self.spend(1 + line.len() / 16)?;
            let Some(preferred) = regex.start.find(line).map(|found| found.end()) else { continue };
            let others =
                (0..=line.len()).rev().filter(|n| *n != preferred && line.is_char_boundary(*n));
            for length in std::iter::once(preferred).chain(others) {
                self.spend(1 + length.min(preferred))?;
                if regex.whole.is_match(&line[..length])
                    && self.keep(index, capture, start..start + length).is_some()
                {
                    return Some(());
                }
            }
        }
        None
    }
}
