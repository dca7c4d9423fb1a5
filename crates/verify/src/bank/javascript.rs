//! Reads the literals of JavaScript and TypeScript from their syntax trees, without running them.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use gradeline_text::tree::Style;
use regex::Regex;
use tree_sitter::{Language, Node as Syntax, Parser, Tree};

use super::keys::{Key, Keys};
use super::syntax_tree::children;
use super::tree::{self, MAX_DEPTH, Node, SyntaxError, Value};
use crate::patterns::pattern;

/// A syntax tree takes about fifty times the memory of its text.
const MAX_MEGABYTES: usize = 16;
/// Bytes of the text in a `join`, which is copied once for each item.
const MAX_GLUE: usize = 16;
const NOT_LITERAL: &str = "this is not a plain literal, or a comma or quote is missing";

type Parsed<T> = Result<T, SyntaxError>;

/// The items of every array of snippets in a program.
pub(super) fn entries(text: &str, path: &Path, keys: &Keys) -> Parsed<Vec<Node>> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let language = match extension.to_str() {
        Some("ts" | "mts" | "cts") => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        Some("tsx") => tree_sitter_typescript::LANGUAGE_TSX,
        _ => tree_sitter_javascript::LANGUAGE,
    };
    let (parsed, reader) = (parse(text, &language.into())?, Reader { text, shift: 0 });
    let is_code = |syntax: Syntax| {
        let name = syntax.child_by_field_name("key").and_then(|key| reader.name(key));
        name.is_some_and(|name| keys.means(&name, Key::Code))
    };
    let is_entry = |item: Syntax| children(bare(item)).into_iter().any(is_code);
    let (mut arrays, mut pending) = (Vec::new(), vec![parsed.root_node()]);
    while let Some(syntax) = pending.pop() {
        let inside = children(syntax);
        let holds_entries = || inside.iter().any(|&item| is_code(item) || is_entry(item));
        if syntax.kind() == "array" && holds_entries() {
            arrays.push(reader.node(syntax, 0)?);
        } else if syntax.is_error() && holds_entries() {
            // Passing over it would lose entries without a word.
            return Err(reader.mistake(syntax));
        } else {
            pending.extend(inside.into_iter().rev());
        }
    }
    let all = Node::new(Value::List(arrays), 0..0);
    let mut found = Vec::new();
    tree::collect_lists(all.clone(), &|item| tree::is_snippet(item, keys), &mut found);
    if found.is_empty() {
        // Entries that all lack one key are still worth a message each.
        found = all.list().iter().flat_map(Node::list).cloned().collect();
    }
    found.retain(|item| !text[item.span.clone()].starts_with("..."));
    Ok(found)
}

/// The one value that a part of `text` holds.
pub(super) fn literal(text: &str, part: Range<usize>) -> Parsed<Node> {
    // At the start of a program, braces would be a block.
    let wrapped = format!("[{}\n]", &text[part.clone()]);
    let parsed = parse(&wrapped, &tree_sitter_javascript::LANGUAGE.into())?;
    let reader = Reader { text: &wrapped, shift: part.start.cast_signed() - 1 };
    let mut root = parsed.root_node();
    if root.has_error() {
        let mistake = reader.mistake(root);
        return Err(SyntaxError { offset: mistake.offset.min(part.end), ..mistake });
    }
    for _ in ["program", "statement"] {
        let [only] = children(root)[..] else { return Err(reader.mistake(root)) };
        root = only;
    }
    let node = match children(root)[..] {
        [] => Node::new(Value::NULL, part.start..part.start),
        [only] if root.kind() == "array" => reader.node(only, 0)?,
        _ => return Err(reader.mistake(root)),
    };
    match node.flaw() {
        Some(why) => Err(SyntaxError::new(node.span.start, why)),
        None => Ok(node),
    }
}

fn parse(text: &str, language: &Language) -> Parsed<Tree> {
    let mut parser = Parser::new();
    parser.set_language(language).expect("the grammar is current");
    let parsed = (text.len() <= MAX_MEGABYTES << 20).then(|| parser.parse(text, None));
    let too_large = format!("over {MAX_MEGABYTES} MB, only strict JSON is read; split it up");
    parsed.flatten().ok_or_else(|| SyntaxError::new(0, too_large))
}

/// A child that the parser had to skip, or to make up.
fn broken_part(syntax: Syntax) -> Option<Syntax> {
    syntax.children(&mut syntax.walk()).find(|part| part.is_error() || part.is_missing())
}

/// Without the brackets and casts around it.
fn bare(mut syntax: Syntax) -> Syntax {
    let wrappers = ["parenthesized_expression", "as_expression", "satisfies_expression"];
    while wrappers.contains(&syntax.kind())
        && let Some(&inner) = children(syntax).first()
    {
        syntax = inner;
    }
    syntax
}

struct Reader<'a> {
    text: &'a str,
    /// From a place in `text` to the same place in the file.
    shift: isize,
}

impl Reader<'_> {
    fn node(&self, whole: Syntax, depth: usize) -> Parsed<Node> {
        let syntax = bare(whole);
        let span = self.span(syntax);
        if depth > MAX_DEPTH {
            return Err(SyntaxError::too_deep(span.start));
        }
        let written = &self.text[syntax.byte_range()];
        let value = match syntax.kind() {
            "array" => match broken_part(syntax) {
                Some(broken) if depth == 0 => return Err(self.mistake(broken)),
                Some(_) => Value::unreadable(NOT_LITERAL),
                None => {
                    let items = children(syntax).into_iter().map(|item| self.node(item, depth + 1));
                    Value::List(items.collect::<Parsed<_>>()?)
                }
            },
            "object" => self.object(syntax, depth)?,
            "null" | "undefined" => Value::NULL,
            _ if is_number_or_truth(syntax, written) => Value::Scalar(written.into(), Style::Plain),
            _ => match self.string(syntax, depth) {
                Ok(text) => Value::Scalar(text, Style::Quoted),
                Err(why) => Value::unreadable(why),
            },
        };
        Ok(Node::new(value, span))
    }

    fn object(&self, syntax: Syntax, depth: usize) -> Parsed<Value> {
        if children(syntax).into_iter().chain([syntax]).any(|part| broken_part(part).is_some()) {
            return Ok(Value::unreadable(NOT_LITERAL));
        }
        let mut fields = Vec::new();
        for member in children(syntax) {
            // A shorthand is its own key and value. Methods, spreads and computed keys have no name.
            let [key, value] =
                ["key", "value"].map(|field| member.child_by_field_name(field).unwrap_or(member));
            if let Some(name) = self.name(key) {
                fields.push((Node::string(name, self.span(key)), self.node(value, depth + 1)?));
            }
        }
        Ok(Value::Map(fields))
    }

    fn name(&self, key: Syntax) -> Option<String> {
        match key.kind() {
            "property_identifier" | "shorthand_property_identifier" | "number" => {
                Some(self.text[key.byte_range()].to_owned())
            }
            _ => self.string(key, 0).ok(),
        }
    }

    /// The text of strings, which may be added up, joined or raw.
    fn string(&self, syntax: Syntax, depth: usize) -> Result<String, &'static str> {
        let (mut text, mut pending) = (String::new(), vec![syntax]);
        while let Some(syntax) = pending.pop().map(bare) {
            let field = |name| syntax.child_by_field_name(name).ok_or(NOT_LITERAL);
            match syntax.kind() {
                "call_expression" if depth < MAX_DEPTH => {
                    text += &self.call(field("function")?, field("arguments")?, depth)?;
                }
                _ if syntax.has_error() => return Err(NOT_LITERAL),
                "string" | "template_string" => {
                    let inner = self.inside_quotes(syntax)?;
                    text += &unescaped(inner).ok_or("the string has a bad escape")?;
                }
                "binary_expression" if field("operator")?.kind() == "+" => {
                    pending.extend([field("right")?, field("left")?]);
                }
                _ => return Err(NOT_LITERAL),
            }
        }
        Ok(text)
    }

    /// Works out `String.raw` and `['a', 'b'].join('\n')`, common ways to write several lines.
    fn call(&self, called: Syntax, given: Syntax, depth: usize) -> Result<String, &'static str> {
        let name = &self.text[called.byte_range()];
        if name == "String.raw" && given.kind() == "template_string" {
            return self.inside_quotes(given).map(str::to_owned);
        }
        let list = called.child_by_field_name("object").map(bare);
        let list = list.filter(|list| list.kind() == "array" && name.ends_with(".join"));
        let (Some(list), &[glue]) = (list, &children(given)[..]) else { return Err(NOT_LITERAL) };
        let glue = self.string(glue, depth + 1)?;
        let lines = children(list).into_iter().map(|line| self.string(line, depth + 1));
        let lines: Vec<String> = lines.collect::<Result<_, _>>()?;
        if glue.len() <= MAX_GLUE { Ok(lines.join(&glue)) } else { Err(NOT_LITERAL) }
    }

    fn inside_quotes(&self, string: Syntax) -> Result<&str, &'static str> {
        if children(string).iter().any(|part| part.kind() == "template_substitution") {
            return Err("only JavaScript can fill in `${...}`; write the text out");
        }
        self.text.get(string.start_byte() + 1..string.end_byte() - 1).ok_or(NOT_LITERAL)
    }

    fn span(&self, syntax: Syntax) -> Range<usize> {
        let place = |at: usize| at.saturating_add_signed(self.shift);
        place(syntax.start_byte())..place(syntax.end_byte())
    }

    /// Points at the innermost of the first mistakes in `syntax`.
    fn mistake(&self, mut syntax: Syntax) -> SyntaxError {
        while let Some(inner) = syntax.children(&mut syntax.walk()).find(Syntax::has_error) {
            syntax = inner;
        }
        let message = "a comma, quote or bracket is missing or out of place near here";
        SyntaxError::new(self.span(syntax).start, message)
    }
}

fn is_number_or_truth(syntax: Syntax, written: &str) -> bool {
    let signed = syntax.child_by_field_name("argument").filter(|_| written.starts_with('-'));
    matches!(signed.unwrap_or(syntax).kind(), "number" | "true" | "false")
        || matches!(written, "NaN" | "Infinity" | "-Infinity")
}

static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\\(?:u\{([[:xdigit:]]+)\}|u([[:xdigit:]]{4})|x([[:xdigit:]]{2})|([0-3][0-7]{0,2}|[4-7][0-7]?)|(\r\n|(?s:.)))",
    )
});

/// JavaScript's strings are UTF-16, so two escapes may spell one character.
fn unescaped(written: &str) -> Option<String> {
    let (mut units, mut done) = (Vec::new(), 0);
    for escape in ESCAPE.captures_iter(written) {
        units.extend(written[done..escape.get_match().start()].encode_utf16());
        done = escape.get_match().end();
        let (group, found) = (1..).zip(escape.iter().skip(1)).find_map(|(n, it)| Some((n, it?)))?;
        let text = match (group, found.as_str()) {
            (1..=4, digits) => {
                let code = u32::from_str_radix(digits, if group == 4 { 8 } else { 16 }).ok()?;
                match u16::try_from(code) {
                    Ok(unit) => units.push(unit),
                    Err(_) => units.extend(&*char::from_u32(code)?.encode_utf16(&mut [0; 2])),
                }
                continue;
            }
            (_, "u" | "x") => return None,
            (_, "n") => "\n",
            (_, "t") => "\t",
            (_, "r") => "\r",
            (_, "b") => "\u{8}",
            (_, "f") => "\u{c}",
            (_, "v") => "\u{b}",
            (_, "\r\n" | "\r" | "\n" | "\u{2028}" | "\u{2029}") => "",
            (_, other) => other,
        };
        units.extend(text.encode_utf16());
    }
    units.extend(written[done..].encode_utf16());
    String::from_utf16(&units).ok()
}
