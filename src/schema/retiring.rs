//! Finds the fields that are deprecated or have a sunset, under every path that leads to them.

use std::sync::PoisonError;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::FieldRef;
use super::graph::RetirementCache;
use super::{FieldInfo, TypeGraph, TypeRef, avro};
use crate::model::{FieldPath, Location, Span, reach};

/// Shared types can make the paths countless. Past this many, each further type is entered only once.
const MOST_PATHS: usize = 2_000;

impl TypeGraph {
    /// Nearest first. Here a field is `required` if anything demands it, such as a validation rule or a condition.
    pub fn retiring_fields(&self, root: TypeRef) -> Vec<FieldInfo> {
        let mut explored = self.explored_for_retirements.lock().unwrap_or_else(PoisonError::into_inner);
        self.explore(root, &mut explored);
        let leads_to_one = &explored.leading_to_one;
        if !leads_to_one.contains(&root) {
            return Vec::new();
        }
        let retiring = |payload, members: &[FieldRef<'_>]| {
            let demanded = self.demanded(payload);
            let own = members.iter().filter(|member| self.retirement(member).is_some());
            own.map(|own| FieldInfo { required: Some(demanded.contains(own.name)), ..self.describe(own) }).collect()
        };
        self.search(root, MOST_PATHS, |inner| leads_to_one.contains(&inner), retiring)
    }

    /// Whether the retiring field that is defined `at` lies on the way to `read`, or inside it. A consumer's path may
    /// name a map's key, or go round a type that holds itself, and so be none of those that `retiring_fields` gives.
    pub fn reaches_retiring_field(&self, root: TypeRef, read: &FieldPath, at: &Location) -> bool {
        let mut explored = self.explored_for_retirements.lock().unwrap_or_else(PoisonError::into_inner);
        self.explore(root, &mut explored);
        let RetirementCache { leading_to_one, reached, .. } = &mut *explored;
        let places = reached.entry((root, read.clone())).or_insert_with(|| self.follow(root, read, leading_to_one));
        places.contains(&(at.file.path.clone(), at.span))
    }

    fn follow(&self, root: TypeRef, read: &FieldPath, leads_to_one: &FxHashSet<TypeRef>) -> FxHashSet<(String, Span)> {
        let (mut waiting, mut seen, mut places) = (vec![(root, 0)], FxHashSet::default(), FxHashSet::default());
        while let Some((payload, matched)) = waiting.pop() {
            if !leads_to_one.contains(&payload) || !seen.insert((payload, matched)) {
                continue;
            }
            for member in self.members(payload) {
                for matched in read.advance(matched, member.name) {
                    if self.retirement(&member).is_some() {
                        let at = self.describe(&member).at;
                        places.insert((at.file.path.clone(), at.span));
                    }
                    let Some(inner) = member.inner else { continue };
                    waiting.push((inner, matched));
                    if !read.is_whole(matched) && self.is_map(payload, member.name) {
                        waiting.push((inner, matched + 1));
                    }
                }
            }
        }
        places
    }

    fn has_own_retiring_field(&self, payload: TypeRef) -> bool {
        match payload {
            TypeRef::Json(id) => self.json[id].retirement.is_some(),
            TypeRef::Protobuf(id) => self.proto.fields(id).any(|field| field.retirement().is_some()),
            TypeRef::Avro(id) => match &self.avro[id].shape {
                avro::Shape::Record(fields) => fields.iter().any(|field| field.retirement.is_some()),
                _ => false,
            },
        }
    }

    /// Walks down through the types that are new, and then up from those with a retiring field to their users.
    fn explore(&self, root: TypeRef, RetirementCache { all, leading_to_one, .. }: &mut RetirementCache) {
        let (mut users, mut leading) = (FxHashMap::<TypeRef, Vec<TypeRef>>::default(), Vec::new());
        for user in self.reach(all, [root]) {
            leading.extend(self.has_own_retiring_field(user).then_some(user));
            for part in self.parts(user) {
                if leading_to_one.contains(&part) { &mut leading } else { users.entry(part).or_default() }.push(user);
            }
        }
        reach(leading_to_one, leading, |payload| users.remove(&payload).unwrap_or_default());
    }
}
