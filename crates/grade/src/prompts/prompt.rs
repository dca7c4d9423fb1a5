//! Tells what a waiting program asks for, and what might answer it.

use serde::Serialize;

use super::choices::choices;
use super::yes_or_no::{self, YesOrNo};
use super::{as_shown, last_lines, menu_key, pattern, places_of, without_repeats};

const NAME: &str = "Ada";
const EASIEST: [&str; 8] =
    ["beginner", "easy", "novice", "basic", "simple", "classic", "standard", "normal"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PromptKind {
    /// It asks for Enter and nothing else.
    Pause,
    YesOrNo,
    Name,
    /// A difficulty, or the number of players.
    Setting,
    /// Any other list of choices.
    Menu,
    Unknown,
}

/// What the end of a turn asks for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Prompt {
    /// The last line with a word. One that is only `Choice:` or `(y/n)` has the line above it too.
    pub question: String,
    pub kind: PromptKind,
    /// What agrees and what declines, if the question takes yes or no.
    pub yes: Option<String>,
    pub no: Option<String>,
    /// The answer that changes a program least, in lower case but for a name.
    pub usual: Option<String>,
    /// What to type for each choice that is listed, but for quitting.
    pub choices: Vec<String>,
    /// Answers that the prompt asks for, to try in turn. Empty if it gives no clue.
    pub likely: Vec<String>,
    /// What else might work. A program is not to blame for what one of these does to it.
    pub guesses: Vec<String>,
}

impl Prompt {
    pub fn read(text: &str) -> Self {
        let lines = last_lines(text);
        let question = question(&lines);
        let (choices, yes_or_no) = (choices(&lines), yes_or_no::read(&question, &lines));
        let last = lines.last().copied().unwrap_or_default().to_lowercase();
        let (kind, usual) = match &yes_or_no {
            Some(keys) => (PromptKind::YesOrNo, Some(plainest(keys, &question).to_lowercase())),
            None => kind_and_answer(&last, &lines, choices.first()),
        };
        let kind = if is_pause(&last) { PromptKind::Pause } else { kind };
        let shown = usual.as_ref().filter(|it| !it.is_empty());
        let shown = shown.map(|word| as_shown(word, &lines.join("\n")));
        let (yes, no) = yes_or_no.map(|keys| (keys.yes, keys.no)).unzip();
        let listed = yes.iter().chain(&no).chain(&choices);
        let in_both_cases = listed.flat_map(|choice| [choice.clone(), choice.to_lowercase()]);
        let likely = without_repeats(shown.into_iter().chain(usual.clone()).chain(in_both_cases));
        let mut guesses = guesses(&last, kind);
        guesses.retain(|guess| !likely.contains(guess));
        Self { question, kind, yes, no, usual, choices, likely, guesses }
    }

    /// The likely answers, and then the guesses.
    pub fn answers(&self) -> Vec<String> {
        [&self.likely[..], &self.guesses].concat()
    }
}

fn question(lines: &[&str]) -> String {
    let bare = pattern!(
        r"(?i)^(?:\W*\b(?:please|enter|type|your|choice|selection|option|answer|y|n|yes|no|or)\b)+"
        r"\W*$"
    );
    let count = if lines.last().is_some_and(|last| bare.is_match(last)) { 2 } else { 1 };
    lines[lines.len().saturating_sub(count)..].join(" ")
}

fn is_pause(line: &str) -> bool {
    let pause = pattern!(
        r"(?:press|hit|push|tap)\W+(?:the\W+)?(?:enter|return|any key)"
        r"|\b(?:enter|return)\W+to (?:continue|start|begin|go on)"
    );
    // As in "type your guess and press enter".
    let typing_first = pattern!(
        r"\b(?:type|enter|input|write|choose|pick|select)\b.*\b(?:and|then)\W+(?:press|hit)"
    );
    pause.is_match(line) && !typing_first.is_match(line)
}

/// Declines an offer that would change the game or hold it up, and agrees to the rest.
fn plainest<'a>(keys: &'a YesOrNo, question: &str) -> &'a str {
    let extras = pattern!(
        r"instruction|rule|help|hint|tutorial|parenthes|bracket|colou?r|sound|hard|challenge|again"
        r"|two.player|another|once more|one more|rematch|replay|how to play"
    );
    if extras.is_match(&question.to_lowercase()) { &keys.no } else { &keys.yes }
}

fn kind_and_answer(
    last: &str,
    lines: &[&str],
    choice: Option<&String>,
) -> (PromptKind, Option<String>) {
    let name = pattern!(
        r"\b(?:name|initials|nickname|username|alias|call you|who are you|who is playing"
        r"|identify yourself)\b"
    );
    // As in "Name four colours".
    let asks_for_things =
        pattern!(r"(?:^|[.!,:] *|\W  +)name (?:them|all|my|any|[0-9]+|two|three|four|five|six)\b");
    if name.is_match(last) && !asks_for_things.is_match(last) {
        return (PromptKind::Name, Some(NAME.to_owned()));
    }
    if is_pause(last) {
        return (PromptKind::Pause, Some(String::new()));
    }
    if let Some(answer) = setting(last, lines, choice) {
        return (PromptKind::Setting, Some(answer));
    }
    if choice.is_none() && pattern!(r"\bwho(?:'s| is| am| do i)\b").is_match(last) {
        return (PromptKind::Name, Some(NAME.to_owned()));
    }
    let kind = if choice.is_some() { PromptKind::Menu } else { PromptKind::Unknown };
    (kind, places_of("ready", last).next().map(|_| String::new()))
}

fn setting(last: &str, lines: &[&str], choice: Option<&String>) -> Option<String> {
    if let Some(easiest) = easiest(&lines.join("\n").to_lowercase()) {
        return Some(easiest);
    }
    if pattern!(r"how many (?:players|people)|number of players").is_match(last) {
        return Some("1".to_owned());
    }
    let last_two = lines[lines.len().saturating_sub(2)..].join(" ").to_lowercase();
    if !pattern!(r"dif+icul|level|operat|how hard|scale").is_match(&last_two) {
        return None;
    }
    // The lowest level of all is often a special case, such as sums without an operator.
    if let Some((low, high)) = range(last) {
        return Some(low.max(2).min(high).to_string());
    }
    let fits = |it: &&String| it.parse::<u32>().is_ok() || !last.contains("how many");
    Some(choice.filter(fits).map_or("2", String::as_str).to_owned())
}

/// The key of the easiest choice, or its name where the menu gives no keys.
fn easiest(menu: &str) -> Option<String> {
    let has_others = pattern!(r"medium|hard|intermediate|advanced|expert|difficult").is_match(menu);
    EASIEST.into_iter().find_map(|name| {
        let is_named = has_others && places_of(name, menu).next().is_some();
        menu_key(menu, &[name]).or_else(|| is_named.then(|| name.to_owned()))
    })
}

fn range(line: &str) -> Option<(u64, u64)> {
    let found = pattern!(r"([0-9]+)\s*(?:-|–|to|and|\.\.)\s*([0-9]+)").captures(line)?;
    Some((found[1].parse().ok()?, found[2].parse().ok()?))
}

fn guesses(last: &str, kind: PromptKind) -> Vec<String> {
    let closed =
        pattern!(r"(?:^|[.!,] *)(?:do|would|shall|should|are|is|want|wanna|ready)\b|again");
    let words: &[&str] = match kind {
        PromptKind::Pause | PromptKind::Name => &[],
        PromptKind::YesOrNo => &["y", "yes", "n", "no"],
        _ if pattern!(r"how (?:many|much|long|old)|number").is_match(last) => {
            &["2", "4", "10", "1"]
        }
        PromptKind::Unknown if closed.is_match(last) => &["y", "yes", "n", "no", ""],
        _ => &["2", "easy", "1", "e", "Easy", "n", ""],
    };
    let ends = range(last).into_iter().flat_map(|(low, high)| [low, high]);
    without_repeats(ends.map(|end| end.to_string()).chain(words.iter().map(|&it| it.to_owned())))
}
