//! Protobuf messages. Fields are matched by number, as a decoder matches them.

mod constraints;
mod enums;
mod fields;
mod layouts;
mod messages;
mod oneofs;
mod options;
mod reservations;
mod types;

use crate::model::{Change, ChangeKind, Location, Sides, Span};
use crate::schema::Semantics;
use crate::schema::protobuf::{Pool, TypeId};
use crate::schema::walk::{self, PairStep, Walk};
use crate::syntax::protobuf::{File, OptionValue, setting};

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
}

fn words_differ(old_file: &File, old: &[Span], new_file: &File, new: &[Span]) -> bool {
    let same_text =
        old.iter().zip(new).all(|(a, b)| old_file.source.text[a.range()] == new_file.source.text[b.range()]);
    !same_text && old_file.prose(old) != new_file.prose(new)
}

fn deprecation(old: &[OptionValue], new: &[OptionValue], at: &Location) -> Option<Change> {
    let [was, is] = [old, new].map(|options| setting(options, "deprecated") == Some("true"));
    (was != is).then(|| Change::deprecation(at, is))
}

/// The changes to the deprecation, the comment and the remaining options of an enum or an enum's value.
fn marks(old: &[OptionValue], new: &[OptionValue], is_reworded: bool, at: &Location) -> impl Iterator<Item = Change> {
    let remarks = remarks(old, new, is_reworded, at);
    deprecation(old, new, at).into_iter().chain(remarks).chain(options::unknown_rules(old, new, at))
}

/// The changes to a comment, and to the options that nothing else compares.
fn remarks(old: &[OptionValue], new: &[OptionValue], is_reworded: bool, at: &Location) -> impl Iterator<Item = Change> {
    let reworded = is_reworded.then(|| Change::new(ChangeKind::DocsChanged, at, "has another comment"));
    reworded.into_iter().chain(options::changes(old, new, at))
}
