//! Takes an Avro type and bytes, and gives their value. Bytes become base64, and a union the value of its branch.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::model::{Location, MAX_DEPTH, MAX_NODES, Value, too_deep};
use crate::schema::avro::{Field, Primitive, Shape, Type, TypeId, Types};
use crate::schema::base64;
use crate::schema::bytes::{Bytes, Decoded, float, text};
use crate::schema::inspection::{Inspection, Objections};

pub fn read(types: &Types, id: TypeId, bytes: Bytes<'_>) -> Inspection<'static> {
    let mut decoder = Decoder { types, bytes, objections: Objections::default(), at: None, values: 0 };
    let mut value = decoder.value(id, 0);
    if value.is_ok() && !decoder.bytes.0.is_empty() {
        (value, decoder.at) = (Err("has bytes left over".to_owned()), None);
    }
    if let Err(problem) = &value {
        decoder.objections.invalid(problem, None, decoder.at);
    }
    Inspection { value: value.ok().map(Cow::Owned), objections: decoder.objections.found }
}

/// After an error, its path and `at` stay at the field that has it.
struct Decoder<'t, 'b> {
    types: &'t Types,
    bytes: Bytes<'b>,
    objections: Objections<'t>,
    at: Option<&'t Location>,
    values: usize,
}

impl<'t, 'b> Decoder<'t, 'b> {
    fn value(&mut self, id: TypeId, depth: usize) -> Decoded<Value> {
        self.values += 1;
        if depth > MAX_DEPTH {
            return Err(format!("does not decode: {}", too_deep()));
        }
        if self.values > MAX_NODES {
            return Err(format!("holds more than the limit of {MAX_NODES} values"));
        }
        let found = &self.types[id];
        match &found.shape {
            Shape::Primitive(primitive) => self.primitive(found, *primitive),
            Shape::Record(fields) => self.record(fields, depth),
            Shape::Enum { symbols, .. } => Ok(Value::String(self.choice(symbols, "symbol")?.clone())),
            Shape::Fixed(size) => Ok(Value::String(base64::encode(self.bytes.take(*size)?))),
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
            Primitive::Bytes => Value::String(base64::encode(self.sized()?)),
            Primitive::String => super::string(of, text(self.sized()?)?)?,
        })
    }

    fn record(&mut self, fields: &'t [Field], depth: usize) -> Decoded<Value> {
        let (mut members, outer) = (BTreeMap::new(), self.at);
        for field in fields {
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
