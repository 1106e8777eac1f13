//! The contract of an Avro schema, whether that is written in JSON or in IDL.

use crate::contract::{Contract, FormatInfo, Layout, Naming};
use crate::formats::common::{Reading, metadata, split_path};
use crate::model::{Problem, Version};
use crate::schema::TypeRef;
use crate::schema::avro::{TypeId, Types};
use crate::syntax::document::Doc;

pub(super) static FORMAT: FormatInfo = FormatInfo {
    layout: Layout::FilePerVersion,
    id: "avro",
    state: "add `\"{key}\"` to the record",
    set_name: None,
    set_version: "publish the schema as version {version}",
    add_major: "add a second schema file for {version}",
    set_sunset: "add `\"deprecated\": true` and `\"sunset\": \"{date}\"` to the record",
    dual_publish: Some("add `\"dual_publish\": [{json}]` to the new record"),
};

/// A file that is a list of named types holds each of them.
pub(super) fn listed_contracts<'a>(
    root: Doc<'a>,
    reading: &mut Reading<'a>,
    format: &'static FormatInfo,
) -> Result<Vec<Contract>, Problem> {
    let id = reading.types.avro.schema(root)?;
    // It is compiled all the same, since other files may use its named types.
    if !reading.holds_events(root.file) {
        return Ok(Vec::new());
    }
    let types = &reading.types.avro.types;
    let listed: Vec<_> = root.items().zip(types.branches(id)).filter(|(doc, _)| doc.get("name").is_some()).collect();
    let schemas = if listed.is_empty() { vec![(root, id)] } else { listed };
    schemas.into_iter().map(|(doc, id)| contract(types, doc, id, format)).collect()
}

pub(super) fn contract(
    types: &Types,
    doc: Doc<'_>,
    id: TypeId,
    format: &'static FormatInfo,
) -> Result<Contract, Problem> {
    let (path_name, path_version) = split_path(&doc.file.path);
    let mut contract = match (&types[id].name, doc.get("name")) {
        (Some(name), Some(written)) => {
            let is_full = written.text() == Some(&name.full);
            let place = if is_full { written } else { doc.get("namespace").unwrap_or(written) };
            let mut contract = Contract::new(&name.full, place.at(), doc.at(), format);
            if let (stem, Some(suffix)) = Version::split_suffix(&contract.name.clone()) {
                stem.clone_into(&mut contract.name);
                contract.versioning.marks.clear();
                contract.declare_version(written.at().with(suffix));
            }
            Contract { at: written.at(), ..contract }.named_by(Naming::TypeName).anchored_at(&name.full)
        }
        _ => Contract::new(&path_name, doc.at(), doc.at(), format).named_by(Naming::Path),
    };
    if let Some(version) = doc.find(&["version", "x-version"]) {
        contract.declare_version(metadata::version_in(version)?);
    }
    contract.version_from_path(path_version);
    if let Some(topic) = doc.find(&["topic", "x-topic"]) {
        contract.add_topic(topic.located_text()?);
    }
    metadata::read_common(&mut contract, &[doc])?;
    contract.schemas.payload = Some(TypeRef::Avro(id));
    Ok(contract)
}
