//! The output of `rpk topic consume`.

use super::message::{BrokerMessage, CaptureResult, Members, has_only, is_damaged, take_list, take_text};
use crate::model::Value;
use crate::schema::json::parse;

const KEYS: [&str; 8] = ["topic", "key", "value", "value_size", "headers", "timestamp", "partition", "offset"];

/// A tombstone has no `value`.
pub fn wrote(members: &Members) -> bool {
    members.contains_key("topic")
        && (members.contains_key("offset") || matches!(members.get("value"), Some(Value::String(_))))
        && has_only(members, &KEYS)
}

pub fn read(mut members: Members) -> CaptureResult<BrokerMessage> {
    if members.contains_key("value_size") {
        return Err("it has no value; run rpk without --meta-only".to_owned());
    }
    let value = take_text(&mut members, "value")?;
    if value.as_ref().is_some_and(|text| is_damaged(text) && parse(text.as_bytes()).is_err()) {
        return Err("rpk has replaced bytes of its binary value; capture it with `kcat -J`".to_owned());
    }
    let header = |entry| {
        let Value::Object(mut entry) = entry else { return Err("one of its headers is not an object".to_owned()) };
        Ok((take_text(&mut entry, "key")?.unwrap_or_default(), entry.remove("value").unwrap_or(Value::Null)))
    };
    Ok(BrokerMessage {
        topic: take_text(&mut members, "topic")?.unwrap_or_default(),
        key: take_text(&mut members, "key")?.filter(|key| !is_damaged(key)).map(String::into_bytes),
        headers: take_list(&mut members, "headers")?.into_iter().map(header).collect::<CaptureResult<_>>()?,
        body: value.map(String::into_bytes),
        may_be_decoded: true,
    })
}
