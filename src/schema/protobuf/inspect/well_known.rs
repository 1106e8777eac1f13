//! The `google.protobuf` types, which have JSON forms of their own.

use std::collections::BTreeMap;

use bigdecimal::{BigDecimal, ToPrimitive};
use jiff::Timestamp;

use super::wire::{self, WireValue};
use crate::model::Value;
use crate::schema::bytes::{Decoded, within_depth};
use crate::schema::json::is_timestamp;
use crate::schema::protobuf::Target;
use crate::syntax::protobuf::Scalar;
use crate::words::regex;

const READ: [&str; 9] =
    ["Timestamp", "Duration", "Struct", "Value", "ListValue", "NullValue", "Any", "Empty", "FieldMask"];
/// The years 1 to 9999.
const TIMESTAMP_SECONDS: std::ops::RangeInclusive<i64> = -62_135_596_800..=253_402_300_799;
const NANOS_PER_SECOND: i64 = 1_000_000_000;

pub fn is_read(target: &Target) -> bool {
    target.wrapped().is_some() || matches!(target, Target::WellKnown(name) if READ.contains(&name.as_str()))
}

pub fn decode(name: &str, bytes: &[u8], depth: usize) -> Decoded<Value> {
    within_depth(depth)?;
    let pieces = wire::pieces(bytes)?;
    let field = |number, of| wire::last(of, &wire::numbered(&pieces, number));
    let whole = |number, of| field(number, of).map(|value| value.plain().parse::<i64>().unwrap_or_default());
    let listed = wire::numbered(&pieces, 1).into_iter();
    Ok(match name {
        "Timestamp" => {
            timestamp(whole(1, Scalar::Int64)?, whole(2, Scalar::Int32)?).ok_or("is not a valid Timestamp")?
        }
        "Duration" => {
            let seconds = BigDecimal::new(whole(2, Scalar::Int32)?.into(), 9) + whole(1, Scalar::Int64)?;
            Value::String(format!("{}s", Value::Number(seconds)))
        }
        "Struct" => Value::Object(listed.map(|piece| struct_entry(piece, depth)).collect::<Decoded<_>>()?),
        "ListValue" => {
            Value::Array(listed.map(|item| decode("Value", wire::sized(item)?, depth + 1)).collect::<Decoded<_>>()?)
        }
        "Value" => match pieces.last() {
            Some(&(2, piece)) => wire::scalar(Scalar::Double, piece)?,
            Some(&(3, piece)) => wire::scalar(Scalar::String, piece)?,
            Some(&(4, piece)) => wire::scalar(Scalar::Bool, piece)?,
            Some(&(5, piece)) => decode("Struct", wire::sized(piece)?, depth)?,
            Some(&(6, piece)) => decode("ListValue", wire::sized(piece)?, depth)?,
            _ => Value::Null,
        },
        "Any" => Value::Object(
            [("@type".to_owned(), field(1, Scalar::String)?), ("value".to_owned(), field(2, Scalar::Bytes)?)].into(),
        ),
        "FieldMask" => {
            let paths = listed.map(|path| Ok(wire::scalar(Scalar::String, path)?.plain()));
            Value::String(paths.collect::<Decoded<Vec<_>>>()?.join(","))
        }
        _ => Value::Object(BTreeMap::new()),
    })
}

fn timestamp(seconds: i64, nanos: i64) -> Option<Value> {
    if !TIMESTAMP_SECONDS.contains(&seconds) || !(0..NANOS_PER_SECOND).contains(&nanos) {
        return None;
    }
    // A `jiff::Timestamp` ends a day before protobuf's does, and a date with a time does not.
    let since_1970 = jiff::SignedDuration::new(seconds, nanos.to_i32()?);
    let moment = jiff::civil::date(1970, 1, 1).at(0, 0, 0, 0).checked_add(since_1970).ok()?;
    Some(Value::String(format!("{moment}Z")))
}

fn struct_entry(piece: WireValue<'_>, depth: usize) -> Decoded<(String, Value)> {
    let entry = wire::pieces(wire::sized(piece)?)?;
    let value = wire::numbered(&entry, 2).pop().map_or(Ok(&[][..]), wire::sized)?;
    Ok((wire::last(Scalar::String, &wire::numbered(&entry, 1))?.plain(), decode("Value", value, depth + 1)?))
}

pub fn is_json_of(name: &str, value: &Value) -> bool {
    match (name, value) {
        ("Timestamp", Value::String(text)) => is_timestamp(text),
        ("Duration", Value::String(text)) => regex!(r"^-?[0-9]+(\.[0-9]{1,9})?s$").is_match(text),
        ("Any", Value::Object(members)) => members.is_empty() || members.contains_key("@type"),
        ("Struct" | "Empty", Value::Object(_)) | ("ListValue", Value::Array(_)) | ("FieldMask", Value::String(_)) => {
            true
        }
        ("Value", _) | ("NullValue", Value::Null) => true,
        _ => false,
    }
}

/// A `Timestamp` or a `Duration`, as its validation rules count it.
pub fn seconds(text: &str) -> Option<BigDecimal> {
    match text.strip_suffix('s') {
        Some(duration) => Value::parse_number(duration),
        None => Some(BigDecimal::new(text.parse::<Timestamp>().ok()?.as_nanosecond().into(), 9)),
    }
}
