//! Streams the events of a capture. Each tool's shape has a file, and is known by its content.

mod kcat;
mod message;
mod nats;
mod rpk;
mod split;

pub use message::{BrokerMessage, is_damaged};
pub use split::Position;

use std::io::{self, BufReader};

use crate::error::{Error, Result};
use crate::model::Value;
use crate::schema::json::parse;
use message::CaptureResult;
use split::Item;

const BUFFER_SIZE: usize = 64 << 10;

pub enum Record {
    Message(BrokerMessage),
    /// An envelope, a CloudEvent or a bare payload.
    Json(Value),
}

pub fn read(name: &str, input: impl io::Read, mut receive: impl FnMut(Record, Position<'_>)) -> Result<()> {
    let mut values = split::ValueStream::new(name, BufReader::with_capacity(BUFFER_SIZE, input));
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

fn record(item: Item<'_>) -> CaptureResult<Record> {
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
