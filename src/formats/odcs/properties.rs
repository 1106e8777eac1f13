//! Restates a data contract's properties as JSON assertions. One that is not `required` may be null.

use std::collections::BTreeSet;

use super::types;
use crate::model::{Kinds, Located, Problem, Retirement, Value};
use crate::resolve::Scoped;
use crate::schema::Marks;
use crate::schema::json::{Assertion, JsonCompiler, SchemaId, asserts};
use crate::syntax::document::Doc;

pub fn name_of(element: Doc<'_>) -> Result<Located<String>, Problem> {
    element.find(&["name"]).ok_or_else(|| element.at().problem("this entry needs a `name`"))?.located_text()
}

pub fn payload<'a>(object: Doc<'a>, json: &mut JsonCompiler<'a>) -> Result<SchemaId, Problem> {
    let mut parts = vec![json.schemas.leaf(Assertion::Type(Kinds::OBJECT), "logicalType", object.at())];
    parts.extend(properties(object, json)?);
    Ok(json.schemas.all(parts, object.at()))
}

fn properties<'a>(object: Doc<'a>, json: &mut JsonCompiler<'a>) -> Result<Vec<SchemaId>, Problem> {
    if let Some(other) = object.find(&["properties"]).filter(|properties| !properties.is_list()) {
        return Err(other.expected("a list"));
    }
    let mut parts = Vec::new();
    for property in object.items_of("properties") {
        // The physical name is the one in the message.
        let name = property.find(&["physicalName"]).map_or_else(|| name_of(property), Doc::located_text)?;
        let value = element(property, json)?;
        parts.push(json.schemas.add(Assertion::Property(name.value.clone()), vec![value], "properties", name.at));
        if let Some(mark) = property.find(&["required"])
            && mark.boolean().ok_or_else(|| mark.expected("true or false"))?
        {
            let required = Assertion::Required { name: name.value, stated: true };
            parts.push(json.schemas.leaf(required, "required", mark.key_at()));
        }
    }
    Ok(parts)
}

/// A property, the items of an array, or the keys or values of a map.
fn element<'a>(doc: Doc<'a>, json: &mut JsonCompiler<'a>) -> Result<SchemaId, Problem> {
    // The standard defines `required` by whether the element may be null.
    let may_be_null = doc.find(&["required"]).and_then(Doc::boolean) != Some(true);
    let place = |key| doc.find(&[key, "map"]).unwrap_or(doc).key_at();
    let mut parts = Vec::new();
    for assertion in types::logical(doc, if may_be_null { Kinds::NULL } else { Kinds::NONE })? {
        parts.push(json.schemas.leaf(assertion, "logicalType", place("logicalType")));
    }
    if let Some(note) = types::physical(doc)? {
        parts.push(json.schemas.leaf(Assertion::Note(note), "physicalType", place("physicalType")));
    }
    if let Some(options) = doc.find(&["logicalTypeOptions"]) {
        parts.push(type_options(options, json));
    }
    if let Some(mut values) = allowed_values(doc) {
        values.value.extend(may_be_null.then_some(Value::Null));
        parts.push(json.schemas.leaf(Assertion::Enum(values.value), "enum", values.at));
    }
    if let Some(items) = doc.find(&["items"]) {
        let item = element(items, json)?;
        parts.push(json.schemas.add(Assertion::Items { from: 0, onward: true }, vec![item], "items", items.key_at()));
    }
    if let Some(key) = types::map_key(doc).filter(|key| types::is_text(*key)) {
        let names = element(key, json)?;
        parts.push(json.schemas.add(Assertion::PropertyNames, vec![names], "map.key", key.key_at()));
    }
    if let Some(values) = doc.get("map").and_then(|map| map.get("value")) {
        let value = element(values, json)?;
        let every_key = Assertion::Additional { names: BTreeSet::new(), patterns: Vec::new() };
        parts.push(json.schemas.add(every_key, vec![value], "map", values.key_at()));
    }
    parts.extend(properties(doc, json)?);

    let id = json.schemas.all(parts, doc.get("name").unwrap_or(doc).at());
    let words = ["description", "businessName", "examples"].into_iter();
    json.schemas[id].words = words.filter_map(|key| Some((key, doc.find(&[key])?.value().plain()))).collect();
    json.schemas[id].retirement = retirement(doc).map(Box::new);
    Ok(id)
}

fn retirement(property: Doc<'_>) -> Option<Retirement> {
    let mut marks = Marks::default();
    marks.read_keys(property);
    for entry in property.items_of("customProperties") {
        if let Some((key, value)) = entry.text_of("property").zip(entry.get("value")) {
            marks.read_key(key, value);
        }
    }
    marks.finish()
}

/// Most options are JSON Schema's keywords. Those of dates are not, and are only compared for equality.
fn type_options<'a>(options: Doc<'a>, json: &mut JsonCompiler<'a>) -> SchemaId {
    let is_keyword = |(key, value): (&str, Doc<'_>)| {
        let is_date_bound = key.ends_with("imum") && value.string().is_some();
        asserts(key) && !is_date_bound
    };
    if options.is_map() && options.members().all(is_keyword) {
        return json.schema(Scoped::new(options));
    }
    let opaque = Assertion::Opaque { text: options.value().to_string(), closes: false };
    json.schemas.leaf(opaque, "logicalTypeOptions", options.key_at())
}

/// Those of `enum`, or the `validValues` of a quality rule.
fn allowed_values(property: Doc<'_>) -> Option<Located<BTreeSet<Value>>> {
    let in_rules =
        || property.items_of("quality").find_map(|rule| rule.get("arguments").unwrap_or(rule).get("validValues"));
    let listed = property.find(&["enum"]).or_else(in_rules)?;
    Some(listed.key_at().with(listed.items().map(|entry| entry.get("value").unwrap_or(entry).value()).collect()))
}
