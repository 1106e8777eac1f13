//! A message and its fields, each with its validation rules.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{FieldRules, MessageRules};
use crate::schema::protobuf::{LinkedField, Pool, TypeId};

pub struct CheckedMessage<'a> {
    pub rules: MessageRules,
    pub fields: Vec<(LinkedField<'a>, FieldRules)>,
    pub by_number: FxHashMap<i64, usize>,
}

impl<'a> CheckedMessage<'a> {
    pub fn new(pool: &'a Pool, id: TypeId) -> Self {
        let rules = MessageRules::of(pool.message(id));
        let fields: Vec<_> = pool.fields(id).map(|linked| (linked, FieldRules::of(pool, linked, &rules))).collect();
        let by_number = fields.iter().enumerate().map(|(index, (linked, _))| (linked.field.number, index)).collect();
        Self { rules, fields, by_number }
    }

    pub fn fields(&self) -> Vec<CheckedField<'_>> {
        self.fields.iter().map(|(linked, rules)| CheckedField { linked: *linked, rules, message: self }).collect()
    }

    pub fn rules_of(&self, number: i64) -> Option<&FieldRules> {
        Some(&self.fields[*self.by_number.get(&number)?].1)
    }
}

#[derive(Clone, Copy)]
pub struct CheckedField<'a> {
    pub linked: LinkedField<'a>,
    pub rules: &'a FieldRules,
    pub message: &'a CheckedMessage<'a>,
}

impl CheckedField<'_> {
    /// Whether an event may be rejected for lacking it: by its own rules, by a group of which one must be set, or by a
    /// CEL rule.
    pub fn is_demanded(self) -> bool {
        let (field, message) = (self.linked.field, &self.message.rules);
        let in_required_group =
            message.groups.iter().any(|group| group.required && group.members.contains_key(&field.number));
        self.rules.needs_value().is_some() || in_required_group || message.tests_presence_of(&field.name)
    }
}

impl Pool {
    /// The fields without which a parser or a validator of the message may reject an event.
    pub fn demanded(&self, id: TypeId) -> FxHashSet<&str> {
        let message = CheckedMessage::new(self, id);
        let demanded = self.fields(id).zip(message.fields()).filter(|(_, field)| field.is_demanded());
        demanded.map(|(linked, _)| linked.field.name.as_str()).collect()
    }
}
