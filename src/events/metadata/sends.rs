//! The constant topics that the code sends an event to. A topic that can no longer be traced may be the same as before.

use rustc_hash::FxHashSet;

use crate::contract::{Contract, Publication, TracedTopic};
use crate::model::{Change, ChangeKind};

pub fn compare(old: &Contract, new: &Contract, changes: &mut Vec<Change>) {
    let untraced = |contract: &Contract| contract.usage.sends.len() - contract.usage.topics().count();
    let is_reported = changes.iter().any(|change| change.kind == ChangeKind::TopicChanged);
    if !old.version.same_major(&new.version) || untraced(new) > untraced(old) || is_reported {
        return;
    }
    let [before, mut after] = [old, new].map(|contract| contract.usage.topics().collect::<FxHashSet<_>>());
    for (send, topic) in traced(old).filter(|(_, topic)| after.insert(&topic.name)) {
        let gained = traced(new).find(|(_, own)| own.role == topic.role && !before.contains(&own.name));
        // Where the sends beside it are still traced, this one would be too.
        let is_beside = |(other, own): (&Publication, &TracedTopic)| {
            other.at.file.path == send.at.file.path && own.role == topic.role
        };
        let (at, detail) = match gained {
            Some((next, own)) => {
                (&next.at, format!("is now sent to the topic `{}`, and not to `{}`", own.name, topic.name))
            }
            None if traced(new).any(is_beside)
                && new.usage.sends.len() < old.usage.sends.len()
                && untraced(new) == 0 =>
            {
                (&send.at, format!("is no longer sent to the topic `{}`", topic.name))
            }
            None => continue,
        };
        changes.push(Change::new(ChangeKind::TopicChanged, at, detail).was(&send.at));
    }
}

fn traced(contract: &Contract) -> impl Iterator<Item = (&Publication, &TracedTopic)> {
    contract.usage.sends.iter().filter_map(|send| Some((send, send.topic.as_ref()?)))
}
