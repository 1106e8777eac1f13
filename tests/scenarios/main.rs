//! Runs `testdata/scenarios/*.toml`. Each case is a test with its own name and its own git repository.
//! `testdata/README.md` has the format.

mod resident;
#[allow(dead_code, reason = "the other test program uses the rest")]
#[path = "../evcompat/support.rs"]
mod support;

use std::collections::{BTreeMap, BTreeSet};
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Failed, Trial};
use serde::Deserialize;
use serde_json::Value;

use support::{Folder, Run, changes, files_in, items, project, text};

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
    errors: Vec<String>,
    warnings: Vec<String>,
    waived: Vec<String>,
    changes: BTreeSet<String>,
    events: Option<BTreeSet<String>>,
    report: Option<bool>,
    at: Vec<String>,
    level: Option<Value>,
    breaks: Option<BTreeSet<String>>,
    says: Vec<String>,
    never_says: Vec<String>,
    witness: bool,
    json: Option<Value>,
    keeps: Vec<(String, String)>,
    standing: BTreeMap<String, String>,
}

impl Case {
    /// A run that exits with 2 prints a report only if it has findings.
    fn has_findings(&self) -> bool {
        !(self.errors.is_empty() && self.warnings.is_empty() && self.waived.is_empty())
    }

    fn expects_a_report(&self) -> bool {
        let has_optional =
            self.events.is_some() || self.level.is_some() || self.breaks.is_some() || self.json.is_some();
        self.has_findings() || has_optional || !self.changes.is_empty() || !self.at.is_empty() || self.witness
    }
}

impl Run {
    /// A change that touches no contract has no events counted.
    fn is_uncounted_form_of(&self, counted: &Self) -> bool {
        let verdict = |run: &Self| ["ok", "level", "notes", "events", "findings"].map(|key| run.json()[key].clone());
        self.has("touches no contract") && self.code == counted.code && verdict(self) == verdict(counted)
    }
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
            ["tag", ref names @ ..] => {
                folder.commit();
                for name in names {
                    folder.git(&format!("tag {name}"));
                }
            }
            ["peer", name, path, text] => {
                folder.write(".git/info/exclude", "/peers/\n");
                folder.write(&format!("peers/{name}/{path}"), text);
                for command in ["init --initial-branch=main", "add --all", "commit --message=change"] {
                    folder.git(&format!("-C peers/{name} {command}"));
                }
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
    if case.main.is_empty() {
        folder.git("checkout -b change");
    } else {
        folder.git("branch change");
        apply(&folder, &case.main);
        folder.commit();
        folder.git("checkout change");
    }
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

fn distinct<'v>(values: impl Iterator<Item = &'v Value>) -> BTreeSet<String> {
    values.map(|value| text(value).to_owned()).collect()
}

/// The keys of the case that the report does not meet.
fn unmet_in_report(case: &Case, report: &Value) -> Vec<&'static str> {
    let has_exactly = |severity: &str, expected: &[String]| {
        let findings = items(&report["findings"]).filter(|finding| finding["severity"] == severity);
        let mut rules: Vec<&str> = findings.map(|finding| text(&finding["rule"])).collect();
        rules.sort_unstable();
        rules == expected
    };
    let events = distinct(items(&report["events"]).map(|event| &event["name"]));
    let breaks = distinct(changes(report).flat_map(|change| items(&change["breaks"])));
    let placed = changes(report).chain(items(&report["findings"]));
    let places: Vec<String> = placed.map(|at| format!("{}:{}", text(&at["file"]), at["line"])).collect();
    let is_level = |level: &Value| *level == report["level"];
    unmet([
        ("errors", has_exactly("error", &case.errors)),
        ("warnings", has_exactly("warning", &case.warnings)),
        ("waived", has_exactly("waived", &case.waived)),
        ("changes", distinct(changes(report).map(|change| &change["kind"])) == case.changes),
        ("events", case.events.as_ref().is_none_or(|expected| *expected == events)),
        ("at", case.at.iter().all(|place| places.contains(place))),
        ("level", case.level.as_ref().is_none_or(|level| is_level(level) || items(level).any(is_level))),
        ("breaks", case.breaks.as_ref().is_none_or(|expected| *expected == breaks)),
        ("witness", !case.witness || changes(report).any(|change| change["witness"].is_object())),
        ("json", case.json.as_ref().is_none_or(|expected| contains(report, expected))),
    ])
}

fn unmet<const N: usize>(expectations: [(&'static str, bool); N]) -> Vec<&'static str> {
    expectations.into_iter().filter(|(_, holds)| !holds).map(|(key, _)| key).collect()
}

fn run_case(files: &BTreeMap<String, String>, case: &Case) -> Result<(), Failed> {
    if case.expects_a_report() && (case.exit == Some(2) && !case.has_findings() || case.report == Some(false)) {
        return Err("the case has keys about a report, and expects none".into());
    }
    let folder = build(files, case);
    if !case.first.is_empty() {
        folder.run(&case.first.join(" "));
    }
    let command = case.command.as_ref().map_or("diff main HEAD".to_owned(), |words| words.join(" "));
    let command = format!("{command} {} --format json", case.args.join(" "));
    let run: Run = folder.run(&command);

    let mut wrong = unmet([
        ("exit", run.code == case.exit.unwrap_or(i32::from(!case.errors.is_empty()))),
        ("says", case.says.iter().all(|text| run.has(text))),
        ("never_says", !case.never_says.iter().any(|text| run.has(text))),
        ("keeps", case.keeps.iter().all(|(path, text)| folder.read(path).contains(text))),
    ]);
    if !case.standing.is_empty() {
        let listed = folder.run("list --format json").json();
        let standing = |name: &str| {
            items(&listed["events"])
                .find(|event| event["name"] == name)
                .map_or("other", |event| text(&event["standing"]))
        };
        wrong.extend(unmet([("standing", case.standing.iter().all(|(name, expected)| standing(name) == expected))]));
    }
    if command.starts_with("diff") {
        let [everything, least] = ["1", "0"].map(|effort| resident::run(folder.path(), &command, effort));
        wrong.extend(unmet([
            ("report when everything is compared", everything.out == run.out),
            ("report when every shortcut is taken", least.out == run.out || least.is_uncounted_form_of(&run)),
        ]));
    }
    if case.report != Some(false) && (run.code != 2 || case.has_findings()) {
        wrong.extend(unmet_in_report(case, &run.json()));
    }
    if wrong.is_empty() { Ok(()) } else { Err(format!("wrong {}\n{}{}", wrong.join(", "), run.out, run.err).into()) }
}

fn main() -> ExitCode {
    if std::env::args().nth(1).as_deref() == Some(resident::SERVE) {
        return resident::serve();
    }
    let mut trials = Vec::new();
    for (file, content) in files_in(&project("testdata/scenarios")) {
        let suite: Suite = toml::from_slice(&content).unwrap_or_else(|error| panic!("{file}: {error}"));
        let files = Arc::new(suite.files);
        for case in suite.case {
            let (name, files) = (format!("{}: {}", file.trim_end_matches(".toml"), case.name), Arc::clone(&files));
            trials.push(Trial::test(name, move || run_case(&files, &case)));
        }
    }
    assert!(!trials.is_empty());
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
