//! Splits JavaScript into just enough tokens to find its literals.

use std::ops::Range;

use super::tree::{MAX_DEPTH, SyntaxError};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A string in any of the three quotes, with its escapes resolved.
    Text(String),
    /// A template with a `${}` in it, a string with a bad escape, or a regular expression.
    Opaque(&'static str),
    /// A name, keyword or number.
    Word(&'a str),
    Mark(char),
    End,
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// A `/` here would divide, rather than start a regular expression.
    after_operand: bool,
    /// How many templates we are inside.
    depth: usize,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str, at: usize) -> Self {
        Self { text, at, after_operand: false, depth: 0 }
    }

    pub(super) fn next(&mut self) -> Result<(Token<'a>, Range<usize>), SyntaxError> {
        self.skip_space()?;
        let start = self.at;
        let token = match self.bump() {
            None => Token::End,
            // A lone quote is no string: it may stand in JSX text.
            Some(quote @ ('"' | '\'')) => self.string(quote)?.unwrap_or_else(|| {
                self.at = start + 1;
                Token::Mark(quote)
            }),
            Some('`') => {
                self.string('`')?.ok_or(SyntaxError::new(start, "this ` is not closed"))?
            }
            Some('/') if !self.after_operand => self.regex().unwrap_or(Token::Mark('/')),
            Some(first) if is_word(first) => {
                let in_number = |c| first.is_ascii_digit() && c == '.';
                self.skip_while(|c| is_word(c) || in_number(c));
                Token::Word(&self.text[start..self.at])
            }
            Some(mark) => Token::Mark(mark),
        };
        self.after_operand = match token {
            Token::Mark(mark) => matches!(mark, ')' | ']' | '}' | '<'),
            Token::Word(word) => !matches!(word, "return" | "typeof" | "case" | "in" | "of"),
            _ => true,
        };
        Ok((token, start..self.at))
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn bump(&mut self) -> Option<char> {
        let character = self.rest().chars().next()?;
        self.at += character.len_utf8();
        Some(character)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    fn skip_while(&mut self, wanted: impl Fn(char) -> bool) {
        self.at = self.text.len() - self.rest().trim_start_matches(wanted).len();
    }

    fn skip_space(&mut self) -> Result<(), SyntaxError> {
        loop {
            self.skip_while(|c| c.is_whitespace() || c == '\u{feff}');
            if self.eat("//") || (self.at == 0 && self.eat("#!")) {
                self.skip_while(|c| c != '\n');
            } else if self.eat("/*") {
                let unclosed = SyntaxError::new(self.at, "this comment is not closed");
                self.at += self.rest().find("*/").ok_or(unclosed)? + 2;
            } else {
                return Ok(());
            }
        }
    }

    /// The rest of a string, or `None` if it is not closed.
    fn string(&mut self, quote: char) -> Result<Option<Token<'a>>, SyntaxError> {
        let (mut text, mut flaw) = (String::new(), None);
        loop {
            let plain = self.at;
            self.skip_while(|c| c != quote && !matches!(c, '\\' | '\n' | '$'));
            text.push_str(&self.text[plain..self.at]);
            match self.bump() {
                None => return Ok(None),
                Some('\n') if quote != '`' => return Ok(None),
                Some('\\') => {
                    if self.escape(&mut text).is_none() {
                        flaw = Some("the string has a bad escape");
                    }
                }
                Some('$') if quote == '`' && self.eat("{") => {
                    self.substitution()?;
                    flaw = Some("only JavaScript can fill in `${...}`; write the text out");
                }
                Some(end) if end == quote => {
                    return Ok(Some(flaw.map_or(Token::Text(text), Token::Opaque)));
                }
                Some(other) => text.push(other),
            }
        }
    }

    fn escape(&mut self, text: &mut String) -> Option<()> {
        let character = match self.bump()? {
            'n' => '\n',
            't' => '\t',
            'r' => '\r',
            'b' => '\u{8}',
            'f' => '\u{c}',
            'v' => '\u{b}',
            'x' => char::from_u32(self.hex(2)?)?,
            'u' => self.unicode()?,
            first @ '0'..='7' => {
                let start = self.at - 1;
                let more = self.rest().bytes().take(if first <= '3' { 2 } else { 1 });
                self.at += more.take_while(|digit| (b'0'..=b'7').contains(digit)).count();
                char::from(u8::from_str_radix(&self.text[start..self.at], 8).ok()?)
            }
            '\r' => {
                self.eat("\n");
                return Some(());
            }
            '\n' | '\u{2028}' | '\u{2029}' => return Some(()),
            other => other,
        };
        text.push(character);
        Some(())
    }

    fn unicode(&mut self) -> Option<char> {
        if self.eat("{") {
            let code = self.hex(self.rest().bytes().take_while(u8::is_ascii_hexdigit).count())?;
            return char::from_u32(code).filter(|_| self.eat("}"));
        }
        let first = self.hex(4)?;
        char::from_u32(first).or_else(|| {
            let second = self.eat("\\u").then(|| self.hex(4))??;
            char::decode_utf16([first as u16, second as u16]).next()?.ok()
        })
    }

    fn hex(&mut self, length: usize) -> Option<u32> {
        let digits = self.rest().get(..length).filter(|digits| !digits.starts_with('+'))?;
        let number = u32::from_str_radix(digits, 16).ok()?;
        self.at += length;
        Some(number)
    }

    /// Passes over the code in a template's `${}`.
    fn substitution(&mut self) -> Result<(), SyntaxError> {
        if self.depth == MAX_DEPTH {
            return Err(SyntaxError::too_deep(self.at));
        }
        self.depth += 1;
        self.after_operand = false;
        let mut open = 1_usize;
        while open > 0 {
            match self.next()?.0 {
                Token::Mark('{') => open += 1,
                Token::Mark('}') => open -= 1,
                Token::End => break,
                _ => {}
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn regex(&mut self) -> Option<Token<'a>> {
        /// Keeps a long line of slashes from being searched again and again.
        const LONGEST: usize = 2000;
        let (mut in_class, mut escaped) = (false, false);
        for (index, byte) in self.rest().bytes().enumerate().take(LONGEST) {
            match byte {
                b'\n' => break,
                _ if escaped => escaped = false,
                b'\\' => escaped = true,
                b'[' | b']' => in_class = byte == b'[',
                b'/' if !in_class => {
                    self.at += index + 1;
                    return Some(Token::Opaque("a regular expression is not text"));
                }
                _ => {}
            }
        }
        None
    }
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}
