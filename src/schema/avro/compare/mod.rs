//! Avro, by the specification's rules for resolving a writer's schema against a reader's.

mod attributes;
mod enums;
mod records;
mod unions;
mod witness;

use crate::model::{Change, ChangeKind, Sides, Version};
use crate::schema::Semantics;
use crate::schema::avro::{Logical, Primitive, Shape, Type, TypeId, Types, unqualified};
use crate::schema::walk::{self, PairStep, Walk};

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
    /// Whether the old field stated, beside its type, the logical type that the new type has.
    logical_moved_in: bool,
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
    /// No value does. On the event's own record, the change is compared as the event's metadata.
    Metadata,
}

impl AvroPair {
    fn new(old: TypeId, new: TypeId, sides: Sides) -> Self {
        Self { old, new, sides, logical_moved_in: false }
    }
}

pub fn compare(walk: &mut Walk<AvroComparer<'_>>, old: TypeId, new: TypeId) -> Vec<Change> {
    let root = AvroPair::new(old, new, Sides::BOTH);
    let mut reached = walk.changes(root);
    reached.retain(|reached| reached.pair != root || !matches!(reached.proof, AvroProof::Metadata));
    let reached = reached.into_iter().map(|mut reached| {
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
        // An alias stands for one full name.
        let mut aliases = reader.name.iter().flat_map(|name| &name.aliases);
        unqualified(reader.branch_name()) == unqualified(writer.branch_name())
            || aliases.any(|alias| alias == writer.branch_name())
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
            let detail = format!("changed type from {before} to {after}");
            let change = Change::new(ChangeKind::TypeChanged, &self.new[pair.new].at, detail);
            change.was(&self.old[pair.old].at).breaking(breaks)
        };
        // A flaw that is made or mended may have meant anything.
        if old.is_unreadable() != new.is_unreadable() {
            return;
        }
        self.remarks(*pair, step);
        match (&old.shape, &new.shape) {
            (Shape::Union(_), _) | (_, Shape::Union(_)) => return self.unions(*pair, step),
            (Shape::Unresolved(name) | Shape::Unreadable(name), _) if name == new.branch_name() => return,
            (Shape::Unreadable(_), _) => {
                let detail = "has another type, which cannot be read on both sides";
                return step.found(Change::new(ChangeKind::Undecided, &new.at, detail).was(&old.at));
            }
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
        step.found_all(self.retyping(old, new, *pair).map(retyped));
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
    }
}

impl AvroComparer<'_> {
    fn on_wire(&self) -> bool {
        self.semantics == Semantics::Wire
    }

    /// What the two types say beside their shape. A definition and a use of its name each have their own.
    fn remarks(&self, pair: AvroPair, step: &mut PairStep<Self>) {
        let (old, new) = (&self.old[pair.old], &self.new[pair.new]);
        let differs = |is_of_kind: fn(&Shape) -> bool| is_of_kind(&old.shape) != is_of_kind(&new.shape);
        // A definition or a branch on only one side is compared in a later step.
        if differs(|shape| matches!(shape, Shape::Reference(_))) || differs(|shape| matches!(shape, Shape::Union(_))) {
            return;
        }
        for (key, change) in attributes::changes(&old.attributes, &new.attributes, &new.at) {
            // Kafka Connect names its logical types, and so a timestamp's unit, in this way.
            let names_meaning = key == "connect.name" && old.name.is_none() && old.logical.is_none();
            if names_meaning && !self.on_wire() && [old, new].iter().all(|both| both.attributes.contains_key(key)) {
                step.found(Change::new(ChangeKind::Undecided, &new.at, change.detail));
            } else if attributes::describes_the_event(key) {
                step.proved(change, AvroProof::Metadata);
            } else {
                step.found(change);
            }
        }
        if let (Some(before), Some(after)) = (&old.name, &new.name)
            && before.full == after.full
        {
            step.found_all(attributes::aliases(&before.aliases, &after.aliases, &new.at));
        }
        if old.doc != new.doc {
            step.found(Change::new(ChangeKind::DocsChanged, &new.at, "has another description"));
        }
    }

    /// The sides that break, if the two are not the same type.
    fn retyping(&self, old: &Type, new: &Type, pair: AvroPair) -> Option<Sides> {
        let unresolved = Sides::when(|side| !matches(side.writer(old, new), side.reader(old, new)));
        let stem = |found: &Type| Version::split_name(unqualified(found.branch_name())).0;
        let means_otherwise = old.logical != new.logical && !(pair.logical_moved_in && old.logical.is_none());
        let is_misread = [old, new].iter().all(|found| found.logical.as_ref().is_some_and(Logical::is_standard));
        if means_otherwise && (!self.on_wire() || is_misread) {
            Some(Sides::BOTH)
        } else if !unresolved.is_empty() {
            Some(unresolved)
        } else if stem(old) != stem(new) || means_otherwise {
            // It decodes: string and bytes, a name and its alias. The code on the other side still gets another type.
            Some(if self.on_wire() { Sides::NONE } else { Sides::BOTH })
        } else {
            None
        }
    }
}
