//! A broker's message, and what the readers of the tools' shapes share.

use std::collections::BTreeMap;

use crate::model::Value;

pub(super) type Members = BTreeMap<String, Value>;

/// Why an event cannot be read, without any of its values.
pub(super) type CaptureResult<T> = std::result::Result<T, String>;

/// An event as a broker delivered it.
pub struct BrokerMessage {
    pub topic: String,
    pub key: Option<Vec<u8>>,
    /// A name may repeat.
    pub headers: Vec<(String, Value)>,
    /// `None` for a tombstone.
    pub body: Option<Vec<u8>>,
    /// The tool prints a payload that it has decoded just as it prints one that was JSON.
    pub may_be_decoded: bool,
}

/// Whether a tool has replaced bytes that were not UTF-8.
pub fn is_damaged(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

pub(super) fn has_only(members: &Members, keys: &[&str]) -> bool {
    members.keys().all(|key| keys.contains(&key.as_str()))
}

pub(super) fn take_text(members: &mut Members, key: &str) -> CaptureResult<Option<String>> {
    match members.remove(key) {
        Some(Value::String(text)) => Ok(Some(text)),
        Some(Value::Null) | None => Ok(None),
        Some(_) => Err(format!("its `{key}` is not a string")),
    }
}

pub(super) fn take_list(members: &mut Members, key: &str) -> CaptureResult<Vec<Value>> {
    match members.remove(key) {
        Some(Value::Array(items)) => Ok(items),
        Some(Value::Null) | None => Ok(Vec::new()),
        Some(_) => Err(format!("its `{key}` is not a list")),
    }
}
