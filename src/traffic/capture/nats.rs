//! The output of `nats sub --dump`.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::message::{BrokerMessage, CaptureResult, Members, has_only, take_text};
use crate::model::Value;

pub fn wrote(members: &Members) -> bool {
    members.contains_key("Subject")
        && members.contains_key("Data")
        && has_only(members, &["Subject", "Reply", "Header", "Data", "Sub"])
}

pub fn read(mut members: Members) -> CaptureResult<BrokerMessage> {
    let mut headers = Vec::new();
    if let Some(Value::Object(lists)) = members.remove("Header") {
        for (name, values) in lists {
            let Value::Array(values) = values else { return Err("one of its headers is not a list".to_owned()) };
            headers.extend(values.into_iter().map(|value| (name.clone(), value)));
        }
    }
    // NATS has no tombstones, so a message without data has an empty payload.
    let data = take_text(&mut members, "Data")?.unwrap_or_default();
    Ok(BrokerMessage {
        topic: take_text(&mut members, "Subject")?.unwrap_or_default(),
        key: None,
        headers,
        body: Some(BASE64_STANDARD.decode(data).map_err(|_| "its `Data` is not base64")?),
        may_be_decoded: false,
    })
}
