//! The shape of a typed line, learnt from the lines that examples give in one place.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use rand::RngExt;
use rand::seq::IndexedRandom;
use regex::Regex;

use super::Draw;
use super::number::Numbers;
use super::text::Texts;
use crate::compare::console::literals::Literals;

static ITEM: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?<name>[\w/-]*\w\.[a-z]{1,4}\b|\B--?[a-z][\w-]*)|(?<number>(?:\B-)?[0-9]+(?:\.[0-9]+)?)|(?<word>\p{L}+)|[-+*/%^]+";
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Number,
    Word,
    /// An operator, an option or a file's name, which can't be made up.
    Name,
}

/// A line, cut into items and the gaps around them.
#[derive(Debug, Clone)]
pub(super) struct Cut<'a> {
    pub items: Vec<(Kind, &'a str)>,
    /// One more than there are items.
    pub gaps: Vec<&'a str>,
}

impl<'a> Cut<'a> {
    pub fn of(line: &'a str) -> Self {
        let (mut items, mut gaps, mut end) = (Vec::new(), Vec::new(), 0);
        for found in ITEM.captures_iter(line) {
            let kind = match (found.name("number"), found.name("word")) {
                (Some(_), _) => Kind::Number,
                (_, Some(_)) => Kind::Word,
                _ => Kind::Name,
            };
            let item = found.get_match();
            gaps.push(&line[end..item.start()]);
            items.push((kind, item.as_str()));
            end = item.end();
        }
        gaps.push(&line[end..]);
        Self { items, gaps }
    }

    pub fn shape(&self) -> (Vec<Kind>, &[&str]) {
        (self.items.iter().map(|(kind, _)| *kind).collect(), &self.gaps)
    }
}

#[derive(Debug, Clone)]
pub(super) enum Field {
    OneOf(Vec<String>),
    Number(Numbers),
    Text(Texts),
}

impl Field {
    pub fn new(kind: Kind, examples: Vec<&str>, literals: &Literals) -> Self {
        let owned: Vec<_> = examples.iter().map(|it| (*it).to_owned()).collect();
        let distinct = examples.iter().collect::<BTreeSet<_>>().len();
        let are_choices = examples.iter().all(|it| literals.is_choice(it));
        // Of two units, the model may name one and take any other word for the second.
        let has_choice = examples.iter().any(|it| literals.is_choice(it));
        match kind {
            Kind::Number if !(are_choices && distinct > 1) => {
                Self::Number(Numbers::new(owned, literals))
            }
            Kind::Word if !has_choice && (distinct > 1 || examples.len() < 3) => {
                Self::Text(Texts::new(owned))
            }
            _ => Self::OneOf([owned, literals.other_choices(&examples)].concat()),
        }
    }

    pub fn draw(&self, draw: &mut Draw) -> String {
        let text = match self {
            Self::OneOf(all) => return all.choose(&mut draw.rng).cloned().unwrap_or_default(),
            Self::Number(numbers) => numbers.draw(draw),
            Self::Text(texts) => texts.draw(draw),
        };
        match (self, text.parse()) {
            (Self::Number(numbers), Ok(value)) if !numbers.is_text() => draw.numbers.push(value),
            _ => draw.words.push(text.clone()),
        }
        text
    }
}

#[derive(Debug, Clone)]
pub(super) enum Form {
    /// Each line has the same fields, with the same gaps between them.
    Fields {
        gaps: Vec<String>,
        fields: Vec<Field>,
        are_one_length: bool,
    },
    List(Box<List>),
    /// A command with the gap after it, and the form of what follows.
    Command(String, Box<Form>),
    Text(Texts),
}

/// Any number of items of one kind.
#[derive(Debug, Clone)]
pub(super) struct List {
    start: String,
    gap: String,
    end: String,
    pub item: Field,
    /// What stands between items, if that varies, as in a sum.
    operator: Option<Field>,
    length: Length,
    is_rising: bool,
    is_falling: bool,
    is_distinct: bool,
}

#[derive(Debug, Clone)]
enum Length {
    Free(RangeInclusive<usize>),
    /// The line starts with it.
    Stated(RangeInclusive<usize>),
    /// It was typed on the line before.
    Given,
}

impl Form {
    /// `lines` holds each example, with the line that was typed before it.
    pub fn new(lines: &[(&str, &str)], literals: &Literals) -> Self {
        let cuts: Vec<_> = lines.iter().map(|(line, _)| Cut::of(line)).collect();
        let is_one_shape = cuts.iter().all(|cut| cut.shape() == cuts[0].shape());
        let list = List::new(&cuts, lines, literals);
        let is_counted = |list: &List| !matches!(list.length, Length::Free(_));
        match list {
            // Many numbers are a list even where every example has as many.
            Some(list)
                if !is_one_shape
                    || is_counted(&list)
                    || cuts[0].items.len() > 4 && list.operator.is_none() =>
            {
                Self::List(Box::new(list))
            }
            _ if is_one_shape && !cuts[0].items.is_empty() => {
                let column = |at: usize| cuts.iter().map(|cut| cut.items[at].1).collect();
                let field = |(at, (kind, _)): (usize, &(Kind, &str))| {
                    Field::new(*kind, column(at), literals)
                };
                let is_one_length =
                    |cut: &Cut| cut.items.iter().all(|it| it.1.len() == cut.items[0].1.len());
                Self::Fields {
                    gaps: cuts[0].gaps.iter().map(|it| (*it).to_owned()).collect(),
                    fields: cuts[0].items.iter().enumerate().map(field).collect(),
                    are_one_length: cuts.iter().all(is_one_length),
                }
            }
            _ => Self::Text(Texts::new(lines.iter().map(|(line, _)| (*line).to_owned()).collect())),
        }
    }

    /// `lines` all begin with one command, which stays as it is: another may take other arguments.
    pub fn command(lines: &[(&str, &str)], literals: &Literals) -> Self {
        let first = Cut::of(lines[0].0);
        let word = [first.gaps[0], first.items[0].1, first.gaps[1]].concat();
        let rests: Vec<_> = lines
            .iter()
            .filter_map(|(it, before)| Some((it.get(word.len()..)?, *before)))
            .collect();
        Self::Command(word, Box::new(Self::new(&rests, literals)))
    }

    /// A line that is always one of these.
    pub fn one_of(lines: Vec<String>) -> Self {
        Self::Fields {
            gaps: vec![String::new(); 2],
            fields: vec![Field::OneOf(lines)],
            are_one_length: false,
        }
    }

    pub fn fields(&mut self) -> &mut [Field] {
        match self {
            Self::Fields { fields, .. } => fields,
            Self::List(list) => std::slice::from_mut(&mut list.item),
            Self::Command(_, rest) => rest.fields(),
            Self::Text(_) => &mut [],
        }
    }

    /// The values of `line` that may be ordered against others: each field, or a list's length.
    pub fn values_of(&self, line: &str) -> Vec<(usize, f64)> {
        let items = Cut::of(line).items;
        match self {
            Self::Fields { fields, .. } => {
                let value = |(at, (field, (_, text))): (usize, (&Field, (Kind, &str)))| match field
                {
                    Field::Number(_) => Some((at, text.parse().ok()?)),
                    _ => None,
                };
                fields.iter().zip(items).enumerate().filter_map(value).collect()
            }
            Self::Command(word, rest) => rest.values_of(line.get(word.len()..).unwrap_or_default()),
            Self::List(list) if matches!(list.length, Length::Stated(_)) => {
                vec![(0, items.len() as f64 - 1.0)]
            }
            Self::List(_) => vec![(0, items.len() as f64)],
            Self::Text(_) => Vec::new(),
        }
    }

    /// `before` is the line that was typed last.
    pub fn draw(&self, draw: &mut Draw, before: &str) -> Option<String> {
        match self {
            Self::Text(texts) => Some(Field::Text(texts.clone()).draw(draw)),
            Self::List(list) => list.draw(draw, before),
            Self::Command(word, rest) => Some(format!("{word}{}", rest.draw(draw, before)?)),
            Self::Fields { gaps, fields, are_one_length } => {
                let mut line = gaps[0].clone();
                for (field, gap) in fields.iter().zip(&gaps[1..]) {
                    let text = field.draw(draw);
                    draw.digits = Some(text.len()).filter(|_| *are_one_length);
                    line += &(text + gap);
                }
                draw.digits = None;
                Some(line)
            }
        }
    }
}

impl List {
    fn new(cuts: &[Cut], lines: &[(&str, &str)], literals: &Literals) -> Option<Self> {
        let longest =
            cuts.iter().max_by_key(|cut| cut.items.len()).filter(|it| it.items.len() > 1)?;
        let (kind, gap) = (longest.items[0].0, longest.gaps[1]);
        let (start, end) = (longest.gaps[0], *longest.gaps.last()?);
        let step = if kind == Kind::Number && longest.items[1].0 == Kind::Name { 2 } else { 1 };
        let fits = |cut: &Cut| {
            let is_item = |(at, item): (usize, &(Kind, &str))| {
                item.0 == if at % step == 0 { kind } else { Kind::Name }
            };
            let [first, inner @ .., last] = cut.gaps.as_slice() else { return false };
            (*first, *last) == (start, end)
                && inner.iter().all(|it| *it == gap)
                && cut.items.iter().enumerate().all(is_item)
        };
        // Words with only spaces between them are a sentence.
        if !cuts.iter().all(fits) || (kind == Kind::Word && gap == " ") {
            return None;
        }
        let mut lists: Vec<Vec<&str>> = cuts
            .iter()
            .map(|cut| cut.items.iter().step_by(step).map(|it| it.1).collect())
            .collect();
        let is_stated = (lists.len() > 1 || lists[0].len() > 3)
            && lists.iter().all(|it| it.len() > 1 && it[0].parse() == Ok(it.len() - 1));
        if is_stated {
            lists.iter_mut().for_each(|list| *list = list.split_off(1));
        }
        let (shortest, most) =
            (lists.iter().map(Vec::len).min()?, lists.iter().map(Vec::len).max()?);
        let length = match lists
            .iter()
            .zip(lines)
            .all(|(list, (_, before))| before.trim().parse() == Ok(list.len()))
        {
            true => Length::Given,
            false if is_stated => Length::Stated(1..=most),
            false if shortest == most || step == 2 => Length::Free(shortest..=most),
            false => Length::Free(1..=most),
        };
        let pairs: Vec<(f64, f64)> = lists
            .iter()
            .flat_map(|list| list.windows(2))
            .filter_map(|it| Some((it[0].parse().ok()?, it[1].parse().ok()?)))
            .collect();
        let operators = || {
            cuts.iter().flat_map(|cut| cut.items.iter().skip(1).step_by(2)).map(|it| it.1).collect()
        };
        Some(Self {
            start: start.to_owned(),
            gap: gap.to_owned(),
            end: end.to_owned(),
            item: Field::new(kind, lists.concat(), literals),
            operator: (step == 2).then(|| Field::new(Kind::Name, operators(), literals)),
            length,
            is_rising: pairs.len() > 2 && pairs.iter().all(|(a, b)| a <= b),
            is_falling: pairs.len() > 2 && pairs.iter().all(|(a, b)| a >= b),
            is_distinct: step == 1
                && lists.iter().all(|it| it.iter().collect::<BTreeSet<_>>().len() == it.len()),
        })
    }

    fn draw(&self, draw: &mut Draw, before: &str) -> Option<String> {
        let length = match &self.length {
            Length::Given => before.trim().parse().ok().filter(|it| *it <= 1000)?,
            Length::Free(range) | Length::Stated(range) if draw.is_small => {
                draw.rng.random_range(*range.start()..=(range.start() + 2).min(*range.end()))
            }
            Length::Free(range) | Length::Stated(range) => draw.rng.random_range(range.clone()),
        };
        let value = |text: &String| text.parse::<f64>().unwrap_or(f64::NAN);
        let mut items: Vec<String> = Vec::new();
        while items.len() < length {
            let is_new =
                |new: &String| !items.iter().any(|it| it == new || value(it) == value(new));
            items.push(
                (0..50).map(|_| self.item.draw(draw)).find(|it| !self.is_distinct || is_new(it))?,
            );
        }
        if self.is_rising || self.is_falling {
            items.sort_by(|a, b| {
                if self.is_rising {
                    value(a).total_cmp(&value(b))
                } else {
                    value(b).total_cmp(&value(a))
                }
            });
        }
        if let Some(operator) = &self.operator {
            items
                .iter_mut()
                .skip(1)
                .for_each(|it| *it = format!("{}{}{it}", operator.draw(draw), self.gap));
        }
        if let Length::Stated(_) = self.length {
            items.insert(0, length.to_string());
        }
        Some(format!("{}{}{}", self.start, items.join(&self.gap), self.end))
    }
}
