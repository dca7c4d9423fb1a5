//! Chooses which answers to try at a program's opening prompts, and backs out of wrong turns. It
//! runs nothing: its caller types what it says, and tells it what came.

use serde::{Deserialize, Serialize};

use super::{Prompt, PromptKind, last_lines, pattern};

/// How many prompts a way in may have.
const MAX_PROMPTS: usize = 10;

/// A search for the answers that lead from a program's start to a place that the caller knows.
/// `A` is whatever the caller needs to type an answer.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Explorer<A> {
    current: Route<A>,
    untried: Vec<Route<A>>,
    restarts_left: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Route<A> {
    /// Each question, without its numbers, and the answer to it.
    stops: Vec<(String, A)>,
    /// How many likelier answers it passes over.
    cost: usize,
}

/// What the caller does next.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Move<A> {
    /// Types this into the running program.
    Type(A),
    /// Starts the program again, and types all of these.
    Restart(Vec<A>),
    GiveUp,
}

impl<A: Clone> Explorer<A> {
    /// For a program that has just started, and may be started `restarts` times more.
    pub fn new(restarts: usize) -> Self {
        let current = Route { stops: Vec::new(), cost: 0 };
        Self { current, untried: Vec::new(), restarts_left: restarts }
    }

    /// The answers since the last start.
    pub fn route(&self) -> Vec<A> {
        self.current.stops.iter().map(|(_, answer)| answer.clone()).collect()
    }

    /// The program has printed `text` and waits, not yet where the caller wants it. `answers` are
    /// what to try there, the likeliest first.
    pub fn at_prompt(&mut self, text: &str, answers: Vec<A>) -> Move<A> {
        let prompt = Prompt::read(text);
        let question = with_its_menu(&prompt, text);
        // A question that comes back was refused its answer, or the answer led in a circle. But
        // pages of instructions all end alike, and so do the questions for two players' names.
        let is_circle = !matches!(prompt.kind, PromptKind::Pause | PromptKind::Name)
            && self.current.stops.iter().any(|(earlier, _)| *earlier == question);
        if is_circle || self.current.stops.len() >= MAX_PROMPTS {
            return self.at_dead_end();
        }
        let here = self.current.clone();
        let mut routes = answers.into_iter().enumerate().map(|(rank, answer)| Route {
            stops: [&here.stops[..], &[(question.clone(), answer)]].concat(),
            cost: here.cost + rank,
        });
        let Some(likeliest) = routes.next() else { return self.at_dead_end() };
        self.untried.extend(routes);
        self.current = likeliest;
        self.route().pop().map_or(Move::GiveUp, Move::Type)
    }

    /// The program has ended, crashed, or is of no use where it is. The likeliest route of all
    /// comes next, so that one wrong turn with many answers behind it can't use up the starts.
    pub fn at_dead_end(&mut self) -> Move<A> {
        let order = |route: &Route<A>| (route.cost, std::cmp::Reverse(route.stops.len()));
        let best = (0..self.untried.len()).min_by_key(|&at| order(&self.untried[at]));
        let Some(best) = best.filter(|_| self.restarts_left > 0) else { return Move::GiveUp };
        self.restarts_left -= 1;
        self.current = self.untried.remove(best);
        Move::Restart(self.route())
    }
}

/// What tells one prompt from another. Two menus may well end in the same words.
fn with_its_menu(prompt: &Prompt, text: &str) -> String {
    let items = last_lines(text).into_iter().filter(|it| pattern!(r"^\W*\w[).:\]] ").is_match(it));
    let rest = prompt.choices.iter().chain([&prompt.question]).map(String::as_str);
    items.chain(rest).flat_map(str::chars).filter(|it| !it.is_ascii_digit()).collect()
}
