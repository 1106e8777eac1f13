//! `history` gives the verdicts of `diff`, in every kind of repository.

use serde_json::Value;

use crate::support::{Folder, ORDER_PROTO, Run, isolated, items, text};

const CATALOG: &str = "types:\n  Money: {cents: integer}\nevents:\n  - name: shop.paid\n    version: 1\n    payload:\n      \
                       total: Money\n      way: {type: string, enum: [card]}\n";

fn commit(repository: &Folder, date: &str, subject: &str) {
    repository.git("add --all");
    let mut git = isolated("git", repository.path());
    git.env("GIT_COMMITTER_DATE", format!("{date}T12:00:00Z"));
    Run::of(git.args(["commit", "--allow-empty", "--allow-empty-message", "--message", subject])).exits(0);
}

fn history(repository: &Folder, arguments: &str) -> Value {
    repository.run(&format!("history {arguments} --format json")).exits(0).json()
}

fn verdicts(history: &Value) -> Vec<&str> {
    items(&history["commits"]).map(|commit| text(&commit["verdict"])).collect()
}

/// For each file, the texts that it can have. An empty one stands for no file.
fn states() -> Vec<(&'static str, Vec<String>)> {
    let varied = |path, text: &str, old: &str, others: &[&str]| {
        (path, [old].iter().chain(others).map(|new| text.replace(old, new)).chain([String::new()]).collect())
    };
    let record = r#"{"type": "record", "name": "Sent", "fields": [{"name": "to", "type": "Place"}]}"#;
    let place = r#"{"type": "record", "name": "Place", "fields": [{"name": "zip", "type": "int"}]}"#;
    let schema = r#"{"type": "object", "properties": {"id": {"$ref": "../data/id.json"}}}"#;
    vec![
        varied("order.proto", ORDER_PROTO, "uint64", &["string", "uint32"]),
        varied("events.yaml", CATALOG, "[card]", &["[card, cash]", "[cash]"]),
        varied("sent.avsc", record, "Place", &["string"]),
        varied("place.avsc", place, "int", &["long", "string"]),
        varied("schemas/left.json", schema, "id\":", &["key\":"]),
        varied("data/id.json", r#"{"maxLength": 5}"#, "5", &["6", "4", "}"]),
        varied("data/other.json", r#"{"most": 5}"#, "5", &["6"]),
        varied(
            "packed.ts",
            "/** @event shop.packed */\nexport interface Packed { n: string }\n",
            "string",
            &["number"],
        ),
        varied("NOTES.md", "# Notes\n\nWe sell.\n", "sell", &["ship"]),
    ]
}

#[test]
fn each_verdict_is_that_of_diff() {
    let (states, mut seen) = (states(), std::collections::BTreeSet::new());
    for (seed, config) in [(1, ""), (2, "transitive = true\ncompatibility = 'backward'\n")] {
        let mut random = fastrand::Rng::with_seed(seed);
        let repository = Folder::repository(states.iter().map(|(path, texts)| (path, &texts[0])));
        for _ in 0..30 {
            let (path, texts) = random.choice(&states).unwrap();
            repository.write(path, random.choice(texts).unwrap());
            if repository.read(path).is_empty() {
                repository.delete(path);
            }
            repository.commit();
        }
        repository.write("evcompat.toml", config);
        let history = history(&repository, "main..HEAD");
        assert_eq!(history["history"]["commits"], 30);
        for commit in items(&history["commits"]) {
            let id = text(&commit["commit"]);
            let diff =
                |more: &str| repository.run(&format!("diff {id}~1 {id} --config evcompat.toml --format json {more}"));
            let (run, verdict) = (diff(""), text(&commit["verdict"]).replace("warned", "passed"));
            assert_eq!(verdict, ["passed", "failed", "not-checked"][run.code as usize], "{commit}\n{run:?}");
            seen.insert(verdict);
            if run.code == 2 {
                continue;
            }
            let report = run.json();
            let errors = items(&report["findings"]).filter(|finding| finding["severity"] == "error");
            let messages = |findings: Vec<&Value>| Vec::from_iter(findings.iter().map(|own| own["message"].clone()));
            assert_eq!(messages(items(&commit["errors"]).collect()), messages(errors.collect()));
            assert_eq!(commit["changed"], report["level"] != "none", "{commit}");
            if commit["changed"] == true {
                let is_turned = items(&commit["turned_by"]).any(|line| line == "compatibility = \"forward\"");
                assert_eq!(is_turned, diff("--compatibility forward").code != run.code, "{commit}");
            }
        }
    }
    assert_eq!(seen.len(), 3);
}

#[test]
fn a_merge_is_one_change_with_all_that_it_brings() {
    let repository = Folder::repository([("events.yaml", CATALOG)]);
    for (old, new) in [("integer", "string"), ("string}", "boolean}")] {
        repository.edit("events.yaml", old, new);
        repository.commit();
    }
    repository.git("checkout main");
    repository.git("merge --no-ff --no-edit change");
    repository.git("config log.diffMerges off");
    assert_eq!(verdicts(&history(&repository, "")), ["failed", "passed"]);
    repository.run("history").says("Merge branch 'change'").says("to boolean");
}

#[test]
fn each_commit_is_judged_on_its_own_day() {
    let old = "  - {name: shop.NAME, version: 1, status: deprecated, sunset: 2030-03-01, payload: {id: uuid}}\n";
    let [first, second] = ["first", "second"].map(|name| old.replace("NAME", name));
    let repository = Folder::repository([("events.yaml", format!("{CATALOG}{first}{second}"))]);
    for (entry, date) in [(first, "2030-02-28"), (second, "2030-03-01")] {
        repository.edit("events.yaml", &entry, "");
        commit(&repository, date, "Remove an event");
    }
    assert_eq!(verdicts(&history(&repository, "main..")), ["passed", "failed"]);
    assert_eq!(verdicts(&history(&repository, "HEAD --since 2030-03-01")), ["passed"]);
}

#[test]
fn the_settings_can_be_pasted_and_do_what_they_say() {
    let repository = Folder::repository([("events.yaml", CATALOG)]);
    for (old, new) in [("[card]", "[card, cash]"), ("[card, cash]", "[cash]"), ("[cash]", "[cash, coin]")] {
        repository.edit("events.yaml", old, new);
        repository.commit();
    }
    let shown = repository.run("history HEAD").exits(0).says("3 would have failed").out;
    let settings = shown.split("\n\n").find(|block| block.contains("# lets")).unwrap();
    assert!(settings.contains("\ncompatibility = \"backward\"    # lets 2 of 3 through"), "{settings}");
    assert!(settings.contains("# compatibility = \"forward\"   # lets 1 of 3 through"), "{settings}");
    repository.write("evcompat.toml", settings);
    let shown = repository.run("history HEAD").exits(0).says("1 would have failed").out;
    repository.run(shown.split('`').find_map(|part| part.strip_prefix("evcompat ")).unwrap()).exits(1);
}

#[test]
fn a_subject_stays_text() {
    let repository = Folder::repository([("events.yaml", CATALOG)]);
    let hostile = "::error::x ##[error] \u{1b}[2J\r<img src=x> @all [a](http://b) | `c \u{202e}";
    for (old, new, subject) in
        [("integer", "string", hostile), ("string}", "boolean}", ""), ("boolean", "uuid", ":1 2")]
    {
        repository.edit("events.yaml", old, new);
        commit(&repository, "2030-01-16", subject);
    }
    let history = history(&repository, "main..");
    assert_eq!(Vec::from_iter(items(&history["commits"]).map(|own| text(&own["subject"]))), [":1 2", "", hostile]);
    for format in ["text", "markdown", "json"] {
        let out = repository.run(&format!("history main.. --format {format}")).exits(0).out;
        assert!(!out.contains(['\u{1b}', '\r', '\u{202e}']) && !out.contains("##["), "{out}");
        assert!(out.lines().all(|line| !line.trim_start().starts_with("::")), "{out}");
        assert!(format != "markdown" || ["<img", "@all", "[a]("].iter().all(|markup| !out.contains(markup)), "{out}");
    }
}

#[test]
fn every_kind_of_clone_is_read_as_far_as_it_goes() {
    let origin = Folder::repository([("events.yaml", CATALOG)]);
    for (old, new) in [("integer", "string"), ("string}", "boolean}")] {
        origin.edit("events.yaml", old, new);
        origin.commit();
    }
    origin.git("config uploadpack.allowFilter true");
    let whole = history(&origin, "HEAD");
    for options in ["--bare", "--filter=blob:none"] {
        assert_eq!(history(&origin.cloned(options), "HEAD"), whole, "{options}");
    }
    let shallow = origin.cloned("--depth=2");
    let cut = history(&shallow, "HEAD");
    assert_eq!(verdicts(&cut), ["failed", "not-checked"]);
    shallow.git(text(&cut["commits"][1]["cause"]).split('`').find_map(|part| part.strip_prefix("git ")).unwrap());
    assert_eq!(history(&shallow, "HEAD"), whole);
}

#[test]
fn without_commits_there_is_nothing_to_check() {
    let folder = Folder::new();
    folder.run("history").exits(2).says("not a git repository");
    folder.git("init");
    folder.run("history").exits(2).says("no commits yet");
}

#[test]
fn under_transitive_a_shallow_clone_is_told_the_command_that_deepens_it() {
    let origin = Folder::repository([("order.proto", ORDER_PROTO), ("evcompat.toml", "transitive = true\n")]);
    for (old, new) in [("uint64 amount = 2;", "// Gone."), ("// Gone.", "string note = 2;")] {
        origin.edit("order.proto", old, new);
        origin.commit();
    }
    let clone = origin.cloned("--depth=2");
    let warning = clone.run("diff HEAD~1 HEAD").exits(0).says("warning[shallow-history]").out;
    clone.git(warning.split('`').find_map(|part| part.strip_prefix("git ")).unwrap());
    assert!(!clone.run("diff HEAD~1 HEAD").exits(1).says("since commit").has("shallow"));
    origin.git("config uploadpack.allowFilter true");
    origin.cloned("--filter=blob:none").run("diff HEAD~1 HEAD").exits(1).says("since commit");
}
