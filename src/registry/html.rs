//! The registry as one page that needs no network: its data as JSON, and the script that draws one view at a time.

use askama::Template;
use jiff::civil::Date;
use serde::Serialize;

use super::{ANSWERS, Answer, Registry};
use crate::words::regex;

macro_rules! modules {
    ($($name:literal),*) => { [$(include_str!(concat!("../../templates/registry/", $name, ".js"))),*] };
}

/// Each after those that it imports.
const MODULES: &[&str] = &modules![
    "dom",
    "data",
    "route",
    "widgets",
    "tree",
    "search",
    "results",
    "picture",
    "fields",
    "changes",
    "migrations",
    "lists",
    "panels",
    "event",
    "service",
    "main"
];

#[derive(Template)]
#[template(path = "registry/page.html")]
struct Page {
    index: String,
    shapes: String,
    script: String,
}

#[derive(Serialize)]
struct Index<'a> {
    #[serde(flatten)]
    registry: &'a Registry,
    answers: &'a [Answer],
    today: String,
}

pub fn html(registry: &Registry, today: Date) -> String {
    let index = Index { registry, answers: &ANSWERS, today: today.to_string() };
    Page { index: embedded(&index), shapes: embedded(&registry.shapes), script: script() }.to_string() + "\n"
}

/// A page in one file cannot import, so the modules share one scope.
fn script() -> String {
    regex!(r"(?m)^import [^;]*;\s*|^export ").replace_all(&MODULES.concat(), "").into_owned()
}

/// JSON that cannot end its element, and is no command to a terminal or a CI runner.
fn embedded(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("the registry has string keys only");
    let escape =
        |found: &regex::Captures<'_>| found[0].encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect::<String>();
    regex!(r"[<\p{Cc}\p{Cf}\p{Zl}\p{Zp}\x{fffe}\x{ffff}]|##\[").replace_all(&json, escape).into_owned()
}
