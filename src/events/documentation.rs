//! Tells informal contracts from informal pages about events that have a real schema.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Inventory;
use crate::contract::{Contract, Standing};
use crate::model::Version;
use crate::words::fold;

/// One side's published schemas that have fields, by each name that a page may know them by.
pub struct RealSchemas(FxHashMap<String, Vec<Arc<Contract>>>);

impl RealSchemas {
    pub fn of(side: &Inventory) -> Self {
        let (mut by_name, mut by_topic) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        let has_fields = |contract: &Contract| contract.schemas.payload.is_some_and(|own| side.types.has_fields(own));
        let is_real =
            |own: &&Arc<Contract>| !own.is_informal() && own.standing == Standing::Event && own.is_published();
        for contract in side.contracts.iter().filter(is_real).filter(|contract| has_fields(contract)) {
            let names: FxHashSet<String> =
                [contract.name.as_str()].into_iter().chain(contract.type_name()).map(kinship_key).collect();
            names.into_iter().for_each(|name| by_name.entry(name).or_default().push(Arc::clone(contract)));
            for topic in &contract.routing.topics {
                by_topic.entry(kinship_key(&topic.value)).or_default().push(Arc::clone(contract));
            }
        }
        // A topic that carries one event is another name for it.
        by_topic.retain(|_, contracts| contracts.iter().all(|contract| contract.name == contracts[0].name));
        by_topic.extend(by_name);
        Self(by_topic)
    }

    /// Of any version.
    pub fn named_like(&self, page: &Contract) -> &[Arc<Contract>] {
        self.0.get(&kinship_key(&page.name)).map_or(&[], Vec::as_slice)
    }

    /// A page that states no version describes them all.
    pub fn described_by(&self, page: &Contract) -> Vec<&Arc<Contract>> {
        let fits = |schema: &&Arc<Contract>| !page.versioning.is_stated || page.version.same_major(&schema.version);
        self.named_like(page).iter().filter(fits).collect()
    }
}

/// Two contracts can only be one event, or a page and its schema, if they share one of these.
pub fn kinship_keys(contract: &Contract) -> impl Iterator<Item = String> {
    let topics = contract.routing.topics.iter().map(|topic| topic.value.as_str());
    [contract.name.as_str(), &contract.identity.written_name]
        .into_iter()
        .chain(contract.type_name())
        .chain(topics)
        .map(kinship_key)
}

/// One form for `OrderPaidEvent`, `order.paid.v1` and `ORDER_PAID`.
pub fn kinship_key(name: &str) -> String {
    let folded = fold(Version::split_suffix(&Version::split_name(name).0).0);
    folded.strip_suffix("event").filter(|stem| !stem.is_empty()).unwrap_or(&folded).to_owned()
}

impl Inventory {
    pub fn has_informal(&self) -> bool {
        self.contracts.iter().any(|contract| contract.is_informal())
    }

    /// Takes the pages about its schemas out of the contracts. A page does not stand in for a schema that `base` had.
    pub fn set_documentation_aside(&mut self, base: Option<&Self>) {
        if !self.has_informal() {
            return;
        }
        let schemas: Vec<RealSchemas> = [&*self].into_iter().chain(base).map(RealSchemas::of).collect();
        let is_page = |contract: &Arc<Contract>| {
            contract.is_informal() && schemas.iter().any(|side| !side.described_by(contract).is_empty())
        };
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
