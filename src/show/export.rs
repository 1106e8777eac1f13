//! A JSON-encoded contract as a JSON Schema file that evcompat reads as the same event.

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use super::lookup::Found;
use super::view::topics;
use crate::consumers::{Basis, EventParties, Roster};
use crate::contract::{Contract, MessageKind, Status};
use crate::error::{Error, Result};
use crate::model::Version;
use crate::report::escape;
use crate::schema::json::{Exporter, HEADERS, KEY_SCHEMA};
use crate::words::{same_word, some_of};

const DIALECT: &str = "https://json-schema.org/draft/2020-12/schema";
const MOST_PATHS: usize = 8;

pub struct Export {
    pub text: String,
    /// What the schema does not say as the contract does.
    pub losses: Vec<String>,
}

pub fn json_schema(found: &[Found<'_>], roster: &Roster<'_>) -> Result<Export> {
    let [found] = found else {
        let places = found.iter().map(|own| format!("{} in {}", own.shown.name, own.shown.at.file.shown_path()));
        let message = format!("a schema holds one event, and this means several: {}", some_of(places, 10));
        return Err(Error::new(message).help("pick one by its name, or with `--file PATH`"));
    };
    let (contract, schemas) = (&*found.shown, &found.shown.schemas);
    let payload = match schemas.payload {
        _ if schemas.is_unread => return Err(Error::new(format!("the fields of {} could not be read", contract.name))),
        Some(binary) if binary.is_binary() => {
            let encoding = binary.encoding().name();
            let message = format!("{} is encoded in {encoding}, which a JSON Schema cannot describe", contract.name);
            return Err(Error::new(message).help("`--format json` lists its fields"));
        }
        payload => payload.and_then(|payload| payload.json()),
    };
    let beside =
        [(HEADERS, "headers", schemas.headers), (KEY_SCHEMA, "key", schemas.key.as_ref().map(|key| key.value))];
    let beside =
        Vec::from_iter(beside.into_iter().filter_map(|(keyword, path, id)| Some((keyword, path, id?.json()?))));
    let others = Vec::from_iter(beside.iter().map(|(.., id)| *id));
    let mut exporter = Exporter::new(&found.repository.snapshot.inventory.types.json, payload, &others);

    let mut document = metadata(contract, &roster.parties(found.repository.peer, &found.versions));
    for (keyword, value) in exporter.root() {
        document.entry(keyword).or_insert(value);
    }
    if !contract.notes.examples.is_empty() {
        let examples = contract.notes.examples.iter().map(|example| exporter.value(&example.value, ""));
        document.insert("examples".to_owned(), examples.collect());
    }
    document.extend(beside.into_iter().map(|(keyword, path, id)| (keyword.to_owned(), exporter.other(id, path))));
    let (definitions, losses) = exporter.finish();
    if !definitions.is_empty() {
        document.insert("$defs".to_owned(), definitions.into());
    }
    let in_fields = losses.into_iter().map(|(what, paths)| {
        let shown = |path: String| if path.is_empty() { "the payload".to_owned() } else { format!("`{path}`") };
        format!("{what}: {}", some_of(paths.into_iter().map(shown), MOST_PATHS))
    });
    Ok(Export { text: escape::json(&document), losses: in_fields.chain(unstated(contract)).collect() })
}

fn metadata(contract: &Contract, parties: &EventParties) -> Map<String, Value> {
    let lifecycle = &contract.lifecycle;
    let publishers = parties.publishers.iter().filter(|own| own.is_on(&contract.version));
    let publishers = publishers.filter(|own| own.evidence.basis == Basis::Contract).map(|own| own.service.as_str());
    // The contract's own list stays as it is, since `diff` warns of a name that leaves it.
    let mut consumers = IndexSet::<&str>::from_iter(contract.parties.consumers.iter().map(String::as_str));
    for reader in parties.declared.iter().filter(|own| own.is_on(&contract.version)) {
        if !consumers.iter().any(|listed| same_word(listed, &reader.service)) {
            consumers.insert(&reader.service);
        }
    }
    let dual_publish = lifecycle.dual_publish.iter().map(|old| {
        let sunset = old.sunset.as_ref().map(|sunset| sunset.value.to_string());
        let mut entry = json!({"version": old.version.to_string()});
        sunset.into_iter().for_each(|date| entry["sunset"] = date.into());
        old.consumers.iter().for_each(|names| entry["consumers"] = json!(names));
        entry
    });
    let one_or_many = |all: Vec<&str>| match all[..] {
        [] => Value::Null,
        [only] => only.into(),
        _ => all.into(),
    };
    let states_consumers = contract.parties.states_consumers || !consumers.is_empty();
    let entries = [
        ("$schema", json!(DIALECT)),
        ("x-event-name", json!(written_name(contract))),
        ("x-version", json!(contract.version.to_string())),
        ("x-topic", one_or_many(topics(contract))),
        ("x-key", json!(contract.routing.key.as_ref().map(|key| &key.value))),
        ("x-owner", json!(contract.parties.owner)),
        ("x-producer", one_or_many(publishers.collect())),
        ("x-consumers", json!(states_consumers.then(|| Vec::from_iter(consumers)))),
        ("x-status", json!((lifecycle.status != Status::Active).then(|| lifecycle.status.name()))),
        ("x-sunset", json!(lifecycle.sunset.as_ref().map(|sunset| sunset.value.to_string()))),
        ("x-replaced-by", one_or_many(lifecycle.replaced_by.iter().map(|name| name.value.as_str()).collect())),
        ("x-dual-publish", json!((!lifecycle.dual_publish.is_empty()).then(|| Vec::from_iter(dual_publish)))),
        ("description", json!(Some(&contract.notes.description).filter(|text| !text.is_empty()))),
    ];
    entries.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.to_owned(), value)).collect()
}

/// With its `.vN`, where that is part of the name, since the name may be the subject that it is published under.
fn written_name(contract: &Contract) -> &str {
    let written = &contract.identity.written_name;
    if Version::split_name(written).0 == contract.name { written } else { &contract.name }
}

fn unstated(contract: &Contract) -> impl Iterator<Item = String> {
    let (routing, schemas) = (&contract.routing, &contract.schemas);
    let left_out = [
        ("that it is a command", contract.kind == MessageKind::Command),
        ("the source or subject that it is registered under", contract.identity.origin.is_some()),
        ("its content type", routing.media_type.is_some()),
        ("its number of partitions", routing.partitions.is_some()),
        ("the values of its topic's parameters", !routing.topic_parameters.is_empty()),
        ("its delivery settings", !routing.delivery.settings.is_empty()),
        ("the operations that send it", routing.delivery.sent_at.is_some()),
        ("its data classes", !contract.notes.data_classes.is_empty()),
        ("the schema of its headers or key, which is not JSON", schemas.roots().any(|root| root.is_binary())),
    ];
    let left_out = some_of(left_out.into_iter().filter(|(_, is_there)| *is_there).map(|(what, _)| what), usize::MAX);
    let remarks = [
        (!left_out.is_empty()).then(|| format!("a JSON Schema cannot state {left_out}")),
        schemas.headers.map(|_| format!("its headers are under `{HEADERS}`, which only evcompat reads")),
        schemas.payload.is_none().then(|| "the contract describes no payload, so any object passes".to_owned()),
        contract.is_informal().then(|| "an informal contract may not list every field".to_owned()),
    ];
    remarks.into_iter().flatten()
}
