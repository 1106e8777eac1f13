//! Where an event is published: its topics, their parameters, and the operations that send to them.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::contract::{Contract, TopicParameter};
use crate::model::{Change, ChangeKind, Located, Version};
use crate::words::{parameters, some_of, without_parameters};

const MOST_VALUES_SHOWN: usize = 5;

/// A topic without the names of its parameters. Between two majors, it is also without its `.vN`.
pub fn comparable(topic: &str, old: &Contract, new: &Contract) -> String {
    let topic = without_parameters(topic);
    if old.version.same_major(&new.version) {
        return topic.into_owned();
    }
    Version::split_name(&topic).0
}

pub fn compare(old: &Contract, new: &Contract, changes: &mut Vec<Change>) {
    let bare = |topic: &str| comparable(topic, old, new);
    let implied = new.routing.topics.is_empty().then_some(&new.identity.written_name);
    let before = FxHashMap::from_iter(old.routing.topic_names().map(|topic| (bare(topic), topic)));
    let after = FxHashMap::from_iter(new.routing.topic_names().chain(implied).map(|topic| (bare(topic), topic)));
    let lacks = |side: &FxHashMap<String, &String>, topic: &str| {
        side.get(&bare(topic)).is_none_or(|other| moves_a_parameter(topic, other))
    };
    let gained: Vec<_> = new.routing.topics.iter().filter(|topic| lacks(&before, &topic.value)).collect();
    let lost: Vec<_> = old.routing.topics.iter().filter(|topic| lacks(&after, &topic.value)).collect();
    if !lost.is_empty() {
        changes.extend(lost.into_iter().map(|topic| departure(topic, gained.first().copied(), new)));
        return;
    }
    for topic in &gained {
        changes.push(Change::new(ChangeKind::MetadataChanged, &topic.at, format!("names the topic `{}`", topic.value)));
    }
    let is_on_old_topic = |listed: &&TopicParameter| gained.is_empty() || before.contains_key(&bare(&listed.topic));
    changes.extend(parameter_changes(old, new, new.routing.topic_parameters.iter().filter(is_on_old_topic)));
}

fn departure(topic: &Located<String>, next: Option<&Located<String>>, new: &Contract) -> Change {
    let (at, detail) = match next {
        Some(next) => (&next.at, format!("moved from the topic `{}` to `{}`", topic.value, next.value)),
        None => (&new.at, format!("left the topic `{}`", topic.value)),
    };
    Change::new(ChangeKind::TopicChanged, at, detail).was(&topic.at)
}

/// `listed` are the new contract's parameters on the topics that both have.
fn parameter_changes<'c>(
    old: &Contract,
    new: &Contract,
    listed: impl Iterator<Item = &'c TopicParameter>,
) -> Vec<Change> {
    let place = |parameter: &TopicParameter| (comparable(&parameter.topic, old, new), parameter.position);
    let mut were: FxHashMap<_, _> = old.routing.topic_parameters.iter().map(|was| (place(was), was)).collect();
    let (mut changes, mut seen) = (Vec::new(), FxHashSet::default());
    for now in listed.filter(|now| seen.insert(place(now))) {
        changes.extend(parameter_change(were.remove(&place(now)), now));
    }
    for was in old.routing.topic_parameters.iter().filter(|was| were.remove(&place(was)).is_some()) {
        let detail = format!("takes any value for `{{{}}}` in its topic", was.name);
        changes.push(Change::new(ChangeKind::MetadataChanged, &new.at, detail));
    }
    changes
}

/// Each value is a topic of its own, so losing one is leaving a topic.
fn parameter_change(was: Option<&TopicParameter>, now: &TopicParameter) -> Option<Change> {
    let (after, at) = (&now.values.value, &now.values.at);
    let said = |kind, verb: &str, values: Vec<&String>| {
        let (values, name, topic) = (some_of(values, MOST_VALUES_SHOWN), &now.name, &now.topic);
        Change::new(kind, at, format!("{verb} {values} as `{{{name}}}` in the topic `{topic}`"))
    };
    let Some(before) = was.map(|was| &was.values.value) else {
        return Some(said(ChangeKind::ConstraintTightened, "takes only", after.iter().collect()));
    };
    let (lost, gained) = (Vec::from_iter(before.difference(after)), Vec::from_iter(after.difference(before)));
    if !lost.is_empty() {
        Some(said(ChangeKind::TopicChanged, "no longer takes", lost))
    } else if !gained.is_empty() {
        Some(said(ChangeKind::MetadataChanged, "also takes", gained))
    } else {
        None
    }
}

/// A message that stays on its channel, though no operation sends it there any more. `head` has all of the event's
/// contracts, since another document or a later minor may have taken over.
pub fn no_longer_sent(old: &Contract, new: &Contract, head: &[Arc<Contract>]) -> Vec<Change> {
    let Some(operation) = &old.routing.delivery.sent_at else { return Vec::new() };
    // Another format has no operations.
    if !old.version.same_major(&new.version) || !new.is_published() || old.format.id != new.format.id {
        return Vec::new();
    }
    if new.routing.delivery.lacks_operations {
        let detail = "is in a document that no longer has operations";
        return vec![Change::new(ChangeKind::MetadataChanged, &new.at, detail).was(operation)];
    }
    let of_major = || head.iter().filter(|other| other.version.same_major(&old.version));
    if old.routing.sent_to.is_empty() && of_major().all(|other| other.routing.delivery.sent_at.is_none()) {
        let detail = "is no longer sent by any operation";
        return vec![Change::new(ChangeKind::TopicChanged, &new.at, detail).was(operation)];
    }
    let bare = |topic: &Located<String>| without_parameters(&topic.value).into_owned();
    let mut unsent: FxHashSet<String> = new.routing.topics.iter().map(bare).collect();
    for topic in of_major().flat_map(|other| &other.routing.sent_to) {
        unsent.remove(&bare(topic));
    }
    let change = |topic: &Located<String>| {
        let detail = format!("is no longer sent to `{}` by any operation", topic.value);
        Change::new(ChangeKind::TopicChanged, &new.at, detail).was(&topic.at)
    };
    old.routing.sent_to.iter().filter(|topic| unsent.remove(&bare(topic))).map(change).collect()
}

/// `{region}/{tenant}` and `{tenant}/{region}` are different topics.
fn moves_a_parameter(a: &str, b: &str) -> bool {
    let others: BTreeSet<&str> = parameters(b).collect();
    parameters(a).zip(parameters(b)).any(|(own, other)| own != other && others.contains(own))
}
