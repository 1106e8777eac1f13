//! Holds a captured event, in binary or in JSON, to a message type.
//!
//! Both encodings are first read into one form: protobuf's JSON, with each field under its own name and every whole
//! number as a number. The validation rules then judge that.

mod binary;
mod json;
mod rules;
mod well_known;
mod wire;

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{LinkedField, Pool, TypeId};
use crate::model::{Location, Value};
use crate::schema::bytes::{Decoded, RegistryFrame, first_success, unframed};
use crate::schema::inspection::{Content, Gravity, Inspection, Objections};
use crate::schema::json::parse_body;
use crate::schema::protobuf::validation::CheckedMessage;

pub struct ProtobufInspector<'t> {
    pool: &'t Pool,
    layouts: FxHashMap<TypeId, Rc<MessageLayout<'t>>>,
    objections: Objections<'t>,
    /// The field that is being read. After an error, it and the path stay at the field that has it.
    field: Option<LinkedField<'t>>,
    /// How many values the event has given so far.
    values: usize,
}

/// A message's fields, ready for many events.
struct MessageLayout<'t> {
    message: CheckedMessage<'t>,
    /// By each name that JSON may use.
    by_name: FxHashMap<String, usize>,

    at: Location,
}

impl<'t> MessageLayout<'t> {
    fn of(pool: &'t Pool, id: TypeId) -> Self {
        let (message, mut by_name) = (CheckedMessage::new(pool, id), FxHashMap::default());
        for (index, (linked, _)) in message.fields.iter().enumerate() {
            by_name.extend([(linked.json_name(), index), (linked.field.name.clone(), index)]);
        }
        let at = pool.files[id.file].source.at(pool.message(id).declaration.name_span);
        Self { message, by_name, at }
    }
}

impl<'t> ProtobufInspector<'t> {
    pub fn new(pool: &'t Pool) -> Self {
        Self { pool, layouts: FxHashMap::default(), objections: Objections::default(), field: None, values: 0 }
    }

    pub fn inspect(&mut self, id: TypeId, content: Content<'_>) -> Inspection<'static> {
        (self.field, self.values) = (None, 0);
        let value = match content {
            Content::Json(value) | Content::Transcribed(value) => self.json_message(id, value),
            Content::Bytes(bytes) => match parse_body(bytes) {
                Ok(value @ Value::Object(_)) => self.json_message(id, &value),
                _ => self.binary_event(id, bytes),
            },
        };
        match &value {
            Ok(value) => self.check_message(id, value),
            Err(problem) => self.objections.invalid(problem, None, self.field.map(|field| field.at()).as_ref()),
        }
        Inspection { value: value.ok().map(Cow::Owned), objections: std::mem::take(&mut self.objections).found }
    }

    /// No message starts as a registry's frame does. That of Avro's single object is a valid tag.
    fn binary_event(&mut self, id: TypeId, bytes: &[u8]) -> Decoded<Value> {
        let framed =
            unframed(bytes).filter(|(frame, _)| *frame != RegistryFrame::AvroSingleObject).map(|(frame, body)| {
                let body = body?;
                let message = wire::after_type(frame, &body)?;
                wire::pieces(message).map(|_| message.to_vec())
            });
        match first_success(framed) {
            Some(message) => self.binary_message(id, &[&message?], 0),
            None => self.binary_message(id, &[bytes], 0),
        }
    }

    fn layout(&mut self, id: TypeId) -> Rc<MessageLayout<'t>> {
        Rc::clone(self.layouts.entry(id).or_insert_with(|| Rc::new(MessageLayout::of(self.pool, id))))
    }

    fn within<T, E>(&mut self, linked: LinkedField<'t>, read: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        let outer = self.field.replace(linked);
        self.objections.path.push(&linked.field.name);
        let value = read(self)?;
        self.objections.path.pop();
        self.field = outer;
        Ok(value)
    }

    fn enum_value(&mut self, id: TypeId, number: i64) -> Value {
        let enumeration = self.pool.enumeration(id);
        if let Some(known) = enumeration.values.iter().find(|known| known.number == number) {
            return Value::String(known.name.clone());
        }
        let gravity = if enumeration.open { Gravity::Undeclared } else { Gravity::Invalid };
        let (path, value) = (self.objections.path.join("."), Value::Number(number.into()));
        let at = self.field.map(|field| field.at());
        self.objections.raise(gravity, path, "has a value that its enum lacks", Some(&value), at.as_ref());
        value
    }

    fn unknown_type(&mut self, name: &str) -> Value {
        if let Some(field) = self.field {
            self.objections.unchecked(format!("`{name}`, which is not here"), &field.at());
        }
        Value::Null
    }
}
