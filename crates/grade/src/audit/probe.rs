//! One run that can be played on the model and on a mutant alike, with the same seed and clock.

use std::time::Duration;

use gradeline_console::console::{Start, Stdin};
use gradeline_console::session::call::Call;
use gradeline_console::session::{Input, Keys};
use serde_json::{Value, json};

use crate::assignment::Test;
use crate::prepare::{LoggedRun, PreparedSubmission};

#[derive(Debug, Clone)]
pub(super) struct Probe {
    /// The index of the test whose files and limits it has.
    pub test: usize,
    /// Without `args`, and without what is piped in.
    start: Start,
    pub args: Vec<String>,
    /// On pipes, these are the lines piped in. A call is always the first.
    pub inputs: Vec<Input>,
}

impl Probe {
    /// The run itself, or one probe for each call that it made.
    pub(super) fn all_in(
        run: LoggedRun,
        index: usize,
        model: &PreparedSubmission,
        test: &Test,
    ) -> Vec<Self> {
        let LoggedRun { mut start, mut inputs, .. } = run;
        if let Stdin::Piped(bytes) = &start.stdin {
            inputs = String::from_utf8_lossy(bytes).lines().map(Input::line_at_once).collect();
        }
        if !inputs.iter().any(|input| matches!(input, Input::Call(_))) {
            let args = start.words.split_off(command_length(&start, model, test));
            return vec![Self { test: index, start, args, inputs }];
        }
        let mut probes: Vec<Self> = Vec::new();
        for input in inputs {
            match (input, probes.last_mut()) {
                (Input::Call(calls), _) => {
                    let made = calls.into_iter().filter(|call| call.shown().is_some());
                    probes.extend(made.map(|call| Self::of_call(index, start.clone(), call)));
                }
                (input, Some(probe)) => probe.inputs.push(input),
                (_, None) => {}
            }
        }
        probes
    }

    /// `start` starts the harness.
    pub(super) fn of_call(test: usize, start: Start, call: Call) -> Self {
        Self { test, start, args: Vec::new(), inputs: vec![Input::Call(vec![call])] }
    }

    pub(super) fn is_piped(&self) -> bool {
        matches!(self.start.stdin, Stdin::Piped(_))
    }

    pub(super) fn on_terminal(&self) -> Self {
        Self { start: Start { stdin: Stdin::Terminal, ..self.start.clone() }, ..self.clone() }
    }

    /// Gives the program other random numbers.
    pub(super) fn reseed(&mut self, number: u32) {
        self.start.seed = self.start.seed.map(|seed| seed.for_part(&number.to_string()));
    }

    pub(super) fn start(&self, cpu: Duration) -> Start {
        let mut start = self.start.clone();
        start.words.extend_from_slice(&self.args);
        start.limits.cpu = cpu;
        if let Stdin::Piped(bytes) = &mut start.stdin {
            let is_unfinished = bytes.last().is_some_and(|last| *last != b'\n');
            *bytes = (self.lines().join("\n")
                + if is_unfinished || self.inputs.is_empty() { "" } else { "\n" })
            .into_bytes();
        }
        start
    }

    pub(super) fn lines(&self) -> Vec<String> {
        self.inputs.iter().filter_map(keys).map(Keys::shown).collect()
    }

    pub(super) fn call(&self) -> Option<&Call> {
        if let Some(Input::Call(calls)) = self.inputs.first() { calls.first() } else { None }
    }

    /// The longest time that passes before a line, where that is a second or more.
    pub(super) fn think(&self) -> Option<f64> {
        let times = self.inputs.iter().filter_map(|input| match input {
            Input::Type { think, .. } | Input::Wait(think) => Some(*think),
            _ => None,
        });
        times.max().map(|time| time.as_secs_f64()).filter(|seconds| *seconds >= 1.0)
    }

    /// As an example is written under `compare`.
    pub(super) fn shown(&self) -> Value {
        let lines = match self.call() {
            Some(Call::Piped { stdin, .. }) => stdin.lines().map(str::to_owned).collect(),
            _ => self.lines(),
        };
        match (self.call().and_then(Call::shown), lines) {
            (Some(call), lines) if lines.is_empty() => json!(call),
            (Some(call), lines) => json!({"call": call, "lines": lines}),
            (None, lines) if self.args.is_empty() => json!(lines),
            (None, lines) => json!({"args": self.args, "lines": lines}),
        }
    }

    /// Equal for two probes that are sure to go the same way.
    pub(super) fn identity(&self, with_seed: bool) -> String {
        format!(
            "{:?}",
            (
                &self.start.words,
                self.is_piped(),
                &self.args,
                &self.inputs,
                self.start.seed.filter(|_| with_seed)
            )
        )
    }

    /// Smaller is simpler.
    pub(super) fn size(&self) -> (usize, usize) {
        (self.inputs.len(), self.shown().to_string().len())
    }
}

pub(super) fn keys(input: &Input) -> Option<&Keys> {
    if let Input::Type { keys, .. } = input { Some(keys) } else { None }
}

/// How many of its words come from `run`. All of them, if something else was started.
fn command_length(start: &Start, model: &PreparedSubmission, test: &Test) -> usize {
    let bare = Test { args: Vec::new(), ..test.clone() };
    let command = start.seed.and_then(|seed| model.program(&bare, &[], seed).ok());
    // A shell's line gains `"$@"` when there are arguments.
    let fits = |words: &Vec<String>| {
        words.len() <= start.words.len()
            && words.iter().zip(&start.words).all(|(ours, its)| its.starts_with(ours))
    };
    command.map(|it| it.words).filter(fits).map_or(start.words.len(), |words| words.len())
}
