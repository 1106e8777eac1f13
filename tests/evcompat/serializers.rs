//! The reader of source code, held to what real serializers wrote and refused. testdata/serializers/README.md
//! describes the cases and their recordings.

use std::collections::{BTreeMap, BTreeSet};

use miniz_oxide::mz_adler32_oxide;
use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::Value;

use crate::support::{Folder, changes, compare, items, project, text};

/// The kinds of change after which a decoder can still read the event, though not what was meant.
const MISREAD: [&str; 4] = ["field-removed", "field-made-optional", "field-number-changed", "undecided"];

#[derive(Deserialize)]
struct Suite {
    file: String,
    template: String,
    #[serde(default)]
    defaults: Case,
    case: Vec<Case>,
}

type Case = BTreeMap<String, String>;

#[derive(Deserialize)]
struct Recording {
    case: String,
    old: Side,
    new: Option<Side>,
}

#[derive(Deserialize)]
struct Side {
    checksum: u32,
    writes: Vec<String>,
    /// The errors that its decoder gave for what the other side wrote.
    #[serde(default)]
    refuses: Vec<String>,
}

impl Side {
    fn events(&self) -> Vec<Value> {
        self.writes.iter().map(|event| serde_json::from_str(event).unwrap()).collect()
    }
}

fn checksum(text: &str) -> u32 {
    mz_adler32_oxide(1, text.as_bytes())
}

impl Suite {
    /// The file that record.py compiles for one side, with `$unit` still in it.
    fn source(&self, case: &Case, side: usize) -> String {
        let fill = |found: &Captures<'_>| {
            case.get(&found[1]).or(self.defaults.get(&found[1])).map_or(&found[0], String::as_str).to_owned()
        };
        let whole = Regex::new(r"\$(\w+)").unwrap().replace_all(&self.template, fill);
        Regex::new("(?s)«(.*?)→(.*?)»").unwrap().replace_all(&whole, ["$1", "$2"][side]).into_owned()
    }

    fn disagreements(&self, case: &Case, recording: &Recording) -> Vec<String> {
        let mut found = Vec::new();
        for (index, side) in [&recording.old].into_iter().chain(&recording.new).enumerate() {
            let unit = format!("{}{}", ["old", "new"][index], checksum(&recording.case));
            let source = self.source(case, index).replace("$unit", &unit);
            assert_eq!(checksum(&source), side.checksum, "`{}` has changed, so run record.py", recording.case);
            found.extend(about_writing(&self.file, &source, side));
        }
        if let Some(new) = &recording.new {
            let [before, after] = [0, 1].map(|side| self.source(case, side).replace("$unit", "unit"));
            let report = compare(&self.file, before, after, "--format json").json();
            found.extend(about_reading(&report, &recording.old, new, case.contains_key("lenient")));
        }
        found
    }
}

/// `validate` must accept each event and know each key, and each field that the registry lists must have been written.
fn about_writing(file: &str, source: &str, side: &Side) -> Vec<String> {
    let folder = Folder::new();
    folder.write(file, source);
    folder.write("capture.jsonl", side.writes.join("\n"));
    let run = folder.run("validate capture.jsonl --event Sample --format json");
    if run.code == 2 {
        return vec![run.err];
    }
    let report = run.json();
    assert_eq!(report["captured"]["events"], side.writes.len());
    let mut found: Vec<String> = items(&report["findings"]).map(|own| text(&own["message"]).to_owned()).collect();

    let mut written = BTreeSet::new();
    side.events().iter().for_each(|event| collect_keys(event, &mut written));
    let registry = folder.run("registry").exits(0).out;
    // A row that ends in a remark stands for an item or a variant.
    let field = Regex::new(r"(?m)^\| `(?:[^`]*\.)?([^`. ()]+)` \|").unwrap();
    let listed = field.captures_iter(registry.split("| Field |").nth(1).unwrap_or_default());
    let unwritten = listed.filter(|name| !written.contains(name[1].trim_end_matches("[]")) && &name[1] != "*");
    found.extend(unwritten.map(|name| format!("`{}` is read, but never written", &name[1])));
    found
}

/// At any depth, and by what follows the last dot, as the registry's paths end.
fn collect_keys(value: &Value, keys: &mut BTreeSet<String>) {
    for (key, inner) in value.as_object().into_iter().flatten() {
        keys.extend(key.rsplit('.').next().map(str::to_owned));
        collect_keys(inner, keys);
    }
    items(value).for_each(|item| collect_keys(item, keys));
}

fn about_reading(report: &Value, old: &Side, new: &Side, is_lenient: bool) -> Vec<String> {
    let mut found = Vec::new();
    let (before, after) = (old.events(), new.events());
    let mut is_tolerated = false;
    for (name, reader) in [("consumers", old), ("replay", new)] {
        let breaking = changes(report).filter(|change| items(&change["breaks"]).any(|side| side == name));
        let kinds: Vec<&str> = breaking.map(|change| text(&change["kind"])).collect();
        let predicts_refusal = kinds.iter().any(|kind| !MISREAD.contains(kind));
        match (reader.refuses.is_empty(), kinds.is_empty()) {
            (false, true) => found.push(format!("the decoder refuses, but {name} is said to be safe")),
            (true, false) if predicts_refusal && is_lenient => is_tolerated = true,
            (true, false) if predicts_refusal || before == after => {
                found.push(format!("{kinds:?} is said to break {name}, but the decoder reads it"));
            }
            _ => {}
        }
    }
    if is_lenient && !is_tolerated {
        found.push("it is marked `lenient` without need".to_owned());
    }
    // Events that are made of the same values must still say all that they said.
    if report["ok"] == true && !before.iter().all(|was| after.iter().any(|now| includes(now, was))) {
        found.push("what is written has changed, but the check passes".to_owned());
    }
    found
}

fn includes(whole: &Value, part: &Value) -> bool {
    match part.as_object() {
        Some(members) => members.iter().all(|(key, inner)| whole.get(key).is_some_and(|own| includes(own, inner))),
        None => whole == part,
    }
}

fn hold(name: &str) {
    let read = |path: String| std::fs::read_to_string(project("testdata/serializers").join(path)).unwrap();
    let suite: Suite = toml::from_str(&read(format!("{name}.toml"))).unwrap();
    let recordings = read(format!("recordings/{name}.jsonl"));
    assert_eq!(recordings.lines().count(), suite.case.len(), "the cases have changed, so run record.py");
    let mut faults = Vec::new();
    for (case, line) in suite.case.iter().zip(recordings.lines()) {
        let recording: Recording = serde_json::from_str(line).unwrap();
        let found = suite.disagreements(case, &recording);
        match case.get("unread") {
            Some(_) if found.is_empty() => faults.push(format!("{}: it is no longer `unread`", recording.case)),
            None if !found.is_empty() => faults.push(format!("{}:\n    {}", recording.case, found.join("\n    "))),
            _ => {}
        }
    }
    assert!(faults.is_empty(), "{} of {} cases disagree:\n{}", faults.len(), suite.case.len(), faults.join("\n"));
}

macro_rules! suites {
    ($($name:ident),*) => {
        $(#[test]
        fn $name() {
            hold(&stringify!($name).replace('_', "-"));
        })*
    };
}

suites!(system_text_json, newtonsoft, jackson, gson, kotlinx, encoding_json, json_stringify, zod);
suites!(pydantic, dataclasses, marshmallow, serde);
