//! The registry as Markdown to commit. It does not depend on the date, so it goes stale only when a contract changes.

mod blocks;
mod diagram;
mod fields;
mod services;

use super::Registry;
use super::changes::Difference;
use super::events::Event;
use super::versions::{Details, PAYLOAD};
use crate::contract::MessageKind;
use crate::report::escape::{code, fenced, markdown as text};
use crate::words::{count, some_of};
use blocks::{facts, file, names, prose, table, title};
use fields::Tables;

const HISTORY: &str = "- History: ";

/// History is left aside: the commit that adds a version cannot know its own id, and a shallow clone has none.
pub fn is_current(saved: &str, page: &str) -> bool {
    let lasting = |page| str::lines(page).filter(|line| !line.starts_with(HISTORY));
    lasting(saved).eq(lasting(page))
}

pub fn markdown(registry: &Registry) -> String {
    let events = &registry.events;
    let mut page = format!(
        "# Event registry\n\n{}. Written by `evcompat registry`; edit the contracts, not this page.\n",
        count(events.len(), "event")
    );
    if !registry.unread.is_empty() {
        page += "\nThese could not be read, so events or fields may be missing below:\n\n";
        for unread in &registry.unread {
            page += &format!("- {}: {}\n", file(unread.repository.as_deref(), &unread.path), text(&unread.message));
        }
    }
    page += &overview(events);
    page += &migrations(registry);
    page += &diagram::diagram(events);
    page += &services::services(events);
    let mut tables = Tables::new(&registry.shapes);
    page.extend(events.iter().map(|event| section(event, &mut tables)));
    page + &tables.appendix()
}

fn overview(events: &[Event]) -> String {
    let rows = events.iter().flat_map(|event| {
        event.versions.iter().map(|version| {
            let owner = text(version.details.owner.as_deref().unwrap_or_default());
            let schema = file(event.repository.as_deref(), &version.details.path);
            [code(&event.name), text(&version.label), version.status.to_owned(), owner, schema]
        })
    });
    table(["Subject", "Version", "Status", "Owner", "Schema"], rows)
}

fn migrations(registry: &Registry) -> String {
    if registry.migrations.is_empty() {
        return String::new();
    }
    let rows = registry.migrations.iter().map(|migration| {
        let field = migration.field.as_ref().map(|field| format!(", the field {}", code(field)));
        [
            migration.sunset.clone().unwrap_or_else(|| "not set".to_owned()),
            title(&registry.events[migration.event]),
            text(&migration.version) + &field.unwrap_or_default(),
            names(&migration.successors),
            if migration.readers.is_empty() && !migration.known {
                "unknown".to_owned()
            } else {
                names(&migration.readers)
            },
        ]
    });
    format!("\n## Migrations\n{}", table(["Sunset", "Subject", "Version", "Replaced by", "Still read by"], rows))
}

fn section(event: &Event, tables: &mut Tables<'_>) -> String {
    let current = &event.versions[event.current];
    let mut page = format!("\n## {}\n\n", title(event));
    page += &facts([
        ("Current version", text(&current.label)),
        ("Kind", if event.kind == MessageKind::Command { "command".to_owned() } else { String::new() }),
        ("Meaning", prose(&current.details.description)),
        ("Publisher", names(event.publishing_services())),
        ("Consumers", names(event.consumers())),
    ]);
    if !event.history.is_empty() {
        let arrivals = event
            .history
            .iter()
            .map(|arrival| format!("{} on {} ({})", text(&arrival.version), arrival.date, arrival.commit));
        page += &format!("{HISTORY}{}\n", some_of(arrivals, usize::MAX));
    }
    // Each version's first difference is the one to its neighbour.
    let mut steps = event.differences.chunk_by(|a, b| a.from == b.from).map(|from_one| &from_one[0]).peekable();
    for (index, version) in event.versions.iter().enumerate() {
        let place =
            if version.copy > 0 { format!(", as {} has it", code(&version.details.path)) } else { String::new() };
        page += &format!("\n### {}, {}{place}\n", text(&version.label), version.status);
        page += &contract(&version.details, &current.details, tables);
        page.extend(steps.next_if(|step| step.to == index).map(|step| changes(step, event)));
    }
    page
}

fn contract(version: &Details, current: &Details, tables: &mut Tables<'_>) -> String {
    let own = [
        (
            "Meaning",
            if version.description == current.description { String::new() } else { prose(&version.description) },
        ),
        ("Sunset", version.sunset.clone().unwrap_or_default()),
        ("Replaced by", names(&version.successors)),
        ("Also called", names(&version.aliases)),
        ("Topic", names(&version.topics)),
    ];
    let mut page = facts(own.into_iter().chain(version.facts.iter().map(|fact| (fact.label, text(&fact.text)))));
    if !page.is_empty() {
        page.insert(0, '\n');
    }
    for part in &version.parts {
        if part.title != PAYLOAD {
            page += &format!("\n#### {}\n", part.title);
        }
        page += &tables.payload(&part.root);
    }
    page.extend(version.examples.iter().map(|example| format!("\n{}", fenced("json", example))));
    page
}

fn changes(step: &Difference, event: &Event) -> String {
    let mut page = format!("\n#### Changes from {}\n\n", text(&event.versions[step.from].label));
    page.extend(step.changes.iter().map(|change| format!("- {}: {}\n", change.level.name(), text(&change.message))));
    if step.changes.is_empty() {
        page += "None.\n";
    } else if step.unlisted > 0 {
        page += &format!("- and {}\n", count(step.unlisted, "more change"));
    }
    page
}
