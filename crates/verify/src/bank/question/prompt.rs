//! Finds the code in the text of a question, and what the words around it ask.

use std::sync::LazyLock;

use regex::Regex;

use super::python;
use super::rich::{Piece, Rich};
use crate::patterns::pattern;

/// What a question asks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Aim {
    #[default]
    Output,
    /// Its words tell us nothing.
    Unknown,
    /// How often a loop runs, which line is wrong, and the like.
    Other,
}

pub(super) struct Prompt {
    pub code: String,
    pub stdin: Option<String>,
    pub aim: Aim,
    pub doubts_code: bool,
}

/// Sentences are searched for code up to this length.
const LONGEST_SENTENCE: usize = 1000;

static ASKS_OUTPUT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi)\b(print|output|display|show|result|happens|return|evaluat|produce|value\ of
        |ausgabe|ausgegeben|gibt\b.*\baus|affich|sortie|résultat|imprim|salida|muestra|saída|stampa
        |uitvoer|wypis|wynik|skriv|utskrift|tulost|çıktı|выв[ео]д|вив[ео]д)|输出|輸出|出力|출력",
    )
});
static ASKS_OTHER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi)\b(how\ (many|often|would|can|do|to)|why|explain|fix|fill\ in|blanks?|missing|replace
        |should|complexity|purpose|type\ of|(what|which)\ (\w+\ )?type|in\ order\ to|so\ that
        |(first|second|third|last|final)\ (line|number|word|item|thing)
        |which\ (of\ (the\ following|these)\ )?(line|code|statement|expression|function|input|call|change|keyword|snippet|program)s?
        |(not|never)\ (be\ |a\ |get\ )?(print|output|display|possible)\w*|true\ or\ false|all\ that\ apply
        |(correct|intended|desired)\ (code|program)|cuánt\w+|combien|wie\ (viele|oft))\b|_{3}",
    )
});
static ASKS_VALUE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(value|result|returns?|returned|evaluates?)\b"));
static NAMES_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:value|result|output) of:? (?:the (?:variable|expression|call) )?(.+?)(?: (?:after|at the end|when|in Python)\b.*| ?\?.*)?$|\b(?:does|will) (.+?) (?:return|evaluate to|give|produce)\b",
    )
});
static ASSUMES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(given|assum\w+|suppos\w+|previous|earlier|if|where|using|question \d+)\b")
});
static NUMBERING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(question|exercise|problem|quiz|q)\s*\d*\b|[\W\d]"));
static INTRODUCES_INPUT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(input( is)?|types|enters|stdin)\W*$"));
static INLINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"`+([^`\n]+)`+"));
static SENTENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^\W{0,8}(\d+[.)] *)?([\p{Lu}\p{Lo}][\p{L}'’]*,? +[\p{L}`\d]|[^#=]*[?？：]\W*$)")
});
static QUESTION_WORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^(What|Which|Who|How|Why|Where|When|This|It)\b +\p{L}"));
static OTHER_LANGUAGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)[;{] *$"));

/// Whether the text under a key such as `question` is a program and nothing else.
pub(in crate::bank) fn is_only_code(text: &str) -> bool {
    let has_markup = text.contains('`') || text.contains("</") || text.contains("<br");
    let mut lines = text.trim().lines();
    let has_sentence = lines.next().into_iter().chain(lines.next_back()).any(is_sentence);
    !(has_markup || has_sentence) || python::parses(text) && !QUESTION_WORD.is_match(text)
}

fn is_sentence(line: &str) -> bool {
    !line.starts_with([' ', '\t', '#'])
        && (QUESTION_WORD.is_match(line) || SENTENCE.is_match(line) && !python::parses(line))
}

impl Prompt {
    /// `answer` tells how a value is to be shown. An error says why there is nothing to run.
    pub(super) fn of(rich: &Rich, answer: &str) -> Result<Self, String> {
        let (mut prose, mut blocks, mut stdin) = (String::new(), Vec::new(), None);
        let (mut is_labelled, mut foreign) = (false, None);
        for piece in &rich.0 {
            match piece {
                Piece::Prose(text) => prose.extend(["\n", text]),
                Piece::Code { text, .. }
                    if !blocks.is_empty() && INTRODUCES_INPUT.is_match(&prose) =>
                {
                    stdin = Some(format!("{}\n", text.strip_suffix('\n').unwrap_or(text)));
                }
                Piece::Code { language, text } => match language.as_str() {
                    "" | "text" | "plain" | "plaintext" | "none" => blocks.push(runnable(text)),
                    name if name.starts_with("py") || name.starts_with("ipy") => {
                        is_labelled = true;
                        blocks.push(runnable(text));
                    }
                    other => foreign = Some(format!("its code is {other}, not Python")),
                },
            }
        }
        if let Some(why) = foreign.filter(|_| blocks.is_empty()) {
            return Err(why);
        }
        let (is_block, is_pieced) = (!blocks.is_empty(), blocks.len() > 1);
        let mut code = blocks.join("\n");
        if !is_block {
            (prose, code, stdin) = lines_of_code(&prose);
        }
        let words = INLINE.replace_all(&prose, " ").into_owned();
        let code = completed(code, &prose, answer).ok_or("it has no code to run")?;
        let words = if is_block { words } else { words.replace(code.trim(), " ") };
        let aim = if ASKS_OTHER.is_match(&words) || python::mentions(&code, "____") {
            Aim::Other
        } else if is_pieced {
            Aim::Unknown
        } else if ASKS_OUTPUT.is_match(&words) || NUMBERING.replace_all(&words, "").is_empty() {
            Aim::Output
        } else {
            Aim::Unknown
        };
        let doubts_code = !is_block && !prose.trim().is_empty()
            || ASSUMES.is_match(&words)
            || !is_labelled && OTHER_LANGUAGE.is_match(&code);
        // What a variable holds in the end need not be what the code prints.
        let is_aside = words.contains("value of") && !words.to_lowercase().contains("print");
        let aim = if is_aside && code.matches("print(").count() > 1 { Aim::Other } else { aim };
        Ok(Self { code, stdin, aim, doubts_code })
    }
}

/// Without the prompts of a transcript, and the no-break spaces that editors indent with.
fn runnable(text: &str) -> String {
    let is_transcript = text.trim_start().starts_with(">>>");
    let line = |line: &str| {
        let typed = [">>> ", "... ", ">>>", "..."].iter().find_map(|it| line.strip_prefix(it));
        let line = typed.filter(|_| is_transcript).unwrap_or(line);
        let (code, strings) = line.split_at(line.find(['"', '\'']).unwrap_or(line.len()));
        code.replace('\u{a0}', " ") + strings
    };
    let code: String = text.split_inclusive('\n').map(line).collect();
    match python::last_expression(&code).filter(|_| is_transcript && !code.contains("print(")) {
        Some(last) => format!("{}print(repr({}))", &code[..last.start], &code[last]),
        None => code,
    }
}

/// Parts plain text into its sentences, the code between them, and the code's input.
fn lines_of_code(text: &str) -> (String, String, Option<String>) {
    let (text, stdin) = match text.rsplit_once("\nInput:\n") {
        Some((text, stdin)) => (text, Some(format!("{stdin}\n"))),
        None => (text, None),
    };
    let lines: Vec<&str> = text.lines().collect();
    let is_code = |line: &&str| !line.trim().is_empty() && !is_sentence(line);
    let first = lines.iter().position(is_code).unwrap_or(lines.len());
    let end = lines.iter().rposition(is_code).map_or(first, |last| last + 1);
    let margin = lines[first..end].iter().filter(|line| !line.trim().is_empty());
    let margin = margin.map(|line| line.len() - line.trim_start_matches(' ').len()).min();
    let inside = lines[first..end].iter().map(|it| it.get(margin.unwrap_or(0)..).unwrap_or(""));
    let code = runnable(&inside.collect::<Vec<_>>().join("\n"));
    if !code.contains(['(', '=', '[', '+', '*', '/', '%']) || code.starts_with('`') {
        return (text.to_owned(), String::new(), stdin);
    }
    ([&lines[..first], &lines[end..]].concat().join("\n"), code, stdin)
}

/// `code` with what the sentences add: `print(6 * 7)` in the midst of one, or a value asked for.
fn completed(mut code: String, prose: &str, answer: &str) -> Option<String> {
    let prints = code.contains("print") || code.contains("stdout");
    let mut quoted: Vec<&str> = (INLINE.captures_iter(prose).take(20))
        .filter_map(|found| Some(found.get(1)?.as_str().trim()))
        .filter(|text| python::parses(text))
        .collect();
    let sentence = prose.trim().lines().last().filter(|line| line.len() <= LONGEST_SENTENCE);
    if quoted.is_empty() {
        quoted.extend(sentence.and_then(|sentence| unquoted_code(sentence, &code)));
    }
    if code.trim().is_empty() {
        code = quoted.join("\n");
        // A lone name, as in "What does `len` return?", is spoken of and not run.
        if code.chars().all(|it| python::is_in_name(it) || it == '.') || code.ends_with("()") {
            return None;
        }
    } else if let Some(asked) = quoted.last() {
        let function = python::entry_point(&code);
        let is_call = asked.contains('(') && (function.is_some() || !prints);
        if is_call && function.is_some_and(|it| it.prints && !it.returns) {
            return Some(format!("{}\n{asked}", code.trim_end()));
        }
        let is_value = python::is_expression(asked) && ASKS_VALUE.is_match(prose);
        let is_printed = code.contains(&format!("print({asked})"));
        if is_call && asked.starts_with("print(") {
            return Some(format!("{}\n{asked}", code.trim_end()));
        } else if (is_call || is_value) && python::is_expression(asked) && !is_printed {
            return Some(format!("{}\n{}", code.trim_end(), python::printing(asked, answer)));
        }
    }
    // Under "What does this print?", a bare expression prints nothing.
    let wants_value = !code.contains("print") && !prose.to_lowercase().contains("print");
    match python::last_expression(&code).filter(|_| wants_value && !prose.trim().is_empty()) {
        Some(last) => Some(code[..last.start].to_owned() + &python::printing(&code[last], answer)),
        None => Some(code),
    }
}

/// Code that a sentence does not mark as such.
fn unquoted_code<'a>(sentence: &'a str, block: &str) -> Option<&'a str> {
    if let Some((at, end)) = sentence.find("print(").zip(sentence.rfind(')')) {
        let after_colon = sentence[..at].find(": ").map(|colon| colon + 2);
        let mut texts = after_colon.into_iter().chain([at]).filter_map(|it| sentence.get(it..=end));
        return texts.find(|text| python::parses(text));
    }
    let named = NAMES_VALUE.captures(sentence)?;
    let text = named.get(1).or(named.get(2))?.as_str();
    let is_code = text.contains(['(', '[', '+', '*', '/', '%']) || python::mentions(block, text);
    (is_code && python::is_expression(text)).then_some(text)
}
