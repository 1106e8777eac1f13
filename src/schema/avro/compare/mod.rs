//! Avro, by the specification's rules for resolving a writer's schema against a reader's.

mod records;
mod witness;

use crate::model::{Change, ChangeKind, Side, Sides, Version};
use crate::schema::Semantics;
use crate::schema::avro::{Primitive, Shape, Type, TypeId, Types, unqualified};
use crate::schema::walk::{self, PairStep, Walk};
use crate::words::some_of;

pub struct AvroComparer<'a> {
    pub old: &'a Types,
    pub new: &'a Types,
    pub semantics: Semantics,
}

/// The types as they are used, so that a change points at the use.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AvroPair {
    old: TypeId,
    new: TypeId,
    /// The sides on which a decoder would really resolve one against the other.
    sides: Sides,
}

#[derive(Clone)]
pub enum AvroEdge {
    /// The old and the new name.
    Field(String, String),
    Item,
    Value,
    Branch,
}

/// The value of the writer's type that shows a change.
#[derive(Clone, Default)]
pub enum AvroProof {
    #[default]
    AnyValue,
    Symbol(String),
    Branch(TypeId),
}

pub fn compare(walk: &mut Walk<AvroComparer<'_>>, old: TypeId, new: TypeId) -> Vec<Change> {
    let root = AvroPair { old, new, sides: Sides::BOTH };
    let reached = walk.changes(root).into_iter().map(|mut reached| {
        reached.change.breaks = reached.change.breaks & reached.pair.sides;
        let witnesses =
            reached.change.breaks.each().filter_map(|side| walk.comparer.witness(root, &reached, side)).collect();
        Change { witnesses, ..reached.change }
    });
    reached.collect()
}

fn promotes(writer: Primitive, reader: Primitive) -> bool {
    use Primitive::{Bytes, Double, Float, Int, Long, String};
    writer == reader
        || matches!(
            (writer, reader),
            (Int, Long | Float | Double) | (Long, Float | Double) | (Float, Double) | (String, Bytes) | (Bytes, String)
        )
}

/// Whether a decoder would try the reader's type for the writer's.
fn matches(writer: &Type, reader: &Type) -> bool {
    let named = || {
        let names = reader.name.iter().flat_map(|name| name.aliases.iter().chain([&name.full]));
        names.map(|name| unqualified(name)).any(|name| name == unqualified(writer.branch_name()))
    };
    match (&writer.shape, &reader.shape) {
        (Shape::Primitive(a), Shape::Primitive(b)) => promotes(*a, *b),
        (Shape::Array(_), Shape::Array(_)) | (Shape::Map(_), Shape::Map(_)) => true,
        (Shape::Record(_), Shape::Record(_)) | (Shape::Enum { .. }, Shape::Enum { .. }) => named(),
        (Shape::Fixed(a), Shape::Fixed(b)) => a == b && named(),
        _ => false,
    }
}

impl walk::Comparer for AvroComparer<'_> {
    type Pair = AvroPair;
    type Edge = AvroEdge;
    type Proof = AvroProof;

    fn step(&mut self, pair: &AvroPair, step: &mut PairStep<Self>) {
        let defined = AvroPair { old: self.old.defined(pair.old), new: self.new.defined(pair.new), ..*pair };
        let (old, new) = (&self.old[defined.old], &self.new[defined.new]);
        let retyped = |breaks| {
            let (before, after) = match (self.old.describe(pair.old), self.new.describe(pair.new)) {
                (before, after) if before == after => (old.branch_name().to_owned(), new.branch_name().to_owned()),
                described => described,
            };
            let change = Change::new(
                ChangeKind::TypeChanged,
                &self.new[pair.new].at,
                format!("changed type from {before} to {after}"),
            );
            change.was(&self.old[pair.old].at).breaking(breaks)
        };
        match (&old.shape, &new.shape) {
            (Shape::Union(_), _) | (_, Shape::Union(_)) => return self.unions(*pair, step),
            (Shape::Unresolved(name), _) if name == new.branch_name() => return,
            (Shape::Unresolved(before), Shape::Unresolved(after)) => {
                let detail = format!("has the type `{after}` in place of `{before}`, and no file defines them");
                return step.found(Change::new(ChangeKind::Undecided, &new.at, detail).was(&old.at));
            }
            (_, Shape::Unresolved(name)) if old.name.is_some() => {
                let detail = format!("has the type `{name}`, which no file defines any more");
                return step.found(Change::new(ChangeKind::Undecided, &new.at, detail));
            }
            _ => {}
        }
        if let Some(breaks) = self.retyping(old, new) {
            step.found(retyped(breaks));
        }
        match (&old.shape, &new.shape) {
            // One pair for all uses of a named type.
            _ if defined != *pair => step.descend("", AvroEdge::Branch, defined),
            (Shape::Record(before), Shape::Record(after)) => self.records(before, after, &new.at, pair.sides, step),
            (Shape::Enum { .. }, Shape::Enum { .. }) => self.enums(old, new, step),
            (Shape::Array(a), Shape::Array(b)) => {
                step.descend("[]", AvroEdge::Item, AvroPair { old: *a, new: *b, ..*pair })
            }
            (Shape::Map(a), Shape::Map(b)) => {
                step.descend("*", AvroEdge::Value, AvroPair { old: *a, new: *b, ..*pair })
            }
            _ => {}
        }
        if old.doc != new.doc && defined == *pair {
            step.found(Change::new(ChangeKind::DocsChanged, &new.at, "has another description"));
        }
    }
}

impl AvroComparer<'_> {
    fn on_wire(&self) -> bool {
        self.semantics == Semantics::Wire
    }

    fn resolves(old: &Type, new: &Type, side: Side) -> bool {
        let (writer, reader) = side.writer_and_reader(old, new);
        matches(writer, reader)
    }

    /// The sides that break, if the two are not the same type.
    fn retyping(&self, old: &Type, new: &Type) -> Option<Sides> {
        let unresolved = Sides::when(|side| !Self::resolves(old, new, side));
        let without_version = |found: &Type| {
            let (name, _) = Version::split_name(found.branch_name());
            name
        };
        if old.logical != new.logical && (!self.on_wire() || old.logical.is_some() && new.logical.is_some()) {
            Some(Sides::BOTH)
        } else if !unresolved.is_empty() {
            Some(unresolved)
        } else if without_version(old) != without_version(new) || old.logical != new.logical {
            // It decodes: string and bytes, another namespace. The code on the other side still gets another type.
            Some(if self.on_wire() { Sides::NONE } else { Sides::BOTH })
        } else {
            None
        }
    }

    fn unions(&self, pair: AvroPair, step: &mut PairStep<Self>) {
        let (mut before, mut after) = (self.old.branches(pair.old), self.new.branches(pair.new));
        let (all_before, all_after) = (before.clone(), after.clone());
        let same_name: fn(&Type, &Type) -> bool = |a, b| a.branch_name() == b.branch_name();
        let related: fn(&Type, &Type) -> bool = |a, b| {
            unqualified(a.branch_name()) == unqualified(b.branch_name())
                || a.name.is_some() && (matches(a, b) || matches(b, a))
        };
        for alike in [same_name, related] {
            before.retain(|&old| {
                let Some(partner) = after.iter().position(|new| alike(&self.old[old], &self.new[*new])) else {
                    return true;
                };
                step.descend("", AvroEdge::Branch, AvroPair { old, new: after.remove(partner), ..pair });
                false
            });
        }
        // Under `wire`, a branch without a partner may still be promoted to another.
        let old_is_read =
            |old: TypeId| self.on_wire() && all_after.iter().any(|new| promoted(&self.old[old], &self.new[*new]));
        let new_is_read =
            |new: TypeId| self.on_wire() && all_before.iter().any(|old| promoted(&self.new[new], &self.old[*old]));
        let not_null =
            |types: &Types, ids: &[TypeId]| ids.iter().copied().filter(|id| !types[*id].is_null()).collect::<Vec<_>>();
        if let (&[old], &[new]) = (&not_null(self.old, &before)[..], &not_null(self.new, &after)[..]) {
            let unread = Sides::when(|side| !side.writer(old_is_read(old), new_is_read(new)));
            step.descend("", AvroEdge::Branch, AvroPair { old, new, sides: pair.sides & unread });
            before.retain(|id| *id != old);
            after.retain(|id| *id != new);
        }
        let at = &self.new[pair.new].at;
        for old in before {
            let change = if self.old[old].is_null() {
                Change::new(ChangeKind::NullableRemoved, at, "may no longer be null")
            } else {
                Change::new(ChangeKind::VariantRemoved, at, format!("lost the variant {}", self.old.describe(old)))
            };
            let change = change.was(&self.old[pair.old].at);
            step.proved(if old_is_read(old) { change.breaking(Sides::NONE) } else { change }, AvroProof::Branch(old));
        }
        for new in after {
            let change = if self.new[new].is_null() {
                Change::new(ChangeKind::NullableAdded, at, "may now be null")
            } else {
                Change::new(ChangeKind::VariantAdded, at, format!("gained the variant {}", self.new.describe(new)))
            };
            step.proved(if new_is_read(new) { change.breaking(Sides::NONE) } else { change }, AvroProof::Branch(new));
        }
    }

    fn enums(&self, old: &Type, new: &Type, step: &mut PairStep<Self>) {
        let (
            Shape::Enum { symbols: before, default: old_default },
            Shape::Enum { symbols: after, default: new_default },
        ) = (&old.shape, &new.shape)
        else {
            return;
        };
        let edits = [
            (ChangeKind::EnumValueRemoved, "lost", before, after, self.on_wire() && new_default.is_some()),
            (ChangeKind::EnumValueAdded, "gained", after, before, old_default.is_some()),
        ];
        for (kind, verb, these, others, falls_back) in edits {
            let others: rustc_hash::FxHashSet<&String> = others.iter().collect();
            let symbols: Vec<&String> = these.iter().filter(|symbol| !others.contains(symbol)).collect();
            if let Some(first) = symbols.first() {
                let change = Change::new(kind, &new.at, format!("{verb} the value {}", some_of(&symbols, 8)));
                step.proved(
                    if falls_back { change.breaking(Sides::NONE) } else { change },
                    AvroProof::Symbol((*first).clone()),
                );
            }
        }
        if old_default != new_default {
            let [before, after] = [old_default, new_default].map(|default| default.as_deref().unwrap_or("none"));
            let change = Change::new(
                ChangeKind::DefaultChanged,
                &new.at,
                format!("changed its fallback symbol from {before} to {after}"),
            );
            let disagree = !self.on_wire() && old_default.is_some() && new_default.is_some();
            step.found(if disagree { change } else { change.breaking(Sides::NONE) });
        }
    }
}

fn promoted(writer: &Type, reader: &Type) -> bool {
    let agree = writer.logical.is_none() || reader.logical.is_none() || writer.logical == reader.logical;
    matches!(writer.shape, Shape::Primitive(_)) && matches(writer, reader) && agree
}
