//! `testdata/kinds/ID` and `testdata/rules/ID` hold an `old` and a `new` folder, and what the user sees for them.
//! A rule of `validate` has only `new`, with a capture in it.

use std::path::{Path, PathBuf};

use crate::support::{Folder, Run, assert_snapshot, changes, evcompat, files_in, items, project, text};

/// Each id that `explain` lists, with its fixture.
fn fixtures() -> Vec<(String, PathBuf)> {
    let overview = evcompat(&project(""), "explain").exits(0).out;
    let sections = overview.split("\n\n").zip(["rules", "kinds"]);
    let rows = sections.flat_map(|(section, group)| section.lines().skip(1).map(move |row| (row, group)));
    let fixture = |(row, group): (&str, &str)| {
        let id = row.split_whitespace().next().unwrap();
        (id.to_owned(), project(&format!("testdata/{group}/{id}")))
    };
    rows.map(fixture).collect()
}

fn check(id: &str, folder: &Path, format: &str) -> Run {
    let on_one_side = match id {
        "docs-drifted" => Some("lint"),
        "nothing-checked" => Some("diff main HEAD"),
        _ => folder.join("new/capture.jsonl").exists().then_some("validate capture.jsonl --complete"),
    };
    if let Some(command) = on_one_side {
        return Folder::repository(files_in(&folder.join("new"))).run(&format!("{command} --format {format}"));
    }
    if !id.starts_with("release-") && id != "shallow-history" {
        return evcompat(folder, &format!("diff --no-index old new --format {format}"));
    }
    let repository = Folder::repository(files_in(&folder.join("old")));
    repository.commit();
    repository.git("tag v1.2.0");
    files_in(&folder.join("new")).into_iter().for_each(|(path, content)| repository.write(&path, content));
    repository.commit();
    if id == "shallow-history" {
        return repository.cloned("--depth=2").run(&format!("diff HEAD~1 HEAD --format {format}"));
    }
    repository.run(&format!("release 1.2.1 --format {format}"))
}

#[test]
fn every_rule_and_kind_has_a_fixture_that_shows_it() {
    let fixtures = fixtures();
    assert!(fixtures.len() > 50);
    for (id, folder) in fixtures {
        let report = check(&id, &folder, "json").json();
        let mut shown =
            changes(&report).map(|change| &change["kind"]).chain(items(&report["findings"]).map(|f| &f["rule"]));
        assert!(shown.any(|found| *found == id), "{id}: {report:#}");

        let run = check(&id, &folder, "text");
        assert_snapshot(&folder, "output", &format!("{}exit code {}", run.out, run.code));
    }
}

#[test]
fn a_fixture_against_itself_has_no_change() {
    for (id, folder) in fixtures().into_iter().filter(|(id, _)| id != "nothing-checked") {
        let report = evcompat(&folder, "diff --no-index new new --format json --fail-on never").exits(0).json();
        assert_eq!(report["level"], "none", "{id}");
    }
}

#[test]
fn a_change_read_backwards_is_its_mirror() {
    let mirrors = [
        ("field-made-required", "field-made-optional"),
        ("nullable-removed", "nullable-added"),
        ("constraint-tightened", "constraint-loosened"),
        ("variant-removed", "variant-added"),
        ("enum-value-added", "enum-value-removed"),
        ("required-field-added", "field-removed"),
        ("type-changed", "type-changed"),
        ("constraint-changed", "constraint-changed"),
    ];
    for (kind, mirror) in mirrors {
        let folder = project(&format!("testdata/kinds/{kind}"));
        let [forwards, backwards] = ["old new", "new old"].map(|sides| {
            let report = evcompat(&folder, &format!("diff --no-index {sides} --format json")).json();
            report["events"][0]["changes"][0].clone()
        });
        assert_eq!(backwards["kind"], mirror);
        let breaks = |change: &serde_json::Value, side| items(&change["breaks"]).any(|found| text(found) == side);
        assert_eq!(breaks(&forwards, "consumers"), breaks(&backwards, "replay"), "{kind}");
        assert_eq!(breaks(&forwards, "replay"), breaks(&backwards, "consumers"), "{kind}");
    }
}
