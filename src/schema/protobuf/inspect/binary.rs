//! Decodes protobuf's binary encoding by its message type.

use std::collections::BTreeMap;

use bigdecimal::ToPrimitive;

use super::wire::{self, WireValue};
use super::{ProtobufInspector, well_known};
use crate::model::Value;
use crate::schema::bytes::{Decoded, within_depth, within_limit};
use crate::schema::protobuf::{LinkedField, Target, TypeId};
use crate::syntax::protobuf::{Label, Scalar};

impl<'t> ProtobufInspector<'t> {
    /// A message that is sent in several `parts` is their merger.
    pub(super) fn binary_message(&mut self, id: TypeId, parts: &[&[u8]], depth: usize) -> Decoded<Value> {
        within_depth(depth)?;
        let layout = self.layout(id);
        let mut sent = BTreeMap::<usize, Vec<WireValue<'_>>>::new();
        // The member of each oneof that came last, which is the one that counts.
        let mut chosen = BTreeMap::new();
        for part in parts {
            for (number, piece) in wire::pieces(part)? {
                let Some(&index) = layout.message.by_number.get(&number) else {
                    self.objections.undeclared(&format!("#{number}"), [], None);
                    continue;
                };
                sent.entry(index).or_default().push(piece);
                chosen.extend(layout.message.fields[index].0.field.oneof.map(|oneof| (oneof, index)));
            }
        }
        let mut members = BTreeMap::new();
        for (index, pieces) in sent {
            let linked = layout.message.fields[index].0;
            let value = self.within(linked, |inspector| inspector.binary_field(linked, &pieces, depth))?;
            if linked.field.oneof.is_none_or(|oneof| chosen[&oneof] == index) {
                members.insert(linked.field.name.clone(), value);
            }
        }
        Ok(Value::Object(members))
    }

    fn binary_field(&mut self, linked: LinkedField<'t>, pieces: &[WireValue<'_>], depth: usize) -> Decoded<Value> {
        if let Some(key) = linked.field.map_key {
            let mut entries = BTreeMap::new();
            for piece in pieces {
                let entry = wire::pieces(wire::sized(*piece)?)?;
                let value = self.binary_value(linked, &wire::numbered(&entry, 2), depth)?;
                entries.insert(wire::last(key, &wire::numbered(&entry, 1))?.plain(), value);
            }
            return Ok(Value::Object(entries));
        }
        if linked.field.label != Label::Repeated {
            return self.binary_value(linked, pieces, depth);
        }
        let mut items = Vec::new();
        for piece in pieces {
            let unpacked = match (piece, linked.target) {
                (_, Target::Scalar(Scalar::String | Scalar::Bytes)) => vec![*piece],
                (WireValue::Sized(bytes), Target::Scalar(scalar)) => wire::unpack(bytes, *scalar)?,
                (WireValue::Sized(bytes), Target::Enum(_)) => wire::unpack(bytes, Scalar::Int32)?,
                _ => vec![*piece],
            };
            for item in unpacked {
                items.push(self.binary_value(linked, &[item], depth)?);
            }
        }
        Ok(Value::Array(items))
    }

    fn binary_value(&mut self, linked: LinkedField<'t>, pieces: &[WireValue<'_>], depth: usize) -> Decoded<Value> {
        self.values += 1;
        within_limit(self.values)?;
        match linked.target {
            Target::Scalar(Scalar::String) if !linked.field.checks_utf8 => {
                let bytes = pieces.iter().try_fold(&[][..], |_, piece| wire::sized(*piece))?;
                Ok(Value::String(String::from_utf8_lossy(bytes).into_owned()))
            }
            Target::Scalar(scalar) => wire::last(*scalar, pieces),
            Target::Enum(id) => match wire::last(Scalar::Int32, pieces)? {
                Value::Number(number) => Ok(self.enum_value(*id, number.to_i64().unwrap_or_default())),
                other => Ok(other),
            },
            Target::Message(id) => self.binary_message(*id, &message_parts(linked, pieces)?, depth + 1),
            Target::WellKnown(name) if name == "NullValue" => wire::last(Scalar::Int32, pieces).map(|_| Value::Null),
            Target::WellKnown(name) if well_known::is_read(linked.target) => {
                let bytes = message_parts(linked, pieces)?.concat();
                match linked.target.wrapped() {
                    Some(scalar) => wire::last(scalar, &wire::numbered(&wire::pieces(&bytes)?, 1)),
                    None => well_known::decode(name, &bytes, depth + 1),
                }
            }
            Target::WellKnown(name) | Target::Unresolved(name) | Target::Undefined(name) => Ok(self.unknown_type(name)),
        }
    }
}

fn message_parts<'b>(linked: LinkedField<'_>, pieces: &[WireValue<'b>]) -> Decoded<Vec<&'b [u8]>> {
    let is_group = linked.field.delimited && linked.field.map_key.is_none();
    let part = |piece: &WireValue<'b>| match *piece {
        WireValue::Sized(bytes) if !is_group => Ok(bytes),
        WireValue::Group(bytes) if is_group => Ok(bytes),
        _ => Err(wire::wrong_type()),
    };
    pieces.iter().map(part).collect()
}
