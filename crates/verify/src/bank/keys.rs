//! What the names of a bank's keys and columns mean.

use std::str::FromStr;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    Id,
    Code,
    Output,
    IsError,
    Tier,
    Difficulty,
    Topic,
    Explanation,
    Distractors,
    Stdin,
    Python,
    Skip,
    Options,
    /// Which of the options is right.
    Correct,
}

/// Each key with our name for it, and the names that it goes by, best first and in plain form.
const NAMES: [(Key, &str, &[&str]); 14] = [
    (Key::Id, "id", &["id", "snippetid", "questionid"]),
    (
        Key::Code,
        "code",
        &[
            "code",
            "snippet",
            "sourcecode",
            "program",
            "source",
            "question",
            "questiontext",
            "prompt",
            "stem",
            "q",
            "function",
        ],
    ),
    (
        Key::Output,
        "output",
        &["output", "expectedoutput", "expected", "answer", "correctanswer", "stdout", "result"],
    ),
    (Key::IsError, "is_error", &["iserror", "error", "raises", "throws", "crashes"]),
    (Key::Tier, "tier", &["tier"]),
    (Key::Difficulty, "difficulty", &["difficulty", "level"]),
    (Key::Topic, "topic", &["topic", "category", "concept"]),
    (Key::Explanation, "explanation", &["explanation", "explain", "why", "rationale"]),
    (
        Key::Distractors,
        "distractors",
        &["distractors", "distractor", "wronganswers", "wronganswer", "wrong", "incorrectanswers"],
    ),
    (Key::Stdin, "stdin", &["stdin", "input"]),
    (Key::Python, "python", &["python", "pythonversion", "requirespython"]),
    (Key::Skip, "skip", &["skip", "skipped"]),
    (Key::Options, "options", &["options", "choices", "answers", "alternatives", "answeroptions"]),
    (Key::Correct, "correct", CORRECT),
];

#[rustfmt::skip]
const CORRECT: &[&str] = &[
    "correct", "correctanswers", "correctoption", "correctchoice", "correctletter", "rightanswer",
    "answerkey", "answerindex", "answeridx", "correctindex", "correctanswerindex",
    "correctoptionindex", "key", "solution",
];

/// Whether a name for the code suggests that there may be sentences in it.
pub(super) fn is_for_prose(name: &str) -> bool {
    matches!(plain(name).as_str(), "question" | "questiontext" | "prompt" | "stem" | "q")
}

/// Whether a name for the output says that it is one, and not the answer to some other question.
pub(super) fn is_for_output(name: &str) -> bool {
    matches!(plain(name).as_str(), "output" | "expectedoutput" | "expected" | "stdout")
}

impl Key {
    pub(super) fn name(self) -> &'static str {
        NAMES[self as usize].1
    }
}

/// One `KEY=NAME` of the command line: the bank calls our `KEY` by `NAME`.
#[derive(Debug, Clone)]
pub struct KeyName {
    key: Key,
    name: String,
}

impl FromStr for KeyName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (ours, theirs) = text.split_once('=').ok_or("write it as KEY=NAME: output=Solution")?;
        let known = NAMES.iter().find(|(_, name, _)| plain(name) == plain(ours));
        let (key, ..) = known.ok_or_else(|| {
            format!("`{ours}` is not one of {}", NAMES.map(|(_, name, _)| name).join(", "))
        })?;
        Ok(Self { key: *key, name: plain(theirs) })
    }
}

/// The names to look for: the usual ones, and any that the user gave.
#[derive(Debug, Clone, Default)]
pub struct Keys(pub Vec<KeyName>);

/// How sure we are of a name's meaning. Lower is surer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(usize);

impl Rank {
    /// The name is only a common other name, which a bank may be using for something else.
    pub(super) fn is_guess(self) -> bool {
        self.0 > 1
    }
}

impl Keys {
    pub(super) fn means(&self, name: &str, key: Key) -> bool {
        self.meaning(name).is_some_and(|(found, _)| found == key)
    }

    pub(super) fn meaning(&self, name: &str) -> Option<(Key, Rank)> {
        let name = plain(name);
        if let Some(given) = self.0.iter().find(|given| given.name == name) {
            return Some((given.key, Rank(0)));
        }
        // Distractors often come one to a column: `wrong 1`, `wrong 2`.
        let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit());
        NAMES.iter().find_map(|&(key, _, names)| {
            let name = if key == Key::Distractors { unnumbered } else { &name };
            Some((key, Rank(1 + names.iter().position(|known| *known == name)?)))
        })
    }
}

/// Without case, spaces or punctuation, so that `Is Error` and `isError` are `is_error`.
pub(super) fn plain(name: &str) -> String {
    // Kahoot's template puts advice in its titles.
    let advice = [" - max ", " - choose "].iter().find_map(|advice| name.find(advice));
    let name = &name[..advice.unwrap_or(name.len())];
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
