//! `evcompat status`: the migrations that are under way.

use indexmap::IndexSet;
use serde_json::json;

use super::content::PeerCommit;
use super::escape::{self, cell, code, markdown as prose};
use super::list::table;
use super::outline::peers_line;
use crate::consumers::Migration;
use crate::words::{count, some_of};

fn name(migration: &Migration) -> String {
    let peer = migration.peer.as_ref().map(|peer| format!("{peer}:")).unwrap_or_default();
    format!("{peer}{}", migration.event)
}

fn sunset(migration: &Migration) -> String {
    let dated = migration.sunset.zip(migration.days_left);
    dated.map_or("none".to_owned(), |(date, days)| format!("{date} ({})", Migration::distance(days)))
}

fn readers(migration: &Migration) -> String {
    let declared = migration.readers.iter().map(|reader| reader.service.as_str());
    let names: IndexSet<&str> = declared.chain(migration.listed.iter().map(String::as_str)).collect();
    match (names.is_empty(), migration.readers_are_known) {
        (true, true) => "nobody".to_owned(),
        (true, false) => "unknown".to_owned(),
        (false, _) => some_of(names, 40),
    }
}

fn next_step(migration: &Migration) -> String {
    match (migration.days_left, &migration.obstacle) {
        _ if migration.may_go() => "may be removed today".to_owned(),
        (_, Some(obstacle)) => format!("it {obstacle}"),
        (None, _) => "set a sunset".to_owned(),
        _ if !(migration.readers.is_empty() && migration.listed.is_empty()) => "wait for its readers".to_owned(),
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
        let field = migration.field.as_ref().map(|field| format!(", field {field}")).unwrap_or_default();
        let successors =
            if migration.successors.is_empty() { "none".to_owned() } else { migration.successors.join(", ") };
        let what = format!("{} {}{field}", name(migration), migration.version.spoken());
        [what, successors, sunset(migration), readers(migration), next_step(migration)]
    };
    let mut text = String::new();
    if !migrations.is_empty() {
        text += &table(["WHAT", "SUCCESSOR", "SUNSET", "STILL READ BY", "NEXT"], migrations.iter().map(row));
        text += "\n";
    }
    text.extend(peers_line(peers).into_iter().chain([summary(migrations)]).map(|line| escape::line(&line) + "\n"));
    text
}

pub fn markdown(migrations: &[Migration], peers: &[PeerCommit]) -> String {
    let mut page = format!("## Migrations\n\n{}\n", summary(migrations));
    if !migrations.is_empty() {
        page += "\n| Event | Version | Field | Successor | Sunset | Still read by | Next |\n|---|---|---|---|---|---|---|\n";
    }
    for migration in migrations {
        let cells = [
            code(&name(migration)),
            prose(&migration.version.spoken()),
            migration.field.as_deref().map(code).unwrap_or_default(),
            some_of(migration.successors.iter().map(|name| code(name)), 10),
            sunset(migration),
            prose(&readers(migration)),
            prose(&next_step(migration)),
        ];
        page += &format!("| {} |\n", cells.map(|text| cell(&text)).join(" | "));
    }
    page.extend(peers_line(peers).map(|line| format!("\n{}\n", prose(&line))));
    page
}

pub fn json(migrations: &[Migration], peers: &[PeerCommit]) -> String {
    let rows = migrations.iter().map(|migration| {
        let readers = migration.readers.iter().map(|reader| {
            json!({"service": reader.service, "peer": reader.repository, "file": reader.file, "line": reader.line})
        });
        json!({
            "peer": migration.peer,
            "event": migration.event,
            "version": migration.version.to_string(),
            "field": migration.field,
            "successors": migration.successors,
            "sunset": migration.sunset.map(|date| date.to_string()),
            "days_left": migration.days_left,
            "readers": Vec::from_iter(readers),
            "listed_consumers": migration.listed,
            "readers_known": migration.readers_are_known,
            "removable": migration.may_go(),
            "next": next_step(migration),
            "file": migration.at.file.shown_path(),
            "line": migration.at.line(),
        })
    });
    escape::json(&json!({"format_version": 1, "migrations": Vec::from_iter(rows), "peers": peers}))
}
