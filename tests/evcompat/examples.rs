//! The examples, `init` and `registry`, as a newcomer uses them.

use crate::support::{Folder, ORDER_PROTO, assert_snapshot, files_in, project};

fn example(name: &str) -> Folder {
    Folder::repository(files_in(&project(&format!("examples/{name}"))))
}

#[test]
fn each_example_goes_from_init_through_a_break_to_its_repair() {
    for (preset, path, old, new) in [
        ("nats", "catalog/events/order/events.yaml", "note: string?", "note: number?"),
        ("kafka", "proto/billing/events.proto", "uint64 customer_id", "string customer_id"),
        ("contracts", "docs/events/booking-confirmed.md", "| `PatientId` | `Guid`", "| `PatientId` | `long`"),
    ] {
        let repository = example(preset);
        let shipped = repository.read("evcompat.toml");
        repository.run("init").exits(0).says("Kept evcompat.toml");
        repository.delete("evcompat.toml");
        repository.run(&format!("init --preset {preset}")).exits(0);
        assert_eq!(repository.read("evcompat.toml"), shipped);
        repository.run("lint --fail-on warning").exits(0);
        repository.run("registry --output EVENTS.md").exits(0);
        repository.run("validate capture.jsonl --fail-on warning").exits(0);

        repository.edit(path, old, new);
        repository.run("validate capture.jsonl").exits(1).says("payload-invalid");
        repository.run("diff").exits(1).says("`evcompat fix` does this for you");
        repository.run("fix").exits(0);
        repository.run("diff --fail-on warning").exits(0);
        repository.run("lint --fail-on warning").exits(0);

        repository.run("registry --output EVENTS.md --check").exits(1);
        repository.run("registry --output EVENTS.md").exits(0);
        repository.commit();
        repository.run("registry --output EVENTS.md --check").exits(0);
    }
}

#[test]
fn the_registry_shows_fields_history_and_sunsets() {
    let repository = example("nats");
    repository.edit("catalog/events/order/events.yaml", "note: string?", "note: number?");
    repository.run("fix").exits(0);
    repository.commit();
    let commits = regex::Regex::new(r"\([0-9a-f]{7}\)").unwrap();
    let page = repository.run("registry").exits(0).out;
    assert_snapshot(&project("testdata/outputs"), "registry", &commits.replace_all(&page, "(COMMIT)"));
    let html = repository.run("registry --format html").exits(0).says(r#""sunset":"2030-04-15""#);
    assert!(!html.has("src=") && !html.has("http://") && !html.has("https://"));
}

#[test]
fn init_asks_only_about_what_is_unsure() {
    let service =
        "syntax = \"proto3\"; message User { string id = 1; } service Users { rpc Get(User) returns (User); }";
    let object = r#"{"type": "object", "properties": {"port": {"type": "integer"}}}"#;
    let repository = Folder::repository([
        ("proto/billing/a.proto", ORDER_PROTO),
        ("proto/api/users.proto", service),
        ("settings.json", object),
        ("config/app.json", object),
    ]);
    repository.run("list").says("1 event, and 1 unsure");
    repository.run("init --workflow acme/evcompat@v1").exits(0).says("whether these are events: config/app.");
    let written = repository.read("evcompat.toml");
    assert_eq!(written.matches("  # \"").count(), 2, "{written}");
    assert!(!written.contains("include ="));
    assert!(repository.read(".github/workflows/evcompat.yml").contains("uses: acme/evcompat@v1"));
    repository.write("evcompat.toml", written.replacen("  # \"", "  \"", 1));
    repository.run("list").exits(0).says("2 events.");
}

#[cfg(unix)]
#[test]
fn fix_writes_nothing_if_one_file_would_land_outside_the_tree() {
    let schema = r#"{"type": "object", "properties": {"id": {"type": "string"}}}"#;
    let (outside, repository) =
        (Folder::new(), Folder::repository([("a.proto", ORDER_PROTO), ("v1/paid.json", schema)]));
    std::os::unix::fs::symlink(outside.path(), repository.path().join("v2")).unwrap();
    repository.edit("a.proto", "uint64", "string");
    repository.edit("v1/paid.json", "string", "integer");
    let before = files_in(repository.path());
    repository.run("fix main").exits(1).says("symlink");
    assert!(files_in(repository.path()) == before && files_in(outside.path()).is_empty());
}
