//! Histories and trees that a scenario cannot describe: merges in both directions, symlinks, remotes and absent blobs.

use crate::support::{Folder, items, text};

const ORDER: &str = r#"{"type": "object", "properties": {"id": {"type": "string"}}}"#;

#[test]
fn a_break_against_any_merge_base_fails() {
    // Git names the newer base first, and each order must do.
    for (with_field, without) in [("main", "change"), ("change", "main")] {
        let repository = Folder::repository([("order.json", ORDER)]);
        repository.git(&format!("checkout {with_field}"));
        repository.edit("order.json", r#"{"id""#, r#"{"note": {"type": "string"}, "id""#);
        repository.commit();
        repository.git("branch noted");
        repository.git(&format!("checkout {without}"));
        repository.write("readme.txt", "words");
        repository.commit();
        repository.git("branch worded");
        repository.git("merge --no-edit noted");
        repository.git(&format!("checkout {with_field}"));
        repository.git("merge --no-edit worded");
        repository.git("checkout change");
        assert_eq!(repository.git("merge-base --all main change").lines().count(), 2);
        repository.run("diff main HEAD").exits(0);

        repository.write("order.json", ORDER);
        repository.commit();
        repository.run("diff main HEAD").exits(1).says("`note` was removed");
    }
}

#[cfg(unix)]
#[test]
fn a_symlink_is_a_contract_at_its_own_path() {
    let with_total = r#"{"type": "object", "properties": {"total": {"$ref": "money.json"}}}"#;
    let files =
        [("vendor/a.json", with_total), ("vendor/b.json", ORDER), ("vendor/money.json", r#"{"type": "integer"}"#)];
    let repository = Folder::repository(files);
    let point = |target: &str| {
        let _ = std::fs::remove_file(repository.path().join("paid.json"));
        std::os::unix::fs::symlink(target, repository.path().join("paid.json")).unwrap();
    };
    point("vendor/a.json");
    repository.commit();
    repository.run("list").exits(0).says("paid.json:1");
    repository.run("diff HEAD").exits(0).says("no changes");

    repository.edit("vendor/money.json", "integer", "string");
    repository.run("diff HEAD").exits(1).says("`total` changed type");
    point("vendor/b.json");
    repository.run("diff HEAD").exits(1).says("`total` was removed");
    repository.delete("paid.json");
    repository.run("diff HEAD").exits(1).says("removed-too-early");
}

#[test]
fn a_remote_need_not_be_called_origin() {
    let clone = Folder::repository([("order.json", ORDER)]).cloned("--origin upstream");
    clone.git("remote set-head upstream --delete");
    clone.edit("order.json", "string", "integer");
    for command in ["diff", "diff main"] {
        clone.run(command).exits(1).says("changed type");
    }
}

#[test]
fn an_absent_blob_matters_only_if_it_is_needed() {
    let order = r#"{"type": "object", "properties": {"id": {"type": "string"}, "total": {"$ref": "money"}}}"#;
    let repository = Folder::repository([("order.json", order), ("money", "type: integer"), ("tool", "a program")]);
    repository.edit("order.json", r#"{"id""#, r#"{"note": {}, "id""#);
    repository.commit();
    let lose = |name: &str| {
        let id = repository.git(&format!("rev-parse {name}"));
        repository.delete(&format!(".git/objects/{}/{}", &id[..2], id[2..].trim()));
    };
    lose("HEAD:tool");
    repository.run("diff main HEAD").exits(0).says("1 minor. No errors.");
    lose("HEAD:money");
    repository.run("diff main HEAD").exits(0).says("unreadable-contract");
    lose("main:order.json");
    repository.run("diff main HEAD").exits(2).says("order.json");
}

#[test]
fn list_accounts_for_each_file() {
    let repository = Folder::repository([
        ("broken.avsc", "{"),
        ("evcompat.toml", "exclude = ['old']"),
        ("events.yaml", "events:\n  - {name: order.paid, payload: parts/order.json}\n"),
        ("main.go", "package main"),
        ("old/order.json", ORDER),
        ("package.json", r#"{"name": "shop"}"#),
        ("parts/order.json", ORDER),
        ("vendor/order.json", ORDER),
    ]);
    let listed = repository.run("list --files --format json").exits(0).json();
    let roles: Vec<String> =
        items(&listed["files"]).map(|file| format!("{} {}", text(&file["path"]), text(&file["role"]))).collect();
    let expected = [
        "broken.avsc unchecked",
        "events.yaml contract",
        "old/order.json excluded",
        "package.json not-a-contract",
        "parts/order.json part",
        "vendor/order.json excluded",
    ];
    assert_eq!(roles, expected);
    repository.run("list --files").says("`exclude` has `old`").says("used by events.yaml");
    repository.run("list").exits(0).says("order.paid").says("not read: broken.avsc:1");
}

#[test]
fn two_named_files_are_schemas_whatever_they_look_like() {
    let folder = Folder::new();
    folder.write("old.json", r#"{"maxLength": 3}"#);
    folder.write("new.json", r#"{"maxLength": 2}"#);
    folder.run("diff --no-index old.json new.json").exits(1).says("maxLength");
}

#[cfg(unix)]
#[test]
fn fix_mends_a_symlink_through_the_file_that_it_leads_to() {
    let repository =
        Folder::repository([("real/events.yaml", "events:\n  - {name: paid, version: 1, payload: {total: int}}\n")]);
    std::os::unix::fs::symlink("real/events.yaml", repository.path().join("events.yaml")).unwrap();
    repository.commit();
    repository.edit("real/events.yaml", "int", "bool");
    repository.run("fix HEAD").exits(0).says("edited real/events.yaml");
    repository.run("diff HEAD").exits(0);
}
