//! Protobuf messages. Fields are matched by number, as a decoder matches them.

mod constraints;
mod enums;
mod fields;
mod groups;
mod layouts;
mod oneofs;
mod options;
mod reservations;
mod types;

use rustc_hash::FxHashMap;

use crate::model::{Change, ChangeKind, Location, Sides, Span};
use crate::schema::Semantics;
use crate::schema::protobuf::validation::{FieldRules, MessageRules};
use crate::schema::protobuf::{LinkedField, Pool, TypeId, tag_of};
use crate::schema::walk::{self, PairStep, Walk};
use crate::syntax::protobuf::{File, Message, Setting, setting};
use fields::CheckedField;
use reservations::Numbered;

pub struct ProtobufComparer<'a> {
    pub old: &'a Pool,
    pub new: &'a Pool,
    pub semantics: Semantics,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum ProtobufPair {
    Messages(TypeId, TypeId),
    /// With the sides whose reader has a validator that rejects unknown values.
    Enums(TypeId, TypeId, Sides),
}

/// Where a change counts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Counts {
    #[default]
    Anywhere,
    /// On the event's own message, it is compared as the event's name, version or lifecycle.
    BelowTheRoot,
}

/// A message with its validation rules.
struct Checked<'a> {
    rules: MessageRules,
    fields: Vec<(LinkedField<'a>, FieldRules)>,
    by_number: FxHashMap<i64, usize>,
}

impl<'a> Checked<'a> {
    fn new(pool: &'a Pool, id: TypeId) -> Self {
        let rules = MessageRules::of(pool.message(id));
        let fields: Vec<_> = pool.fields(id).map(|linked| (linked, FieldRules::of(pool, linked, &rules))).collect();
        let by_number = fields.iter().enumerate().map(|(index, (linked, _))| (linked.field.number, index)).collect();
        Self { rules, fields, by_number }
    }

    fn fields(&self) -> Vec<CheckedField<'_>> {
        self.fields.iter().map(|(linked, rules)| CheckedField { linked: *linked, rules, message: self }).collect()
    }

    fn rules_of(&self, number: i64) -> Option<&FieldRules> {
        Some(&self.fields[*self.by_number.get(&number)?].1)
    }
}

pub fn compare(walk: &mut Walk<ProtobufComparer<'_>>, old: TypeId, new: TypeId) -> Vec<Change> {
    let root = ProtobufPair::Messages(old, new);
    let mut reached = walk.changes(root.clone());
    reached.retain(|reached| reached.proof == Counts::Anywhere || reached.pair != root);
    reached.into_iter().map(|reached| reached.change).collect()
}

impl walk::Comparer for ProtobufComparer<'_> {
    type Pair = ProtobufPair;
    type Edge = ();
    type Proof = Counts;

    fn step(&mut self, pair: &ProtobufPair, step: &mut PairStep<Self>) {
        match *pair {
            ProtobufPair::Messages(old, new) => self.messages(old, new, step),
            ProtobufPair::Enums(old, new, closed) => self.enums(old, new, closed, step),
        }
    }
}

impl ProtobufComparer<'_> {
    fn on_wire(&self) -> bool {
        self.semantics == Semantics::Wire
    }

    /// Under `wire`, the change breaks only these sides.
    fn or_on_wire(&self, change: Change, breaks: Sides) -> Change {
        if self.on_wire() { change.breaking(breaks) } else { change }
    }

    fn messages(&self, old_id: TypeId, new_id: TypeId, step: &mut PairStep<Self>) {
        let (old, new) = (self.old.message(old_id), self.new.message(new_id));
        let (old_file, new_file) = (&*self.old.files[old_id.file], &*self.new.files[new_id.file]);
        let extended = self.old.extensions.contains_key(&old_id) || self.new.extensions.contains_key(&new_id);
        if std::ptr::eq(old, new) && !extended && !has_rules_from_elsewhere(new) {
            // The file is the same on both sides, so only the types that it imports can differ.
            let fields = self.old.fields(old_id).zip(self.new.fields(new_id));
            return fields.for_each(|(a, b)| self.field_types(a, b, Sides::NONE, step));
        }
        let (before, after) = (Checked::new(self.old, old_id), Checked::new(self.new, new_id));
        let at = new_file.source.at(new.declaration.name_span);
        self.members(old, new, [&before, &after], &at, step);
        let rules = constraints::of_message(&before.rules.checks, &after.rules.checks, &at);
        rules.into_iter().chain(groups::changes(&before, &after, &at)).for_each(|change| step.found(change));
        let [(old_tags, old_others), (new_tags, new_others)]: [(Vec<_>, Vec<_>); 2] =
            [old, new].map(|message| message.declaration.options.iter().partition(|option| tag_of(option).is_some()));
        options::changes(old_others, new_others, &at).into_iter().for_each(|change| step.found(change));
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
        checked: [&Checked<'_>; 2],
        at: &Location,
        step: &mut PairStep<Self>,
    ) {
        let ([before, after], by_number) = (checked.map(Checked::fields), &checked[1].by_number);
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

fn words_differ(old_file: &File, old: &[Span], new_file: &File, new: &[Span]) -> bool {
    let same_text =
        old.iter().zip(new).all(|(a, b)| old_file.source.text[a.range()] == new_file.source.text[b.range()]);
    !same_text && old_file.prose(old) != new_file.prose(new)
}

fn deprecation(old: &[Setting], new: &[Setting], at: &Location) -> Option<Change> {
    let [was, is] = [old, new].map(|options| setting(options, "deprecated") == Some("true"));
    (was != is).then(|| Change::deprecation(at, is))
}

/// The changes to the deprecation, the comment and the remaining options of an enum or an enum's value.
fn marks(old: &[Setting], new: &[Setting], words_differ: bool, at: &Location) -> impl Iterator<Item = Change> {
    deprecation(old, new, at).into_iter().chain(remarks(old, new, words_differ, at))
}

/// The changes to a comment, and to the options that nothing else compares.
fn remarks(old: &[Setting], new: &[Setting], words_differ: bool, at: &Location) -> impl Iterator<Item = Change> {
    let reworded = words_differ.then(|| Change::new(ChangeKind::DocsChanged, at, "has another comment"));
    reworded.into_iter().chain(options::changes(old, new, at))
}
