//! What the binary encodings of protobuf and Avro have in common.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT};

use crate::model::{MAX_DEPTH, MAX_NODES, Value, too_deep};

/// Why bytes do not decode, as a predicate: `is cut off`.
pub type Decoded<T> = Result<T, String>;

/// The bytes that are still to be read.
pub struct Bytes<'b>(pub &'b [u8]);

impl<'b> Bytes<'b> {
    pub fn take(&mut self, length: impl TryInto<usize>) -> Decoded<&'b [u8]> {
        let taken = length.try_into().ok().and_then(|length| self.0.split_off(..length));
        taken.ok_or_else(|| "is cut off".to_owned())
    }

    pub fn array<const N: usize>(&mut self) -> Decoded<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }

    pub fn varint(&mut self) -> Decoded<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let [byte] = self.array()?;
            if shift == 63 && byte > 1 {
                break;
            }
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err("has a number of more than 64 bits".to_owned())
    }

    pub fn signed(&mut self) -> Decoded<i64> {
        self.varint().map(zigzag)
    }
}

pub fn zigzag(number: u64) -> i64 {
    (number >> 1) as i64 ^ -((number & 1) as i64)
}

pub fn text(bytes: &[u8]) -> Decoded<String> {
    String::from_utf8(bytes.to_vec()).map_err(|_| "is not valid UTF-8".to_owned())
}

/// Protobuf's JSON mapping allows the standard and the URL alphabet, with or without padding.
pub fn from_base64(text: &str) -> Option<Vec<u8>> {
    let alphabet = if text.contains(['-', '_']) { &URL_SAFE_PAD_INDIFFERENT } else { &STANDARD_PAD_INDIFFERENT };
    alphabet.decode(text).ok()
}

/// JSON has no number for the infinities and NaN, so they are words.
pub fn float(number: impl ToString) -> Value {
    let written = number.to_string();
    Value::parse_number(&written).map_or_else(|| Value::String(written.replace("inf", "Infinity")), Value::Number)
}

pub fn within_limit(values: usize) -> Decoded<()> {
    if values > MAX_NODES { Err(format!("holds more than the limit of {MAX_NODES} values")) } else { Ok(()) }
}

pub fn within_depth(depth: usize) -> Decoded<()> {
    if depth > MAX_DEPTH { Err(format!("does not decode: {}", too_deep())) } else { Ok(()) }
}
