//! Tells informal contracts from informal pages about events that have a real schema.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Inventory;
use crate::contract::{Contract, Naming};
use crate::model::Version;
use crate::words::fold;

/// The contracts that are not informal, by each name that a page may know them by.
pub struct RealSchemas {
    by_name: FxHashMap<String, Vec<Arc<Contract>>>,
    by_topic: FxHashMap<String, Vec<Arc<Contract>>>,
}

impl RealSchemas {
    pub fn of<'i>(sides: impl IntoIterator<Item = &'i Inventory>) -> Self {
        let mut index = Self { by_name: FxHashMap::default(), by_topic: FxHashMap::default() };
        let contracts = sides.into_iter().flat_map(|side| &side.contracts);
        // An index of names has nothing that a page could repeat.
        for contract in contracts.filter(|contract| !contract.is_informal() && contract.schemas.payload.is_some()) {
            for name in [Some(contract.name.as_str()), type_name(contract)].into_iter().flatten() {
                index.by_name.entry(plain(name)).or_default().push(Arc::clone(contract));
            }
            for topic in &contract.routing.topics {
                index.by_topic.entry(plain(&topic.value)).or_default().push(Arc::clone(contract));
            }
        }
        index
    }

    /// Many events may share a topic, so a topic counts only where one side has it as its name.
    pub fn described_by(&self, page: &Contract) -> &[Arc<Contract>] {
        let name = plain(&page.name);
        let named_as_topic = || page.routing.topics.iter().find_map(|topic| self.by_name.get(&plain(&topic.value)));
        self.by_name.get(&name).or(self.by_topic.get(&name)).or_else(named_as_topic).map_or(&[], Vec::as_slice)
    }
}

/// Two contracts can only be one event, or a page and its schema, if they share one of these.
pub fn kinship_keys(contract: &Contract) -> impl Iterator<Item = String> {
    let topics = contract.routing.topics.iter().map(|topic| topic.value.as_str());
    [contract.name.as_str(), &contract.identity.written_name]
        .into_iter()
        .chain(type_name(contract))
        .chain(topics)
        .map(plain)
}

/// The message's or record's own name, or the file's.
fn type_name(contract: &Contract) -> Option<&str> {
    match contract.identity.naming {
        Naming::Path => contract.name.rsplit('/').next(),
        _ if contract.identity.anchor.as_deref() == Some(contract.path()) => None,
        _ => contract.identity.anchor.as_deref()?.rsplit(['.', ' ']).next(),
    }
}

/// One form for `OrderPaidEvent`, `order.paid.v1` and `ORDER_PAID`.
pub fn plain(name: &str) -> String {
    let folded = fold(Version::split_suffix(&Version::split_name(name).0).0);
    folded.strip_suffix("event").filter(|stem| !stem.is_empty()).unwrap_or(&folded).to_owned()
}

/// A page is documentation if any side has the event's schema, so that writing that schema breaks nothing.
pub fn set_documentation_aside(sides: &mut [&mut Inventory]) {
    if sides.iter().any(|side| side.has_informal()) {
        let schemas = RealSchemas::of(sides.iter().map(|side| &**side));
        sides.iter_mut().for_each(|side| side.set_documentation_aside(&schemas));
    }
}

impl Inventory {
    pub fn has_informal(&self) -> bool {
        self.contracts.iter().any(|contract| contract.is_informal())
    }

    /// Takes the pages about these schemas out of the contracts.
    pub fn set_documentation_aside(&mut self, schemas: &RealSchemas) {
        let is_page = |contract: &Arc<Contract>| contract.is_informal() && !schemas.described_by(contract).is_empty();
        self.documentation.extend(self.contracts.extract_if(.., |contract| is_page(contract)));
        self.non_events.retain(|other| !is_page(other.contract()));
        let gating: FxHashSet<&str> = self.contracts.iter().map(|contract| contract.path()).collect();
        let pages: FxHashSet<&str> = self.documentation.iter().map(|page| page.path()).collect();
        self.gaps.retain(|gap| gap.is_flaw() || gating.contains(gap.path()) || !pages.contains(gap.path()));
    }

    pub fn drop_informal(&mut self) {
        let informal = self.contracts.extract_if(.., |contract| contract.is_informal());
        let paths: FxHashSet<String> = informal.map(|contract| contract.path().to_owned()).collect();
        self.gaps.retain(|gap| gap.is_flaw() || !paths.contains(gap.path()));
        self.reasons.extend(paths.into_iter().map(|path| (path, "it is informal, and `informal` is off".to_owned())));
        self.non_events.retain(|other| !other.contract().is_informal());
    }
}
