//! Changes to the rules that one of several fields is set, or at most one.

use super::constraints::REJECTS;
use crate::model::{Change, ChangeKind, Location, Side};
use crate::schema::protobuf::validation::{CheckedMessage, OneofGroup};
use crate::words::some_of;

pub fn changes(old: &CheckedMessage<'_>, new: &CheckedMessage<'_>, message_at: &Location) -> Vec<Change> {
    let mut changes = Vec::new();
    for side in Side::BOTH {
        let (writer, reader) = side.writer_and_reader(old, new);
        for group in &reader.rules.groups {
            let demand = if group.required && !sets_one(writer, reader, group) {
                "one"
            } else if group.oneof.is_none() && !sets_at_most_one(writer, group) {
                "at most one"
            } else {
                continue;
            };
            let (verb, at) = match side {
                Side::Consumers => ("no longer needs", message_at.clone()),
                Side::Replay => ("now needs", message_at.file.at(group.span)),
            };
            let names = some_of(group.members.values().map(|name| format!("`{name}`")), 6);
            let change = Change::new(
                ChangeKind::of_constraint(side.into()),
                &at,
                format!("{verb} {demand} of {names} to be set"),
            );
            let change = change.effect(REJECTS);
            changes.push(change.of(group.oneof.as_deref().unwrap_or_default()));
        }
    }
    changes
}

/// Whether each event of the writer sets a member of the reader's group.
fn sets_one(writer: &CheckedMessage<'_>, reader: &CheckedMessage<'_>, group: &OneofGroup) -> bool {
    // Without presence, the reader takes a zero that was set for no value.
    let counts = |number: &i64| match (writer.rules_of(*number), reader.rules_of(*number)) {
        (Some(sent), Some(read)) => group.members.contains_key(number) && (read.has_presence || !sent.has_presence),
        _ => false,
    };
    let is_always_set = |number: &i64| {
        writer.rules_of(*number).is_some_and(|rules| rules.needs_value().is_some_and(|refusal| refusal.is_certain))
    };
    writer.rules.groups.iter().any(|own| own.required && own.members.keys().all(counts))
        || group.members.keys().any(|number| counts(number) && is_always_set(number))
}

fn sets_at_most_one(writer: &CheckedMessage<'_>, group: &OneofGroup) -> bool {
    let known: Vec<&i64> = group.members.keys().filter(|number| writer.rules_of(**number).is_some()).collect();
    known.len() < 2 || writer.rules.groups.iter().any(|own| known.iter().all(|number| own.members.contains_key(number)))
}
