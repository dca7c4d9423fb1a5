//! Finds example calls: those that the model's source spells out, and then made-up ones, whose
//! types come from each parameter's declaration, use and name, and from trying.

use gradeline_console::sandbox::TestDir;
use gradeline_console::session::call::Call;
use gradeline_console::session::{Input, Session};
use rand::RngExt;

use super::reads::{mentions, regex};
use super::values::Values;
use crate::assignment::Test;
use crate::mutants::{Constants, Function, Grammar, MarkKind, Marks, Place, Source, read_marks};
use crate::prepare::PreparedSubmission;

const FEWEST_EXAMPLES: usize = 3;
const MOST_EXAMPLES: usize = 8;
/// Sets of types that are tried for one function.
const MOST_GUESSES: usize = 60;
/// Calls that are tried once the types are known: so many plain ones, and as many odd.
const TRIES: usize = 20;
/// After so many calls that end the program, as by running out of time, a function is given up.
const MOST_STOPS: usize = 4;

/// Each kind of value, with what shows it in a declared type, and in a name.
#[rustfmt::skip]
const KINDS: [(Kind, &str, &str); 10] = [
    (Kind::Whole, r"^(?:int|long|Integer|Long)$", "^(?:[a-cijkmnxyz]|.*(?:num|number|count|year|age|index|size|target|amount|score))$"),
    (Kind::Wholes, r"^(?:(?i:list|sequence|iterable|arraylist)(?:[\[<](?:int|float|Integer)[\]>])?|(?:int|long|double)\[\])$", "^(?:lst|list|arr|array|seq|data|.{2,}[^s]s|xs)$"),
    (Kind::Word, r"^(?:str|String)$", "^(?:s|w|.*(?:word|name|str|string|key))$"),
    (Kind::Sentence, r"^(?:str|String)$", "(?:text|sentence|line|phrase|message)$"),
    (Kind::Words, r"^(?:\w+[\[<](?:str|String)[\]>]|String\[\])$", "(?:words|names|strings|lines)$"),
    (Kind::Decimal, r"^(?:float|double|Double)$", "(?:price|rate|radius|weight|height|temp.*|celsius|fahrenheit)$"),
    (Kind::Table, r"^(?i:dict|mapping|map)\b", "^(?:d|.*(?:dict|counts|table|inventory|hash))$"),
    (Kind::Grid, r"[\[<](?i:list|tuple)[\[<]|\[\]\[\]$", "(?:matrix|grid|board|rows|pairs|points)$"),
    (Kind::Truth, r"^bool(?:ean)?$", "^(?:is|has|flag)(?:_|[A-Z]|$)"),
    (Kind::Letter, r"^char$", "^(?:ch|char|letter)$"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Whole,
    Decimal,
    Truth,
    Letter,
    Word,
    Sentence,
    Wholes,
    Words,
    Grid,
    Table,
}

pub(super) struct Finder<'a> {
    model: &'a PreparedSubmission<'a>,
    test: &'a Test,
    places: &'a [Place],
    sources: &'a [Source],
    /// The file that holds the functions.
    entry: &'a Source,
    values: Values,
    harness: Option<(Session, TestDir)>,
    reached: Marks,
    stops: usize,
}

/// What came of a call.
struct Tried {
    has_value: bool,
    /// The places that no earlier call reached.
    new: Vec<Place>,
}

impl<'a> Finder<'a> {
    /// `model` has marks at `places`, if there are any.
    pub(super) fn new(
        model: &'a PreparedSubmission<'a>,
        test: &'a Test,
        places: &'a [Place],
        sources: &'a [Source],
        entry: &'a Source,
    ) -> Self {
        let values = Values::new(Constants::of(sources));
        Self {
            model,
            test,
            places,
            sources,
            entry,
            values,
            harness: None,
            reached: Marks::new(),
            stops: 0,
        }
    }

    pub(super) fn examples(&mut self, function: &Function) -> Vec<String> {
        self.stops = 0;
        let mut chosen = self.written(function);
        chosen.retain(|call| self.try_call(call).has_value);
        // The author's own calls show what is allowed better than any guess.
        if chosen.len() < FEWEST_EXAMPLES - 1
            && let Some(kinds) = guesses(function).into_iter().find(|it| self.fits(function, it))
        {
            (self.harness, self.reached) = (None, Marks::new());
            for index in 0..2 * TRIES {
                let call = self.call(function, &kinds, index >= TRIES);
                let Tried { has_value, new } = self.try_call(&call);
                let mut statements = new.iter().filter(|it| it.kind == MarkKind::Statement);
                let is_wanted = match (has_value, index < TRIES) {
                    (true, true) => {
                        chosen.len() < FEWEST_EXAMPLES
                            || new.iter().any(|it| it.kind != MarkKind::Edge)
                    }
                    (true, false) => statements.next().is_some(),
                    (false, _) => statements.any(|it| self.raises(it)),
                };
                if is_wanted && !chosen.contains(&call) {
                    chosen.push(call);
                }
            }
        }
        chosen.truncate(MOST_EXAMPLES);
        chosen
    }

    /// In its code and in its docstrings.
    fn written(&self, function: &Function) -> Vec<String> {
        let name = function.name.rsplit('.').next().unwrap_or_default();
        let class = &function.name[..function.name.len() - name.len()];
        let in_code = self.entry.calls_of(self.sources).into_iter().map(|it| it.call);
        let shown = function.code.lines().filter_map(|it| it.trim().strip_prefix(">>> "));
        let is_its = |call: &String| call.starts_with(&format!("{name}(")) && call.ends_with(')');
        let mut calls = Vec::new();
        for call in shown.map(str::to_owned).chain(in_code).filter(is_its) {
            let call = format!("{class}{call}");
            if !calls.contains(&call) && !call.contains('\n') {
                calls.push(call);
            }
        }
        calls
    }

    fn fits(&mut self, function: &Function, kinds: &[Kind]) -> bool {
        let calls = [(); 4].map(|()| self.call(function, kinds, false));
        calls.iter().filter(|call| self.try_call(call).has_value).count() >= 3
    }

    fn raises(&self, place: &Place) -> bool {
        let line = self.sources[place.source].text.lines().nth(place.line - 1);
        line.is_some_and(|it| mentions(it, r"^\s*(?:raise|throw)\b|\)\s*throw\b"))
    }

    fn try_call(&mut self, call: &str) -> Tried {
        let found = if self.stops < MOST_STOPS { self.run(call) } else { None };
        found.unwrap_or_else(|| {
            (self.harness, self.stops) = (None, self.stops + 1);
            Tried { has_value: false, new: Vec::new() }
        })
    }

    /// `None` if the call does not come back.
    fn run(&mut self, call: &str) -> Option<Tried> {
        if self.harness.is_none() {
            let test_dir = self.model.test_dir(self.test).ok()?;
            let start = self.model.harness(self.test, self.model.grader.seed(self.test, 0)).ok()?;
            let (session, turn) = self.model.load(self.test, &test_dir, start).ok()?;
            self.reached.extend(read_marks(session.temporary()));
            self.harness = turn.is_waiting().then_some((session, test_dir));
        }
        let (session, _) = self.harness.as_mut()?;
        let turn = session.step(Input::Call(vec![Call::Source(call.to_owned())])).ok()?;
        let has_value = turn.returned()?.has_value();
        let marks =
            read_marks(session.temporary()).into_iter().filter(|it| self.reached.insert(*it));
        Some(Tried {
            has_value,
            new: marks.filter_map(|it| self.places.get(it).copied()).collect(),
        })
    }

    fn call(&mut self, function: &Function, kinds: &[Kind], is_odd: bool) -> String {
        let is_sorted = mentions(&function.code, r"(?i)\bsorted[ _]|binary_?search|\bmid\b");
        let are_paired = mentions(&function.code, r"\bzip\b|\w\[\w+\].*\w\[\w+\]");
        let mut shared = None;
        let typed = kinds.iter().zip(&function.parameters);
        let values = typed.map(|(kind, (name, declared))| {
            let is_odd = is_odd && self.values.rng.random_bool(0.6);
            let mut count = self.values.rng.random_range(if is_odd { 0..=1 } else { 2..=6 });
            if *kind == Kind::Wholes {
                if let Some(fields) = count_fields(name, &function.code) {
                    return self.record(fields, declared);
                }
                count = if are_paired { *shared.get_or_insert(count) } else { count };
            }
            self.value(*kind, declared, count, is_odd, is_sorted)
        });
        format!("{}({})", function.name, values.collect::<Vec<_>>().join(", "))
    }

    /// Such as a point, which is a tuple in Python.
    fn record(&mut self, fields: usize, declared: &str) -> String {
        let list = self.value(Kind::Wholes, declared, fields, false, false);
        match self.entry.grammar == Grammar::Python && !declared.to_lowercase().starts_with("list")
        {
            true => list.replace('[', "(").replace(']', ")"),
            false => list,
        }
    }

    /// A list or table gets `count` items.
    fn value(
        &mut self,
        kind: Kind,
        declared: &str,
        count: usize,
        is_odd: bool,
        is_sorted: bool,
    ) -> String {
        let grammar = self.entry.grammar;
        let is_named = self.values.rng.random_bool(0.3);
        let mut several = |template: &str, count: usize| {
            Vec::from_iter((0..count).map(|_| self.values.fill(template, "", is_odd)))
        };
        let list = |items: Vec<String>| match (grammar, items.join(", ")) {
            (Grammar::Java, items) if declared.ends_with(']') => {
                format!("new {declared} {{{items}}}")
            }
            (Grammar::Java, items) => {
                format!("new java.util.ArrayList<>(java.util.List.of({items}))")
            }
            (_, items) => format!("[{items}]"),
        };
        match kind {
            Kind::Whole => several("%d", 1).concat(),
            Kind::Decimal => format!("{:?}", several("%f", 1).concat().parse().unwrap_or(0.5_f64)),
            Kind::Truth if grammar == Grammar::Python => ["True", "False"][count % 2].to_owned(),
            Kind::Truth => count.is_multiple_of(2).to_string(),
            Kind::Letter => several("'%c'", 1).concat(),
            Kind::Word | Kind::Sentence if count == 0 => "\"\"".to_owned(),
            Kind::Word => several(if is_named { "\"%w\"" } else { "\"%s\"" }, 1).concat(),
            Kind::Sentence => several("\"%t\"", 1).concat(),
            Kind::Words => list(several("\"%s\"", count)),
            Kind::Wholes => {
                let mut items = several("%d", count);
                if is_sorted {
                    items.sort_by_key(|it| it.parse::<i64>().ok());
                }
                list(items)
            }
            Kind::Grid => {
                let side = count.min(3);
                let (open, close) = if grammar == Grammar::Java { ('{', '}') } else { ('[', ']') };
                list(several(&format!("{open}{}{close}", vec!["%d"; side].join(", ")), side))
            }
            Kind::Table => {
                let arrow = if grammar == Grammar::Ruby { " =>" } else { ":" };
                let entry = |(key, value)| format!("\"{key}\"{arrow} {value}");
                let entries =
                    ["apple", "pear", "plum", "fig"].into_iter().zip(several("%d", count));
                format!("{{{}}}", entries.map(entry).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// For a parameter that is only used as `p[0]`, `p[1]` and so on, how many such fields it has.
fn count_fields(name: &str, code: &str) -> Option<usize> {
    let uses = regex(&format!(r"\b{}\b(?:\[([0-9])\])?", regex::escape(name)));
    // The first is its declaration.
    let indices = uses.captures_iter(code).skip(1).map(|it| it.get(1)?.as_str().parse().ok());
    let last: usize = indices.collect::<Option<Vec<_>>>()?.into_iter().max()?;
    (last > 0).then_some(last + 1)
}

/// A kind for each parameter, the likeliest set first.
fn guesses(function: &Function) -> Vec<Vec<Kind>> {
    let mut sets = vec![(0, Vec::new())];
    for (name, declared) in &function.parameters {
        let kinds = kinds_of(name, declared, &function.code);
        let longer = sets.iter().flat_map(|(doubt, set)| {
            let ranked = kinds.iter().enumerate();
            ranked.map(move |(rank, kind)| (doubt + rank, [&set[..], &[*kind]].concat()))
        });
        sets = longer.collect();
        sets.sort_by_key(|(doubt, _)| *doubt);
        sets.truncate(MOST_GUESSES);
    }
    sets.into_iter().map(|(_, set)| set).collect()
}

fn kinds_of(name: &str, declared: &str, code: &str) -> Vec<Kind> {
    let word = regex::escape(name);
    let is_used = |uses: &str| regex(&uses.replace("NAME", &word)).is_match(code);
    let is_shown = |kind: Kind| match kind {
        Kind::Sentence => is_used(r"\bNAME\.split\b"),
        Kind::Word => is_used(
            r#"\bNAME\.(?:lower|upper|downcase|upcase|strip|chars|replace)\b|\bNAME *== *['"]"#,
        ),
        Kind::Table => is_used(r"\bNAME\.(?:items|keys|values|get)\b"),
        Kind::Grid => is_used(r"\bNAME\[[^\]]+\]\["),
        _ => false,
    };
    let mut kinds: Vec<_> =
        KINDS.iter().filter(|(_, types, _)| mentions(declared, types)).collect();
    if kinds.is_empty() {
        kinds.extend(&KINDS);
    }
    // From the end, since a later name is the more particular: `words` is also a plural.
    let named = KINDS.iter().rfind(|(.., names)| mentions(name, names)).map(|(kind, ..)| *kind);
    kinds.sort_by_key(|(kind, ..)| (!is_shown(*kind), named != Some(*kind)));
    kinds.into_iter().map(|(kind, ..)| *kind).collect()
}
