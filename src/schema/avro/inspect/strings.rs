//! The check of a string against its logical type, for binary and JSON events alike.

use crate::model::Value;
use crate::schema::avro::{Logical, Type};
use crate::schema::bytes::Decoded;
use crate::schema::json::has_format;

pub(super) fn string(of: &Type, text: String) -> Decoded<Value> {
    let is_uuid = matches!(&of.logical, Some(Logical::Standard(name)) if name == "uuid");
    if is_uuid && has_format("uuid", &text) == Some(false) {
        return Err("is not a valid uuid".to_owned());
    }
    Ok(Value::String(text))
}
