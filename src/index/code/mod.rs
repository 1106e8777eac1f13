//! Adds the events in source code to what the formats found. Code is read apart from them, and only where a run needs
//! it, since there is far more of it.

mod contracts;
mod identity;
mod names;
mod receipts;
mod schemas;

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::readers::Formats;
use crate::code::{self, Side, Sources};
use crate::config::ReadOptions;
use crate::contract::{Contract, NonEvent, Standing};
use crate::error::Result;
use crate::events::{Inventory, Vouchers};
use crate::resolve::Dependency;
use crate::source::{Files, Tree, load};
use contracts::candidate;
use identity::{Candidate, align};
pub use names::NamesInCode;

/// What tells a type from a schema of the same name, so that each is compared with its own past.
const BESIDE_A_SCHEMA: &str = "source code";

pub fn reads_code(tree: &Tree, options: &ReadOptions) -> bool {
    options.reads_code && code::has_source(tree)
}

pub fn load_code<const N: usize>(trees: [&Tree; N]) -> Result<[Files; N]> {
    load(trees, &code::Needed)
}

pub struct CodeSide<'a> {
    /// As `load_code` gives them.
    pub files: &'a Files,
    pub formats: &'a Formats,
    pub inventory: &'a mut Inventory,
}

/// For one side, or for base and head.
pub fn add_code(sides: &mut [CodeSide<'_>], cache: &Sources) {
    let none = Files::default();
    let names: Vec<_> = sides.iter().map(|side| schemas::names(side.inventory)).collect();
    let read = sides.iter_mut().zip(&names).map(|(CodeSide { files, formats, inventory }, schema_names)| Side {
        schema_names,
        files: if formats.options.reads_code { files } else { &none },
        selection: &formats.options.selection,
        schemas: &mut inventory.types.json,
    });
    let found = code::read(read.collect(), cache);
    let mut candidates: Vec<Vec<Candidate>> = Vec::new();
    let (mut at_base, mut unnamed_literals) = (None, BTreeSet::new());
    for ((CodeSide { formats, inventory, .. }, found), names) in sides.iter_mut().zip(found).zip(&names) {
        inventory.gaps.extend(found.gaps);
        inventory.dependencies.extend(found.uses.into_iter().map(|(user, used)| Dependency { user, used }));
        let vouchers = Vouchers { selection: &formats.options.selection, consumed: formats.consumed() };
        let uses = schemas::by_name(names, found.schemas);
        schemas::add_uses(inventory, &uses, at_base.as_ref(), vouchers);
        (at_base, unnamed_literals) = (Some(uses), found.unnamed_literals);
        inventory
            .receipts
            .extend(found.imported.iter().map(|(name, receiver)| receipts::of_imported_type(name, receiver)));
        let mut own: Vec<Candidate> =
            found.events.into_iter().map(|event| candidate(event, &mut inventory.gaps)).collect();
        own.retain_mut(|own| vouchers.decide_type(&mut own.contract));
        candidates.push(own);
    }
    align(&mut candidates);
    if let ([base, head], [_, CodeSide { files, .. }]) = (&mut candidates[..], &*sides) {
        head.extend(lost_literals(base, head, files, &unnamed_literals));
    }

    let mut shared = FxHashSet::default();
    for (side, own) in sides.iter().zip(&candidates) {
        let schemas: FxHashSet<&str> =
            side.inventory.contracts.iter().filter(|own| !own.is_informal()).map(|own| own.name.as_str()).collect();
        shared.extend(own.iter().map(|own| own.contract.name.clone()).filter(|name| schemas.contains(name.as_str())));
    }
    for (side, own) in sides.iter_mut().zip(candidates) {
        for Candidate { mut contract, event, .. } in own {
            side.inventory.receipts.extend(receipts::of_type(&contract, &event, &side.inventory.types));
            contract.identity.document = shared.contains(&contract.name).then(|| BESIDE_A_SCHEMA.to_owned());
            match contract.standing {
                Standing::Other => side.inventory.non_events.push(NonEvent::from(contract)),
                _ => side.inventory.contracts.push(Arc::new(contract)),
            }
        }
    }
}

/// A literal that can no longer be traced is not removed while head still has its name, or its file sends one to a
/// topic that is not known. It is no longer checked.
fn lost_literals(base: &[Candidate], head: &[Candidate], files: &Files, unnamed: &BTreeSet<String>) -> Vec<Candidate> {
    let known: FxHashSet<&str> = head.iter().map(|own| own.contract.name.as_str()).collect();
    let is_lost = |own: &&Candidate| {
        own.event.type_name.is_none()
            && !known.contains(own.contract.name.as_str())
            && (unnamed.contains(own.contract.path())
                || files.iter().any(|file| {
                    !code::is_test(&file.path)
                        && ['"', '\'']
                            .iter()
                            .any(|quote| file.text.contains(&format!("{quote}{}{quote}", own.event.name)))
                }))
    };
    let stand_in = |own: &Candidate| {
        let mut contract = Contract { signs: Vec::new(), standing: Standing::Other, ..own.contract.clone() };
        (contract.schemas.payload, contract.schemas.is_unread) = (None, true);
        Candidate { contract, event: own.event.clone(), has_version_of_topic: false }
    };
    base.iter().filter(is_lost).map(stand_in).collect()
}
