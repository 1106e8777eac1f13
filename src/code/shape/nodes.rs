//! The small pieces of the graph that need no other type.

use bigdecimal::ToPrimitive;

use super::enums::Cases;
use super::field::Field;
use crate::code::serializers::{Encoding, Standard, Switch};
use crate::model::{Kinds, Location, Retirement, Value, parse_date};
use crate::schema::json::{Assertion, Note, SchemaId, Schemas};
use crate::syntax::tags::tags_in;

pub const OUTSIDE: &str = "type from outside the repository";

pub fn opaque(
    schemas: &mut Schemas,
    keyword: &'static str,
    text: &str,
    parts: Vec<SchemaId>,
    at: &Location,
) -> SchemaId {
    schemas.add(Assertion::Opaque { text: text.to_owned(), closes: false }, parts, keyword, at.clone())
}

pub fn scalar(schemas: &mut Schemas, kind: Standard, encoding: Encoding, at: &Location) -> (Kinds, Vec<SchemaId>) {
    let format = |name: &str| Some(Note::Format(name.to_owned()));
    let any_time = Kinds::STRING | Kinds::NUMBER | Kinds::ARRAY;
    let (kinds, note) = match kind {
        Standard::Uuid => (Kinds::STRING, format("uuid")),
        Standard::DateTime => (Kinds::STRING, format("iso-date-time")),
        Standard::Date => (Kinds::STRING, format("date")),
        Standard::Moment => (any_time, Some(Note::Named("a date and time".to_owned()))),
        Standard::Day => (any_time, Some(Note::Named("a date".to_owned()))),
        Standard::Clock => (any_time, Some(Note::Named("a time of day".to_owned()))),
        Standard::Time => (Kinds::STRING, format("iso-time")),
        Standard::Duration => (Kinds::STRING, format("duration")),
        Standard::Decimal => (Kinds::STRING, format("decimal")),
        Standard::Email => (Kinds::STRING, format("email")),
        Standard::Bytes => (Kinds::STRING, format("base64")),
        Standard::Boolean => (Kinds::BOOLEAN, None),
        Standard::Int8 | Standard::Uint8 => (Kinds::INTEGER, Some(Note::Bits(8))),
        Standard::Int16 | Standard::Uint16 => (Kinds::INTEGER, Some(Note::Bits(16))),
        Standard::Int32 | Standard::Uint32 => (Kinds::INTEGER, Some(Note::Bits(32))),
        Standard::Int64 | Standard::Uint64 => (Kinds::INTEGER, Some(Note::Bits(64))),
        Standard::Integer => (Kinds::INTEGER, None),
        Standard::Number => (Kinds::NUMBER, None),
        Standard::String => (Kinds::STRING, None),
        _ => (Kinds::ALL, None),
    };
    let is_unsigned = matches!(kind, Standard::Uint8 | Standard::Uint16 | Standard::Uint32 | Standard::Uint64);
    let quoted = match kinds {
        Kinds::INTEGER if encoding.has(Switch::QuotedNumbers) => format("integer"),
        Kinds::NUMBER if encoding.has(Switch::QuotedNumbers) => format("decimal"),
        Kinds::BOOLEAN if encoding.has(Switch::QuotedBooleans) => format("boolean"),
        _ => None,
    };
    let kinds = if quoted.is_some() { Kinds::STRING } else { kinds };
    let notes = [note, quoted, is_unsigned.then_some(Note::Unsigned)].into_iter().flatten();
    (kinds, notes.map(|note| schemas.leaf(Assertion::Note(note), "type", at.clone())).collect())
}

pub fn cases(schemas: &mut Schemas, cases: Cases, null: Kinds, at: &Location) -> (Kinds, Vec<SchemaId>) {
    let Cases { mut values, is_open, numbers, is_either } = cases;
    let kinds = Kinds::of(&values);
    values.extend((!null.is_empty() && !is_open).then_some(Value::Null));
    let listed = if is_open { Assertion::Note(Note::OpenEnum(values)) } else { Assertion::Enum(values) };
    let numbered =
        (!numbers.is_empty()).then_some(Assertion::Note(Note::Numbered { numbers, may_be_named: is_either }));
    (kinds, [listed].into_iter().chain(numbered).map(|assertion| schemas.leaf(assertion, "enum", at.clone())).collect())
}

pub fn any_of(
    schemas: &mut Schemas,
    mut variants: Vec<SchemaId>,
    null: Kinds,
    at: &Location,
) -> (Kinds, Vec<SchemaId>) {
    variants.extend((!null.is_empty()).then(|| schemas.leaf(Assertion::Type(null), "type", at.clone())));
    (Kinds::ALL, vec![schemas.add(Assertion::AnyOf, variants, "anyOf", at.clone())])
}

pub fn required(schemas: &mut Schemas, name: &str, value: SchemaId, at: &Location) -> Vec<SchemaId> {
    vec![
        schemas.add(Assertion::Property(name.to_owned()), vec![value], "properties", at.clone()),
        schemas.leaf(Assertion::Required { name: name.to_owned(), stated: true }, "required", at.clone()),
    ]
}

/// The fields, and beside them a key that has one value.
pub fn tag(schemas: &mut Schemas, key: &str, name: Value, fields: SchemaId, at: &Location) -> Vec<SchemaId> {
    [vec![fields], constant(schemas, key, name, at)].concat()
}

fn constant(schemas: &mut Schemas, key: &str, value: Value, at: &Location) -> Vec<SchemaId> {
    let value = schemas.leaf(Assertion::Enum([value].into()), "const", at.clone());
    required(schemas, key, value, at)
}

/// The object lacks this key.
pub fn without(schemas: &mut Schemas, key: &str, at: &Location) -> SchemaId {
    let never = schemas.leaf(Assertion::Type(Kinds::NONE), "type", at.clone());
    schemas.add(Assertion::Property(key.to_owned()), vec![never], "properties", at.clone())
}

/// An object with these parts, and with a key that has one value.
pub fn tagged(schemas: &mut Schemas, tag: Option<(&str, Value)>, parts: Vec<SchemaId>, at: &Location) -> SchemaId {
    let mut all = vec![schemas.leaf(Assertion::Type(Kinds::OBJECT), "type", at.clone())];
    all.extend(parts);
    if let Some((key, name)) = tag {
        all.extend(constant(schemas, key, name, at));
    }
    schemas.all(all, at.clone())
}

/// `min` and `max` bound a number, or the length of a string or a list.
pub fn limit(keyword: &'static str, limit: &Value, kinds: Kinds) -> Option<(Assertion, &'static str)> {
    let upper = keyword == "max" || keyword == "exclusiveMaximum";
    let pick = |lower_name, upper_name| if upper { upper_name } else { lower_name };
    Some(match (keyword, limit) {
        ("pattern", Value::String(pattern)) => (Assertion::Pattern(pattern.clone()), keyword),
        ("format", Value::String(name)) => (Assertion::Note(Note::Format(name.clone())), keyword),
        ("refinement", Value::String(text)) => (Assertion::Opaque { text: text.clone(), closes: false }, keyword),
        ("multipleOf", Value::Number(step)) if step.sign() == bigdecimal::num_bigint::Sign::Plus => {
            (Assertion::MultipleOf(step.clone()), keyword)
        }
        ("exclusiveMinimum" | "exclusiveMaximum", Value::Number(limit)) => {
            (Assertion::Bound { limit: limit.clone(), upper, exclusive: true }, keyword)
        }
        ("min" | "max", Value::Number(limit)) => match kinds {
            Kinds::STRING => {
                (Assertion::Size { of: kinds, limit: limit.to_usize()?, upper }, pick("minLength", "maxLength"))
            }
            Kinds::ARRAY => {
                (Assertion::Size { of: kinds, limit: limit.to_usize()?, upper }, pick("minItems", "maxItems"))
            }
            _ => (Assertion::Bound { limit: limit.clone(), upper, exclusive: false }, pick("minimum", "maximum")),
        },
        _ => return None,
    })
}

pub fn retirement(field: &Field<'_>) -> Option<Retirement> {
    let mut retirement =
        crate::code::declarations::is_deprecated(field.attributes.iter().copied(), field.doc).then(Retirement::default);
    let Some(doc) = field.doc else { return retirement };
    for tag in tags_in(&doc.text) {
        let start = doc.at.0.start();
        let (value, at) =
            (&doc.text[tag.value.clone()], field.source.file.at(start + tag.value.start..start + tag.value.end));
        match tag.name.as_str() {
            "sunset" => match parse_date(value) {
                Ok(date) => retirement.get_or_insert_default().sunset = Some(at.with(date)),
                Err(cause) => retirement.get_or_insert_default().unread_sunset = Some(at.problem(cause)),
            },
            "replacedby" => {
                retirement.get_or_insert_default().replaced_by = value.split_whitespace().next().map(str::to_owned)
            }
            "deprecated" => _ = retirement.get_or_insert_default(),
            _ => {}
        }
    }
    retirement
}
