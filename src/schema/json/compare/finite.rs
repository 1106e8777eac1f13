//! The values of a schema that allows only a few: it lists them, or spells them out field by field.

use std::collections::{BTreeMap, BTreeSet};

use super::JsonComparer;
use super::pair::ViewPair;
use super::view::{AppliedSchemas, View, is_union};
use crate::model::{Kinds, Location, Value};
use crate::schema::json::Assertion;
use crate::schema::json::solver::SchemaNode;

/// How many levels of variants are looked through for constants.
const DEEPEST_VARIANT: usize = 2;
/// How many levels of fields, items and variants may spell out a value.
const DEEPEST_SPELLING: usize = 12;
/// The most combinations of fields or items that are built.
const MOST_COMBINATIONS: usize = 256;

type ValueSet = BTreeSet<Value>;

impl<'a> JsonComparer<'a> {
    /// Every value that the old and the new side allow, with the place that states them. Objects and arrays are only
    /// built from their parts to be held against listed ones. Otherwise their parts are compared.
    pub(super) fn allowed_values(&mut self, both: &ViewPair<'a>) -> Option<[(ValueSet, &'a Location); 2]> {
        let [old, new] = [&both.old, &both.new].map(|view| self.listed(view, DEEPEST_VARIANT));
        let lists_containers =
            old.iter().chain(&new).any(|(values, _)| Kinds::of(values).meets(Kinds::OBJECT | Kinds::ARRAY));
        let mut candidates = |listed: Option<(ValueSet, SchemaNode<'a>)>, view: &View<'a>| match listed {
            Some((values, node)) => Some((values, &node.schema().at)),
            None if lists_containers => Some((self.spelled_out(view, DEEPEST_SPELLING)?, view.at())),
            None => None,
        };
        let ((old, old_at), (new, new_at)) = (candidates(old, &both.old)?, candidates(new, &both.new)?);
        Some([(self.allowed(old, &both.old)?, old_at), (self.allowed(new, &both.new)?, new_at)])
    }

    fn allowed(&mut self, candidates: ValueSet, view: &View<'a>) -> Option<ValueSet> {
        let (goal, mut allowed) = (view.goal(), ValueSet::new());
        for value in candidates {
            if self.solver.check(&goal, &value)? {
                allowed.insert(value);
            }
        }
        Some(allowed)
    }

    fn listed(&mut self, view: &View<'a>, depth: usize) -> Option<(ValueSet, SchemaNode<'a>)> {
        view.assertions().find_map(|(assertion, atom)| match assertion {
            Assertion::Enum(values) => Some((values.clone(), atom)),
            _ if is_union(atom) && depth > 0 => {
                let mut all = ValueSet::new();
                for variant in atom.parts() {
                    let variant = View::new(&AppliedSchemas::root(variant), self.semantics);
                    if !self.spend(variant.weight) {
                        return None;
                    }
                    if variant.kinds == Kinds::NULL {
                        all.insert(Value::Null);
                    } else {
                        let (values, _) = self.listed(&variant, depth - 1)?;
                        all.extend(values);
                    }
                }
                Some((all, atom))
            }
            _ => None,
        })
    }

    /// At least the values that the view allows, if they are few.
    fn spelled_out(&mut self, view: &View<'a>, depth: usize) -> Option<ValueSet> {
        if let Some((values, _)) = self.listed(view, 0) {
            return Some(values);
        }
        let (depth, mut all) = (depth.checked_sub(1)?, ValueSet::new());
        if let Some(union) = view.atoms.iter().find(|atom| is_union(**atom)) {
            for variant in union.parts() {
                all.extend(self.spelled_out_at(&view.place.branch(&[*union], variant), depth)?);
            }
            return Some(all);
        }
        for kind in view.kinds.each() {
            match kind {
                Kinds::NULL => all.extend([Value::Null]),
                Kinds::BOOLEAN => all.extend([false, true].map(Value::Bool)),
                Kinds::OBJECT => all.extend(self.objects_of(view, depth)?.into_iter().map(Value::Object)),
                Kinds::ARRAY => all.extend(self.arrays_of(view, depth)?.into_iter().map(Value::Array)),
                _ => return None,
            }
        }
        Some(all)
    }

    fn spelled_out_at(&mut self, place: &AppliedSchemas<'a>, depth: usize) -> Option<ValueSet> {
        let view = View::new(place, self.semantics);
        if self.spend(8 + view.weight) { self.spelled_out(&view, depth) } else { None }
    }

    fn objects_of(&mut self, view: &View<'a>, depth: usize) -> Option<Vec<BTreeMap<String, Value>>> {
        let (mut fields, mut required) = (BTreeMap::<&str, Vec<SchemaNode<'a>>>::new(), BTreeSet::new());
        for (assertion, atom) in view.assertions() {
            match assertion {
                Assertion::Property(name) => fields.entry(name).or_default().push(atom.part(0)),
                Assertion::Required { name, .. } => required.extend([name.as_str()]),
                // These may declare further fields.
                Assertion::If | Assertion::External(_) | Assertion::Unread | Assertion::Opaque { .. } => return None,
                _ if atom.admits_more_properties() => return None,
                _ => {}
            }
        }
        let is_closed = view.atoms.iter().any(|atom| atom.closes()) || self.assumes_contract() && !fields.is_empty();
        if !is_closed || required.iter().any(|name| !fields.contains_key(name)) {
            return None;
        }
        let mut objects = vec![BTreeMap::new()];
        for (name, schemas) in fields {
            let values = self.spelled_out_at(&view.place.inner(schemas), depth)?;
            let mut with_it =
                self.combined(&objects, &values, |object, value| object.extend([(name.to_owned(), value)]))?;
            if !required.contains(name) {
                with_it.append(&mut objects);
            }
            objects = with_it;
        }
        Some(objects)
    }

    fn arrays_of(&mut self, view: &View<'a>, depth: usize) -> Option<Vec<Vec<Value>>> {
        let limits = view.assertions().filter_map(|(assertion, atom)| match assertion {
            Assertion::Size { of: Kinds::ARRAY, limit, upper: true } => Some(*limit),
            Assertion::Items { from, .. } if atom.schemas.is_never(atom.parts[0]) => Some(*from),
            _ => None,
        });
        let longest = limits.min().filter(|longest| *longest <= MOST_COMBINATIONS)?;
        let (mut all, mut arrays) = (Vec::new(), vec![Vec::new()]);
        for index in 0..longest {
            let schemas = view.assertions().filter_map(|(assertion, atom)| match assertion {
                Assertion::Items { from, onward } if *from == index || *onward && *from < index => Some(atom.part(0)),
                _ => None,
            });
            let values = self.spelled_out_at(&view.place.inner(schemas.collect()), depth)?;
            let longer = self.combined(&arrays, &values, Vec::push)?;
            all.extend(std::mem::replace(&mut arrays, longer));
        }
        all.append(&mut arrays);
        Some(all)
    }

    /// Each container with each value added to it.
    fn combined<T: Clone>(
        &mut self,
        containers: &[T],
        values: &ValueSet,
        add: impl Fn(&mut T, Value),
    ) -> Option<Vec<T>> {
        let weight = containers.len() * values.iter().map(Value::weight).sum::<usize>();
        if containers.len() * values.len() > MOST_COMBINATIONS || !self.spend(weight / 8) {
            return None;
        }
        let with = |container: &T, value: &Value| {
            let mut container = container.clone();
            add(&mut container, value.clone());
            container
        };
        Some(containers.iter().flat_map(|container| values.iter().map(|value| with(container, value))).collect())
    }
}
