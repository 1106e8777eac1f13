//! Takes a payload, and gives its fields that are deprecated or have a sunset, under every path that leads to them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::{Entered, way_to};
use super::{FieldInfo, Payload, TypeGraph, avro};

/// Shared types can make the paths countless. Past this many, each further type is entered only once.
const MOST_PATHS: usize = 2_000;

impl TypeGraph {
    /// Nearest first. Here a field is `required` if anything demands it, such as a validation rule or a condition.
    pub fn retiring_fields(&self, root: Payload) -> Vec<FieldInfo> {
        let leads_to_one = self.leads_to_retirement.get_or_init(|| self.with_users(self.marked_types()));
        let mut found = Vec::new();
        if !leads_to_one.contains(&root) {
            return found;
        }
        let mut types = vec![Entered::root(root)];
        let mut seen = FxHashSet::from_iter([root]);
        let mut next = 0;
        while let Some(&Entered { payload, .. }) = types.get(next) {
            let demanded = self.demanded(payload);
            for member in self.members(payload) {
                if self.retirement(&member).is_some() {
                    let field = self.describe(&member).reached_by(&types, next);
                    found.push(FieldInfo { required: Some(demanded.contains(member.name)), ..field });
                }
                let Some(inner) = member.inner.filter(|inner| leads_to_one.contains(inner)) else { continue };
                let is_a_circle = || way_to(&types, next).any(|outer| outer.payload == inner);
                if seen.insert(inner) || types.len() < MOST_PATHS && !is_a_circle() {
                    types.push(Entered { payload: inner, field: member.name, parent: Some(next) });
                }
            }
            next += 1;
        }
        found
    }

    fn all_types(&self) -> impl Iterator<Item = Payload> {
        let json = self.json.ids().map(Payload::Json);
        json.chain(self.avro.ids().map(Payload::Avro)).chain(self.proto.message_ids().map(Payload::Protobuf))
    }

    fn marked_types(&self) -> Vec<Payload> {
        let is_marked = |payload: &Payload| match *payload {
            Payload::Json(id) => self.json[id].retirement.is_some(),
            Payload::Protobuf(id) => self.proto.fields(id).any(|field| field.retirement().is_some()),
            Payload::Avro(id) => match &self.avro[id].shape {
                avro::Shape::Record(fields) => fields.iter().any(|field| field.retirement.is_some()),
                _ => false,
            },
        };
        self.all_types().filter(is_marked).collect()
    }

    /// These types, and all that reach one of them.
    fn with_users(&self, mut waiting: Vec<Payload>) -> FxHashSet<Payload> {
        let mut found = FxHashSet::from_iter(waiting.iter().copied());
        if found.is_empty() {
            return found;
        }
        let mut users = FxHashMap::<Payload, Vec<Payload>>::default();
        for user in self.all_types() {
            self.for_each_part(user, |part| {
                // Most types are keywords that lead nowhere.
                if part.json().is_none_or(|id| !self.json[id].parts.is_empty()) || found.contains(&part) {
                    users.entry(part).or_default().push(user);
                }
            });
        }
        while let Some(payload) = waiting.pop() {
            waiting.extend(users.remove(&payload).into_iter().flatten().filter(|user| found.insert(*user)));
        }
        found
    }
}
