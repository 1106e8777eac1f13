//! Which version of an event a new consumer should read. Each function takes one event's contracts, oldest first.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::contract::{Contract, Status};
use crate::model::Version;

/// The newest that is neither a draft nor on its way out, or the nearest to that.
pub fn current(versions: &[Arc<Contract>]) -> Option<&Arc<Contract>> {
    majors(versions).filter_map(|major| head(major.iter())).max_by_key(|contract| preference(contract))
}

/// By each version that has a contract, the current one of its major.
pub fn heads(versions: &[Arc<Contract>]) -> BTreeMap<&Version, &Contract> {
    let with_heads = majors(versions).filter_map(|all| Some((&**head(all.iter())?, all)));
    with_heads.flat_map(|(head, all)| all.iter().map(move |own| (&own.version, head))).collect()
}

fn majors(versions: &[Arc<Contract>]) -> impl Iterator<Item = &[Arc<Contract>]> {
    versions.chunk_by(|a, b| a.version.same_major(&b.version))
}

/// The contract that those who read this major get.
pub fn current_of_major<'a>(versions: &'a [Arc<Contract>], major: &Version) -> Option<&'a Arc<Contract>> {
    head(versions.iter().filter(|contract| contract.version.same_major(major)))
}

/// Where the readers of a version go next: to the major that it names, else to the `current` version if that is newer.
pub fn successor<'a>(versions: &'a [Arc<Contract>], contract: &Contract, current: &'a Contract) -> Option<&'a Version> {
    let own_version = |name: &str| match Version::split_name(name) {
        (event, version) if event == contract.name => version,
        _ => Version::parse(name),
    };
    let named = contract.lifecycle.replaced_by.iter().find_map(|name| own_version(&name.value));
    let next = named.and_then(|major| current_of_major(versions, &major));
    Some(next.map_or(&current.version, |next| &next.version)).filter(|next| **next > contract.version)
}

/// Of two majors, a consumer does better with the one whose current contract has the higher.
pub(super) fn preference(contract: &Contract) -> impl Ord {
    (availability(contract), contract.lifecycle.status != Status::Deprecated, &contract.version)
}

/// Of several copies, the first that has a payload.
fn head<'a>(major: impl DoubleEndedIterator<Item = &'a Arc<Contract>>) -> Option<&'a Arc<Contract>> {
    major.rev().max_by_key(|contract| (availability(contract), &contract.version, contract.schemas.payload.is_some()))
}

fn availability(contract: &Contract) -> [bool; 3] {
    [contract.is_published(), !contract.is_only_received(), !contract.is_draft()]
}
