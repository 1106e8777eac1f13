//! Protobuf's tokens, with one token of lookahead and the comments around it.

use std::borrow::Cow;
use std::sync::Arc;

use memchr::memchr;

use super::literals;
use crate::model::{Problem, SourceFile, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    String,
    Symbol,
    End,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
    /// The comments right above, with no blank line between.
    pub comment: Span,
}

/// What a byte can be part of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Blank,
    Word,
    Symbol,
    Quote,
    Other,
}

impl Class {
    /// Every byte outside the comments is looked up here, and a table is quicker than the `match`.
    const BY_BYTE: [Self; 256] = {
        let (mut table, mut byte) = ([Self::Other; 256], 0);
        while byte < table.len() {
            table[byte] = match byte as u8 as char {
                ' ' | '\t' | '\n' | '\x0b' | '\x0c' => Self::Blank,
                'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => Self::Word,
                '{' | '}' | '[' | ']' | '(' | ')' | '<' | '>' | '=' | ';' | ',' | '.' | ':' | '-' | '+' | '/' => {
                    Self::Symbol
                }
                '"' | '\'' => Self::Quote,
                _ => Self::Other,
            };
            byte += 1;
        }
        table
    };

    fn of(byte: u8) -> Self {
        Self::BY_BYTE[usize::from(byte)]
    }
}

pub struct Lexer<'a> {
    pub file: &'a Arc<SourceFile>,
    text: &'a str,
    /// The token that comes next.
    pub ahead: Token<'a>,
    /// The token that was taken last.
    pub taken: Span,
    /// The comment behind that token, on its line.
    pub trailing: Span,
}

impl<'a> Lexer<'a> {
    pub fn new(file: &'a Arc<SourceFile>) -> Result<Self, Problem> {
        let none = Span::default();
        let ahead = Token { kind: TokenKind::End, text: "", span: none, comment: none };
        let mut lexer = Self { file, text: &file.text, ahead, taken: none, trailing: none };
        lexer.advance()?;
        Ok(lexer)
    }

    #[inline]
    pub fn take(&mut self) -> Result<Token<'a>, Problem> {
        let token = self.ahead;
        self.advance().map(|()| token)
    }

    fn advance(&mut self) -> Result<(), Problem> {
        let bytes = self.text.as_bytes();
        (self.taken, self.trailing) = (self.ahead.span, Span::default());
        let (mut start, mut comment) = (self.taken.end(), Span::default());
        start += run_length(&bytes[start..], Class::Blank);
        if bytes.get(start) == Some(&b'/') {
            (start, comment) = self.skip_comments(self.taken.end())?;
        }
        let rest = &bytes[start..];
        let (kind, length) = match rest {
            [] => (TokenKind::End, 0),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, number_length(rest)),
            [first, ..] => match Class::of(*first) {
                Class::Word => (TokenKind::Word, run_length(rest, Class::Word)),
                Class::Symbol => (TokenKind::Symbol, 1),
                Class::Quote => (TokenKind::String, string_length(rest).ok_or_else(|| self.no_token_at(start))?),
                Class::Blank | Class::Other => return Err(self.no_token_at(start)),
            },
        };
        let range = start..start + length;
        self.ahead = Token { kind, text: &self.text[range.clone()], span: range.into(), comment };
        Ok(())
    }

    #[cold]
    fn no_token_at(&self, start: usize) -> Problem {
        let found = self.text[start..].chars().next().unwrap_or_default();
        self.file.at(start..start + found.len_utf8()).problem(match found {
            '"' | '\'' => "the string is not closed".to_owned(),
            '\u{a0}' => "a non-breaking space cannot stand here".to_owned(),
            _ => format!("`{found}` cannot stand here"),
        })
    }

    /// Gives the start of the next token, and the comment above it.
    #[inline(never)]
    fn skip_comments(&mut self, from: usize) -> Result<(usize, Span), Problem> {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let mut comment: Option<Span> = None;
        let (mut at, mut on_first_line) = (from, from > 0);
        loop {
            let mut newlines = 0;
            while let Some(&blank) = bytes.get(at).filter(|byte| Class::of(**byte) == Class::Blank) {
                newlines += usize::from(blank == b'\n');
                at += 1;
            }
            on_first_line &= newlines == 0;
            // A blank line detaches a comment, but nobody writes `@event` for nothing.
            let attached = comment.filter(|above| newlines < 2 || is_annotation(&text[above.range()]));
            let length = match &bytes[at..] {
                line @ [b'/', b'/', ..] => memchr(b'\n', line).unwrap_or(line.len()),
                [b'/', b'*', ..] => {
                    let end = text[at + 2..].find("*/");
                    end.ok_or_else(|| self.file.at(at..at + 2).problem("the comment is not closed"))? + 4
                }
                _ => return Ok((at, attached.unwrap_or_default())),
            };
            let span = Span::from(at..at + length);
            if on_first_line {
                self.trailing = span;
            } else {
                comment = Some(attached.map_or(span, |above| above.to(span)));
            }
            at += length;
        }
    }

    #[inline]
    pub fn is(&self, text: &str) -> bool {
        self.ahead.text == text
    }

    /// Takes the next token if it is `text`.
    #[inline]
    pub fn accept(&mut self, text: &str) -> Result<bool, Problem> {
        if self.is(text) { self.advance().map(|()| true) } else { Ok(false) }
    }

    #[inline]
    pub fn expect(&mut self, text: &str) -> Result<(), Problem> {
        if self.is(text) { self.advance() } else { Err(self.missing(text)) }
    }

    #[cold]
    fn missing(&self, text: &str) -> Problem {
        let mut problem = self.expected(&format!("`{text}`"));
        // It is missing behind the statement, and the next token may be many lines further down.
        if text == ";" {
            problem.at = self.file.at(self.taken.end()..self.taken.end());
        }
        problem
    }

    pub fn expected(&self, what: &str) -> Problem {
        let found = match self.ahead.kind {
            TokenKind::End => "the end of the file".to_owned(),
            _ => format!("`{}`", crate::words::shorten(self.ahead.text, 40)),
        };
        self.file.at(self.ahead.span).problem(format!("expected {what}, found {found}"))
    }

    #[inline]
    pub fn word(&mut self) -> Result<Token<'a>, Problem> {
        if self.ahead.kind == TokenKind::Word { self.take() } else { Err(self.expected("a name")) }
    }

    /// `a.b.C`, or `.a.b.C`.
    pub fn dotted_name(&mut self) -> Result<Cow<'a, str>, Problem> {
        let dot = if self.accept(".")? { "." } else { "" };
        let first = self.word()?;
        let name = self.rest_of_name(first)?;
        Ok(if dot.is_empty() { name } else { [dot, &name].concat().into() })
    }

    /// The name is a piece of the text, unless blanks or comments stand between its parts.
    pub fn rest_of_name(&mut self, first: Token<'a>) -> Result<Cow<'a, str>, Problem> {
        let (mut name, mut parts) = (Cow::Borrowed(first.text), 1);
        while self.accept(".")? {
            let part = self.word()?;
            let written = &self.text[first.span.to(part.span).range()];
            if written.len() == name.len() + 1 + part.text.len() {
                name = written.into();
            } else {
                name.to_mut().extend([".", part.text]);
            }
            parts += 1;
            if parts > crate::model::MAX_DEPTH {
                return Err(self.file.at(self.taken).problem(crate::model::too_deep()));
            }
        }
        Ok(name)
    }

    pub fn integer(&mut self) -> Result<i64, Problem> {
        let sign = if self.accept("-")? { -1 } else { 1 };
        let value = literals::whole_number(self.ahead.text).and_then(|whole| i64::try_from(whole).ok());
        let value = value.ok_or_else(|| self.expected("a whole number"))?;
        self.advance().map(|()| sign * value)
    }

    /// Strings that follow each other are one.
    pub fn string(&mut self) -> Result<String, Problem> {
        if self.ahead.kind != TokenKind::String {
            return Err(self.expected("a string"));
        }
        let mut bytes = Vec::new();
        while self.ahead.kind == TokenKind::String {
            let quoted = self.take()?.text;
            literals::unescape(&quoted[1..quoted.len() - 1], &mut bytes);
        }
        Ok(literals::into_text(bytes))
    }
}

fn is_annotation(comment: &str) -> bool {
    let mut after_signs = memchr::memchr_iter(b'@', comment.as_bytes()).map(|sign| &comment[sign + 1..]);
    after_signs.any(|rest| ["event", "command", "sunset", "version"].iter().any(|tag| rest.starts_with(tag)))
}

fn run_length(text: &[u8], class: Class) -> usize {
    text.iter().position(|byte| Class::of(*byte) != class).unwrap_or(text.len())
}

fn number_length(text: &[u8]) -> usize {
    let hex = text.get(1).is_some_and(|byte| byte.eq_ignore_ascii_case(&b'x'));
    let continues = |pair: &[u8]| {
        pair[1].is_ascii_alphanumeric() || pair[1] == b'.' || !hex && matches!(pair, [b'e' | b'E', b'+' | b'-'])
    };
    1 + text.windows(2).take_while(|pair| continues(pair)).count()
}

fn string_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match *text.get(at)? {
            b'\n' => return None,
            b'\\' => at += 2,
            byte if byte == text[0] => return Some(at + 1),
            _ => at += 1,
        }
    }
}
