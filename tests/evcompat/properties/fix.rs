//! After `fix`, `diff` passes and the author's edit is still there; or else nothing was changed.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Dice, protobuf, seeds};
use crate::support::{Folder, changes, files_in, text};

type Fields = Vec<(String, &'static str)>;

fn fields(dice: &mut Dice) -> Fields {
    let field = |name: &str| {
        let (kind, absent) = (dice.pick(&["string", "boolean"]), dice.one_in(3));
        (name == "a" || !absent).then(|| (name.to_owned(), kind))
    };
    ["a", "b", "c"].into_iter().filter_map(field).collect()
}

fn each(fields: &Fields, line: impl Fn(&str, &str) -> String) -> String {
    fields.iter().map(|(name, kind)| line(name, kind)).collect()
}

fn catalog(events: &[Fields], version: &str, layout: usize) -> String {
    let entry = |(n, fields): (usize, &Fields)| {
        let [block, flow] = ["      {n}: {k}  # remark\n", "{n}: {k}, "]
            .map(|line| each(fields, |n, k| line.replace("{n}", n).replace("{k}", k)));
        match layout {
            0 => format!("  # remark\n  - name: e{n}\n    version: \"{version}\"\n    payload:\n{block}\n"),
            1 => format!("  - {{name: e{n}, version: \"{version}\", payload: {{{flow}}}}}\n"),
            _ => format!("  e{n}:\n    version: {version}\n    payload:\n{block}"),
        }
    };
    format!("# remark\nevents:\n{}", events.iter().enumerate().map(entry).collect::<String>())
}

fn messages(events: &[Fields], shared: bool) -> String {
    let body = |fields| {
        each(fields, |name, kind| format!("  {} {name} = {}; // remark\n", kind.replace("ean", ""), name.as_bytes()[0]))
    };
    let second = if shared { "  Part part = 1;\n" } else { "" };
    format!(
        "syntax = \"proto3\";\npackage shop;\n\n// @event e0.v1\nmessage First {{\n  Part part = 1;\n{}}}\n\n\
         /* remark */\nmessage Second {{\n{second}{}}}\n\nmessage Part {{\n{}}}\n",
        body(&events[0]),
        body(&events[1]),
        body(&events[2])
    )
}

fn document(events: &[Fields], version: &str) -> String {
    let section = |(n, fields): (usize, &Fields)| {
        let rows = each(fields, |name, kind| format!("| {name} | {kind} | remark |\n"));
        format!(
            "# Event Contract: e{n}\n\n| Key | Value |\n|---|---|\n| Version | {version} |\n\n| Field | Type | Notes |\n|---|---|---|\n{rows}\n"
        )
    };
    events.iter().enumerate().map(section).collect()
}

/// The seed decides the format and the layout, and the dice the fields.
fn contract(seed: u64, dice: &mut Dice) -> (&'static str, String) {
    let events = [(); 3].map(|()| fields(&mut dice.part()));
    let style = &mut Dice::new(seed);
    let version = style.pick(&["1", "1.4", "2.0.1", "0.3"]);
    let described =
        |wrap: &dyn Fn(&str) -> Value| Value::from_iter(events[0].iter().map(|(name, kind)| (name, wrap(kind))));
    let avro_fields = Value::from_iter(events[0].iter().map(|(name, kind)| json!({"name": name, "type": kind})));
    let (path, text) = match seed % 6 {
        0 => ("events.yaml", catalog(&events, version, style.below(3))),
        1 => ("events.proto", messages(&events, style.one_in(2))),
        2 => ("events.md", document(&events[..=style.below(3)], version)),
        3 => (
            "events.json",
            format!(
                "{:#}\n",
                json!({"events": [{"name": "e0", "version": version, "payload": described(&|kind| json!(kind))}]})
            ),
        ),
        4 => (
            style.pick(&["e0.json", "e0/v1.json", "e0/1.2.0.json"]),
            format!("{:#}\n", json!({"type": "object", "properties": described(&|kind| json!({"type": kind}))})),
        ),
        _ => (
            style.pick(&["e0.avsc", "v1/e0.avsc"]),
            format!("{:#}\n", json!({"type": "record", "name": "E0", "fields": avro_fields})),
        ),
    };
    (path, if style.one_in(4) { format!("\u{feff}{}", text.replace('\n', "\r\n")) } else { text })
}

/// Whether it changed anything.
fn try_fix(seed: u64) -> bool {
    let [(path, old), (_, new)] = Dice::pair(seed, |dice| contract(seed, dice));
    let repository = Folder::repository([(path, &old)]);
    repository.write(path, &new);
    let (before, report) = (files_in(repository.path()), repository.run("diff main --format json").json());
    let patch = repository.run("fix main --dry-run").out;
    let run = repository.run("fix main");
    let after = files_in(repository.path());
    assert_eq!(report.to_string().contains("`evcompat fix main`"), after != before, "seed {seed}: {run:?}");
    if after == before {
        assert_eq!(run.code, i32::from(report["ok"] == false), "seed {seed}: {run:?}");
        return false;
    }

    run.exits(0);
    let mended = repository.run("diff main --format json").exits(0).json();
    for change in changes(&report).filter(|change| change["level"] != "patch") {
        let kept = changes(&mended).any(|other| other["kind"] == change["kind"] && other["path"] == change["path"]);
        assert!(kept, "seed {seed} loses: {}", text(&change["message"]));
    }
    let remarks: usize = after.iter().map(|(_, bytes)| String::from_utf8_lossy(bytes).matches("remark").count()).sum();
    assert!(remarks >= new.matches("remark").count(), "seed {seed}");
    // protox takes no byte order mark.
    if path.ends_with(".proto") && new.is_ascii() {
        protobuf::compile(&repository, path).unwrap();
    }
    repository.run("fix main").exits(0);
    assert!(files_in(repository.path()) == after, "seed {seed}: a second run changes something");

    let patched = Folder::repository([(path, &new)]);
    patched.write(".git/fix.patch", patch);
    patched.git("apply .git/fix.patch");
    assert!(files_in(patched.path()) == after, "seed {seed}: the patch gives something else");
    true
}

#[test]
fn fix_mends_everything_or_changes_nothing() {
    let mended = seeds(90).into_par_iter().filter(|seed| try_fix(*seed)).count();
    assert!(mended > seeds(90).count() / 2, "only {mended} were mended");
}
