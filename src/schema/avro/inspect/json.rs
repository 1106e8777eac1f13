//! Takes an Avro type and a value in Avro's JSON encoding, and gives that value without the wrappers of its unions.

use std::collections::BTreeMap;

use bigdecimal::ToPrimitive;

use crate::model::Value;
use crate::schema::avro::{Field, Primitive, Shape, Type, TypeId, Types};
use crate::schema::inspection::Objections;

pub fn read<'t>(types: &'t Types, id: TypeId, value: &Value, objections: &mut Objections<'t>) -> Value {
    let found = &types[types.defined(id)];
    match (&found.shape, value) {
        (Shape::Record(fields), Value::Object(members)) => return record(types, fields, members, objections),
        (Shape::Array(inner), Value::Array(items)) => {
            return Value::Array(items.iter().map(|item| read(types, *inner, item, objections)).collect());
        }
        (Shape::Map(inner), Value::Object(members)) => {
            let entries = members.iter().map(|(key, entry)| (key.clone(), read(types, *inner, entry, objections)));
            return Value::Object(entries.collect());
        }
        (Shape::Union(_), _) if let Some((branch, inner)) = branch_of(types, id, value) => {
            return read(types, branch, inner, objections);
        }
        (Shape::Unresolved(name), _) => objections.unchecked(format!("`{name}`, which is not here"), &found.at),
        _ if is_leaf_of(found, value) => {}
        _ => {
            let problem = format!("must be {} in Avro's JSON encoding", types.describe(id));
            objections.invalid(problem, Some(value), Some(&found.at));
        }
    }
    value.clone()
}

fn record<'t>(
    types: &'t Types,
    fields: &'t [Field],
    members: &BTreeMap<String, Value>,
    objections: &mut Objections<'t>,
) -> Value {
    let mut plain = members.clone();
    for field in fields {
        if let Some(inner) = members.get(&field.name) {
            objections.path.push(&field.name);
            plain.insert(field.name.clone(), read(types, field.type_id, inner, objections));
            objections.path.pop();
        } else if field.default.is_none() {
            objections.missing(&field.name, &field.at);
        }
    }
    for (name, inner) in members.iter().filter(|(name, _)| fields.iter().all(|field| field.name != **name)) {
        objections.undeclared(name, Some(inner));
    }
    Value::Object(plain)
}

/// A union's value is `null`, or an object whose only key names the branch.
fn branch_of<'v>(types: &Types, union: TypeId, value: &'v Value) -> Option<(TypeId, &'v Value)> {
    let (name, inner) = match value {
        Value::Null => ("null", value),
        Value::Object(members) if members.len() == 1 => members.iter().next().map(|(name, inner)| (&**name, inner))?,
        _ => return None,
    };
    Some((types.branches(union).into_iter().find(|branch| types[*branch].branch_name() == name)?, inner))
}

fn is_leaf_of(of: &Type, value: &Value) -> bool {
    let is_bytes = |text: &str| text.chars().all(|c| u8::try_from(c).is_ok());
    match (&of.shape, value) {
        (Shape::Primitive(Primitive::Null), Value::Null)
        | (Shape::Primitive(Primitive::Boolean), Value::Bool(_))
        | (Shape::Primitive(Primitive::Double), Value::Number(_)) => true,
        (Shape::Primitive(Primitive::Float), Value::Number(number)) => {
            number.to_f64().is_some_and(|number| (number as f32).is_finite())
        }
        (Shape::Primitive(Primitive::Int), Value::Number(number)) => number.is_integer() && number.to_i32().is_some(),
        (Shape::Primitive(Primitive::Long), Value::Number(number)) => number.is_integer() && number.to_i64().is_some(),
        (Shape::Primitive(Primitive::String), Value::String(text)) => super::string(of, text.clone()).is_ok(),
        (Shape::Primitive(Primitive::Bytes), Value::String(text)) => is_bytes(text),
        (Shape::Fixed(size), Value::String(text)) => is_bytes(text) && value.size() == *size,
        (Shape::Enum { symbols, .. }, Value::String(text)) => symbols.contains(text),
        _ => false,
    }
}
