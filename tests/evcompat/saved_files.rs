//! A file gives the same result however an editor saved it, or a message that names the cause.

use serde_json::Value;

use crate::support::{Folder, changes, files_in, items, project};

type Saving = (&'static str, fn(&str) -> Vec<u8>);

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

const SAVINGS: [Saving; 7] = [
    ("BOM", |text| format!("\u{feff}{text}").into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("UTF-16LE", |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
    ("UTF-16BE", |text| utf16(text, u16::to_be_bytes)),
    ("blank lines around", |text| format!("\n\n{text}\n\n").into()),
    ("blanks at line ends", |text| text.replace('\n', " \t\n").into()),
    ("no last line end", |text| text.trim_end().into()),
];

/// `testdata/formats` has one event in each format, with a field `amount` of the type `string`.
fn samples() -> Vec<(String, String)> {
    let files = files_in(&project("testdata/formats"));
    files.into_iter().map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap())).collect()
}

/// What is read from the samples, without lines, and what retyping `amount` does to each.
fn reading(save: impl Fn(&str, &str) -> Vec<u8>) -> Result<Vec<String>, String> {
    let folder = Folder::new();
    let retyped = |line: &str| {
        if line.contains("amount") {
            line.replace("string", if line.contains(" = ") { "bool" } else { "boolean" })
        } else {
            line.to_owned()
        }
    };
    for (path, text) in samples() {
        folder.write(&format!("old/{path}"), &text);
        folder.write(&format!("saved/{path}"), save(&path, &text));
        folder.write(&format!("new/{path}"), save(&path, &text.split_inclusive('\n').map(retyped).collect::<String>()));
    }
    let same = folder.run("diff --no-index old saved --format json");
    if same.code == 2 {
        return Err(same.err);
    }
    assert_eq!(same.json()["level"], "none", "{}", same.out);
    let facts = |event: &Value| {
        let own = &event["versions"][0];
        format!(
            "{} {}",
            event["name"],
            ["version", "status", "sunset", "consumers"].map(|key| own[key].to_string()).join(" ")
        )
    };
    let (listed, report) =
        (folder.run("-C saved list --format json").json(), folder.run("diff --no-index old new --format json").json());
    let broken = changes(&report).map(|change| format!("{} {} {}", change["kind"], change["path"], change["level"]));
    Ok(items(&listed["events"]).map(facts).chain(broken).collect())
}

fn clean() -> Vec<String> {
    let clean = reading(|_, text| text.into()).unwrap();
    assert_eq!(clean.iter().filter(|fact| fact.contains("2030-09-01")).count(), 12, "{clean:#?}");
    // The configuration lowers the level, which shows that it was read.
    assert_eq!(clean.iter().filter(|fact| fact.ends_with(r#""amount" "patch""#)).count(), 12, "{clean:#?}");
    clean
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    let clean = clean();
    for (name, save) in SAVINGS {
        assert_eq!(reading(|_, text| save(text)).as_ref(), Ok(&clean), "{name}");
    }
}

#[test]
fn other_ways_to_type_it_make_no_difference() {
    let clean = clean();
    for (file, old, new) in [
        ("", "2030-09-01", "01.09.2030"),
        ("", "2030-09-01", "1 September 2030"),
        ("", "2030-09-01", "Sep 1, 2030"),
        (".proto", "  ", "\t"),
        (".proto", "@sunset ", "@Sunset:\u{a0}"),
        (".proto", "\n", "\n\n"),
        (".json", "  ", "\t"),
        (".avsc", "  ", "\t"),
        (".yaml", "\n", "\n\n"),
        ("events.yaml", "events:", "# Events\n---\nEvents:"),
        ("events.yaml", "sunset:", "SUNSET:"),
        ("contract.md", " ", "\u{a0}"),
        ("contract.md", "| ", "|\t"),
        ("contract.md", "|\n", "|\n\n"),
        ("contract.md", "| Field | Type | Required |", "| FIELD | type | **Required** |"),
        ("contract.md", "| amount", "| | | |\n| amount"),
        ("contract.md", "# Event", "---\ntitle: Paid\n---\n\n# Payments\n\n## Event"),
    ] {
        let typed =
            |path: &str, text: &str| if path.ends_with(file) { text.replace(old, new) } else { text.to_owned() }.into();
        assert_eq!(reading(typed).as_ref(), Ok(&clean), "{file}: {new:?}");
    }
}

#[test]
fn what_cannot_be_read_for_sure_is_refused_with_its_cause() {
    let clean = clean();
    for (path, text) in samples() {
        let edits = [
            ("2030-09-01", "01/09/2030", "ambiguous"),
            (": ", ":\u{a0}", "non-breaking space"),
            (" = ", "\u{a0}= ", "non-breaking space"),
        ];
        for (old, new, cause) in edits.into_iter().filter(|(old, ..)| text.contains(old)) {
            let typed =
                |own: &str, text: &str| if own == path { text.replace(old, new) } else { text.to_owned() }.into();
            match reading(typed) {
                Ok(read) => assert!(read == clean && cause != "ambiguous", "{path}: {new:?}"),
                Err(refusal) => {
                    assert!(refusal.contains(cause) && refusal.contains(&format!("{path}:")), "{path}: {refusal}")
                }
            }
        }
    }
}
