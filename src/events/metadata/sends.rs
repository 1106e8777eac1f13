//! Where and how the code sends an event. What can no longer be traced may be the same as before.

use rustc_hash::FxHashSet;

use crate::contract::{Contract, Framing, Publication, TracedTopic};
use crate::model::{Change, ChangeKind};

pub fn compare(old: &Contract, new: &Contract, changes: &mut Vec<Change>) {
    if old.version.same_major(&new.version) {
        compare_topics(old, new, changes);
        changes.extend(framing_change(old, new));
    }
}

/// Only if each side packs it in one way.
fn framing_change(old: &Contract, new: &Contract) -> Option<Change> {
    let (before, after) = (old.usage.sends.first()?, new.usage.sends.first()?);
    let is_uniform =
        |contract: &Contract, framing: Framing| contract.usage.sends.iter().all(|own| own.framing == framing);
    let (was, is) = (before.framing, after.framing);
    let detail = match (was.syntax?.spoken(), is.syntax?.spoken()) {
        _ if !is_uniform(old, was) || !is_uniform(new, is) => return None,
        (Some(was), Some(is)) if was != is => format!("is now sent {is}, and no longer {was}"),
        _ if was.is_enveloped != is.is_enveloped => {
            format!("is {} sent inside an envelope", now_or_not(is.is_enveloped))
        }
        _ if was.is_list? != is.is_list? => format!("is {} sent inside a list", now_or_not(is.is_list?)),
        _ => return None,
    };
    Some(Change::new(ChangeKind::EncodingChanged, &after.at, detail).was(&before.at))
}

fn now_or_not(holds: bool) -> &'static str {
    if holds { "now" } else { "no longer" }
}

fn compare_topics(old: &Contract, new: &Contract, changes: &mut Vec<Change>) {
    let untraced = |contract: &Contract| contract.usage.sends.len() - contract.usage.topics().count();
    let is_reported = changes.iter().any(|change| change.kind == ChangeKind::TopicChanged);
    if untraced(new) > untraced(old) || is_reported {
        return;
    }
    let [before, mut after] = [old, new].map(|contract| contract.usage.topics().collect::<FxHashSet<_>>());
    for (send, topic) in traced(old).filter(|(_, topic)| after.insert(&topic.name)) {
        let quoted =
            |file: &str| ['"', '\''].iter().any(|quote| file.contains(&format!("{quote}{}{quote}", topic.name)));
        // In another kind of argument, it takes the place of a literal only if that has left the file.
        let takes_its_place = |next: &Publication, own: &TracedTopic| {
            own.role == topic.role
                || quoted(send.at.text())
                    && !quoted(&next.at.file.text)
                    && next.at.file.path == send.at.file.path
                    && !topic.name.contains(&own.name)
                    && !own.name.contains("{}")
        };
        let gained = traced(new).find(|(next, own)| takes_its_place(next, own) && !before.contains(&own.name));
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
