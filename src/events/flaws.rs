//! Takes a contract that reaches types which could not be read, and gives the fields that those make unknown.

use rustc_hash::FxHashSet;

use super::Inventory;
use crate::contract::Contract;
use crate::model::{Change, Problem};
use crate::schema::FieldInfo;
use crate::schema::json::Assertion;

/// Drops the changes that only come from a flaw being made or mended. A flaw that both sides have hides the same on
/// both, so the comparison is right as it is.
pub fn excuse(changes: &mut Vec<Change>, base: (&Inventory, &Contract), head: (&Inventory, &Contract)) {
    if changes.is_empty() {
        return;
    }
    let (before, after) = (reached(base), reached(head));
    for (side, own, others) in [(base, &before, &after), (head, &after, &before)] {
        let count =
            |flaws: &[&Problem], like: &Problem| flaws.iter().filter(|flaw| flaw.message == like.message).count();
        let fields = if own.is_empty() { Vec::new() } else { fields_of(side) };
        for flaw in own.iter().filter(|flaw| count(own, flaw) > count(others, flaw)) {
            match field_at(&fields, flaw) {
                Some(field) => changes.retain(|change| !is_within(change, &field.path)),
                None => changes.clear(),
            }
        }
    }
}

fn reached<'i>((inventory, contract): (&'i Inventory, &Contract)) -> Vec<&'i Problem> {
    let mut found = Vec::new();
    if inventory.broken.is_empty() {
        return found;
    }
    let (mut waiting, mut seen) = (Vec::from_iter(contract.schemas()), FxHashSet::default());
    while let Some(payload) = waiting.pop() {
        if seen.insert(payload) {
            // The JSON comparer sets aside exactly the keyword that has the flaw.
            if payload.json().is_none_or(|id| inventory.types.json[id].assertion != Assertion::Unread) {
                found.extend(inventory.broken.get(&payload).into_iter().flatten());
            }
            waiting.extend(inventory.types.parts(payload));
        }
    }
    found
}

fn fields_of((inventory, contract): (&Inventory, &Contract)) -> Vec<FieldInfo> {
    contract.schemas().flat_map(|root| inventory.types.fields(root, |_| true)).collect()
}

/// The last field that starts before the flaw in its file, or on its line, since a type may stand before the name.
fn field_at<'f>(fields: &'f [FieldInfo], flaw: &Problem) -> Option<&'f FieldInfo> {
    let in_file = || fields.iter().filter(|field| field.at.file.path == flaw.at.file.path);
    let before = in_file().filter(|field| field.at.span <= flaw.at.span).max_by_key(|field| field.at.span);
    match before {
        Some(field) if field.at.line() == flaw.at.line() => Some(field),
        _ => in_file().find(|field| field.at.line() == flaw.at.line()).or(before),
    }
}

/// A field's path has no marks for lists, and none for the headers.
fn is_within(change: &Change, field: &str) -> bool {
    let path = change.path.replace("[]", "");
    let starts = |path: &str| path.strip_prefix(field).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    starts(&path) || path.strip_prefix("headers.").is_some_and(starts)
}
