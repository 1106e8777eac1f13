//! Amazon EventBridge's schemas, in OpenAPI or draft 4: the detail type names the event, and the `detail` is its payload.

use std::sync::Arc;

use super::Format;
use super::common::{Glance, Reading, metadata, split_path};
use super::repair::{Attempt, Draft, Task};
use crate::contract::{Contract, FormatInfo, Layout};
use crate::model::{Problem, SourceFile, Version};
use crate::resolve::Scoped;
use crate::schema::TypeRef;
use crate::syntax::document::Doc;

const DETAIL_TYPE: &str = "x-amazon-events-detail-type";

static FORMAT: FormatInfo = FormatInfo {
    layout: Layout::FilePerVersion,
    id: "eventbridge",
    state: "add `x-{key}` beside `x-amazon-events-detail-type`",
    set_name: None,
    set_version: "set `info.version` to {version}",
    add_major: "add a second schema file, with `info.version` set to {version}",
    set_sunset: "add `deprecated: true` and `x-sunset: {date}` beside `x-amazon-events-detail-type`",
    dual_publish: Some("add `x-dual-publish: [{yaml}]` to the new schema"),
};

/// A draft 4 schema has no `info`.
static DRAFT_4_FORMAT: FormatInfo = FormatInfo {
    set_version: "set `x-version` to {version}",
    add_major: "add a second schema file, with `x-version` set to {version}",
    ..FORMAT
};

pub struct EventBridge;

impl Format for EventBridge {
    fn id(&self) -> &'static str {
        FORMAT.id
    }

    fn recognises(&self, glance: &Glance<'_>) -> bool {
        glance.has(DETAIL_TYPE) || glance.has("openapi") && glance.file.text.contains(DETAIL_TYPE)
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        for root in reading.claim_events(files, |root| !envelopes(root).is_empty()) {
            for (schema, detail_type) in envelopes(root) {
                let contract = contract(schema, detail_type, reading);
                reading.describe(root.file, contract);
            }
        }
    }

    fn repair(&self, task: &Task<'_>, draft: &mut Draft) -> Attempt {
        task.renumber_only(draft, "a new major of an EventBridge event needs its own detail type")
    }
}

/// Each schema of a whole event, with its detail type. In draft 4 it is the root, and in OpenAPI a component.
fn envelopes(root: Doc<'_>) -> Vec<(Doc<'_>, Doc<'_>)> {
    let schemas = root.get("components").and_then(|components| components.get("schemas"));
    let schemas = [root].into_iter().chain(schemas.into_iter().flat_map(Doc::members).map(|(_, schema)| schema));
    schemas.filter_map(|schema| Some((schema, schema.get(DETAIL_TYPE)?))).collect()
}

fn contract<'a>(schema: Doc<'a>, detail_type: Doc<'a>, reading: &mut Reading<'a>) -> Result<Contract, Problem> {
    // A draft 4 file may also state its name and version as any JSON Schema does.
    let draft_4 = Some(schema).filter(|schema| schema.identity() == schema.root().identity());
    let name = draft_4.and_then(|root| root.find(&["x-event-name"])).unwrap_or(detail_type).located_text()?;
    let format = if draft_4.is_some() { &DRAFT_4_FORMAT } else { &FORMAT };
    let mut contract = Contract::new(&name.value, name.at, schema.extent(), format);
    contract.identity.anchor = draft_4.map(|root| root.file.path.clone());
    if let Some(version) = schema.find(&["x-version"]).or_else(|| draft_4?.find(&["version"])) {
        contract.declare_version(metadata::version_in(version)?);
    }
    // EventBridge writes `1.0.0` into every schema that it generates, so the path comes first.
    contract.version_from_path(split_path(&schema.file.path).1);
    let stated = schema.root().get("info").and_then(|info| info.get("version"));
    if let Some(stated) = stated.and_then(|doc| Some(doc.at().with(Version::parse(doc.text()?)?)))
        && (!contract.versioning.is_stated
            || stated.value.same_major(&contract.version) && stated.value >= contract.version)
    {
        contract.declare_version(stated);
    }
    // Rules select events by their source, as consumers elsewhere do by topic.
    if let Some(source) = schema.get("x-amazon-events-source") {
        let source = source.located_text()?;
        contract.identity.origin = Some(Version::split_name(&source.value).0);
        contract.routing.topics.push(source);
    }
    metadata::read_common(&mut contract, &[schema])?;
    let detail = schema.get("properties").and_then(|properties| properties.get("detail"));
    contract.schemas.payload = Some(TypeRef::Json(reading.types.json.schema(Scoped::new(detail.unwrap_or(schema)))));
    Ok(contract)
}
