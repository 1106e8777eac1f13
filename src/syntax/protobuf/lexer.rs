//! Protobuf's tokens, with one token of lookahead and the comments around it.

use std::sync::Arc;

use super::literals;
use crate::model::{Problem, SourceFile, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    String,
    Symbol,
    End,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    /// The comments right above, with no blank line between.
    pub comment: Span,
}

pub struct Lexer<'a> {
    pub file: &'a Arc<SourceFile>,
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
        let ahead = Token { kind: Kind::End, text: "", span: none, comment: none };
        let mut lexer = Self { file, ahead, taken: none, trailing: none };
        lexer.take()?;
        Ok(lexer)
    }

    pub fn take(&mut self) -> Result<Token<'a>, Problem> {
        let (token, text) = (self.ahead, self.file.text.as_str());
        self.taken = token.span;
        let (start, comment) = self.skip_blanks(token.span.end())?;
        let rest = &text.as_bytes()[start..];
        let run = |allowed: fn(u8) -> bool| rest.iter().position(|byte| !allowed(*byte)).unwrap_or(rest.len());
        let (kind, length) = match rest {
            [] => (Kind::End, 0),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (Kind::Word, run(|b| b.is_ascii_alphanumeric() || b == b'_')),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(rest)),
            [b'"' | b'\'', ..] => {
                let length = string_length(rest);
                (
                    Kind::String,
                    length.ok_or_else(|| self.file.at(start..start + 1).problem("the string is not closed"))?,
                )
            }
            [byte, ..] if b"{}[]()<>=;,.:-+/".contains(byte) => (Kind::Symbol, 1),
            _ => {
                let found = text[start..].chars().next().unwrap_or_default();
                let what = if found == '\u{a0}' { "a non-breaking space".to_owned() } else { format!("`{found}`") };
                return Err(self.file.at(start..start + found.len_utf8()).problem(format!("{what} cannot stand here")));
            }
        };
        self.ahead = Token { kind, text: &text[start..start + length], span: (start..start + length).into(), comment };
        Ok(token)
    }

    /// Gives the start of the next token, and the comment above it.
    fn skip_blanks(&mut self, from: usize) -> Result<(usize, Span), Problem> {
        let text = self.file.text.as_str();
        let (mut at, mut newlines, mut on_first_line) = (from, 0, from > 0);
        let mut comment: Option<Span> = None;
        self.trailing = Span::default();
        loop {
            let length = match &text.as_bytes()[at..] {
                [b'\n', ..] => {
                    (at, newlines, on_first_line) = (at + 1, newlines + 1, false);
                    continue;
                }
                [b' ' | b'\t' | 0x0b | 0x0c, ..] => {
                    at += 1;
                    continue;
                }
                [b'/', b'/', ..] => text[at..].find('\n').unwrap_or(text.len() - at),
                [b'/', b'*', ..] => {
                    let end = text[at + 2..].find("*/");
                    end.ok_or_else(|| self.file.at(at..at + 2).problem("the comment is not closed"))? + 4
                }
                _ => break,
            };
            let span = Span::from(at..at + length);
            match comment {
                _ if on_first_line => self.trailing = span,
                Some(above) if newlines < 2 || is_annotation(&text[above.range()]) => comment = Some(above.to(span)),
                _ => comment = Some(span),
            }
            (at, newlines) = (at + length, 0);
        }
        // A blank line detaches a comment, but nobody writes `@event` for nothing.
        Ok((at, comment.filter(|above| newlines < 2 || is_annotation(&text[above.range()])).unwrap_or_default()))
    }

    pub fn is(&self, text: &str) -> bool {
        self.ahead.text == text
    }

    /// Takes the next token if it is `text`.
    pub fn accept(&mut self, text: &str) -> Result<bool, Problem> {
        if self.is(text) { self.take().map(|_| true) } else { Ok(false) }
    }

    pub fn expect(&mut self, text: &str) -> Result<(), Problem> {
        if self.accept(text)? {
            return Ok(());
        }
        let mut problem = self.expected(&format!("`{text}`"));
        // It is missing behind the statement, and the next token may be many lines further down.
        if text == ";" {
            problem.at = self.file.at(self.taken.end()..self.taken.end());
        }
        Err(problem)
    }

    pub fn expected(&self, what: &str) -> Problem {
        let found = match self.ahead.kind {
            Kind::End => "the end of the file".to_owned(),
            _ => format!("`{}`", crate::words::shorten(self.ahead.text, 40)),
        };
        self.file.at(self.ahead.span).problem(format!("expected {what}, found {found}"))
    }

    pub fn word(&mut self) -> Result<Token<'a>, Problem> {
        if self.ahead.kind == Kind::Word { self.take() } else { Err(self.expected("a name")) }
    }

    /// `a.b.C`, or `.a.b.C`.
    pub fn dotted_name(&mut self) -> Result<String, Problem> {
        let start = if self.accept(".")? { "." } else { "" };
        let first = self.word()?;
        self.rest_of_name([start, first.text].concat())
    }

    pub fn rest_of_name(&mut self, mut name: String) -> Result<String, Problem> {
        let mut parts = 1;
        while self.accept(".")? {
            name.extend([".", self.word()?.text]);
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
        self.take().map(|_| sign * value)
    }

    /// Strings that follow each other are one.
    pub fn string(&mut self) -> Result<String, Problem> {
        if self.ahead.kind != Kind::String {
            return Err(self.expected("a string"));
        }
        let mut bytes = Vec::new();
        while self.ahead.kind == Kind::String {
            let quoted = self.take()?.text;
            literals::unescape(&quoted[1..quoted.len() - 1], &mut bytes);
        }
        Ok(literals::into_text(bytes))
    }
}

fn is_annotation(comment: &str) -> bool {
    ["@event", "@command", "@sunset", "@version"].iter().any(|tag| comment.contains(tag))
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
