//! Turns a recorded game into a dialogue, by typing the same lines to the model on other seeds.

use gradeline_console::session::{Keys, Turn};

use super::answers::{self, Replies, goes_same_way, is_alike};
use super::keyboard::Game;
use super::rehearsal::{Rehearsal, unreadable};
use super::repeats::{self, Script};
use super::varying::{Hole, Writer};
use crate::Grader;
use crate::assignment::Test;
use crate::dialogue::{Captures, Dialogue, Names, write};
use crate::prepare::PreparedSubmission;
use crate::reason::Verdict;

/// Far from the rounds on which the finished test is tried. With eight, a coin shows one side
/// throughout for one recording in 256.
const SAMPLE_ROUNDS: std::ops::Range<u32> = 20_000..20_008;
/// Played only to tell a value that repeats from two that were equal by chance.
const FURTHER_ROUNDS: std::ops::Range<u32> = 20_008..20_024;
const RECORDED_ROUND: u32 = 0;

pub(super) struct Draft {
    pub dialogue: String,
    pub has_placeholders: bool,
    /// The numbers, from 1, of the inputs that the author has to fill in.
    pub to_fill_in: Vec<usize>,
    /// The last turn of each other run that kept to the recorded course.
    pub endings: Vec<Turn>,
}

struct Run {
    round: u32,
    turns: Vec<Turn>,
    /// It took an earlier input otherwise than the recorded run did.
    is_stray: bool,
}

struct Drafter<'a> {
    grader: &'a Grader,
    model: &'a PreparedSubmission<'a>,
    test: &'a Test,
    game: &'a Game,
    /// In the notation, as far as they are written.
    screens: Vec<String>,
    inputs: Vec<String>,
    runs: Vec<Run>,
}

pub(super) fn draft(
    grader: &Grader,
    model: &PreparedSubmission,
    test: &Test,
    game: &Game,
) -> Verdict<Draft> {
    let inputs = game.inputs.iter().map(notation).collect();
    let mut drafter =
        Drafter { grader, model, test, game, screens: Vec::new(), inputs, runs: Vec::new() };
    for round in SAMPLE_ROUNDS {
        let turns = drafter.rehearse(&drafter.inputs, round)?;
        drafter.runs.push(Run { round, turns, is_stray: false });
    }
    let (mut writer, mut question, mut to_fill_in) = (Writer::default(), 0, Vec::new());
    for index in 0..game.turns.len() {
        if index > 0 && !drafter.settle_input(index - 1, &writer.holes[question..])? {
            to_fill_in.push(index);
        }
        let earlier = writer.holes.len();
        drafter.write_screen(index, &mut writer);
        if writer.holes.len() > earlier {
            question = earlier;
        }
    }
    if repeats::any_in(&writer.holes) {
        drafter.tie_repeats(&writer.holes)?;
    }
    for &number in &to_fill_in {
        if let Keys::Line(line) = &game.inputs[number - 1] {
            drafter.inputs[number - 1] = write::input_to_fill_in(line);
        }
    }
    let dialogue = drafter.source(&drafter.inputs);
    let on_course = drafter.runs.into_iter().filter(|run| !run.is_stray);
    Ok(Draft {
        dialogue,
        has_placeholders: !writer.holes.is_empty(),
        to_fill_in,
        endings: on_course.filter_map(|mut run| run.turns.pop()).collect(),
    })
}

impl Drafter<'_> {
    fn source(&self, inputs: &[String]) -> String {
        let screen = |index| self.screens.get(index).map_or("...\n", String::as_str);
        let steps = inputs.iter().enumerate().map(|(at, input)| format!("{}{input}\n", screen(at)));
        steps.collect::<String>() + screen(inputs.len())
    }

    fn rehearse(&self, inputs: &[String], round: u32) -> Verdict<Vec<Turn>> {
        // The recorded run may have ended while the think time passed before one more input.
        let has_ended = self.game.turns.get(inputs.len()).is_some_and(|turn| !turn.is_waiting());
        let offered: Vec<_> =
            inputs.iter().cloned().chain(has_ended.then(|| write::input(""))).collect();
        let dialogue =
            Dialogue::parse(&self.source(&offered), &mut Names::new()).map_err(unreadable)?;
        let (test_dir, captures) = (&self.model.test_dir(self.test)?, &mut Captures::default());
        let rehearsal = Rehearsal { model: self.model, test: self.test, test_dir, captures };
        let mut turns =
            rehearsal.follow(&dialogue, self.grader.seed(self.test, round), |_, _, _, _| Ok(()))?;
        turns.truncate(inputs.len() + 1);
        Ok(turns)
    }

    fn tie_repeats(&mut self, holes: &[Hole]) -> Verdict {
        let mut runs = vec![self.game.turns.clone()];
        runs.extend(self.runs.iter().map(|run| run.turns.clone()));
        for round in FURTHER_ROUNDS {
            runs.push(self.rehearse(&self.inputs, round)?);
        }
        let script = Script { screens: self.screens.clone(), inputs: self.inputs.clone() };
        let tied = repeats::tie(script, holes, &runs, self.test.matching());
        (self.screens, self.inputs) = (tied.screens, tied.inputs);
        Ok(())
    }

    fn write_screen(&mut self, index: usize, writer: &mut Writer) {
        let follows_key = index > 0 && !matches!(self.game.inputs[index - 1], Keys::Line(_));
        let text = |turn: &Turn| {
            let is_last = index == self.game.inputs.len();
            let text = turn.text.strip_prefix('\n').filter(|_| follows_key).unwrap_or(&turn.text);
            if is_last { text.trim_end() } else { text }.to_owned()
        };
        let recorded = text(&self.game.turns[index]);
        let sample = |run: &Run| {
            let other = text(run.turns.get(index)?);
            Some(if run.is_stray { answers::borrow_lines(&recorded, &other) } else { other })
        };
        let others: Vec<_> = self.runs.iter().filter_map(sample).collect();
        self.screens.push(writer.turn(&recorded, &others));
    }

    /// Leaves an input as it was typed, or finds its formula; `false` if neither fits every seed.
    fn settle_input(&mut self, at: usize, question: &[Hole]) -> Verdict<bool> {
        let game = self.game;
        let (Keys::Line(line), recorded) = (&game.inputs[at], &game.turns[at + 1]) else {
            return Ok(true);
        };
        let unlike = |runs: &[Run]| {
            let replies = runs.iter().map(|run| run.turns.get(at + 1));
            replies.filter(|reply| !reply.is_some_and(|it| is_alike(it, recorded))).count()
        };
        let mut replies = Replies { recorded, to_others: Vec::new() };
        // Each formula to try, and whether that is worth it even if the line seems to do as it is.
        let mut candidates = Vec::new();
        for formula in answers::formulas(question) {
            if formula.value == *line {
                candidates.insert(0, (formula.source, false));
            } else if let Some(near) = formula.missed_by(line)
                && let Some(reply) = self.other_reply(at, &formula.value)?
            {
                replies.to_others.push(reply);
                candidates.push((near, true));
            }
        }
        if candidates.is_empty() && unlike(&self.runs) == 0 {
            return Ok(true);
        }
        for other in answers::other_lines(line) {
            replies.to_others.extend(self.other_reply(at, &other)?);
        }
        let strays = |run: &Run| match run.turns.get(at + 1) {
            Some(reply) if run.is_stray => replies.rejects(reply),
            Some(reply) => replies.rejects(reply) || !goes_same_way(reply, recorded),
            None => !run.is_stray,
        };
        let is_dependent = self.runs.iter().any(strays);
        for (source, _) in candidates.iter().filter(|(_, is_sure)| *is_sure || is_dependent) {
            let mut inputs = self.inputs.clone();
            inputs[at] = format!("<<= {source}>>");
            let Some(runs) = self.runs_with(&inputs, strays)? else { continue };
            if unlike(&runs) <= unlike(&self.runs) {
                (self.inputs, self.runs) = (inputs, runs);
                return Ok(true);
            }
        }
        self.runs.iter_mut().for_each(|run| run.is_stray |= strays(run));
        Ok(!is_dependent)
    }

    /// The recorded seed's reply to `line` in place of an input, if it is worded otherwise.
    fn other_reply(&self, at: usize, line: &str) -> Verdict<Option<Turn>> {
        let inputs = [&self.inputs[..at], &[write::input(line)]].concat();
        let reply = self.rehearse(&inputs, RECORDED_ROUND)?.into_iter().nth(at + 1);
        Ok(reply.filter(|reply| !is_alike(reply, &self.game.turns[at + 1])))
    }

    /// The runs that are on course, played again; `None` if there are none, or one now strays.
    fn runs_with(
        &self,
        inputs: &[String],
        strays: impl Fn(&Run) -> bool,
    ) -> Verdict<Option<Vec<Run>>> {
        let mut runs = Vec::new();
        for &Run { round, .. } in self.runs.iter().filter(|run| !run.is_stray) {
            let run = Run { round, turns: self.rehearse(inputs, round)?, is_stray: false };
            if strays(&run) {
                return Ok(None);
            }
            runs.push(run);
        }
        Ok(Some(runs).filter(|runs| !runs.is_empty()))
    }
}

fn notation(typed: &Keys) -> String {
    match typed {
        Keys::Line(line) | Keys::Press(line) => write::input(line),
        Keys::Interrupt => "<<^C>>".to_owned(),
        Keys::EndOfInput => "<<^D>>".to_owned(),
    }
}
