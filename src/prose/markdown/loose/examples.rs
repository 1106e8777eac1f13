//! The fields that an example shows. A value that is a type word is that type, and any other is a sample.

use super::fields::{FieldTree, LooseField, Typing};
use super::names::{LooseName, NameForm, is_identifier};
use crate::model::{Kinds, Span};
use crate::syntax::document::example::{Entry, Example};
use crate::words::{fold, regex};

/// How the values of an object are meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValuesAre {
    Samples,
    /// In the body of a type, any bare word is a type.
    Types,
}

/// The type that a text starts with, as in `string (ISO-8601)`, `uuid | null` or `integer — in cents`.
pub fn type_word(text: &str) -> Option<String> {
    let lead = regex!(r"\s*[(（,—–]|\s-\s").split(text).next()?.trim();

    // `text`, `email` and `long` are left out: they are likelier to be values.
    let one = regex!(concat!(
        r"(?i)^(string|str|uuid|guid|number|integer|int|int32|int64|float|double|decimal|bool|boolean|object|array",
        r"|date-?time|date|timestamp|instant|null|(list|array)<[\w ]+>)(\[\])?\??$"
    ));
    let spelled = |word: &str| match word.trim() {
        word if regex!(r"(?i)^(iso[ -]?8601|rfc ?3339)( [\w -]+)?$").is_match(word) => Some("datetime".to_owned()),
        word => one.is_match(word).then(|| word.to_owned()),
    };
    let alternatives: Option<Vec<String>> = lead.split('|').map(spelled).collect();
    let values = regex!(r#"^["']?[\w.-]+["']?( ?\| ?["']?[\w.-]+["']?)+$"#);
    // One number beside `null` is a sample.
    let lists_values = || values.is_match(lead) && !regex!(r"^(null ?\| ?)?[^|]*[0-9][^|]*(\| ?null)?$").is_match(lead);
    let name = alternatives.map(|all| all.join(" | ")).or_else(|| lists_values().then(|| lead.to_owned()))?;
    (name != "null").then_some(name)
}

pub fn says_optional(text: &str) -> bool {
    regex!(
        r"(?i)(^|[(（,;—–-])\s*(optional|opcional|optionnel|facultatif|необязательно|опционально|可选)\s*($|[)）,;.])"
    )
    .is_match(text)
}

pub fn field(value: &Example, span: Span, values: ValuesAre) -> LooseField {
    let sample = |kinds| LooseField { kind: Typing::Sample(kinds), ..LooseField::at(span) };
    match value {
        Example::Object(entries) => LooseField { children: fields(entries, values), ..LooseField::at(span) },
        Example::List(items) => {
            let mut list = LooseField { is_list: true, ..LooseField::at(span) };
            items.iter().for_each(|item| list.absorb(field(item, span, values)));
            list
        }
        Example::Bare(text) if values == ValuesAre::Types => LooseField::of_type(text, span),
        Example::Quoted(text) | Example::Bare(text) if let Some(name) = type_word(text) => {
            LooseField { required: says_optional(text).then_some(false), ..LooseField::of_type(&name, span) }
        }
        Example::Quoted(text) if regex!(r"^(<.*>|\{.*\}|\$\{.*\}|\.\.\.|…)$").is_match(text) => LooseField::at(span),
        Example::Quoted(_) => sample(Kinds::STRING),
        Example::Bare(text) if text == "true" || text == "false" => sample(Kinds::BOOLEAN),
        Example::Bare(text) if regex!(r"^-?[0-9][0-9_]*(\.[0-9]+)?([eE][+-]?[0-9]+)?$").is_match(text) => {
            sample(Kinds::NUMBER)
        }
        Example::Bare(_) => LooseField::at(span),
    }
}

pub fn fields(entries: &[Entry], values: ValuesAre) -> FieldTree {
    if let Some(fields) = schema_fields(entries) {
        return fields;
    }
    let mut fields = FieldTree::default();
    // The keys of a map, such as ids, dates or files, are values too.
    let is_value = regex!(r"^[0-9{<]|/|.@|(?i)\.(png|jpe?g|pdf|txt|csv|zip|json|html)$");
    let named = entries.iter().filter(|entry| !is_value.is_match(&entry.key));
    named.for_each(|entry| fields.add(&entry.key, field(&entry.value, entry.span, values)));
    fields
}

fn get<'e>(entries: &'e [Entry], key: &str) -> Option<&'e Example> {
    entries.iter().find(|entry| entry.key == key).map(|entry| &entry.value)
}

fn text(example: &Example) -> Option<&str> {
    match example {
        Example::Quoted(text) | Example::Bare(text) => Some(text),
        _ => None,
    }
}

/// The fields that an object describes, if it is a JSON Schema or an Avro record and no example.
fn schema_fields(schema: &[Entry]) -> Option<FieldTree> {
    let mut fields = FieldTree::default();
    match (get(schema, "type").and_then(text)?, get(schema, "properties").or(get(schema, "fields"))?) {
        ("object", Example::Object(properties)) => {
            properties.iter().for_each(|entry| fields.add(&entry.key, schema_field(&entry.value, entry.span)));
            fields.0.values_mut().for_each(|field| field.required = Some(false));
            if let Some(Example::List(required)) = get(schema, "required") {
                for name in required.iter().filter_map(text) {
                    fields.0.get_mut(name).into_iter().for_each(|field| field.required = Some(true));
                }
            }
        }
        ("record", Example::List(items)) => {
            for item in items {
                let Example::Object(entries) = item else { continue };
                let name = entries.iter().find(|entry| entry.key == "name")?;
                fields.add(text(&name.value)?, schema_field(get(entries, "type")?, name.span));
            }
        }
        _ => return None,
    }
    Some(fields)
}

fn schema_field(schema: &Example, span: Span) -> LooseField {
    let joined = |items: &[Example], separator| Vec::from_iter(items.iter().filter_map(text)).join(separator);
    match schema {
        Example::Quoted(name) | Example::Bare(name) => LooseField::of_type(name, span),
        Example::List(names) => LooseField::of_type(&joined(names, " | "), span),
        Example::Object(entries) => match (schema_fields(entries), get(entries, "items"), get(entries, "enum")) {
            (Some(children), ..) => LooseField { children, ..LooseField::at(span) },
            (_, Some(item), _) => LooseField { is_list: true, ..schema_field(item, span) },
            (.., Some(Example::List(values))) => LooseField::of_type(&format!("enum: {}", joined(values, ",")), span),
            _ => get(entries, "type").map_or(LooseField::at(span), |name| schema_field(name, span)),
        },
    }
}

/// The event that an example says it is.
pub fn named_event(entries: &[Entry]) -> Option<LooseName> {
    entries.iter().find_map(|entry| {
        let least = match fold(&entry.key).as_str() {
            "eventtype" | "eventname" | "detailtype" | "event" | "evento" | "tipoevento" => NameForm::Possible,
            "type" | "name" | "tipo" => NameForm::PastTense,
            _ => return None,
        };
        let Example::Quoted(value) = &entry.value else { return None };
        LooseName::new(value, entry.span).filter(|name| name.likeness >= least && is_identifier(value))
    })
}
