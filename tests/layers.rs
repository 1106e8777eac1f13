//! Imports follow the flow of the data, and no format knows another.

use regex::Regex;
use walkdir::WalkDir;

/// Each may use those before it.
const LAYERS: &[&str] = &[
    "words",
    "error",
    "model",
    "source",
    "syntax",
    "resolve",
    "schema",
    "contract",
    "config",
    "code",
    "formats",
    "events",
    "coverage",
    "prose",
    "index",
    "consumers",
    "traffic",
    "rules",
    "judge",
    "report",
    "settings",
    "snapshot",
    "peers",
    "history",
    "check",
    "fix",
    "registry",
    "init",
    "cli",
];

/// Each path that the file names from `crate` or `super`, as modules from the crate's root. Of a group in braces,
/// only each member's first name is given.
fn paths_in(file: &str, text: &str) -> Vec<Vec<String>> {
    let own: Vec<&str> = file.trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect();
    let code = text.split("#[cfg(test)]").next().unwrap();
    let mut paths = Vec::new();
    for found in Regex::new(r"\b((?:crate|super)(?:::\w+)*)(?:::\{([^;]*)\};)?").unwrap().captures_iter(code) {
        let mut path: Vec<&str> = own.clone();
        for name in found[1].split("::") {
            match name {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                name => path.push(name),
            }
        }
        let members = found.get(2).map_or("", |group| group.as_str()).split(',');
        for member in members.map(|member| member.trim().split("::").next().unwrap()) {
            paths.push(
                path.iter().chain([&member]).filter(|name| !name.is_empty()).map(|name| name.to_string()).collect(),
            );
        }
    }
    paths
}

fn offences(file: &str, text: &str, formats: &[&str]) -> Vec<String> {
    let own: Vec<&str> = file.trim_end_matches(".rs").split('/').collect();
    let rank = |layer: &str| LAYERS.iter().position(|known| *known == layer);
    let own_rank = rank(own[0]).unwrap_or_else(|| panic!("{file} is in no layer"));
    let is_offence = |path: &Vec<String>| match &path[..] {
        [layer, format, ..] if layer == "formats" && formats.contains(&format.as_str()) => {
            file != "formats/mod.rs" && own[..2] != [layer, format]
        }
        [layer, ..] => rank(layer).is_some_and(|rank| rank > own_rank),
        [] => false,
    };
    paths_in(file, text).into_iter().filter(is_offence).map(|path| format!("{file} uses {}", path.join("::"))).collect()
}

/// Each file under `src/`, by its path from there, with its text.
fn sources() -> Vec<(String, String)> {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = WalkDir::new(&root).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let read = |path: &std::path::Path| {
        let name = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        (name, std::fs::read_to_string(path).unwrap())
    };
    files.map(|entry| read(entry.path())).collect()
}

#[test]
fn imports_point_one_way() {
    let files = sources();
    let folders = files.iter().filter_map(|(path, _)| path.strip_prefix("formats/")?.split_once('/'));
    let formats: Vec<&str> =
        folders.map(|(folder, _)| folder).filter(|folder| !["common", "repair"].contains(folder)).collect();
    // These three only start the program, for users or for the fuzzer.
    let entries = ["lib.rs", "main.rs", "check/fuzzing.rs"];
    let layered = files.iter().filter(|(path, _)| !entries.contains(&path.as_str()));
    let found: Vec<String> = layered.flat_map(|(path, text)| offences(path, text, &formats)).collect();
    assert_eq!(found, [""; 0]);
}

#[test]
fn a_wrong_import_is_seen_in_any_spelling() {
    for (file, text, count) in [
        ("schema/walk.rs", "use crate::rules::Finding;", 1),
        ("schema/mod.rs", "use super::{model::Change, rules};", 1),
        ("schema/walk.rs", "fn f(_: crate::cli::Cli) {}", 1),
        ("formats/avro/mod.rs", "use super::catalog::Catalog;", 1),
        ("formats/common/path.rs", "use crate::formats::{avro, catalog};", 2),
        ("formats/avro/idl.rs", "use super::SYNTAX; use crate::formats::common::Reading;", 0),
    ] {
        assert_eq!(offences(file, text, &["avro", "catalog"]).len(), count, "{text}");
    }
}
