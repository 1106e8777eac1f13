//! Who sends and who receives each message. The pages of services and flows say that, and not the message's own.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pages::{Archival, Collection, Page, pointer_id};
use crate::contract::{DeclaredBy, Receipt};
use crate::model::Version;
use crate::syntax::document::Doc;
use crate::words::regex;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Sends,
    Receives,
}

/// A party's word that it sends or receives some versions of a message.
pub struct PartyLink<'a> {
    pub party: &'a str,
    pub role: Direction,
    pub pointer: Doc<'a>,
}

/// By the message's id.
pub struct PartyLinks<'a>(FxHashMap<&'a str, Vec<PartyLink<'a>>>);

impl<'a> PartyLinks<'a> {
    /// Archived pages say what once was, so only current ones count.
    pub fn new(pages: &[Page<'a>]) -> Self {
        let current = || pages.iter().filter(|page| page.place.shelf == Archival::Current);
        let mut links: Vec<PartyLink<'a>> = current().flat_map(declared).collect();
        // A flow is drawn once and seldom kept up, so a party's own word on a message outranks it.
        let spoken: FxHashSet<_> = links.iter().map(|link| (link.party, pointer_id(link.pointer))).collect();
        let flows = current().filter(|page| page.place.collection == Collection::Flows);
        links.extend(flows.flat_map(drawn).filter(|link| !spoken.contains(&(link.party, pointer_id(link.pointer)))));

        let mut by_message = FxHashMap::<_, Vec<_>>::default();
        for link in links {
            by_message.entry(pointer_id(link.pointer).unwrap_or_default()).or_default().push(link);
        }
        Self(by_message)
    }

    /// The links that mean this version of the message.
    pub fn to(&self, message: &Page<'_>) -> Vec<&PartyLink<'a>> {
        self.0.get(message.id).into_iter().flatten().filter(|link| message.is_meant_by(link.pointer)).collect()
    }
}

/// What the current pages say that their parties receive, whether or not this catalog has those messages.
pub fn receipts(pages: &[Page<'_>]) -> Vec<Receipt> {
    let links = pages.iter().filter(|page| page.place.shelf == Archival::Current).flat_map(declared);
    let receipt = |link: PartyLink<'_>| {
        let (event, in_name) = Version::split_name(pointer_id(link.pointer)?);
        let version = link.pointer.text_of("version").and_then(sole_major).or(in_name);
        Some(Receipt {
            declaration: DeclaredBy::Receives,
            fields: None,
            type_name: None,
            service: Some(link.party.to_owned()),
            event,
            version,
            topics: Vec::new(),
            at: link.pointer.at(),
        })
    };
    links.filter(|link| link.role == Direction::Receives).filter_map(receipt).collect()
}

/// The major of a range such as `1.2.0`, `^1.2` or `1.x`. `latest` and `>=1` have none.
fn sole_major(range: &str) -> Option<Version> {
    Version::parse(&regex!(r"^[\^~=]?v?([0-9]+)(\.[0-9A-Za-z*.+-]*)?$").captures(range.trim())?[1])
}

fn declared<'a>(page: &Page<'a>) -> Vec<PartyLink<'a>> {
    let (sent, received) = match page.place.collection {
        Collection::Parties => ("sends", "receives"),
        Collection::DataProducts => ("outputs", "inputs"),
        _ => return Vec::new(),
    };
    let party = page.id;
    let links = |key, role| page.matter.items_of(key).map(move |pointer| PartyLink { party, role, pointer });
    links(sent, Direction::Sends).chain(links(received, Direction::Receives)).collect()
}

/// In a flow, a party whose step follows that of a message receives it.
fn drawn<'a>(flow: &Page<'a>) -> Vec<PartyLink<'a>> {
    let party_of =
        |step: Doc<'a>| ["service", "agent", "dataProduct"].into_iter().find_map(|key| pointer_id(step.get(key)?));
    let parties: FxHashMap<&str, &str> =
        flow.matter.items_of("steps").filter_map(|step| step.text_of("id").zip(party_of(step))).collect();
    let mut links = Vec::new();
    for step in flow.matter.items_of("steps") {
        let Some(pointer) = step.get("message") else { continue };
        let next_steps = ["next_step", "next_steps"].into_iter().filter_map(|key| step.get(key));
        let receivers = next_steps.flat_map(Doc::one_or_many).filter_map(|next| parties.get(pointer_id(next)?));
        links.extend(receivers.map(|party| PartyLink { party, role: Direction::Receives, pointer }));
    }
    links
}
