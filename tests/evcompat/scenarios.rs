//! Runs `testdata/scenarios/*.toml`: each case is a git repository of its own. `testdata/README.md` has the format.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use crate::support::{Folder, changes, files_in, items, project, text};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Suite {
    #[serde(default)]
    files: BTreeMap<String, String>,
    case: Vec<Case>,
}

type Steps = Vec<Vec<String>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    name: String,
    base: Steps,
    main: Steps,
    head: Steps,
    uncommitted: Steps,
    first: Vec<String>,
    command: Option<Vec<String>>,
    args: Vec<String>,
    exit: Option<i32>,
    errors: BTreeSet<String>,
    warnings: Vec<String>,
    changes: Vec<String>,
    events: Vec<String>,
    at: Vec<String>,
    level: Option<Value>,
    breaks: Option<BTreeSet<String>>,
    says: Vec<String>,
    never_says: Vec<String>,
    witness: bool,
    json: Option<Value>,
    keeps: Vec<(String, String)>,
}

fn apply(folder: &Folder, steps: &Steps) {
    for step in steps {
        match step.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["write", path, text] => folder.write(path, text),
            ["append", path, text] => folder.write(path, folder.read(path) + text),
            ["edit", path, old, new] => folder.edit(path, old, new),
            ["copy", path, to] => folder.write(to, folder.read(path)),
            ["move", path, to] => {
                folder.write(to, folder.read(path));
                folder.delete(path);
            }
            ["delete", path] => folder.delete(path),
            ["windows", path] => folder.write(path, format!("\u{feff}{}", folder.read(path).replace('\n', "\r\n"))),
            ["tag", name] => {
                folder.commit();
                folder.git(&format!("tag {name}"));
            }
            _ => panic!("unknown step {step:?}"),
        }
    }
}

fn build(files: &BTreeMap<String, String>, case: &Case) -> Folder {
    let folder = Folder::new();
    folder.git("init --initial-branch=main");
    files.iter().for_each(|(path, text)| folder.write(path, text));
    apply(&folder, &case.base);
    folder.commit();
    folder.git("branch change");
    if !case.main.is_empty() {
        apply(&folder, &case.main);
        folder.commit();
    }
    folder.git("checkout change");
    apply(&folder, &case.head);
    if case.head.last().is_none_or(|step| step[0] != "tag") {
        folder.commit();
    }
    apply(&folder, &case.uncommitted);
    folder
}

fn contains(found: &Value, expected: &Value) -> bool {
    match expected.as_object() {
        Some(members) => members.iter().all(|(key, value)| contains(&found[key], value)),
        None => found == expected,
    }
}

fn check_report(case: &Case, report: &Value, expect: &mut impl FnMut(bool, &str)) {
    let rules =
        |severity| items(&report["findings"]).filter(move |f| f["severity"] == severity).map(|f| text(&f["rule"]));
    expect(rules("error").map(str::to_owned).collect::<BTreeSet<_>>() == case.errors, "errors");
    expect(case.warnings.iter().all(|rule| rules("warning").any(|found| found == rule)), "warnings");
    expect(case.changes.iter().all(|kind| changes(report).any(|change| change["kind"] == *kind)), "changes");
    expect(case.events.iter().all(|name| items(&report["events"]).any(|event| event["name"] == *name)), "events");
    let places =
        || changes(report).chain(items(&report["findings"])).map(|at| format!("{}:{}", text(&at["file"]), at["line"]));
    expect(case.at.iter().all(|place| places().any(|found| found == *place)), "at");
    let is_level = |level: &Value| *level == report["level"];
    expect(case.level.as_ref().is_none_or(|level| is_level(level) || items(level).any(is_level)), "level");
    let breaks =
        changes(report).flat_map(|change| items(&change["breaks"])).map(|side| text(side).to_owned()).collect();
    expect(case.breaks.as_ref().is_none_or(|expected| *expected == breaks), "breaks");
    expect(!case.witness || changes(report).any(|change| change["witness"].is_object()), "witness");
    expect(case.json.as_ref().is_none_or(|expected| contains(report, expected)), "json");
}

fn failure(files: &BTreeMap<String, String>, case: &Case) -> Option<String> {
    let folder = build(files, case);
    if !case.first.is_empty() {
        folder.run(&case.first.join(" "));
    }
    let command = case.command.as_ref().map_or("diff main HEAD".to_owned(), |words| words.join(" "));
    let run = folder.run(&format!("{command} {} --format json", case.args.join(" ")));

    let mut wrong = Vec::new();
    let mut expect = |holds: bool, key: &str| wrong.extend((!holds).then(|| key.to_owned()));
    expect(run.code == case.exit.unwrap_or(i32::from(!case.errors.is_empty())), "exit");
    expect(case.says.iter().all(|text| run.has(text)), "says");
    expect(!case.never_says.iter().any(|text| run.has(text)), "never_says");
    expect(case.keeps.iter().all(|(path, text)| folder.read(path).contains(text)), "keeps");
    if run.code != 2 {
        check_report(case, &run.json(), &mut expect);
    }
    (!wrong.is_empty()).then(|| format!("{}: wrong {}\n{}{}", case.name, wrong.join(", "), run.out, run.err))
}

#[test]
fn every_scenario_holds() {
    let suites = files_in(&project("testdata/scenarios"));
    assert!(!suites.is_empty());
    let mut failures = Vec::new();
    for (name, content) in suites {
        let suite: Suite = toml::from_slice(&content).unwrap_or_else(|error| panic!("{name}: {error}"));
        failures.par_extend(
            suite.case.par_iter().filter_map(|case| Some(format!("{name}: {}", failure(&suite.files, case)?))),
        );
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
