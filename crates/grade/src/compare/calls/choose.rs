//! Chooses the calls of a test: the examples, and a varied set of calls like them.

use std::collections::{BTreeMap, HashSet};

use gradeline_console::clock::Seed;
use gradeline_results::ReasonKind;
use gradeline_text::failure::Failure;

use super::example::Example;
use super::fairness::{self, Trial};
use super::ranking::{behaviour, complexity};
use super::runner::{Ending, Runner};
use super::source::ModelSource;
use super::vary::{self, Context, Draw, atoms, length};
use super::{Case, Cases, Gives, equality, language};
use crate::compare::console::literals::Literals;
use crate::compare::variety::most_varied;
use crate::compare::{Chooser, model};
use crate::dialogue::Order;
use crate::drivers::call::cut;
use crate::reason::{because, call_failure};
use crate::value::{Likeness, Value};

/// For each case that is wanted, so many calls are tried on the model.
const TRIED: usize = 3;
/// A model that runs away on this many made-up calls of one function is given no more of them.
const MAX_RUNAWAYS: usize = 2;
/// No handout asks for these, so they are the model's own bugs.
const BUGS: [&str; 11] = [
    "NameError",
    "UnboundLocalError",
    "NoMethodError",
    "ImportError",
    "ModuleNotFoundError",
    "LoadError",
    "RecursionError",
    "SystemStackError",
    "StackOverflowError",
    "NotImplementedError",
    "SyntaxError",
];

/// Whether what `generate` made is a call of the model's functions, and not a line to type.
pub(in crate::compare) fn are_calls(chooser: Chooser, texts: &[String]) -> bool {
    let Some(language) = chooser.test.language() else { return false };
    let own = ModelSource::new(chooser.sources, language).names;
    let is_call = |text: &String| {
        text.contains(['(', '.'])
            && Example::parse(text, language, &own).is_some_and(|it| !it.names.is_empty())
    };
    !texts.is_empty() && texts.iter().all(is_call)
}

/// `generated` holds the calls that the test's `generate` made.
pub(in crate::compare) fn choose(
    chooser: Chooser,
    generated: Option<Vec<String>>,
) -> Result<Cases, Failure> {
    let Chooser { compare, test, .. } = chooser;
    let source = ModelSource::new(chooser.sources, language(test));
    let seed = chooser.model.grader.seed(test, 0);
    let mut search = Search {
        chooser,
        source,
        seed,
        runner: Runner::new(chooser.model, test, seed),
        runaways: 0,
    };
    let examples = search.examples()?;
    let wanted = compare.cases.saturating_sub(examples.len());
    let others = match generated {
        _ if wanted == 0 => Vec::new(),
        Some(calls) => search.generated(&calls, &examples)?,
        None => search.varied(&examples, wanted)?,
    };
    let mut seen = HashSet::new();
    let mut calls: Vec<_> = examples.iter().chain(&others).map(|it| it.call.clone()).collect();
    calls.retain(|call| {
        seen.insert(call.replace(' ', "")) || examples.iter().any(|it| it.call == *call)
    });
    calls.truncate(examples.len() + wanted);
    // After choosing, so that ruling one case out brings no new one in.
    let bare = |call: &str| call.split_whitespace().collect::<String>();
    calls.retain(|call| compare.except.iter().all(|it| bare(&it.lines.concat()) != bare(call)));
    calls.sort_by_cached_key(|call| complexity(call));
    calls.dedup();
    let mut calls = search.recorded(&calls, &examples)?;
    for case in &mut calls {
        case.is_convention = others.iter().any(|it| it.is_convention && it.call == case.call);
    }
    tracing::debug!(test = test.id, calls = ?calls.iter().map(|it| &it.call).collect::<Vec<_>>(), "cases chosen");
    Ok(Cases { calls, vocabulary: Literals::of(chooser.sources).vocabulary() })
}

struct Search<'a> {
    chooser: Chooser<'a>,
    source: ModelSource,
    seed: Seed,
    runner: Runner<'a>,
    runaways: usize,
}

impl Search<'_> {
    fn parse(&self, call: &str) -> Option<Example> {
        Example::parse(call, language(self.chooser.test), &self.source.names)
    }

    fn examples(&mut self) -> Result<Vec<Case>, Failure> {
        let Chooser { compare, test, sources, .. } = self.chooser;
        let (mut cases, mut accident) = (Vec::<Case>::new(), None);
        self.runner
            .expect(&compare.calls)
            .map_err(|why| model::fault(test, "can't be run", &why))?;
        for call in compare.calls.iter().map(|it| it.trim()) {
            let fault =
                |why: &_| model::fault(test, &format!("fails on its example `{}`", cut(call)), why);
            let done = self
                .runner
                .call(call)
                .map_err(|why| model::fault(test, "can't be loaded", &why))?;
            let why = match &done.ending {
                Ending::Returned(returned) => call_failure(returned),
                Ending::Failed(why) => Some(why.clone()),
                Ending::Exited => None,
            };
            let why = why.unwrap_or_else(|| because(ReasonKind::Crashed, "It gives no answer"));
            let case = Case::of(call, done).ok_or_else(|| fault(&why))?;
            if let Gives::Exception(class) = &case.gives {
                let says = |word: &str| sources.iter().any(|(_, text)| text.contains(word));
                let is_meant = says(class) || (class == "RuntimeError" && says("raise"));
                let does_not_fit = !is_meant
                    && matches!(class.as_str(), "TypeError" | "AttributeError" | "ArgumentError")
                    && why.line.is_none();
                if does_not_fit || BUGS.contains(&class.as_str()) {
                    return Err(fault(&why));
                }
                accident = accident.or((!is_meant).then(|| fault(&why)));
            }
            if let Some(value) =
                case.value().filter(|it| equality(test).compare(it, it) != Likeness::Same)
            {
                return Err(self.chooser.refusal(format!(
                    "`{}` gives {}, which can't be compared. Make the call turn it into a plain value, such as a list",
                    cut(call),
                    value.source(language(test))
                )));
            }
            if cases.iter().all(|it| it.call != case.call) {
                cases.push(case);
            }
        }
        // Beside calls that work, one such as `Stack().pop()` shows an exception that is asked for.
        if let Some(fault) = accident.filter(|_| cases.iter().all(|it| it.value().is_none())) {
            return Err(fault);
        }
        self.runner.hurry();
        self.with_changed_arguments(cases)
    }

    /// A function that returns nothing may sort its argument, say. That is then its answer.
    fn with_changed_arguments(&mut self, mut cases: Vec<Case>) -> Result<Vec<Case>, Failure> {
        let parsed: Vec<_> =
            cases.iter().map(|it| self.parse(&it.call).filter(|it| it.is_one_expression)).collect();
        for group in grouped(&parsed) {
            let examples: Vec<_> = group.iter().filter_map(|&at| parsed[at].as_ref()).collect();
            if group.iter().any(|&at| cases[at].value().is_some_and(|it| it != Value::Nothing)) {
                continue;
            }
            for hole in (0..examples[0].holes.len())
                .filter(|&at| length(&examples[0].holes[at].value).is_some())
            {
                let found =
                    self.run(&Vec::from_iter(examples.iter().map(|it| it.giving_argument(hole))))?;
                let has_changed = |(case, example): (&Option<Case>, &&Example)| {
                    case.as_ref()
                        .and_then(Case::value)
                        .is_some_and(|it| it != example.holes[hole].value)
                };
                if found.iter().all(Option::is_some) && found.iter().zip(&examples).any(has_changed)
                {
                    group
                        .iter()
                        .zip(found.into_iter().flatten())
                        .for_each(|(&at, case)| cases[at] = case);
                    break;
                }
            }
        }
        Ok(cases)
    }

    /// What the model does on each call; `None` where it does not finish.
    fn run(&mut self, calls: &[String]) -> Result<Vec<Option<Case>>, Failure> {
        let test = self.chooser.test;
        let fault = |why: Box<_>| model::fault(test, "can't be run", &why);
        self.runner.expect(calls).map_err(fault)?;
        let mut cases = vec![None; calls.len()];
        for (call, case) in calls.iter().zip(&mut cases) {
            if self.runaways >= MAX_RUNAWAYS {
                break;
            }
            let done = self.runner.call(call).map_err(fault)?;
            self.runaways += usize::from(matches!(done.ending, Ending::Failed(_)));
            *case = Case::of(call, done);
        }
        Ok(cases)
    }

    /// The instructor vouches for these, so only the model's own crashes are dropped.
    fn generated(&mut self, calls: &[String], examples: &[Case]) -> Result<Vec<Case>, Failure> {
        let sources = self.chooser.sources;
        let mut cases: Vec<_> = self.run(calls)?.into_iter().flatten().collect();
        cases.retain(|case| match &case.gives {
            Gives::Exception(class) => {
                examples.iter().any(|it| it.gives == case.gives)
                    || sources.iter().any(|(_, text)| text.contains(class))
            }
            _ => true,
        });
        Ok(cases)
    }

    /// Calls like the examples. Each function, and each kind of answer, is among the first.
    fn varied(&mut self, examples: &[Case], wanted: usize) -> Result<Vec<Case>, Failure> {
        let parsed: Vec<_> = examples.iter().map(|it| self.parse(&it.call)).collect();
        let (groups, all) = (grouped(&parsed), Vec::from_iter(parsed.iter().flatten().cloned()));
        let mut ranked = Vec::new();
        for group in &groups {
            let known: Vec<_> = group
                .iter()
                .filter_map(|&at| Some((parsed[at].as_ref()?, &examples[at])))
                .collect();
            let count = (wanted * TRIED).div_ceil(groups.len());
            self.runaways = 0;
            let trials = self.like(&known, &all, count)?;
            ranked.extend(most_varied(trials, behaviour).map(|it| it.case).enumerate());
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        Ok(ranked.into_iter().map(|(_, case)| case).collect())
    }

    /// Fair calls like the `known` ones, which differ only in their values.
    fn like(
        &mut self,
        known: &[(&Example, &Case)],
        all: &[Example],
        count: usize,
    ) -> Result<Vec<Trial>, Failure> {
        let group: Vec<_> = known.iter().map(|it| it.0).collect();
        let trial = |(example, case): &(&Example, &Case)| Trial {
            arguments: example.values(),
            case: (*case).clone(),
        };
        let examples: Vec<_> = known.iter().map(trial).collect();
        // The fullest shows best how Java's literals are spelled.
        let size =
            |it: &&&Example| it.holes.iter().map(|hole| atoms(&hole.value).len()).sum::<usize>();
        let form = *group.iter().max_by_key(size).unwrap_or(&group[0]);
        let reached = self.source.reached_from(&form.names);
        let is_predicate = examples.iter().any(|it| it.case.value() == Some(Value::Bool(false)));
        let context = Context { literals: &Literals::of(&reached), is_predicate, is_inner: false };
        let mut row = vary::arguments(&group, all, context);
        if form.holes.len() <= 4 {
            row.forget_order(|a, b| {
                let swapped = |values: &[Value]| {
                    let mut values = values.to_vec();
                    values.swap(a, b);
                    Some(values)
                };
                self.is_unmoved(form, &examples, swapped)
                    .is_ok_and(|each| each.into_iter().all(|it| it == Some(true)))
            });
        }
        let mut seen: HashSet<_> = examples.iter().map(|it| form.with(&it.arguments)).collect();
        let draw = |number: usize| {
            row.draw(&mut Draw::new(self.seed.for_part(&format!("{} {number}", form.outline()))))
        };
        let drawn: Vec<_> =
            (0..count * 3).map(draw).filter(|it| seen.insert(form.with(it))).take(count).collect();
        let cases = self.run(&Vec::from_iter(drawn.iter().map(|it| form.with(it))))?;
        let trials = drawn
            .into_iter()
            .zip(cases)
            .filter_map(|(arguments, case)| Some(Trial { arguments, case: case? }));
        let mut trials: Vec<_> = trials.filter(|it| it.is_like(&examples)).collect();
        for trial in &mut trials {
            trial.case.is_convention = trial.is_convention(&examples, &reached);
        }
        self.runaways = 0;
        if examples.iter().all(Trial::may_break_ties) {
            self.drop_ties(form, &examples, &mut trials)?;
        }
        if reached
            .iter()
            .any(|(_, text)| ["round", ".1f", ".2f", ".3f"].iter().any(|it| text.contains(it)))
        {
            self.drop_halves(form, &mut trials)?;
        }
        Ok(trials)
    }

    /// What the model does on each trial's arguments after a change; `None` where there is none.
    fn changed(
        &mut self,
        form: &Example,
        trials: &[Trial],
        change: impl Fn(&[Value]) -> Option<Vec<Value>>,
    ) -> Result<Vec<Option<Case>>, Failure> {
        let calls: Vec<_> =
            trials.iter().map(|it| Some(form.with(&change(&it.arguments)?))).collect();
        let mut cases = self.run(&Vec::from_iter(calls.iter().flatten().cloned()))?.into_iter();
        Ok(calls.into_iter().map(|call| call.and_then(|_| cases.next()?)).collect())
    }

    /// For each trial, whether the change leaves its answer as it is.
    fn is_unmoved(
        &mut self,
        form: &Example,
        trials: &[Trial],
        change: impl Fn(&[Value]) -> Option<Vec<Value>>,
    ) -> Result<Vec<Option<bool>>, Failure> {
        let (cases, test) = (self.changed(form, trials, change)?, self.chooser.test);
        let is_same = |case: Case, before: &Case| {
            case.gives_the_same_as(before, test) && case.printed == before.printed
        };
        Ok(cases.into_iter().zip(trials).map(|(case, it)| Some(is_same(case?, &it.case))).collect())
    }

    /// Where the order of an argument's items never matters in the examples, a call in which it
    /// does has a tie, such as two longest words. The handout may not say how to break it.
    fn drop_ties(
        &mut self,
        form: &Example,
        examples: &[Trial],
        trials: &mut Vec<Trial>,
    ) -> Result<(), Failure> {
        for hole in 0..form.holes.len() {
            for reorder in fairness::REORDERINGS {
                let reordered = |values: &[Value]| {
                    let mut values = values.to_vec();
                    values[hole] = reorder(&values[hole])?;
                    Some(values)
                };
                let shown = self.is_unmoved(form, examples, reordered)?;
                if !shown.contains(&Some(true)) || shown.contains(&Some(false)) {
                    break;
                }
                let (others, test) = (self.changed(form, trials, reordered)?, self.chooser.test);
                let if_moved = |(other, trial): (Option<Case>, &Trial)| {
                    other.filter(|it| !it.gives_the_same_as(&trial.case, test))
                };
                let moved: Vec<_> = others.into_iter().zip(&*trials).map(if_moved).collect();
                // A function that picks items out keeps their order, and that is no tie.
                let follows = |(other, trial): (&Option<Case>, &Trial)| {
                    other.as_ref().is_none_or(|it| {
                        it.value() == trial.case.value().as_ref().and_then(fairness::reversed)
                    })
                };
                if moved.iter().any(Option::is_some) && moved.iter().zip(&*trials).all(follows) {
                    break;
                }
                let mut each = moved.iter();
                trials.retain(|_| each.next().is_none_or(Option::is_none));
            }
        }
        Ok(())
    }

    /// An answer that lies half way is rounded up or down by the order of the arithmetic.
    fn drop_halves(&mut self, form: &Example, trials: &mut Vec<Trial>) -> Result<(), Failure> {
        let below = self.changed(form, trials, |it| fairness::nudged(it, 1.0 - 1e-11))?;
        let above = self.changed(form, trials, |it| fairness::nudged(it, 1.0 + 1e-11))?;
        let mut each = below.into_iter().zip(above).map(|(a, b)| a.zip(b));
        trials.retain(|_| {
            !each.next().flatten().is_some_and(|(a, b)| fairness::is_rounded_apart(&a, &b))
        });
        Ok(())
    }

    /// Makes the calls as a student's program will meet them, and again with other random numbers.
    fn recorded(&self, calls: &[String], examples: &[Case]) -> Result<Vec<Case>, Failure> {
        let Chooser { model, test, .. } = self.chooser;
        let record = |round: usize| {
            let mut runner = Runner::new(
                model,
                test,
                if round == 0 { self.seed } else { self.seed.for_part("again") },
            );
            runner.expect(calls)?;
            calls
                .iter()
                .map(|call| Ok(Case::of(call, runner.call(call)?)))
                .collect::<Result<Vec<_>, _>>()
        };
        let rounds: Result<Vec<_>, Box<_>> =
            crate::compare::in_parallel(0..2, record).into_iter().collect();
        let rounds = rounds.map_err(|why| model::fault(test, "can't be run", &why))?;
        let lines = |case: &Case| {
            let mut lines: Vec<_> = case.printed.lines().map(str::to_owned).collect();
            if test.order == Order::Any {
                lines.sort();
            }
            lines
        };
        let mut cases = Vec::new();
        for (first, second) in rounds[0].iter().zip(&rounds[1]) {
            let (Some(first), Some(second)) = (first, second) else { continue };
            if !first.gives_the_same_as(second, test) || lines(first) != lines(second) {
                return Err(self.chooser.refusal(format!(
                    "what the model gives for `{}` varies from run to run. If only the order varies, sort it in the call; \
                     for random numbers, use a `player`",
                    cut(&first.call)
                )));
            }
            cases.push(first.clone());
        }
        if cases.is_empty() {
            return Err(self
                .chooser
                .refusal("no case is left, as the model fails on each or `except` rules it out"));
        }
        if examples
            .iter()
            .chain(&cases)
            .all(|it| it.value() == Some(Value::Nothing) && it.printed.trim().is_empty())
        {
            return Err(self.chooser.refusal(
                "the model's calls return and print nothing, so there is nothing to compare",
            ));
        }
        Ok(cases)
    }
}

/// The places of the examples that differ only in their values.
fn grouped(examples: &[Option<Example>]) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (at, example) in examples.iter().enumerate() {
        if let Some(example) = example.as_ref().filter(|it| !it.holes.is_empty()) {
            groups.entry(example.outline()).or_default().push(at);
        }
    }
    groups.into_values().collect()
}
