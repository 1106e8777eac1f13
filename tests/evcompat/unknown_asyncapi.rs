//! Adding, changing or dropping a key that the AsyncAPI or EventCatalog reader does not know is never "no changes".

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Folder, items, text};

const PAIRS: u64 = 150;
const PROTOCOLS: [&str; 6] = ["kafka", "amqp", "mqtt", "pulsar", "sqs", "pigeon"];

/// A document with one event, and the pointers to its objects that may have more keys.
struct Sample {
    document: Value,
    objects: &'static [&'static str],
}

fn version_2(name: &str) -> Sample {
    let message =
        json!({"name": name, "payload": {"type": "object"}, "traits": [{"$ref": "#/components/messageTraits/t"}]});
    let document = json!({
        "asyncapi": "2.6.0",
        "channels": {"a.{p}": {"parameters": {"p": {}}, "subscribe": {"message": message, "traits": [{}]}}},
        "components": {"messageTraits": {"t": {}}},
    });
    let objects = &[
        "/channels/a.{p}",
        "/channels/a.{p}/parameters/p",
        "/channels/a.{p}/subscribe",
        "/channels/a.{p}/subscribe/traits/0",
        "/channels/a.{p}/subscribe/message",
        "/components/messageTraits/t",
    ];
    Sample { document, objects }
}

fn version_3(name: &str) -> Sample {
    let message = json!({"name": name, "payload": {"type": "object"}, "traits": [{}, {}]});
    let channel = json!({"$ref": "#/channels/a"});
    let document = json!({
        "asyncapi": "3.0.0",
        "servers": {"s": {"protocol": "kafka"}},
        "channels": {"a": {"address": "a.{p}", "parameters": {"p": {}}, "messages": {"m": message}}},
        "operations": {
            "out": {"action": "send", "channel": channel, "traits": [{}]},
            "in": {"action": "receive", "channel": channel},
        },
    });
    let objects = &[
        "/servers/s",
        "/channels/a",
        "/channels/a/parameters/p",
        "/channels/a/messages/m",
        "/channels/a/messages/m/traits/0",
        "/channels/a/messages/m/traits/1",
        "/operations/out",
        "/operations/out/traits/0",
        "/operations/in",
    ];
    Sample { document, objects }
}

/// Its members are the front matter of the pages at those paths.
fn catalog(name: &str) -> Sample {
    let document = json!({
        "events": {"id": name, "version": "1.0.0", "channels": [{"id": name}], "operation": {}},
        "channels": {"id": name, "version": "1.0.0", "address": "a"},
    });
    Sample { document, objects: &["/events", "/events/channels/0", "/events/operation", "/channels"] }
}

fn word(random: &mut Rng) -> String {
    format!("q{}", random.u32(..))
}

fn value(random: &mut Rng) -> Value {
    match random.u8(..4) {
        0 => json!(word(random)),
        1 => json!(random.u32(..)),
        2 => json!([word(random)]),
        _ => json!({word(random): value(random)}),
    }
}

/// The document before and after an unknown key is added, changed or dropped.
fn pair(sample: &Sample, random: &mut Rng) -> [Value; 2] {
    let object = sample.objects[random.usize(..sample.objects.len())];
    let keys = match random.u8(..3) {
        0 => vec![word(random)],
        1 => vec![format!("x-{}", word(random))],
        _ => vec!["bindings".to_owned(), PROTOCOLS[random.usize(..PROTOCOLS.len())].to_owned(), word(random)],
    };
    let with = |value: Value| {
        let mut document = sample.document.clone();
        *keys.iter().fold(document.pointer_mut(object).unwrap(), |map, key| &mut map[key]) = value;
        document
    };
    match random.u8(..3) {
        0 => [sample.document.clone(), with(value(random))],
        1 => [with(value(random)), sample.document.clone()],
        _ => [with(value(random)), with(value(random))],
    }
}

fn assert_every_edit_shows(sample: fn(&str) -> Sample, write: fn(&Folder, &str, &Value)) {
    let folder = Folder::new();
    let mut pairs = Vec::new();
    for seed in 0..PAIRS {
        let name = format!("event{seed}x");
        let [old, new] = pair(&sample(&name), &mut Rng::with_seed(seed));
        write(&folder, &format!("old/{name}"), &old);
        write(&folder, &format!("new/{name}"), &new);
        pairs.push((name, old, new));
    }
    let report = folder.run("diff --no-index old new --format json").json();
    let changed: BTreeSet<&str> = items(&report["events"]).map(|event| text(&event["name"])).collect();
    for (name, old, new) in &pairs {
        assert!(changed.contains(name.as_str()), "{old}\n{new}");
    }
    assert_eq!(folder.run("diff --no-index new new --format json").json()["level"], "none");
}

fn write_document(folder: &Folder, path: &str, document: &Value) {
    folder.write(&format!("{path}/asyncapi.json"), document.to_string());
}

#[test]
fn in_asyncapi_2() {
    assert_every_edit_shows(version_2, write_document);
}

#[test]
fn in_asyncapi_3() {
    assert_every_edit_shows(version_3, write_document);
}

#[test]
fn in_eventcatalog() {
    assert_every_edit_shows(catalog, |folder, path, pages| {
        for (collection, matter) in pages.as_object().unwrap() {
            folder.write(&format!("{path}/{collection}/page/index.md"), format!("---\n{matter}\n---\n"));
        }
    });
}
