//! The snippets in play, and the dealing of a game from them.

use std::num::NonZeroUsize;

use gradeline_verify::bank::Snippet;
use gradeline_verify::export::{Facet, Filter, LeftOut, choices, shown};
use rand::Rng;
use rand::seq::SliceRandom;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::limits;
use super::refusal::Refusal;
use super::rules::{Game, Question};

const QUICK_ROUNDS: usize = 5;
const QUICK_SECONDS: u32 = 45;
const FULL_ROUNDS: usize = 10;
const FULL_SECONDS: u32 = 60;

/// What the host chooses for a room.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Settings {
    mode: Mode,
    answers: Answers,
    teams: bool,
    rounds: Option<NonZeroUsize>,
    seconds: Option<u32>,
    #[serde(flatten)]
    filter: Filter,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    #[default]
    Quick,
    Full,
}

#[derive(Debug, Default, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answers {
    #[default]
    Typed,
    Choice,
}

pub struct Deck {
    snippets: Vec<Snippet>,
    verified: bool,
}

impl Deck {
    /// Also returns the snippets whose output no player would be allowed to type.
    pub fn new(snippets: Vec<Snippet>, verified: bool) -> (Self, Vec<LeftOut>) {
        let limit = limits::ANSWER_CHARACTERS;
        let (snippets, too_long): (Vec<_>, Vec<_>) =
            snippets.into_iter().partition(|one| shown(&one.output).chars().count() <= limit);
        let left_out = too_long.into_iter().map(|snippet| LeftOut {
            id: snippet.id,
            reason: format!("its output is longer than an answer's {limit} characters"),
        });
        (Self { snippets, verified }, left_out.collect())
    }

    pub fn size(&self) -> usize {
        self.snippets.len()
    }

    /// What anybody may know of the bank: its labels, and how many snippets match.
    pub(super) fn counts(&self, filter: &Filter) -> Value {
        let labels = Facet::ALL
            .map(|facet| (facet.name().to_owned(), Value::from_iter(facet.values(&self.snippets))));
        json!({
            "total": self.size(),
            "count": self.matching(filter).len(),
            "filters": Map::from_iter(labels),
            "verified": self.verified,
        })
    }

    pub(super) fn deal(&self, settings: &Settings, rng: &mut impl Rng) -> Result<Game, Refusal> {
        let (rounds, seconds) = match (&settings.mode, settings.rounds) {
            (Mode::Quick, Some(rounds)) if rounds.get() != QUICK_ROUNDS => {
                let problem = format!("The quick opener has {QUICK_ROUNDS} rounds.");
                return Err(Refusal::BadSettings(problem));
            }
            (Mode::Quick, _) => (QUICK_ROUNDS, QUICK_SECONDS),
            (Mode::Full, rounds) => (rounds.map_or(FULL_ROUNDS, usize::from), FULL_SECONDS),
        };
        let mut matching = self.matching(&settings.filter);
        matching.shuffle(rng);
        let questions =
            matching.iter().take(rounds).map(|one| question(one, settings.answers, rng));
        Ok(Game {
            teams: settings.teams,
            seconds: settings.seconds.unwrap_or(seconds),
            questions: questions.collect(),
        })
    }

    fn matching(&self, filter: &Filter) -> Vec<&Snippet> {
        self.snippets.iter().filter(|snippet| filter.matches(snippet)).collect()
    }
}

fn question(snippet: &Snippet, answers: Answers, rng: &mut impl Rng) -> Question {
    let text = |text: &Option<String>| shown(text.as_deref().unwrap_or_default()).to_owned();
    Question {
        id: snippet.id.clone(),
        code: shown(&snippet.code).to_owned(),
        stdin: text(&snippet.stdin),
        output: shown(&snippet.output).to_owned(),
        is_error: snippet.is_error,
        explanation: text(&snippet.explanation),
        topic: text(&snippet.topic),
        difficulty: text(&snippet.difficulty),
        options: match answers {
            Answers::Typed => Vec::new(),
            Answers::Choice => choices(snippet, |_| true, rng).0,
        },
    }
}
