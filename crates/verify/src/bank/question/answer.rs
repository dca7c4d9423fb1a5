//! How well an answer, as a person wrote it, says what some code did.

use std::sync::LazyLock;

use regex::Regex;

use super::Form;
use crate::bank::Effect;
use crate::patterns::pattern;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Answer {
    pub text: String,
    pub is_marked: bool,
    /// It is a number, and any from the first to the second counts.
    pub range: Option<(f64, f64)>,
    /// The pieces between its wildcards, if it has any.
    pub pieces: Vec<String>,
}

/// The closest comes first. Options that differ only in spacing are a common kind of question, so a
/// looser fit counts only where no option has a closer one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    /// But for what can't be seen at the ends of lines.
    Trimmed,
    /// On one line, or in words such as `Nothing` and `An error`.
    Retold,
    /// But for quotes, and the spacing around brackets and commas.
    Loose,
    NoneOfTheOthers,
}

static NOTHING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi)^\W*(it\ |the\ (code|program)\ )?
        (nothing(\ (is|will\ be|gets)\ \w+|\ at\ all)?|(prints|outputs|displays)\ nothing
        |(there\ is\ |produces\ )?no\ output(\ is\ \w+)?|(an?\ )?(empty|blank)(\ (line|output|string))?)\W*$",
    )
});
static AN_ERROR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(error|exception|crash(es)?|traceback|erreur|fehler|errore|erro)\b")
});
static NO_ERROR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(no|not|without)( an?| any)? (error|exception)"));
static AN_EXCEPTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b[A-Z]\w*Error\b|\b(?i:(syntax|type|name|value|index|key|attribute) error)\b")
});
static PRINTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?is)^(?:(?:it|the (?:code|program)) )?(?:will )?(?:(?:print|output|display|return)s?:?|the output is:?)\s+(.+)$",
    )
});
static NONE_OF: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^\W*(none|neither) of (the|these|those|them)\b"));
static OTHERS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^\W*((all|any|either) of (the|these|those|them)\b|(both )?\(?[A-H]\)? (and|or|&) \(?[A-H]\)?\W*$)",
    )
});
static WORDS_ALONE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(infinite|endless|forever|unpredictable|undefined|varies|depends)\b")
});
static PUNCTUATION: LazyLock<Regex> = LazyLock::new(|| pattern(r" ?([,:\[\](){}]) ?"));

impl Answer {
    pub fn new(text: impl Into<String>, is_marked: bool) -> Self {
        Self { text: text.into(), is_marked, ..Self::default() }
    }

    /// What a snippet stores for it, and whether that is an exception's name.
    pub(super) fn output(&self) -> (String, bool) {
        let text = self.text.trim();
        let is_class = AN_EXCEPTION.find(text).is_some_and(|name| name.as_str() == text);
        let text = if text == "(nothing)" { "" } else { &self.text };
        (text.to_owned(), is_class && !text.contains(' '))
    }

    /// Whether it talks about the output in words that we can't hold against it.
    pub(super) fn describes(&self, code: &str, real: &Effect) -> bool {
        let text = self.text.trim();
        let text =
            PRINTS.captures(text).and_then(|told| told.get(1)).map_or(text, |it| it.as_str());
        if [&NOTHING, &AN_ERROR, &AN_EXCEPTION, &NONE_OF].iter().any(|known| known.is_match(text))
            && !NO_ERROR.is_match(text)
        {
            return false;
        }
        let known = format!("{code}{}", real.text()).to_lowercase();
        let lower = text.to_lowercase();
        let words = lower.split_whitespace().map(|word| word.trim_end_matches([',', '.']));
        let is_new = |word: &&str| {
            word.chars().all(char::is_alphabetic)
                && !matches!(*word, "true" | "false" | "none")
                && !known.split(|letter: char| !letter.is_alphabetic()).any(|it| it == *word)
                && (word.len() < 3 || !known.contains(word))
        };
        let new: Vec<&str> = words.filter(is_new).collect();
        // Two short new words are more likely a wrong output than a sentence.
        new.len() > 2
            || new.len() == 2 && new.concat().len() > 5
            || new.iter().any(|word| WORDS_ALONE.is_match(word))
    }

    fn fit(&self, form: Form, real: &Effect) -> Option<Fit> {
        let text = &self.text;
        let printed = real.printed.as_deref().unwrap_or_default();
        let fit = match &real.error {
            Some(error) => fit_to_error(text, printed, &error.name, form),
            None if form == Form::Caseless => {
                self.fit_to_output(&text.to_lowercase(), &printed.to_lowercase(), form)
            }
            None => self.fit_to_output(text, printed, form),
        };
        fit.or((form == Form::Choice && NONE_OF.is_match(text)).then_some(Fit::NoneOfTheOthers))
    }

    fn fit_to_output(&self, text: &str, printed: &str, form: Form) -> Option<Fit> {
        if text == printed || Some(text) == printed.strip_suffix('\n') {
            return Some(Fit::Exact);
        }
        if lines(text) == lines(printed) {
            return Some(Fit::Trimmed);
        }
        if form == Form::Value {
            return (literal(text) == literal(printed)).then_some(Fit::Loose);
        }
        let number = printed.trim().parse::<f64>().ok();
        let told = PRINTS.captures(text.trim()).map(|told| told[1].to_owned());
        let told = told.iter().flat_map(|told| [told, told.trim_end_matches('.')]);
        let readings: Vec<&str> = told.chain([text]).collect();
        // What a page can't show of an answer is its line breaks, not the spaces within a line.
        let on_one_line = |glue: &str| lines(printed).join(glue);
        let is_retold = |text: &&str| {
            let text = text.replace("\\n", "\n").replace('\u{a0}', " ");
            lines(&text) == lines(printed) || text.trim() == on_one_line(" ")
        };
        if readings.iter().any(is_retold)
            || printed.trim().is_empty() && NOTHING.is_match(text)
            || number.zip(self.range).is_some_and(|(n, (least, most))| least <= n && n <= most)
            || self.has_wildcards_for(printed.trim(), form)
        {
            return Some(Fit::Retold);
        }
        let glued = [" ", ", ", " / ", "; ", " then ", ", then ", " and "].map(on_one_line);
        let is_loose = |text: &&str| {
            let (text, bare) = (loose(text), |text: &str| loose(&format!("'{text}'")));
            glued.iter().any(|real| text == loose(real) || text == bare(real))
        };
        (form == Form::Choice && readings.iter().any(is_loose)).then_some(Fit::Loose)
    }

    fn has_wildcards_for(&self, printed: &str, form: Form) -> bool {
        let pieces: Vec<_> = self.pieces.iter().map(|piece| regex::escape(piece)).collect();
        let flags = if form == Form::Caseless { "is" } else { "s" };
        let wildcards = || Regex::new(&format!("(?{flags})^{}$", pieces.join(".*")));
        !pieces.is_empty() && wildcards().is_ok_and(|it| it.is_match(printed))
    }
}

/// The places of the answers that fit best.
pub(super) fn closest(answers: &[Answer], form: Form, real: &Effect) -> Vec<usize> {
    let fits: Vec<_> = answers.iter().map(|answer| answer.fit(form, real)).collect();
    let best = fits.iter().flatten().min();
    (0..fits.len()).filter(|&place| best.is_some() && fits[place].as_ref() == best).collect()
}

/// `All of the above`, or `A and B`. In lower case, `a and b` is more likely an output.
pub(super) fn includes_others(text: &str) -> bool {
    OTHERS.is_match(text) && (text.contains(char::is_uppercase) || text.contains(" of "))
}

/// Such an option means nothing once the options are shuffled.
pub(crate) fn is_about_other_options(text: &str) -> bool {
    includes_others(text) || NONE_OF.is_match(text)
}

pub(crate) fn also_fits_error(text: &str, class: &str) -> bool {
    fit_to_error(text, "", class, Form::Choice).is_some()
}

fn fit_to_error(text: &str, printed: &str, class: &str, form: Form) -> Option<Fit> {
    let text = text.trim();
    let squeezed = |text: &str| text.replace(' ', "").to_lowercase();
    let named: Vec<_> = AN_EXCEPTION.find_iter(text).map(|name| squeezed(name.as_str())).collect();
    let is_named = named.contains(&squeezed(class))
        || text.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == class)
        || squeezed(text) == squeezed(class);
    let is_kind = matches!(class, "IndentationError" | "TabError") && named == ["syntaxerror"];
    let is_at_start = class == "SyntaxError" || class == "IndentationError";
    let lower = text.to_lowercase();
    let is_other_time = lower.contains(if is_at_start { "runtime" } else { "compil" });
    let is_any = named.is_empty() && AN_ERROR.is_match(text) && !is_other_time;
    // `1, then an error` is closer than `an error`, where a 1 was printed first.
    let tells_all = lines(printed).iter().all(|line| text.contains(line));
    match (is_named, tells_all) {
        _ if NO_ERROR.is_match(text) => None,
        (true, true) => Some(Fit::Exact),
        (true, false) => Some(Fit::Trimmed),
        _ if !is_any && (!is_kind || form == Form::Value) => None,
        (false, true) => Some(Fit::Retold),
        (false, false) => Some(Fit::Loose),
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.trim().lines().map(str::trim_end).collect()
}

fn loose(text: &str) -> String {
    let quotes = text.replace(['"', '“', '”', '‘', '’'], "'");
    let spaced = quotes.split_whitespace().collect::<Vec<_>>().join(" ");
    PUNCTUATION.replace_all(&spaced, "$1").into_owned()
}

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|\S"#));

/// The tokens of a value, however it is spaced and quoted, in Python or in JSON.
fn literal(text: &str) -> Vec<String> {
    let token = |token: regex::Match| match token.as_str() {
        "true" => "True".to_owned(),
        "false" => "False".to_owned(),
        "null" => "None".to_owned(),
        string if string.len() > 1 && string.starts_with(['"', '\'']) => {
            let inner = &string[1..string.len() - 1];
            format!("'{}", inner.replace("\\'", "'").replace("\\\"", "\""))
        }
        other => other.to_owned(),
    };
    TOKEN.find_iter(text).map(token).collect()
}
