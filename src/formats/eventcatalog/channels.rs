//! A channel's page supplies the topics, parameters and routes of the messages that point at it.

use std::cell::LazyCell;
use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::links::{Direction, PartyLink};
use super::pages::{Archival, Collection, Page, pointer_id, settings, whole_setting};
use crate::contract::{Bearing, Contract, Feed, Inlet, Setting, TopicParameter};
use crate::model::Problem;
use crate::syntax::document::Doc;
use crate::words::parameters;

/// The pages of each channel, by its id.
pub struct Channels<'p, 'a>(FxHashMap<&'a str, Vec<&'p Page<'a>>>);

impl<'p, 'a> Channels<'p, 'a> {
    pub fn new(pages: &'p [Page<'a>]) -> Self {
        let mut by_id = FxHashMap::<_, Vec<_>>::default();
        for page in pages.iter().filter(|page| page.place.collection == Collection::Channels) {
            by_id.entry(page.id).or_default().push(page);
        }
        Self(by_id)
    }

    pub fn add(&self, pointer: Doc<'a>, contract: &mut Contract) -> Result<(), Problem> {
        let id = pointer.get("id").unwrap_or(pointer).located_text()?;
        let mut found = pointer_settings(pointer);
        contract.routing.topics.push(id.clone());
        if let Some(page) = self.meant(&id.value, pointer) {
            add_address(page, contract);
            found.extend(settings("channel", page.matter, channel_bearing));
        }
        let on_channel = |setting| Setting { topic: Some(id.value.clone()), ..setting };
        contract.routing.delivery.settings.extend(found.into_iter().map(on_channel));
        Ok(())
    }

    /// The channels that the receivers take a message from, and how it gets there from those it is `published` to.
    pub fn inlets(&self, links: &[&PartyLink<'a>], published: &[Doc<'a>]) -> Vec<Inlet> {
        let feeds = LazyCell::new(|| self.feeds(published));
        let mut inlets = Vec::new();
        for link in links.iter().filter(|link| link.role == Direction::Receives) {
            for pointer in link.pointer.items_of("from") {
                let Some(id) = pointer_id(pointer) else { continue };
                inlets.push(Inlet {
                    consumer: link.party.to_owned(),
                    channel: id.to_owned(),
                    address: self.meant(id, pointer).and_then(|page| page.matter.get("address")?.located_text().ok()),
                    feed: feeds.get(id).cloned().unwrap_or(Feed::Unconnected),
                });
            }
        }
        inlets
    }

    /// By its id, each channel that a message comes to. Routes may form a circle.
    fn feeds(&self, published: &[Doc<'a>]) -> FxHashMap<&'a str, Feed> {
        let (mut feeds, mut followed) = (FxHashMap::default(), FxHashSet::default());
        let mut waiting: VecDeque<_> = published.iter().map(|pointer| (*pointer, Feed::Published)).collect();
        while let Some((pointer, feed)) = waiting.pop_front() {
            let Some(id) = pointer_id(pointer) else { continue };
            feeds.entry(id).or_insert(feed);
            if let Some(page) = self.meant(id, pointer).filter(|page| followed.insert(page.matter.identity())) {
                waiting.extend(page.matter.items_of("routes").map(|route| (route, Feed::Routed(route.at()))));
            }
        }
        feeds
    }

    /// The highest version that the pointer means. If it means none, as when a page was renumbered, the current one.
    fn meant(&self, id: &str, pointer: Doc<'_>) -> Option<&'p Page<'a>> {
        let pages = self.0.get(id)?.iter().copied();
        pages.max_by_key(|page| (page.is_meant_by(pointer), page.place.shelf == Archival::Current, &page.version))
    }
}

fn add_address(channel: &Page<'_>, contract: &mut Contract) {
    let Some(Ok(address)) = channel.matter.get("address").map(Doc::located_text) else { return };
    for (position, name) in parameters(&address.value).enumerate() {
        let listed = channel.matter.get("parameters").and_then(|parameters| parameters.get(name)?.get("enum"));
        if let Some(listed) = listed {
            let values =
                listed.key_at().with(Arc::new(listed.items().filter_map(Doc::text).map(str::to_owned).collect()));
            let (topic, name) = (address.value.clone(), name.to_owned());
            contract.routing.topic_parameters.push(TopicParameter { topic, position, name, values });
        }
    }
    contract.routing.topics.push(address);
}

fn channel_bearing(key: &str) -> Option<Bearing> {
    match key {
        "address" | "parameters" | "messages" => None,
        "protocols" | "deliveryGuarantee" => Some(Bearing::Promise),
        _ => Some(Bearing::Operations),
    }
}

/// The values that a pointer gives to the channel's parameters are part of the address.
fn pointer_settings(pointer: Doc<'_>) -> Vec<Setting> {
    let bearing = |key: &str| if key == "parameters" { None } else { Some(Bearing::Operations) };
    let values = pointer.get("parameters").into_iter().flat_map(Doc::members);
    let values =
        values.map(|(name, value)| whole_setting(format!("channel.parameters.{name}"), value, Bearing::Address));
    values.chain(settings("channel", pointer, bearing)).collect()
}
