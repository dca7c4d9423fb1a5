//! Makes snippets of the rows of a table, and of the mappings in a data file.

use gradeline_text::tree::Style;

use super::entry::{Entry, Snippet};
use super::import::listed;
use super::keys::{self, Key, Keys, Rank};
use super::question::options::{self, Options, Reading};
use super::question::rich::{self, Piece, Rich};
use super::question::{self, Aim, Answer, Draft, Form, Question, Refusal};
use super::slot::{Slot, Spelling};
use super::source::{Format, Source};
use super::tree::{Node, Value};
use super::{json, table};

/// With no `spelling`, the file is not one that we rewrite.
pub(super) fn entries(
    nodes: &[Node],
    spelling: Option<Spelling>,
    source: &Source,
    keys: &Keys,
) -> Vec<Entry> {
    let records: Vec<_> = nodes.iter().map(|node| Record::new(node, source, keys)).collect();
    let readings = options::readings(records.iter().filter_map(|record| record.options.as_ref()));
    let entry = |(record, position): (&Record, _)| record.entry(position, spelling, &readings);
    records.iter().zip(1..).map(entry).collect()
}

struct Field<'a> {
    key: Key,
    rank: Rank,
    name: &'a str,
    node: &'a Node,
}

struct Record<'a> {
    node: &'a Node,
    known: Vec<Field<'a>>,
    options: Option<Options>,
    source: &'a Source,
}

impl<'a> Record<'a> {
    fn new(node: &'a Node, source: &'a Source, keys: &Keys) -> Self {
        let known = node.fields().filter_map(|(name, node)| {
            keys.meaning(name).map(|(key, rank)| Field { key, rank, name, node })
        });
        let record = Self { node, known: known.collect(), options: None, source };
        let text = |node: &Node| match &node.value {
            // JSON has no other way to write Python's booleans without quotes.
            Value::Scalar(word, Style::Plain)
                if source.format() != Format::Yaml && matches!(word.as_str(), "true" | "false") =>
            {
                Some(question::literal(node))
            }
            _ => record.text_of(Key::Options, node).ok().flatten(),
        };
        Self { options: Options::of(node, keys, &text), ..record }
    }

    fn entry(&self, position: usize, spelling: Option<Spelling>, readings: &[Reading]) -> Entry {
        let written_id = self.label(Key::Id).ok().flatten();
        let has_id = written_id.is_some();
        let id = written_id.unwrap_or_else(|| position.to_string());
        let line = match self.source.format() {
            Format::Workbook => self.node.span.start,
            _ => self.source.line(self.node.span.start),
        };
        // `skip` may also hold the reason.
        let skip = self.label(Key::Skip).ok().flatten().is_some_and(|v| truth(&v) != Some(false));
        let read = match self.node.flaw() {
            None if self.node.is_map() => self.snippet(readings),
            flaw => {
                let no_keys =
                    "an entry needs the keys `code` and `output`, and this one has no keys";
                Err(flaw.unwrap_or(no_keys).to_owned().into())
            }
        };
        let output = self.best(Key::Output).ok().flatten();
        // A lone letter may be the key to options that we did not find.
        let is_output = |field: &&Field| {
            let is_letter = field.node.text().and_then(options::letter).is_some();
            let may_be_key = !keys::is_for_output(field.name) || self.options.is_some();
            read.as_ref().is_ok_and(|it| it.question.is_none()) && !(is_letter && may_be_key)
        };
        let slot = output.filter(is_output).and_then(|field| Slot::of(field.node, spelling?));
        let has = |key| self.all(key).next().is_some();
        let is_marked = |options: &Options| options.has_ticks() || has(Key::Correct);
        let is_meant =
            has(Key::Code) && (has(Key::Output) || self.options.as_ref().is_some_and(is_marked));
        Entry { has_id, is_meant, slot, ..Entry::new(read, id, line, skip) }
    }

    fn snippet(&self, readings: &[Reading]) -> Result<Snippet, Refusal> {
        let lower = |key| self.label(key).map(|label| label.map(|text| text.to_lowercase()));
        let mut snippet = self.code_and_output(readings)?;
        if snippet.question.as_ref().is_none_or(|question| !question.has_options()) {
            snippet.distractors = self.distractors()?;
        }
        snippet.is_error |= self.is_error()?;
        (snippet.tier, snippet.difficulty) = (lower(Key::Tier)?, lower(Key::Difficulty)?);
        (snippet.topic, snippet.python) = (self.label(Key::Topic)?, self.label(Key::Python)?);
        snippet.explanation = self.label(Key::Explanation)?;
        if matches!(self.source.format(), Format::Table | Format::Workbook) {
            table::restore_booleans(&mut snippet);
        }
        Ok(snippet)
    }

    fn code_and_output(&self, readings: &[Reading]) -> Result<Snippet, Refusal> {
        let code = self.text(Key::Code)?.filter(|code| !code.trim().is_empty());
        let prose = self.prose();
        let (code, prose) = match (code, prose) {
            (None, Some(prose)) => (prose, None),
            (code, prose) => (code.ok_or_else(|| missing(Key::Code))?, prose),
        };
        let is_output = self.best(Key::Output)?.is_some_and(|it| keys::is_for_output(it.name));
        let mut draft = Draft { form: Form::Typed, ..Draft::default() };
        match self.options.as_ref().map(|options| (options, options.clone().with_marks(readings))) {
            Some((_, Some(marks))) => {
                (draft.form, (draft.answers, draft.other_key)) = (Form::Choice, marks);
            }
            Some((options, None)) if !is_output => return Err(options.why_unmarked().into()),
            _ => draft.answers.push(Answer::new(self.answer(&code)?, true)),
        }
        let has_numbers = self.allow_for_numbers(&mut draft.answers);
        let marked = draft.answers.iter().find(|answer| answer.is_marked);
        let output = marked.map(|answer| answer.text.clone()).unwrap_or_default();
        let stdin = self.text(Key::Stdin).map(|stdin| stdin.filter(|text| !text.is_empty()));
        let call = self.call(&code, &output);
        let stdin = if call.is_some() { None } else { stdin? };
        let is_mixed = call.is_none() && self.has_prose(&code);
        let plain =
            Snippet { code: call.clone().unwrap_or(code), output, stdin, ..Snippet::default() };
        if draft.form == Form::Typed && call.is_some() {
            let (form, answers) = (Form::Value, draft.answers);
            let question = Question { form, answers, doubts_code: true, ..Question::default() };
            return Ok(Snippet { question: Some(question), ..plain });
        }
        let is_plain = draft.form == Form::Typed && !is_mixed && !has_numbers;
        if is_plain && (is_output || prose.is_none()) {
            return Ok(plain);
        }
        draft.text = prose.as_deref().map(Rich::of).unwrap_or_default();
        if !is_mixed {
            draft.text.0.push(Piece::Code { language: "python".into(), text: plain.code.clone() });
        } else if let Some(listed) = listed_within(&plain.code, &plain.output, draft.form) {
            draft = listed;
        } else {
            draft.text.0.extend(Rich::of(&plain.code).0);
            draft.answers.iter_mut().for_each(|it| it.text = rich::answer(&it.text));
        }
        let read = draft.snippet()?;
        let asks_output = read.question.as_ref().is_some_and(|it| it.aim == Aim::Output);
        if is_plain && asks_output && read.code == plain.code {
            return Ok(plain);
        }
        Ok(Snippet { stdin: plain.stdin.or(read.stdin), ..read })
    }

    /// The sentences that stand beside the code, under a key of their own.
    fn prose(&self) -> Option<String> {
        let mut others = self.all(Key::Code).filter(|field| keys::is_for_prose(field.name));
        let code = self.best(Key::Code).ok()??.rank;
        let text = others.find(|field| field.rank != code)?.node.text()?;
        (!text.trim().is_empty()).then(|| text.replace("\r\n", "\n"))
    }

    fn has_prose(&self, code: &str) -> bool {
        let is_under = |field: &Field| {
            keys::is_for_prose(field.name)
                && field.node.text().is_some_and(|it| it.replace("\r\n", "\n") == code)
        };
        let may_have = self.all(Key::Code).any(is_under)
            || self.options.is_some() && !self.is_under_code()
            || code.contains("```")
            || code.contains("</pre>");
        may_have && !question::is_only_code(code)
    }

    /// Whether the bank's own name for the text says that it is a program.
    fn is_under_code(&self) -> bool {
        self.all(Key::Code).any(|field| keys::plain(field.name).contains("code"))
    }

    /// A function's result may be stored as a list or a mapping.
    fn answer(&self, code: &str) -> Result<String, String> {
        let field = self.best(Key::Output)?.filter(|field| field.node.flaw().is_none());
        match (self.text(Key::Output), field) {
            (Ok(Some(text)), _) => Ok(text),
            (_, Some(field)) if self.call(code, "?").is_some() => Ok(question::literal(field.node)),
            (text, _) => text?.ok_or_else(|| missing(Key::Output)),
        }
    }

    /// With no output stored, code that only defines a function is right as it stands.
    fn call(&self, code: &str, output: &str) -> Option<String> {
        if output.is_empty() || !code.contains("def ") {
            return None;
        }
        let is_input =
            |name| ["input", "inputs", "args", "arguments", "call"].contains(&&*keys::plain(name));
        let (_, input) = self.node.fields().find(|(name, _)| is_input(name))?;
        question::with_call(code, input, output).filter(|_| input.flaw().is_none())
    }

    /// A workbook stores `3.0` as the number 3. Returns whether any answer is such a number.
    fn allow_for_numbers(&self, answers: &mut [Answer]) -> bool {
        let is_number = |text: &str| {
            let is_it = |node: &Node| matches!(&node.value, Value::Scalar(own, Style::Plain) if own == text);
            self.source.format() == Format::Workbook && self.node.fields().any(|(_, it)| is_it(it))
        };
        for answer in answers.iter_mut().filter(|answer| is_number(&answer.text)) {
            // A spreadsheet keeps 15 digits.
            let around =
                |number: f64| (number - number.abs() * 1e-14, number + number.abs() * 1e-14);
            answer.range = answer.text.parse().ok().map(around);
        }
        answers.iter().any(|answer| answer.range.is_some())
    }

    fn all(&self, key: Key) -> impl Iterator<Item = &Field<'a>> {
        self.known.iter().filter(move |field| field.key == key)
    }

    fn best(&self, key: Key) -> Result<Option<&Field<'a>>, String> {
        let Some(best) = self.all(key).min_by_key(|field| field.rank) else { return Ok(None) };
        if self.all(key).filter(|field| field.rank == best.rank).count() > 1 {
            return Err(format!("`{}` is given twice", key.name()));
        }
        Ok(Some(best))
    }

    fn text(&self, key: Key) -> Result<Option<String>, String> {
        let Some(field) = self.best(key)? else { return Ok(None) };
        match self.text_of(key, field.node) {
            Err(_) if field.rank.is_guess() && !matches!(key, Key::Code | Key::Output) => Ok(None),
            text => text,
        }
    }

    fn text_of(&self, key: Key, node: &Node) -> Result<Option<String>, String> {
        // In YAML, a list or mapping in brackets may be meant as text.
        let written = self.source.text().get(node.extent.clone()).unwrap_or_default();
        let is_bracketed = self.source.format() == Format::Yaml && written.starts_with(['[', '{']);
        let text = match &node.value {
            Value::Scalar(_, Style::Null) => return Ok(None),
            Value::Scalar(why, Style::Unreadable) => {
                return Err(format!("`{}`: {why}", key.name()));
            }
            Value::Scalar(text, _) => text,
            _ if key != Key::Code && is_bracketed => written,
            _ => return Err(format!("`{}` must be text, not a list or mapping", key.name())),
        };
        Ok(Some(text.replace("\r\n", "\n")))
    }

    /// A value in which surrounding space means nothing, and emptiness means absence.
    fn label(&self, key: Key) -> Result<Option<String>, String> {
        let text = self.text(key)?.map(|text| text.trim().to_owned());
        Ok(text.filter(|text| !matches!(text.as_str(), "" | "~" | "null")))
    }

    fn is_error(&self) -> Result<bool, String> {
        let Some(word) = self.label(Key::IsError)? else { return Ok(false) };
        let is_guess = self.best(Key::IsError)?.is_some_and(|field| field.rank.is_guess());
        truth(&word)
            .or(is_guess.then_some(false))
            .ok_or_else(|| format!("`is_error` must be true or false, not `{word}`"))
    }

    fn distractors(&self) -> Result<Vec<String>, String> {
        let mut found = Vec::new();
        let is_alone = self.all(Key::Distractors).count() == 1;
        for field in self.all(Key::Distractors) {
            if let Value::List(items) = &field.node.value {
                for item in items {
                    found.extend(self.text_of(Key::Distractors, item)?);
                }
            } else if let Some(text) = self.text_of(Key::Distractors, field.node)? {
                match text.as_str() {
                    "" => {}
                    cell if is_alone => found.extend(split_distractors(cell)),
                    _ => found.push(text),
                }
            }
        }
        Ok(found)
    }
}

/// A question whose text ends in its options, where the answer is a letter.
fn listed_within(text: &str, key: &str, form: Form) -> Option<Draft> {
    options::letter(key).filter(|_| form == Form::Typed)?;
    let mut found = listed::read(&format!("{text}\nAnswer: {key}"), true);
    found.pop().filter(|_| found.is_empty()).map(|listed| listed.draft)
}

/// Several distractors in one cell: a list of quoted strings, or parted by `|` or by line breaks.
fn split_distractors(cell: &str) -> Vec<String> {
    if let Some(Ok(list)) = cell.trim_start().starts_with('[').then(|| json::parse(cell)) {
        let is_quoted = |item: &Node| cell[item.span.clone()].starts_with(['"', '\'']);
        if !list.list().is_empty() && list.list().iter().all(is_quoted) {
            return list.list().iter().filter_map(Node::text).map(str::to_owned).collect();
        }
    }
    split_cell(cell)
}

pub(super) fn split_cell(cell: &str) -> Vec<String> {
    let parts = cell.split(if cell.contains('|') { '|' } else { '\n' });
    parts.map(str::trim).filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

fn missing(key: Key) -> String {
    let name = key.name();
    format!("the entry has no `{name}`; if it goes by another name, pass --key {name}=NAME")
}

/// Reads a boolean as people and spreadsheets, in a few languages, write one.
pub(super) fn truth(word: &str) -> Option<bool> {
    match word.to_lowercase().as_str() {
        "true" | "t" | "yes" | "y" | "1" | "x" | "on" => Some(true),
        "wahr" | "vrai" | "verdadero" | "verdadeiro" | "vero" | "waar" => Some(true),
        "false" | "f" | "no" | "n" | "0" | "off" => Some(false),
        "falsch" | "faux" | "falso" | "onwaar" => Some(false),
        _ => None,
    }
}
