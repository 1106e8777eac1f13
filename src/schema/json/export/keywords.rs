//! The keywords that state each assertion.

use serde_json::{Value as Json, json};

use super::object::SchemaObject;
use super::{Exporter, Place};
use crate::model::{Kinds, Span, Value};
use crate::schema::json::compile::{EXTERNAL, OPAQUE, SOURCE, TYPE_NAME};
use crate::schema::json::{Assertion, Note, Schema};

impl Exporter<'_> {
    /// The type first, and fields in the order of their text. What depends on other keywords comes after them.
    pub(super) fn order(schema: &Schema) -> (u8, Option<(&str, Span)>) {
        match schema.assertion {
            Assertion::Type(_) => (0, None),
            Assertion::Required { .. } => (2, Some(schema.at.key())),
            Assertion::Property(_) => (3, Some(schema.at.key())),
            Assertion::Additional { .. } | Assertion::Unevaluated { .. } => (4, None),
            _ => (1, None),
        }
    }

    pub(super) fn assert(&mut self, object: &mut SchemaObject, schema: &Schema, place: Place<'_>) {
        let path = place.path;
        if schema.advisory {
            self.lose("a keyword that the contract's own draft does not enforce is now enforced", path);
        }
        let mut parts = |step: &str| {
            let inner = format!("{path}{step}");
            let place = Place { path: inner.strip_prefix('.').unwrap_or(&inner), ..place };
            Vec::from_iter(schema.parts.iter().map(|part| self.subschema(*part, place)))
        };
        let mut part = |step: &str| parts(step).swap_remove(0);
        match &schema.assertion {
            Assertion::All | Assertion::Type(Kinds::ALL) => {}
            Assertion::Type(Kinds::NONE) => object.also(false.into()),
            Assertion::AnyOf | Assertion::OneOf if schema.parts.is_empty() => object.also(false.into()),
            Assertion::AnyOf => object.put([("anyOf", parts("").into())]),
            Assertion::OneOf => object.put([("oneOf", parts("").into())]),
            Assertion::Not => object.put([("not", part(""))]),
            Assertion::If => {
                let branches = ["if", "then", "else"].into_iter().zip(parts(""));
                object.put(branches.filter(|(keyword, branch)| *keyword != "else" || *branch != json!({})));
            }
            Assertion::Type(kinds) => object.put([("type", type_names(*kinds))]),
            Assertion::Enum(values) => {
                let mut values = Vec::from_iter(values.iter().map(|value| self.value(value, path)));
                object.put([if values.len() == 1 { ("const", values.remove(0)) } else { ("enum", values.into()) }]);
            }
            Assertion::Bound { limit, upper, exclusive } => {
                let names = if *exclusive { ["exclusiveMinimum", "exclusiveMaximum"] } else { ["minimum", "maximum"] };
                object.put([(names[usize::from(*upper)], self.value(&Value::Number(limit.clone()), path))]);
            }
            Assertion::MultipleOf(step) => object.put([("multipleOf", self.value(&Value::Number(step.clone()), path))]),
            Assertion::Size { of, limit, upper } => {
                let names = match *of {
                    Kinds::STRING => ["minLength", "maxLength"],
                    Kinds::ARRAY => ["minItems", "maxItems"],
                    _ => ["minProperties", "maxProperties"],
                };
                object.put([(names[usize::from(*upper)], json!(limit))]);
            }
            Assertion::Pattern(pattern) => object.put([("pattern", json!(pattern))]),
            Assertion::Unique => object.put([("uniqueItems", true.into())]),
            Assertion::Items { from, onward } => object.items(*from, *onward, part("[]")),
            Assertion::Contains { limit, upper: false } => {
                object.put([("contains", part("[]")), ("minContains", json!(limit))]);
            }
            Assertion::Contains { limit, upper: true } => {
                object.put([("contains", part("[]")), ("minContains", json!(0)), ("maxContains", json!(limit))]);
            }
            Assertion::Property(name) => object.declare("properties", name, part(&format!(".{name}"))),
            Assertion::PatternProperty(pattern) => object.declare("patternProperties", pattern, part(".*")),
            Assertion::PropertyNames => object.put([("propertyNames", part(""))]),
            Assertion::Required { name, stated } => {
                object.require(name);
                if !stated {
                    let what = "the contract does not say whether a field is required, so the schema requires it";
                    self.lose(what, format!("{path}.{name}").trim_start_matches('.'));
                }
            }
            Assertion::Unevaluated { closes: true, .. } => object.put([("unevaluatedProperties", false.into())]),
            Assertion::Unevaluated { .. } => object.also(part("")),
            Assertion::Additional { .. } | Assertion::Opaque { .. } if schema.keyword.starts_with("unevaluated") => {
                object.put([(schema.keyword, part(".*"))]);
            }
            Assertion::Additional { names, patterns } => object.additional(names, patterns, part(".*")),
            Assertion::Opaque { text, .. } => {
                object.put([(OPAQUE, json!(text))]);
                self.lose("evcompat cannot tell what is sent, so no validator checks it", path);
            }
            Assertion::External(name) => {
                let url = [schema.url.as_deref(), Some(name)].into_iter().flatten().find(|url| url.starts_with("http"));
                object.put([url.map_or((EXTERNAL, json!(name)), |url| ("$ref", json!(url)))]);
                self.lose("a schema outside the repository is only named", path);
            }
            Assertion::Unread => self.lose("what could not be read is left out", path),
            Assertion::Note(note) => self.note(object, note, schema.keyword, path),
        }
    }

    fn note(&mut self, object: &mut SchemaObject, note: &Note, keyword: &'static str, path: &str) {
        let loss = match note {
            Note::Format(name) => {
                return object.put([(if keyword.starts_with("content") { keyword } else { "format" }, json!(name))]);
            }
            Note::OpenEnum(values) => {
                return object.put([("x-extensible-enum", values.iter().map(|own| self.value(own, path)).collect())]);
            }
            Note::Discriminator { property, mapping } => {
                return object.put([("discriminator", json!({"propertyName": property, "mapping": mapping}))]);
            }
            Note::Source { from, immutable } => {
                return object.put([(SOURCE, json!({"from": from, "immutable": immutable}))]);
            }
            Note::Named(name) => {
                object.put([(TYPE_NAME, json!(name))]);
                "a type is known by its name, which no validator checks"
            }
            // As bounds, these would be stricter than what the contract is compared by.
            Note::Bits(_) | Note::FloatBits(_) | Note::Unsigned => "the range of a number's type is left out",
            Note::Numbered { may_be_named: true, .. } => "it is not known whether an enum is sent as names or numbers",
            Note::Numbered { .. } => "the names of an enum's numbers are left out",
            Note::AnySpelling => "a naming policy that is not known may spell the name otherwise; check it",
            // These speak of readers, and not of what is sent.
            Note::Filled | Note::Demanded => return,
            Note::Sample => "the type is not stated, and is at best taken from an example; check it",
            Note::UnclearRequirement => "the contract is unclear on whether a field is required",
            Note::UnclearNull => "the contract is unclear on whether a field may be null",
        };
        self.lose(loss, path);
    }
}

fn type_names(kinds: Kinds) -> Json {
    let is_among = |name: &&str| match *name {
        "integer" => kinds.meets(Kinds::INTEGER) && !kinds.meets(Kinds::FRACTION),
        "number" => kinds.meets(Kinds::FRACTION),
        _ => Kinds::named(name).is_some_and(|own| kinds.meets(own)),
    };
    let all = ["string", "integer", "number", "boolean", "object", "array", "null"];
    match Vec::from_iter(all.into_iter().filter(is_among))[..] {
        [only] => only.into(),
        ref several => several.into(),
    }
}
