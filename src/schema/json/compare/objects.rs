//! The named properties of objects.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use super::pair::{Edge, Pair, ViewPair};
use super::view::{AppliedSchemas, View};
use super::{JsonComparer, Proof, program};
use crate::model::{Change, ChangeKind, Departure, Location, Side, Sides};
use crate::schema::Semantics::{self, Wire};
use crate::schema::json::solver::{SchemaNode, Term};
use crate::schema::json::{Assertion, Note};
use crate::schema::walk::PairStep;

/// What one side says of an object's properties.
pub struct Properties<'a> {
    declared: BTreeMap<&'a str, Vec<SchemaNode<'a>>>,
    /// Declared only inside a variant or a condition.
    conditional: BTreeMap<&'a str, SchemaNode<'a>>,
    required: BTreeMap<&'a str, SchemaNode<'a>>,
    /// `patternProperties` and `additionalProperties`.
    pub open: Vec<SchemaNode<'a>>,
    pub closed: bool,
    pub at: &'a Location,
}

impl<'a> Properties<'a> {
    fn new(view: &View<'a>, semantics: Semantics) -> Self {
        let by_contract = semantics == Semantics::Contract;
        let at = view.holder.map_or(view.at(), |holder| &holder.schema().at);
        let closed = view.atoms.iter().any(|atom| atom.closes());
        let mut object =
            Self { declared: [].into(), conditional: [].into(), required: [].into(), open: Vec::new(), closed, at };
        let declares = |node: SchemaNode<'a>| match &node.schema().assertion {
            Assertion::Property(name) if !(by_contract && node.schemas.is_never(node.parts[0])) => Some(name.as_str()),
            _ => None,
        };
        for (assertion, atom) in view.assertions() {
            match assertion {
                Assertion::Property(_) if let Some(name) = declares(atom) => {
                    object.declared.entry(name).or_default().push(atom);
                }
                Assertion::Required { name, .. } => {
                    object.required.insert(name, atom);
                }
                Assertion::PatternProperty(_) | Assertion::Additional { .. } if !(by_contract && atom.closes()) => {
                    object.open.push(atom)
                }
                Assertion::AnyOf | Assertion::OneOf | Assertion::If if by_contract => {
                    let branches = atom.parts().skip(usize::from(*assertion == Assertion::If));
                    let nodes = branches.flat_map(SchemaNode::in_place);
                    object.conditional.extend(nodes.filter_map(|node| Some((declares(node)?, node))));
                }
                _ => {}
            }
        }
        object
    }

    fn declaration(&self, name: &str) -> Option<SchemaNode<'a>> {
        self.declared.get(name).map(|nodes| nodes[0]).or(self.conditional.get(name).copied())
    }

    fn names(&self) -> impl Iterator<Item = &'a str> {
        self.declared.keys().chain(self.conditional.keys()).chain(self.required.keys()).copied()
    }

    /// Whether the contract says so, as against a table that leaves it open.
    fn says_it_requires(&self, name: &str) -> bool {
        self.required.get(name).is_some_and(|atom| matches!(atom.assertion, Assertion::Required { stated: true, .. }))
    }

    pub fn has_no_fields(&self) -> bool {
        self.names().next().is_none()
    }

    pub fn is_map(&self) -> bool {
        self.open.iter().any(|atom| atom.admits_more_properties())
    }
}

/// One name, on both sides.
struct FieldPair<'a> {
    name: &'a str,
    value: Pair<'a>,
    /// A missing value, on the side whose reader requires one and whose writer does not.
    missing: Proof<'a>,
}

impl<'a> JsonComparer<'a> {
    pub(super) fn objects(&mut self, both: &ViewPair<'a>, step: &mut PairStep<Self>) {
        let (mut old, new) = (Properties::new(&both.old, self.semantics), Properties::new(&both.new, self.semantics));
        let former_names = program::respellings(&old.declared, &new.declared);
        for (now, was) in &former_names {
            old.declared.remove(was).and_then(|nodes| old.declared.insert(now, nodes));
            old.required.remove(was).and_then(|node| old.required.insert(now, node));
        }
        let names: BTreeSet<&'a str> = old.names().chain(new.names()).collect();
        self.spend(names.len() * (1 + old.open.len() + new.open.len()));
        let added: Vec<&str> = new.declared.keys().copied().filter(|name| old.declaration(name).is_none()).collect();
        let removed = old.declared.keys().filter(|name| new.declaration(name).is_none()).count();
        let mut ordered: Vec<&'a str> = names.iter().copied().collect();
        ordered.sort_by_cached_key(|name| new.declaration(name).or(old.declaration(name)).map(|node| node.at.span));
        let demanded = LazyCell::new(|| both.old.place.demanded());
        for name in ordered {
            let (Some(before), Some(after)) =
                (self.property(&both.old, &old, name), self.property(&both.new, &new, name))
            else {
                self.unmatchable(both, [&old, &new], name, step);
                continue;
            };
            let lacks = |side: Side| {
                let (writer, reader) = side.writer_and_reader(&old, &new);
                (reader.required.contains_key(name) && !writer.required.contains_key(name))
                    .then(|| vec![Term::Absent(name)])
            };
            let field = FieldPair { name, value: both.pair(before, after), missing: Proof::each(lacks) };
            // Within one branch, what another branch declares on both sides is no declaration.
            let elsewhere = !both.new.place.expanded.is_empty()
                && old.conditional.contains_key(name)
                && new.conditional.contains_key(name);
            let declaration = |object: &Properties<'a>| {
                if elsewhere && !object.declared.contains_key(name) { None } else { object.declaration(name) }
            };
            match (declaration(&old), declaration(&new)) {
                (Some(was), None) => {
                    let hint = match added[..] {
                        [other] if removed == 1 && self.solver.same(was.part(0), new.declared[other][0].part(0)) => {
                            format!(" (renamed to `{other}`?)")
                        }
                        _ => String::new(),
                    };
                    let (retirement, required) = (field.value.old.retirement(), Some(demanded.contains(name)));
                    let change = Change::new(ChangeKind::FieldRemoved, new.at, format!("was removed{hint}")).of(name);
                    let change = change.was(&was.at).departing(Departure { retirement, required, unreserved: None });
                    if let Some(now) = new.required.get(name)
                        && self.assumes_contract()
                        && !old.required.contains_key(name)
                    {
                        let required = Change::new(ChangeKind::FieldMadeRequired, &now.at, "became required");
                        step.proved(required.of(name), field.missing.clone());
                    }
                    let must_fit = if new.is_map() { Sides::REPLAY } else { Sides::NONE };
                    self.one_sided(both, field, change, must_fit, step);
                }
                (None, Some(now)) => self.added(both, [&old, &new], field, now, step),
                _ => {
                    let edge =
                        former_names.get(name).map_or(Edge::Property(name), |old| Edge::Respelled { old, new: name });
                    Self::kept([&old, &new], field, edge, step);
                }
            }
        }
        self.maps(both, [&old, &new], &names, step);
        if self.assumes_contract() {
            self.closing(both, [&old, &new], step);
        }
    }

    /// `None` if it cannot be told which patterns the name matches.
    fn property(&mut self, view: &View<'a>, object: &Properties<'a>, name: &str) -> Option<AppliedSchemas<'a>> {
        let mut roots: Vec<SchemaNode<'a>> =
            object.declared.get(name).into_iter().flatten().map(|atom| atom.part(0)).collect();
        for atom in &object.open {
            if self.solver.covers(*atom, name)? {
                roots.push(atom.part(0));
            }
        }
        Some(view.place.inner(roots))
    }

    fn unmatchable(
        &mut self,
        both: &ViewPair<'a>,
        [old, new]: [&Properties<'a>; 2],
        name: &'a str,
        step: &mut PairStep<Self>,
    ) {
        let own = |object: &Properties<'a>| {
            object.open.iter().chain(object.declared.get(name).into_iter().flatten()).copied().collect::<Vec<_>>()
        };
        let (before, after) = (own(old), own(new));
        let same = before.len() == after.len() && before.iter().zip(&after).all(|(a, b)| self.solver.same(*a, *b));
        if !same || old.required.contains_key(name) != new.required.contains_key(name) {
            let detail = "changed beside a `patternProperties` that cannot be evaluated";
            step.found(Change::new(ChangeKind::Undecided, both.new.at(), detail).of(name));
        }
    }

    fn kept([old, new]: [&Properties<'a>; 2], field: FieldPair<'a>, edge: Edge<'a>, step: &mut PairStep<Self>) {
        let FieldPair { name, value, missing } = field;
        let at = |object: &Properties<'a>| {
            let stated = object.required.get(name).copied().or(object.declaration(name));
            stated.map_or(object.at, |node| &node.schema().at)
        };
        let change = |kind, detail| Change::new(kind, at(new), detail).of(name).was(at(old));
        match (old.required.contains_key(name), new.required.contains_key(name)) {
            (was, is) if was != is && value.is_mended(&Note::UnclearRequirement) => {}
            (false, true) if value.new.has_note(&Note::Filled) => {
                step.found(change(ChangeKind::FieldMadeRequired, "is now always written").breaking(Sides::NONE));
            }
            (false, true) => step.proved(change(ChangeKind::FieldMadeRequired, "became required"), missing),
            (true, false) => step.proved(change(ChangeKind::FieldMadeOptional, "became optional"), missing),
            _ => {}
        }
        let [was, is] = [&value.old, &value.new].map(AppliedSchemas::retirement);
        if let Some(change) = Change::of_retirement(was.as_ref(), is.as_ref(), &value.new.anchor.at) {
            step.found(change.of(name));
        }
        step.descend(name, edge, value);
    }

    fn added(
        &mut self,
        both: &ViewPair<'a>,
        [old, new]: [&Properties<'a>; 2],
        mut field: FieldPair<'a>,
        now: SchemaNode<'a>,
        step: &mut PairStep<Self>,
    ) {
        if field.value.new.has_note(&Note::Demanded) {
            let detail = "was added, and its decoder refuses an event without it";
            return step.found(Change::new(ChangeKind::RequiredFieldAdded, &now.at, detail).of(field.name));
        }
        let required = new.says_it_requires(field.name) && !old.required.contains_key(field.name);
        let (kind, detail) = match (required, old.closed && self.assumes_contract()) {
            (true, _) => (ChangeKind::RequiredFieldAdded, "was added, and is required"),
            (_, true) => {
                (ChangeKind::FieldAdded, "was added (the old schema is closed, so a strict validator rejects it)")
            }
            _ => (ChangeKind::FieldAdded, "was added"),
        };
        if !required {
            field.missing.goals[Side::Replay as usize] = None;
        }
        if self.assumes_contract() && old.required.contains_key(field.name) && !new.required.contains_key(field.name) {
            let optional = Change::new(ChangeKind::FieldMadeOptional, &now.at, "became optional");
            step.proved(optional.of(field.name), field.missing.clone());
        }
        let change = Change::new(kind, &now.at, detail).of(field.name);
        let must_fit = Sides::when(|side| match side {
            Side::Consumers => old.is_map(),
            // Old events have it already, with any value.
            Side::Replay => old.required.contains_key(field.name) && !old.closed && both.old.is_known(),
        });
        self.one_sided(both, field, change, must_fit, step);
    }

    /// A field that only one side declares. On the sides of `must_fit`, the other's schema for it counts too.
    fn one_sided(
        &mut self,
        both: &ViewPair<'a>,
        field: FieldPair<'a>,
        change: Change,
        must_fit: Sides,
        step: &mut PairStep<Self>,
    ) {
        let FieldPair { name, value, missing } = field;
        if self.assumes_contract() {
            step.proved(change, Proof { firm: true, ..missing });
            if !must_fit.is_empty() {
                step.descend(name, Edge::Property(name), Pair { sides: must_fit & value.sides, ..value });
            }
            return;
        }
        let proof = Proof::each(|side| {
            let rejected = Term::Property(name.into(), vec![value.reader(side).fails(Wire)]);
            Some(vec![Term::any(missing.goals[side as usize].iter().cloned().chain([vec![rejected]]))])
        });
        let verdict = self.judge(both, &proof);
        Self::report(change, proof, verdict, step);
    }
}
