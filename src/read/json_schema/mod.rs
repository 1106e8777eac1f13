//! JSON Schema files as events.

mod compile;
mod keywords;

pub use compile::Compilation;
pub use keywords::asserts;

use super::reference::{Scoped, declared_id};
use super::{Reading, metadata, split_path};
use crate::contract::{Contract, Format, Naming, Syntax};
use crate::model::{Located, Problem, Value, Version};
use crate::schema::Payload;
use crate::schema::json::{Assertion, SchemaId};
use crate::syntax::document::Doc;

static SYNTAX: Syntax = Syntax {
    format: Format::JsonSchema,
    id: "json-schema",
    state: "add `\"x-{key}\"` to the schema",
    set_version: "publish the schema as version {version}",
    add_major: "add a schema file for {version} beside it",
    set_sunset: "add `\"deprecated\": true` and `\"x-sunset\": \"{date}\"` to the schema",
    dual_publish: Some(
        "add `\"x-dual-publish\": [{\"version\": \"{version}\", \"sunset\": \"{date}\"}]` to the new schema",
    ),
};

pub fn is_dialect(url: &str) -> bool {
    url.contains("json-schema.org") || url.contains("com.snowplowanalytics.self-desc")
}

/// Whether the node says anything that JSON Schema knows, or nothing at all.
pub fn has_keywords(doc: Doc<'_>) -> bool {
    let known = |key| keywords::asserts(key) || ["$schema", "description", "title"].contains(&key);
    doc.boolean().is_some()
        || doc.is_map() && (doc.members().next().is_none() || doc.members().any(|(key, _)| known(key)))
}

/// Generators such as Pydantic write a union or a recursive type with neither `$schema` nor `type` at the root.
pub fn is_composed(has: impl Fn(&'static str) -> bool) -> bool {
    (has("$defs") || has("definitions")) && ["$ref", "oneOf", "anyOf", "allOf"].into_iter().any(has)
}

/// A schema, and more than a collection of definitions.
pub fn is_event(root: Doc<'_>) -> bool {
    let object = root.text_of("type") == Some("object") && root.get("properties").is_some();
    let defines = root.get("definitions").or(root.get("$defs")).is_some();
    let asserts = root.members().any(|(key, _)| keywords::asserts(key) && !(defines && key == "type"));
    object || is_composed(|key| root.get(key).is_some()) || root.text_of("$schema").is_some_and(is_dialect) && asserts
}

impl<'a> Reading<'a> {
    pub(super) fn read_json_schema(&mut self, root: Doc<'a>) -> Result<(), Problem> {
        let schema = self.json_schema(Scoped::new(root));
        let snowplow = root.get("self").filter(|own| own.is_map());
        let id_version = declared_id(root).and_then(|id| split_path(id.rsplit("://").next().unwrap_or(id)).1);
        let (mut path_name, path_version) = split_path(&root.file.path);
        // Beside `1.0.0.yaml`, `current.yaml` is a copy of the version that its `$id` names.
        let folder = ["/current", "/latest"]
            .iter()
            .find_map(|name| path_name.strip_suffix(name))
            .filter(|_| id_version.is_some());
        path_name.truncate(folder.map_or(path_name.len(), str::len));
        let name = match (root.find(&["x-event-name"]), snowplow.and_then(|own| own.get("vendor").zip(own.get("name"))))
        {
            (Some(name), _) => Some(name.located_text()?),
            (_, Some((vendor, name))) => {
                Some(name.at().with(format!("{}.{}", vendor.value().plain(), name.value().plain())))
            }
            _ => ["subject", "type", "eventType", "event_type"].into_iter().find_map(|property| {
                self.constant(schema, property).filter(|name| name.value.contains('.') && !name.value.contains(' '))
            }),
        };
        let mut contract = match &name {
            Some(name) => Contract::new(&name.value, name.at.clone(), root.at(), &SYNTAX),
            None => {
                let first_key = root.members().next().map_or(root, |(_, value)| value);
                Contract { naming: Naming::Path, ..Contract::new(&path_name, first_key.key_at(), root.at(), &SYNTAX) }
            }
        };
        let constant = ["version", "eventVersion", "event_version", "schemaVersion", "schema_version"]
            .into_iter()
            .filter_map(|property| self.constant(schema, property))
            .find_map(|constant| Some(constant.at.with(Version::parse(&constant.value)?)));
        let declared = root.find(&["x-version", "version"]).or(snowplow.and_then(|own| own.get("version")));
        for version in constant.into_iter().chain(declared.map(metadata::version_in).transpose()?) {
            contract.declare_version(version);
        }
        contract.version_from_path(path_version);

        let id = root.get("$id").or(root.get("id")).zip(id_version).map(|(id, version)| id.at().with(version));
        contract.mention_version(id.filter(|id| !contract.versioned || id.value == contract.version));
        if let Some(topic) = root.find(&["x-topic"]) {
            contract.add_topic(topic.located_text()?);
        }
        metadata::read_common(&mut contract, &[root])?;
        let examples = root.get("examples").into_iter().flat_map(Doc::items).chain(root.get("example"));
        contract.examples = examples.map(|example| example.at().with(example.value())).collect();
        contract.anchor = Some(root.file.path.clone());
        contract.payload = Some(Payload::Json(schema));
        self.standalone.push(contract);
        Ok(())
    }

    /// The only value that a property may have, as it is typed.
    fn constant(&self, schema: SchemaId, property: &str) -> Option<Located<String>> {
        let schemas = &self.inventory.types.json;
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
}
