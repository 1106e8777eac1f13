//! A message and its fields, each with its validation rules.

use rustc_hash::FxHashMap;

use crate::schema::protobuf::validation::{FieldRules, MessageRules};
use crate::schema::protobuf::{LinkedField, Pool, TypeId};

/// A message with its validation rules.
pub(super) struct CheckedMessage<'a> {
    pub(super) rules: MessageRules,
    pub(super) fields: Vec<(LinkedField<'a>, FieldRules)>,
    pub(super) by_number: FxHashMap<i64, usize>,
}

impl<'a> CheckedMessage<'a> {
    pub(super) fn new(pool: &'a Pool, id: TypeId) -> Self {
        let rules = MessageRules::of(pool.message(id));
        let fields: Vec<_> = pool.fields(id).map(|linked| (linked, FieldRules::of(pool, linked, &rules))).collect();
        let by_number = fields.iter().enumerate().map(|(index, (linked, _))| (linked.field.number, index)).collect();
        Self { rules, fields, by_number }
    }

    pub(super) fn fields(&self) -> Vec<CheckedField<'_>> {
        self.fields.iter().map(|(linked, rules)| CheckedField { linked: *linked, rules, message: self }).collect()
    }

    pub(super) fn rules_of(&self, number: i64) -> Option<&FieldRules> {
        Some(&self.fields[*self.by_number.get(&number)?].1)
    }
}

#[derive(Clone, Copy)]
pub struct CheckedField<'a> {
    pub linked: LinkedField<'a>,
    pub rules: &'a FieldRules,
    pub message: &'a CheckedMessage<'a>,
}
