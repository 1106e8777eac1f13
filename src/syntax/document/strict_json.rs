//! JSON to the letter, read straight into the tree that is wanted. Unlike `serde_json` it keeps the place and the
//! spelling of every value.

use std::borrow::Cow;

use super::node::ScalarKind;
use crate::model::{MAX_DEPTH, MAX_NODES, Span, too_deep};

/// An error never quotes the text, which may be personal data.
pub type ParseResult<T> = Result<T, String>;

/// What JSON is read into.
pub trait JsonTree: Sized {
    type Members: Default;

    fn of_scalar(kind: ScalarKind, text: Cow<'_, str>, span: Span) -> ParseResult<Self>;
    fn of_items(items: Vec<Self>, span: Span) -> Self;
    fn of_members(members: Self::Members, span: Span) -> Self;
    fn add_member(members: &mut Self::Members, key: Cow<'_, str>, key_span: Span, value: Self);
}

pub fn parse<T: JsonTree>(text: &str) -> ParseResult<T> {
    let mut parser = JsonParser { text, at: 0, values: 0 };
    let value = parser.value(0)?;
    if parser.peek().is_none() { Ok(value) } else { Err("text follows the value".to_owned()) }
}

struct JsonParser<'t> {
    text: &'t str,
    at: usize,
    values: usize,
}

impl<'t> JsonParser<'t> {
    /// The next byte that is no white space.
    fn peek(&mut self) -> Option<u8> {
        loop {
            match self.text.as_bytes().get(self.at)? {
                b' ' | b'\t' | b'\r' | b'\n' => self.at += 1,
                byte => return Some(*byte),
            }
        }
    }

    fn skips(&mut self, token: u8) -> bool {
        let is_next = self.peek() == Some(token);
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, token: u8) -> ParseResult<()> {
        if self.skips(token) { Ok(()) } else { Err(missing(token)) }
    }

    fn value<T: JsonTree>(&mut self, depth: usize) -> ParseResult<T> {
        self.values += 1;
        if self.values > MAX_NODES {
            return Err(format!("it holds more than the limit of {MAX_NODES} values"));
        }
        let (first, start) = (self.peek(), self.at);
        match first {
            Some(b'"') => T::of_scalar(ScalarKind::String, self.string()?, (start..self.at).into()),
            Some(b'{' | b'[') if depth == MAX_DEPTH => Err(too_deep()),
            Some(b'{') => Ok(T::of_members(self.members::<T>(depth)?, (start..self.at).into())),
            Some(b'[') => Ok(T::of_items(self.items(depth)?, (start..self.at).into())),
            _ => T::of_scalar(self.word()?, self.text[start..self.at].into(), (start..self.at).into()),
        }
    }

    fn members<T: JsonTree>(&mut self, depth: usize) -> ParseResult<T::Members> {
        self.expect(b'{')?;
        let (mut members, mut is_first) = (T::Members::default(), true);
        while !self.skips(b'}') {
            if !std::mem::take(&mut is_first) {
                self.expect(b',')?;
                self.peek();
            }
            let (start, key) = (self.at, self.string()?);
            let key_span = (start..self.at).into();
            self.expect(b':')?;
            T::add_member(&mut members, key, key_span, self.value(depth + 1)?);
        }
        Ok(members)
    }

    fn items<T: JsonTree>(&mut self, depth: usize) -> ParseResult<Vec<T>> {
        self.expect(b'[')?;
        let mut items = Vec::new();
        while !self.skips(b']') {
            if !items.is_empty() {
                self.expect(b',')?;
            }
            items.push(self.value(depth + 1)?);
        }
        Ok(items)
    }

    fn string(&mut self) -> ParseResult<Cow<'t, str>> {
        self.expect(b'"')?;
        let (bytes, start, mut is_plain) = (self.text.as_bytes(), self.at, true);
        loop {
            self.at += plain_length(bytes.get(self.at..).unwrap_or_default());
            match bytes.get(self.at) {
                Some(b'"') => break,
                Some(b'\\') => (self.at, is_plain) = (self.at + 2, false),
                _ => return Err("a string is not closed".to_owned()),
            }
        }
        self.at += 1;
        if is_plain {
            return Ok(self.text[start..self.at - 1].into());
        }
        serde_json::from_str(&self.text[start - 1..self.at])
            .map(Cow::Owned)
            .map_err(|_| "a string has a wrong escape".to_owned())
    }

    fn word(&mut self) -> ParseResult<ScalarKind> {
        let rest = &self.text[self.at..];
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
        let word = &rest[..rest.bytes().take_while(is_part).count()];
        self.at += word.len();
        match word {
            "null" => Ok(ScalarKind::Null),
            "true" | "false" => Ok(ScalarKind::Bool),
            _ if is_number(word) => Ok(ScalarKind::Number),
            _ => Err("a value is missing or misspelt".to_owned()),
        }
    }
}

#[cold]
fn missing(token: u8) -> String {
    format!("a `{}` is missing", char::from(token))
}

fn is_number(word: &str) -> bool {
    word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
        && serde_json::from_str::<serde::de::IgnoredAny>(word).is_ok()
}

/// How many bytes come before the first quote, backslash or control byte. Strings are most of JSON, so this looks
/// at eight bytes in one step.
fn plain_length(bytes: &[u8]) -> usize {
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    // Sets the high bit of the first byte that is below the limit, and of none before it.
    let below = |eight: u64, limit: u8| eight.wrapping_sub(each(limit)) & !eight & each(0x80);
    let (chunks, rest) = bytes.as_chunks::<8>();
    for (index, chunk) in chunks.iter().enumerate() {
        let eight = u64::from_le_bytes(*chunk);
        let ends = below(eight ^ each(b'"'), 1) | below(eight ^ each(b'\\'), 1) | below(eight, b' ');
        if ends != 0 {
            return 8 * index + ends.trailing_zeros() as usize / 8;
        }
    }
    8 * chunks.len() + rest.iter().take_while(|byte| !matches!(byte, b'"' | b'\\' | ..b' ')).count()
}
