//! Generated pages about events. One seed decides what a page says, and another how it is worded.

use serde_json::Value;

use super::{Dice, seeds};
use crate::support::{Folder, items, text};

const FIELDS: [&str; 6] = ["kilnId", "peak_heat", "vented", "firedAt", "shelves", "potter"];
const VERBS: [&str; 3] = ["Fired", "Cooled", "Sold"];
/// What each field's samples are drawn from.
const SAMPLES: [&[&str]; 4] = [
    &["\"k-7\"", "\"uuid\"", "\"a, b } c\"", "\"email\"", "\"<any>\"", "null", "..."],
    &["1", "-2.5", "1e3", "null", "<number>"],
    &["true", "false", "null"],
    &["[]", "[\"a\"]", "[\"a\", \"b\", ...]"],
];
const TITLES: [&str; 3] = ["# Events\n\nOn Kafka.", "# Notes", "# What the pottery tells others"];
const PROSE: [&str; 7] = [
    "",
    "Sent once the burners stop.",
    "Note: billing reads `potter` first.",
    "Call `addEventListener` in a browser.",
    "**Why:** the `kilnId` is on the door.",
    "Things to check:\n\n- `glaze` is dry\n- nobody is inside",
    "> Same as ever, and no HTTP call.",
];

/// With `renamed`, the first field of the first event has another name.
fn page(seed: u64, wording: u64, renamed: Option<&str>) -> String {
    let (mut facts, mut words) = (Dice::new(seed), Dice::new(seed << 8 | wording));
    // The first wording always has the evidence, and the others may lose it.
    let mut page = format!("{}\n\n", if wording == 0 { TITLES[0] } else { words.pick(&TITLES) });
    if facts.one_in(3) {
        let heading = words.pick(&["Envelope", "1. Common fields", "How each one looks"]);
        page += &format!("## {heading}\n\n```json\n{{ \"eventId\": \"uuid\", \"data\": {{}} }}\n```\n\n");
    }
    for (position, verb) in VERBS.iter().enumerate().take(1 + facts.below(3)) {
        let name = facts.pick(&[
            format!("Kiln{seed}{verb}"),
            format!("kiln{seed}.{}", verb.to_lowercase()),
            format!("KILN{seed}_{}", verb.to_uppercase()),
        ]);
        let mut fields = FIELDS[..2 + facts.below(5)].to_vec();
        if let Some(other) = renamed.filter(|_| position == 0) {
            fields[0] = other;
        }
        let number = words.pick(&["", "2. ", "4.1 ", "B) ", "Event 7: ", "📦 "]);
        let (mark, remark) = (words.pick(&["", "`", "**"]), words.pick(&["", " (new)", " — when it ends", " event"]));
        let prose = words.pick(if wording == 0 { &PROSE[..3] } else { &PROSE });
        let stated = statement(&fields, &mut facts, &mut words);
        page +=
            &format!("## {number}{mark}{name}{mark}{remark}\n\n{prose}\n\n{stated}\n\n{}\n\n", words.pick(&PROSE[..3]));
    }
    page
}

fn statement(fields: &[&str], facts: &mut Dice, words: &mut Dice) -> String {
    let form = facts.below(5);
    let lines = fields.iter().map(|field| {
        let (samples, remark) = (facts.pick(&SAMPLES), words.pick(&["which one", "at most ≤ 5", "see `potter`"]));
        match form {
            0 => format!("  \"{field}\": {}, // {remark}", words.pick(samples)),
            1 => format!("| `{field}` | string | {remark} |"),
            2 => format!("- `{field}` (string): {remark}"),
            3 => format!("  {field}: string; // {remark}"),
            _ => format!("`{field}` ({remark}),"),
        }
    });
    let lines: Vec<String> = lines.collect();
    match form {
        0 => format!("```json\n{{\n{}\n}}\n```", lines.join("\n")),
        1 => format!("| Field | Type | Notes |\n|---|---|---|\n{}", lines.join("\n")),
        2 => format!("Fields:\n\n{}", lines.join("\n")),
        3 => format!("```ts\ninterface Body {{\n{}\n}}\n```", lines.join("\n")),
        _ => format!("**Fields:** {}", lines.join(" ")),
    }
}

fn compared(old: impl Fn(u64) -> String, new: impl Fn(u64) -> String, exit: i32) -> Value {
    let folder = Folder::new();
    for seed in seeds(150) {
        folder.write(&format!("old/p{seed}/notes.md"), old(seed));
        folder.write(&format!("new/p{seed}/notes.md"), new(seed));
    }
    folder.run("diff --no-index old new --format json").exits(exit).json()
}

#[test]
fn a_page_against_itself_finds_nothing() {
    let report = compared(|seed| page(seed, 0, None), |seed| page(seed, 0, None) + "\n", 0);
    assert!(report["checked"].as_u64() >= Some(seeds(150).end));
    assert_eq!((items(&report["events"]).count(), items(&report["findings"]).count()), (0, 0));
}

#[test]
fn other_prose_numbers_and_samples_are_no_change() {
    for [old, new] in [[0, 1], [2, 0], [3, 4]] {
        let report = compared(|seed| page(seed, old, None), |seed| page(seed, new, None), 0);
        assert!(["none", "patch"].contains(&text(&report["level"])), "{report}");
    }
}

#[test]
fn a_renamed_field_is_caught_however_the_page_is_reworded() {
    let report = compared(|seed| page(seed, 0, None), |seed| page(seed, 1, Some("ovenId")), 1);
    let broken = items(&report["findings"]).filter(|finding| finding["rule"] == "major-bump-required");
    assert_eq!(broken.count() as u64, seeds(150).end);
}

#[test]
fn a_name_is_never_lost_in_silence() {
    let forms = [
        "**Sent over:** `@`",
        "It also has a `@`.",
        "| Bus | Note |\n|---|---|\n| `@` | ours |",
        "```text\nkiln -> @\n```",
    ];
    let with = |seed, name| format!("{}\n{}\n", page(seed, 0, None), Dice::new(seed).pick(&forms).replace('@', name));
    let report = compared(|seed| with(seed, "glaze_line"), |seed| with(seed, "salt_line"), 0);
    let warned = items(&report["findings"]).filter(|finding| finding["rule"] == "unchecked-file");
    assert_eq!(warned.count() as u64, seeds(150).end);
}

#[test]
fn a_damaged_page_is_never_refused() {
    let damaged = |seed| {
        let (mut dice, mut characters) = (Dice::new(seed), Vec::from_iter(page(seed, 0, None).chars()));
        for _ in 0..12 {
            let at = dice.below(characters.len());
            characters[at] = dice.pick(&['{', '}', '[', '"', '`', '|', '\n', '#', ':', '-', '.', 'é', '：', ' ']);
        }
        String::from_iter(characters)
    };
    compared(damaged, |seed| damaged(seed) + "\n", 0);
}

#[test]
fn fix_leaves_a_page_alone_and_says_what_to_write() {
    for seed in seeds(3) {
        let folder = Folder::repository([("notes.md", page(seed, 0, None))]);
        let changed = page(seed, 0, Some("ovenId"));
        folder.write("notes.md", &changed);
        folder.run("fix main").exits(1).says("a second section, with `**Version:** v2` below its heading");
        assert_eq!(folder.read("notes.md"), changed);
    }
}
