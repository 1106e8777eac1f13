//! What each keyword of drafts 4 to 2020-12 asserts.

use std::collections::BTreeSet;

use bigdecimal::Signed;

use super::Compiler;
use crate::model::{Kinds, Problem, Value};
use crate::resolve::{Resolved, Scoped};
use crate::schema::json::{Assertion, Note, SchemaId, shorthand};
use crate::syntax::document::Doc;
use crate::words::nearest;

/// Each keyword with the first and last draft that knows it, in the order in which they are compiled.
const KEYWORDS: [(&str, u16, u16); 47] = [
    ("type", 4, 2020),
    ("$ref", 4, 2020),
    ("$dynamicRef", 2020, 2020),
    ("$recursiveRef", 2019, 2019),
    ("enum", 4, 2020),
    ("const", 6, 2020),
    ("x-extensible-enum", 4, 2020),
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

fn draft_of(schema: Scoped<'_>) -> u16 {
    let root = schema.doc.root();
    match schema.resource.text_of("$schema").or(root.text_of("$schema")).unwrap_or_default() {
        url if url.contains("draft-04") || url.contains("snowplow") => 4,
        url if url.contains("draft-06") => 6,
        url if url.contains("draft-07") || root.get("asyncapi").is_some() => 7,
        url if url.contains("2019-09") => 2019,
        _ => 2020,
    }
}

/// One keyword of one schema, while it is compiled.
struct Keyword<'r, 'a> {
    compiler: &'r mut Compiler<'a>,
    schema: Scoped<'a>,
    name: &'static str,
    value: Doc<'a>,
    parts: Vec<SchemaId>,
}

impl<'a> Compiler<'a> {
    pub(super) fn keywords(&mut self, schema: Scoped<'a>, spelling: Spelling) -> Result<Vec<SchemaId>, Problem> {
        let draft = draft_of(schema);
        let hidden_by_ref = draft <= 7 && schema.doc.get("$ref").is_some();
        let mut parts = Vec::new();
        for (name, first, last) in KEYWORDS {
            let value = match name {
                "type" | "required" | "items" | "properties" if spelling == Spelling::Shorthand => None,
                _ if spelling == Spelling::Shorthand => schema.doc.find(&[name]),
                _ => schema.doc.get(name),
            };
            let Some(value) = value else { continue };
            let mut keyword = Keyword { compiler: self, schema, name, value, parts: Vec::new() };
            keyword.compile()?;
            let mut added = keyword.parts;
            if let (true, [id]) = (name.starts_with("unevaluated"), &added[..]) {
                self.unevaluated.push((*id, parts.clone()));
            }
            if !(first..=last).contains(&draft) || hidden_by_ref && name != "$ref" {
                added = vec![self.schemas.all(added, value.key_at())];
                self.schemas[added[0]].advisory = true;
            }
            parts.extend(added);
        }
        // These stand in for a `$dynamicRef` in another file, which is not followed here, so a change to them is undecided.
        let definitions = schema.doc.get("$defs").into_iter().flat_map(Doc::members).map(|(_, definition)| definition);
        for definition in definitions.filter(|own| {
            own.get("$dynamicAnchor").is_some() && schema.doc.get("$ref").or(schema.doc.get("allOf")).is_some()
        }) {
            let (inner, opaque) =
                (self.subschema(schema.enter(definition)), Assertion::Opaque { text: String::new(), closes: false });
            parts.push(self.schemas.add(opaque, vec![inner], "$dynamicAnchor", definition.key_at()));
        }
        Ok(parts)
    }
}

impl<'a> Keyword<'_, 'a> {
    fn compile(&mut self) -> Result<(), Problem> {
        let (name, value) = (self.name, self.value);
        let upper = name.contains("max") || name.contains("Max");
        let null = self.schema.doc.get("nullable").and_then(Doc::boolean) == Some(true);
        match name {
            "type" => self.assert(Assertion::Type(kinds(value)? | if null { Kinds::NULL } else { Kinds::NONE })),
            "$ref" | "$dynamicRef" | "$recursiveRef" => self.reference()?,
            "enum" => {
                self.assert(Assertion::Enum(self.list()?.map(Doc::value).chain(null.then_some(Value::Null)).collect()))
            }
            "const" => self.assert(Assertion::Enum([value.value()].into())),
            "x-extensible-enum" => {
                let values = self.list()?.map(|item| item.get("value").unwrap_or(item).value()).collect();
                self.assert(Assertion::Note(Note::OpenEnum(values)));
            }
            "format" | "contentEncoding" | "contentMediaType" => {
                self.assert(Assertion::Note(Note::Format(value.located_text()?.value)));
            }
            "minimum" | "maximum" => {
                let flag = self.schema.doc.get(if upper { "exclusiveMaximum" } else { "exclusiveMinimum" });
                let exclusive = flag.and_then(Doc::boolean) == Some(true);
                self.assert(Assertion::Bound { limit: value.number()?, upper, exclusive });
            }
            "exclusiveMinimum" | "exclusiveMaximum" if value.boolean().is_none() => {
                self.assert(Assertion::Bound { limit: value.number()?, upper, exclusive: true });
            }
            "multipleOf" if value.number()?.is_positive() => self.assert(Assertion::MultipleOf(value.number()?)),
            "multipleOf" => return Err(value.expected("a number above 0")),
            "minLength" | "maxLength" => {
                self.assert(Assertion::Size { of: Kinds::STRING, limit: value.count()?, upper })
            }
            "minItems" | "maxItems" => self.assert(Assertion::Size { of: Kinds::ARRAY, limit: value.count()?, upper }),
            "minProperties" | "maxProperties" => {
                self.assert(Assertion::Size { of: Kinds::OBJECT, limit: value.count()?, upper });
            }
            "pattern" => {
                self.assert(Assertion::Pattern(value.text().ok_or_else(|| value.expected("text"))?.to_owned()))
            }
            "uniqueItems" if value.boolean().ok_or_else(|| value.expected("true or false"))? => {
                self.assert(Assertion::Unique)
            }
            "prefixItems" | "items" | "additionalItems" => self.items()?,
            "contains" | "minContains" | "maxContains" => self.contains()?,
            // Draft 3's `required: true` is read by the parent.
            "required" if value.boolean().is_none() => self.parts = self.required(value)?,
            "properties" | "patternProperties" => self.properties()?,
            "additionalProperties" if value.boolean() != Some(true) => {
                let keys =
                    |of| self.schema.doc.get(of).into_iter().flat_map(Doc::members).map(|(key, _)| key.to_owned());
                let patterns = keys("patternProperties").collect::<BTreeSet<_>>().into_iter().collect();
                self.apply(Assertion::Additional { names: keys("properties").collect(), patterns }, [value]);
            }
            "propertyNames" => self.apply(Assertion::PropertyNames, [value]),
            "dependencies" | "dependentRequired" | "dependentSchemas" => self.dependencies()?,
            "allOf" => self.apply(Assertion::All, self.list()?),
            "anyOf" => self.apply(Assertion::AnyOf, self.list()?),
            "oneOf" => self.apply(Assertion::OneOf, self.list()?),
            "not" => self.apply(Assertion::Not, [value]),
            "if" => {
                let parts = ["if", "then", "else"].map(|key| match self.schema.doc.get(key) {
                    Some(branch) => self.subschema(branch),
                    None => self.compiler.schemas.all(Vec::new(), value.key_at()),
                });
                self.add(Assertion::If, parts.into(), value);
            }
            "unevaluatedItems" | "unevaluatedProperties" if value.boolean() != Some(true) => {
                self.apply(Assertion::Opaque { text: name.to_owned(), closes: false }, [value]);
            }
            _ => {}
        }
        Ok(())
    }

    fn subschema(&mut self, doc: Doc<'a>) -> SchemaId {
        self.compiler.subschema(self.schema.enter(doc))
    }

    fn add(&mut self, assertion: Assertion, parts: Vec<SchemaId>, at: Doc<'a>) {
        let at = if parts.is_empty() { at.extent() } else { at.key_at() };
        self.parts.push(self.compiler.schemas.add(assertion, parts, self.name, at));
    }

    fn assert(&mut self, assertion: Assertion) {
        self.add(assertion, Vec::new(), self.value);
    }

    fn apply(&mut self, assertion: Assertion, schemas: impl IntoIterator<Item = Doc<'a>>) {
        let parts = schemas.into_iter().map(|doc| self.subschema(doc)).collect();
        self.add(assertion, parts, self.value);
    }

    fn list(&self) -> Result<impl Iterator<Item = Doc<'a>> + use<'a>, Problem> {
        if self.value.is_list() { Ok(self.value.items()) } else { Err(self.value.expected("a list")) }
    }

    /// In the order of their keys, so that the order in the file is no difference.
    fn members(&self) -> Result<Vec<(&'a str, Doc<'a>)>, Problem> {
        if !self.value.is_map() && !self.value.is_null() {
            return Err(self.value.expected("a map"));
        }
        let mut members: Vec<_> = self.value.members().collect();
        members.sort_by_key(|(key, _)| *key);
        Ok(members)
    }

    fn reference(&mut self) -> Result<(), Problem> {
        match self.compiler.resolver.resolve(self.schema, self.value)? {
            Resolved::Node(target) => {
                if shorthand::is_spoken_in(self.value.root()) && shorthand::is_field_map(target.doc) {
                    self.compiler.field_maps.insert(target.doc.identity());
                }
                self.parts.push(self.compiler.subschema(target));
            }
            Resolved::External(url) => self.assert(Assertion::External(url)),
        }
        Ok(())
    }

    fn items(&mut self) -> Result<(), Problem> {
        let tuple = |key| self.schema.doc.get(key).filter(|items| items.is_list()).map(|items| items.items().len());
        let (after_prefix, after_items) = (tuple("prefixItems"), tuple("items"));
        match self.name {
            "additionalItems" => {
                if let Some(from) = after_items {
                    self.apply(Assertion::Items { from, onward: true }, [self.value]);
                }
            }
            "items" if !self.value.is_list() => {
                self.apply(Assertion::Items { from: after_prefix.unwrap_or(0), onward: true }, [self.value]);
            }
            _ => self
                .list()?
                .enumerate()
                .for_each(|(from, item)| self.apply(Assertion::Items { from, onward: false }, [item])),
        }
        Ok(())
    }

    fn contains(&mut self) -> Result<(), Problem> {
        let Some(wanted) = self.schema.doc.get("contains") else { return Ok(()) };
        let limit = match self.name {
            "contains" if self.schema.doc.get("minContains").is_some() => return Ok(()),
            "contains" => 1,
            _ => self.value.count()?,
        };
        self.apply(Assertion::Contains { limit, upper: self.name == "maxContains" }, [wanted]);
        Ok(())
    }

    fn required(&mut self, names: Doc<'a>) -> Result<Vec<SchemaId>, Problem> {
        if !names.is_list() && !names.is_null() {
            return Err(names.expected("a list of names"));
        }
        let names = names.items().map(|item| Ok((item.text().ok_or_else(|| item.expected("a name"))?, item)));
        let mut names: Vec<_> = names.collect::<Result<_, Problem>>()?;
        names.sort_by_key(|(name, _)| *name);
        Ok(names.into_iter().map(|(name, at)| self.require(name, at)).collect())
    }

    fn require(&mut self, name: &str, at: Doc<'a>) -> SchemaId {
        self.compiler.schemas.leaf(Assertion::Required { name: name.to_owned(), stated: true }, "required", at.at())
    }

    fn properties(&mut self) -> Result<(), Problem> {
        for (key, schema) in self.members()? {
            let assertion = if self.name == "properties" { Assertion::Property } else { Assertion::PatternProperty };
            let part = self.subschema(schema);
            self.add(assertion(key.to_owned()), vec![part], schema);
            if let Some(flag) = schema.get("required").filter(|flag| flag.boolean() == Some(true)) {
                let required = self.require(key, flag);
                self.compiler.schemas[required].advisory = true;
                self.parts.push(required);
            }
        }
        Ok(())
    }

    /// A dependency is a condition: if the object has this property, then the rest holds.
    fn dependencies(&mut self) -> Result<(), Problem> {
        for (key, dependency) in self.members()? {
            let at = dependency.key_at();
            let then = if dependency.is_list() { self.required(dependency)? } else { vec![self.subschema(dependency)] };
            let present = self.require(key, dependency);
            let schemas = &mut self.compiler.schemas;
            let object = schemas.leaf(Assertion::Type(Kinds::OBJECT), "type", at.clone());
            let parts = [vec![object, present], then, Vec::new()].map(|parts| schemas.all(parts, at.clone()));
            self.add(Assertion::If, parts.into(), dependency);
        }
        Ok(())
    }
}

fn kinds(types: Doc<'_>) -> Result<Kinds, Problem> {
    types.one_or_many().into_iter().try_fold(Kinds::NONE, |kinds, item| {
        let name = if item.is_null() { "null" } else { item.text().ok_or_else(|| item.expected("a type's name"))? };
        Kinds::named(name).map(|kind| kinds | kind).ok_or_else(|| {
            let known = ["string", "number", "integer", "boolean", "object", "array", "null"];
            let hint = nearest(name, known).map_or_else(|| known.join(", "), str::to_owned);
            item.at().problem(format!("`{name}` is not a JSON Schema type; use {hint}"))
        })
    })
}
