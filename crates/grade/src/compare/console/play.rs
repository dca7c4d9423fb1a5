//! Plays one case on the model or on a student's program, and keeps what it printed and wrote.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::Path;

use gradeline_console::clock::Seed;
use gradeline_console::console::Start;
use gradeline_console::language;
use gradeline_console::sandbox::{TestDir, files};
use gradeline_console::session::{Input, Keys, Session, Turn};
use gradeline_results::ReasonKind;
use serde::{Deserialize, Serialize};

use super::answers::prompt_of;
use crate::assignment::{Action, RunInput, Test};
use crate::dialogue::Reply;
use crate::mutants::{Marks, read_marks};
use crate::outcome::Outcome;
use crate::prepare::PreparedSubmission;
use crate::prompts::{Prompt, PromptKind};
use crate::reason::{Verdict, because, failure, our_fault};

pub const END_OF_INPUT: &str = "^D";
const MAX_REPLIES: usize = 25;
const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_FILES: usize = 20;
/// A terminal holds no more of a line that has not ended.
const MAX_UNENDED_BYTES: usize = 1000;

/// One run of a program.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// Only the lines that were typed.
    pub input: RunInput,
    /// What was printed at the start, and after each line.
    pub turns: Vec<String>,
    /// `None` if it was still waiting for input.
    pub exit_code: Option<i32>,
    /// The text of each file that it made or changed, by name.
    pub files: BTreeMap<String, String>,
}

impl Recording {
    /// As a person would see it, with what was typed in «angle quotes».
    pub fn screen(&self) -> String {
        let typed = self.input.lines.iter().map(|line| format!("«{line}»\n"));
        let typed = typed.chain(std::iter::repeat(String::new()));
        let screen: String =
            self.turns.iter().zip(typed).map(|(it, line)| it.clone() + &line).collect();
        screen.trim_end().to_owned()
    }
}

pub(crate) fn keys_for(line: &str) -> Keys {
    match line {
        END_OF_INPUT => Keys::EndOfInput,
        "^C" => Keys::Interrupt,
        _ => Keys::Line(line.to_owned()),
    }
}

/// Which line of a case gets no Enter, under `last_line_break: false`.
pub(super) fn unended_line(test: &Test, input: &RunInput) -> Option<usize> {
    let is_asked = matches!(&test.action, Action::Compare(it) if !it.last_line_break);
    let [earlier @ .., line, end] = input.lines.as_slice() else { return None };
    let is_text = matches!(keys_for(line), Keys::Line(_)) && line.len() <= MAX_UNENDED_BYTES;
    (is_asked && is_text && end == END_OF_INPUT).then_some(earlier.len())
}

/// Prompts that look like the student's own, such as for a name or a pause. They may as well be the
/// model's in other words, so they are answered only in a second attempt.
#[derive(Default)]
pub(super) struct AddedPrompts {
    pub are_answered: bool,
    pub were_seen: Cell<bool>,
}

impl AddedPrompts {
    fn answer(&self, text: &str, models: &str) -> Option<String> {
        if prompt_of(text) == prompt_of(models) || (self.were_seen.get() && !self.are_answered) {
            return None;
        }
        let prompt = Prompt::read(text);
        let is_plain =
            matches!(prompt.kind, PromptKind::Pause | PromptKind::Name | PromptKind::YesOrNo);
        if !is_plain || prompt.kind == Prompt::read(models).kind {
            return None;
        }
        self.were_seen.set(true);
        prompt.likely.into_iter().next().filter(|_| self.are_answered)
    }
}

/// A program that is being played.
struct Playing<'a> {
    prepared: &'a PreparedSubmission<'a>,
    test: &'a Test,
    test_dir: TestDir,
    before: BTreeMap<String, String>,
    session: Session,
    /// The latest turn.
    turn: Turn,
    recording: Recording,
}

impl<'a> Playing<'a> {
    fn start(
        prepared: &'a PreparedSubmission<'a>,
        test: &'a Test,
        args: &[String],
        (seed, calendar): (Seed, Seed),
        watches_files: bool,
    ) -> Verdict<Self> {
        let test_dir = prepared.test_dir(test)?;
        let before = if watches_files { texts_in(prepared, &test_dir) } else { BTreeMap::new() };
        let mut start: Start = prepared.program(test, args, seed)?;
        start.calendar = start.calendar.or(Some(calendar.calendar()));
        let (session, turn) = prepared.start(&test_dir, start)?;
        let input = RunInput { args: args.to_vec(), lines: Vec::new() };
        let recording = Recording { input, ..Recording::default() };
        Ok(Self { prepared, test, test_dir, before, session, turn, recording })
    }

    fn type_line(&mut self, line: &str) -> Verdict {
        self.type_keys(line, keys_for(line))
    }

    /// Types the line of `input` that has this index.
    fn type_from(&mut self, input: &RunInput, at: usize) -> Verdict {
        let line = &input.lines[at];
        match unended_line(self.test, input) == Some(at) {
            true => self.type_keys(line, Keys::Press(line.clone())),
            false => self.type_line(line),
        }
    }

    fn type_keys(&mut self, line: &str, keys: Keys) -> Verdict {
        let think = self.test.think;
        let next = self.session.step(Input::Type { keys, think }).map_err(our_fault)?;
        if next.typed_at.is_none() {
            self.turn.extend(next);
            return Ok(());
        }
        self.recording.input.lines.push(line.to_owned());
        self.recording.turns.push(own_words(std::mem::replace(&mut self.turn, next).text));
        Ok(())
    }

    /// Answers the prompts that a student added, and takes them out of the turn. `models` is what
    /// the model shows at this point, whose own prompt is never taken for an added one.
    fn answer_added_prompts(&mut self, models: &str, added: &AddedPrompts) -> Verdict {
        let (own, all) = (self.prepared.own_replies(), self.prepared.replies(self.test));
        let rules = if Reply::answer(&all, models).is_some() { own } else { &all };
        let mut answered = Vec::new();
        for _ in 0..MAX_REPLIES {
            let text = &self.turn.text;
            let (before, line) = match Reply::answer(rules, text) {
                _ if !self.turn.is_waiting() => break,
                Some(answer) => (answer.before.to_owned(), answer.line.to_owned()),
                None if answered.contains(&prompt_of(text)) => break,
                None => {
                    let Some(line) = added.answer(text, models) else { break };
                    answered.push(prompt_of(text));
                    (text[..text.trim_end().rfind('\n').map_or(0, |it| it + 1)].to_owned(), line)
                }
            };
            let next = self.session.step(Input::line_at_once(line)).map_err(our_fault)?;
            self.turn = Turn { text: before + &next.text, ..next };
        }
        Ok(())
    }

    /// Whether it shows a prompt that it has shown before, so asks the same again.
    fn asks_again(&self) -> bool {
        let prompt = prompt_of(&self.turn.text);
        !prompt.is_empty() && self.recording.turns.iter().any(|it| prompt_of(it) == prompt)
    }

    /// Ends the run. A crash or a limit is an error.
    fn finish(mut self, watches_files: bool) -> Verdict<Recording> {
        failure(&self.turn).map_or(Ok(()), Err)?;
        drop(self.session);
        self.recording.exit_code = self.turn.exit_code();
        self.recording.turns.push(own_words(self.turn.text));
        if watches_files {
            let mut files = texts_in(self.prepared, &self.test_dir);
            let named = &self.test.creates;
            files.retain(|name, text| match named.is_empty() {
                true => self.before.get(name) != Some(text),
                false => named.iter().any(|it| it.name == *name),
            });
            self.recording.files = files.into_iter().take(MAX_FILES).collect();
        }
        Ok(self.recording)
    }
}

/// Plays the model. `next` gives the line for each prompt, until it gives none. A copy of the model
/// that has marks also tells which it reached.
pub(super) fn marked_model(
    prepared: &PreparedSubmission,
    test: &Test,
    args: &[String],
    seed: Seed,
    mut next: impl FnMut(&str) -> Option<String>,
) -> Verdict<(Recording, Marks)> {
    let calendar = prepared.grader.seed(test, 0);
    let mut playing = Playing::start(prepared, test, args, (seed, calendar), true)?;
    while playing.turn.is_waiting()
        && let Some(line) = next(&playing.turn.text)
    {
        playing.type_line(&line)?;
    }
    let marks = read_marks(playing.session.temporary());
    Ok((playing.finish(true)?, marks))
}

/// Types the lines of `input` to the model, for as long as it asks.
pub(super) fn model_on(
    prepared: &PreparedSubmission,
    test: &Test,
    input: &RunInput,
    seed: Seed,
) -> Verdict<Recording> {
    let mut lines = input.lines.iter().cloned();
    Ok(marked_model(prepared, test, &input.args, seed, |_| lines.next())?.0)
}

/// Like `model_on`, but input ends right after the text of the last line.
pub(super) fn model_without_last_break(
    prepared: &PreparedSubmission,
    test: &Test,
    input: &RunInput,
    seed: Seed,
) -> Verdict<Recording> {
    let mut input = input.clone();
    input.lines.retain(|it| it != END_OF_INPUT);
    input.lines.push(END_OF_INPUT.to_owned());
    let mut playing = Playing::start(prepared, test, &input.args, (seed, seed), true)?;
    for at in 0..input.lines.len() {
        if playing.turn.is_waiting() {
            playing.type_from(&input, at)?;
        }
    }
    playing.finish(true)
}

/// Plays a student's program on the case that the model's run shows, and records it in `outcome`.
/// `must_stop` says that the last line is one that tells a program to stop.
pub(super) fn student(
    prepared: &PreparedSubmission,
    test: &Test,
    case: &Recording,
    (must_stop, added): (bool, &AddedPrompts),
    outcome: &mut Outcome,
) -> Verdict<Recording> {
    let (seed, has_files) = (prepared.grader.seed(test, 0), !case.files.is_empty());
    let mut playing = Playing::start(prepared, test, &case.input.args, (seed, seed), has_files)?;
    let played = follow(&mut playing, case, must_stop, added);
    if played.is_err() {
        playing.session.confirm_waiting().map_err(our_fault)?;
    }
    outcome.record(&playing.session);
    played.and_then(|()| playing.finish(has_files))
}

fn follow(
    playing: &mut Playing,
    case: &Recording,
    must_stop: bool,
    added: &AddedPrompts,
) -> Verdict {
    let differs = |message: &str| Err(because(ReasonKind::DiffersFromModel, message));
    for (at, models) in case.turns.iter().enumerate() {
        let line = case.input.lines.get(at);
        let is_asking = line.is_some() || case.exit_code.is_none();
        playing.answer_added_prompts(if is_asking { models } else { "" }, added)?;
        if !playing.turn.is_waiting() {
            // With no prompts left to see, a program may stop reading once it knows the answer.
            let asked = &case.turns[at..case.input.lines.len()];
            let is_silent = asked.iter().all(|it| it.trim().is_empty());
            let has_read_all = is_silent || line.is_some_and(|it| it == END_OF_INPUT);
            return match failure(&playing.turn).is_some()
                || (has_read_all && case.exit_code.is_some())
            {
                true => Ok(()),
                false => differs("the program ended, but should still be asking for input"),
            };
        }
        line.map_or(Ok(()), |_| playing.type_from(&case.input, at))?;
    }
    if case.exit_code.is_none() || !playing.turn.is_waiting() {
        return Ok(());
    }
    // A new question, such as whether to go again, is the student's to add.
    let text = &playing.turn.text;
    let is_question = !text.ends_with('\n')
        || text.trim_end().ends_with(['?', ':', '>'])
        || Prompt::read(text).kind != PromptKind::Unknown;
    let has_prompt = is_question && !prompt_of(text).is_empty();
    if has_prompt && !playing.asks_again() && case.files.is_empty() {
        return Ok(());
    }
    // A program that reads to the end of its input is right on a pipe, so it gets that end.
    if !must_stop && !playing.asks_again() {
        let last =
            playing.session.step(Input::Type { keys: Keys::EndOfInput, think: playing.test.think });
        playing.turn.extend(last.map_err(our_fault)?);
        if failure(&playing.turn).is_none() {
            return Ok(());
        }
    }
    differs("the program asks for more input, but should have ended")
}

/// A runtime's report of a failed thread names lines and addresses, which no two programs share.
fn own_words(text: String) -> String {
    language::without_thread_reports(&text).unwrap_or(text)
}

/// The text files in a program's working folder.
fn texts_in(prepared: &PreparedSubmission, test_dir: &TestDir) -> BTreeMap<String, String> {
    let folder = prepared.place("");
    let read = |path: String| {
        let name = Path::new(&path).strip_prefix(&folder).ok()?.to_str()?.to_owned();
        if name.split('/').any(|part| part.starts_with('.') || part == "__pycache__") {
            return None;
        }
        let bytes = files::read(test_dir.folder(), Path::new(&path), MAX_FILE_BYTES).ok()?;
        (!bytes.contains(&0)).then(|| (name, crate::drivers::files::text_of(&bytes)))
    };
    files::list(test_dir.folder()).into_iter().filter_map(read).collect()
}
