//! Sets aside each default that a decoder cannot fill in. Such a default is as good as none.

use bigdecimal::ToPrimitive;

use super::{Primitive, Shape, TypeId, Types, is_symbol};
use crate::model::Value;

/// How often the branches of unions are tried for one default. Nested unions of records multiply.
const BUDGET: usize = 100_000;
/// JSON has no numbers for these.
pub const NOT_FINITE: [&str; 5] = ["NaN", "Infinity", "-Infinity", "INF", "-INF"];

pub fn set_aside_misfits(types: &mut Types) {
    // A record's default may count on the defaults of its fields, so one misfit can make another.
    let mut found = true;
    while found {
        found = false;
        for id in types.ids() {
            let Shape::Record(fields) = &types[id].shape else { continue };
            let fitting: Vec<bool> = (fields.iter())
                .map(|field| {
                    field.default.as_ref().is_none_or(|value| fits(types, field.type_id, value, &mut { BUDGET }))
                })
                .collect();
            let Shape::Record(fields) = &mut types[id].shape else { continue };
            for (field, _) in fields.iter_mut().zip(fitting).filter(|(_, fits)| !fits) {
                field.attributes.extend(field.default.take().map(|value| ("default".to_owned(), value)));
                found = true;
            }
        }
    }
}

fn fits(types: &Types, id: TypeId, value: &Value, budget: &mut usize) -> bool {
    let are_bytes = |text: &str| text.chars().all(|c| u8::try_from(c).is_ok());
    match (&types[types.defined(id)].shape, value) {
        (Shape::Union(branches), _) => branches.iter().any(|branch| {
            *budget = budget.saturating_sub(1);
            *budget > 0 && fits(types, *branch, value, budget)
        }),
        (Shape::Primitive(Primitive::Null), Value::Null)
        | (Shape::Primitive(Primitive::Boolean), Value::Bool(_))
        | (Shape::Primitive(Primitive::Float | Primitive::Double), Value::Number(_))
        | (Shape::Primitive(Primitive::String), Value::String(_))
        | (Shape::Unresolved(_), Value::String(_) | Value::Object(_))
        | (Shape::Unreadable(_), _) => true,
        (Shape::Primitive(Primitive::Int), Value::Number(number)) => number.is_integer() && number.to_i32().is_some(),
        (Shape::Primitive(Primitive::Long), Value::Number(number)) => number.is_integer() && number.to_i64().is_some(),
        (Shape::Primitive(Primitive::Float | Primitive::Double), Value::String(text)) => {
            NOT_FINITE.contains(&text.as_str())
        }
        (Shape::Primitive(Primitive::Bytes), Value::String(text)) => are_bytes(text),
        (Shape::Fixed(size), Value::String(text)) => are_bytes(text) && value.size() == *size,
        (Shape::Enum { symbols, .. }, Value::String(symbol)) => symbols.contains(symbol) && is_symbol(symbol),
        (Shape::Array(inner), Value::Array(items)) => items.iter().all(|item| fits(types, *inner, item, budget)),
        (Shape::Map(inner), Value::Object(items)) => items.values().all(|item| fits(types, *inner, item, budget)),
        (Shape::Record(fields), Value::Object(members)) => fields.iter().all(|field| match members.get(&field.name) {
            Some(member) => fits(types, field.type_id, member, budget),
            None => field.default.is_some(),
        }),
        _ => false,
    }
}
