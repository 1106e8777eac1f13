//! Protobuf's wire format, which can be split into numbered values without a schema.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::model::Value;
use crate::schema::bytes::{Bytes, Decoded, RegistryFrame, float, text, within_depth, within_limit, zigzag};
use crate::syntax::protobuf::Scalar;

const HIGHEST_FIELD_NUMBER: u64 = (1 << 29) - 1;
/// That of field 1, as a varint.
const LOWEST_TAG: u8 = 8;
const END_OF_GROUP: u64 = 4;

#[derive(Clone, Copy)]
pub enum WireValue<'b> {
    Varint(u64),
    Fixed64([u8; 8]),
    Sized(&'b [u8]),
    Group(&'b [u8]),
    Fixed32([u8; 4]),
}

pub fn wrong_type() -> String {
    "has the wrong wire type".to_owned()
}

/// The message in a frame's body, after what the registry writes to say which type of the file it has.
pub fn after_type(frame: RegistryFrame, body: &[u8]) -> Decoded<&[u8]> {
    let mut rest = Bytes(body);
    if frame == RegistryFrame::Glue {
        return rest.varint().map(|_| rest.0);
    }
    // Apicurio writes the name, and Confluent's indexes only on request. No message starts as those do.
    if let Some(after) = after_type_name(body) {
        rest = Bytes(after);
        if after.first().is_none_or(|byte| *byte >= LOWEST_TAG) {
            return Ok(after);
        }
    }
    for _ in 0..u64::try_from(rest.signed()?).map_err(|_| "has a frame without message indexes")? {
        rest.signed()?;
    }
    Ok(rest.0)
}

/// The name is the only field of a message that stands behind its length.
fn after_type_name(body: &[u8]) -> Option<&[u8]> {
    let mut rest = Bytes(body);
    let reference = rest.varint().and_then(|length| rest.take(length)).ok()?;
    let [(1, WireValue::Sized(name))] = pieces(reference).ok()?[..] else { return None };
    let is_name = name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(byte));
    (is_name && !name.is_empty()).then_some(rest.0)
}

/// Each with its field's number.
pub fn pieces(bytes: &[u8]) -> Decoded<Vec<(i64, WireValue<'_>)>> {
    let (mut rest, mut found) = (Bytes(bytes), Vec::new());
    while !rest.0.is_empty() {
        let tag = rest.varint()?;
        found.push(((tag >> 3) as i64, piece(&mut rest, tag, 0)?));
        within_limit(found.len())?;
    }
    Ok(found)
}

fn piece<'b>(rest: &mut Bytes<'b>, tag: u64, depth: usize) -> Decoded<WireValue<'b>> {
    within_depth(depth)?;
    Ok(match (tag >> 3, tag & 7) {
        (1..=HIGHEST_FIELD_NUMBER, 0) => WireValue::Varint(rest.varint()?),
        (1..=HIGHEST_FIELD_NUMBER, 1) => WireValue::Fixed64(rest.array()?),
        (1..=HIGHEST_FIELD_NUMBER, 2) => {
            let length = rest.varint()?;
            WireValue::Sized(rest.take(length)?)
        }
        (number @ 1..=HIGHEST_FIELD_NUMBER, 3) => WireValue::Group(group(rest, number, depth)?),
        (1..=HIGHEST_FIELD_NUMBER, 5) => WireValue::Fixed32(rest.array()?),
        _ => return Err("is not protobuf".to_owned()),
    })
}

fn group<'b>(rest: &mut Bytes<'b>, number: u64, depth: usize) -> Decoded<&'b [u8]> {
    let whole = rest.0;
    loop {
        let read = whole.len() - rest.0.len();
        let tag = rest.varint()?;
        if tag == number << 3 | END_OF_GROUP {
            return Ok(&whole[..read]);
        }
        piece(rest, tag, depth + 1)?;
    }
}

/// The items of a packed list.
pub fn unpack(bytes: &[u8], of: Scalar) -> Decoded<Vec<WireValue<'_>>> {
    let (mut rest, mut items) = (Bytes(bytes), Vec::new());
    while !rest.0.is_empty() {
        items.push(match of {
            Scalar::Fixed64 | Scalar::Sfixed64 | Scalar::Double => WireValue::Fixed64(rest.array()?),
            Scalar::Fixed32 | Scalar::Sfixed32 | Scalar::Float => WireValue::Fixed32(rest.array()?),
            _ => WireValue::Varint(rest.varint()?),
        });
        within_limit(items.len())?;
    }
    Ok(items)
}

/// A number that is too wide for its type is cut, as every parser does.
pub fn scalar(of: Scalar, piece: WireValue<'_>) -> Decoded<Value> {
    let number = |number: i128| Value::Number(number.into());
    Ok(match (of, piece) {
        (Scalar::String, WireValue::Sized(bytes)) => Value::String(text(bytes)?),
        (Scalar::Bytes, WireValue::Sized(bytes)) => Value::String(BASE64_STANDARD.encode(bytes)),
        (Scalar::Bool, WireValue::Varint(bits)) => Value::Bool(bits != 0),
        (Scalar::Int32, WireValue::Varint(bits)) => number((bits as i32).into()),
        (Scalar::Int64, WireValue::Varint(bits)) => number((bits as i64).into()),
        (Scalar::Uint32, WireValue::Varint(bits)) => number((bits as u32).into()),
        (Scalar::Uint64, WireValue::Varint(bits)) => number(bits.into()),
        (Scalar::Sint32, WireValue::Varint(bits)) => number(zigzag((bits as u32).into()).into()),
        (Scalar::Sint64, WireValue::Varint(bits)) => number(zigzag(bits).into()),
        (Scalar::Fixed32, WireValue::Fixed32(bytes)) => number(u32::from_le_bytes(bytes).into()),
        (Scalar::Sfixed32, WireValue::Fixed32(bytes)) => number(i32::from_le_bytes(bytes).into()),
        (Scalar::Float, WireValue::Fixed32(bytes)) => float(f32::from_le_bytes(bytes)),
        (Scalar::Fixed64, WireValue::Fixed64(bytes)) => number(u64::from_le_bytes(bytes).into()),
        (Scalar::Sfixed64, WireValue::Fixed64(bytes)) => number(i64::from_le_bytes(bytes).into()),
        (Scalar::Double, WireValue::Fixed64(bytes)) => float(f64::from_le_bytes(bytes)),
        _ => return Err(wrong_type()),
    })
}

pub fn zero(of: Scalar) -> Value {
    match of {
        Scalar::String | Scalar::Bytes => Value::String(String::new()),
        Scalar::Bool => Value::Bool(false),
        _ => Value::Number(0.into()),
    }
}

pub fn numbered<'b>(pieces: &[(i64, WireValue<'b>)], wanted: i64) -> Vec<WireValue<'b>> {
    pieces.iter().filter(|(number, _)| *number == wanted).map(|(_, piece)| *piece).collect()
}

/// A scalar that is sent twice has its last value.
pub fn last(of: Scalar, pieces: &[WireValue<'_>]) -> Decoded<Value> {
    pieces.iter().try_fold(zero(of), |_, piece| scalar(of, *piece))
}

pub fn sized(piece: WireValue<'_>) -> Decoded<&[u8]> {
    if let WireValue::Sized(bytes) = piece { Ok(bytes) } else { Err(wrong_type()) }
}
