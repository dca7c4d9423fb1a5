//! Splits source code into tokens, to highlight it and to compare it without its comments.

use std::ops::{ControlFlow, Range};

use serde::Serialize;
use tree_sitter::{Node, ParseOptions, Parser, Tree};

use super::expected::split_extension;

/// The parser reports after about a hundred steps. Far more than real files of this size take.
const MOST_PROGRESS_REPORTS: usize = 20_000;
const MOST_PARSED_BYTES: usize = 512 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Comment,
    String,
    Number,
    Keyword,
    Other,
}

pub struct Token {
    pub span: Range<usize>,
    pub kind: Kind,
}

/// In order. A file in a language that we can't parse is split at white space.
pub fn of(name: &str, text: &str) -> Vec<Token> {
    let Some(tree) = parse(name, text) else {
        let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
        let token =
            |word: &str| Token { span: start(word)..start(word) + word.len(), kind: Kind::Other };
        return text.split_whitespace().map(token).collect();
    };
    // Without recursion: students' code may nest without bound.
    let (mut tokens, mut cursor) = (Vec::new(), tree.walk());
    loop {
        let node = cursor.node();
        let kind = kind_of(node, text);
        if kind == Kind::Other && cursor.goto_first_child() {
            continue;
        }
        if text.get(node.byte_range()).is_some_and(|it| !it.trim().is_empty()) {
            tokens.push(Token { span: node.byte_range(), kind });
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return tokens;
            }
        }
    }
}

fn kind_of(node: Node, text: &str) -> Kind {
    let is_word =
        || text.get(node.byte_range()).is_some_and(|it| it.ends_with(char::is_alphabetic));
    match node.kind() {
        _ if !node.is_named() => {
            if is_word() {
                Kind::Keyword
            } else {
                Kind::Other
            }
        }
        kind if kind.ends_with("comment") => Kind::Comment,
        // A docstring.
        "expression_statement"
            if node.child_count() == 1 && node.child(0).is_some_and(|it| it.kind() == "string") =>
        {
            Kind::Comment
        }
        "string" | "string_literal" | "raw_string_literal" | "template_string"
        | "system_lib_string" | "char_literal" | "character_literal" | "heredoc_body" | "regex"
        | "simple_symbol" => Kind::String,
        "integer" | "float" | "number" | "number_literal" => Kind::Number,
        kind if kind.ends_with("integer_literal") || kind.ends_with("point_literal") => {
            Kind::Number
        }
        "true" | "false" | "none" | "nil" | "null" | "null_literal" | "self" | "this"
        | "primitive_type" | "void_type" | "boolean_type" => Kind::Keyword,
        _ => Kind::Other,
    }
}

fn parse(name: &str, text: &str) -> Option<Tree> {
    let grammar = match split_extension(name).1.to_lowercase().as_str() {
        _ if text.len() > MOST_PARSED_BYTES => return None,
        "py" => tree_sitter_python::LANGUAGE,
        "rb" => tree_sitter_ruby::LANGUAGE,
        "java" => tree_sitter_java::LANGUAGE,
        "c" => tree_sitter_c::LANGUAGE,
        "cc" | "cpp" | "cxx" | "h" | "hpp" => tree_sitter_cpp::LANGUAGE,
        "js" | "mjs" => tree_sitter_javascript::LANGUAGE,
        _ => return None,
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).ok()?;
    let mut reports = 0;
    let mut progress = |_: &_| {
        reports += 1;
        if reports > MOST_PROGRESS_REPORTS {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
    parser.parse_with_options(
        &mut read,
        None,
        Some(ParseOptions::new().progress_callback(&mut progress)),
    )
}
