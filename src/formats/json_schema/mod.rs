//! JSON Schema files as events.

mod definitions;

use std::sync::Arc;

use super::Format;
use super::common::wrapper::Language;
use super::common::{Glance, Reading, metadata, split_path};
use super::repair::{Attempt, Draft, Task};
use crate::contract::{Contract, FormatInfo, Layout, Naming};
use crate::model::{Located, Problem, Scheme, SourceFile, Value, Version};
use crate::resolve::{Scoped, declared_id};
use crate::schema::TypeRef;
use crate::schema::json::{Assertion, Compiler, SchemaId, Schemas, asserts};
use crate::source::file_name;
use crate::syntax::document::Doc;
use crate::syntax::file_type;
use crate::words::same_word;

static FORMAT: FormatInfo = FormatInfo {
    layout: Layout::FilePerVersion,
    id: "json-schema",
    state: "add `\"x-{key}\"` to the schema",
    set_name: Some("add `\"x-event-name\": \"{name}\"` to the schema"),
    set_version: "publish the schema as version {version}",
    add_major: "add a second schema file for {version}",
    set_sunset: "add `\"deprecated\": true` and `\"x-sunset\": \"{date}\"` to the schema",
    dual_publish: Some("add `\"x-dual-publish\": [{json}]` to the new schema"),
};

const COMBINATORS: [&str; 3] = ["allOf", "oneOf", "anyOf"];

const ANNOTATIONS: [&str; 8] =
    ["title", "description", "version", "id", "examples", "example", "deprecated", "discriminator"];

/// With or without `x-`, these say something of the contract, and are compared there.
const METADATA: [&str; 4] = ["self", "event-name", "version", "topic"];

const NAME_PROPERTIES: [&str; 4] = ["subject", "type", "eventType", "event_type"];

pub struct JsonSchema;

impl Format for JsonSchema {
    fn info(&self) -> &'static FormatInfo {
        &FORMAT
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
            || glance.wrapped_language() == Some(Language::JsonSchema)
            || definitions::may_hold_events(glance)
    }

    fn takes_named_file(&self) -> bool {
        true
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        let files: Vec<_> = files.iter().copied().filter(|file| reading.holds_events(file)).collect();
        for wrapped in reading.claim_wrapped(&files, Language::JsonSchema) {
            let contract = reading.resolver.library.first_document(&wrapped.schema).and_then(|root| {
                let schema = compile_event(&mut reading.types.json, root);
                contract(&reading.types.json.schemas, root, schema)
            });
            reading.propose(wrapped.wrapper.file, contract.map(|contract| wrapped.finish(contract)));
        }
        let (mut events, mut with_definitions) = (Vec::new(), Vec::new());
        for file in files {
            if !reading.is_claimed(file) && definitions::may_hold_events(&Glance::new(file)) {
                with_definitions.extend(reading.resolver.library.documents(file).unwrap_or_default());
            }
            let is_named = reading.is_named(file);
            for root in reading.claim(&[file], |root| is_named || is_event(root)) {
                let schema = compile_event(&mut reading.types.json, root);
                reading.propose(file, contract(&reading.types.json.schemas, root, schema));
                events.push(schema);
            }
        }
        definitions::propose(&with_definitions, &events, reading);
    }

    fn repair(&self, task: &Task<'_>, draft: &mut Draft) -> Attempt {
        let is_definition = |contract: &Contract| contract.identity.anchor.as_deref() != Some(contract.path());
        if is_definition(&task.repair.old) || is_definition(&task.repair.new) {
            return match task.repair.keep_old {
                true => Err("a new major needs a definition of its own".to_owned()),
                false => task.renumber(draft),
            };
        }
        task.schema_file(draft, &["x-sunset", "sunset"])
    }
}

fn compile_event<'a>(compiler: &mut Compiler<'a>, root: Doc<'a>) -> SchemaId {
    let schema = compiler.schema(Scoped::new(root));
    forget_metadata(&mut compiler.schemas, schema);
    schema
}

fn forget_metadata(schemas: &mut Schemas, event: SchemaId) {
    let is_metadata = |key: &str| {
        metadata::is_common_key(key) || METADATA.iter().any(|known| same_word(key.trim_start_matches("x-"), known))
    };
    schemas[event].ignored.retain(|(key, _)| !is_metadata(key));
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

fn contract(schemas: &Schemas, root: Doc<'_>, schema: SchemaId) -> Result<Contract, Problem> {
    let snowplow = root.get("self").filter(|own| own.is_map());
    let id_version = declared_id(root).and_then(|id| version_in_id(id, &root.file.path));
    let (mut path_name, path_version) = split_path(&root.file.path);
    // Beside `1.0.0.yaml`, `current.yaml` is a copy of the version that its `$id` names.
    let folder = if id_version.is_some() {
        ["/current", "/latest"].iter().find_map(|name| path_name.strip_suffix(name))
    } else {
        None
    };
    path_name.truncate(folder.map_or(path_name.len(), str::len));
    let name = match (root.find(&["x-event-name"]), snowplow.and_then(|own| own.get("vendor").zip(own.get("name")))) {
        (Some(name), _) => Some(name.located_text()?),
        (_, Some((vendor, name))) => {
            Some(name.at().with(format!("{}.{}", vendor.value().plain(), name.value().plain())))
        }
        _ => dotted_name(schemas, schema),
    };
    let mut contract = match &name {
        Some(name) => Contract::new(&name.value, name.at.clone(), root.at(), &FORMAT),
        None => {
            let first_key = root.members().next().map_or(root, |(_, value)| value);
            Contract::new(&path_name, first_key.key_at(), root.at(), &FORMAT).named_by(Naming::Path)
        }
    };
    let declared = root.find(&["x-version", "version"]).or(snowplow.and_then(|own| own.get("version")));
    declare_versions(&mut contract, schemas, schema, declared)?;
    contract.version_from_path(path_version);

    let id = root.get("$id").or(root.get("id")).zip(id_version).map(|(id, version)| id.at().with(version));
    contract.mention_version(id.filter(|id| !contract.versioning.is_stated || id.value == contract.version));
    read_metadata(&mut contract, root, schema)?;
    contract.identity.anchor = Some(root.file.path.clone());
    Ok(contract)
}

/// In `https://host/v4.2.0/notices/a.json`, of the file `notices/a.json`, the number is a release of the whole repository.
fn version_in_id(id: &str, path: &str) -> Option<Version> {
    let version = |text: &str| split_path(text).1;
    let above = id.strip_suffix(path).and_then(|above| above.strip_suffix('/')).filter(|_| path.contains('/'));
    let release = above.and_then(|above| Version::parse(file_name(above)));
    match release {
        Some(release) if release.scheme == Scheme::Dotted => version(path),
        _ => version(id.rsplit("://").next().unwrap_or(id)),
    }
}

fn dotted_name(schemas: &Schemas, schema: SchemaId) -> Option<Located<String>> {
    let mut constants = NAME_PROPERTIES.into_iter().filter_map(|property| constant(schemas, schema, property));
    constants.find(|name| name.value.contains('.') && !name.value.contains(' '))
}

/// The `x.y.z` that ends a constant type in a nested object, as in CDEvents' `context.type`, if there is just one.
fn nested_version(schemas: &Schemas, schema: SchemaId) -> Option<Located<Version>> {
    let own = schemas.flatten(&[schema]).into_iter().map(|id| &schemas[id]);
    let fields = own.filter(|found| matches!(found.assertion, Assertion::Property(_)));
    let mut versions = fields.filter_map(|field| {
        let name = dotted_name(schemas, field.parts[0])?;
        let version = Version::split_name(&name.value).1?;
        let stem = name.value.strip_suffix(&version.to_string())?;
        let is_numbered = stem.ends_with('.') && version.digits().matches('.').count() >= 2;
        is_numbered.then(|| name.at.with(version))
    });
    let first = versions.next()?;
    versions.all(|other| other.value == first.value).then_some(first)
}

/// That of a constant property, and over it the one that is `declared`. A nested type counts if nothing else does.
fn declare_versions(
    contract: &mut Contract,
    schemas: &Schemas,
    schema: SchemaId,
    declared: Option<Doc<'_>>,
) -> Result<(), Problem> {
    let constant = ["version", "eventVersion", "event_version", "schemaVersion", "schema_version"]
        .into_iter()
        .filter_map(|property| constant(schemas, schema, property))
        .find_map(|constant| Some(constant.at.with(Version::parse(&constant.value)?)));
    for version in constant.into_iter().chain(declared.map(metadata::version_in).transpose()?) {
        contract.declare_version(version);
    }
    if !contract.versioning.is_stated {
        contract.mention_version(nested_version(schemas, schema));
    }
    Ok(())
}

fn read_metadata(contract: &mut Contract, root: Doc<'_>, schema: SchemaId) -> Result<(), Problem> {
    if let Some(topic) = root.find(&["x-topic"]) {
        contract.add_topic(topic.located_text()?);
    }
    metadata::read_common(contract, &[root])?;
    let examples = root.get("examples").into_iter().flat_map(Doc::items).chain(root.get("example"));
    contract.notes.examples = examples.map(|example| example.at().with(example.value())).collect();
    contract.schemas.payload = Some(TypeRef::Json(schema));
    Ok(())
}

/// The only value that a property may have, as it is typed.
fn constant(schemas: &Schemas, schema: SchemaId, property: &str) -> Option<Located<String>> {
    let declarations = schemas.flatten(&[schema]).into_iter().map(|id| &schemas[id]);
    let mut named =
        declarations.filter(|found| matches!(&found.assertion, Assertion::Property(name) if name == property));
    named.find_map(|declaration| {
        schemas.flatten(&declaration.parts).into_iter().find_map(|id| match &schemas[id].assertion {
            Assertion::Enum(values) if values.len() == 1 => {
                let at = &schemas[id].at;
                let typed = at.text().rsplit([':', '[', '-']).next().unwrap_or_default();
                let value = match values.first()? {
                    // An unquoted 1.10 is not 1.1.
                    Value::Number(_) => typed.trim_matches([' ', '\n', ']']).to_owned(),
                    other => other.plain(),
                };
                let start = at.text().rfind(&value).map(|start| at.span.start() + start);
                Some(start.map_or(at.clone(), |start| at.file.at(start..start + value.len())).with(value))
            }
            _ => None,
        })
    })
}
