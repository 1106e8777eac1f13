//! Pairs the fields of two messages, and compares the messages' own rules, options and comments.

use rustc_hash::FxHashMap;

use super::reservations::Numbered;
use super::{Counts, ProtobufComparer, constraints, deprecation, fields, options, words_differ};
use crate::model::{Change, ChangeKind, Location, Sides};
use crate::schema::protobuf::validation::CheckedMessage;
use crate::schema::protobuf::{TypeId, tag_of};
use crate::schema::walk::PairStep;
use crate::syntax::protobuf::Message;

impl ProtobufComparer<'_> {
    pub(super) fn messages(&self, old_id: TypeId, new_id: TypeId, step: &mut PairStep<Self>) {
        let (old, new) = (self.old.message(old_id), self.new.message(new_id));
        let (old_file, new_file) = (&*self.old.files[old_id.file], &*self.new.files[new_id.file]);
        let extended = self.old.extensions.contains_key(&old_id) || self.new.extensions.contains_key(&new_id);
        if std::ptr::eq(old, new) && !extended && !has_rules_from_elsewhere(new) {
            // The file is the same on both sides, so only the types that it imports can differ.
            let fields = self.old.fields(old_id).zip(self.new.fields(new_id));
            return fields.for_each(|(a, b)| self.field_types(a, b, Sides::NONE, step));
        }
        let (before, after) = (CheckedMessage::new(self.old, old_id), CheckedMessage::new(self.new, new_id));
        let at = new_file.source.at(new.declaration.name_span);
        self.members(old, new, [&before, &after], &at, step);
        step.found_all(constraints::of_message(&before.rules.checks, &after.rules.checks, &at));
        step.found_all(constraints::of_groups(&before, &after, &at));
        let [(old_tags, old_others), (new_tags, new_others)]: [(Vec<_>, Vec<_>); 2] =
            [old, new].map(|message| message.declaration.options.iter().partition(|option| tag_of(option).is_some()));
        step.found_all(options::changes(old_others, new_others, &at));
        let deprecation = deprecation(&old.declaration.options, &new.declaration.options, &at);
        for change in options::changes(old_tags, new_tags, &at).into_iter().chain(deprecation) {
            step.proved(change, Counts::BelowTheRoot);
        }
        if words_differ(old_file, &[old.declaration.comment], new_file, &[new.declaration.comment]) {
            step.found(Change::new(ChangeKind::DocsChanged, &at, "has another comment"));
        }
    }

    /// The fields, the reservations and the oneofs.
    fn members(
        &self,
        old: &Message,
        new: &Message,
        checked: [&CheckedMessage<'_>; 2],
        at: &Location,
        step: &mut PairStep<Self>,
    ) {
        let ([before, after], by_number) = (checked.map(CheckedMessage::fields), &checked[1].by_number);
        let by_name: FxHashMap<&str, usize> =
            after.iter().enumerate().map(|(index, now)| (now.linked.field.name.as_str(), index)).collect();
        let (mut kept, mut matched) = (Vec::new(), vec![false; after.len()]);
        for was in before {
            let (name, numbered) = (&was.linked.field.name, by_number.get(&was.linked.field.number));
            let unchanged = numbered.filter(|index| after[**index].linked.field.name == *name);
            match unchanged.or(by_name.get(name.as_str())).or(numbered) {
                Some(&index) => {
                    matched[index] = true;
                    self.field(was, after[index], step);
                    kept.push((was.linked, after[index].linked));
                }
                None => step.found(self.removed(was, &new.declaration, at)),
            }
        }
        for (now, _) in after.iter().zip(&matched).filter(|(_, matched)| !**matched) {
            if !old.declaration.reserves(now.linked.field.number) {
                step.found(fields::added(*now));
            }
        }
        let members: Vec<_> = (after.iter().map(|now| now.linked))
            .map(|now| Numbered { name: &now.field.name, number: now.field.number, at: now.at() })
            .collect();
        self.reservations(&old.declaration, &new.declaration, &members, at, step);
        self.oneofs(old, new, &kept, at, step);
    }
}

/// Whether what a rule accepts depends on a declaration that may be in another file.
fn has_rules_from_elsewhere(message: &Message) -> bool {
    let mut options = message.fields.iter().flat_map(|field| &field.options);
    options.any(|option| option.name.ends_with(')') || option.name.ends_with("defined_only"))
}
