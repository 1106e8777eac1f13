//! After `fix`, `diff` passes and the author's edit is still there; or else nothing was changed.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Dice, protobuf, seeds};
use crate::support::{Folder, Run, files_in, isolated, items, program, text};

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

fn object(fields: &Fields) -> Value {
    let properties = Value::from_iter(fields.iter().map(|(name, kind)| (name, json!({"type": kind}))));
    json!({"type": "object", "properties": properties})
}

fn record(name: &str, fields: &Fields, shared: Option<&str>) -> String {
    let own = fields.iter().map(|(name, kind)| json!({"name": name, "type": kind}));
    let fields = Value::from_iter(own.chain(shared.map(|shared| json!({"name": "part", "type": shared}))));
    format!("{:#}\n", json!({"type": "record", "name": name, "fields": fields}))
}

/// An object that also has the shared type at `address`.
fn with_part(fields: &Fields, address: &str) -> Value {
    let mut schema = object(fields);
    schema["properties"]["part"] = json!({"$ref": address});
    schema
}

fn asyncapi(events: &[Fields], version: &str, address: &str) -> String {
    let [first, second] = [0, 1].map(|index| with_part(&events[index], "#/components/schemas/Part"));
    format!(
        "asyncapi: 3.0.0\ninfo: {{title: Shop, version: '{version}'}}\nchannels:\n  all:\n    address: {address}\n    \
         messages:\n      First: {{$ref: '#/components/messages/First'}}\n      Second:\n        payload: {second} # remark\n\
         components:\n  messages:\n    First:\n      payload: {first}\n  schemas:\n    Part: {}\n",
        object(&events[2])
    )
}

/// Two events that share a type through an anchor. The consumers' contacts differ from one another in digits alone.
fn anchored(events: &[Fields], contacts: [usize; 2]) -> String {
    let part = each(&events[2], |name, kind| format!("        {name}: {kind}\n"));
    let entry = |(n, part): (usize, String)| {
        let own = each(&events[n], |name, kind| format!("      {name}: {kind}\n"));
        let consumers =
            format!("    consumers:\n      - name: ledger\n        contact: team-{0} # ticket {0}\n", contacts[n]);
        format!("  - name: e{n}\n    version: \"1.0\"\n{consumers}    payload:\n{own}      part: {part}")
    };
    let parts = [format!("&part\n{part}"), "*part\n".to_owned()];
    format!("events:\n{}", parts.into_iter().enumerate().map(entry).collect::<String>())
}

const LAYOUTS: u64 = 11;

type Tree = Vec<(&'static str, String)>;

/// The seed decides the format and the layout, and the dice the fields and the prose around them.
fn contracts(seed: u64, dice: &mut Dice) -> Tree {
    let events = [(); 3].map(|()| fields(&mut dice.part()));
    let prose = dice.part().pick(&["prose as it was", "prose as it is now"]);
    let style = &mut Dice::new(seed);
    let version = style.pick(&["1", "1.4", "2.0.1", "0.3"]);
    let shorthand = Value::from_iter(events[0].iter().map(|(name, kind)| (name, json!(kind))));
    let tree = match seed % LAYOUTS {
        0 => vec![("events.yaml", format!("# {prose}\n{}", catalog(&events, version, style.below(3))))],
        1 => vec![("events.proto", format!("// {prose}\n\n{}", messages(&events, style.one_in(2))))],
        2 => vec![("events.md", format!("{prose}\n\n{}", document(&events[..=style.below(3)], version)))],
        3 => vec![(
            "events.json",
            format!(
                "{:#}\n",
                json!({"about": prose, "events": [{"name": "e0", "version": version, "payload": shorthand}]})
            ),
        )],
        4 => vec![(style.pick(&["e0.json", "e0/v1.json", "e0/1.2.0.json"]), format!("{:#}\n", object(&events[0])))],
        5 => vec![(style.pick(&["e0.avsc", "v1/e0.avsc"]), record("E0", &events[0], None))],
        6 => vec![
            ("e0.json", format!("{:#}\n", with_part(&events[0], "types.yaml#/$defs/Part"))),
            ("v1/e1.json", format!("{:#}\n", with_part(&events[1], "../types.yaml#/$defs/Part"))),
            ("types.yaml", format!("# {prose}\n$defs:\n  Part: {}\n", object(&events[2]))),
        ],
        7 => vec![
            ("e0.avsc", record("E0", &events[0], Some("Part"))),
            ("e1.avsc", record("E1", &events[1], Some("Part"))),
            ("part.avsc", record("Part", &events[2], None)),
        ],
        8 => vec![(
            "asyncapi.yaml",
            format!("# {prose}\n{}", asyncapi(&events, "1.0.0", style.pick(&["shop", "shop.v1"]))),
        )],
        9 => vec![("events.yaml", anchored(&events, [(); 2].map(|()| dice.part().pick(&[1, 2]))))],
        _ => vec![
            (
                "events/E0/index.md",
                format!("---\nid: E0\nversion: '{version}'\nschemaPath: schema.json\n---\n{prose}\n"),
            ),
            ("events/E0/schema.json", format!("{:#}\n", object(&events[0]))),
            ("services/Till/index.md", "---\nid: Till\nversion: 1.0.0\nsends: [{id: E0}] # remark\n---\n".to_owned()),
        ],
    };
    let on_windows = |(path, text): (&'static str, String)| (path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    if style.one_in(4) { tree.into_iter().map(on_windows).collect() } else { tree }
}

/// A repository with one tree committed, and another in its place.
fn edited(old: &Tree, new: &Tree) -> Folder {
    let repository = Folder::repository(old.clone());
    new.iter().for_each(|(path, text)| repository.write(path, text));
    repository
}

/// Whether it changed anything.
fn try_fix(seed: u64) -> bool {
    let [old, new] = Dice::pair(seed, |dice| contracts(seed, dice));
    let repository = edited(&old, &new);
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
    for event in items(&report["events"]) {
        let namesakes = items(&mended["events"]).filter(|other| other["name"] == event["name"]);
        let kept: Vec<&Value> = namesakes.flat_map(|other| items(&other["changes"])).collect();
        for change in items(&event["changes"]).filter(|change| change["level"] != "patch") {
            let is_kept = kept.iter().any(|other| other["kind"] == change["kind"] && other["path"] == change["path"]);
            assert!(is_kept, "seed {seed}: {} loses: {}", text(&event["name"]), text(&change["message"]));
        }
    }
    let remarks: usize = after.iter().map(|(_, bytes)| String::from_utf8_lossy(bytes).matches("remark").count()).sum();
    assert!(remarks >= new.iter().map(|(_, text)| text.matches("remark").count()).sum(), "seed {seed}");
    for (path, text) in &new {
        let is_prose = |line: &&str| line.contains("prose") || line.contains("contact");
        let prose = |text: &str| Vec::from_iter(text.lines().filter(is_prose).map(str::to_owned));
        assert_eq!(prose(&repository.read(path)), prose(text), "seed {seed}");
        // protox takes no byte order mark.
        if path.ends_with(".proto") && text.is_ascii() {
            protobuf::compile(&repository, path).unwrap();
        }
    }
    repository.run("fix main").exits(0);
    assert!(files_in(repository.path()) == after, "seed {seed}: a second run changes something");

    let patched = Folder::repository(new);
    patched.write(".git/fix.patch", patch);
    patched.git("apply .git/fix.patch");
    assert!(files_in(patched.path()) == after, "seed {seed}: the patch gives something else");
    true
}

#[test]
fn fix_mends_everything_or_changes_nothing() {
    let mended: Vec<u64> = seeds(60).into_par_iter().filter(|seed| try_fix(*seed)).collect();
    assert!(mended.len() > seeds(60).count() / 2, "only {} were mended", mended.len());
    for layout in 0..LAYOUTS {
        assert!(mended.iter().any(|seed| seed % LAYOUTS == layout), "layout {layout} was never mended");
    }
}

/// The program raises the signal itself, in the middle of a write. Only a debug build does.
#[cfg(all(unix, debug_assertions))]
#[test]
fn a_stop_between_any_two_writes_loses_nothing() {
    let tree = |kind: &'static str| -> Tree {
        let own = |name: &str| vec![(name.to_owned(), kind)];
        vec![
            ("schemas/a.json", format!("{:#}\n", with_part(&own("first"), "part.json"))),
            ("schemas/b.json", format!("{:#}\n", with_part(&own("second"), "part.json"))),
            ("schemas/part.json", format!("{:#}\n", object(&own("third")))),
        ]
    };
    let stopped = |signal: u8, write: usize| {
        let repository = edited(&tree("string"), &tree("boolean"));
        let mut command = isolated(program(), repository.path());
        let run = Run::of(command.args(["fix", "main"]).env("EVCOMPAT_TEST_SIGNAL", format!("{signal} {write}")));
        (run, repository)
    };
    let (kill, interrupts, writes) = (9, [1, 2], 6);
    let (_, finished) = stopped(kill, writes);
    for write in 0..writes {
        let (run, repository) = stopped(kill, write);
        assert_eq!(run.code, -1, "{run:?}");
        let files = files_in(repository.path());
        for field in ["first", "second", "third"] {
            let has_edit = |(path, bytes): &(String, Vec<u8>)| {
                path.ends_with(".json")
                    && serde_json::from_slice::<Value>(bytes).unwrap()["properties"][field]["type"] == "boolean"
            };
            assert!(files.iter().any(has_edit), "a kill at write {write} loses `{field}`");
        }
        assert!(!repository.run("list --files").exits(0).has(".tmp"));
        repository.run("fix main").exits(0);
        let mut resumed = files_in(repository.path());
        resumed.retain(|(path, _)| !path.ends_with(".tmp"));
        assert!(resumed == files_in(finished.path()), "a second run after a kill at write {write}");

        let (run, repository) = stopped(interrupts[write % 2], write);
        run.exits(0);
        assert!(files_in(repository.path()) == files_in(finished.path()), "an interrupt at write {write}");
    }
}

/// Signals reach the whole process, so the test starts itself again to be the program that calls the library.
#[cfg(all(unix, debug_assertions))]
#[test]
fn fix_holds_back_an_interrupt_after_validate_in_the_same_program() {
    const SIGNAL: &str = "EVCOMPAT_TEST_SIGNAL";
    if std::env::var_os(SIGNAL).is_some() {
        for command in ["evcompat validate --event schemas/a events.txt", "evcompat fix main"] {
            assert_eq!(evcompat::run(command.split(' ')), std::process::ExitCode::SUCCESS, "{command}");
        }
        return;
    }
    let tree = |kind| vec![("schemas/a.json", format!("{:#}\n", object(&vec![("a".to_owned(), kind)])))];
    let repository = edited(&tree("string"), &tree("boolean"));
    repository.write("events.txt", r#"{"a": true}"#);
    let mut command = isolated(std::env::current_exe().unwrap(), repository.path());
    Run::of(command.arg("fix_holds_back_an_interrupt").env(SIGNAL, "2 0")).exits(0);
    assert!(repository.read("schemas/a.v2.json").contains("boolean"));
}

#[cfg(unix)]
#[test]
fn a_file_and_its_next_major_keep_its_mode_and_owner() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

    let tree = |kind| vec![("v1/paid.json", object(&vec![("a".to_owned(), kind)]).to_string())];
    let repository = edited(&tree("string"), &tree("boolean"));
    let [old, new] = ["v1/paid.json", "v2/paid.json"].map(|path| repository.path().join(path));
    std::fs::set_permissions(&old, PermissionsExt::from_mode(0o640)).unwrap();
    // Only root can do this. For anyone else the owner stays the same anyway.
    let _ = chown(&old, Some(4321), Some(4321));
    let rights =
        |path: &std::path::Path| path.metadata().map(|found| (found.mode(), found.uid(), found.gid())).unwrap();
    let before = rights(&old);
    repository.run("fix main").exits(0);
    assert_eq!([rights(&old), rights(&new)], [before; 2]);
}

#[cfg(unix)]
#[test]
fn an_output_that_cannot_be_written_leaves_the_old_file() {
    let schema = object(&vec![("a".to_owned(), "string")]).to_string();
    let repository = Folder::repository([("paid.json", schema.as_str()), ("EVENTS.md", "The old page.")]);
    let script = "trap '' XFSZ; ulimit -f 0; exec \"$0\" registry -o EVENTS.md";
    Run::of(isolated("sh", repository.path()).args(["-c", script]).arg(program())).exits(2);
    assert_eq!(repository.read("EVENTS.md"), "The old page.");
}

#[test]
fn a_break_against_either_merge_base_is_mended() {
    let catalog = |fields: &str| format!("events:\n  - name: e0\n    version: v1\n    payload: {{{fields}}}\n");
    for (ours, theirs) in [("main", "topic"), ("topic", "main")] {
        let repository = Folder::repository([("events.yaml", catalog("id: string"))]);
        repository.git("branch topic");
        for (branch, path, text) in
            [(ours, "events.yaml", catalog("id: string, memo: string?")), (theirs, "a.txt", String::new())]
        {
            repository.git(&format!("checkout -q {branch}"));
            repository.write(path, text);
            repository.commit();
            repository.git(&format!("tag {branch}-before"));
        }
        for step in ["checkout -q main", "merge topic-before -m in", "checkout -q topic", "merge main-before -m back"] {
            repository.git(step);
        }
        repository.write("events.yaml", catalog("id: string"));
        repository.run("diff main").exits(1);
        repository.run("fix main").exits(0);
        repository.run("diff main").exits(0);
    }
}
