//! Finds example runs by playing the marked model: plain ones first, and an odd one only where the
//! model has a statement for it. So a draft asks nothing of students that the model does not foresee.

use std::collections::{BTreeMap, HashMap};

use gradeline_console::session::Input;
use gradeline_results::{Reason, ReasonKind};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::reads::{self, mentions};
use super::values::Values;
use crate::assignment::{RunInput, Test};
use crate::compare::console::play::{END_OF_INPUT, keys_for};
use crate::mutants::{Constants, Grammar, MarkKind, Marks, Place, Source, read_marks};
use crate::prepare::PreparedSubmission;
use crate::reason::{Verdict, failure, our_fault};

const MOST_LINES: usize = 30;
const MOST_QUESTIONS: usize = 12;
const FEWEST_EXAMPLES: usize = 3;
const MOST_EXAMPLES: usize = 8;
/// After this many runs that reach a limit, the search ends.
const MOST_RUNAWAYS: usize = 5;

/// A prompt without its digits, and the index of the read that asks it.
type Question = (String, Option<usize>);

/// A line of source that reads.
struct Read {
    /// The marks of the statements in it.
    marks: Marks,
    templates: Vec<String>,
}

struct Run {
    input: RunInput,
    marks: Marks,
    /// How many of its lines are of another kind than their question mostly takes.
    oddness: usize,
    has_ended: bool,
    has_output: bool,
}

pub(super) struct Finder<'a> {
    model: &'a PreparedSubmission<'a>,
    test: &'a Test,
    places: &'a [Place],
    values: Values,
    /// The first stands for the program's arguments.
    reads: Vec<Read>,
    /// Lines that may tell a program to stop asking.
    closers: Vec<String>,
    /// In the order in which they were met.
    questions: Vec<Question>,
    /// The index of the template that suits each question best.
    best: HashMap<Question, usize>,
    /// Fewer runs for a language that is slow to start.
    effort: usize,
    runaways: usize,
    runs: Vec<Run>,
    /// Why the first run that failed did.
    pub failure: Option<Box<Reason>>,
}

impl<'a> Finder<'a> {
    /// `model` has marks at `places`, if there are any. `data` are the files beside it.
    pub(super) fn new(
        model: &'a PreparedSubmission<'a>,
        test: &'a Test,
        places: &'a [Place],
        sources: &[Source],
        data: &[String],
    ) -> Self {
        let mut reads =
            vec![Read { marks: Marks::new(), templates: reads::arguments(sources, data) }];
        for (index, source) in sources.iter().enumerate() {
            reads.extend(reads::in_source(source).into_iter().map(|(line, templates)| {
                let here = Place { source: index, line, kind: MarkKind::Statement };
                Read {
                    marks: (0..places.len()).filter(|it| places[*it] == here).collect(),
                    templates,
                }
            }));
        }
        let constants = Constants::of(sources);
        let mut closers = constants.words.clone();
        closers.extend(constants.compared.iter().filter(|it| it.abs() < 10.0).map(f64::to_string));
        let signs = [
            (
                END_OF_INPUT,
                r"EOF|sys\.stdin|hasNext|while.*(?:scanf|cin|get[sl]|readLine)|each_line|readlines|\.read\b",
            ),
            ("-1", r"<=? *0|>= *0"),
            ("", r"(?:if|while) +(?:not +)?\w+ *:|[eE]mpty"),
        ];
        let shown =
            signs.iter().filter(|(_, sign)| sources.iter().any(|it| mentions(&it.text, sign)));
        closers.extend(shown.map(|(line, _)| (*line).to_owned()));
        let is_java = sources.iter().any(|it| it.grammar == Grammar::Java);
        Self {
            model,
            test,
            places,
            values: Values::new(constants),
            reads,
            closers,
            questions: Vec::new(),
            best: HashMap::new(),
            effort: if is_java { 1 } else { 3 },
            runaways: 0,
            runs: Vec::new(),
            failure: None,
        }
    }

    /// Empty if the model never prints anything without failing.
    pub(super) fn examples(&mut self) -> Vec<RunInput> {
        self.try_runs(1, false);
        let mut next = 0;
        while let Some(question) =
            self.questions.get(next).filter(|_| next < MOST_QUESTIONS).cloned()
        {
            self.find_template(&question);
            next += 1;
        }
        self.runs.clear();
        let takes_input = self.questions.len() > 1 || self.reads[0].templates.len() > 1;
        self.try_runs(if takes_input { 20 * self.effort } else { 1 }, false);
        self.try_runs(if takes_input { 20 * self.effort } else { 0 }, true);
        self.chosen()
    }

    /// The template with which runs end, and reach the most of the model. A likelier one wins a tie.
    fn find_template(&mut self, question: &Question) {
        let count = self.templates(question).len();
        let mut best = ((false, 0), 0);
        for index in (0..count).filter(|_| count > 1) {
            self.best.insert(question.clone(), index);
            self.runs.clear();
            let reached = self.try_runs(self.effort + 1, false);
            let is_statement = |it: &&usize| self.is_a(**it, &[MarkKind::Statement]);
            let score = (
                self.runs.iter().any(|it| it.has_ended),
                reached.iter().filter(is_statement).count(),
            );
            // One more statement may be no more than a complaint about the input.
            if index == 0 || score > (best.0.0, best.0.1 + usize::from(best.0.0)) {
                best = (score, index);
            }
            // What the source shows is kept if it works. Only `%s` comes first for want of a sign.
            if index == 0 && score.0 && self.templates(question)[0] != "%s" {
                break;
            }
        }
        self.best.insert(question.clone(), best.1);
    }

    /// Gives the marks that they reached, even those that failed.
    fn try_runs(&mut self, count: usize, may_be_odd: bool) -> Marks {
        let mut reached = Marks::new();
        for _ in 0..count {
            if self.runaways >= MOST_RUNAWAYS {
                break;
            }
            match self.play(may_be_odd, &mut reached) {
                Ok(run) => self.runs.push(run),
                Err(why) => {
                    self.runaways += usize::from(why.kind == ReasonKind::TimeLimit);
                    self.failure.get_or_insert(why);
                }
            }
        }
        reached
    }

    fn play(&mut self, may_be_odd: bool, reached: &mut Marks) -> Verdict<Run> {
        let (mut oddness, mut marks) = (0, Marks::new());
        let args = self.line(&(String::new(), Some(0)), "", may_be_odd, &mut oddness);
        let args = args.split_whitespace().map(str::to_owned).collect();
        let mut input = RunInput { args, lines: Vec::new() };
        let test_dir = self.model.test_dir(self.test)?;
        let seed = self.model.grader.seed(self.test, 0);
        let start = self.model.program(self.test, &input.args, seed)?;
        let (mut session, mut turn) = self.model.start(&test_dir, start)?;
        let patience = *[1, 2, 3, 4, 6, MOST_LINES].choose(&mut self.values.rng).unwrap_or(&1);
        let (mut asked, mut read) = (BTreeMap::<Question, usize>::new(), None);
        let mut has_output = false;
        loop {
            let earlier = std::mem::replace(&mut marks, read_marks(session.temporary()));
            reached.extend(&marks);
            has_output |= !turn.text.trim().is_empty();
            if !turn.is_waiting() || input.lines.len() == MOST_LINES {
                break;
            }
            let prompt = turn.text.trim_end().lines().last().unwrap_or_default();
            let key = prompt.replace(|it: char| it.is_ascii_digit(), "");
            // A mark is only written the first time, so a read that comes again is known by its prompt.
            let is_new =
                |it: &Read| it.marks.iter().any(|it| marks.contains(it) && !earlier.contains(it));
            let known = asked.keys().rfind(|it| it.0 == key && !key.is_empty()).and_then(|it| it.1);
            read = self.reads.iter().rposition(is_new).or(known).or(read);
            let question = (key, read);
            let times = asked.entry(question.clone()).or_default();
            *times += 1;
            let line = match self.closer(&question).filter(|_| *times > patience) {
                Some(closer) => closer,
                None => self.line(&question, prompt, may_be_odd, &mut oddness),
            };
            let keys = keys_for(&line);
            turn = session.step(Input::Type { keys, think: self.test.think }).map_err(our_fault)?;
            input.lines.push(line);
        }
        failure(&turn).map_or(Ok(()), Err)?;
        oddness += usize::from(turn.exit_code().is_some_and(|code| code != 0));
        Ok(Run { input, marks, oddness, has_ended: !turn.is_waiting(), has_output })
    }

    /// A read that takes only numbers is given no word, and a menu only its own choices.
    fn closer(&mut self, question: &Question) -> Option<String> {
        let (templates, words) = (self.templates(question), &self.values.constants.words);
        let takes_text = templates.iter().any(|it| it.contains("%w"));
        let is_menu = templates[0] == "%w" && !words.is_empty();
        let fits = |it: &&String| match is_menu {
            _ if *it == END_OF_INPUT => true,
            true => words.contains(it),
            false => takes_text || it.parse::<f64>().is_ok(),
        };
        let fitting: Vec<_> = self.closers.iter().filter(fits).collect();
        fitting.choose(&mut self.values.rng).map(|it| (*it).clone())
    }

    fn templates(&self, question: &Question) -> Vec<String> {
        question.1.map_or_else(reads::any_text, |read| self.reads[read].templates.clone())
    }

    fn line(
        &mut self,
        question: &Question,
        prompt: &str,
        may_be_odd: bool,
        oddness: &mut usize,
    ) -> String {
        if !self.questions.contains(question) {
            self.questions.push(question.clone());
        }
        let (templates, best) =
            (self.templates(question), self.best.get(question).copied().unwrap_or(0));
        let is_odd = may_be_odd && self.values.rng.random_ratio(1, 3);
        *oddness += usize::from(is_odd);
        let is_other = is_odd && self.values.rng.random_bool(0.6);
        let index = if is_other { self.values.rng.random_range(0..templates.len()) } else { best };
        self.values.fill(&templates[index], prompt, is_odd && !is_other)
    }

    fn is_a(&self, mark: usize, kinds: &[MarkKind]) -> bool {
        self.places.get(mark).is_some_and(|it| kinds.contains(&it.kind))
    }

    fn chosen(&self) -> Vec<RunInput> {
        // A model that never ends is left waiting.
        let must_end = self.runs.iter().any(|it| it.has_ended);
        let usable = self.runs.iter().filter(|it| it.has_output && it.has_ended == must_end);
        let mut left: Vec<_> = usable.collect();
        left.sort_by_key(|it| (it.oddness, it.input.lines.len()));
        let (mut chosen, mut reached) = (Vec::<&Run>::new(), Marks::new());
        while chosen.len() < MOST_EXAMPLES {
            let gain = |run: &Run| {
                let kinds = [MarkKind::Statement, MarkKind::Outcome];
                let kinds = if run.oddness == 0 { &kinds[..] } else { &kinds[..1] };
                run.marks.difference(&reached).filter(|it| self.is_a(**it, kinds)).count()
            };
            // The first of equals wins, which is the shortest.
            let rank = |run: &&&Run| (run.oddness, std::cmp::Reverse(gain(run)));
            let Some(run) = left.iter().filter(|it| gain(it) > 0).min_by_key(rank) else { break };
            reached.extend(&run.marks);
            chosen.push(run);
        }
        let plainest = left.first().map_or(0, |it| it.oddness);
        left.retain(|it| it.oddness == plainest);
        left.sort_by_key(|it| {
            std::cmp::Reverse(
                it.marks.iter().filter(|it| self.is_a(**it, &[MarkKind::Statement])).count(),
            )
        });
        // Cases are hardly longer than the examples, and a loop's bugs need several rounds to show.
        let length = |run: &Run| run.input.lines.len();
        let longest = left.iter().filter(|it| length(it) <= 7).max_by_key(|it| length(it));
        chosen.extend(longest.filter(|run| chosen.iter().all(|it| length(it) < length(run))));
        for run in left {
            let plain = chosen.iter().filter(|it| it.oddness == plainest).count();
            if plain < FEWEST_EXAMPLES && chosen.iter().all(|it| it.input != run.input) {
                chosen.push(run);
            }
        }
        chosen.sort_by_key(|it| (it.oddness, it.input.lines.len()));
        let most = if must_end { MOST_LINES } else { 6 };
        let cut = |run: &Run| RunInput {
            lines: run.input.lines.iter().take(most).cloned().collect(),
            ..run.input.clone()
        };
        chosen.into_iter().map(cut).collect()
    }
}
