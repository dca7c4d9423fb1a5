//! Reads the literals of JavaScript and TypeScript without running them. JSON is such a literal.

use std::ops::Range;

use super::keys::{Key, Keys};
use super::lexer::{Lexer, Token};
use super::slot::Style;
use super::tree::{self, MAX_DEPTH, Node, SyntaxError, Value};

/// Bytes of the text in a `join`, which is copied once for each item.
const MAX_GLUE: usize = 16;

type Parsed<T> = Result<T, SyntaxError>;

/// The items of every array of snippets in a program.
pub(super) fn entries(text: &str, keys: &Keys) -> Parsed<Vec<Node>> {
    let mut parser = Parser::new(text, 0, Dialect::Program)?;
    let mut arrays = Vec::new();
    while parser.token != Token::End {
        if parser.eat('[')? {
            let start = parser.previous_end - 1;
            if matches!(parser.token, Token::Mark('{' | '.')) || parser.starts_list_item() {
                let list = parser.list(start, 1)?;
                arrays.push(Node::fixed(list, start..parser.previous_end));
            }
        } else {
            parser.advance()?;
        }
    }
    let all = Node::fixed(Value::List(arrays), 0..0);
    let mut found = Vec::new();
    tree::collect_lists(all.clone(), &|item| item.is_snippet(keys), &mut found);
    if found.is_empty() {
        // Entries that all lack one key are still worth a message each.
        tree::collect_lists(all, &|item| item.has(Key::Code, keys), &mut found);
    }
    found.retain(|item| !text[item.span.clone()].starts_with("..."));
    Ok(found)
}

pub(super) fn json(text: &str) -> Parsed<Node> {
    json_from(text, 0)
}

/// A value for each line. A broken line costs only itself.
pub(super) fn json_lines(text: &str) -> Vec<Node> {
    let mut end = 0;
    let values = text.split_inclusive('\n').filter_map(|line| {
        let start = end;
        end += line.len();
        let broken = |error: SyntaxError| Node::fixed(Value::Unreadable(error.message), start..end);
        let is_aside = line.trim().is_empty() || line.starts_with('#') || line.starts_with("//");
        (!is_aside).then(|| json_from(&text[..end], start).unwrap_or_else(broken))
    });
    values.collect()
}

fn json_from(text: &str, start: usize) -> Parsed<Node> {
    let mut parser = Parser::new(text, start, Dialect::Json)?;
    if parser.token == Token::End {
        return Ok(Node::fixed(Value::Null, start..start));
    }
    let node = parser.value(0)?;
    if parser.token == Token::End { Ok(node) } else { Err(parser.expected("nothing more")) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    /// Anything but a literal is an error.
    Json,
    /// Anything but a literal is passed over, as an unreadable value.
    Program,
}

struct Parser<'a> {
    text: &'a str,
    dialect: Dialect,
    lexer: Lexer<'a>,
    token: Token<'a>,
    span: Range<usize>,
    previous_end: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, start: usize, dialect: Dialect) -> Parsed<Self> {
        let mut lexer = Lexer::new(text, start);
        let (token, span) = lexer.next()?;
        Ok(Self { text, dialect, lexer, token, span, previous_end: start })
    }

    fn advance(&mut self) -> Parsed<Token<'a>> {
        let (token, span) = self.lexer.next()?;
        self.previous_end = std::mem::replace(&mut self.span, span).end;
        Ok(std::mem::replace(&mut self.token, token))
    }

    fn eat(&mut self, mark: char) -> Parsed<bool> {
        self.eat_all(&[Token::Mark(mark)])
    }

    /// Passes over these tokens if all of them come next.
    fn eat_all(&mut self, tokens: &[Token]) -> Parsed<bool> {
        let mut ahead = self.lexer.clone();
        let found = self.token == tokens[0]
            && tokens[1..].iter().all(|token| ahead.next().is_ok_and(|(next, _)| next == *token));
        for _ in tokens.iter().filter(|_| found) {
            self.advance()?;
        }
        Ok(found)
    }

    /// One token and a comma come next, as in an array that starts with a stray value.
    fn starts_list_item(&self) -> bool {
        matches!(self.token, Token::Word(_) | Token::Text(_))
            && self.lexer.clone().next().is_ok_and(|(next, _)| next == Token::Mark(','))
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let found = match self.token {
            Token::End => "the end".to_owned(),
            Token::Mark('"' | '\'') => "a string that is not closed on its line".to_owned(),
            _ => format!("`{:.30}`", &self.text[self.span.clone()]),
        };
        SyntaxError::new(self.span.start, format!("expected {what} here, but found {found}"))
    }

    fn value(&mut self, depth: usize) -> Parsed<Node> {
        let start = self.span.start;
        if depth > MAX_DEPTH {
            return Err(SyntaxError::too_deep(start));
        }
        let mut value = self.operand(depth)?;
        if self.dialect == Dialect::Program {
            while matches!(value, Value::Text(_)) && self.is_quoted(start) && self.eat('+')? {
                value = match (value, self.operand(depth)?) {
                    (Value::Text(left), Value::Text(right)) => Value::Text(left + &right),
                    _ => computed(),
                };
            }
        }
        let span = start..self.previous_end.max(start);
        let is_cast = matches!(self.token, Token::Word("as" | "satisfies"));
        let starts_next_entry = matches!((&value, &self.token), (Value::Map(_), Token::Mark('{')));
        if self.dialect == Dialect::Program && !starts_next_entry && self.skip_code()? && !is_cast {
            return Ok(Node::fixed(computed(), start..self.previous_end));
        }
        let quote = self.text[span.clone()].chars().next_back().filter(|c| "'`".contains(*c));
        Ok(Node { value, span, style: Style::Literal { quote: quote.unwrap_or('"') } })
    }

    fn is_quoted(&self, start: usize) -> bool {
        self.text[start..].starts_with(['"', '\'', '`'])
    }

    fn operand(&mut self, depth: usize) -> Parsed<Value> {
        let start = self.span.start;
        if self.eat('[')? {
            let list = self.list(start, depth + 1)?;
            return self.joined(list);
        }
        if self.eat('{')? {
            return self.map(start, depth + 1);
        }
        let is_raw =
            self.eat_all(&[Token::Word("String"), Token::Mark('.'), Token::Word("raw")])?;
        self.eat('-')?;
        let spelling = &self.text[self.span.clone()];
        let value = match &mut self.token {
            Token::Text(_) | Token::Opaque(_) if is_raw && !spelling.contains("${") => {
                Value::Text(spelling[1..spelling.len() - 1].to_owned())
            }
            Token::Text(text) => Value::Text(std::mem::take(text)),
            Token::Opaque(why) => Value::Unreadable((*why).to_owned()),
            Token::Word("null" | "undefined") => Value::Null,
            Token::Word(word) if is_literal_word(word) => return self.number(start),
            _ if self.dialect == Dialect::Program => return Ok(computed()),
            _ => return Err(self.expected("a value")),
        };
        self.advance()?;
        Ok(value)
    }

    /// A number or boolean, as typed.
    fn number(&mut self, start: usize) -> Parsed<Value> {
        let may_have_exponent = self.text[self.span.clone()].ends_with(['e', 'E']);
        self.advance()?;
        if may_have_exponent && (self.eat('-')? || self.eat('+')?) {
            self.advance()?;
        }
        Ok(Value::Text(self.text[start..self.previous_end].to_owned()))
    }

    /// Works out `['a', 'b'].join('\n')`, a common way to write several lines.
    fn joined(&mut self, list: Value) -> Parsed<Value> {
        if !self.eat_all(&[Token::Mark('.'), Token::Word("join"), Token::Mark('(')])? {
            return Ok(list);
        }
        let glue = if let Token::Text(_) = self.token { self.advance()? } else { Token::End };
        let mut is_plain = true;
        while self.skip_code()? || self.eat(',')? {
            is_plain = false;
        }
        is_plain &= self.eat(')')?;
        is_plain &= matches!(&glue, Token::Text(glue) if glue.len() <= MAX_GLUE);
        let (Value::List(items), Token::Text(glue), true) = (list, glue, is_plain) else {
            return Ok(computed());
        };
        let lines: Option<Vec<&str>> = items.iter().map(Node::text).collect();
        Ok(lines.map_or_else(computed, |lines| Value::Text(lines.join(&glue))))
    }

    fn list(&mut self, start: usize, depth: usize) -> Parsed<Value> {
        let mut items = Vec::new();
        while !self.closes(start, ']')? {
            items.push(self.value(depth)?);
            self.separator(']')?;
        }
        Ok(Value::List(items))
    }

    fn map(&mut self, start: usize, depth: usize) -> Parsed<Value> {
        let mut fields = Vec::new();
        while !self.closes(start, '}')? {
            let at = self.span.clone();
            let name = match &self.token {
                Token::Text(name) => Some(name.clone()),
                Token::Word(name) => Some((*name).to_owned()),
                _ => None,
            };
            if name.is_some() {
                self.advance()?;
            }
            match name {
                Some(name) if self.eat(':')? => fields.push((name, self.value(depth)?)),
                _ if self.dialect == Dialect::Json => return Err(self.expected("`\"key\": value`")),
                // A shorthand, a method, a spread or a computed key.
                name => {
                    self.skip_code()?;
                    fields.extend(name.map(|name| (name, Node::fixed(computed(), at))));
                }
            }
            self.separator('}')?;
        }
        Ok(Value::Map(fields))
    }

    fn closes(&mut self, start: usize, closer: char) -> Parsed<bool> {
        while self.eat(',')? {}
        if self.token == Token::End {
            return Err(SyntaxError::new(start, format!("the `{closer}` for this is missing")));
        }
        self.eat(closer)
    }

    fn separator(&self, closer: char) -> Parsed<()> {
        match self.token {
            Token::Mark(mark) if mark == ',' || mark == closer => Ok(()),
            Token::End => Ok(()),
            _ => Err(self.expected(&format!("`,` or `{closer}`"))),
        }
    }

    /// Passes over code up to the next comma or closing bracket, and says if there was any.
    fn skip_code(&mut self) -> Parsed<bool> {
        let (mut open, start) = (0_usize, self.span.start);
        loop {
            match self.token {
                Token::Mark(',' | ')' | ']' | '}') if open == 0 => break,
                Token::End => break,
                Token::Mark('(' | '[' | '{') => open += 1,
                Token::Mark(')' | ']' | '}') => open -= 1,
                _ => {}
            }
            self.advance()?;
        }
        Ok(self.span.start > start)
    }
}

fn is_literal_word(word: &str) -> bool {
    matches!(word, "true" | "false" | "NaN" | "Infinity")
        || word.starts_with(|c: char| c.is_ascii_digit())
}

fn computed() -> Value {
    Value::Unreadable("this is not a plain literal, or a comma or quote is missing".into())
}
