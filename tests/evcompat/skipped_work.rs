//! Only what a change can reach is compared. That never changes a verdict.

use crate::support::{Folder, ORDER_PROTO, Run, isolated, program};

#[test]
fn skipping_gives_the_verdict_of_checking_everything() {
    let contracts = [
        ("order.proto", ORDER_PROTO),
        ("events.yaml", "events:\n  - {name: paid, payload: {a: {$ref: parts/a.json}, b: {$ref: parts/any.json}}}\n"),
        ("parts/a.json", r#"{"maxLength": 3}"#),
        ("parts/any.json", r#"{"$ref": "c.txt"}"#),
        ("parts/c.txt", "maxLength: 3"),
        ("parts/id.json", r#"{"$id": "urn:any"}"#),
        ("more/events.yaml", "events:\n  - {name: sent, payload: parts/a.json, headers: {$ref: 'urn:any'}}\n"),
        ("data/rows.json", r#"[{"id": 1, "name": "first"}]"#),
        ("docs/guide.md", "# Guide\n"),
    ];
    let code = (0..200).flat_map(|number| [(format!("src/{number}.go"), ""), (format!("notes/{number}.md"), "")]);
    let repository = Folder::repository(contracts.map(|(path, text)| (path.to_owned(), text)).into_iter().chain(code));
    let contract = "# Event Contract: a.b\n\n| Field | Type |\n|---|---|\n| token | string |\n";
    for (path, text, skipped) in [
        ("src/1.go", Some("package main"), true),
        ("src/1.go", None, false),
        ("data/rows.json", Some(r#"[{"id": 2, "name": "second"}]"#), false),
        ("data/rows.json", Some(r#"[ {"id": 1, "name": "first"} ]"#), true),
        ("parts/c.txt", Some("maxLength: 2"), false),
        ("docs/guide.md", Some("# A longer guide\n"), true),
        ("docs/guide.md", Some(contract), false),
        ("order.proto", None, false),
        ("events.yaml", Some("nothing: here\n"), false),
        ("parts/a.json", Some(r#"{"maxLength": 2}"#), false),
        ("parts/a.json", Some(r#"{"unrelated": "words"}"#), false),
        ("parts/a.json", None, false),
        ("parts/any.json", Some("false"), false),
        ("parts/id.json", Some(r#"{"$id": "urn:other"}"#), false),
        ("more/parts/a.json", Some(r#"{"unrelated": "words"}"#), false),
        ("evcompat.toml", Some("exclude = [\"order.proto\"]"), false),
    ] {
        repository.git("reset --hard main");
        text.map_or_else(|| repository.delete(path), |text| repository.write(path, text));
        repository.commit();
        let quick = repository.run("diff main HEAD --format json");
        let mut exhaustive = isolated(program(), repository.path());
        let thorough =
            Run::of(exhaustive.args(["diff", "main", "HEAD", "--format", "json"]).env("EVCOMPAT_EXHAUSTIVE", "1"));
        assert_eq!(quick.has("touches no contract"), skipped, "{path}: {text:?}");
        assert!(!thorough.has("touches no contract"));
        assert_eq!(quick.err, thorough.err);
        for key in ["ok", "level", "events", "findings"].into_iter().filter(|_| quick.code != 2) {
            assert_eq!(quick.json()[key], thorough.json()[key], "{path}: {text:?}");
        }
    }
}

#[test]
fn a_large_repository_without_contracts_still_gets_its_warning() {
    let repository = Folder::repository((0..200).map(|number| (format!("events/{number}.md"), "")));
    repository.run("diff main HEAD").exits(0).says("nothing-checked");
}
