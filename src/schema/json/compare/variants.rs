//! `oneOf` and `anyOf`. Variants are matched by what they mean, never by their position.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::pair::{Edge, ViewPair};
use super::view::{AppliedSchemas, View, is_union};
use super::{JsonComparer, Proof};
use crate::model::{Change, ChangeKind, Kinds, Location, Value};
use crate::schema::Semantics::{self, Wire};
use crate::schema::json::Assertion;
use crate::schema::json::solver::{SchemaNode, Term, declared_names, two_of};
use crate::schema::walk::PairStep;
use crate::words::some_of;

/// How many levels of nothing but variants count as one list.
const DEEPEST: usize = 3;

struct Variant<'a> {
    /// With what stands beside the union.
    place: AppliedSchemas<'a>,
    /// The variant alone.
    own: View<'a>,
    /// Its properties, each with its values if it lists them.
    properties: BTreeMap<&'a str, Option<&'a BTreeSet<Value>>>,
}

/// How much alike two variants are. The first field that differs decides.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct VariantSimilarity {
    /// Properties whose listed values overlap.
    tags: usize,
    shared_per_mille: usize,
    same_kinds: bool,
}

impl<'a> Variant<'a> {
    fn new(place: AppliedSchemas<'a>, own: View<'a>, semantics: Semantics) -> Self {
        let properties = own.assertions().filter_map(|(assertion, atom)| {
            let Assertion::Property(name) = assertion else { return None };
            Some((name.as_str(), View::new(&AppliedSchemas::root(atom.part(0)), semantics).values()))
        });
        Self { properties: properties.collect(), place, own }
    }

    /// `None` if they cannot be the same one.
    fn likeness(&self, other: &Self) -> Option<VariantSimilarity> {
        let (mut tags, mut shared) = (0, 0);
        for (own, theirs) in self.properties.iter().filter_map(|(name, own)| Some((own, other.properties.get(name)?))) {
            shared += 1;
            match own.zip(*theirs) {
                Some((own, theirs)) if own.is_disjoint(theirs) => return None,
                Some(_) => tags += 1,
                None => {}
            }
        }
        let all = self.properties.len() + other.properties.len() - shared;
        let related = shared > 0 || self.properties.is_empty() || other.properties.is_empty();
        let (kinds, theirs) = (self.own.kinds, other.own.kinds);
        (related && kinds.meets(theirs)).then_some(VariantSimilarity {
            tags,
            shared_per_mille: 1000 * (shared + 1) / (all + 1),
            same_kinds: kinds == theirs,
        })
    }

    /// Whoever lists null beside a schema from outside the repository means that the schema itself lacks it.
    fn surely_takes_null(&self) -> bool {
        self.own.kinds.meets(Kinds::NULL) && (self.own.is_known() || self.own.kinds != Kinds::ALL)
    }

    fn addition(&self) -> Change {
        let at = &self.place.anchor.at;
        if self.own.kinds == Kinds::NULL {
            return Change::new(ChangeKind::NullableAdded, at, "may now be null");
        }
        Change::new(ChangeKind::VariantAdded, at, format!("gained the variant {}", self.describe()))
    }

    fn removal(&self, union_at: &Location) -> Change {
        let change = if self.own.kinds == Kinds::NULL {
            Change::new(ChangeKind::NullableRemoved, union_at, "may no longer be null")
        } else {
            Change::new(ChangeKind::VariantRemoved, union_at, format!("lost the variant {}", self.describe()))
        };
        change.was(&self.place.anchor.at)
    }

    fn values_of(&self, name: &str) -> Option<&'a BTreeSet<Value>> {
        self.properties.get(name).copied().flatten()
    }

    /// Describes it by the tag, if none of the `earlier` variants had a value of it.
    fn with_new_tag(&self, name: &str, earlier: &[Self]) -> Option<String> {
        let values = self.values_of(name)?;
        let is_new = earlier.iter().filter_map(|variant| variant.values_of(name)).all(|used| used.is_disjoint(values));
        is_new.then(|| format!("with `{name}` {}", some_of(values.iter().map(Value::plain), 3)))
    }

    fn describe(&self) -> String {
        let mut listed = self.properties.iter().filter_map(|(name, values)| Some((name, (*values)?)));
        match listed.find_map(|(name, values)| Some((name, values.first().filter(|_| values.len() == 1)?))) {
            Some((name, value)) => format!("with `{name}` {}", value.plain()),
            None if self.properties.is_empty() => self.own.describe(),
            None => format!("with {}", some_of(self.properties.keys().map(|name| format!("`{name}`")), 3)),
        }
    }
}

impl<'a> JsonComparer<'a> {
    /// Compares variant by variant, if a union differs. The rest of the schema is compared within each.
    pub(super) fn variants(&mut self, both: &ViewPair<'a>, step: &mut PairStep<Self>) -> bool {
        let (old_union, new_union) =
            (self.changed_union(&both.old, &both.new), self.changed_union(&both.new, &both.old));
        if old_union.is_none() && new_union.is_none() {
            return false;
        }
        let (before, after) = (self.alternatives(&both.old, old_union), self.alternatives(&both.new, new_union));
        let partners = self.match_variants(&before, &after);
        for (old, new) in &partners {
            step.descend("", Edge::Variant, both.pair(before[*old].place.clone(), after[*new].place.clone()));
        }
        let union_at = new_union.map_or(both.new.at(), |union| &union.schema().at);
        let proof = |variant: &Variant<'a>, reader: &View<'a>| {
            let mut goal = View::new(&variant.place, self.semantics).goal();
            goal.push(reader.place.fails(self.semantics));
            // Another variant's validator may let it through, but no code was written for its fields.
            let firm =
                self.assumes_contract() && !variant.properties.is_empty() && old_union.is_some() && new_union.is_some();
            Proof { firm, ..Proof::of(goal) }
        };
        for (_, lost) in before.iter().enumerate().filter(|(index, _)| !partners.contains_key(index)) {
            step.proved(lost.removal(union_at), proof(lost, &both.new));
        }
        let taken: BTreeSet<usize> = partners.values().copied().collect();
        let only_grew = old_union.is_some() && partners.len() == before.len();
        let tag = if only_grew && self.assumes_contract() { common_tag(&before, &after) } else { None };
        for (_, gained) in after.iter().enumerate().filter(|(index, _)| !taken.contains(index)) {
            let new_event = tag.and_then(|name| gained.with_new_tag(name, &before));
            step.proved(gained.addition(), Proof { new_event, ..proof(gained, &both.old) });
        }
        self.overlaps(both, [&before, &after], union_at, step);
        true
    }

    /// A union that the other side lacks, and whose variants are more than bare constraints.
    fn changed_union(&mut self, view: &View<'a>, other: &View<'a>) -> Option<SchemaNode<'a>> {
        let shapes = |node: SchemaNode<'a>| {
            use Assertion::{Additional, Enum, External, Items, PatternProperty, Property, Type};
            matches!(
                node.assertion,
                Type(_) | Enum(_) | Property(_) | PatternProperty(_) | Additional { .. } | Items { .. } | External(_)
            )
        };
        let mut atoms = view.atoms.iter().copied();
        atoms.find(|atom| is_union(*atom) && !self.has_twin(*atom, &other.atoms) && atom.in_place().any(shapes))
    }

    fn alternatives(&mut self, view: &View<'a>, union: Option<SchemaNode<'a>>) -> Vec<Variant<'a>> {
        let Some(union) = union else {
            return vec![Variant::new(view.place.clone(), View::new(&view.place, self.semantics), self.semantics)];
        };
        let (mut variants, mut waiting) = (Vec::new(), vec![(view.place.clone(), union, 1)]);
        while let Some((place, union, depth)) = waiting.pop() {
            for part in union.parts() {
                let (place, own) =
                    (place.branch(&[union], part), View::new(&AppliedSchemas::root(part), self.semantics));
                let asserting = own.atoms.iter().copied().filter(|atom| atom.keyword != "discriminator");
                match asserting.collect::<Vec<_>>()[..] {
                    [inner]
                        if self.spend(8 * own.weight)
                            && is_union(inner)
                            && depth < DEEPEST
                            && !place.expanded.contains(&inner) =>
                    {
                        waiting.push((place, inner, depth + 1));
                    }
                    _ => variants.push(Variant::new(place, own, self.semantics)),
                }
            }
        }
        variants
    }

    /// Pairs old variants with new ones, the most alike first.
    fn match_variants(&mut self, before: &[Variant<'a>], after: &[Variant<'a>]) -> BTreeMap<usize, usize> {
        let (mut partners, mut free) = (BTreeMap::new(), (0..after.len()).collect::<BTreeSet<_>>());
        for (old, variant) in before.iter().enumerate() {
            let mut same = |new: &usize| {
                let (ours, theirs) = (&variant.own.place.roots, &after[*new].own.place.roots);
                self.spend(1) && ours.len() == 1 && theirs.len() == 1 && self.solver.same(ours[0], theirs[0])
            };
            if let Some(new) = free.iter().copied().find(&mut same) {
                free.remove(&new);
                partners.insert(old, new);
            }
        }
        let mut candidates = Vec::new();
        for (old, variant) in before.iter().enumerate().filter(|(old, _)| !partners.contains_key(old)) {
            if self.spend(free.len() * (1 + variant.properties.len())) {
                candidates
                    .extend(free.iter().filter_map(|new| Some((Reverse(variant.likeness(&after[*new])?), old, *new))));
            }
        }
        candidates.sort_unstable();
        for (_, old, new) in candidates {
            if !partners.contains_key(&old) && free.remove(&new) {
                partners.insert(old, new);
            }
        }
        // `string` or null becoming `integer` or null is one type for another.
        let only = |variants: &[Variant<'a>]| {
            let mut values = (0..variants.len()).filter(|index| variants[*index].own.kinds != Kinds::NULL);
            values.next().filter(|_| values.next().is_none())
        };
        if let Some((old, new)) =
            only(before).zip(only(after)).filter(|(old, new)| !before[*old].own.kinds.meets(after[*new].own.kinds))
        {
            partners.entry(old).or_insert(new);
        }
        partners
    }

    /// A `oneOf` also rejects what two of its variants accept.
    fn overlaps(
        &mut self,
        both: &ViewPair<'a>,
        [before, after]: [&[Variant<'a>]; 2],
        at: &Location,
        step: &mut PairStep<Self>,
    ) {
        let change = |sides| {
            Change::new(ChangeKind::of_constraint(sides), at, "has `oneOf` variants that overlap in another way")
        };
        for side in both.sides.each() {
            let (writer, reader) = side.writer_and_reader(before, after);
            let around = side.reader(&both.old, &both.new);
            let place = &around.place;
            let unions = reader.iter().flat_map(|variant| &variant.place.expanded[place.expanded.len()..]);
            let exclusive: indexmap::IndexSet<SchemaNode<'a>> =
                unions.copied().filter(|union| union.assertion == Assertion::OneOf).collect();
            let untagged = exclusive.into_iter().filter(|union| !is_tagged(reader, *union, around));
            let overlapping = Vec::from_iter(untagged.map(|union| vec![two_of(union)]));
            if overlapping.is_empty() {
                continue;
            }
            // One variant at a time, since a publisher sends the fields of that variant only.
            let null_is_shared = reader.iter().filter(|variant| variant.surely_takes_null()).count() > 1;
            let kinds = if null_is_shared || !self.assumes_contract() { Kinds::ALL } else { Kinds::ALL - Kinds::NULL };
            let rejected = [Term::Kinds(kinds), Term::any(overlapping), place.fails(Wire)];
            for variant in writer {
                let view = View::new(&variant.place, self.semantics);
                if self.assumes_contract() && self.spend(reader.len()) && fits_one_at_most(&view, reader) {
                    continue;
                }
                let goal = [&view.goal()[..], &rejected].concat();
                let proof = Proof::each(|own| (own == side).then(|| goal.clone()));
                let verdict = self.judge_alone(both, &proof);
                Self::report(change(verdict.broken), proof, verdict, step);
                if !verdict.broken.is_empty() {
                    break;
                }
            }
        }
    }
}

/// Whether all but one of the variants require a field that this publisher never sends.
fn fits_one_at_most(written: &View<'_>, variants: &[Variant<'_>]) -> bool {
    if written.kinds != Kinds::OBJECT {
        return false;
    }
    let Some(sent) = declared_names(&written.goal()) else { return false };
    let lacks =
        |assertion: &Assertion| matches!(assertion, Assertion::Required { name, .. } if !sent.contains(name.as_str()));
    variants.iter().filter(|variant| !variant.own.assertions().any(|(assertion, _)| lacks(assertion))).count() < 2
}

/// Whether one required property tells all variants of the union apart, so that no two can hold at once.
fn is_tagged(variants: &[Variant<'_>], union: SchemaNode<'_>, around: &View<'_>) -> bool {
    let members: Vec<_> = variants.iter().filter(|variant| variant.place.expanded.contains(&union)).collect();
    let requires = |view: &View<'_>, name: &str| {
        view.assertions().any(|(found, _)| matches!(found, Assertion::Required { name: own, .. } if own == name))
    };
    let is_tag = |name: &&str| {
        let always_there = |variant: &&Variant<'_>| {
            variant.own.kinds & around.kinds == Kinds::OBJECT
                && (requires(&variant.own, name) || requires(around, name))
        };
        tells_apart(name, members.iter().copied()) && members.iter().all(always_there)
    };
    members.first().is_some_and(|first| first.properties.keys().any(is_tag))
}

/// The property that tells all variants apart, on both sides.
fn common_tag<'a>(before: &[Variant<'a>], after: &[Variant<'a>]) -> Option<&'a str> {
    let mut names = before.first()?.properties.keys().copied();
    names.find(|name| tells_apart(name, before) && tells_apart(name, after))
}

/// Whether each variant lists the values of the property, and no two share one.
fn tells_apart<'v, 'a: 'v>(name: &str, variants: impl IntoIterator<Item = &'v Variant<'a>>) -> bool {
    let mut seen = BTreeSet::new();
    let mut listed = variants.into_iter().map(|variant| variant.values_of(name));
    listed.all(|values| values.is_some_and(|values| values.iter().all(|value| seen.insert(value))))
}
