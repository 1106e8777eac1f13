//! Takes an Avro type and one event, and gives the event's value or the reason why it is none of that type.

mod binary;
mod json;

use std::borrow::Cow;

use super::{Logical, Type, TypeId, Types};
use crate::model::Value;
use crate::schema::bytes::{Bytes, Decoded};
use crate::schema::inspection::{Content, Inspection, Objections};
use crate::schema::json::has_format;

pub fn inspect<'c>(types: &Types, id: TypeId, content: Content<'c>) -> Inspection<'c> {
    let bytes = match content {
        Content::Json(value) => {
            let mut objections = Objections::default();
            let value = json::read(types, id, value, &mut objections);
            return Inspection { value: Some(Cow::Owned(value)), objections: objections.found };
        }
        Content::Bytes(bytes) => bytes,
    };
    // Bare Avro may start with a zero too, so the frame is only the first guess.
    let Some(body) = Bytes::after_frame(bytes) else { return binary::read(types, id, Bytes(bytes)) };
    let framed = binary::read(types, id, body);
    if framed.value.is_some() {
        return framed;
    }
    let bare = binary::read(types, id, Bytes(bytes));
    if bare.value.is_some() { bare } else { framed }
}

fn string(of: &Type, text: String) -> Decoded<Value> {
    let is_uuid = matches!(&of.logical, Some(Logical::Standard(name)) if name == "uuid");
    if is_uuid && has_format("uuid", &text) == Some(false) {
        return Err("is not a valid uuid".to_owned());
    }
    Ok(Value::String(text))
}
