//! Generated informal catalogs. One seed decides what a file says, and another how it is worded.

use serde_json::{Map, Value, json};

use super::{Dice, seeds};
use crate::support::{Folder, items, text};

const FILES: u64 = 120;
const FIELDS: [&str; 5] = ["kilnId", "peak_heat", "vented", "shelves", "potter"];
const VERBS: [&str; 3] = ["Fired", "Cooled", "Sold"];
const PROSE: [&str; 8] = [
    "Which one",
    "Potter",
    "Potter (full name)",
    "List of shelves",
    "Email, if known",
    "At most ≤ 5",
    "Sent once the burners stop.",
    "see `potter`, on the door",
];

/// A value of one of four kinds.
fn sample(kind: usize, words: &mut Dice) -> Value {
    let options = [
        json!(["k-7", "EUR", "glazed", "Ada", "ada@kiln.example", "2030-01-15"]),
        json!([1, -2.5, 1000]),
        json!([true, false]),
        json!([[], ["a"], ["raku", "salt"]]),
    ];
    words.pick(options[kind].as_array().unwrap())
}

fn payload(fields: &[&str], facts: &mut Dice, words: &mut Dice) -> Value {
    let form = facts.below(6);
    let written = fields.iter().enumerate().map(|(position, field)| {
        // The first is text, since a map of nothing but lists gives allowed values.
        let kind = if position == 0 { 0 } else { facts.below(4) };
        let (prose, sample) = (words.pick(&PROSE), sample(kind, words));
        let value = match form {
            0 => sample,
            1 => json!(prose),
            2 => json!(format!("string · {prose}")),
            3 => json!({"type": "string", "description": prose, "example": words.pick(&["a", "b"])}),
            4 => json!({"name": field, "type": "int", "description": prose}),
            _ => json!(format!("{field} - {prose}")),
        };
        (field.to_string(), value)
    });
    if form < 4 { Value::Object(written.collect()) } else { written.map(|(_, value)| value).collect() }
}

/// The first field of the first event is called `first_field`.
fn catalog(seed: u64, wording: u64, first_field: &str) -> String {
    let (mut facts, mut words) = (Dice::new(seed), Dice::new(seed << 8 | wording));
    let mut by_name = Map::new();
    for (position, verb) in VERBS.iter().enumerate().take(1 + facts.below(3)) {
        let name = facts.pick(&[format!("Kiln{seed}{verb}"), format!("kiln{seed}.{}", verb.to_lowercase())]);
        let mut fields = FIELDS[..2 + facts.below(4)].to_vec();
        if position == 0 {
            fields[0] = first_field;
        }
        let key = facts.pick(&["payload", "fields", "payload_fields", "campos"]);
        let payload = payload(&fields, &mut facts, &mut words);
        by_name.insert(name.clone(), json!({"name": name, "description": words.pick(&PROSE), key: payload}));
    }
    let listed: Vec<&Value> = by_name.values().collect();
    let shapes = [
        json!(by_name),
        json!({"messages": listed}),
        json!({"pottery": {"kiln_events": by_name}}),
        json!({"topics": {"pottery": {"events": listed}}}),
    ];
    format!("{:#}", facts.pick(&shapes))
}

fn compared(old: impl Fn(u64) -> String, new: impl Fn(u64) -> String, exit: i32) -> Value {
    let folder = Folder::new();
    for seed in seeds(FILES) {
        let path = format!("p{seed}/events.{}", if seed % 2 == 0 { "json" } else { "yaml" });
        folder.write(&format!("old/{path}"), old(seed));
        folder.write(&format!("new/{path}"), new(seed));
    }
    folder.run("diff --no-index old new --format json").exits(exit).json()
}

#[test]
fn a_catalog_against_itself_finds_nothing() {
    let report = compared(|seed| catalog(seed, 0, FIELDS[0]), |seed| catalog(seed, 0, FIELDS[0]) + "\n", 0);
    assert!(report["checked"].as_u64() >= Some(seeds(FILES).end));
    assert_eq!((items(&report["events"]).count(), items(&report["findings"]).count()), (0, 0));
}

#[test]
fn other_descriptions_and_samples_never_fail() {
    for [old, new] in [[0, 1], [2, 0], [3, 4]] {
        let report = compared(|seed| catalog(seed, old, FIELDS[0]), |seed| catalog(seed, new, FIELDS[0]), 0);
        assert!(["none", "patch"].contains(&text(&report["level"])), "{report}");
    }
}

#[test]
fn a_renamed_field_is_caught_however_the_catalog_is_reworded() {
    let report = compared(|seed| catalog(seed, 0, FIELDS[0]), |seed| catalog(seed, 1, "ovenId"), 1);
    let broken = items(&report["findings"]).filter(|finding| finding["rule"] == "major-bump-required");
    assert_eq!(broken.count() as u64, seeds(FILES).end);
}

#[test]
fn fix_leaves_a_catalog_alone_and_says_what_to_write() {
    for seed in seeds(3) {
        let folder = Folder::repository([("events.json", catalog(seed, 0, FIELDS[0]))]);
        let changed = catalog(seed, 0, "ovenId");
        folder.write("events.json", &changed);
        folder.run("fix main").exits(1).says("keep the old entry, and add a copy with `version: \"v2\"`");
        assert_eq!(folder.read("events.json"), changed);
    }
}
