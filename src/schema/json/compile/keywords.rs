//! What each keyword of drafts 4 to 2020-12 asserts.

use std::collections::BTreeSet;

use bigdecimal::Signed;

use super::JsonCompiler;
use super::dynamic::DynamicScope;
use super::unevaluated::Unevaluated;
use super::vocabulary::{
    EXTERNAL, FOREIGN, OPAQUE, SOURCE, Spelling, TYPE_NAME, discriminating_property, is_hidden_by_ref, keywords_in,
};
use crate::model::{Kinds, Problem, Value};
use crate::resolve::{Resolved, Scoped};
use crate::schema::json::{Assertion, Note, SchemaId};
use crate::syntax::document::Doc;
use crate::words::nearest;

/// The keywords of one schema.
#[derive(Default)]
pub(super) struct Compiled {
    pub parts: Vec<SchemaId>,
    /// The parts that stand for keywords which could not be read.
    pub flaws: Vec<(SchemaId, Problem)>,
    /// Objects or arrays, if a `true` evaluates all of their members.
    pub exhausts: Vec<Kinds>,
}

/// One keyword of one schema, while it is compiled.
struct Keyword<'r, 'a> {
    compiler: &'r mut JsonCompiler<'a>,
    schema: Scoped<'a>,
    scope: DynamicScope,
    name: &'static str,
    value: Doc<'a>,
    parts: Vec<SchemaId>,
}

impl<'a> JsonCompiler<'a> {
    pub(super) fn keywords(&mut self, schema: Scoped<'a>, scope: DynamicScope, spelling: Spelling) -> Compiled {
        let (draft, mut compiled) = (schema.draft(), Compiled::default());
        for ((name, first, last), value) in keywords_in(schema.doc, spelling) {
            if is_hidden_by_ref(schema, name) {
                continue;
            }
            let mut keyword = Keyword { compiler: self, schema, scope, name, value, parts: Vec::new() };
            if let Err(problem) = keyword.compile() {
                keyword.assert(Assertion::Unread);
                compiled.flaws.extend(keyword.parts.last().map(|unread| (*unread, problem)));
            }
            let mut added = keyword.parts;
            let of = if name == "unevaluatedItems" { Kinds::ARRAY } else { Kinds::OBJECT };
            match (name, &added[..]) {
                ("additionalProperties" | "unevaluatedProperties" | "unevaluatedItems", []) => {
                    compiled.exhausts.push(of)
                }
                ("unevaluatedProperties" | "unevaluatedItems", _) if compiled.exhausts.contains(&of) => added.clear(),
                ("unevaluatedProperties" | "unevaluatedItems", &[id]) => {
                    let siblings = compiled.parts.clone();
                    self.unevaluated.push(Unevaluated { id, siblings, of, counts_contains: draft >= 2020 });
                }
                _ => {}
            }
            if !(first..=last).contains(&draft)
                || matches!(name, "properties" | "required") && schema.is_only_a_reference()
            {
                added = vec![self.schemas.all(added, value.key_at())];
                self.schemas[added[0]].advisory = true;
            }
            compiled.parts.extend(added);
        }
        if spelling == Spelling::Exact && !schema.is_only_a_reference() {
            if schema.doc.members().any(|(key, _)| FOREIGN.contains(&key)) {
                compiled.parts.extend(FOREIGN.into_iter().filter_map(|name| self.foreign(schema, scope, name)));
            }
            compiled.parts.extend(self.discriminator(schema.doc));
        }
        if spelling == Spelling::Exact {
            compiled.parts = self.or_null(schema.doc, compiled.parts);
        }
        compiled
    }

    /// `nullable: true` beside a reference or a combination, whose own types do not allow null.
    fn or_null(&mut self, doc: Doc<'a>, parts: Vec<SchemaId>) -> Vec<SchemaId> {
        let Some(flag) = doc.get("nullable").filter(|flag| flag.boolean() == Some(true)) else { return parts };
        if ["$ref", "allOf", "anyOf", "oneOf"].into_iter().all(|key| doc.get(key).is_none()) {
            return parts;
        }
        let value = self.schemas.all(parts, doc.key_at());
        let null = self.schemas.leaf(Assertion::Type(Kinds::NULL), "nullable", flag.extent());
        vec![self.schemas.add(Assertion::AnyOf, vec![value, null], "nullable", flag.key_at())]
    }

    fn discriminator(&mut self, schema: Doc<'a>) -> Option<SchemaId> {
        let (stated, property) = (schema.get("discriminator")?, discriminating_property(schema)?.to_owned());
        let entries = stated.get("mapping").into_iter().flat_map(Doc::members);
        let mapping = entries.map(|(value, subtype)| (value.to_owned(), subtype.value().plain())).collect();
        let note = Assertion::Note(Note::Discriminator { property, mapping });
        Some(self.schemas.leaf(note, "discriminator", stated.extent()))
    }

    /// A keyword that some validators enforce, and that is only compared for equality.
    fn foreign(&mut self, schema: Scoped<'a>, scope: DynamicScope, name: &'static str) -> Option<SchemaId> {
        let value = schema.doc.get(name)?;
        let holds_schemas = matches!(name, "contentSchema" | "extends") && value.text().is_none();
        let (text, parts) = if holds_schemas {
            let inner = value.one_or_many().into_iter().map(|doc| self.subschema(schema.enter(doc), scope));
            (name.to_owned(), inner.collect())
        } else {
            (format!("{name}: {}", value.value()), Vec::new())
        };
        Some(self.schemas.add(Assertion::Opaque { text, closes: false }, parts, name, value.key_at()))
    }
}

impl<'a> Keyword<'_, 'a> {
    fn compile(&mut self) -> Result<(), Problem> {
        let (name, value) = (self.name, self.value);
        let upper = name.starts_with("max") || name == "exclusiveMaximum";
        let null = self.schema.doc.get("nullable").and_then(Doc::boolean) == Some(true);
        let size = |of| value.count().map(|limit| Assertion::Size { of, limit, upper });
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
            TYPE_NAME => self.assert(Assertion::Note(Note::Named(value.value().plain()))),
            OPAQUE => self.assert(Assertion::Opaque { text: value.value().plain(), closes: false }),
            EXTERNAL => self.assert(Assertion::External(value.value().plain())),
            SOURCE => {
                let from = value.text_of("from").unwrap_or_default().to_owned();
                let immutable = value.get("immutable").and_then(Doc::boolean) == Some(true);
                self.assert(Assertion::Note(Note::Source { from, immutable }));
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
            "minLength" | "maxLength" => self.assert(size(Kinds::STRING)?),
            "minItems" | "maxItems" => self.assert(size(Kinds::ARRAY)?),
            "minProperties" | "maxProperties" => self.assert(size(Kinds::OBJECT)?),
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
        self.compiler.subschema(self.schema.enter(doc), self.scope)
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
            Resolved::Node(plain) => {
                let target = self.compiler.scopes.target(self.scope, self.value, plain);
                if (self.compiler.field_maps.is_one)(self.value, target.doc) {
                    self.compiler.mapped.insert(target.doc.identity());
                }
                self.parts.push(self.compiler.subschema(target, self.scope));
            }
            Resolved::External(name) => {
                let url = self.compiler.resolver.url(self.schema, &name);
                let id = self.compiler.schemas.leaf(Assertion::External(name), self.name, self.value.extent());
                self.compiler.schemas[id].url = Some(url.into());
                self.parts.push(id);
            }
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
