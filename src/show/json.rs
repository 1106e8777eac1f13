//! `show` for programs.

use serde_json::{Value, json};

use super::fields::Row;
use super::removal::{FieldUse, Removal};
use super::view::{EventView, topics};
use crate::contract::Contract;
use crate::report::{escape, parties};

pub fn json(views: &[EventView<'_>]) -> String {
    escape::json(&json!({"format_version": 1, "events": Vec::from_iter(views.iter().map(event))}))
}

fn event(view: &EventView<'_>) -> Value {
    let shown = &view.found.shown;
    let mut fields = Vec::from_iter(view.fields.iter().map(|row| field(view, row)));
    for (field, own) in fields.iter_mut().zip(view.removals.iter().flatten()) {
        field["removal"] = removal(own);
    }
    let mut event = json!({
        "name": shown.name,
        "kind": shown.kind,
        "peer": view.found.repository.peer,
        "standing": shown.standing,
        "reasons": view.reasons(),
        "description": view.description,
        "version": shown.version.to_string(),
        "current": view.current().version.to_string(),
        "versions": Vec::from_iter(view.found.versions.iter().map(|contract| version(contract))),
        "publishers": Vec::from_iter(view.parties.publishers.iter().map(parties::json)),
    });
    // About one field, those who read only others would mislead.
    if view.removals.is_none() {
        event["consumers"] = view.parties.readers().map(parties::json).collect();
        event["moved_on"] = view.parties.moved_on.iter().map(parties::json).collect();
    }
    event["possible_readers"] = view.possible_readers().map(|party| party.service.as_str()).collect();
    event["fields"] = fields.into();
    event
}

fn version(contract: &Contract) -> Value {
    json!({
        "version": contract.version.to_string(),
        "status": contract.lifecycle.status.name(),
        "sunset": contract.lifecycle.sunset.as_ref().map(|sunset| sunset.value.to_string()),
        "replaced_by": Vec::from_iter(contract.lifecycle.replaced_by.iter().map(|name| &name.value)),
        "topics": topics(contract),
        "owner": contract.parties.owner,
        "format": contract.format.id,
        "informal": contract.is_informal(),
        "file": contract.at.file.shown_path(),
        "line": contract.at.line(),
    })
}

fn field(view: &EventView<'_>, row: &Row) -> Value {
    let member = &row.member;
    json!({
        "path": row.path,
        "cases": row.cases,
        "type": member.type_text,
        "presence": member.presence,
        "description": member.description,
        "values": row.values,
        "rules": member.rules,
        "deprecation": member.deprecation,
        "has_unlisted_fields": row.is_cut,
        "readers": view.readers(row),
        "file": member.at.as_ref().map(|at| at.file.shown_path()),
        "line": member.at.as_ref().map(|at| at.line()),
    })
}

fn removal(removal: &Removal) -> Value {
    let one_use = |own: &FieldUse| {
        json!({
            "event": own.contract.name,
            "version": own.contract.version.to_string(),
            "path": own.path,
            "readers": Vec::from_iter(own.readers.iter().map(parties::json)),
            "possible_readers": Vec::from_iter(own.possible_readers.iter().map(parties::json)),
        })
    };
    json!({"level": removal.level, "steps": removal.steps, "uses": Vec::from_iter(removal.uses.iter().map(one_use))})
}
