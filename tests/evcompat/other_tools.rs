//! The guide for users of Confluent and buf says what evcompat does under the settings that it gives.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::support::{Folder, project};

#[derive(Deserialize)]
struct Sample {
    path: String,
    text: String,
    changes: BTreeMap<String, [String; 2]>,
}

impl Sample {
    fn of(format: &str) -> Self {
        let text = std::fs::read_to_string(project("testdata/other-tools.toml")).unwrap();
        toml::from_str::<BTreeMap<String, Self>>(&text).unwrap().remove(format).unwrap()
    }

    fn passes(&self, change: &str, config: &str) -> bool {
        let ([old, new], folder) = (&self.changes[change], Folder::new());
        for side in ["old", "new"] {
            folder.write(&format!("{side}/{}", self.path), &self.text);
            folder.write(&format!("{side}/evcompat.toml"), config);
        }
        folder.edit(&format!("new/{}", self.path), old, new);
        let run = folder.run("diff --no-index old new");
        assert!(run.code < 2 && run.has("1 event checked"), "{change}: {run:?}");
        run.code == 0
    }
}

/// The rows of each table between a heading and the next.
fn tables(heading: &str) -> Vec<Vec<Vec<String>>> {
    let page = std::fs::read_to_string(project("docs/confluent-and-buf.md")).unwrap();
    let section = page.split_once(&format!("# {heading}\n")).unwrap().1.split("\n#").next().unwrap();
    let cells = |row: &str| row.trim_matches('|').split('|').map(|cell| cell.trim().to_owned()).collect();
    let tables = section.trim().split("\n\n").filter(|block| block.starts_with('|'));
    tables.map(|table| table.lines().skip(2).map(cells).collect()).collect()
}

/// The first code span.
fn code(cell: &str) -> &str {
    cell.split('`').nth(1).unwrap()
}

/// Each with the evcompat.toml that the page gives for it.
fn levels() -> Vec<(String, String)> {
    let level = |row: &Vec<String>| {
        let config = format!("semantics = 'wire'\ncompatibility = {}\ntransitive = {}\n", code(&row[1]), code(&row[2]));
        (code(&row[0]).to_owned(), config)
    };
    tables("Confluent's levels")[0].iter().map(level).collect()
}

#[test]
fn each_change_passes_under_the_levels_that_the_page_names() {
    let levels = Vec::from_iter(levels().into_iter().filter(|(level, _)| !level.ends_with("_TRANSITIVE")));
    assert_eq!(levels.len(), 3);
    for (heading, format) in [("Avro", "avro"), ("JSON Schema", "json-schema"), ("Protobuf", "protobuf")] {
        let sample = Sample::of(format);
        for row in &tables(heading)[0] {
            let [change, theirs, ours] = &row[..] else { panic!("{row:?}") };
            let passing = ours.trim_matches('*');
            assert_eq!(passing != theirs, ours.starts_with("**"), "{change}: only differences are bold");
            for (level, config) in &levels {
                let expected = passing == "Every level" || passing.trim_matches('`') == level;
                assert_eq!(sample.passes(change, config), expected, "{change} under {level}");
            }
        }
    }
}

#[test]
fn only_the_transitive_levels_see_a_name_come_back_with_another_type() {
    let sample = Sample::of("avro");
    let repository = Folder::repository([(&sample.path, &sample.text)]);
    for (old, new) in [
        (r#""note""#, r#""memo""#),
        (r#""memo", "type": "string", "default": """#, r#""note", "type": "int", "default": 0"#),
    ] {
        repository.edit(&sample.path, old, new);
        repository.commit();
    }
    assert_eq!(levels().len(), 6);
    for (level, config) in levels() {
        repository.write("level.toml", config);
        repository.run("diff HEAD~1 HEAD --config level.toml").exits(level.ends_with("_TRANSITIVE").into());
    }
}

#[test]
fn each_change_gets_the_verdict_that_stands_beside_bufs() {
    let (sample, changes) = (Sample::of("protobuf"), &tables("buf's categories")[1]);
    assert_eq!(changes.len(), sample.changes.len());
    for row in changes {
        for (semantics, verdict) in [("contract", &row[2]), ("wire", &row[3])] {
            let passes = sample.passes(&row[0], &format!("semantics = '{semantics}'\n"));
            assert_eq!(if passes { "Passes" } else { "Fails" }, verdict, "{} under {semantics}", row[0]);
        }
    }
}
