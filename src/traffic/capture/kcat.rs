//! The output of `kcat -J`.

use super::message::{BrokerMessage, CaptureResult, Members, has_only, take_list, take_text};
use crate::model::Value;
use crate::schema::json::parse;

pub fn wrote(members: &Members) -> bool {
    let has = |key| members.contains_key(key);
    let is_shortened = || {
        matches!(members["payload"], Value::String(_) | Value::Null)
            && has_only(members, &["topic", "partition", "offset", "key", "payload", "headers"])
    };
    has("topic") && has("payload") && (has("partition") && has("offset") || is_shortened())
}

/// kcat leaves binary as it is, so a line need not be UTF-8. It parses once each byte is taken for a character.
pub fn read_binary(line: &[u8]) -> Option<CaptureResult<BrokerMessage>> {
    let text: String = line.iter().copied().map(char::from).collect();
    match parse(text.as_bytes()) {
        Ok(Value::Object(members)) if wrote(&members) => {
            Some(read(members, |text| text.chars().map(|c| c as u8).collect()))
        }
        _ => None,
    }
}

pub fn read(mut members: Members, bytes_of: fn(String) -> Vec<u8>) -> CaptureResult<BrokerMessage> {
    for [part, error, schema_id] in
        [["payload", "payload_error", "value_schema_id"], ["key", "key_error", "key_schema_id"]]
    {
        // What it could not decode, kcat writes as `null`, like a tombstone.
        if members.contains_key(error) {
            return Err(format!("kcat could not decode its `{part}`; run kcat without -s"));
        }
        if members.contains_key(schema_id) || matches!(members.get(part), Some(Value::Object(_))) {
            return Err(format!("its `{part}` has been decoded; run kcat without -s"));
        }
    }
    let text_of = |text: String| String::from_utf8_lossy(&bytes_of(text)).into_owned();
    let mut headers = Vec::new();
    let mut listed = take_list(&mut members, "headers")?.into_iter();
    while let Some(name) = listed.next() {
        headers.push(match (name, listed.next()) {
            (Value::String(name), Some(Value::String(value))) => (text_of(name), Value::String(text_of(value))),
            (Value::String(name), Some(Value::Null)) => (text_of(name), Value::Null),
            _ => return Err("its `headers` are not names and values in turn".to_owned()),
        });
    }
    Ok(BrokerMessage {
        topic: take_text(&mut members, "topic")?.map(text_of).unwrap_or_default(),
        key: take_text(&mut members, "key")?.map(bytes_of),
        headers,
        body: take_text(&mut members, "payload")?.map(bytes_of),
        may_be_decoded: false,
    })
}
