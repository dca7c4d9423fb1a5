//! Reads `call`, and what it should give: `returns` or `raises`.

use gradeline_console::language::Language;
use gradeline_text::yaml::{self, Fields, Node, Problem, Reader, Style};

use crate::value::syntax::Parsed;
use crate::value::{Value, literal};

/// What a call should give.
#[derive(Debug, Clone)]
pub enum Wanted {
    Value {
        value: Value,
        /// What else the YAML may have meant: its quotes may have been meant as the language's.
        or_else: Option<Value>,
    },
    /// The name of a class, without its package or module.
    Exception(String),
}

/// `language` is `None` where the entry's name does not tell it.
pub(super) fn source(
    reader: &mut Reader,
    node: &Node,
    language: Option<Language>,
) -> Option<String> {
    let source = reader.word(node)?;
    if let Some(language) = language {
        reader.parsed(node, |text| {
            let indent = text.len() - text.trim_start().len();
            let moved =
                |it: Problem| Problem { span: it.span.start + indent..it.span.end + indent, ..it };
            Parsed::new(&source, language).map_err(|problem| vec![moved(problem)])
        });
    }
    Some(source)
}

pub(super) fn wanted(
    reader: &mut Reader,
    fields: &Fields,
    language: Option<Language>,
) -> Option<Wanted> {
    let (name, key) = ["returns", "raises"].iter().find_map(|it| Some((it, fields.key(it)?)))?;
    let mut refuse = |key: &Node, message: String, help: &str| {
        reader.note(Problem::new(key.span.clone(), message).help(help));
        None
    };
    if fields.get("call").is_none() && !fields.has_unknown_key {
        return refuse(key, format!("`{name}` needs a `call`"), "add one, such as `call: area(3)`");
    }
    if let Some(raises) = fields.key("raises").filter(|_| *name == "returns") {
        let message = "`raises` can't stand beside `returns`".to_owned();
        return refuse(raises, message, "make two tests of them");
    }
    if fields.get("exit").and_then(Node::text).is_some_and(|it| it.trim() == "waiting") {
        let message = format!("`{name}` can't stand beside `exit: waiting`");
        return refuse(key, message, "a call that is still asking for input has given nothing");
    }
    match fields.get("returns") {
        Some(node) => returns(reader, node, language.unwrap_or(Language::Python)),
        None => {
            let expected = "the name of an exception's class, such as `ValueError`";
            reader.scalar(fields.get("raises")?, expected, |text| {
                let is_name = |it: char| it.is_alphanumeric() || "_.:$".contains(it);
                let class = text.rsplit(['.', ':', '$']).next().filter(|it| !it.is_empty())?;
                text.chars().all(is_name).then(|| Wanted::Exception(class.to_owned()))
            })
        }
    }
}

fn returns(reader: &mut Reader, node: &Node, language: Language) -> Option<Wanted> {
    let (written, is_quoted) = match &node.value {
        _ if node.is_null() => ("null".to_owned(), false),
        yaml::Value::Scalar(text, style) => (text.clone(), *style == Style::Quoted),
        _ => (as_source(node, language), false),
    };
    let text = Value::Text(written.clone());
    let (value, or_else) = match literal::parse(&written, language) {
        Some(value @ (Value::Int(_) | Value::Float(_) | Value::Bool(_) | Value::Nothing)) => {
            (value, is_quoted.then_some(text))
        }
        Some(value) => (value, None),
        // With a bracket or a quote in front, it is more likely a literal with a typo.
        None if is_quoted && !looks_like_code(&written) => {
            (text, (written.chars().count() == 1).then_some(Value::Char(written)))
        }
        None => {
            let problem =
                Problem::new(node.span.clone(), format!("this is no {language:?} literal"));
            reader.note(problem.help(
                "write a number, a list and so on as in a program; put text in two pairs of \
                 quotes, as '\"text\"'. To check anything else, use `assert`",
            ));
            return None;
        }
    };
    Some(Wanted::Value { value, or_else })
}

fn looks_like_code(text: &str) -> bool {
    let after_name = text.trim_start_matches(|it: char| it.is_alphanumeric() || "_.".contains(it));
    text.starts_with(['[', '{', '"', '\'']) || after_name.starts_with('(')
}

/// The source that YAML took for a list or map of its own.
fn as_source(node: &Node, language: Language) -> String {
    let inner = |node: &Node| as_source(node, language);
    match &node.value {
        yaml::Value::Scalar(text, Style::Plain) => text.clone(),
        yaml::Value::Scalar(text, _) => Value::Text(text.clone()).source(language),
        yaml::Value::List(items) => {
            format!("[{}]", items.iter().map(inner).collect::<Vec<_>>().join(", "))
        }
        yaml::Value::Map(entries) => {
            // YAML reads the items of `{1, 2}` as keys with no values.
            let has_value = |value: &Node| !value.is_null() || value.text() == Some("null");
            let is_java_map =
                language == Language::Java && entries.iter().any(|it| has_value(&it.1));
            let entry = |(key, value): &(Node, Node)| match (has_value(value), is_java_map) {
                (false, _) => inner(key),
                (true, false) => format!("{}: {}", inner(key), inner(value)),
                (true, true) => format!("{}, {}", inner(key), inner(value)),
            };
            let entries = entries.iter().map(entry).collect::<Vec<_>>().join(", ");
            if is_java_map { format!("Map.of({entries})") } else { format!("{{{entries}}}") }
        }
    }
}
