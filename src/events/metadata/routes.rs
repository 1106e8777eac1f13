//! Whether an event is still routed to the channels that its consumers take it from.

use rustc_hash::FxHashMap;

use crate::contract::{Contract, Feed, Inlet};
use crate::events::topics::comparable;
use crate::model::{Change, ChangeKind};

/// A consumer that has left a channel in the same change loses nothing.
pub fn compare(old: &Contract, new: &Contract) -> Vec<Change> {
    let now: FxHashMap<_, _> =
        new.routing.delivery.inlets.iter().map(|inlet| ((&inlet.consumer, &inlet.channel), inlet)).collect();
    let kept =
        old.routing.delivery.inlets.iter().filter_map(|was| Some((was, *now.get(&(&was.consumer, &was.channel))?)));
    kept.filter_map(|(was, now)| change(was, now, old, new)).collect()
}

fn change(was: &Inlet, now: &Inlet, old: &Contract, new: &Contract) -> Option<Change> {
    // The event's own topics are compared as such.
    let Feed::Routed(route) = &was.feed else { return None };
    let Inlet { consumer, channel, .. } = now;
    if matches!(now.feed, Feed::Unconnected) {
        let detail = format!("is no longer routed to the channel `{channel}`, from which {consumer} receives it");
        return Some(Change::new(ChangeKind::TopicChanged, &new.at, detail).was(route));
    }
    let (before, after) = was.address.as_ref().zip(now.address.as_ref())?;
    (comparable(&before.value, old, new) != comparable(&after.value, old, new)).then(|| {
        let detail = format!("is routed to {consumer} at `{}`, and no longer at `{}`", after.value, before.value);
        Change::new(ChangeKind::TopicChanged, &after.at, detail).was(&before.at)
    })
}
