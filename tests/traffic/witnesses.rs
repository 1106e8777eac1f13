//! Every witness that `diff` prints is accepted by `validate` on the side that sends it, and rejected on the other.

use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Folder, evcompat, files_in, items, project, text};

/// `folder` holds `old` and `new`. Gives the number of witnesses.
fn check_witnesses(folder: &Path, semantics: &str) -> usize {
    let report = evcompat(folder, &format!("diff --no-index old new --semantics {semantics} --format json")).json();
    let mut checked = 0;
    for (side, writer, reader) in [("consumers", "new", "old"), ("replay", "old", "new")] {
        let mut lines = Vec::new();
        for event in items(&report["events"]) {
            let all = items(&event["changes"]).flat_map(|change| items(&change["witnesses"]));
            let line = |witness: &Value| json!({"specversion": "1.0", "type": event["name"], "data": witness["event"]});
            lines.extend(
                all.filter(|witness| text(&witness["breaks"]) == side).map(|witness| line(witness).to_string()),
            );
        }
        for (contracts, invalid) in [(writer, 0), (reader, lines.len())].into_iter().filter(|_| !lines.is_empty()) {
            let copy = Folder::new();
            files_in(&folder.join(contracts)).into_iter().for_each(|(path, content)| copy.write(&path, content));
            copy.write("capture", lines.join("\n"));
            let verdict = copy.run("validate capture --format json").json();
            assert!(items(&verdict["findings"]).all(|finding| finding["rule"] != "unknown-event"), "{verdict:#}");
            let findings: Vec<_> = items(&verdict["findings"]).take(3).map(|finding| &finding["message"]).collect();
            assert_eq!(
                verdict["captured"]["invalid"], invalid,
                "{folder:?} {contracts} {side}: {findings:?} {lines:?}"
            );
        }
        checked += lines.len();
    }
    checked
}

#[test]
fn the_witnesses_of_generated_json_schemas_hold() {
    let (folder, mut rng) = (Folder::new(), Rng::with_seed(3));
    for number in 0..300 {
        for side in ["old", "new"] {
            let schema = crate::json::schema(&mut rng).to_string();
            folder.write(&format!("{side}/e{number}.schema.json"), schema);
        }
    }
    for semantics in ["wire", "contract"] {
        assert!(check_witnesses(folder.path(), semantics) > 200);
    }
}

#[test]
fn a_witness_has_its_format_wherever_a_string_can() {
    let changes = json!([
        ["email", {"maxLength": 254}, {"maxLength": 100}],
        ["uri", {"maxLength": 2048}, {"maxLength": 1024}],
        ["uri", {"pattern": "^s3://"}, {"pattern": "^s3://logs/"}],
        ["email", {}, {"pattern": "\\.com$"}],
        ["date", {}, {"not": {"const": "2030-01-01"}, "pattern": "^2"}],
        ["date", {"pattern": "^19"}, {"pattern": "^199"}],
        ["date-time", {}, {"pattern": "Z$"}],
        ["time", {}, {"maxLength": 9}],
        ["uuid", {}, {"pattern": "^[0-9a-f-]+$"}],
        ["ipv4", {"pattern": "^10\\."}, {"pattern": "^10\\.0"}],
        ["ipv6", {}, {"pattern": "^2001"}],
    ]);
    for change in items(&changes) {
        let folder = Folder::new();
        for (side, keywords) in [("old", &change[1]), ("new", &change[2])] {
            let field = json!({"type": "string", "format": change[0], "allOf": [keywords]});
            let schema = json!({"type": "object", "properties": {"it": field}});
            folder.write(&format!("{side}/e.schema.json"), schema.to_string());
        }
        assert!(check_witnesses(folder.path(), "contract") > 0, "{change}");
    }
}

#[test]
fn the_witnesses_of_avro_changes_hold() {
    let types = json!(["int", "long", "float", "double", "boolean", "string", "bytes", ["null", "long"], ["null", "int"],
        {"type": "string", "logicalType": "uuid"}, {"type": "array", "items": "int"}, {"type": "fixed", "name": "One", "size": 1},
        {"type": "enum", "name": "Mode", "symbols": ["a"]}, {"type": "enum", "name": "Mode", "symbols": ["a", "b"]},
        {"type": "enum", "name": "Renamed", "symbols": ["a"]}]);
    let folder = Folder::new();
    for (number, pair) in items(&types).flat_map(|old| items(&types).map(move |new| [old, new])).enumerate() {
        for (side, kind) in ["old", "new"].into_iter().zip(pair) {
            let fields = json!([{"name": "it", "type": kind}]);
            let record =
                json!({"type": "record", "name": "Event", "namespace": format!("p{number}"), "fields": fields});
            folder.write(&format!("{side}/e{number}.avsc"), record.to_string());
        }
    }
    assert!(check_witnesses(folder.path(), "wire") > 300);
}

#[test]
fn the_witnesses_of_the_fixtures_hold() {
    let fixtures = project("testdata/kinds").read_dir().unwrap().map(|entry| entry.unwrap().path());
    assert!(fixtures.map(|folder| check_witnesses(&folder, "contract")).sum::<usize>() > 5);
}
