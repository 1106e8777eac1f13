//! Open Data Contract Standard 3: each object that is a topic is an event, and all are if a server is a broker.

mod properties;
mod servers;
mod types;

use std::sync::Arc;

use super::Format;
use super::common::{Glance, Reading, metadata, split_path};
use super::repair::{Attempt, Draft, Task};
use crate::contract::{Contract, FormatInfo, Layout};
use crate::model::{Problem, SourceFile, Version};
use crate::schema::TypeRef;
use crate::syntax::document::Doc;
use crate::words::{regex, same_word};

static FORMAT: FormatInfo = FormatInfo {
    // As in AsyncAPI, events borrow the version of their document.
    layout: Layout::Documents,
    id: "odcs",
    state: "add `{property: {key}, value: ...}` to the object's `customProperties`",
    set_name: None,
    set_version: "set the contract's `version` to {version}",
    add_major: "add a second data contract for {version}",
    set_sunset: "set `status: deprecated`, and add `{property: sunset, value: {date}}` to `customProperties`",
    dual_publish: None,
};

pub struct Odcs;

impl Format for Odcs {
    fn id(&self) -> &'static str {
        FORMAT.id
    }

    fn recognises(&self, glance: &Glance<'_>) -> bool {
        glance.values("kind").any(is_data_contract)
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        let is_own = |root: &Doc<'_>| root.text_of("kind").is_some_and(is_data_contract);
        for file in files {
            // A contract for tables alone is not ours to find fault with.
            if speaks_of_events(file) && Glance::new(file).values("apiVersion").any(is_read_version) {
                for root in reading.claim_events(&[file], |root| is_own(&root) && has_read_version(root)) {
                    let has_broker = servers::brokers(root).next().is_some();
                    for object in root.items_of("schema").filter(|object| has_broker || is_topic(*object)) {
                        let contract = contract(object, reading);
                        reading.describe(root.file, contract);
                    }
                }
            }
            for root in reading.resolver.library.documents(file).into_iter().flatten().filter(is_own) {
                note_what_is_unchecked(root, reading);
            }
        }
    }

    fn repair(&self, task: &Task<'_>, draft: &mut Draft) -> Attempt {
        task.renumber_only(draft, "a new major of a data contract needs its own file and topics")
    }
}

fn is_data_contract(kind: &str) -> bool {
    kind.eq_ignore_ascii_case("DataContract")
}

fn is_read_version(api_version: &str) -> bool {
    api_version.trim_start_matches(['v', 'V']).split('.').next() == Some("3")
}

fn has_read_version(root: Doc<'_>) -> bool {
    root.text_of("apiVersion").is_some_and(is_read_version)
}

fn speaks_of_events(file: &SourceFile) -> bool {
    regex!("(?i-u)topic|kafka|kinesis|pubsub").is_match(&file.text)
}

fn note_what_is_unchecked(root: Doc<'_>, reading: &mut Reading<'_>) {
    let unknown_server = servers::unknown_type(root);
    if !has_read_version(root) {
        if speaks_of_events(root.file) || unknown_server.is_some() {
            let why = "it is a data contract, and only version 3 of that standard is read";
            reading.leave_unchecked(root.at(), why, "write it for `apiVersion: v3.1.0`");
        }
    } else if let (Some(kind), None) = (unknown_server, servers::brokers(root).next()) {
        for object in root.items_of("schema").filter(|object| !is_topic(*object) && !is_stored(*object)) {
            let why = format!("its server has the type `{kind}`, which may or may not be a broker");
            let help = "give the object `physicalType: topic`, or `table` if it is no event";
            reading.leave_unchecked(object.at(), why, help);
        }
    }
}

fn is_stored(object: Doc<'_>) -> bool {
    object.text_of("physicalType").is_some_and(|kind| regex!("(?i-u)(table|view|file)$").is_match(kind))
}

fn is_topic(object: Doc<'_>) -> bool {
    object.text_of("physicalType").is_some_and(|kind| kind.to_ascii_lowercase().ends_with("topic"))
}

fn contract<'a>(object: Doc<'a>, reading: &mut Reading<'a>) -> Result<Contract, Problem> {
    let root = object.root();
    let name = properties::name_of(object)?;
    let mut contract = Contract::new(&name.value, name.at.clone(), object.at(), &FORMAT);
    contract.identity.document = Some(split_path(&root.file.path).0);
    if let Some(version) = root.get("version").and_then(|doc| Some(doc.at().with(Version::parse(doc.text()?)?))) {
        contract.declare_version(version);
    }
    contract.routing.topics.push(object.find(&["physicalName"]).map_or(Ok(name), Doc::located_text)?);
    servers::read(root, &mut contract)?;
    metadata::read_common(&mut contract, &[object, root])?;
    read_custom_properties(&mut contract, object)?;
    contract.schemas.payload = Some(TypeRef::Json(properties::payload(object, &mut reading.types.json)?));
    Ok(contract)
}

/// The standard allows no keys but its own, so these come as `{property, value}`, on the object or the contract.
fn read_custom_properties(contract: &mut Contract, object: Doc<'_>) -> Result<(), Problem> {
    let custom = |key: &str| {
        let mut entries = object.items_of("customProperties").chain(object.root().items_of("customProperties"));
        entries.find(|entry| entry.text_of("property").is_some_and(|name| same_word(name, key)))?.get("value")
    };
    if let Some(date) = custom("sunset") {
        contract.lifecycle.sunset = metadata::sunset(&date.located_text()?.value, &date.at())?;
    }
    if let Some(successors) = custom("replaced_by") {
        contract.lifecycle.replaced_by = metadata::successors_in(successors);
    }
    if let Some(consumers) = custom("consumers") {
        let written = consumers.one_or_many().into_iter().filter_map(Doc::text);
        contract.parties.consumers = written.flat_map(metadata::names).collect();
    }
    if let Some(owner) = custom("owner") {
        contract.parties.owner = Some(owner.located_text()?.value);
    }
    if let Some(key) = custom("key") {
        contract.routing.key = Some(key.located_text()?);
    }
    Ok(())
}
