//! What the binary encodings of protobuf and Avro have in common, and the frames that schema registries put around a
//! payload. Each frame names the writer's schema, which is not looked up.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT};
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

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

const MAX_INFLATED_SIZE: usize = 16 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RegistryFrame {
    /// Apicurio 3 writes the same by default.
    ConfluentId,
    ConfluentGuid,
    /// The id of eight bytes that Apicurio 2 writes by default.
    ApicurioLongId,
    Glue,
    AvroSingleObject,
}

impl RegistryFrame {
    /// Where two fit, the first is the likelier: registries count their ids from one.
    const ALL: [Self; 5] =
        [Self::ApicurioLongId, Self::ConfluentId, Self::ConfluentGuid, Self::Glue, Self::AvroSingleObject];

    fn body(self, bytes: &[u8]) -> Option<Decoded<Cow<'_, [u8]>>> {
        let body = match (self, bytes) {
            (Self::ConfluentId, [0, rest @ ..]) | (Self::ApicurioLongId, [0, 0, 0, 0, 0, rest @ ..]) => rest.get(4..),
            (Self::ConfluentGuid, [1, rest @ ..]) | (Self::Glue, [3, 0, rest @ ..]) => rest.get(16..),
            (Self::Glue, [3, 5, rest @ ..]) => return rest.get(16..).map(inflate),
            (Self::AvroSingleObject, [0xc3, 1, rest @ ..]) => rest.get(8..),
            _ => None,
        };
        body.map(|body| Ok(Cow::Borrowed(body)))
    }
}

/// Each frame that the bytes may start with, and what follows it.
pub fn unframed(bytes: &[u8]) -> impl Iterator<Item = (RegistryFrame, Decoded<Cow<'_, [u8]>>)> {
    RegistryFrame::ALL.into_iter().filter_map(|frame| Some((frame, frame.body(bytes)?)))
}

/// The first reading that succeeds, or else the failure of the first.
pub fn first_success<T, E>(mut readings: impl Iterator<Item = Result<T, E>>) -> Option<Result<T, E>> {
    let first = readings.next()?;
    Some(first.or_else(|failure| readings.find_map(Result::ok).ok_or(failure)))
}

fn inflate(compressed: &[u8]) -> Decoded<Cow<'_, [u8]>> {
    let body = decompress_to_vec_zlib_with_limit(compressed, MAX_INFLATED_SIZE);
    body.map(Cow::Owned)
        .map_err(|_| format!("has a Glue frame whose zlib data is damaged or exceeds {} MiB", MAX_INFLATED_SIZE >> 20))
}
