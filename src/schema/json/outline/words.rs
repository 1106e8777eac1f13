//! Says each assertion in a few words.

use std::collections::BTreeSet;

use crate::model::{Kinds, Value};
use crate::schema::json::{Assertion, Note, SchemaId, Schemas};
use crate::schema::outline::bound;
use crate::words::{count, shorten, some_of};

pub(super) const LONGEST_TEXT: usize = 100;

/// `None` for an assertion that the value's type or its members show.
pub fn rule(schemas: &Schemas, id: SchemaId) -> Option<String> {
    Some(match &schemas[id].assertion {
        _ if schemas.closes(id) => "no other fields".to_owned(),
        Assertion::Enum(values) if values.len() == 1 => format!("always `{}`", spelled(values.first()?)),
        Assertion::Not => format!("never {}", in_code(excluded_values(schemas, id)?.iter().map(spelled))),
        Assertion::Bound { limit, upper, exclusive } => bound(Value::Number(limit.clone()), *upper, *exclusive),
        Assertion::MultipleOf(factor) => format!("a multiple of {}", Value::Number(factor.clone())),
        Assertion::Size { of, limit, upper } => {
            let unit = match *of {
                Kinds::STRING => "character",
                Kinds::ARRAY => "item",
                _ => "field",
            };
            bound(count(*limit, unit), *upper, false)
        }
        Assertion::Pattern(pattern) => format!("matches `{pattern}`"),
        Assertion::Unique => "no item twice".to_owned(),
        Assertion::Property(name) if schemas.is_never(schemas[id].parts[0]) => format!("never has `{name}`"),
        Assertion::Note(Note::OpenEnum(_)) => "more values may come".to_owned(),
        Assertion::Note(Note::Sample) => "type taken from an example".to_owned(),
        Assertion::Note(Note::Source { from, immutable }) => {
            let source = (!from.is_empty()).then(|| format!("comes from `{from}`"));
            Vec::from_iter(source.into_iter().chain(immutable.then(|| "immutable".to_owned()))).join(", ")
        }
        Assertion::Opaque { text, .. } => format!("`{text}`"),
        Assertion::Unevaluated { .. } => format!("`{}` applies", schemas[id].keyword),
        Assertion::External(_) => "defined outside the repository".to_owned(),
        Assertion::Unread => "partly unreadable".to_owned(),
        _ => return None,
    })
}

/// A string goes without quotes, unless it would then pass for another value.
pub fn spelled(value: &Value) -> String {
    let plain = value.plain();
    let is_misleading = plain.is_empty() || serde_json::from_str::<serde::de::IgnoredAny>(&plain).is_ok();
    if is_misleading { value.to_string() } else { plain }
}

/// A default or examples. Those of objects are too long for a row.
pub fn sample(keyword: &str, text: &str) -> Option<String> {
    let (word, text) = match text.strip_prefix('[').and_then(|items| items.strip_suffix(']')) {
        Some(items) if keyword == "examples" => ("example", items),
        _ => (keyword, text),
    };
    let text = if text.is_empty() && keyword != "examples" { "\"\"" } else { text };
    (!text.is_empty() && !text.contains('{')).then(|| format!("{word} `{}`", shorten(text, LONGEST_TEXT)))
}

/// The values of a `not` that does nothing but list them.
pub fn excluded_values(schemas: &Schemas, not: SchemaId) -> Option<&BTreeSet<Value>> {
    match assertions_of(schemas, &schemas[not].parts)[..] {
        [Assertion::Enum(values)] => Some(values),
        _ => None,
    }
}

/// What a union says, if each of its variants does nothing but require one field.
pub fn choice_of_fields(schemas: &Schemas, union: SchemaId) -> Option<String> {
    let required = |variant: &SchemaId| match assertions_of(schemas, &[*variant])[..] {
        [Assertion::Required { name, .. }] => Some(name.clone()),
        _ => None,
    };
    let names: Vec<String> = schemas[union].parts.iter().map(required).collect::<Option<_>>()?;
    Some(format!("{} of {} is there", how_many(schemas, union), in_code(names.into_iter())))
}

pub fn how_many(schemas: &Schemas, union: SchemaId) -> &'static str {
    if schemas[union].assertion == Assertion::OneOf { "exactly one" } else { "at least one" }
}

fn assertions_of<'s>(schemas: &'s Schemas, roots: &[SchemaId]) -> Vec<&'s Assertion> {
    let all = schemas.flatten(roots).into_iter().map(|id| &schemas[id].assertion);
    all.filter(|assertion| **assertion != Assertion::All).collect()
}

fn in_code(texts: impl Iterator<Item = String>) -> String {
    some_of(texts.map(|text| format!("`{text}`")), usize::MAX)
}

/// What tells a variant or a condition from the others: `kind is card`.
pub fn mark(schemas: &Schemas, id: SchemaId) -> Option<String> {
    let marks = schemas.flatten(&[id]).into_iter().filter_map(|id| match &schemas[id].assertion {
        Assertion::Property(name) => Some(format!("{name} is {}", constant(schemas, schemas[id].parts[0])?.plain())),
        _ => None,
    });
    let marks: Vec<String> = marks.take(3).collect();
    (!marks.is_empty()).then(|| marks.join(" and "))
}

/// The `if` of a schema, where a few words say all of it.
pub fn condition(schemas: &Schemas, id: SchemaId) -> Option<String> {
    let (mut tests, mut tested, mut present) = (Vec::new(), Vec::new(), Vec::new());
    for id in schemas.flatten(&[id]) {
        match &schemas[id].assertion {
            Assertion::All | Assertion::Type(Kinds::OBJECT) => {}
            Assertion::Required { name, .. } => present.push(name),
            Assertion::Property(name) => {
                tests.push(format!("{name} is {}", constant(schemas, schemas[id].parts[0])?.plain()));
                tested.push(name);
            }
            _ => return None,
        }
        if tested.len() + present.len() > 8 {
            return None;
        }
    }
    tests.extend(present.iter().filter(|name| !tested.contains(name)).map(|name| format!("{name} is there")));
    (!tests.is_empty()).then(|| tests.join(" and "))
}

/// The one value that the schema allows.
pub(super) fn constant(schemas: &Schemas, id: SchemaId) -> Option<&Value> {
    let mut lists = schemas.flatten(&[id]).into_iter().filter_map(|id| schemas[id].assertion.values());
    lists.find(|values| values.len() == 1)?.first()
}
