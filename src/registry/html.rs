//! The registry as one page that needs no network: its data as JSON, and the script that draws one view at a time.

use askama::Template;
use jiff::civil::Date;
use serde::Serialize;

use super::changes::Difference;
use super::versions::Details;
use super::{ANSWERS, Registry, RequiredAnswer};
use crate::schema::outline::Shape;
use crate::words::regex;

macro_rules! modules {
    ($($name:literal),*) => { [$(include_str!(concat!("../../templates/registry/", $name, ".js"))),*] };
}

/// Each after those that it imports.
const MODULES: &[&str] = &modules![
    "dom",
    "data",
    "route",
    "memory",
    "widgets",
    "paths",
    "tree",
    "terms",
    "trails",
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
struct HtmlPage {
    index: String,
    details: String,
    script: String,
}

/// What the lists show. It stands before the script.
#[derive(Serialize)]
struct ListData<'a> {
    #[serde(flatten)]
    registry: &'a Registry,
    answers: &'a [RequiredAnswer],
    today: String,
}

/// Most of the data. It stands after the script, so that the first view is drawn before it is read.
#[derive(Serialize)]
struct AllDetails<'a> {
    /// In the order of the index.
    events: Vec<EventDetails<'a>>,
    shapes: &'a [Shape],
}

#[derive(Serialize)]
struct EventDetails<'a> {
    versions: Vec<&'a Details>,
    differences: &'a [Difference],
}

pub fn html(registry: &Registry, today: Date) -> String {
    let index = ListData { registry, answers: &ANSWERS, today: today.to_string() };
    let events = registry.events.iter().map(|event| EventDetails {
        versions: event.versions.iter().map(|version| &version.details).collect(),
        differences: &event.differences,
    });
    let details = AllDetails { events: events.collect(), shapes: &registry.shapes };
    HtmlPage { index: embedded(&index), details: embedded(&details), script: script() }.to_string() + "\n"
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
