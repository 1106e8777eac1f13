//! Holds an event in Avro's JSON encoding to its type. Rules then see it without the wrappers of its unions.

use std::collections::BTreeMap;

use bigdecimal::ToPrimitive;

use crate::model::Value;

use crate::schema::avro::{Field, Logical, Primitive, Shape, Type, TypeId, Types};
use crate::schema::inspection::Objections;

/// How many levels of a value are looked at to find its branch, where no wrapper names that.
const LOOKAHEAD: usize = 2;
const MOST_BRANCHES_NAMED: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JsonDialect {
    Specified,
    /// What rpk prints. Its newer versions leave the wrappers out. The older ones name a branch `long.timestamp-millis`,
    /// and write NaN as `null` and infinity as `1e999`.
    OfAnyTool,
}

pub fn read<'t>(
    types: &'t Types,
    id: TypeId,
    value: &Value,
    dialect: JsonDialect,
    objections: &mut Objections<'t>,
) -> Value {
    let found = &types[types.defined(id)];
    match (&found.shape, value) {
        (Shape::Record(fields), Value::Object(members)) => return record(types, fields, members, dialect, objections),
        (Shape::Array(inner), Value::Array(items)) => {
            return Value::Array(items.iter().map(|item| read(types, *inner, item, dialect, objections)).collect());
        }
        (Shape::Map(inner), Value::Object(members)) => {
            let entries =
                members.iter().map(|(key, entry)| (key.clone(), read(types, *inner, entry, dialect, objections)));
            return Value::Object(entries.collect());
        }
        (Shape::Union(_), _) if let Some((branch, inner)) = branch_of(types, id, value, dialect) => {
            return read(types, branch, inner, dialect, objections);
        }
        (Shape::Unresolved(name), _) => objections.unchecked(format!("`{name}`, which is not here"), &found.at),
        _ if is_leaf_of(found, value, dialect) => {}
        _ => {
            let expected = match &found.shape {
                Shape::Union(branches) if branches.len() > MOST_BRANCHES_NAMED => {
                    format!("one of {} variants", branches.len())
                }
                _ => types.describe(id),
            };
            let problem = format!("must be {expected} in Avro's JSON encoding");
            objections.invalid(problem, Some(value), Some(&found.at));
        }
    }
    value.clone()
}

fn record<'t>(
    types: &'t Types,
    fields: &'t [Field],
    members: &BTreeMap<String, Value>,
    dialect: JsonDialect,
    objections: &mut Objections<'t>,
) -> Value {
    let mut plain = members.clone();
    for field in fields {
        if let Some(inner) = members.get(&field.name) {
            objections.path.push(&field.name);
            plain.insert(field.name.clone(), read(types, field.type_id, inner, dialect, objections));
            objections.path.pop();
        } else if field.default.is_none() {
            objections.missing(&field.name, members.keys().map(String::as_str), &field.at);
        }
    }
    for (name, inner) in members.iter().filter(|(name, _)| fields.iter().all(|field| field.name != **name)) {
        objections.undeclared(name, fields.iter().map(|field| field.name.as_str()), Some(inner));
    }
    Value::Object(plain)
}

fn branch_of<'v>(types: &Types, union: TypeId, value: &'v Value, dialect: JsonDialect) -> Option<(TypeId, &'v Value)> {
    let wrapped = unwrapped(value).and_then(|(name, inner)| {
        // Behind the dot of `long.timestamp-millis` stands no name.
        let before_dot = name.split_once('.').map_or(name, |(first, _)| first);
        let mut candidates = [name, before_dot].into_iter().flat_map(|name| types.branches_named(union, name));
        Some((*candidates.find(|branch| is_called(&types[**branch], name, dialect))?, inner))
    });
    if wrapped.is_some() || dialect == JsonDialect::Specified {
        return wrapped;
    }
    // If no branch fits in depth, one of the right kind can still say which field is wrong.
    let branches = types.branches(union);
    let fitting = |depth| branches.iter().find(|branch| resembles(types, **branch, value, depth));
    Some((*fitting(LOOKAHEAD).or_else(|| fitting(0))?, value))
}

/// A union's value is `null`, or an object whose only key names the branch.
fn unwrapped(value: &Value) -> Option<(&str, &Value)> {
    match value {
        Value::Null => Some(("null", value)),
        Value::Object(members) if members.len() == 1 => members.iter().next().map(|(name, inner)| (&**name, inner)),
        _ => None,
    }
}

fn is_called(branch: &Type, name: &str, dialect: JsonDialect) -> bool {
    let logical = match &branch.logical {
        Some(Logical::Decimal { .. }) => "decimal",
        Some(Logical::Standard(logical) | Logical::Custom(logical)) => logical,
        None => return name == branch.branch_name(),
    };
    name == branch.branch_name()
        || dialect == JsonDialect::OfAnyTool && name.split_once('.') == Some((branch.branch_name(), logical))
}

/// Whether a value without wrappers fits a type, down to `depth` levels.
fn resembles(types: &Types, id: TypeId, value: &Value, depth: usize) -> bool {
    let found = &types[types.defined(id)];
    let holds = |id, inner| resembles(types, id, inner, depth - 1);
    match (&found.shape, value) {
        (Shape::Union(branches), _) => branches
            .iter()
            .any(|branch| !matches!(types[*branch].shape, Shape::Union(_)) && resembles(types, *branch, value, depth)),
        (Shape::Record(_) | Shape::Map(_), Value::Object(_)) if depth == 0 => true,
        (Shape::Record(fields), Value::Object(members)) => {
            let has = |field: &Field| members.get(&field.name).is_some_and(|inner| holds(field.type_id, inner));
            fields.len() == members.len() && fields.iter().all(has)
        }
        (Shape::Map(inner), Value::Object(members)) => members.values().all(|entry| holds(*inner, entry)),
        (Shape::Array(_), Value::Array(_)) | (Shape::Unresolved(_), _) => true,
        _ => is_leaf_of(found, value, JsonDialect::Specified),
    }
}

fn is_leaf_of(of: &Type, value: &Value, dialect: JsonDialect) -> bool {
    match (&of.shape, value) {
        (Shape::Primitive(Primitive::Float | Primitive::Double), Value::Null | Value::Number(_))
            if dialect == JsonDialect::OfAnyTool =>
        {
            true
        }
        (Shape::Primitive(Primitive::Float), Value::Number(number)) => {
            number.to_f64().is_some_and(|number| (number as f32).is_finite())
        }
        (Shape::Primitive(Primitive::String), Value::String(text)) => !of.is_wrong_uuid(text),
        (shape, _) => shape.holds_leaf(value),
    }
}
