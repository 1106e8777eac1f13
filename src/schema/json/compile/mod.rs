//! Turning schema documents into the graph of assertions. A work list, not recursion, follows references.

mod dynamic;
mod keywords;
mod unevaluated;
mod vocabulary;

pub use vocabulary::{EXTERNAL, HEADERS, KEY_SCHEMA, OPAQUE, SOURCE, TYPE_NAME, WORDS, asserts, has_keywords};

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Assertion, SchemaId, Schemas};
use crate::model::{Kinds, Problem};
use crate::resolve::{Resolver, Scoped};
use crate::schema::Marks;
use crate::syntax::document::Doc;
use dynamic::{DynamicScope, DynamicScopes};
use unevaluated::{Exhaustive, Unevaluated};
use vocabulary::Spelling;

/// A schema is compiled again for each set of dynamic anchors that it is reached with, but only so many in all.
const MOST_IN_DYNAMIC_SCOPES: usize = 200_000;

/// Types that a document defines, by their lower-case name.
pub type NamedTypes = FxHashMap<String, SchemaId>;

/// A catalog's `$ref` may lead to a map of field to type, which only its format can read.
#[derive(Clone, Copy)]
pub struct FieldMaps {
    pub is_one: fn(reference: Doc<'_>, target: Doc<'_>) -> bool,
    pub compile: for<'a> fn(&mut JsonCompiler<'a>, Doc<'a>) -> Result<SchemaId, Problem>,
}

/// Compiles the JSON payloads of one side. Each node is compiled once.
pub struct JsonCompiler<'a> {
    pub schemas: Schemas,
    /// Schemas and keywords that could not be read. All that stands beside them is compiled.
    pub broken: FxHashMap<SchemaId, Problem>,
    pub resolver: Rc<Resolver<'a>>,
    /// By the identity of the root of the document that defines them.
    pub named_types: FxHashMap<usize, Rc<NamedTypes>>,
    compiled: FxHashMap<(usize, DynamicScope), SchemaId>,
    waiting: Vec<(SchemaId, Scoped<'a>, DynamicScope)>,
    scopes: DynamicScopes<'a>,
    in_dynamic_scopes: usize,
    /// Set while the list is worked off, which fields in shorthand would otherwise start again from within.
    busy: bool,
    /// Targets of references that are maps of field to type.
    mapped: FxHashSet<usize>,
    field_maps: FieldMaps,
    unevaluated: Vec<Unevaluated>,
    exhaustive: Exhaustive,
}

impl<'a> JsonCompiler<'a> {
    pub fn new(resolver: Rc<Resolver<'a>>, field_maps: FieldMaps) -> Self {
        Self {
            schemas: Schemas::default(),
            broken: FxHashMap::default(),
            resolver,
            named_types: FxHashMap::default(),
            compiled: FxHashMap::default(),
            waiting: Vec::new(),
            scopes: DynamicScopes::new(),
            in_dynamic_scopes: 0,
            busy: false,
            mapped: FxHashSet::default(),
            field_maps,
            unevaluated: Vec::new(),
            exhaustive: Exhaustive::default(),
        }
    }

    /// Stands for a schema outside the repository, which is compared by its name.
    pub fn external(&mut self, name: String, reference: Doc<'_>) -> SchemaId {
        self.schemas.leaf(Assertion::External(name), "$ref", reference.at())
    }

    /// Compiles a schema with all that it refers to.
    pub fn schema(&mut self, schema: Scoped<'a>) -> SchemaId {
        let id = self.subschema(schema, DynamicScope::default());
        self.work_off();
        id
    }

    /// The constraints on a field in shorthand.
    pub fn constraints(&mut self, doc: Doc<'a>) -> Result<Vec<SchemaId>, Problem> {
        let compiled = self.keywords(Scoped::new(doc), DynamicScope::default(), Spelling::Shorthand);
        self.work_off();
        match compiled.flaws.into_iter().next() {
            Some((_, problem)) => Err(problem),
            None => Ok(compiled.parts),
        }
    }

    fn subschema(&mut self, schema: Scoped<'a>, outer: DynamicScope) -> SchemaId {
        let scope = self.scopes.enter(outer, schema.resource, &self.resolver);
        *self.compiled.entry((schema.doc.identity(), scope)).or_insert_with(|| {
            let id = self.schemas.all(Vec::new(), schema.doc.key_at());
            self.waiting.push((id, schema, scope));
            id
        })
    }

    fn work_off(&mut self) {
        if std::mem::replace(&mut self.busy, true) {
            return;
        }
        while let Some((id, schema, scope)) = self.waiting.pop() {
            if let Err(problem) = self.fill(id, schema, scope) {
                self.schemas[id].assertion = Assertion::Unread;
                self.broken.insert(id, problem);
            }
        }
        for keyword in std::mem::take(&mut self.unevaluated) {
            keyword.restate(&mut self.schemas, &self.exhaustive);
        }
        self.busy = false;
    }

    fn fill(&mut self, id: SchemaId, schema: Scoped<'a>, scope: DynamicScope) -> Result<(), Problem> {
        let doc = schema.doc;
        self.in_dynamic_scopes += usize::from(scope != DynamicScope::default());
        match doc.boolean() {
            Some(true) => {}
            Some(false) => self.schemas[id].assertion = Assertion::Type(Kinds::NONE),
            None if scope != DynamicScope::default() && self.in_dynamic_scopes > MOST_IN_DYNAMIC_SCOPES => {
                let message = format!("dynamic anchors combine past the limit of {MOST_IN_DYNAMIC_SCOPES} schemas");
                return Err(doc.at().problem(message));
            }
            None if self.mapped.contains(&doc.identity()) => {
                self.schemas[id].parts = vec![(self.field_maps.compile)(self, doc)?]
            }
            None if doc.is_map() => self.fill_from_keywords(id, schema, scope),
            None => return Err(doc.expected("a schema, such as `{\"type\": \"string\"}`")),
        }
        Ok(())
    }

    fn fill_from_keywords(&mut self, id: SchemaId, schema: Scoped<'a>, scope: DynamicScope) {
        let (doc, compiled) = (schema.doc, self.keywords(schema, scope, Spelling::Exact));
        self.broken.extend(compiled.flaws);
        self.exhaustive.extend(compiled.exhausts.into_iter().map(|of| (id, of)));
        let words = vocabulary::WORDS.into_iter().filter_map(|key| Some((key, doc.get(key)?.value().plain())));
        let ignored = doc.members().filter(|(key, _)| vocabulary::is_ignored(schema, key));
        let filled = &mut self.schemas[id];
        filled.parts = compiled.parts;
        filled.words = words.collect();
        filled.ignored = ignored.map(|(key, value)| (key.to_owned(), value.value())).collect();
        filled.retirement = Marks::of_keys(doc).map(Box::new);
    }
}
