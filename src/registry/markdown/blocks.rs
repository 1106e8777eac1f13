//! The tables, lists and names that the page's sections are made of.

use crate::registry::events::Event;
use crate::report::escape::{code, markdown as text, row};
use crate::words::some_of;

pub(super) fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: String = rows.map(row).collect();
    format!("\n| {} |\n|{}\n{rows}", header.join(" | "), "---|".repeat(N))
}

pub(super) fn names(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    some_of(names.into_iter().map(|name| code(name.as_ref())), usize::MAX)
}

/// A description on one line.
pub(super) fn prose(description: &str) -> String {
    text(&description.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" "))
}

pub(super) fn title(event: &Event) -> String {
    code(&event.name) + &event.origin().map(|place| format!(" in {}", code(place))).collect::<String>()
}

pub(super) fn file(repository: Option<&str>, path: &str) -> String {
    repository.map_or_else(|| code(path), |peer| code(&format!("{peer}:{path}")))
}

/// A list of the facts that are not empty.
pub(super) fn facts<'l>(facts: impl IntoIterator<Item = (&'l str, String)>) -> String {
    let stated = facts.into_iter().filter(|(_, fact)| !fact.is_empty());
    stated.map(|(label, fact)| format!("- {label}: {fact}\n")).collect()
}
