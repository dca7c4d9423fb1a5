//! Scores and how the class answered, from revealed questions alone.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;

use super::{Answer, Room, Seat, SeatId};

pub struct Standing<'a> {
    pub id: SeatId,
    pub seat: &'a Seat,
    pub score: u32,
    /// Points from the last revealed question.
    pub gained: u32,
    /// Equal scores share a rank.
    pub rank: usize,
    pub previous_rank: usize,
}

/// The players who gave one answer.
#[derive(Debug, PartialEq, Serialize)]
pub struct Tally<'a> {
    pub text: &'a str,
    pub count: usize,
    pub right: bool,
}

impl Room {
    /// Best first; among equals, in the order of joining.
    pub(crate) fn standings(&self) -> Vec<Standing<'_>> {
        let mut standings: Vec<_> = (self.seats.iter())
            .map(|(&id, seat)| Standing {
                id,
                seat,
                score: seat.answers.range(..=self.revealed).map(|(_, given)| given.points).sum(),
                gained: seat.answers.get(&self.revealed).map_or(0, |given| given.points),
                rank: 0,
                previous_rank: 0,
            })
            .collect();
        standings.sort_by_key(|standing| Reverse(standing.score));
        let scores: Vec<_> = standings.iter().map(|standing| standing.score).collect();
        let mut before: Vec<_> = standings.iter().map(|one| one.score - one.gained).collect();
        before.sort_by_key(|score| Reverse(*score));
        let rank = |score, all: &[u32]| 1 + all.partition_point(|other| *other > score);
        for standing in &mut standings {
            standing.rank = rank(standing.score, &scores);
            standing.previous_rank = rank(standing.score - standing.gained, &before);
        }
        standings
    }

    /// How many players had joined in time for a round.
    pub(crate) fn asked(&self, round: usize) -> usize {
        self.seats.values().filter(|seat| seat.first_round <= round).count()
    }

    pub(crate) fn answers_to(&self, round: usize) -> impl Iterator<Item = &Answer> {
        self.seats.values().filter_map(move |seat| seat.answers.get(&round))
    }

    /// The options in their order; or the right answer, then wrong ones from the commonest.
    /// Empty for a round that has not been revealed.
    pub(crate) fn tally(&self, round: usize) -> Vec<Tally<'_>> {
        let Some(question) = self.revealed_questions().get(round.wrapping_sub(1)) else {
            return Vec::new();
        };
        if !question.options.is_empty() {
            let tallies = question.options.iter().map(|text| Tally {
                text,
                count: self.answers_to(round).filter(|given| given.text == *text).count(),
                right: *text == question.output,
            });
            return tallies.collect();
        }
        let mut tallies = vec![Tally { text: &question.output, count: 0, right: true }];
        let mut places = HashMap::new();
        for given in self.answers_to(round) {
            let place = if given.right {
                0
            } else {
                *places
                    .entry(given.text.replace(char::is_whitespace, "").replace('"', "'"))
                    .or_insert_with(|| {
                        tallies.push(Tally { text: &given.text, count: 0, right: false });
                        tallies.len() - 1
                    })
            };
            tallies[place].count += 1;
        }
        tallies[1..].sort_by_key(|tally| Reverse(tally.count));
        tallies
    }
}
