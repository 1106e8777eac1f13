//! `show --format json-schema`: a real validator takes the export, and `diff` finds no break between it and its contract.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::support::{Folder, Run, files_in, isolated, items, program, project, text};

const CATALOG: &str = r#"
events:
  - name: ferry.docked
    version: "2.0"
    topic: [ferries, harbour]
    key: ferryId
    producer: harbour
    consumers: [tolls]
    dual_publish: [{version: "1.0", sunset: 2030-06-01}]
    headers: {traceId: string}
    payload:
      ferryId: uuid
      fare: Money
      cars: {type: int, minimum: 0}
      pier: {type: string, enum: [north, south], required: false}
      crew: "string[]"
      fax: {type: string, required: false, deprecated: true, sunset: 2030-03-01}
"#;

const JAVA: &str = r#"package ferries;

import com.example.money.Amount;
import com.example.paging.Page;
import java.time.Instant;
import java.util.*;

/** @event ferry.boarded */
public record Boarded(Instant at, Amount fare, Page<Stop> stops, Stop first, Map<String, Integer> load, Deck deck) {}

record Stop(String name, Optional<Stop> next) {}

enum Deck { UPPER, LOWER }
"#;

fn schema_of(folder: &Folder, event: &str) -> Run {
    folder.run(&format!("show {event} --format json-schema"))
}

/// Replaces all contracts by their exports, and gives how many those are.
fn round_trip(label: &str, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> usize {
    let folder = Folder::new();
    files.into_iter().for_each(|(path, content)| folder.write(&format!("old/{path}"), content));
    let mut exported = BTreeSet::new();
    let listed = folder.run("-C old list --format json").exits(0).json();
    let versions = items(&listed["events"]).flat_map(|event| items(&event["versions"]).map(move |own| (event, own)));
    for (number, (event, version)) in versions.enumerate() {
        let mut show = isolated(program(), &folder.path().join("old"));
        show.args(["show", text(&event["name"]), "--format=json-schema"]);
        let run = Run::of(show.args(["--version", text(&version["version"]), "--file", text(&version["file"])]));
        if run.has("which a JSON Schema cannot describe") {
            continue;
        }
        let run = run.exits(0);
        jsonschema::draft202012::new(&run.json()).unwrap_or_else(|error| panic!("{label}: {error}\n{}", run.out));
        folder.write(&format!("new/{number}.json"), run.out);
        exported.insert(text(&event["name"]));
    }
    let report = folder.run("diff --no-index old new --format json").json();
    for event in items(&report["events"]).filter(|event| exported.contains(text(&event["name"]))) {
        let graver = Vec::from_iter(items(&event["changes"]).filter(|change| change["level"] != "patch"));
        assert!(graver.is_empty(), "{label}: {graver:#?}");
    }
    exported.len()
}

#[test]
fn the_sample_of_each_format_is_the_same_event_as_its_export() {
    assert_eq!(round_trip("formats", files_in(&project("testdata/formats"))), 8);
    assert!(round_trip("services", files_in(&project("examples/services"))) > 0);
    assert_eq!(round_trip("registry", files_in(&project("testdata/registry"))), 4);
}

#[test]
fn the_types_and_pages_of_the_scenarios_are_the_same_events_as_their_exports() {
    #[derive(serde::Deserialize)]
    struct Suite {
        files: BTreeMap<String, String>,
    }
    let languages = ["csharp", "go", "jvm", "python", "rust", "typescript"].map(|name| format!("code-{name}"));
    let others = ["catalog", "documents", "informal-lost-names", "json-schema", "markdown", "odcs"];
    for name in languages.iter().map(String::as_str).chain(others) {
        let suite = std::fs::read_to_string(project(&format!("testdata/scenarios/{name}.toml"))).unwrap();
        let files = toml::from_str::<Suite>(&suite).unwrap().files;
        assert!(round_trip(name, files.into_iter().map(|(path, content)| (path, content.into()))) > 0, "{name}");
    }
}

#[test]
fn what_json_schema_has_no_word_for_is_kept_and_said() {
    let files = [("events.yaml", CATALOG), ("Boarded.java", JAVA)];
    assert_eq!(round_trip("ferries", files.map(|(path, content)| (path.to_owned(), content.into()))), 2);
    let folder = Folder::repository(files);
    let docked = schema_of(&folder, "ferry.docked").exits(0);
    assert!(
        docked.err.contains("which no validator checks: `fare`") && docked.err.contains("its headers"),
        "{}",
        docked.err
    );
    let boarded = schema_of(&folder, "ferry.boarded").exits(0);
    assert!(
        boarded.err.contains("cannot tell what is sent, so no validator checks it: `fare`, `stops`"),
        "{}",
        boarded.err
    );
}

#[test]
fn an_export_goes_on_guarding_what_only_evcompat_reads() {
    let export = schema_of(&Folder::repository([("events.yaml", CATALOG)]), "ferry.docked").exits(0).out;
    for (old, new) in [("\"money\"", "\"cents\""), ("traceId", "spanId"), ("\"ferries\",", "")] {
        let folder = Folder::repository([("docked.json", &export)]);
        folder.edit("docked.json", old, new);
        folder.run("diff main").exits(1).says("major-bump-required");
    }
}

#[test]
fn an_export_has_the_events_name_version_topics_and_consumers_and_judges_payloads() {
    let consumer = "[[consumes]]\nservice = 'signboard'\nevent = 'ferry.docked'\nversion = 'v2'\n";
    let folder = Folder::repository([("events.yaml", CATALOG), ("evcompat.toml", consumer)]);
    let schema = schema_of(&folder, "ferry.docked").exits(0).json();
    let stated = ["x-event-name", "x-version", "x-topic", "x-consumers"].map(|key| schema[key].clone());
    assert_eq!(json!(stated), json!(["ferry.docked", "2.0", ["ferries", "harbour"], ["tolls", "signboard"]]));
    let validator = jsonschema::draft202012::new(&schema).unwrap();
    let sound = json!({"ferryId": "0b6c1f0e-8f0c-4a53-9d0b-6f2f4f3f7a11", "fare": 3, "cars": 2, "crew": ["Ann"]});
    assert!(validator.is_valid(&sound));
    for (field, value) in [("cars", json!(-1)), ("pier", json!("east")), ("crew", json!([1])), ("ferryId", Value::Null)]
    {
        let mut payload = sound.clone();
        payload[field] = value;
        assert!(!validator.is_valid(&payload), "{payload}");
    }
}

#[test]
fn every_keyword_comes_back_from_an_export() {
    let schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "x-event-name": "thing.made",
        "allOf": [{"properties": {"id": {"type": "string", "minLength": 1}}}, {"properties": {"id": {"maxLength": 9}}}],
        "properties": {
            "pair": {"prefixItems": [{"type": "integer"}, {"const": "a"}], "items": false, "uniqueItems": true},
            "tags": {"contains": {"pattern": "^x"}, "minContains": 2, "maxContains": 3},
            "map": {"properties": {"a": true}, "patternProperties": {"^b": {"type": "null"}}, "additionalProperties": false},
            "price": {"exclusiveMinimum": 0, "multipleOf": 0.01, "not": {"const": 13}},
            "parent": {"$ref": "#"},
            "kind": {"oneOf": [{"required": ["a"]}, {"required": ["b"]}], "propertyNames": {"maxLength": 1}},
        },
        "dependentRequired": {"pair": ["tags"]},
        "unevaluatedProperties": false,
    });
    assert_eq!(round_trip("keywords", [("thing.json".to_owned(), schema.to_string().into())]), 1);
}

#[test]
fn a_long_chain_of_types_is_exported() {
    let link = |n: usize| (format!("T{n}"), json!({"properties": {"next": {"$ref": format!("#/$defs/T{}", n + 1)}}}));
    let mut types = serde_json::Map::from_iter((0..3_000).map(link));
    types.insert("T3000".to_owned(), json!({"properties": {"bottom": {"type": "string"}}}));
    let schema = json!({"x-event-name": "deep", "$ref": "#/$defs/T0", "$defs": types});
    schema_of(&Folder::repository([("deep.json", schema.to_string())]), "deep").exits(0).says("\"bottom\"");
}

#[test]
fn a_binary_encoding_has_no_json_schema() {
    let folder = Folder::repository([("order.proto", crate::support::ORDER_PROTO)]);
    assert_eq!(schema_of(&folder, "billing.order.created").exits(2).says("is encoded in protobuf").out, "");
}
