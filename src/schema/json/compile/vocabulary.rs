//! Which keywords assert, which describe, and which are ignored.

use crate::resolve::Scoped;
use crate::syntax::document::Doc;

// An exported schema says with these what JSON Schema has no word for, so that it is compared as its contract was.
pub const TYPE_NAME: &str = "x-evcompat-type";
pub const OPAQUE: &str = "x-evcompat-opaque";
pub const EXTERNAL: &str = "x-evcompat-external";
pub const SOURCE: &str = "x-evcompat-source";
pub const HEADERS: &str = "x-evcompat-headers";
pub const KEY_SCHEMA: &str = "x-evcompat-key";

/// With the first and the last draft that knows it.
type KnownKeyword = (&'static str, u16, u16);

/// In the order in which they are compiled.
static KEYWORDS: [KnownKeyword; 51] = [
    ("type", 4, 2020),
    ("$ref", 4, 2020),
    ("$dynamicRef", 2020, 2020),
    ("$recursiveRef", 2019, 2019),
    ("enum", 4, 2020),
    ("const", 6, 2020),
    ("x-extensible-enum", 4, 2020),
    (TYPE_NAME, 4, 2020),
    (OPAQUE, 4, 2020),
    (EXTERNAL, 4, 2020),
    (SOURCE, 4, 2020),
    ("format", 4, 2020),
    ("contentEncoding", 4, 2020),
    ("contentMediaType", 4, 2020),
    ("minimum", 4, 2020),
    ("maximum", 4, 2020),
    ("exclusiveMinimum", 4, 2020),
    ("exclusiveMaximum", 4, 2020),
    ("multipleOf", 4, 2020),
    ("minLength", 4, 2020),
    ("maxLength", 4, 2020),
    ("pattern", 4, 2020),
    ("minItems", 4, 2020),
    ("maxItems", 4, 2020),
    ("uniqueItems", 4, 2020),
    ("prefixItems", 2020, 2020),
    ("items", 4, 2020),
    ("additionalItems", 4, 2019),
    ("contains", 6, 2020),
    ("minContains", 2019, 2020),
    ("maxContains", 2019, 2020),
    ("minProperties", 4, 2020),
    ("maxProperties", 4, 2020),
    ("required", 4, 2020),
    ("properties", 4, 2020),
    ("patternProperties", 4, 2020),
    ("additionalProperties", 4, 2020),
    ("propertyNames", 6, 2020),
    ("dependencies", 4, 7),
    ("dependentRequired", 2019, 2020),
    ("dependentSchemas", 2019, 2020),
    ("allOf", 4, 2020),
    ("anyOf", 4, 2020),
    ("oneOf", 4, 2020),
    ("not", 4, 2020),
    ("if", 7, 2020),
    ("then", 7, 2020),
    ("else", 7, 2020),
    ("nullable", 4, 2020),
    ("unevaluatedItems", 2019, 2020),
    ("unevaluatedProperties", 2019, 2020),
];

/// Some validators enforce these: draft 3, Ajv, Swagger and Kubernetes. A change to one is undecided.
pub const FOREIGN: [&str; 24] = [
    "$merge",
    "$patch",
    "allRequired",
    "anyRequired",
    "contentSchema",
    "deepProperties",
    "deepRequired",
    "disallow",
    "divisibleBy",
    "exclusiveRange",
    "extends",
    "formatExclusiveMaximum",
    "formatExclusiveMinimum",
    "formatMaximum",
    "formatMinimum",
    "oneRequired",
    "patternRequired",
    "prohibited",
    "propertyDependencies",
    "range",
    "regexp",
    "uniqueItemProperties",
    "x-kubernetes-validations",
    "x-nullable",
];

pub const WORDS: [&str; 6] = ["description", "title", "$comment", "default", "examples", "example"];

/// These count through what they do to the other keywords, or are compared on their own.
const STRUCTURE: [&str; 9] =
    ["$schema", "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$defs", "definitions", "deprecated"];

/// Those that a schema has, with their values.
pub(super) fn keywords_in(schema: Doc<'_>, spelling: Spelling) -> Vec<(KnownKeyword, Doc<'_>)> {
    if spelling == Spelling::Shorthand {
        let taken = ["type", "required", "items", "properties", TYPE_NAME, OPAQUE, EXTERNAL, SOURCE];
        let constraints = KEYWORDS.iter().filter(|(name, ..)| !taken.contains(name));
        return constraints.filter_map(|known| Some((*known, schema.find(&[known.0])?))).collect();
    }
    // Most schemas have one or two, so it is quicker to look up their keys than to ask for each keyword.
    let position = |key: &str| KEYWORDS.iter().position(|(name, ..)| *name == key);
    let mut found = Vec::from_iter(schema.members().filter_map(|(key, value)| Some((position(key)?, value))));
    found.sort_unstable_by_key(|(position, _)| *position);
    found.into_iter().map(|(position, value)| (KEYWORDS[position], value)).collect()
}

/// Whether a `$ref` beside the keyword makes it void. Fields and `nullable` there still say what is sent,
/// and tools that merge references enforce them.
pub fn is_hidden_by_ref(schema: Scoped<'_>, key: &str) -> bool {
    let declares_fields = matches!(key, "properties" | "required") && schema.doc.get("properties").is_some();
    !matches!(key, "$ref" | "nullable") && !declares_fields && schema.is_only_a_reference()
}

pub fn is_ignored(schema: Scoped<'_>, key: &str) -> bool {
    if asserts(key) || FOREIGN.contains(&key) || key == "discriminator" && discriminating_property(schema.doc).is_some()
    {
        return is_hidden_by_ref(schema, key);
    }
    !WORDS.contains(&key) && !STRUCTURE.contains(&key)
}

/// AsyncAPI's `discriminator` is the property's name. OpenAPI's is a map, which has it as `propertyName`.
pub fn discriminating_property(schema: Doc<'_>) -> Option<&str> {
    let stated = schema.get("discriminator")?;
    stated.string().or(stated.text_of("propertyName"))
}

pub fn asserts(key: &str) -> bool {
    KEYWORDS.iter().any(|(keyword, ..)| *keyword == key)
}

/// Whether the node says anything that JSON Schema knows, or nothing at all.
pub fn has_keywords(doc: Doc<'_>) -> bool {
    let known = |key| asserts(key) || ["$schema", "description", "title"].contains(&key);
    doc.boolean().is_some()
        || doc.is_map() && (doc.members().next().is_none() || doc.members().any(|(key, _)| known(key)))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    Exact,
    /// Keys are spelled freely, and those that give the field's shape are already taken.
    Shorthand,
}
