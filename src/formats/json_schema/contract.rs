//! Where a JSON Schema states its event's name, version and topic.

use crate::contract::{Contract, FormatInfo, Layout, Naming, Sign, Weight};
use crate::formats::common::{metadata, signs, split_path};
use crate::model::{Located, Problem, Scheme, Value, Version};
use crate::resolve::declared_id;
use crate::schema::TypeRef;
use crate::schema::json::{Assertion, SchemaId, Schemas};
use crate::source::file_name;
use crate::syntax::document::Doc;
use crate::words::same_word;

pub(super) static FORMAT: FormatInfo = FormatInfo {
    layout: Layout::FilePerVersion,
    id: "json-schema",
    state: "add `\"x-{key}\"` to the schema",
    set_name: Some("add `\"x-event-name\": \"{name}\"` to the schema"),
    set_version: "publish the schema as version {version}",
    add_major: "add a second schema file for {version}",
    set_sunset: "add `\"deprecated\": true` and `\"x-sunset\": \"{date}\"` to the schema",
    dual_publish: Some("add `\"x-dual-publish\": [{json}]` to the new schema"),
};

/// With or without `x-`, these say something of the contract, and are compared there.
const METADATA: [&str; 6] = ["self", "event-name", "version", "topic", "evcompat-headers", "evcompat-key"];

const NAME_PROPERTIES: [&str; 4] = ["subject", "type", "eventType", "event_type"];

const VERSION_PROPERTIES: [&str; 5] = ["version", "eventVersion", "event_version", "schemaVersion", "schema_version"];

pub(super) fn contract(schemas: &Schemas, root: Doc<'_>, schema: SchemaId) -> Result<Contract, Problem> {
    let snowplow = root.get("self").filter(|own| own.is_map());
    let id_version = declared_id(root).and_then(|id| version_in_id(id, &root.file.path));
    let (mut path_name, path_version) = split_path(&root.file.path);
    // Beside `1.0.0.yaml`, `current.yaml` is a copy of the version that its `$id` names.
    let folder = ["/current", "/latest"].iter().find_map(|name| path_name.strip_suffix(name));
    path_name.truncate(folder.filter(|_| id_version.is_some()).map_or(path_name.len(), str::len));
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
    if name.is_none() {
        contract.signs = signs_in(root);
    }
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

/// What the schema calls itself, besides its path.
fn signs_in(root: Doc<'_>) -> Vec<Sign> {
    let last_part = |key: &str| Some((root.get(key)?, file_name(root.text_of(key)?)));
    let own = [
        ("its title", root.get("title").zip(root.text_of("title"))),
        ("its type", last_part("$ref")),
        ("its `$id`", last_part("$id")),
    ];
    let own = own.into_iter().filter(|(_, found)| found.is_some_and(|(_, name)| name != file_name(&root.file.path)));
    let named =
        own.filter_map(|(label, found)| found.and_then(|(doc, name)| Some(signs::of_name(label, name)?.at(doc.at()))));
    // Only a file that people write by hand points at its own schema like that.
    let pointer = root.get("properties").and_then(|properties| properties.get("$schema"));
    let is_file_format = |pointer: Doc<'_>| {
        Sign::new(Weight::Against, "its documents name their schema, as files do").at(pointer.key_at())
    };
    let described = root.get("description").zip(root.text_of("description"));
    let described = described.and_then(|(doc, text)| Some(signs::of_description(text)?.at(doc.at())));
    named.take(1).chain(described).chain(pointer.map(is_file_format)).collect()
}

pub(super) fn dotted_name(schemas: &Schemas, schema: SchemaId) -> Option<Located<String>> {
    constants(schemas, schema, &NAME_PROPERTIES).find(|name| name.value.contains('.') && !name.value.contains(' '))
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
pub(super) fn declare_versions(
    contract: &mut Contract,
    schemas: &Schemas,
    schema: SchemaId,
    declared: Option<Doc<'_>>,
) -> Result<(), Problem> {
    let constant = constants(schemas, schema, &VERSION_PROPERTIES)
        .find_map(|constant| Some(constant.at.with(Version::parse(&constant.value)?)));
    for version in constant.into_iter().chain(declared.map(metadata::version_in).transpose()?) {
        contract.declare_version(version);
    }
    if !contract.versioning.is_stated {
        contract.mention_version(nested_version(schemas, schema));
    }
    Ok(())
}

pub(super) fn read_metadata(contract: &mut Contract, root: Doc<'_>, schema: SchemaId) -> Result<(), Problem> {
    if let Some(topic) = root.find(&["x-topic"]) {
        contract.add_topics(topic.one_or_many().into_iter().map(Doc::located_text).collect::<Result<Vec<_>, _>>()?);
    }
    metadata::read_common(contract, &[root])?;
    let examples = root.get("examples").into_iter().flat_map(Doc::items).chain(root.get("example"));
    contract.notes.examples = examples.map(|example| example.at().with(example.value())).collect();
    contract.schemas.payload = Some(TypeRef::Json(schema));
    Ok(())
}

pub(super) fn forget_metadata(schemas: &mut Schemas, event: SchemaId) {
    let is_metadata = |key: &str| {
        metadata::is_common_key(key) || METADATA.iter().any(|known| same_word(key.trim_start_matches("x-"), known))
    };
    schemas[event].ignored.retain(|(key, _)| !is_metadata(key));
}

/// The only value that each of these properties may have, as it is typed.
pub fn constants(schemas: &Schemas, schema: SchemaId, properties: &[&str]) -> impl Iterator<Item = Located<String>> {
    let declarations = schemas.flatten(&[schema]);
    properties.iter().filter_map(move |property| constant(schemas, &declarations, property))
}

fn constant(schemas: &Schemas, declarations: &[SchemaId], property: &str) -> Option<Located<String>> {
    let declarations = declarations.iter().map(|id| &schemas[*id]);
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
