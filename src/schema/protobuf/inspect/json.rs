//! Checks protobuf's JSON mapping, and brings its many spellings to one.

use std::collections::BTreeMap;

use bigdecimal::ToPrimitive;

use super::{ProtobufInspector, well_known};
use crate::model::Value;
use crate::schema::bytes::{Decoded, from_base64};
use crate::schema::protobuf::{LinkedField, Target, TypeId};
use crate::syntax::protobuf::{Label, Scalar};

impl<'t> ProtobufInspector<'t> {
    pub(super) fn json_message(&mut self, id: TypeId, value: &Value) -> Decoded<Value> {
        let Value::Object(sent) = value else { return Err("must be an object".to_owned()) };
        let (layout, mut members) = (self.layout(id), BTreeMap::new());
        for (name, inner) in sent {
            let Some(&index) = layout.by_name.get(name) else {
                self.objections.undeclared(name, layout.by_name.keys().map(String::as_str), Some(inner));
                members.insert(name.clone(), inner.clone());
                continue;
            };
            let linked = layout.message.fields[index].0;
            // `null` stands for a field that is not set.
            if *inner == Value::Null && !matches!(linked.target, Target::WellKnown(name) if name == "Value") {
                continue;
            }
            match self.within(linked, |inspector| inspector.json_field(linked, inner)) {
                Ok(value) => drop(members.insert(linked.field.name.clone(), value)),
                Err(problem) => {
                    self.objections.invalid(problem, Some(inner), Some(&linked.at()));
                    self.objections.path.pop();
                    members.insert(linked.field.name.clone(), Value::Null);
                }
            }
        }
        Ok(Value::Object(members))
    }

    fn json_field(&mut self, linked: LinkedField<'t>, value: &Value) -> Decoded<Value> {
        match (linked.field.map_key, value) {
            (Some(key), Value::Object(entries)) => {
                if !entries.keys().all(|text| map_key(key, text).is_some()) {
                    return Err(format!("has a key that is no {}", key.name()));
                }
                let entries =
                    entries.iter().map(|(key, entry)| Ok((key.clone(), self.json_value(linked.target, entry)?)));
                entries.collect::<Decoded<_>>().map(Value::Object)
            }
            (Some(_), _) => Err("must be an object".to_owned()),
            _ if linked.field.label != Label::Repeated => self.json_value(linked.target, value),
            (None, Value::Array(items)) => {
                items.iter().map(|item| self.json_value(linked.target, item)).collect::<Decoded<_>>().map(Value::Array)
            }
            (None, _) => Err("must be an array".to_owned()),
        }
    }

    fn json_value(&mut self, target: &Target, value: &Value) -> Decoded<Value> {
        match target {
            Target::Scalar(of) => scalar(*of, value).ok_or_else(|| format!("must be {}", of.name())),
            Target::Message(id) => self.json_message(*id, value),
            Target::Enum(id) => {
                let number = match value {
                    Value::String(name) => self.pool.enumeration(*id).number_of(name),
                    Value::Number(number) if number.is_integer() => number.to_i32().map(i64::from),
                    _ => None,
                };
                Ok(self.enum_value(*id, number.ok_or("has a value that its enum lacks")?))
            }
            _ if let Some(wrapped) = target.wrapped() => self.json_value(&Target::Scalar(wrapped), value),
            Target::WellKnown(name) if well_known::is_json_of(name, value) => Ok(value.clone()),
            Target::WellKnown(name) if well_known::is_read(target) => Err(format!("is not a valid {name}")),
            Target::WellKnown(name) | Target::Unresolved(name) | Target::Undefined(name) => Ok(self.unknown_type(name)),
        }
    }
}

pub fn map_key(of: Scalar, text: &str) -> Option<Value> {
    if of == Scalar::Bool { text.parse().ok().map(Value::Bool) } else { scalar(of, &Value::String(text.to_owned())) }
}

fn scalar(of: Scalar, value: &Value) -> Option<Value> {
    let number = match (of, value) {
        (Scalar::String, Value::String(_)) | (Scalar::Bool, Value::Bool(_)) => return Some(value.clone()),
        (Scalar::Bytes, Value::String(text)) => return from_base64(text).map(|_| value.clone()),
        (Scalar::String | Scalar::Bool | Scalar::Bytes, _) => return None,
        (Scalar::Float | Scalar::Double, Value::String(word))
            if ["NaN", "Infinity", "-Infinity"].contains(&&**word) =>
        {
            return Some(value.clone());
        }
        (_, Value::String(text)) => Value::parse_number(text)?,
        (_, Value::Number(number)) => number.clone(),
        _ => return None,
    };
    let fits = match Target::Scalar(of).integers() {
        Some(range) => number.is_integer() && (range.least..=range.most).contains(&number.to_i128()?),
        None if of == Scalar::Float => (number.to_f64()? as f32).is_finite(),
        None => number.to_f64()?.is_finite(),
    };
    if fits { Some(Value::Number(number)) } else { None }
}
