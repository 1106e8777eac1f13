//! `evcompat status`: the migrations that are under way.

use serde_json::json;

use super::content::PeerCommit;
use super::escape::{self, code, markdown as prose};
use super::list::table;
use super::outline::peers_line;
use super::parties;
use crate::consumers::{Migration, Party};
use crate::words::{count, some_of};

const MOST_NAMED: usize = 40;

fn name(migration: &Migration) -> String {
    let peer = migration.peer.as_ref().map(|peer| format!("{peer}:")).unwrap_or_default();
    format!("{peer}{}", migration.event)
}

fn sunset(migration: &Migration) -> String {
    let dated = migration.sunset.zip(migration.days_left);
    dated.map_or("none".to_owned(), |(date, days)| format!("{date} ({})", Migration::distance(days)))
}

fn readers(migration: &Migration, shown: impl Fn(&Party) -> String) -> String {
    match (migration.is_read(), migration.readers_are_known) {
        (false, true) => "nobody".to_owned(),
        (false, false) => "unknown".to_owned(),
        (true, _) => some_of(migration.readers().map(shown), MOST_NAMED),
    }
}

fn what(migration: &Migration) -> String {
    let field = migration.field.as_ref().map(|field| format!(", field {field}")).unwrap_or_default();
    format!("{} {}{field}", name(migration), migration.version.spoken())
}

/// How each of its publishers and readers is known.
fn evidence(migration: &Migration) -> impl Iterator<Item = [String; 4]> {
    let publishers = migration.publishers.iter().take(MOST_NAMED).map(|party| (party, "publishes"));
    let all = publishers.chain(migration.readers().take(MOST_NAMED).map(|party| (party, "reads")));
    all.map(|(party, role)| [what(migration), party.service.clone(), role.to_owned(), party.evidence.to_string()])
}

fn next_step(migration: &Migration) -> String {
    match (migration.days_left, &migration.obstacle) {
        _ if migration.may_go() => "may be removed today".to_owned(),
        (_, Some(obstacle)) => format!("it {obstacle}"),
        (None, _) => "set a sunset".to_owned(),
        _ if migration.is_read() => "wait for its readers".to_owned(),
        _ => "wait for the sunset".to_owned(),
    }
}

fn summary(migrations: &[Migration]) -> String {
    if migrations.is_empty() {
        return "No migration is under way.".to_owned();
    }
    let ready = migrations.iter().filter(|migration| migration.may_go()).count();
    format!("{} under way; {ready} may be finished today.", count(migrations.len(), "migration"))
}

pub fn text(migrations: &[Migration], peers: &[PeerCommit]) -> String {
    let row = |migration: &Migration| {
        let successors =
            if migration.successors.is_empty() { "none".to_owned() } else { migration.successors.join(", ") };
        let readers = readers(migration, |reader| reader.service.clone());
        [what(migration), successors, sunset(migration), readers, next_step(migration)]
    };
    let mut text = String::new();
    if !migrations.is_empty() {
        text += &table(["WHAT", "SUCCESSOR", "SUNSET", "STILL READ BY", "NEXT"], migrations.iter().map(row));
        text += "\n";
    }
    let mut known = migrations.iter().flat_map(evidence).peekable();
    if known.peek().is_some() {
        text += &table(["WHAT", "SERVICE", "ROLE", "HOW IT IS KNOWN"], known);
        text += "\n";
    }
    text + &escape::lines(peers_line(peers).into_iter().chain([summary(migrations)]))
}

pub fn markdown(migrations: &[Migration], peers: &[PeerCommit]) -> String {
    let mut page = format!("## Migrations\n\n{}\n", summary(migrations));
    if !migrations.is_empty() {
        page += "\n| Event | Version | Field | Successor | Sunset | Published by | Still read by | Next |\n|---|---|---|---|---|---|---|---|\n";
    }
    for migration in migrations {
        let cells = [
            code(&name(migration)),
            prose(&migration.version.spoken()),
            migration.field.as_deref().map(code).unwrap_or_default(),
            some_of(migration.successors.iter().map(|name| code(name)), 10),
            sunset(migration),
            prose(&some_of(migration.publishers.iter().map(parties::with_evidence), MOST_NAMED)),
            prose(&readers(migration, parties::with_evidence)),
            prose(&next_step(migration)),
        ];
        page += &escape::row(cells);
    }
    page.extend(peers_line(peers).map(|line| format!("\n{}\n", prose(&line))));
    page
}

pub fn json(migrations: &[Migration], peers: &[PeerCommit]) -> String {
    let rows = migrations.iter().map(|migration| {
        json!({
            "peer": migration.peer,
            "event": migration.event,
            "version": migration.version.to_string(),
            "field": migration.field,
            "successors": migration.successors,
            "sunset": migration.sunset.map(|date| date.to_string()),
            "days_left": migration.days_left,
            "publishers": Vec::from_iter(migration.publishers.iter().map(parties::json)),
            "readers": Vec::from_iter(migration.declared.iter().map(parties::json)),
            "listed_consumers": Vec::from_iter(migration.listed.iter().map(|reader| &reader.service)),
            "readers_known": migration.readers_are_known,
            "removable": migration.may_go(),
            "next": next_step(migration),
            "file": migration.at.file.shown_path(),
            "line": migration.at.line(),
        })
    });
    escape::json(&json!({"format_version": 1, "migrations": Vec::from_iter(rows), "peers": peers}))
}
