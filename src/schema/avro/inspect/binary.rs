//! Decodes Avro's binary encoding. Bytes become base64, and a union the value of its branch.

use std::collections::BTreeMap;
use std::ptr;

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::model::{Location, Value};
use crate::schema::avro::{Field, Primitive, Shape, Type, TypeId, Types};
use crate::schema::bytes::{Bytes, Decoded, float, text, within_depth, within_limit};
use crate::schema::inspection::{Gravity, Objection, Objections};

/// One attempt to decode an event.
pub struct Decoding<'t> {
    pub value: Option<Value>,
    pub objections: Vec<Objection>,
    /// The fields that the writer was taken to lack.
    pub absent: Vec<&'t Field>,
    /// Each other field with a default that was reached, followed by the rest of its record.
    pub optional: Vec<&'t [Field]>,
    pub values: usize,
    pub bytes_left: usize,
}

pub fn read<'t>(types: &'t Types, id: TypeId, bytes: &[u8], absent: Vec<&'t Field>) -> Decoding<'t> {
    let (bytes, objections) = (Bytes(bytes), Objections::default());
    let mut decoder = Decoder { types, bytes, objections, at: None, values: 0, absent, optional: IndexMap::default() };
    let mut value = decoder.value(id, 0);
    let Decoder { bytes, mut objections, mut at, values, absent, optional, .. } = decoder;
    if value.is_ok() && !bytes.0.is_empty() {
        (value, at) = (Err("has bytes left over".to_owned()), None);
    }
    if let Err(problem) = &value {
        objections.invalid(problem, None, at);
    }
    let optional = optional.into_values().collect();
    Decoding { value: value.ok(), objections: objections.found, absent, optional, values, bytes_left: bytes.0.len() }
}

/// After an error, its path and `at` stay at the field that has it.
struct Decoder<'t, 'b> {
    types: &'t Types,
    bytes: Bytes<'b>,
    objections: Objections<'t>,
    at: Option<&'t Location>,
    values: usize,
    absent: Vec<&'t Field>,
    optional: IndexMap<*const Field, &'t [Field], FxBuildHasher>,
}

impl<'t, 'b> Decoder<'t, 'b> {
    fn value(&mut self, id: TypeId, depth: usize) -> Decoded<Value> {
        self.count_values(1)?;
        within_depth(depth)?;
        let found = &self.types[id];
        match &found.shape {
            Shape::Primitive(primitive) => self.primitive(found, *primitive),
            Shape::Record(fields) => self.record(fields, depth),
            Shape::Enum { symbols, .. } => Ok(Value::String(self.choice(symbols, "symbol")?.clone())),
            Shape::Fixed(size) => Ok(Value::String(BASE64_STANDARD.encode(self.bytes.take(*size)?))),
            Shape::Array(item) => self.blocks(|decoder| decoder.value(*item, depth + 1)).map(Value::Array),
            Shape::Map(inner) => {
                let entries =
                    self.blocks(|decoder| Ok((text(decoder.sized()?)?, decoder.value(*inner, depth + 1)?)))?;
                Ok(Value::Object(entries.into_iter().collect()))
            }
            Shape::Union(branches) => {
                let branch = *self.choice(branches, "branch")?;
                self.value(branch, depth)
            }
            Shape::Reference(target) => self.value(*target, depth),
            Shape::Unresolved(name) | Shape::Unreadable(name) => {
                Err(format!("cannot be decoded without the type `{name}`"))
            }
        }
    }

    fn count_values(&mut self, more: usize) -> Decoded<()> {
        self.values += more;
        within_limit(self.values)
    }

    fn primitive(&mut self, of: &Type, primitive: Primitive) -> Decoded<Value> {
        Ok(match primitive {
            Primitive::Null => Value::Null,
            Primitive::Boolean => match self.bytes.array()? {
                [byte @ (0 | 1)] => Value::Bool(byte == 1),
                _ => return Err("is not a boolean".to_owned()),
            },
            Primitive::Int => {
                Value::Number(i32::try_from(self.bytes.signed()?).map_err(|_| "is too large for an int")?.into())
            }
            Primitive::Long => Value::Number(self.bytes.signed()?.into()),
            Primitive::Float => float(f32::from_le_bytes(self.bytes.array()?)),
            Primitive::Double => float(f64::from_le_bytes(self.bytes.array()?)),
            Primitive::Bytes => Value::String(BASE64_STANDARD.encode(self.sized()?)),
            Primitive::String => match text(self.sized()?)? {
                text if of.is_wrong_uuid(&text) => return Err("is not a valid uuid".to_owned()),
                text => Value::String(text),
            },
        })
    }

    fn record(&mut self, fields: &'t [Field], depth: usize) -> Decoded<Value> {
        let (mut members, outer) = (BTreeMap::new(), self.at);
        for (index, field) in fields.iter().enumerate() {
            if let Some(default) = &field.default {
                if self.absent.iter().any(|absent| ptr::eq(*absent, field)) {
                    let path = self.objections.path_to(&field.name);
                    let problem = "seems absent from some events, which are taken to be older than that field";
                    self.objections.raise(Gravity::Guessed, path, problem, None, Some(&field.at));
                    self.count_values(default.weight())?;
                    members.insert(field.name.clone(), default.clone());
                    continue;
                }
                self.optional.insert(ptr::from_ref(field), &fields[index..]);
            }
            self.objections.path.push(&field.name);
            self.at = Some(&field.at);
            members.insert(field.name.clone(), self.value(field.type_id, depth + 1)?);
            self.objections.path.pop();
        }
        self.at = outer;
        Ok(Value::Object(members))
    }

    fn sized(&mut self) -> Decoded<&'b [u8]> {
        let length = self.bytes.signed()?;
        self.bytes.take(length)
    }

    fn choice<T>(&mut self, options: &'t [T], noun: &str) -> Decoded<&'t T> {
        let chosen = usize::try_from(self.bytes.signed()?).ok().and_then(|index| options.get(index));
        chosen.ok_or_else(|| format!("has a {noun} that the contract lacks"))
    }

    /// Each block starts with its count. A negative count is followed by the block's size, and zero ends the list.
    fn blocks<T>(&mut self, mut item: impl FnMut(&mut Self) -> Decoded<T>) -> Decoded<Vec<T>> {
        let mut items = Vec::new();
        loop {
            let count = self.bytes.signed()?;
            if count == 0 {
                return Ok(items);
            }
            if count < 0 {
                self.bytes.signed()?;
            }
            for _ in 0..count.unsigned_abs() {
                items.push(item(self)?);
            }
        }
    }
}
