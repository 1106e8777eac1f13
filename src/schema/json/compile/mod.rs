//! Turning schema documents into the graph of assertions. A work list, not recursion, follows references.

mod keywords;

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use keywords::{asserts, has_keywords};

use super::shorthand::NamedTypes;
use super::{Assertion, SchemaId, Schemas};
use crate::model::{Kinds, Problem};
use crate::resolve::{Resolver, Scoped};
use crate::syntax::document::Doc;
use keywords::Spelling;

/// Compiles the JSON payloads of one side. Each node is compiled once.
pub struct Compiler<'a> {
    pub schemas: Schemas,
    /// Schemas that could not be read. They spoil every contract that reaches them.
    pub broken: FxHashMap<SchemaId, Problem>,
    pub(super) resolver: Rc<Resolver<'a>>,
    /// By the identity of the root of the document that defines them.
    pub(super) named_types: FxHashMap<usize, Rc<NamedTypes>>,
    compiled: FxHashMap<usize, SchemaId>,
    waiting: Vec<(SchemaId, Scoped<'a>)>,
    /// Set while the list is worked off, which fields in shorthand would otherwise start again from within.
    busy: bool,
    /// Targets of references that are maps of field to type.
    field_maps: FxHashSet<usize>,
    /// Each `unevaluatedProperties` or `unevaluatedItems`, with the keywords beside it.
    unevaluated: Vec<(SchemaId, Vec<SchemaId>)>,
}

impl<'a> Compiler<'a> {
    pub fn new(resolver: Rc<Resolver<'a>>) -> Self {
        Self {
            schemas: Schemas::default(),
            broken: FxHashMap::default(),
            resolver,
            named_types: FxHashMap::default(),
            compiled: FxHashMap::default(),
            waiting: Vec::new(),
            busy: false,
            field_maps: FxHashSet::default(),
            unevaluated: Vec::new(),
        }
    }

    /// Stands for a schema outside the repository, which is compared by its name.
    pub fn external(&mut self, name: String, reference: Doc<'_>) -> SchemaId {
        self.schemas.leaf(Assertion::External(name), "$ref", reference.at())
    }

    /// Compiles a schema with all that it refers to.
    pub fn schema(&mut self, schema: Scoped<'a>) -> SchemaId {
        let id = self.subschema(schema);
        self.work_off();
        id
    }

    /// The constraints on a field in shorthand.
    pub(super) fn constraints(&mut self, doc: Doc<'a>) -> Result<Vec<SchemaId>, Problem> {
        let parts = self.keywords(Scoped::new(doc), Spelling::Shorthand);
        self.work_off();
        parts
    }

    fn subschema(&mut self, schema: Scoped<'a>) -> SchemaId {
        *self.compiled.entry(schema.doc.identity()).or_insert_with(|| {
            let id = self.schemas.all(Vec::new(), schema.doc.key_at());
            self.waiting.push((id, schema));
            id
        })
    }

    fn work_off(&mut self) {
        if std::mem::replace(&mut self.busy, true) {
            return;
        }
        while let Some((id, schema)) = self.waiting.pop() {
            if let Err(problem) = self.fill(id, schema) {
                self.broken.insert(id, problem);
            }
        }
        for (id, siblings) in std::mem::take(&mut self.unevaluated) {
            self.settle_unevaluated(id, siblings);
        }
        self.busy = false;
    }

    fn fill(&mut self, id: SchemaId, schema: Scoped<'a>) -> Result<(), Problem> {
        let doc = schema.doc;
        match doc.boolean() {
            Some(true) => {}
            Some(false) => self.schemas[id].assertion = Assertion::Type(Kinds::NONE),
            None if self.field_maps.contains(&doc.identity()) => self.schemas[id].parts = vec![self.field_type(doc)?],
            None if doc.is_map() => {
                let parts = self.keywords(schema, Spelling::Exact)?;
                let words = ["description", "title", "$comment", "default", "examples", "example"];
                let compiled = &mut self.schemas[id];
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
        let schemas = &mut self.schemas;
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
