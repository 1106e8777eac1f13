//! What a page is, which its path decides, which pointers mean it, and which of its keys are only compared for
//! equality.

use rustc_hash::FxHashSet;

use crate::contract::{Bearing, Setting};
use crate::model::Version;
use crate::syntax::document::Doc;
use crate::words::{regex, same_word};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Collection {
    Events,
    /// Commands and queries.
    Requests,
    /// Services, agents and domains, which have `sends` and `receives`.
    Parties,
    DataProducts,
    Channels,
    Flows,
}

impl Collection {
    fn named(folder: &str) -> Option<Self> {
        match folder {
            "events" => Some(Self::Events),
            "commands" | "queries" => Some(Self::Requests),
            "services" | "agents" | "domains" | "subdomains" => Some(Self::Parties),
            "data-products" => Some(Self::DataProducts),
            "channels" => Some(Self::Channels),
            "flows" => Some(Self::Flows),
            _ => None,
        }
    }

    pub fn holds_messages(self) -> bool {
        matches!(self, Self::Events | Self::Requests)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Archival {
    Current,
    /// Under its own `versioned/`.
    Archived,
    /// Copied along when the domain or service around it was archived.
    InArchivedParent,
}

/// What a page's path says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PagePath {
    pub collection: Collection,
    pub shelf: Archival,
}

impl PagePath {
    /// The innermost collection counts. Those that say nothing of messages give `None`.
    pub fn of(path: &str) -> Option<Self> {
        let page = regex!(concat!(
            r"^(.*/)?(events|commands|queries|services|agents|domains|subdomains|data-products|channels|flows",
            r"|entities|containers|diagrams|adrs)/(?:[^/]+/)+?(versioned/[^/]+/)?index\.mdx?$"
        ));
        let found = page.captures(path)?;
        let archived_parent = regex!(r"(^|/)(domains|subdomains|services|agents)/[^/]+/versioned/");
        let shelf = match (found.get(1), found.get(3)) {
            (_, Some(_)) => Archival::Archived,
            (Some(above), _) if archived_parent.is_match(above.as_str()) => Archival::InArchivedParent,
            _ => Archival::Current,
        };
        Some(Self { collection: Collection::named(&found[2])?, shelf })
    }
}

pub struct Page<'a> {
    pub matter: Doc<'a>,
    pub place: PagePath,
    pub id: &'a str,
    pub version: Option<Version>,
    /// Whether a pointer to `latest` means it.
    is_latest: bool,
}

/// The pages that count, without the copies in an archived parent of a version that also stands elsewhere.
pub fn loaded(matters: Vec<Doc<'_>>) -> Vec<Page<'_>> {
    let mut pages: Vec<Page<'_>> = matters.into_iter().filter_map(Page::new).collect();
    let is_copy = |page: &Page<'_>| page.place.shelf == Archival::InArchivedParent;
    let originals: FxHashSet<_> = pages.iter().filter(|page| !is_copy(page)).map(Page::identity).collect();
    pages.retain(|page| !is_copy(page) || !originals.contains(&page.identity()));

    // What has no current page lives on in the archived parent, where EventCatalog still finds it.
    let current = pages.iter().filter(|page| page.place.shelf == Archival::Current);
    let current: FxHashSet<_> = current.map(|page| (page.place.collection, page.id)).collect();
    for page in pages.iter_mut().filter(|page| is_copy(page)) {
        page.is_latest = !current.contains(&(page.place.collection, page.id));
    }
    pages
}

impl<'a> Page<'a> {
    fn new(matter: Doc<'a>) -> Option<Self> {
        let version = matter.find(&["version"]).and_then(Doc::text).and_then(Version::parse);
        let place = PagePath::of(&matter.file.path)?;
        let page = Self { matter, place, id: "", version, is_latest: place.shelf == Archival::Current };
        Some(Self { id: page.written_id().and_then(Doc::text).unwrap_or_default(), ..page })
    }

    /// EventCatalog 1 has no ids, and knows an event by its `name`.
    pub fn is_first_generation(&self) -> bool {
        self.place.collection == Collection::Events && !self.matter.members().any(|(key, _)| same_word(key, "id"))
    }

    pub fn written_id(&self) -> Option<Doc<'a>> {
        self.matter.find(&[if self.is_first_generation() { "name" } else { "id" }])
    }

    fn identity(&self) -> (Collection, &'a str, Option<String>) {
        (self.place.collection, self.id, self.version.as_ref().map(Version::to_string))
    }

    /// Whether a pointer to its id means this version. What is no range in npm's syntax counts as `latest`.
    pub fn is_meant_by(&self, pointer: Doc<'_>) -> bool {
        let (Some(wanted), Some(version)) = (pointer.text_of("version"), &self.version) else { return self.is_latest };
        if version.to_string() == wanted {
            return true;
        }
        match (nodejs_semver::Range::parse(wanted), coerced(version)) {
            (Ok(range), Some(number)) if wanted != "latest" => range.satisfies(&number),
            _ => self.is_latest,
        }
    }
}

/// A pointer is `{id, version}`, or an id alone.
pub fn pointer_id(pointer: Doc<'_>) -> Option<&str> {
    pointer.text_of("id").or(pointer.text())
}

/// Three numbers and no pre-release, as EventCatalog compares it.
fn coerced(version: &Version) -> Option<nodejs_semver::Version> {
    let numbers: Vec<&str> = version.digits().split(['.', '-']).chain(["0", "0"]).take(3).collect();
    nodejs_semver::Version::parse(numbers.join(".")).ok()
}

/// Keys that name a page or only change how it looks.
const PRESENTATION: &str = "id version name summary owners badges sidebar styles detailsPanel repository editUrl \
    hidden visualiser attachments diagrams resourceGroups";

/// A setting for each member that `bearing` gives one for.
pub fn settings(owner: &str, map: Doc<'_>, bearing: impl Fn(&str) -> Option<Bearing>) -> Vec<Setting> {
    let members = map.members().filter(|(key, _)| !PRESENTATION.split(' ').any(|known| same_word(key, known)));
    members.filter_map(|(key, value)| Some(whole_setting(format!("{owner}.{key}"), value, bearing(key)?))).collect()
}

pub fn whole_setting(name: String, value: Doc<'_>, bearing: Bearing) -> Setting {
    Setting { topic: None, name, value: value.key_at().with(value.value().plain()), bearing }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_gives_the_innermost_collection_and_the_shelf() {
        for (path, expected) in [
            ("events/Paid/index.md", Some((Collection::Events, Archival::Current))),
            ("domains/Shop/queries/Get/versioned/1.0.0/index.mdx", Some((Collection::Requests, Archival::Archived))),
            (
                "domains/Shop/versioned/1/services/Till/index.md",
                Some((Collection::Parties, Archival::InArchivedParent)),
            ),
            ("site/versioned/next/agents/Bot/index.md", Some((Collection::Parties, Archival::Current))),
            ("events/Paid/flows/Checkout/index.md", Some((Collection::Flows, Archival::Current))),
            ("events/flows/index.md", Some((Collection::Events, Archival::Current))),
            ("services/Till/entities/Coin/index.md", None),
        ] {
            assert_eq!(PagePath::of(path).map(|place| (place.collection, place.shelf)), expected, "{path}");
        }
    }
}
