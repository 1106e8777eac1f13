//! JSON Schema files as events.

mod contract;
mod definitions;

use std::sync::Arc;

use super::Format;
use super::common::wrapper::SchemaLanguage;
use super::common::{Glance, Reading};
use super::repair::{Attempt, Draft, Task};
use crate::contract::Contract;
use crate::model::SourceFile;
use crate::resolve::Scoped;
use crate::schema::TypeRef;
use crate::schema::json::{HEADERS, JsonCompiler, KEY_SCHEMA, SchemaId, asserts};
use crate::source::file_name;
use crate::syntax::document::Doc;
use crate::syntax::file_type;
use contract::{FORMAT, contract, forget_metadata};

const COMBINATORS: [&str; 3] = ["allOf", "oneOf", "anyOf"];

const ANNOTATIONS: [&str; 8] =
    ["title", "description", "version", "id", "examples", "example", "deprecated", "discriminator"];

pub struct JsonSchema;

impl Format for JsonSchema {
    fn id(&self) -> &'static str {
        FORMAT.id
    }

    fn looks_at(&self, path: &str) -> bool {
        // Helm validates a chart's settings with it.
        file_type::is_data(path) && file_name(path) != "values.schema.json"
    }

    fn recognises(&self, glance: &Glance<'_>) -> bool {
        // In YAML, the value may be on the next line.
        let names_dialect = |value: &str| is_dialect(if value.len() < 3 { &glance.file.text } else { value });
        glance.values("$schema").any(names_dialect)
            || glance.is_of_type("object", "properties")
            || is_composed(|key| glance.has(key))
            || COMBINATORS.into_iter().any(|key| glance.has(key))
            || glance.wrapped_language() == Some(SchemaLanguage::JsonSchema)
            || definitions::has_source(glance)
    }

    fn takes_named_file(&self) -> bool {
        true
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        let files: Vec<_> = files.iter().copied().filter(|file| reading.holds_events(file)).collect();
        for wrapped in reading.claim_wrapped(&files, SchemaLanguage::JsonSchema) {
            let contract = reading.resolver.library.first_document(&wrapped.schema).and_then(|root| {
                let schema = compile_event(&mut reading.types.json, root);
                contract(&reading.types.json.schemas, root, schema)
            });
            reading.propose(wrapped.wrapper.file, contract.map(|contract| wrapped.finish(contract)));
        }
        let (mut events, mut with_definitions) = (Vec::new(), Vec::new());
        for file in files {
            if !reading.is_claimed(file) {
                reading.note_general_schema(file);
                if definitions::has_source(&Glance::new(file)) {
                    with_definitions.extend(reading.resolver.library.documents(file).unwrap_or_default());
                }
            }
            let is_named = reading.selection.only.as_ref() == Some(&file.path);
            for root in reading.claim(&[file], |root| is_named || is_event(root)) {
                let schema = compile_event(&mut reading.types.json, root);
                let compiler = &mut reading.types.json;
                let contract = contract(&compiler.schemas, root, schema).map(|own| with_envelope(own, compiler, root));
                reading.propose(file, contract);
                events.push(schema);
            }
        }
        definitions::propose(&with_definitions, &events, reading);
    }

    fn repair(&self, task: &Task<'_>, draft: &mut Draft) -> Attempt {
        let is_definition = |contract: &Contract| contract.identity.anchor.as_deref() != Some(contract.path());
        if is_definition(&task.repair.old) || is_definition(&task.repair.new) {
            return task.renumber_only(draft, "a new major needs a definition of its own");
        }
        task.schema_file(draft, &["x-sunset", "sunset"])
    }
}

fn compile_event<'a>(compiler: &mut JsonCompiler<'a>, root: Doc<'a>) -> SchemaId {
    let schema = compiler.schema(Scoped::new(root));
    forget_metadata(&mut compiler.schemas, schema);
    schema
}

/// The schemas of the headers and the key, where an export has put them.
fn with_envelope<'a>(mut contract: Contract, compiler: &mut JsonCompiler<'a>, root: Doc<'a>) -> Contract {
    let [headers, key] = [HEADERS, KEY_SCHEMA].map(|keyword| {
        let doc = root.get(keyword)?;
        Some(doc.key_at().with(TypeRef::Json(compiler.schema(Scoped::new(root).enter(doc)))))
    });
    (contract.schemas.headers, contract.schemas.key) = (headers.map(|headers| headers.value), key);
    contract
}

fn is_dialect(url: &str) -> bool {
    url.contains("json-schema.org") || url.contains("com.snowplowanalytics.self-desc")
}

/// Generators such as Pydantic write a union or a recursive type with neither `$schema` nor `type` at the root.
fn is_composed(has: impl Fn(&'static str) -> bool) -> bool {
    (has("$defs") || has("definitions")) && ["$ref", "oneOf", "anyOf", "allOf"].into_iter().any(has)
}

/// A root with nothing but `allOf`, `oneOf` or `anyOf` of objects, and words about it.
fn combines_objects(root: Doc<'_>) -> bool {
    let is_object = |part: Doc<'_>| {
        part.text_of("type") == Some("object")
            || part.get("$ref").is_some()
            || part.get("properties").is_some_and(Doc::is_map)
    };
    let is_known =
        |key: &str| asserts(key) || key.starts_with('$') || key.starts_with("x-") || ANNOTATIONS.contains(&key);
    let mut parts = COMBINATORS.into_iter().filter_map(|key| root.get(key)).flat_map(Doc::items);
    parts.any(is_object) && root.members().all(|(key, _)| is_known(key))
}

/// A schema, and more than a collection of definitions.
fn is_event(root: Doc<'_>) -> bool {
    let object = root.text_of("type") == Some("object") && root.get("properties").is_some();
    let defines = root.get("definitions").or(root.get("$defs")).is_some();
    let has_assertion = root.members().any(|(key, _)| asserts(key) && !(defines && key == "type"));
    object
        || combines_objects(root)
        || is_composed(|key| root.get(key).is_some())
        || root.text_of("$schema").is_some_and(is_dialect) && has_assertion
}
