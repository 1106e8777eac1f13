//! Turning schema documents into the graph of assertions. A work list, not recursion, follows references.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Kinds, Problem};
use crate::read::Reading;
use crate::read::reference::Scoped;
use crate::schema::Payload;
use crate::schema::json::{Assertion, SchemaId};
use crate::syntax::document::Doc;

#[derive(Default)]
pub struct Compilation<'a> {
    compiled: FxHashMap<usize, SchemaId>,
    waiting: Vec<(SchemaId, Scoped<'a>)>,
    /// Set while the list is worked off, which a catalog's fields would otherwise start again from within.
    busy: bool,
    /// Targets of a catalog's references that are maps of field to type.
    pub(super) field_maps: FxHashSet<usize>,
    /// Each `unevaluatedProperties` or `unevaluatedItems`, with the keywords beside it.
    pub(super) unevaluated: Vec<(SchemaId, Vec<SchemaId>)>,
}

impl<'a> Reading<'a> {
    /// Compiles a schema with all that it refers to.
    pub(in crate::read) fn json_schema(&mut self, schema: Scoped<'a>) -> SchemaId {
        let id = self.subschema(schema);
        self.finish_json();
        id
    }

    /// The constraints on a catalog's field.
    pub(in crate::read) fn json_constraints(&mut self, doc: Doc<'a>) -> Result<Vec<SchemaId>, Problem> {
        let parts = self.keywords(Scoped::new(doc), true);
        self.finish_json();
        parts
    }

    pub(super) fn subschema(&mut self, schema: Scoped<'a>) -> SchemaId {
        *self.json.compiled.entry(schema.doc.identity()).or_insert_with(|| {
            let id = self.inventory.types.json.all(Vec::new(), schema.doc.key_at());
            self.json.waiting.push((id, schema));
            id
        })
    }

    fn finish_json(&mut self) {
        if std::mem::replace(&mut self.json.busy, true) {
            return;
        }
        while let Some((id, schema)) = self.json.waiting.pop() {
            if let Err(problem) = self.fill(id, schema) {
                self.broken.insert(Payload::Json(id), problem);
            }
        }
        for (id, siblings) in std::mem::take(&mut self.json.unevaluated) {
            self.settle_unevaluated(id, siblings);
        }
        self.json.busy = false;
    }

    fn fill(&mut self, id: SchemaId, schema: Scoped<'a>) -> Result<(), Problem> {
        let doc = schema.doc;
        match doc.boolean() {
            Some(true) => {}
            Some(false) => self.inventory.types.json[id].assertion = Assertion::Type(Kinds::NONE),
            None if self.json.field_maps.contains(&doc.identity()) => {
                self.inventory.types.json[id].parts = vec![self.field_type(doc)?]
            }
            None if doc.is_map() => {
                let parts = self.keywords(schema, false)?;
                let words = ["description", "title", "$comment", "default", "examples", "example"];
                let compiled = &mut self.inventory.types.json[id];
                compiled.parts = parts;
                compiled.words = words.iter().filter_map(|key| doc.get(key)).map(|text| text.value().plain()).collect();
                compiled.deprecated = doc.get("deprecated").and_then(Doc::boolean) == Some(true);
            }
            None => return Err(doc.expected("a schema, such as `{\"type\": \"string\"}`")),
        }
        Ok(())
    }

    /// Without variants or conditions, `unevaluatedProperties` is `additionalProperties` that sees through
    /// `allOf`. Otherwise it stays opaque, and counts as changed whenever a keyword beside it does.
    fn settle_unevaluated(&mut self, id: SchemaId, siblings: Vec<SchemaId>) {
        let schemas = &mut self.inventory.types.json;
        let (mut names, mut patterns) = (BTreeSet::new(), Vec::new());
        let mut plain = schemas[id].keyword == "unevaluatedProperties";
        for other in schemas.flatten(&siblings) {
            match &schemas[other].assertion {
                Assertion::Property(name) => drop(names.insert(name.clone())),
                Assertion::PatternProperty(pattern) => patterns.push(pattern.clone()),
                Assertion::Additional { .. } => patterns.push(String::new()),
                Assertion::AnyOf | Assertion::OneOf | Assertion::If | Assertion::External(_) => plain = false,
                Assertion::Opaque { .. } => plain = false,
                _ => {}
            }
        }
        if plain {
            schemas[id].assertion = Assertion::Additional { names, patterns };
        } else {
            let closes = schemas[id].keyword == "unevaluatedProperties" && schemas.is_never(schemas[id].parts[0]);
            schemas[id].assertion = Assertion::Opaque { text: schemas[id].keyword.to_owned(), closes };
            schemas[id].parts.extend(siblings);
        }
    }
}
