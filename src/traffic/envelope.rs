//! Opens the configured envelope of a captured event, to get at the payload inside.

use std::borrow::Cow;
use std::sync::Arc;

use super::fields::field;
use super::tally::{Fault, Offence};
use crate::config::{Config, Expectations, Word};
use crate::contract::Contract;
use crate::events::Inventory;
use crate::model::Value;
use crate::schema::json::parse_body;
use crate::schema::{Age, Content, Encoding, Gravity, Inspector, TypeRef, from_base64};

pub const NO_OBJECT: &str = "is not a JSON object";

/// The configuration's `[envelope]`, if it has `values`.
pub struct EnvelopeStandard<'a> {
    pub values: &'a Expectations,
    /// The type that `event` names, if that is protobuf or Avro.
    binary: Option<TypeRef>,
}

/// What an event carries, once it is out of its envelope.
pub enum OpenedPayload<'e> {
    Borrowed(Content<'e>),
    Decoded(Vec<u8>),
    Assembled(Value),
}

impl OpenedPayload<'_> {
    pub fn content(&self) -> Content<'_> {
        match self {
            Self::Borrowed(content) => *content,
            Self::Decoded(bytes) => Content::Bytes(bytes),
            Self::Assembled(value) => Content::Json(value),
        }
    }
}

impl<'a> EnvelopeStandard<'a> {
    pub fn of(config: &'a Config, inventory: &Inventory) -> Option<Self> {
        let envelope = config.envelope.as_ref().filter(|envelope| !envelope.values.is_empty())?;
        let all = inventory.with_non_events();
        let newest = all.filter(|contract| config.is_envelope(contract)).max_by_key(|contract| &contract.version);
        let binary =
            newest.and_then(|contract| contract.schemas.payload).filter(|payload| payload.encoding() != Encoding::Json);
        Some(Self { values: &envelope.values, binary })
    }

    /// The envelope in a message's body, in its JSON form.
    pub fn open(&self, body: &[u8], inspector: &mut Inspector<'_>, offences: &mut Vec<Offence>) -> Option<Value> {
        let why = match (parse_body(body), self.binary) {
            (Ok(envelope @ Value::Object(_)), _) => return Some(envelope),
            (_, Some(binary)) => {
                let inspection = inspector.inspect(binary, Content::Bytes(body), Age::Current);
                let invalid = inspection.objections.into_iter().filter(|found| found.gravity == Gravity::Invalid);
                offences.extend(invalid.map(|objection| Offence::from_objection(Fault::Envelope, objection)));
                return inspection.value.map(Cow::into_owned);
            }
            (Ok(_), None) => NO_OBJECT.to_owned(),
            (Err(why), None) => format!("is not JSON: {why}"),
        };
        offences.push(Offence::new(Fault::Envelope, "", why));
        None
    }

    /// Protobuf spells one field `trace_id` or `traceId`, while a JSON envelope must have the very name.
    pub fn value<'v>(&self, envelope: &'v Value, name: &str) -> Option<&'v Value> {
        let Value::Object(members) = envelope else { return None };
        let nested = || name.split_once('.').and_then(|(outer, rest)| self.value(members.get(outer)?, rest));
        members.get(name).or_else(|| if self.binary.is_some() { field(envelope, name) } else { nested() })
    }

    pub fn holder_of<'v>(&self, envelope: &'v Value, word: Word) -> Option<&'v Value> {
        self.values.names_of(word).find_map(|name| self.value(envelope, name))
    }

    /// With `--event`, tells an envelope from a bare payload.
    pub fn fits(&self, value: &Value) -> bool {
        let present = self.values.iter().filter(|(name, _)| self.value(value, name).is_some()).count();
        2 * present > self.values.iter().count()
    }

    pub fn holds_payload(&self) -> bool {
        self.values.names_of(Word::Payload).next().is_some()
    }

    /// A binary envelope, or a binary payload in a JSON one, has the payload as text, as base64 or in an `Any`.
    pub fn payload<'v>(&self, envelope: &'v Value, contract: &Arc<Contract>) -> Option<OpenedPayload<'v>> {
        let held = self.holder_of(envelope, Word::Payload)?;
        let is_binary =
            self.binary.or(contract.schemas.payload).is_some_and(|payload| payload.encoding() != Encoding::Json);
        let text = match held {
            Value::Null => return None,
            Value::String(text) if is_binary => text,
            Value::Object(any) if is_binary && any.len() == 2 && any.contains_key("@type") => match any.get("value") {
                Some(Value::String(text)) => text,
                _ => return Some(OpenedPayload::Borrowed(Content::Json(held))),
            },
            _ => return Some(OpenedPayload::Borrowed(Content::Json(held))),
        };
        Some(from_base64(text).map_or(OpenedPayload::Borrowed(Content::Bytes(text.as_bytes())), OpenedPayload::Decoded))
    }
}
