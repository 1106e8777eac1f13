//! Fields that enter or leave a oneof. A oneof is known by its members, so renaming it is no change.

use rustc_hash::FxHashMap;

use super::{ProtobufComparer, options};
use crate::model::{Change, ChangeKind, Location, Sides};
use crate::schema::protobuf::LinkedField;
use crate::schema::walk::PairStep;
use crate::syntax::protobuf::Message;

/// The oneof that a field is in, on each side.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Membership {
    old: Option<usize>,
    new: Option<usize>,
}

impl ProtobufComparer<'_> {
    /// `kept` are the fields that both messages have.
    pub(super) fn oneofs(
        &self,
        old: &Message,
        new: &Message,
        kept: &[(LinkedField<'_>, LinkedField<'_>)],
        message_at: &Location,
        step: &mut PairStep<Self>,
    ) {
        let mut counts = FxHashMap::<Membership, usize>::default();
        for (was, now) in kept {
            *counts.entry(Membership { old: was.field.oneof, new: now.field.oneof }).or_default() += 1;
        }
        for (was, now) in kept {
            let own = Membership { old: was.field.oneof, new: now.field.oneof };
            let has_company = counts[&own] > 1;
            // New code drops one of two fields that old code sets together, and the reverse.
            let joined = own.new.is_some()
                && (own.old.is_none() && has_company
                    || counts.keys().any(|other| other.new == own.new && other.old != own.old));
            let parted = own.old.is_some()
                && (own.new.is_none() && has_company
                    || counts.keys().any(|other| other.old == own.old && other.new != own.new));
            let from = own.old.map(|index| &old.oneofs[index].name);
            let to = own.new.map(|index| &new.oneofs[index].name);
            let detail = match (from, to) {
                (None, Some(name)) => format!("moved into the oneof `{name}`"),
                (Some(name), None) => format!("moved out of the oneof `{name}`"),
                (Some(from), Some(to)) if from != to && (joined || parted) => {
                    format!("moved from the oneof `{from}` to `{to}`")
                }
                _ => continue,
            };
            let change = Change::new(ChangeKind::OneofChanged, &now.at(), detail)
                .of(&was.field.name)
                .was(&was.at())
                .effect("where an event sets it with another member, the reader keeps only the last");
            step.found(self.or_on_wire(change, Sides::when(|side| side.reader(parted, joined))));
        }
        for (index, now) in new.oneofs.iter().enumerate() {
            let sources = counts.keys().filter(|fields| fields.new == Some(index)).filter_map(|fields| fields.old);
            let old_options = sources.min().map_or(&[][..], |index| &old.oneofs[index].options);
            for change in options::changes(old_options, &now.options, &message_at.file.at(now.span)) {
                step.found(change.of(&now.name));
            }
        }
    }
}
