//! Holds a captured event to an Avro type. Its bytes may be framed, or come from an older version of the type.

mod binary;
mod json;
mod older;

use std::borrow::Cow;

use super::{TypeId, Types};
use crate::schema::bytes::{first_success, unframed};
use crate::schema::inspection::{Content, Inspection, Objections};
use binary::Decoding;
use json::JsonDialect;

pub fn inspect<'c>(types: &Types, id: TypeId, content: Content<'c>) -> Inspection<'c> {
    let (value, dialect) = match content {
        Content::Json(value) => (value, JsonDialect::Specified),
        Content::Transcribed(value) => (value, JsonDialect::OfAnyTool),
        Content::Bytes(bytes) => return inspect_binary(types, id, bytes),
    };
    let mut objections = Objections::default();
    let value = json::read(types, id, value, dialect, &mut objections);
    Inspection { value: Some(Cow::Owned(value)), objections: objections.found }
}

/// Bare Avro may start as a frame does, so each frame is only a guess.
fn inspect_binary(types: &Types, id: TypeId, bytes: &[u8]) -> Inspection<'static> {
    let bodies = || unframed(bytes).map(|(_, body)| body).chain([Ok(Cow::Borrowed(bytes))]);
    let exact = bodies().map(|body| match body.map(|body| binary::read(types, id, &body, Vec::new())) {
        Ok(Decoding { value: None, objections, .. }) => Err(objections),
        Ok(reading) => Ok(reading),
        Err(problem) => {
            let mut objections = Objections::default();
            objections.invalid(problem, None, None);
            Err(objections.found)
        }
    });
    let older = |objections| bodies().flatten().find_map(|body| older::read(types, id, &body)).ok_or(objections);
    match first_success(exact).expect("the bare bytes are always read").or_else(older) {
        Ok(Decoding { value, objections, .. }) => Inspection { value: value.map(Cow::Owned), objections },
        Err(objections) => Inspection { value: None, objections },
    }
}
