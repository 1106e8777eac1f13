//! The fields of two Avro records.

use rustc_hash::FxHashMap;

use super::{AvroComparer, AvroEdge, AvroPair, attributes};
use crate::model::{Change, ChangeKind, Departure, Location, Sides};
use crate::schema::avro::{Field, Logical, TypeId, Types};
use crate::schema::walk::PairStep;

impl AvroComparer<'_> {
    pub(super) fn records(
        &self,
        before: &[Field],
        after: &[Field],
        at: &Location,
        sides: Sides,
        step: &mut PairStep<Self>,
    ) {
        let mut unmatched: FxHashMap<&str, &Field> = after.iter().map(|field| (field.name.as_str(), field)).collect();
        let named: Vec<Option<&Field>> = before.iter().map(|old| unmatched.remove(old.name.as_str())).collect();
        let aliased: FxHashMap<&String, &Field> =
            after.iter().flat_map(|new| new.aliases.iter().map(move |alias| (alias, new))).collect();
        for (old, named) in before.iter().zip(named) {
            let mut other_names = aliased.get(&old.name).map(|new| &new.name).into_iter().chain(&old.aliases);
            match named.or_else(|| other_names.find_map(|name| unmatched.remove(name.as_str()))) {
                // Either of two fields of one name may have been the one that was meant.
                Some(new) if old.is_repeated != new.is_repeated => {}
                Some(new) => self.field(old, new, sides, step),
                None => {
                    let retirement = old.retirement.as_deref().cloned();
                    let departure = Departure { retirement, required: Some(old.default.is_none()), unreserved: None };
                    let change = Change::new(ChangeKind::FieldRemoved, at, "was removed").of(&old.name).was(&old.at);
                    let (change, decodes) = (change.departing(departure), self.on_wire() && old.default.is_some());
                    step.found(if decodes { change.breaking(Sides::NONE) } else { change });
                }
            }
        }
        for new in after.iter().filter(|new| unmatched.contains_key(new.name.as_str())) {
            let change = match new.default {
                Some(_) => Change::new(ChangeKind::FieldAdded, &new.at, "was added"),
                None => Change::new(ChangeKind::RequiredFieldAdded, &new.at, "was added, and has no default"),
            };
            step.found(change.of(&new.name));
            // An alias can also take the value of a field that is still there.
            if let Some(old) = before.iter().find(|old| new.aliases.contains(&old.name)) {
                let edge = AvroEdge::Field(old.name.clone(), new.name.clone());
                step.descend(&new.name, edge, AvroPair::new(old.type_id, new.type_id, sides & Sides::REPLAY));
            }
        }
    }

    fn field(&self, old: &Field, new: &Field, mut sides: Sides, step: &mut PairStep<Self>) {
        let change = |kind, detail: &str| Change::new(kind, &new.at, detail).of(&old.name).was(&old.at);
        let unless_on_wire = |change: Change| if self.on_wire() { change.breaking(Sides::NONE) } else { change };
        if old.name != new.name {
            let finds = Sides::when(|side| {
                let (writer, reader) = side.writer_and_reader(old, new);
                reader.aliases.contains(&writer.name)
            });
            let renamed = change(ChangeKind::FieldRenamed, &format!("was renamed to `{}`", new.name));
            let lacks = Sides::when(|side| !finds.has(side) && side.reader(old, new).default.is_none());
            step.found(if self.on_wire() { renamed.breaking(lacks) } else { renamed });
            sides = if self.on_wire() { sides & finds } else { sides };
        }
        step.found_all(match (&old.default, &new.default) {
            (None, Some(_)) => Some(change(ChangeKind::FieldMadeOptional, "gained a default").breaking(Sides::NONE)),
            (Some(_), None) => Some(unless_on_wire(change(ChangeKind::FieldMadeRequired, "lost its default"))),
            (Some(a), Some(b)) if a != b => {
                let detail = format!("changed its default from {a} to {b}");
                Some(unless_on_wire(change(ChangeKind::DefaultChanged, &detail)))
            }
            _ => None,
        });
        let retirement = Change::of_retirement(old.retirement.as_deref(), new.retirement.as_deref(), &new.at);
        let reworded = (old.doc != new.doc).then(|| change(ChangeKind::DocsChanged, "has another description"));
        let stated = attributes::changes(&old.attributes, &new.attributes, &new.at).map(|(_, change)| change);
        let aliases = attributes::aliases(&old.aliases, &new.aliases, &new.at).filter(|_| old.name == new.name);
        let remarks = retirement.into_iter().chain(reworded).chain(stated).chain(aliases);
        step.found_all(remarks.map(|change| change.of(&old.name)));
        let logical_moved_in = old.misplaced_logical.as_ref().is_some_and(|stated| {
            let effective = logical_types(self.new, new.type_id);
            !effective.is_empty() && effective.iter().all(|logical| stated.is_restated_by(logical))
        });
        let edge = AvroEdge::Field(old.name.clone(), new.name.clone());
        step.descend(&old.name, edge, AvroPair { old: old.type_id, new: new.type_id, sides, logical_moved_in });
    }
}

/// Those of the type itself, or of its branches, items or values.
fn logical_types(types: &Types, id: TypeId) -> Vec<&Logical> {
    let found = &types[types.defined(id)];
    let parts = if found.name.is_none() { found.parts() } else { Vec::new() };
    found.logical.iter().chain(parts.into_iter().flat_map(|part| logical_types(types, part))).collect()
}
