//! The registry as Markdown to commit. It does not depend on the date, so it goes stale only when a contract changes.

use indexmap::IndexSet;

use super::{Entry, Event, required, sunsets};
use crate::model::Problem;
use crate::report::escape::{cell, code, fenced, markdown as text};
use crate::words::{count, some_of};

const HISTORY: &str = "- History: ";
/// Mermaid refuses a diagram with more than 500, and nobody can read one with as many.
const MOST_ARROWS: usize = 200;

/// History is left aside: the commit that adds a version cannot know its own id, and a shallow clone has none.
pub fn is_current(saved: &str, page: &str) -> bool {
    let lasting = |page| str::lines(page).filter(|line| !line.starts_with(HISTORY));
    lasting(saved).eq(lasting(page))
}

fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: String = rows.map(|row| format!("| {} |\n", row.map(|own| cell(&own)).join(" | "))).collect();
    format!("\n| {} |\n|{}\n{rows}", header.join(" | "), "---|".repeat(N))
}

fn names<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    some_of(names.into_iter().map(code), usize::MAX)
}

pub fn markdown(events: &[Event<'_>], unread: &[&Problem]) -> String {
    let mut page = format!(
        "# Event registry\n\n{}. Written by `evcompat registry`; edit the contracts, not this page.\n",
        count(events.len(), "event")
    );
    if !unread.is_empty() {
        page += "\nThese could not be read, so events or fields may be missing below:\n\n";
        page.extend(
            unread.iter().map(|problem| format!("- {}: {}\n", code(&problem.at.file.path), text(&problem.message))),
        );
    }
    let rows = events.iter().flat_map(|event| &event.versions).map(|Entry { contract, .. }| {
        let owner = text(contract.owner.as_deref().unwrap_or_default());
        [
            code(&contract.name),
            text(&contract.version.to_string()),
            contract.lifecycle.status.name().to_owned(),
            owner,
            code(contract.path()),
        ]
    });
    page += &table(["Subject", "Version", "Status", "Owner", "Schema"], rows);
    let sunsets = sunsets(events);
    if !sunsets.is_empty() {
        let rows = sunsets.iter().map(|sunset| {
            [
                sunset.date.to_string(),
                code(sunset.event),
                text(&sunset.version),
                names(sunset.consumers.iter().map(String::as_str)),
            ]
        });
        page += &format!("\n## Sunsets\n{}", table(["Date", "Subject", "Version", "Still read by"], rows));
    }
    page += &diagram(events);
    page.extend(events.iter().map(section));
    page
}

fn diagram(events: &[Event<'_>]) -> String {
    let mut nodes = IndexSet::new();
    let mut node = |name, is_event: bool| {
        let (index, new) = nodes.insert_full((name, is_event));
        let plain = |c: char| {
            if c.is_alphanumeric() || " ._-/".contains(c) { c.to_string() } else { format!("#{};", c as u32) }
        };
        let label: String = str::chars(name).map(plain).collect();
        match (new, is_event) {
            (false, _) => format!("n{index}"),
            (_, true) => format!("n{index}([\"{label}\"])"),
            (_, false) => format!("n{index}[\"{label}\"]"),
        }
    };
    let mut arrows = Vec::new();
    for event in events {
        arrows.extend(
            event
                .publishers
                .iter()
                .map(|publisher| format!("  {} --> {}", node(*publisher, false), node(event.name, true))),
        );
        arrows.extend(
            event
                .consumers
                .iter()
                .map(|consumer| format!("  {} --> {}", node(event.name, true), node(*consumer, false))),
        );
    }
    match arrows.len() {
        0 => String::new(),
        1..=MOST_ARROWS => format!(
            "\n## Publishers and consumers\n\n{}",
            fenced("mermaid", &format!("flowchart LR\n{}", arrows.join("\n")))
        ),
        many => format!(
            "\n## Publishers and consumers\n\nThe {many} links are too many for one diagram; the HTML registry draws them by service.\n"
        ),
    }
}

fn section(event: &Event<'_>) -> String {
    let current = event.current;
    let facts = [
        ("Meaning", text(&current.description)),
        ("Publisher", names(event.publishers.iter().copied())),
        ("Consumers", names(event.consumers.iter().copied())),
        ("Topic", names(current.topics.iter().map(|topic| topic.value.as_str()))),
        ("Key", names(current.key.iter().map(|key| key.value.as_str()))),
    ];
    let mut page = format!("\n## {}\n\n- Current version: {}\n", code(event.name), text(&current.version.to_string()));
    page.extend(facts.iter().filter(|(_, fact)| !fact.is_empty()).map(|(label, fact)| format!("- {label}: {fact}\n")));
    if !event.history.is_empty() {
        let arrivals = event
            .history
            .iter()
            .map(|arrival| format!("{} on {} ({})", text(&arrival.version.to_string()), arrival.date, arrival.commit));
        page += &format!("{HISTORY}{}\n", some_of(arrivals, usize::MAX));
    }
    for Entry { contract, fields, unlisted_fields } in &event.versions {
        page += &format!("\n### {}, {}\n", text(&contract.version.to_string()), contract.lifecycle.status.name());
        if !fields.is_empty() {
            let rows = fields.iter().map(|field| {
                [code(&field.path), code(&field.type_text), required(field).to_owned(), text(&field.description)]
            });
            page += &table(["Field", "Type", "Required", "Meaning"], rows);
        }
        if *unlisted_fields > 0 {
            page += &format!("\nAnd {}.\n", count(*unlisted_fields, "more field"));
        }
        page.extend(
            contract.examples.iter().map(|example| format!("\n{}", fenced("json", &example.value.to_string()))),
        );
    }
    page
}
