//! Takes the bytes of a capture, and gives its events one at a time. Each tool's shape has a file, and is known by
//! its content.

mod kcat;
mod nats;
mod rpk;
mod split;

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io::{self, BufReader};

use crate::error::{Error, Result};
use crate::model::Value;
use crate::schema::json::parse;
use split::Item;

const BUFFER_SIZE: usize = 64 << 10;

type Members = BTreeMap<String, Value>;
/// Why an event cannot be read, without any of its values.
type Read<T> = std::result::Result<T, String>;

pub enum Record {
    Message(Message),
    /// An envelope, a CloudEvent or a bare payload.
    Json(Value),
}

/// An event as a broker delivered it.
pub struct Message {
    pub topic: String,
    pub key: Option<Vec<u8>>,
    /// A name may repeat.
    pub headers: Vec<(String, Value)>,
    /// `None` for a tombstone.
    pub body: Option<Vec<u8>>,
    /// The tool prints a payload that it has decoded just as it prints one that was JSON.
    pub may_be_decoded: bool,
}

/// Where an event starts.
#[derive(Clone, Copy)]
pub struct Place<'c> {
    capture: &'c str,
    line: usize,
    /// How many events start before it on that line.
    earlier: usize,
}

impl Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.capture, self.line)?;
        if self.earlier > 0 { write!(f, " (event {} of that line)", self.earlier + 1) } else { Ok(()) }
    }
}

pub fn read(name: &str, input: impl io::Read, mut receive: impl FnMut(Record, Place<'_>)) -> Result<()> {
    let mut values = split::Values::new(name, BufReader::with_capacity(BUFFER_SIZE, input));
    loop {
        match values.next().and_then(|item| item.map(record).transpose()) {
            Ok(Some(record)) => receive(record, values.place),
            Ok(None) => return Ok(()),
            Err(why) => {
                let help = "a capture is JSON, JSON Lines, or the output of `kcat -J`, `rpk topic consume` or `nats sub --dump`";
                return Err(Error::new(format!("{}: the event cannot be read: {why}", values.place)).help(help));
            }
        }
    }
}

fn record(item: Item<'_>) -> Read<Record> {
    let value = match item {
        Item::Parsed(value) => value,
        Item::Text(text) => match parse(text) {
            Ok(value) => value,
            Err(why) => return kcat::read_binary(text).unwrap_or(Err(why)).map(Record::Message),
        },
    };
    match value {
        Value::Object(members) if kcat::wrote(&members) => kcat::read(members, String::into_bytes).map(Record::Message),
        Value::Object(members) if rpk::wrote(&members) => rpk::read(members).map(Record::Message),
        Value::Object(members) if nats::wrote(&members) => nats::read(members).map(Record::Message),
        other => Ok(Record::Json(other)),
    }
}

/// Whether a tool has replaced bytes that were not UTF-8.
pub fn is_damaged(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

fn has_only(members: &Members, keys: &[&str]) -> bool {
    members.keys().all(|key| keys.contains(&key.as_str()))
}

fn take_text(members: &mut Members, key: &str) -> Read<Option<String>> {
    match members.remove(key) {
        Some(Value::String(text)) => Ok(Some(text)),
        Some(Value::Null) | None => Ok(None),
        Some(_) => Err(format!("its `{key}` is not a string")),
    }
}

fn take_list(members: &mut Members, key: &str) -> Read<Vec<Value>> {
    match members.remove(key) {
        Some(Value::Array(items)) => Ok(items),
        Some(Value::Null) | None => Ok(Vec::new()),
        Some(_) => Err(format!("its `{key}` is not a list")),
    }
}
