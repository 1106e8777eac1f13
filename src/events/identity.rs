//! Decides which contracts are the same event. An event is known by its name, but a name can be newly declared
//! (`anchors`), come from a path that moved (`moves`), or be plain words (`rewordings`).

mod anchors;
mod key;
mod moves;
mod renames;
mod rewordings;
mod schema_ids;

pub use renames::renames;

use std::sync::Arc;

use super::conversion;
use crate::contract::{Contract, Layout};
use crate::events::{Comparison, Inventory, Lineage, namesakes};
use crate::schema::Semantics;
use key::{EventKey, EventsByKey};

/// `alike` tells whether a contract of base and one of head have equal payloads.
pub fn events(base: &Inventory, head: &Inventory, alike: impl FnMut(&Contract, &Contract) -> bool) -> Vec<Lineage> {
    let (mut old, new) = anchors::follow(base, head);
    conversion::follow(&mut old, head);
    rewordings::follow(&mut old, base, head);
    let mut events = EventsByKey::new();
    for contract in old {
        events.entry(EventKey::of(&contract)).or_default().old.push(contract);
    }
    for contract in new {
        events.entry(EventKey::of(&contract)).or_default().new.push(contract);
    }
    moves::follow(&mut events, alike);
    for event in events.values_mut() {
        schema_ids::forget_release_tag(event);
        event.old.sort_by(|a, b| a.version.cmp(&b.version));
        event.new.sort_by(|a, b| a.version.cmp(&b.version));
    }
    events.into_values().flat_map(namesakes::split).collect()
}

/// Whether the two differ in nothing that a consumer would notice.
pub fn are_alike(comparison: &mut Comparison<'_>, old: &Contract, new: &Contract) -> bool {
    comparison.changes(old, new, Semantics::Contract).iter().all(|change| change.kind.is_patch())
}

/// Two files that hold one schema each are one event, whatever their names.
pub fn single(base: &Inventory, head: &Inventory) -> Option<Lineage> {
    let ([old], [new]) = (&base.contracts[..], &head.contracts[..]) else { return None };
    // Where a version is a file, both files exist.
    let old_stays = old.format.layout == Layout::FilePerVersion;
    Some(Lineage {
        old: vec![EventKey::of(new).adopt(old)],
        new: vec![Arc::clone(new)],
        old_stays,
        ..Lineage::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::{FormatInfo, Naming};
    use crate::model::SourceFile;

    static FORMAT: FormatInfo = FormatInfo {
        set_name: None,
        layout: Layout::FilePerVersion,
        id: "test",
        set_version: "",
        add_major: "",
        set_sunset: "",
        dual_publish: None,
        state: "",
    };

    fn contract(name: &str, naming: Naming, anchor: &str) -> Contract {
        let at = Arc::new(SourceFile::decode(anchor, "".into(), b"")).start();
        Contract::new(name, at.clone(), at, &FORMAT).named_by(naming).anchored_at(anchor)
    }

    fn at_path(path: &str) -> Contract {
        contract(path, Naming::Path, path)
    }

    fn side<const N: usize>(contracts: [Contract; N]) -> Inventory {
        Inventory { contracts: contracts.map(Arc::new).into(), ..Inventory::default() }
    }

    /// Each event as `name: old versions -> new versions`.
    fn grouped(base: &Inventory, head: &Inventory, alike: fn(&Contract, &Contract) -> bool) -> Vec<String> {
        let versions =
            |all: &[Arc<Contract>]| all.iter().map(|one| one.version.to_string()).collect::<Vec<_>>().join(" ");
        let describe = |event: &Lineage| {
            let name = &event.old.iter().chain(&event.new).next().unwrap().name;
            format!("{name}: {} -> {}", versions(&event.old), versions(&event.new))
        };
        events(base, head, alike).iter().map(describe).collect()
    }

    #[test]
    fn the_versions_of_a_name_are_one_event_in_order() {
        let declared = |name| contract(name, Naming::Declared, name);
        let (base, head) = (side([declared("paid.v1")]), side([declared("paid.v2"), declared("paid.v1")]));
        assert_eq!(grouped(&base, &head, |_, _| false), ["paid: v1 -> v1 v2"]);
    }

    #[test]
    fn declaring_a_name_keeps_the_event_and_changing_it_does_not() {
        let head = side([contract("shop.paid", Naming::Declared, "Paid")]);
        let unnamed = side([contract("Paid", Naming::TypeName, "Paid")]);
        assert_eq!(grouped(&unnamed, &head, |_, _| false), ["shop.paid: v1 -> v1"]);
        let named = side([contract("shop.billed", Naming::Declared, "Paid")]);
        assert_eq!(grouped(&named, &head, |_, _| true), ["shop.billed: v1 -> ", "shop.paid:  -> v1"]);
    }

    #[test]
    fn an_event_that_becomes_part_of_another_is_still_compared() {
        let head = Inventory { non_events: vec![at_path("paid").into()], ..Inventory::default() };
        assert_eq!(grouped(&side([at_path("paid")]), &head, |_, _| false), ["paid: v1 -> v1"]);
    }

    #[test]
    fn moved_files_are_told_apart_by_their_last_folders() {
        let base = side([at_path("old/bill/paid"), at_path("old/shop/paid")]);
        let head = side([at_path("new/bill/paid"), at_path("new/shop/paid")]);
        assert_eq!(grouped(&base, &head, |_, _| false), ["new/bill/paid: v1 -> v1", "new/shop/paid: v1 -> v1"]);
    }

    #[test]
    fn a_renamed_file_is_followed_only_to_a_single_equal_payload() {
        let base = side([at_path("a")]);
        assert_eq!(grouped(&base, &side([at_path("b")]), |_, _| true), ["b: v1 -> v1"]);
        assert_eq!(grouped(&base, &side([at_path("b")]), |_, _| false), ["a: v1 -> ", "b:  -> v1"]);
        let twins = side([at_path("b"), at_path("c")]);
        assert_eq!(grouped(&base, &twins, |_, _| true), ["a: v1 -> ", "b:  -> v1", "c:  -> v1"]);
    }
}
