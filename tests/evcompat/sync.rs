//! `evcompat sync`, on `file://` URLs.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use crate::support::{Folder, ORDER_PROTO, Run, files_in, isolated, program};

fn reading(field: &str) -> String {
    format!("[[consumes]]\nevent = \"billing.order.created.v1\"\nfields = [\"{field}\"]\n")
}

fn listing(name: &str, peer: &Folder) -> String {
    format!("[[peer]]\nname = \"{name}\"\nurl = \"file://{}\"\n", peer.path().display())
}

/// A publisher whose working tree breaks `amount`.
fn publisher(config: &str) -> Folder {
    let repository = Folder::repository([("a.proto", ORDER_PROTO), ("evcompat.toml", config)]);
    repository.edit("a.proto", "uint64", "string");
    repository
}

fn consumer() -> Folder {
    Folder::repository([("evcompat.toml", reading("amount"))])
}

fn move_on(consumer: &Folder) {
    consumer.write("evcompat.toml", reading("order_id"));
    consumer.commit();
}

#[track_caller]
fn breaks_a_consumer(publisher: &Folder) -> bool {
    publisher.run("diff main").exits(1).has("consumer-broken")
}

#[test]
fn only_sync_fetches_and_it_writes_only_to_the_git_directory() {
    let ledger = consumer();
    let billing = publisher(&listing("ledger", &ledger));
    let before = files_in(billing.path());
    billing.run("diff main").exits(2).says("evcompat sync");
    billing.run("sync").exits(0).says("ledger: fetched");
    let report = billing.run("diff main --format json").exits(1).says("consumer-broken").json();
    assert_eq!(report["peers"][0]["commit"], ledger.git("rev-parse HEAD").trim());

    move_on(&ledger);
    assert!(breaks_a_consumer(&billing));
    billing.run("sync").exits(0).says("ledger: from");
    assert!(!breaks_a_consumer(&billing));
    billing.run("sync").exits(0).says("ledger: still at");
    assert!(files_in(billing.path()) == before && billing.git("rev-parse --is-shallow-repository") == "false\n");
}

#[test]
fn a_ref_is_a_branch_a_tag_or_a_commit() {
    let ledger = consumer();
    ledger.git("tag --annotate --message=one v1");
    let first = ledger.git("rev-parse HEAD");
    move_on(&ledger);
    for (name, is_broken) in [("main", true), ("v1", true), (first.trim(), true), ("change", false)] {
        let billing = publisher(&format!("{}ref = \"{name}\"\n", listing("ledger", &ledger)));
        billing.run("sync").exits(0);
        assert_eq!(breaks_a_consumer(&billing), is_broken, "{name}");
    }
}

#[test]
fn a_peer_or_a_ref_that_is_gone_leaves_the_last_good_copy_and_stops_no_other() {
    let (ledger, reports, search) = (consumer(), consumer(), consumer());
    let lists = [listing("ledger", &ledger), listing("search", &search), listing("reports", &reports)].concat();
    let billing = publisher(&format!("{lists}ref = \"main\"\n"));
    billing.run("sync").exits(0).says("3 peers synced");
    drop(ledger);
    reports.git("branch --delete --force main");
    move_on(&search);
    let run = billing.run("sync").exits(2).says("search: from");
    run.says("ledger could not be fetched, and stays at").says("reports could not be fetched, and stays at");
    billing.run("diff main").exits(1).says("breaks ledger, reports");
}

/// The serving git sends the start of its pack, and then ends.
#[test]
fn a_fetch_that_is_cut_off_leaves_the_last_good_copy() {
    let ledger = consumer();
    let billing = publisher(&listing("ledger", &ledger));
    let tools = Folder::new();
    tools.write("cut", "#!/bin/sh\n\"$@\" | head -c 100\nexit 1\n");
    std::fs::set_permissions(tools.path().join("cut"), std::fs::Permissions::from_mode(0o755)).unwrap();
    tools.write("config", format!("[uploadpack]\npackObjectsHook = {}/cut\n", tools.path().display()));
    let cut_off = || {
        Run::of(isolated(program(), billing.path()).arg("sync").env("GIT_CONFIG_GLOBAL", tools.path().join("config")))
    };

    cut_off().exits(2);
    billing.run("diff main").exits(2).says("evcompat sync");
    billing.run("sync").exits(0);
    move_on(&ledger);
    cut_off().exits(2).says("stays at");
    assert!(breaks_a_consumer(&billing));

    // A git that is killed leaves its lock behind.
    std::fs::write(only_copy(&billing).join("shallow.lock"), "").unwrap();
    billing.run("sync").exits(0);
    assert!(!breaks_a_consumer(&billing));
}

fn only_copy(repository: &Folder) -> std::path::PathBuf {
    let entries = repository.path().join(".git/evcompat/peers").read_dir().unwrap();
    entries.map(|entry| entry.unwrap().path()).find(|path| path.is_dir()).unwrap()
}

#[test]
fn a_copy_whose_objects_are_damaged_is_fetched_anew() {
    let ledger = consumer();
    let billing = publisher(&listing("ledger", &ledger));
    billing.run("sync").exits(0);
    let objects = only_copy(&billing).join("objects");
    for (path, _) in files_in(&objects) {
        std::fs::remove_file(objects.join(&path)).unwrap();
        std::fs::write(objects.join(&path), "").unwrap();
    }
    billing.run("sync").exits(0);
    std::fs::remove_file(only_copy(&billing).join("evcompat.json")).unwrap();
    assert!(breaks_a_consumer(&billing));
}

#[test]
fn a_peer_may_name_its_objects_by_sha_256() {
    let ledger = Folder::new();
    ledger.git("init --initial-branch=main --object-format=sha256");
    ledger.write("evcompat.toml", consumer().read("evcompat.toml"));
    ledger.commit();
    let billing = publisher(&listing("ledger", &ledger));
    billing.run("sync").exits(0);
    billing.run("sync").exits(0).says("still at");
    assert!(breaks_a_consumer(&billing));
}

#[test]
fn a_copy_whose_summary_is_damaged_is_read_again() {
    let ledger = consumer();
    let billing = publisher(&listing("ledger", &ledger));
    billing.run("sync").exits(0);
    let report = billing.run("diff main");
    std::fs::write(only_copy(&billing).join("evcompat.json"), "{").unwrap();
    assert_eq!(billing.run("diff main"), report);
}

#[test]
fn runs_at_once_all_succeed() {
    let ledger = consumer();
    let billing = publisher(&listing("ledger", &ledger));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| billing.run("sync").exits(0));
        }
    });
    assert!(breaks_a_consumer(&billing));
}

#[test]
fn values_that_git_or_the_file_system_would_obey_are_refused() {
    for (keys, cause) in [
        ("name = '../x'\nurl = 'file:///nowhere'", "`name`"),
        ("name = 'x'\nurl = '--upload-pack=true'", "start with `-`"),
        ("name = 'x'\nurl = 'ext::true'", "remote helper"),
        ("name = 'x'\nurl = 'helper://nowhere'", "remote helper"),
        ("name = 'x'\nurl = 'file:///nowhere'\nref = '--upload-pack=true'", "`ref`"),
        ("name = 'x'\nurl = 'file:///nowhere'\nref = 'main:refs/heads/main'", "`ref`"),
    ] {
        let billing = publisher(&format!("[[peer]]\n{keys}\n"));
        billing.run("sync").exits(2).says("evcompat.toml:1").says(cause);
        assert!(!billing.path().join(".git/evcompat").exists());
    }
}

#[test]
fn credentials_are_neither_printed_nor_stored() {
    let url = "file://user:hunter2@localhost/nowhere?token=hunter2";
    let billing = publisher("");
    for config in [
        format!("peer = [{{name = 'x', url = '{url}'}}]"),
        format!("peer = '{url}'"),
        format!("peer = [{{name = 'x', path = '{url}'}}]"),
        "peer = [{name = 'x', url = 'file:///nowhere#hunter2'}]".to_owned(),
        format!("peer = [{{name = 'x', url = '{url}', rf = 'a'}}]"),
    ] {
        billing.write("evcompat.toml", &config);
        for command in ["sync", "diff main", "diff main --skip-new-peers", "status"] {
            let run = billing.run(command);
            assert!(run.code != 0 && !run.has("hunter"), "{run:?}");
        }
    }
    let stored = files_in(&billing.path().join(".git/evcompat"));
    assert!(
        !stored.is_empty()
            && !stored
                .iter()
                .any(|(path, bytes)| format!("{path}{}", String::from_utf8_lossy(bytes)).contains("hunter"))
    );
}

#[test]
fn a_file_that_is_extended_brings_its_peers() {
    let ledger = consumer();
    let itself = "[[peer]]\nname = 'billing'\nurl = 'file:///nowhere'\n";
    let platform = Folder::repository([("events.toml", listing("ledger", &ledger) + itself)]);
    let billing = publisher(&format!(
        "extends = 'platform:events.toml'\nservice = 'billing'\n{}",
        listing("platform", &platform)
    ));
    billing.run("list").exits(2).says("evcompat sync");
    billing.run("sync").exits(0).says("2 peers synced");
    assert!(breaks_a_consumer(&billing));
}

#[test]
fn a_peer_that_the_change_drops_is_fetched_by_naming_the_base() {
    let ledger = consumer();
    let billing = publisher(&listing("ledger", &ledger));
    billing.write("evcompat.toml", "");
    billing.run("sync").exits(0).says("No peer");
    billing.run("diff main").exits(2).says("evcompat sync BASE");
    billing.run("sync main").exits(0);
    assert!(breaks_a_consumer(&billing));
}

#[test]
fn peers_are_found_from_a_hook_and_from_a_linked_worktree() {
    let (ledger, reports) = (consumer(), consumer());
    let by_path = format!("[[peer]]\nname = 'reports'\npath = '{}'\n", reports.path().display());
    let billing = publisher(&(listing("ledger", &ledger) + &by_path));
    for command in ["sync", "diff"] {
        let mut hook = isolated(program(), billing.path());
        hook.env("GIT_DIR", billing.path().join(".git")).env("GIT_INDEX_FILE", billing.path().join(".git/index"));
        Run::of(hook.arg(command)).says(if command == "sync" { "1 peer synced" } else { "breaks ledger, reports" });
    }
    let linked = Folder::new();
    billing.git(&format!("worktree add --detach {}", linked.path().display()));
    linked.edit("a.proto", "uint64", "string");
    assert!(breaks_a_consumer(&linked));
}

#[test]
fn the_repositorys_own_rewriting_of_urls_applies() {
    let ledger = consumer();
    let billing = publisher("[[peer]]\nname = 'ledger'\nurl = 'file:///short/ledger'\n");
    billing.git(&format!("config url.file://{}.insteadOf file:///short/ledger", ledger.path().display()));
    billing.run("sync").exits(0);
}
