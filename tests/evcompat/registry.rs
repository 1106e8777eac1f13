//! The Markdown registry, which has the same content as the page. `tests/browser` tests the page itself.

use serde_json::{Map, Value, json};

use crate::support::{Folder, assert_snapshot, files_in, project};

fn registry_of(schema: &Value) -> String {
    let mut schema = schema.clone();
    schema["x-event-name"] = "thing.made".into();
    Folder::repository([("thing.json", schema.to_string())]).run("registry").exits(0).out
}

#[test]
fn all_of_a_contract_is_shown_in_every_encoding() {
    let page = Folder::repository(files_in(&project("testdata/registry"))).run("registry").exits(0).out;
    let lasting: Vec<&str> = page.lines().filter(|line| !line.starts_with("- History: ")).collect();
    assert_snapshot(&project("testdata/outputs"), "registry-in-full", &lasting.join("\n"));
}

#[test]
fn a_committed_registry_stays_current_as_days_pass() {
    let repository = Folder::repository(files_in(&project("testdata/registry")));
    repository.run("registry --output EVENTS.md").exits(0);
    repository.run("registry --output EVENTS.md --check --today 2031-01-01").exits(0);
}

#[test]
fn a_change_has_the_level_that_the_configuration_gives_it() {
    let repository = Folder::repository(files_in(&project("testdata/registry")));
    repository.run("registry").says("- major: `lines` was added, and is required");
    repository.write("evcompat.toml", "compatibility = \"forward\"\n");
    repository.run("registry").says("- minor: `lines` was added, and is required");
}

#[test]
fn every_field_of_a_wide_payload_is_listed() {
    let properties: Map<String, Value> = (0..500).map(|n| (format!("f{n}"), json!({"type": "string"}))).collect();
    let page = registry_of(&json!({"type": "object", "properties": properties}));
    assert_eq!(page.matches("| `string` | no |").count(), 500);
}

#[test]
fn types_that_double_at_each_level_are_each_listed_once_more_at_most() {
    let level = |n: usize| {
        let next = json!({"$ref": format!("#/$defs/T{}", n + 1)});
        (format!("T{n}"), json!({"type": "object", "properties": {"left": next, "right": next}}))
    };
    let mut types: Map<String, Value> = (0..200).map(level).collect();
    types.insert("T200".to_owned(), json!({"type": "object", "properties": {"bottom": {"type": "string"}}}));
    let page = registry_of(&json!({"$ref": "#/$defs/T0", "$defs": types}));
    assert!(page.contains("| `bottom` | `string` |") && page.lines().count() < 2_000, "{page}");
}

#[test]
fn a_field_that_every_variant_requires_is_required() {
    let text = json!({"type": "string"});
    let page = registry_of(&json!({
        "type": "object",
        "properties": {"id": text, "card": text, "note": text},
        "anyOf": [{"required": ["id", "card"]}, {"required": ["id"]}],
    }));
    for row in ["| `id` | `string` | yes |", "| `card` | `string` | sometimes |", "| `note` | `string` | no |"] {
        assert!(page.contains(row), "{row} in {page}");
    }
}

#[test]
fn a_variant_without_a_tag_is_called_by_a_field_of_its_own() {
    let text = json!({"type": "string"});
    let page = registry_of(&json!({"oneOf": [
        {"type": "object", "properties": {"id": text, "note": text, "card": text}, "required": ["card"]},
        {"type": "object", "properties": {"id": text, "iban": text}},
        {"type": "object", "properties": {"id": text}},
    ]}));
    for name in ["with card", "with iban", "as object"] {
        assert!(page.contains(name), "{name} in {page}");
    }
}

#[test]
fn values_and_choices_of_a_json_schema_are_said_as_they_are_meant() {
    let page = registry_of(&json!({
        "type": "object",
        "properties": {
            "size": {"type": "integer", "default": 1, "examples": [50]},
            "unit": {"type": "string", "default": "kg"},
            "flag": {"enum": [true, "true"]},
            "code": {"type": "string", "not": {"enum": ["none"]}},
        },
        "anyOf": [{"required": ["size"]}, {"required": ["unit"]}],
    }));
    for words in [
        "(default `1`; example `50`)",
        "| sometimes | (default `kg`) |",
        "`true`, `\"true\"`",
        "(never `none`)",
        "at least one of `size`, `unit` is there",
    ] {
        assert!(page.contains(words), "{words} in {page}");
    }
}

#[test]
fn validation_rules_are_said_as_they_are_meant() {
    let contract = r#"
        syntax = "proto3";
        import "google/protobuf/duration.proto";
        enum Grade { GRADE_UNSPECIFIED = 0; GRADE_FINE = 1; }
        message Weighed {
          option (buf.validate.message).cel = {id: "took", expression: "has(this.took)"};
          Grade grade = 1 [(buf.validate.field).enum = {not_in: [0]}];
          int32 drift = 2 [(buf.validate.field).int32 = {gt: 10, lt: 5}];
          google.protobuf.Duration took = 3 [(buf.validate.field).duration.gte = {seconds: 5}];
          string unit = 4 [(buf.validate.field).string.len = 3, json_name = "UNIT"];
        }"#;
    let page = Folder::repository([("weighed.proto", contract)]).run("registry").exits(0).out;
    for words in [
        "(never `GRADE_UNSPECIFIED`; one of `GRADE_FINE`)",
        "(more than 10 or less than 5)",
        "| possibly | (at least 5 s) |",
        "(length 3; `UNIT` in JSON)",
    ] {
        assert!(page.contains(words), "{words} in {page}");
    }
}

#[test]
fn a_list_or_a_union_that_holds_itself_comes_to_an_end() {
    let page = registry_of(&json!({
        "type": "object",
        "properties": {"nest": {"$ref": "#/$defs/Nest"}, "tree": {"$ref": "#/$defs/Tree"}},
        "$defs": {
            "Nest": {"type": "array", "items": {"$ref": "#/$defs/Nest"}},
            "Tree": {"anyOf": [{"type": "string"}, {"type": "array", "items": {"$ref": "#/$defs/Tree"}}]},
        },
    }));
    assert!(page.contains("| `nest` | `list of list of") && page.contains("| `tree` | `string or list of"), "{page}");
}

#[test]
fn all_takes_in_the_peers_and_what_they_read() {
    let catalog = |owner: &str| {
        format!("events:\n- {{name: order.placed, version: '1.0', owner: {owner}, payload: {{id: string}}}}")
    };
    let folder = Folder::new();
    folder.write("shop/events.yaml", catalog("shop"));
    folder.write("outlet/events.yaml", catalog("outlet"));
    folder.write("ledger/evcompat.toml", "[[consumes]]\nevent = 'order.placed'\nversion = 'v1'\nfields = ['id']\n");
    let reading = "| `ledger` | reads 1.0 | `order.placed` | `id` |";
    assert!(!folder.run("-C shop registry --peer ../ledger --peer ../outlet").exits(0).says(reading).has("outlet"));
    let page = folder.run("-C shop registry --all --peer ../ledger --peer ../outlet").exits(0);
    page.says("2 events").says("## `order.placed`\n").says("## `order.placed` in `outlet`\n");
}
