//! Tells apart a schema, the description of one field, and a holder of fields.

use super::loose::{self, Siblings};
use super::type_name::ShorthandType;
use crate::model::parse_date;
use crate::schema::Mark;
use crate::schema::json::{asserts, has_keywords};
use crate::syntax::document::Doc;
use crate::words::names::is_among;
use crate::words::{fold, regex};

/// Keys that describe a field. A map with any other key is a nested object.
const DESCRIBING: &str = "type required optional nullable description doc title enum const format pattern items \
    example examples default min max minimum maximum exclusiveminimum exclusivemaximum multipleof minlength maxlength \
    minitems maxitems uniqueitems additionalproperties pii";

/// Keys that may stand beside a payload's `fields` or `properties` without being fields themselves.
const BESIDE_FIELDS: [&str; 4] = ["description", "title", "notes", "additionalproperties"];

/// A list or map of fields, and what its key says of them: `optional_fields`.
#[derive(Clone, Copy)]
pub struct FieldList<'a> {
    pub doc: Doc<'a>,
    pub required: Option<bool>,
}

pub fn is_json_schema(doc: Doc<'_>) -> bool {
    let shorthand =
        |properties: Doc<'_>| !properties.is_map() || properties.members().any(|(_, value)| value.string().is_some());
    let object = doc.text_of("type") == Some("object") && doc.get("properties").is_some_and(|found| !shorthand(found));
    let combined = ["allOf", "anyOf", "oneOf"].iter().any(|key| doc.get(key).is_some_and(Doc::is_list));
    doc.get("$schema").or(doc.get("$ref")).is_some() || object || combined
}

/// The fields inside a map that describes a field.
pub(super) fn inner_fields(doc: Doc<'_>) -> Option<Doc<'_>> {
    doc.find(&["fields", "properties", "children"]).filter(|inner| inner.text().is_none())
}

pub(super) fn describes_field(doc: Doc<'_>) -> bool {
    let inner = inner_fields(doc).and_then(Doc::key);
    doc.find(&["type"]).is_some_and(|name| !name.is_map())
        && doc.members().all(|(key, value)| is_describing(doc, key, value) || Some(key) == inner)
}

/// Whether a member of the map `field` describes it. `deprecated: boolean` and `sunset: date` are fields, while
/// `deprecated: true` and `sunset: 2030-01-01` describe one.
fn is_describing(field: Doc<'_>, key: &str, value: Doc<'_>) -> bool {
    let is_deprecated = || field.find(&["deprecated"]).and_then(Doc::boolean).is_some();
    match Mark::named(key) {
        _ if key.starts_with("x-") => true,
        Some(Mark::Deprecated) => !is_typed(value),
        Some(Mark::Sunset) => !is_typed(value) && (is_deprecated() || is_date(value)),
        Some(Mark::ReplacedBy) => !value.is_map() && (is_deprecated() || field.find(&["sunset"]).is_some_and(is_date)),
        None => is_among(DESCRIBING, &fold(key)),
    }
}

/// Also one that cannot be read: `2030-13-01` is no type.
fn is_date(value: Doc<'_>) -> bool {
    value.text().is_some_and(|text| regex!(r"^[0-9]+[-/.][0-9]").is_match(text) || parse_date(text).is_ok())
}

/// In loose text, a map with a `type` may have keys of the team's own, as long as none of them is given a type.
pub(super) fn loosely_describes_field(doc: Doc<'_>) -> bool {
    let is_field = |(key, value): (&str, Doc<'_>)| !is_describing(doc, key, value) && is_typed(value);
    let is_marked = doc.find(&["required", "optional"]).is_some_and(|mark| mark.boolean().is_some());
    let has_only_words = || doc.find(&["description"]).is_some_and(|words| words.text().is_some() && !is_typed(words));
    let is_bare = || has_only_words() && doc.members().all(|(key, value)| is_describing(doc, key, value));
    (doc.find(&["type"]).is_some_and(names_known_type) || is_marked || is_bare()) && !doc.members().any(is_field)
}

fn names_known_type(value: Doc<'_>) -> bool {
    value.string().is_some_and(loose::is_common_type)
}

/// Whether the value is a type that everyone knows, or a map that gives one.
pub fn is_typed(value: Doc<'_>) -> bool {
    names_known_type(value) || value.get("type").is_some_and(names_known_type) || value.get("$ref").is_some()
}

pub(super) fn siblings_in(fields: Doc<'_>) -> Siblings {
    let values = || fields.members().map(|(_, value)| value);
    let has_types = values().any(|value| is_typed(value) || value.items().any(is_typed));
    if has_types || values().all(|value| value.text().is_none()) { Siblings::Types } else { Siblings::Samples }
}

/// The map or list of fields in a payload that only wraps them.
pub(super) fn wrapped_fields(payload: Doc<'_>) -> Option<Doc<'_>> {
    let inner = inner_fields(payload)?;
    let is_wrapping = |(key, value): (&str, Doc<'_>)| {
        Some(key) == inner.key()
            || key == "required" && (value.is_list() || inner.key() == Some("fields"))
            || BESIDE_FIELDS.contains(&fold(key).as_str()) && !value.is_map() && !is_typed(value)
    };
    // A payload may have a field that is called `properties`.
    let is_keyword = inner.key() == Some("fields")
        || payload.get("required").is_some()
        || inner.members().all(|(_, field)| field.is_map());
    (payload.text_of("type") == Some("object") || is_keyword && payload.members().all(is_wrapping)).then_some(inner)
}

/// The parts of `{required: [a], optional: [b]}`.
pub(super) fn sorted_by_requirement(payload: Doc<'_>) -> Option<Vec<FieldList<'_>>> {
    let mut lists = Vec::new();
    for (key, doc) in payload.members() {
        let required = match (fold(key).as_str(), doc.text()) {
            ("required" | "requiredfields", None) => true,
            ("optional" | "optionalfields", None) => false,
            (other, Some(_)) if BESIDE_FIELDS.contains(&other) && !is_typed(doc) => continue,
            _ => return None,
        };
        lists.push(FieldList { doc, required: Some(required) });
    }
    (!lists.is_empty() && !lists.iter().any(|list| describes_field(list.doc))).then_some(lists)
}

/// Whether what a catalog's `$ref` leads to is a map of field to type, in which JSON Schema would see nothing.
pub fn is_field_map(doc: Doc<'_>) -> bool {
    let names_type = |value: Doc<'_>| {
        let word = value.string().filter(|text| !text.starts_with(char::is_uppercase));
        word.and_then(ShorthandType::parse).is_some_and(|name| name.is_known())
    };
    let has_field = || doc.members().any(|(key, value)| !asserts(key) && names_type(value));
    doc.is_map() && !is_json_schema(doc) && !describes_field(doc) && (!has_keywords(doc) || has_field())
}

/// Whether the document is a catalog or a file of its types, and so may hold shorthand.
pub fn is_spoken_in(root: Doc<'_>) -> bool {
    let is_schema =
        root.text_of("$schema").is_some_and(|url| url.contains("json-schema.org")) && root.get("type").is_some();
    !is_schema && root.get("asyncapi").is_none() && root.find(&["events", "commands", "types"]).is_some()
}
