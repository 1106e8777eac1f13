//! The symbols of two Avro enums, and the symbols that they fall back on.

use rustc_hash::FxHashSet;

use super::{AvroComparer, AvroProof};
use crate::model::{Change, ChangeKind, Sides};
use crate::schema::avro::{Shape, Type, is_symbol};
use crate::schema::walk::PairStep;
use crate::words::some_of;

impl AvroComparer<'_> {
    pub(super) fn enums(&self, old: &Type, new: &Type, step: &mut PairStep<Self>) {
        let (
            Shape::Enum { symbols: before, default: old_default },
            Shape::Enum { symbols: after, default: new_default },
        ) = (&old.shape, &new.shape)
        else {
            return;
        };
        let (mut lost, mut gained) = (missing(before, after), missing(after, before));
        // No parser took the old enum, so nobody sent or read it. An invalid symbol may have meant any of the new ones.
        let mended: Vec<_> = match after.iter().all(|symbol| is_symbol(symbol)) {
            true => lost.extract_if(.., |symbol| !is_symbol(symbol)).collect(),
            false => Vec::new(),
        };
        if !mended.is_empty() {
            gained.clear();
            step.found(Change::notice(&new.at, format!("no longer has the invalid symbol {}", some_of(&mended, 8))));
        }
        let edits = [
            (ChangeKind::EnumValueRemoved, "lost", lost, self.on_wire() && new_default.is_some()),
            (ChangeKind::EnumValueAdded, "gained", gained, old_default.is_some()),
        ];
        for (kind, verb, symbols, falls_back) in edits {
            if let Some(first) = symbols.first() {
                let change = Change::new(kind, &new.at, format!("{verb} the value {}", some_of(&symbols, 8)));
                let change = if falls_back { change.breaking(Sides::NONE) } else { change };
                step.proved(change, AvroProof::Symbol((*first).clone()));
            }
        }
        let is_mended = old.has_flawed_default != new.has_flawed_default
            || old_default.as_ref().is_some_and(|symbol| mended.contains(&symbol));
        if old_default != new_default && !is_mended {
            let [before, after] = [old_default, new_default].map(|default| default.as_deref().unwrap_or("none"));
            let detail = format!("changed its fallback symbol from {before} to {after}");
            let change = Change::new(ChangeKind::DefaultChanged, &new.at, detail);
            let disagree = !self.on_wire() && old_default.is_some() && new_default.is_some();
            step.found(if disagree { change } else { change.breaking(Sides::NONE) });
        }
    }
}

/// Those of `symbols` that are not among `others`.
fn missing<'s>(symbols: &'s [String], others: &[String]) -> Vec<&'s String> {
    let others: FxHashSet<&String> = others.iter().collect();
    symbols.iter().filter(|symbol| !others.contains(symbol)).collect()
}
