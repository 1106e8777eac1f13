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
            // A witness holds for validators that skip formats, and may miss one that other keywords contradict.
            let schema = crate::json::schema(&mut rng).to_string().replace(r#""format""#, r#""title""#);
            folder.write(&format!("{side}/e{number}.schema.json"), schema);
        }
    }
    for semantics in ["wire", "contract"] {
        assert!(check_witnesses(folder.path(), semantics) > 200);
    }
}

#[test]
fn the_witnesses_of_avro_changes_hold() {
    // No string is among them, since Avro's JSON encoding writes one like an enum's symbol.
    let types = json!(["int", "double", "boolean", ["null", "long"], {"type": "array", "items": "int"},
        {"type": "enum", "name": "Mode", "symbols": ["A"]}, {"type": "enum", "name": "Mode", "symbols": ["A", "B"]}]);
    let folder = Folder::new();
    for (number, pair) in items(&types).flat_map(|old| items(&types).map(move |new| [old, new])).enumerate() {
        for (side, kind) in ["old", "new"].into_iter().zip(pair) {
            let fields = json!([{"name": "it", "type": kind}]);
            let record =
                json!({"type": "record", "name": "Event", "namespace": format!("p{number}"), "fields": fields});
            folder.write(&format!("{side}/e{number}.avsc"), record.to_string());
        }
    }
    assert!(check_witnesses(folder.path(), "wire") > 40);
}

#[test]
fn the_witnesses_of_the_fixtures_hold() {
    let fixtures = project("testdata/kinds").read_dir().unwrap().map(|entry| entry.unwrap().path());
    assert!(fixtures.map(|folder| check_witnesses(&folder, "contract")).sum::<usize>() > 5);
}
