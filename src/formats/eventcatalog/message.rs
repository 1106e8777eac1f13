//! A message's contract, apart from its payload. An archived version that nobody sends is retired.

use super::channels::Channels;
use super::links::{Direction, PartyLinks};
use super::pages::{Archival, Collection, Page, settings};
use crate::contract::{Bearing, Contract, FormatInfo, Layout, MessageKind, Setting, Status};
use crate::formats::common::metadata;
use crate::model::Problem;
use crate::syntax::document::Doc;
use crate::words::same_word;

pub(super) static FORMAT: FormatInfo = FormatInfo {
    layout: Layout::Free,
    id: "eventcatalog",
    state: "state the {key} in the front matter, or in a service's `sends` and `receives`",
    set_name: None,
    set_version: "set `version: {version}` in the front matter",
    add_major: "archive it under `versioned/`, keep it in a service's `sends`, and set `version: {version}` on the page",
    set_sunset: "add `deprecated: true` and `x-sunset: {date}` to the front matter",
    dual_publish: Some("archive it under `versioned/`, and keep `version: {version}` in a service's `sends`"),
};

pub fn contract<'a>(page: &Page<'a>, links: &PartyLinks<'a>, channels: &Channels<'_, 'a>) -> Result<Contract, Problem> {
    let matter = page.matter;
    let name = page.written_id().ok_or_else(|| matter.at().problem("the page needs an `id`"))?.located_text()?;
    let mut contract = Contract::new(&name.value, name.at, matter.at(), &FORMAT);
    if let Some(version) = matter.find(&["version"]) {
        contract.declare_version(metadata::version_in(version)?);
    }
    if page.place.collection != Collection::Events {
        contract.kind = MessageKind::Command;
    }
    metadata::read_common(&mut contract, &[matter])?;
    contract.routing.delivery.settings = own_settings(matter);
    let mut published: Vec<Doc<'a>> = page.matter.items_of("channels").collect();

    // The services say who sends and receives it, so there is no list to leave out.
    (contract.parties.states_publishers, contract.parties.states_consumers) = (true, true);
    let links = links.to(page);
    for link in &links {
        match link.role {
            Direction::Sends => contract.parties.publishers.push(link.party.to_owned()),
            Direction::Receives if contract.parties.consumers.iter().any(|known| known == link.party) => {}
            Direction::Receives => contract.parties.consumers.push(link.party.to_owned()),
        }
        published.extend(link.pointer.items_of("to"));
    }
    for pointer in &published {
        channels.add(*pointer, &mut contract)?;
    }
    contract.routing.delivery.inlets = channels.inlets(&links, &published);
    if page.place.shelf != Archival::Current && links.iter().all(|link| link.role != Direction::Sends) {
        contract.lifecycle.status = Status::Retired;
    }
    Ok(contract)
}

/// EventCatalog drops the keys that it does not know, so they can break nothing.
fn own_settings(matter: Doc<'_>) -> Vec<Setting> {
    let bearing = |key: &str| {
        let is_read = ["schemaPath", "schemas", "channels", "operation"].iter().any(|read| same_word(key, read));
        if is_read || metadata::is_common_key(key) { None } else { Some(Bearing::Operations) }
    };
    let mut found = settings("page", matter, bearing);
    if let Some(operation) = matter.get("operation") {
        let bearing =
            |key: &str| Some(if matches!(key, "method" | "path") { Bearing::Address } else { Bearing::Operations });
        found.extend(settings("operation", operation, bearing));
    }
    found
}
