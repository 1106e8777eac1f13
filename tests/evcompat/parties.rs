//! Who publishes, who reads and which version is current: every command gives one answer.

use crate::support::Folder;

const CATALOG: &str = r#"events:
  - {name: ferry.docked, version: "1.0", status: deprecated, consumers: [ledger, Analytics], payload: {id: string}}
  - {name: ferry.docked, version: "2.0", consumers: [ledger], payload: {id: integer}}
  - {name: ferry.docked, version: "3.0", status: draft, consumers: [Analytics], payload: {id: boolean}}
"#;

const SENDER: &str = r#"package main

import (
	"encoding/json"

	"github.com/nats-io/nats.go"
)

// Deprecated: nobody boards any more.
type Boarded struct {
	ID string `json:"id"`
}

func board(nc *nats.Conn) {
	data, _ := json.Marshal(Boarded{ID: "1"})
	nc.Publish("ferry.boarded", data)
}
"#;

fn ferries() -> Folder {
    Folder::repository([("events.yaml", CATALOG)])
}

#[test]
fn a_draft_is_not_the_current_version() {
    let repository = ferries();
    repository.run("registry").says("- Current version: 2.0");
    repository.edit("events.yaml", r#""2.0","#, r#""2.0", status: draft,"#);
    repository.run("registry").says("- Current version: 1.0");
}

#[test]
fn a_name_on_two_majors_reads_the_newer_unless_that_is_a_draft() {
    let page = ferries().run("registry").says("| `ledger` | reads 2.0 |").says("| `Analytics` | reads 1.0 |");
    assert!(page.has("| 1.0 | `2.0` | `Analytics` |") && !page.has("`ledger` | reads 1.0") && !page.has("reads 3.0"));
}

#[test]
fn a_name_on_two_deprecated_majors_still_reads_one_of_them() {
    let repository = ferries();
    repository.edit("events.yaml", r#""2.0","#, r#""2.0", status: deprecated,"#);
    repository.edit("events.yaml", "status: draft, consumers: [Analytics],", "");
    let status = repository.run("status --format markdown");
    let status = status.says("| 2.0 |  | `3.0` | none |  | ledger (stated in the contract) |");
    status.says("| 1.0 |  | `3.0` | none |  | Analytics (stated in the contract) |");
}

#[test]
fn a_service_has_the_spelling_that_it_gives_itself() {
    let repository = ferries();
    repository.write("evcompat.toml", "[[consumes]]\nservice = 'analytics'\nevent = 'ferry.docked'\nversion = 'v2'\n");
    let page =
        repository.run("registry").says("| `analytics` | reads 1.0 | `ferry.docked` |  | stated in the contract |");
    assert!(!page.says("| reads 2.0 | `ferry.docked` | all | declared in evcompat.toml |").has("| `Analytics`"));
    assert_eq!(repository.run("status --format json").json()["migrations"][0]["listed_consumers"][0], "analytics");
}

#[test]
fn a_consumer_that_names_no_version_holds_none_back() {
    let repository = ferries();
    repository.write("evcompat.toml", "[[consumes]]\nservice = 'tolls'\nevent = 'ferry.docked'\n");
    repository.run("registry").says("| `tolls` | reads any version |").says("| 1.0 | `2.0` | `Analytics` |");
}

#[test]
fn only_the_one_owner_of_an_event_stands_in_for_its_publisher() {
    let catalog = r#"
events:
  - {name: ferry.docked, version: "1.0", owner: harbour, payload: {id: string}}
  - {name: ferry.left, version: "1.0", owners: [alice, bob], payload: {id: string}}
commands:
  - {name: ferry.board, version: "1.0", owner: gate, consumers: [gate], payload: {id: string}}
"#;
    let sailed = "---\nid: Sailed\nversion: 1.0.0\nowners: [carol]\n---\n";
    let files = [("events.yaml", catalog), ("events/Sailed/index.md", sailed), ("eventcatalog.config.js", "")];
    let page = Folder::repository(files).run("registry").says("## `Sailed`");
    let page = page.says("| `harbour` | publishes 1.0 | `ferry.docked` |  | its owner; no publisher is stated |");
    assert_eq!(page.out.matches("| publishes ").count(), 1, "{}", page.out);
}

#[test]
fn a_publisher_in_code_comes_with_its_place() {
    let module = "module ferries\n\nrequire github.com/nats-io/nats.go v1.31.0\n";
    let repository = Folder::repository([("go.mod", module), ("main.go", SENDER)]);
    repository.run("status").says("publishes  found in code at main.go:16");
    // A line that moves must not make a committed page stale.
    repository.run("registry").says("| found in code in main.go |").says("- Topic: `ferry.boarded`");
    let shown = repository.run("show ferry.boarded").says("Event: Boarded");
    shown.says("found in code at main.go:16");
    assert_eq!(repository.run("show Boarded --format json-schema").json()["x-topic"], "ferry.boarded");
}
