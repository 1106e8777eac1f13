//! Sets aside each default that a decoder cannot fill in. Such a default is as good as none.

use super::{Shape, TypeId, Types, is_symbol};
use crate::model::Value;

/// How often the branches of unions are tried for one default. Nested unions of records multiply.
const BUDGET: usize = 100_000;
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
    match (&types[types.defined(id)].shape, value) {
        (Shape::Union(branches), _) => branches.iter().any(|branch| {
            *budget = budget.saturating_sub(1);
            *budget > 0 && fits(types, *branch, value, budget)
        }),
        (Shape::Unresolved(_), Value::String(_) | Value::Object(_)) | (Shape::Unreadable(_), _) => true,
        (Shape::Enum { .. }, Value::String(symbol)) if !is_symbol(symbol) => false,
        (Shape::Array(inner), Value::Array(items)) => items.iter().all(|item| fits(types, *inner, item, budget)),
        (Shape::Map(inner), Value::Object(items)) => items.values().all(|item| fits(types, *inner, item, budget)),
        (Shape::Record(fields), Value::Object(members)) => fields.iter().all(|field| match members.get(&field.name) {
            Some(member) => fits(types, field.type_id, member, budget),
            None => field.default.is_some(),
        }),
        (shape, _) => shape.holds_leaf(value),
    }
}
