//! Lists, tuples, sets and dicts of any length. A dict is a sequence of pairs.

use std::cmp::Ordering;

use super::row::Row;
use super::shape::{Shape, fields};
use super::{Context, Draw, atoms, count_distinct, length, order};
use crate::value::Value;

const TRIES: usize = 20;
/// Longer examples are imitated up to this length.
const MAX_LENGTH: usize = 40;
const MAX_COLUMNS: usize = 8;

pub(super) struct Sequences {
    examples: Vec<Value>,
    shortest: usize,
    longest: usize,
    item: Shape,
    /// Those that hold in every example.
    rules: Vec<Rule>,
}

/// A field of each item, or the item itself.
type Column = Option<usize>;

#[derive(Debug, Clone, PartialEq)]
enum Rule {
    Distinct(Column),
    /// No item stands in this order to the next.
    Never(Ordering, Column),
    /// As the smallest coin is 1, and the first threshold 0.
    Least(Value),
    Rectangular,
    Square,
    /// A dict's values name only its keys, as in a graph.
    Closed,
}

impl Sequences {
    pub fn new(examples: &[&Value], context: Context) -> Self {
        let all: Vec<Vec<Value>> = examples.iter().map(|it| items_of(it)).collect();
        let items: Vec<&Value> = all.iter().flatten().collect();
        let inner = Context { is_inner: true, ..context };
        let item = match examples[0] {
            Value::Dict(_) if !items.is_empty() => {
                let side = |at| {
                    Shape::of(&Vec::from_iter(items.iter().map(|it| cell(it, Some(at)))), inner)
                };
                let pairs = items.iter().map(|it| items_of(it)).collect();
                Shape::Record(items[0].clone(), Row::new(vec![side(0), side(1)], pairs))
            }
            _ => Shape::of(&items, inner),
        };
        // A table with no rows has no width, which many a sound function asks for.
        let needs_items = items.iter().all(|it| matches!(it, Value::List(_)));
        let (shortest, longest) = lengths(examples, context.is_inner);
        let shortest = if needs_items && all.iter().all(|it| !it.is_empty()) {
            shortest.max(1)
        } else {
            shortest
        };
        let mut rules = candidates(examples[0], &items);
        rules.retain(|rule| all.iter().all(|items| rule.holds(items)));
        let is_sorted = rules.iter().any(|rule| matches!(rule, Rule::Never(_, None)));
        rules.retain(|rule| is_sorted || !matches!(rule, Rule::Least(_)));
        Self {
            examples: examples.iter().copied().cloned().collect(),
            shortest,
            longest,
            item,
            rules,
        }
    }

    pub fn draw(&self, draw: &mut Draw, wanted: Option<usize>) -> Value {
        let like = draw.one_of(&self.examples).unwrap_or(Value::Nothing);
        for _ in 0..TRIES {
            // There is only one empty sequence, so it needs few chances.
            let shortest = if draw.chance(0.25) { self.shortest } else { self.shortest.max(1) };
            let count = wanted.unwrap_or_else(|| draw.between(shortest, self.longest));
            let items = self.items(draw, count);
            if items.len() == count && self.rules.iter().all(|rule| rule.holds(&items)) {
                return match like {
                    Value::Tuple(_) => Value::Tuple(items),
                    Value::Set(_) => Value::Set(items),
                    Value::Dict(_) => Value::Dict(
                        items
                            .iter()
                            .map(|it| (cell(it, Some(0)).clone(), cell(it, Some(1)).clone()))
                            .collect(),
                    ),
                    _ => Value::List(items),
                };
            }
        }
        like
    }

    /// Fewer than `count`, if no more distinct ones turn up.
    fn items(&self, draw: &mut Draw, count: usize) -> Vec<Value> {
        let least = self
            .rules
            .iter()
            .filter_map(|rule| if let Rule::Least(it) = rule { Some(it.clone()) } else { None });
        let mut items: Vec<_> = least.take(count).collect();
        for _ in 0..count * 8 {
            if items.len() == count {
                break;
            }
            let width = match items.first() {
                _ if self.rules.contains(&Rule::Square) => Some(count),
                Some(first) if self.rules.contains(&Rule::Rectangular) => length(first),
                _ => None,
            };
            items.push(self.item.draw(draw, width));
            if self
                .rules
                .iter()
                .any(|rule| matches!(rule, Rule::Distinct(_)) && !rule.holds(&items))
            {
                items.pop();
            }
        }
        if let Some(Rule::Never(wrong, column)) =
            self.rules.iter().find(|it| matches!(it, Rule::Never(..)))
        {
            items.sort_by(|a, b| {
                order(cell(a, *column), cell(b, *column)).unwrap_or(Ordering::Equal)
            });
            if *wrong == Ordering::Less {
                items.reverse();
            }
        }
        items
    }
}

impl Rule {
    fn holds(&self, items: &[Value]) -> bool {
        let cells = |column: &Column| items.iter().map(|it| cell(it, *column)).collect::<Vec<_>>();
        let has_width = |width: Option<usize>| items.iter().all(|it| length(it) == width);
        match self {
            Self::Distinct(column) => count_distinct(&cells(column)) == items.len(),
            Self::Never(wrong, column) => cells(column)
                .windows(2)
                .all(|it| order(it[0], it[1]).is_some_and(|order| order != *wrong)),
            Self::Least(least) => {
                items.contains(least)
                    && items.iter().all(|it| order(least, it).is_some_and(Ordering::is_le))
            }
            Self::Rectangular => has_width(items.first().and_then(length)),
            Self::Square => has_width(Some(items.len())),
            Self::Closed => {
                let keys = cells(&Some(0));
                cells(&Some(1)).into_iter().flat_map(atoms).all(|it| keys.contains(&it))
            }
        }
    }
}

/// The rules that such items could follow.
fn candidates(like: &Value, items: &[&Value]) -> Vec<Rule> {
    let width = items.first().map_or(0, |it| fields(it).len());
    let is_table = width <= MAX_COLUMNS && items.iter().all(|it| fields(it).len() == width);
    let mut columns = vec![None];
    columns.extend((0..width).filter(|_| is_table).map(Some));
    let mut rules: Vec<_> = columns.iter().copied().map(Rule::Distinct).collect();
    match like {
        Value::Set(_) => {}
        Value::Dict(_) => rules.push(Rule::Closed),
        _ => {
            // Only values of one kind can be sorted.
            columns.retain(|&it| {
                items.iter().all(|item| order(cell(items[0], it), cell(item, it)).is_some())
            });
            let orders = [Ordering::Greater, Ordering::Less];
            rules.extend(columns.iter().flat_map(|&it| orders.map(|wrong| Rule::Never(wrong, it))));
            rules.extend([0, 1].map(|least| Rule::Least(Value::Int(least.into()))));
            if items.iter().all(|it| matches!(it, Value::List(_))) {
                rules.extend([Rule::Rectangular, Rule::Square]);
            } else if items.iter().all(|it| matches!(it, Value::Tuple(_))) {
                rules.push(Rule::Rectangular);
            }
        }
    }
    rules
}

fn lengths(examples: &[&Value], is_inner: bool) -> (usize, usize) {
    let all = || examples.iter().filter_map(|it| length(it));
    let (shortest, longest) = (all().min().unwrap_or(0), all().max().unwrap_or(0));
    // Two lists may have one length by chance, unless they are pairs or rows.
    let enough = if is_inner || longest <= 2 { 2 } else { 3 };
    if longest == 0 || (shortest == longest && count_distinct(examples) >= enough) {
        return (longest, longest);
    }
    let may_grow = longest > 1 && (shortest < longest || longest > 3);
    let longest = if may_grow { longest.clamp((longest + 2).min(6), MAX_LENGTH) } else { longest };
    (if is_inner { shortest.min(1) } else { 0 }, longest)
}

fn items_of(value: &Value) -> Vec<Value> {
    match value {
        Value::Dict(pairs) => {
            pairs.iter().cloned().map(|(key, item)| Value::Tuple(vec![key, item])).collect()
        }
        _ => value.items().unwrap_or_default().to_vec(),
    }
}

fn cell(item: &Value, column: Column) -> &Value {
    column.and_then(|at| fields(item).get(at).copied()).unwrap_or(item)
}
