//! A JSON parser for captured events. Unlike `serde_json` it keeps every number exact, and unlike the reader of
//! contracts it keeps no places and allows no comments.

use std::collections::BTreeMap;

use crate::model::{MAX_DEPTH, MAX_NODES, Value, too_deep};
use crate::schema::frames::{first_success, unframed};

/// An error never quotes the text, which may be personal data.
type ParseResult<T> = Result<T, String>;

pub fn parse(bytes: &[u8]) -> ParseResult<Value> {
    let text = str::from_utf8(bytes).map_err(|_| "it is not valid UTF-8")?;
    let mut parser = Parser { text, at: 0, values: 0 };
    let value = parser.value(0)?;
    if parser.peek().is_none() { Ok(value) } else { Err("text follows the value".to_owned()) }
}

/// The same for a message's body, which may be in a registry's frame.
pub fn parse_body(bytes: &[u8]) -> ParseResult<Value> {
    let framed = unframed(bytes).map(|(_, body)| parse(&body.map_err(|problem| format!("it {problem}"))?));
    first_success(framed).unwrap_or_else(|| parse(bytes))
}

struct Parser<'t> {
    text: &'t str,
    at: usize,
    values: usize,
}

impl Parser<'_> {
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

    fn value(&mut self, depth: usize) -> ParseResult<Value> {
        self.values += 1;
        if self.values > MAX_NODES {
            return Err(format!("it holds more than the limit of {MAX_NODES} values"));
        }
        match self.peek() {
            Some(b'"') => self.string().map(Value::String),
            Some(b'{' | b'[') if depth == MAX_DEPTH => Err(too_deep()),
            Some(b'{') => self.object(depth),
            Some(b'[') => self.array(depth),
            _ => self.word(),
        }
    }

    fn object(&mut self, depth: usize) -> ParseResult<Value> {
        self.expect(b'{')?;
        let mut members = BTreeMap::new();
        while !self.skips(b'}') {
            if !members.is_empty() {
                self.expect(b',')?;
            }
            let name = self.string()?;
            self.expect(b':')?;
            members.insert(name, self.value(depth + 1)?);
        }
        Ok(Value::Object(members))
    }

    fn array(&mut self, depth: usize) -> ParseResult<Value> {
        self.expect(b'[')?;
        let mut items = Vec::new();
        while !self.skips(b']') {
            if !items.is_empty() {
                self.expect(b',')?;
            }
            items.push(self.value(depth + 1)?);
        }
        Ok(Value::Array(items))
    }

    fn string(&mut self) -> ParseResult<String> {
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
            return Ok(self.text[start..self.at - 1].to_owned());
        }
        serde_json::from_str(&self.text[start - 1..self.at]).map_err(|_| "a string has a wrong escape".to_owned())
    }

    fn word(&mut self) -> ParseResult<Value> {
        let rest = &self.text[self.at..];
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
        let word = &rest[..rest.bytes().take_while(is_part).count()];
        self.at += word.len();
        match word {
            "null" => Ok(Value::Null),
            "true" => Ok(Value::Bool(true)),
            "false" => Ok(Value::Bool(false)),
            _ if !is_number(word) => Err("a value is missing or misspelt".to_owned()),
            _ => {
                let number = Value::parse_number(word).ok_or("a number has more than the limit of 1000 digits")?;
                Ok(Value::Number(number))
            }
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

/// How many bytes come before the first quote, backslash or control byte. Strings are most of a capture, so this looks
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_json_exactly_if_serde_json_says_so() {
        let pieces =
            r#"" " "a": , { } [ ] - + . 0 17 e null \ \" \u00e9 é abcdefg"#.split(' ').chain([" ", "\n", "\u{c}"]);
        let (pieces, mut rng, mut accepted) = (Vec::from_iter(pieces), fastrand::Rng::with_seed(1), 0);
        for _ in 0..50_000 {
            let text: String = (0..rng.u8(1..6)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            for text in [format!("\"{text}\""), text] {
                let expected = serde_json::from_str::<serde_json::Value>(&text);
                match (parse(text.as_bytes()), expected) {
                    (Ok(Value::String(found)), Ok(expected)) => assert_eq!(expected, found),
                    (Ok(_), Ok(_)) => accepted += 1,
                    (Err(_), Err(_)) => {}
                    (found, _) => assert!(text.contains("e1"), "{text:?} gives {found:?}"),
                }
            }
        }
        assert!(accepted > 500, "{accepted}");
    }
}
