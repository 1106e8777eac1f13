//! Takes the JSON text of one event, and gives its value. Unlike `serde_json` it keeps every number exact, and unlike
//! the reader of contracts it keeps no places and allows no comments.

use std::collections::BTreeMap;

use crate::model::{MAX_DEPTH, MAX_NODES, Value, too_deep};
use crate::schema::bytes::Bytes;
use crate::words::regex;

/// An error never quotes the text, which may be personal data.
type Parsed<T> = Result<T, String>;

pub fn parse(bytes: &[u8]) -> Parsed<Value> {
    let text = str::from_utf8(bytes).map_err(|_| "it is not valid UTF-8")?;
    let mut parser = Parser { rest: text, values: 0 };
    let value = parser.value(0)?;
    if parser.rest.trim_ascii_start().is_empty() { Ok(value) } else { Err("text follows the value".to_owned()) }
}

/// The same for a message's body, which may be in Confluent's framing.
pub fn parse_body(bytes: &[u8]) -> Parsed<Value> {
    parse(Bytes::after_frame(bytes).map_or(bytes, |rest| rest.0))
}

struct Parser<'t> {
    rest: &'t str,
    values: usize,
}

impl Parser<'_> {
    fn skips(&mut self, token: char) -> bool {
        self.rest = self.rest.trim_ascii_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: char) -> Parsed<()> {
        if self.skips(token) { Ok(()) } else { Err(format!("a `{token}` is missing")) }
    }

    fn value(&mut self, depth: usize) -> Parsed<Value> {
        self.values += 1;
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        if self.values > MAX_NODES {
            return Err(format!("it holds more than the limit of {MAX_NODES} values"));
        }
        if self.skips('"') {
            self.string().map(Value::String)
        } else if self.skips('{') {
            self.object(depth)
        } else if self.skips('[') {
            self.array(depth)
        } else {
            self.word()
        }
    }

    fn object(&mut self, depth: usize) -> Parsed<Value> {
        let mut members = BTreeMap::new();
        while !self.skips('}') {
            if !members.is_empty() {
                self.expect(',')?;
            }
            self.expect('"')?;
            let name = self.string()?;
            self.expect(':')?;
            members.insert(name, self.value(depth + 1)?);
        }
        Ok(Value::Object(members))
    }

    fn array(&mut self, depth: usize) -> Parsed<Value> {
        let mut items = Vec::new();
        while !self.skips(']') {
            if !items.is_empty() {
                self.expect(',')?;
            }
            items.push(self.value(depth + 1)?);
        }
        Ok(Value::Array(items))
    }

    /// After its opening quote.
    fn string(&mut self) -> Parsed<String> {
        let (mut end, mut is_plain) = (0, true);
        loop {
            match self.rest.as_bytes().get(end) {
                Some(b'"') => break,
                Some(b'\\') => (end, is_plain) = (end + 2, false),
                Some(0x20..) => end += 1,
                _ => return Err("a string is not closed".to_owned()),
            }
        }
        let inside = &self.rest[..end];
        self.rest = &self.rest[end + 1..];
        if is_plain {
            return Ok(inside.to_owned());
        }
        serde_json::from_str(&format!("\"{inside}\"")).map_err(|_| "a string has a wrong escape".to_owned())
    }

    fn word(&mut self) -> Parsed<Value> {
        let end = self.rest.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '+' | '-' | '.'));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        match word {
            "null" => Ok(Value::Null),
            "true" => Ok(Value::Bool(true)),
            "false" => Ok(Value::Bool(false)),
            _ if !regex!(r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?$").is_match(word) => {
                Err("a value is missing or misspelt".to_owned())
            }
            _ => {
                let number = word.parse::<i64>().ok().map(Into::into).or_else(|| Value::parse_number(word));
                number.map(Value::Number).ok_or_else(|| "a number has more than the limit of 1000 digits".to_owned())
            }
        }
    }
}
