//! The strings and numbers written in a model's source, and what each is compared with. This only
//! suggests cases, so it goes by patterns that all our languages share, and needs no grammar.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::answers::tokens::{Kind, tokens};

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

const STRING: &str =
    r#""""(?s:.*?)"""|'''(?s:.*?)'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`"#;
const NUMBER: &str = r"-?\b[0-9][0-9_]*(?:\.[0-9]+)?\b";

static SCRIPT: LazyLock<Regex> =
    LazyLock::new(|| regex(&format!("{STRING}|(?<comment>#.*)|{NUMBER}")));
static BRACED: LazyLock<Regex> = LazyLock::new(|| {
    regex(&format!(r"{STRING}|(?<comment>//.*|/\*(?s:.*?)\*/|#\s*include.*)|{NUMBER}"))
});
static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    regex(&format!(
        r"(?m)(?:#define +|^[\w ]*?\b)([A-Z][A-Z0-9_]+)(?: *= *| +)({NUMBER}) *;? *(?:#.*|//.*)?\r?$"
    ))
});
static CAPITALS: LazyLock<Regex> = LazyLock::new(|| regex(r"\b[A-Z][A-Z0-9_]+\b"));
/// What stands before a literal that something must equal; the group that matched names that thing.
static EQUALS: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"(?:(\w+)[\w.()\[\]]* *(?:[=!]==?|\.equals\w*\(|\.starts_?[wW]ith\??\()|str(?:case)?cmp *\( *(\w+)[^,]*,",
        r#"|input\((["'][^"']*["'])\)[\w.()]* *[=!]="#,
        r"|\b(case|when)\b[^:]*|(\w+)[\w.()]* +(?:not +)?in *[(\[{][^)\]}]*|([A-Za-z_]+)(?:\[\])? *= *[(\[{].*) *$"
    ))
});
static ORDERED: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:^|[^%\w] *|[&|(] *)\w+ *[<>]=? *$"));
/// Escapes and format codes, whose letters are no words.
static CODES: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\\.|%[-+ #0-9.*,]*l*[a-zA-Z]|[#$]?\{[^{}'\x22]*\}"));

#[derive(Debug, Clone, PartialEq)]
pub(in crate::compare) enum Use {
    /// Something must equal it: a variable of this name, or a `case`, or a table's key.
    Equals(String),
    /// A condition orders a variable against it. Loops do not count: theirs are arrays' sizes.
    Threshold,
    Modulus,
    Other,
}

#[derive(Debug, Clone)]
pub(in crate::compare) struct Literal {
    /// Without quotes.
    pub text: String,
    pub used: Use,
    /// Counted over all files.
    pub line: usize,
}

#[derive(Debug, Default)]
pub(in crate::compare) struct Literals {
    pub all: Vec<Literal>,
}

impl Literals {
    /// `sources` holds each file's name and text.
    pub fn of(sources: &[(String, String)]) -> Self {
        let (mut all, mut earlier_lines) = (Vec::new(), 0);
        for (name, text) in sources {
            let text = with_constants_spelled_out(text);
            let pattern =
                if name.ends_with(".py") || name.ends_with(".rb") { &SCRIPT } else { &BRACED };
            let (mut line, mut counted) = (earlier_lines, 0);
            for found in pattern.captures_iter(&text).filter(|it| it.name("comment").is_none()) {
                let token = found.get_match();
                line += text[counted..token.start()].matches('\n').count();
                counted = token.start();
                let before = text[..token.start()].rsplit('\n').next().unwrap_or_default();
                let after = text[token.end()..].split('\n').next().unwrap_or_default();
                let is_string = token.as_str().starts_with(['"', '\'', '`']);
                let inner = match is_string {
                    true => token
                        .as_str()
                        .trim_matches(token.as_str().chars().next().unwrap_or('"'))
                        .to_owned(),
                    false => token.as_str().replace('_', ""),
                };
                all.push(Literal { text: inner, used: use_of(before, after, is_string), line });
            }
            earlier_lines += text.lines().count() + 1;
        }
        Self { all }
    }

    /// The words that the model may print as they stand, in lower case.
    pub fn vocabulary(&self) -> BTreeSet<String> {
        let mut words: BTreeSet<_> =
            ["true", "false", "none", "nil", "null"].map(String::from).into();
        for literal in &self.all {
            let text = CODES.replace_all(&literal.text, " ").to_lowercase();
            let all = tokens(&text, false).into_iter().filter(|it| it.kind != Kind::Symbol);
            // A number counts where it is part of a message, or something to type.
            let has_numbers = literal.text.contains(char::is_alphabetic)
                || matches!(literal.used, Use::Equals(_));
            words.extend(all.filter(|it| has_numbers || it.kind == Kind::Word).map(|it| it.text));
        }
        words
    }

    pub fn numbers(&self) -> impl Iterator<Item = (f64, &Use)> {
        self.all.iter().filter_map(|it| Some((as_number(&it.text)?, &it.used)))
    }

    /// Whether the model tests its input for this very text.
    pub fn is_choice(&self, text: &str) -> bool {
        self.equal_to(text).next().is_some()
    }

    /// What else the model accepts in the place of `known`. A second spelling of one choice, such
    /// as `q` beside `quit`, is left out: the handout may not have it.
    pub fn other_choices(&self, known: &[&str]) -> Vec<String> {
        let subjects: Vec<_> =
            known.iter().flat_map(|it| self.equal_to(it)).map(|it| &it.used).collect();
        let is_spelling = |literal: &Literal| {
            let beside = |it: &&Literal| it.line == literal.line && it.text != literal.text;
            let is_table = literal.used == Use::Equals(String::new());
            let is_word = literal.text.contains(char::is_alphabetic);
            is_word && !is_table && self.all.iter().filter(beside).any(|it| it.used == literal.used)
        };
        let others = self.all.iter().filter(|it| subjects.contains(&&it.used) && !is_spelling(it));
        let is_new = |text: &String| {
            !text.is_empty()
                && !text.contains(['\\', '\n'])
                && !known.iter().any(|it| it.eq_ignore_ascii_case(text))
                && known.iter().any(|it| as_number(it).is_some() == as_number(text).is_some())
        };
        others
            .map(|it| it.text.clone())
            .filter(is_new)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    fn equal_to<'a>(&'a self, text: &str) -> impl Iterator<Item = &'a Literal> + use<'a> {
        let text = text.trim().to_lowercase();
        self.all
            .iter()
            .filter(move |it| matches!(it.used, Use::Equals(_)) && it.text.to_lowercase() == text)
    }
}

fn as_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|_| text.ends_with(|it: char| it.is_ascii_digit()))
}

/// `LIMIT` as `100`, where the source says `LIMIT = 100`.
fn with_constants_spelled_out(text: &str) -> String {
    let values: HashMap<_, _> =
        NAMED.captures_iter(text).map(|it| it.extract::<2>().1.into()).collect();
    let spell = |name: &Captures| values.get(&name[0]).map_or(&name[0], |it: &&str| it).to_owned();
    let line = |line: &str| match line.contains(['<', '>', '%'])
        || line.contains("==")
        || line.contains("case")
    {
        // Only where it is compared, and not in a message.
        true if !line.contains(['"', '\'']) => CAPITALS.replace_all(line, spell).into_owned(),
        _ => line.to_owned(),
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

fn use_of(before: &str, after: &str, is_string: bool) -> Use {
    let before = &before[before.floor_char_boundary(before.len().saturating_sub(200))..];
    let (start, after) = (before.trim_start(), after.trim_start());
    let is_key = start.is_empty() || start.trim_end().ends_with(['{', ',']);
    if is_string
        && is_key
        && (after.starts_with(':') || after.starts_with("=>"))
        && !start.starts_with("if")
        && !start.starts_with("el")
        && !start.starts_with("case")
    {
        return Use::Equals(String::new());
    }
    if !is_string && before.trim_end().ends_with('%') {
        return Use::Modulus;
    }
    // What a remainder equals is no value of the input.
    let is_remainder =
        !is_string && before.rsplit(['(', '&', '|']).next().is_some_and(|it| it.contains(" % "));
    if let Some(found) = EQUALS.captures(before).filter(|_| !is_remainder) {
        let subject = found.iter().skip(1).flatten().next().map_or("", |it| it.as_str());
        return Use::Equals(subject.to_owned());
    }
    let is_loop = ["for", "while", "} while", "until"].iter().any(|it| start.starts_with(it));
    let is_ordered =
        ORDERED.is_match(before) || (after.starts_with(['<', '>']) && !after.starts_with("<<"));
    if !is_string && !is_loop && is_ordered { Use::Threshold } else { Use::Other }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(name: &str, text: &str) -> Literals {
        Literals::of(&[(name.to_owned(), text.to_owned())])
    }

    #[test]
    fn a_named_limit_is_a_threshold_and_an_arrays_size_is_not() {
        let source = "#define PASS 60\n#define MAX 80\nfor (i = 0; i < MAX; i++)\n  if (mark >= PASS && i % 4 == 0) n++; // 7";
        let literals = of("a.c", source);
        let used = |kind: Use| {
            literals.numbers().filter(|it| *it.1 == kind).map(|it| it.0).collect::<Vec<_>>()
        };
        assert_eq!((used(Use::Threshold), used(Use::Modulus)), (vec![60.0], vec![4.0]));
        assert!(literals.numbers().all(|(value, _)| value != 7.0));
    }

    #[test]
    fn other_choices_are_those_for_the_same_variable_without_second_spellings() {
        let source = "if op == 'add':\n  pass\nelif op == 'undo':\n  pass\nelif op in ('quit', 'q'):\n  pass\nif again == 'y':\n  pass";
        assert_eq!(of("a.py", source).other_choices(&["add", "quit"]), ["undo"]);
    }

    #[test]
    fn the_vocabulary_has_no_format_codes_or_comments() {
        let words = of("a.py", "print(f'\\nTotal: {price:.2f} %s')  # 'later'").vocabulary();
        assert!(
            words.contains("total")
                && ["ntotal", "price", "s", "later"].iter().all(|it| !words.contains(*it))
        );
    }
}
