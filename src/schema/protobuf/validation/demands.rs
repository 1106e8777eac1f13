//! Which fields an event must have to get past a parser and a validator.

use super::FieldRules;
use super::message::MessageRules;
use crate::schema::protobuf::model::{Pool, TypeId};
use crate::syntax::protobuf::Field;

impl MessageRules {
    /// Whether an event may be rejected for lacking the field: by the field's `own` rules, by a group of which one
    /// must be set, or by a CEL rule.
    pub fn may_demand(&self, field: &Field, own: &FieldRules) -> bool {
        let in_required_group =
            self.groups.iter().any(|group| group.required && group.members.contains_key(&field.number));
        own.needs_value().is_some() || in_required_group || self.tests_presence_of(&field.name)
    }
}

impl Pool {
    /// The fields without which a parser or a validator of the message may reject an event.
    pub fn demanded(&self, message: TypeId) -> rustc_hash::FxHashSet<&str> {
        let rules = MessageRules::of(self.message(message));
        let fields = self
            .fields(message)
            .filter(|linked| rules.may_demand(linked.field, &FieldRules::of(self, *linked, &rules)));
        fields.map(|linked| linked.field.name.as_str()).collect()
    }
}
