//! The frames that schema registries put around a payload. Each names the writer's schema, which is not looked up.

use std::borrow::Cow;

use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::bytes::Decoded;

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
