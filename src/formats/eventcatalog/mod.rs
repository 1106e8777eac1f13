//! EventCatalog: a page for each version of an event, and services that say what they send and receive.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Format;
use super::common::repair::{Attempt, Draft, Task};
use super::common::{Glance, Reading, metadata};
use crate::contract::{Contract, MessageKind, Status, Syntax};
use crate::model::{Problem, SourceFile, Version};
use crate::syntax::document::Doc;
use crate::words::regex;

static SYNTAX: Syntax = Syntax {
    format: crate::contract::Format::EventCatalog,
    id: "eventcatalog",
    state: "state the {key} in the front matter, or in a service's `sends` and `receives`",
    set_version: "set `version: {version}` in the front matter",
    add_major: "archive it under `versioned/`, keep it in a service's `sends`, and set `version: {version}` on the page",
    set_sunset: "add `deprecated: true` and `x-sunset: {date}` to the front matter",
    dual_publish: Some("archive it under `versioned/`, and keep `version: {version}` in a service's `sends`"),
};

pub struct EventCatalog;

impl Format for EventCatalog {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn looks_at(&self, path: &str) -> bool {
        path.contains("index.md") && page(path).is_some()
    }

    fn recognises(&self, glance: &Glance<'_>) -> bool {
        glance.has_word("id") && (glance.has_word("version") || glance.has_word("schemaPath"))
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        let pages = reading.claim(files, |_| true);
        read_pages(reading, pages);
    }

    fn repair(&self, _: &Task<'_>, _: &mut Draft) -> Attempt {
        Err("EventCatalog's services name versions, so they need editing too".to_owned())
    }
}

struct Page<'p> {
    folder: &'p str,
    archived: bool,
}

fn page(path: &str) -> Option<Page<'_>> {
    let found = regex!(
        r"^(?:.*/)?(events|commands|queries|services|domains|channels)/(?:[^/]+/)+?(versioned/[^/]+/)?index\.mdx?$"
    )
    .captures(path)?;
    Some(Page { folder: found.get(1)?.as_str(), archived: found.get(2).is_some() })
}

/// A service's word that it sends or receives some versions of a message.
struct Link<'a> {
    service: &'a str,
    sends: bool,
    range: Option<&'a str>,
    /// The channels that it is sent to.
    to: Option<Doc<'a>>,
}

impl Link<'_> {
    fn covers(&self, version: &Version, archived: bool) -> bool {
        let Some(range) = self.range.filter(|range| *range != "latest") else { return !archived };
        if let Some(exact) =
            Version::parse(range).filter(|_| range.matches('.').count() == 2 || version.to_string() == range)
        {
            return exact == *version;
        }
        let number = semver::Version::parse(version.digits()).unwrap_or(semver::Version::new(
            version.major(),
            version.minor(),
            0,
        ));
        // npm writes `>=1 <2 || 3.x`, and the semver crate `>=1, <2` with no alternatives.
        let with_commas = |part: &str| regex!(r"([0-9x*])\s+([<>=^~])").replace_all(part, "$1, $2").into_owned();
        range
            .split("||")
            .any(|part| semver::VersionReq::parse(&with_commas(part)).map_or(!archived, |range| range.matches(&number)))
    }
}

fn read_pages<'a>(reading: &mut Reading<'a>, pages: Vec<Doc<'a>>) {
    let (mut messages, mut links) = (Vec::new(), FxHashMap::<&str, Vec<Link<'a>>>::default());
    let mut addresses = FxHashMap::default();
    for matter in pages {
        let Some(page) = page(&matter.file.path) else { continue };
        match page.folder {
            "events" | "commands" | "queries" if reading.holds_events(matter.file) => messages.push((matter, page)),
            "events" | "commands" | "queries" => {}
            _ if page.archived => {}
            "channels" => addresses.extend(matter.text_of("id").zip(matter.get("address"))),
            _ => {
                let service = matter.text_of("id").unwrap_or_default();
                for (key, sends) in [("sends", true), ("receives", false)] {
                    for entry in matter.get(key).into_iter().flat_map(Doc::items) {
                        let message = entry.text_of("id").or(entry.text()).unwrap_or_default();
                        links.entry(message).or_default().push(Link {
                            service,
                            sends,
                            range: entry.text_of("version"),
                            to: entry.get("to"),
                        });
                    }
                }
            }
        }
    }
    for (matter, page) in messages {
        let links = matter.text_of("id").and_then(|id| links.get(id)).map_or(&[][..], Vec::as_slice);
        let contract = eventcatalog_page(reading, matter, &page, links, &addresses);
        reading.describe(matter.file, contract);
    }
}

fn eventcatalog_page<'a>(
    reading: &mut Reading<'a>,
    matter: Doc<'a>,
    page: &Page<'_>,
    links: &[Link<'_>],
    addresses: &FxHashMap<&str, Doc<'_>>,
) -> Result<Contract, Problem> {
    let name = matter.find(&["id"]).ok_or_else(|| matter.at().problem("the page needs an `id`"))?.located_text()?;
    let mut contract = Contract::new(&name.value, name.at, matter.at(), &SYNTAX);
    if let Some(version) = matter.find(&["version"]) {
        contract.declare_version(metadata::version_in(version)?);
    }
    if page.folder != "events" {
        contract.kind = MessageKind::Command;
    }
    let sent_to = links.iter().filter(|link| link.covers(&contract.version, page.archived)).filter_map(|link| link.to);
    let lists: Vec<Doc<'_>> = matter.get("channels").into_iter().chain(sent_to).collect();
    for channel in lists.into_iter().flat_map(Doc::items) {
        let id = channel.get("id").unwrap_or(channel).located_text()?;
        let address = addresses.get(id.value.as_str()).and_then(|address| address.located_text().ok());
        contract.topics.extend([id].into_iter().chain(address));
    }
    metadata::read_common(&mut contract, &[matter])?;
    for link in links.iter().filter(|link| link.covers(&contract.version, page.archived)) {
        if link.sends { &mut contract.publishers } else { &mut contract.consumers }.push(link.service.to_owned());
    }
    if page.archived && !links.iter().any(|link| link.sends && link.covers(&contract.version, true)) {
        contract.lifecycle.status = Status::Retired;
    }
    if let Some(path) = matter.find(&["schemaPath"]) {
        contract.payload = Some(reading.payload_file(path, &contract.name)?);
    }
    Ok(contract)
}
