//! The YAML that most contracts are: one document of indented keys and lists, with each value on its line. That is read
//! here in a fifth of the time, and anything else, or wrong, is left to the full parser.

use super::node::{Map, MapEntry, Node, NodeKind, ScalarKind};
use crate::model::{MAX_DEPTH, MAX_NODES, Span};

/// YAML refuses a key that is much longer.
const LONGEST_KEY: usize = 500;

/// The YAML from `start` to the end of `text`.
pub fn parse(text: &str, start: usize) -> Option<Node> {
    let is_plain = text[start..].bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\n'));
    if !is_plain || text.len() > MAX_NODES {
        return None;
    }
    let mut lines = Lines { text, at: start, line_start: start };
    lines.skip_blanks();
    let root = lines.block(1)?;
    lines.column().is_none().then_some(root)
}

struct Lines<'t> {
    text: &'t str,
    /// After a value, at the first word of the next line that has one.
    at: usize,
    line_start: usize,
}

impl<'t> Lines<'t> {
    fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// `None` at the end of the text, which so counts as left of everything.
    fn column(&self) -> Option<usize> {
        (!self.rest().is_empty()).then(|| self.at - self.line_start)
    }

    fn skip_while(&mut self, test: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|byte| test(**byte)).count();
    }

    /// Skips spaces, comments and line ends, and tells whether the line has ended.
    fn skip_blanks(&mut self) -> bool {
        let first_line = self.line_start;
        loop {
            self.skip_while(|byte| byte == b' ');
            match self.rest().first() {
                Some(b'#') if self.at == self.line_start || self.text.as_bytes()[self.at - 1] == b' ' => {
                    self.skip_while(|byte| byte != b'\n');
                }
                Some(b'\n') => (self.at, self.line_start) = (self.at + 1, self.at + 1),
                next => return next.is_none() || self.line_start != first_line,
            }
        }
    }

    fn block(&mut self, depth: usize) -> Option<Node> {
        match self.rest() {
            _ if depth >= MAX_DEPTH => None,
            [b'-', b' ', ..] => self.list(depth),
            _ => self.map(depth),
        }
    }

    fn list(&mut self, depth: usize) -> Option<Node> {
        let (start, column, mut items) = (self.at, self.column(), Vec::new());
        while self.column() == column && self.rest().starts_with(b"- ") {
            self.at += 1;
            self.skip_while(|byte| byte == b' ');
            items.push(if self.key().is_some() { self.block(depth + 1)? } else { self.last_on_line()? });
        }
        let span = (start..items.last()?.span.end()).into();
        (self.column() <= column).then(|| Node::list(items, span))
    }

    fn map(&mut self, depth: usize) -> Option<Node> {
        let (start, column, mut members) = (self.at, self.column(), Vec::<MapEntry>::new());
        while self.column() == column {
            let key = self.key()?;
            let key_span = (self.at..self.at + key.len()).into();
            self.at += key.len() + 1;
            let value = match self.skip_blanks() {
                false => self.last_on_line()?,
                true if self.column() > column => self.block(depth + 1)?,
                // For the full parser, a list without indentation starts behind its first dash.
                true if self.column() == column && self.rest().starts_with(b"- ") => {
                    let list = self.block(depth + 1)?;
                    let item = self.text[list.span.start() + 1..list.span.end()].trim_start();
                    Node { span: (list.span.end() - item.len()..list.span.end()).into(), ..list }
                }
                true => return None,
            };
            members.push(MapEntry { key: key.into(), key_span, value });
        }
        let span = (start..members.last()?.value.span.end()).into();
        (self.column() < column).then(|| Node { span, shape: NodeKind::Map(Map::new(members)) })
    }

    /// The word that comes next, if a colon makes it a key.
    fn key(&self) -> Option<&'t str> {
        let rest = self.rest();
        let length = rest.iter().take(LONGEST_KEY).take_while(|byte| is_in_word(**byte)).count();
        let is_key = starts_word(*rest.first()?) && matches!(rest[length..], [b':', b' ' | b'\n', ..]);
        is_key.then(|| &self.text[self.at..self.at + length])
    }

    fn last_on_line(&mut self) -> Option<Node> {
        let value = match self.rest() {
            [b'[', ..] => self.flow_list()?,
            _ => self.scalar(|byte| !matches!(byte, b'\n' | b'#' | b':'))?,
        };
        self.skip_blanks().then_some(value)
    }

    fn flow_list(&mut self) -> Option<Node> {
        let (start, mut items) = (self.at, Vec::new());
        while items.is_empty() || self.rest().starts_with(b",") {
            self.at += 1;
            self.skip_while(|byte| byte == b' ');
            items.push(self.scalar(is_in_word)?);
            self.skip_while(|byte| byte == b' ');
        }
        self.at += self.rest().starts_with(b"]").then_some(1)?;
        Some(Node::list(items, (start..self.at).into()))
    }

    /// One without quotes goes on while `continues` holds.
    fn scalar(&mut self, continues: impl Fn(u8) -> bool) -> Option<Node> {
        let (start, first) = (self.at, *self.rest().first()?);
        if starts_word(first) {
            self.skip_while(continues);
            let text = self.text[start..self.at].trim_ascii_end();
            return Some(Node::scalar(ScalarKind::of_plain(text), text, Span::from(start..start + text.len())));
        }
        self.at += matches!(first, b'"' | b'\'').then_some(1)?;
        self.skip_while(|byte| byte != first && !matches!(byte, b'\n' | b'\\'));
        self.at += self.rest().starts_with(&[first]).then_some(1)?;
        Some(Node::string(&self.text[start + 1..self.at - 1], (start..self.at).into()))
    }
}

fn starts_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'/')
}

fn is_in_word(byte: u8) -> bool {
    starts_word(byte) || matches!(byte, b'.' | b'-')
}
