//! All that the pages show of one version.

use std::sync::Arc;

use indexmap::IndexSet;
use serde::Serialize;

use super::links;
use crate::consumers::{current, heads, successor};
use crate::contract::{Contract, Naming};
use crate::model;
use crate::schema::outline::{Member, Outliner};
use crate::schema::{Encoding, TypeRef};
use crate::words::some_of;

/// One contract. A version that several files describe has one for each.
#[derive(Serialize)]
pub struct ShownVersion {
    #[serde(skip)]
    number: model::Version,
    pub label: String,
    /// How many contracts of the same version come before it.
    pub copy: usize,
    pub status: &'static str,
    /// The label of its major's current version, if that is another. The two have the same consumers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head: Option<String>,
    /// The label of the version that its readers go to next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
    #[serde(skip)]
    pub details: Details,
}

/// What no list shows. The HTML page embeds it apart, so that its first view need not wait for it.
#[derive(Serialize)]
pub struct Details {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sunset: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub successors: Vec<String>,
    pub description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    pub path: String,
    pub line: usize,
    /// What else people know it by: the name as written, and the name of its message or record.
    pub aliases: Vec<String>,
    pub topics: Vec<String>,
    pub facts: Vec<Fact>,
    /// The payload, the headers and the key, as far as it has them.
    pub parts: Vec<ShownSchema>,
    /// As JSON.
    pub examples: Vec<String>,
}

#[derive(Serialize)]
pub struct Fact {
    pub label: &'static str,
    /// What stands between backticks is code.
    pub text: String,
}

#[derive(Serialize)]
pub struct ShownSchema {
    pub title: &'static str,
    pub root: Member,
}

pub const PAYLOAD: &str = "Payload";
/// Every event on a topic repeats them.
const MOST_PARAMETER_VALUES: usize = 100;

pub fn of(
    newest_first: &[Arc<Contract>],
    oldest_first: &[Arc<Contract>],
    outliner: &mut Outliner<'_>,
) -> Vec<ShownVersion> {
    let mut versions = Vec::new();
    for copies in newest_first.chunk_by(|a, b| a.version == b.version) {
        // `v1` and `1.0` are one version, and it needs one label.
        let label = copies[0].version.to_string();
        for (copy, contract) in copies.iter().enumerate() {
            versions.push(ShownVersion {
                number: contract.version.clone(),
                label: label.clone(),
                copy,
                status: contract.lifecycle.status.name(),
                head: None,
                next: None,
                details: details(contract, outliner),
            });
        }
    }
    let (heads, current) = (heads(oldest_first), current(oldest_first));
    for (place, contract) in newest_first.iter().enumerate() {
        let head = heads.get(&contract.version).map(|head| &head.version).filter(|head| **head != contract.version);
        let next = current.and_then(|current| successor(oldest_first, contract, current));
        [versions[place].head, versions[place].next] = [head, next].map(|other| Some(label_of(&versions, other?)));
    }
    versions
}

/// How the pages write a version of this event, which need not have a contract.
pub fn label_of(newest_first: &[ShownVersion], number: &model::Version) -> String {
    let found = newest_first.binary_search_by(|version| number.cmp(&version.number));
    found.map_or_else(|_| number.to_string(), |place| newest_first[place].label.clone())
}

fn details(contract: &Contract, outliner: &mut Outliner<'_>) -> Details {
    let key = contract.schemas.key.as_ref().map(|key| key.value);
    let schemas = [(PAYLOAD, contract.schemas.payload), ("Headers", contract.schemas.headers), ("Key", key)];
    let parts =
        schemas.into_iter().filter_map(|(title, schema)| Some(ShownSchema { title, root: outliner.payload(schema?) }));
    let parts: Vec<ShownSchema> = parts.collect();
    let payload = parts.iter().find(|part| part.title == PAYLOAD);
    let description = match payload {
        Some(payload) if contract.notes.description.is_empty() => outliner.description(&payload.root),
        _ => &contract.notes.description,
    };
    let mut description = description.to_owned();
    links::spell_out(&mut description);
    let topics = contract.known_topics();
    Details {
        sunset: contract.lifecycle.sunset.as_ref().map(|sunset| sunset.value.to_string()),
        successors: contract.lifecycle.replaced_by.iter().map(|name| name.value.clone()).collect(),
        description,
        owner: contract.parties.owner.clone(),
        path: contract.path().to_owned(),
        line: contract.at.line(),
        parts,
        aliases: aliases(contract, outliner),
        topics: topics.into_iter().cloned().collect(),
        facts: facts(contract),
        examples: contract.notes.examples.iter().map(|example| example.value.to_string()).collect(),
    }
}

fn aliases(contract: &Contract, outliner: &Outliner<'_>) -> Vec<String> {
    let written = (contract.identity.naming != Naming::Path).then_some(contract.identity.written_name.as_str());
    let of_type = contract.schemas.payload.and_then(|payload| outliner.type_name(payload));
    let names: IndexSet<&str> = [written, of_type].into_iter().flatten().collect();
    names.into_iter().filter(|name| *name != contract.name).map(str::to_owned).collect()
}

fn facts(contract: &Contract) -> Vec<Fact> {
    let mut facts = Vec::new();
    let mut state = |label, text: String| facts.push(Fact { label, text });
    if let Some(key) = &contract.routing.key {
        state("Key", format!("`{}`", key.value));
    }
    if let Some(partitions) = &contract.routing.partitions {
        state("Partitions", partitions.value.to_string());
    }
    for parameter in &contract.routing.topic_parameters {
        let values = some_of(parameter.values.value.iter().map(|value| format!("`{value}`")), MOST_PARAMETER_VALUES);
        state("Topic parameter", format!("`{}` is one of {values}", parameter.name));
    }
    match (&contract.routing.media_type, contract.schemas.payload.map(TypeRef::encoding)) {
        (Some(media_type), _) => state("Content type", format!("`{}`", media_type.value)),
        (None, Some(Encoding::Json)) => state("Encoding", "JSON".to_owned()),
        (None, Some(Encoding::Protobuf)) => state("Encoding", "Protobuf".to_owned()),
        (None, Some(Encoding::Avro)) => state("Encoding", "Avro".to_owned()),
        (None, None) => {}
    }
    for setting in &contract.routing.delivery.settings {
        let topic = setting.topic.as_ref().map(|topic| format!(" on `{topic}`")).unwrap_or_default();
        state("Delivery", format!("`{}` is `{}`{topic}", setting.name, setting.value.value));
    }
    for old in &contract.lifecycle.dual_publish {
        let until = old.sunset.as_ref().map(|sunset| format!(" until {}", sunset.value)).unwrap_or_default();
        state("Also published as", format!("{}{until}", old.version));
    }
    for row in &contract.notes.data_classes {
        let excluded = if row.excluded { ", and is left out of the event" } else { "" };
        state("Data class", format!("`{}` is {}{excluded}", row.field, row.class));
    }
    if let Some(origin) = &contract.notes.read_from {
        state("Pieced together from", origin.clone());
    }
    if contract.schemas.is_unread {
        state("Not read", "Its fields could not be read, so they are neither shown nor compared.".to_owned());
    }
    facts
}
