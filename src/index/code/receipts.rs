//! The consumers that source code shows.

use rustc_hash::FxHashSet;

use crate::code::{Event, Receiver, Uses};
use crate::contract::{Contract, DeclaredBy, Receipt, Standing};
use crate::model::Version;
use crate::schema::TypeGraph;

/// A type that is received is an event that its receivers share, or a copy of one, or for a peer both.
pub fn of_type(contract: &Contract, event: &Event, types: &TypeGraph) -> Vec<Receipt> {
    let uses = &event.uses;
    let mut found = if contract.standing > Standing::Other { of_shared_type(contract, uses) } else { Vec::new() };
    found.iter_mut().for_each(|receipt| receipt.declaration = DeclaredBy::OwnType);
    if uses.sends.is_empty() && !uses.receivers.is_empty() {
        let fields = innermost_fields(contract, types);
        let version = contract.versioning.is_stated.then(|| contract.version.clone());
        let copy = |receiver: &Receiver| Receipt {
            fields: Some(fields.clone()),
            type_name: event.type_name.as_ref().map(|name| format!("{}.{name}", event.modules.join("."))),
            at: contract.at.clone(),
            ..receipt(receiver, DeclaredBy::Copy, &contract.name, version.clone())
        };
        found.extend(uses.receivers.iter().filter(|_| !fields.is_empty()).map(copy));
    }
    found
}

/// An event's only publisher is not named as its own consumer.
pub fn of_shared_type(contract: &Contract, uses: &Uses) -> Vec<Receipt> {
    let declaration = if uses.sends.is_empty() { DeclaredBy::ImportedType } else { DeclaredBy::OwnType };
    let is_other =
        |receiver: &&Receiver| uses.sends.is_empty() || uses.sends.iter().any(|send| send.service != receiver.service);
    let others = uses.receivers.iter().filter(is_other);
    others.map(|receiver| receipt(receiver, declaration, &contract.name, Some(contract.version.clone()))).collect()
}

pub fn of_imported_type(name: &str, receiver: &Receiver) -> Receipt {
    let (stem, version) = Version::split_suffix(name);
    receipt(receiver, DeclaredBy::ImportedType, stem, version)
}

fn receipt(receiver: &Receiver, declaration: DeclaredBy, event: &str, version: Option<Version>) -> Receipt {
    let Receiver { service, topics, at } = receiver.clone();
    Receipt { service, declaration, event: event.to_owned(), version, fields: None, type_name: None, topics, at }
}

/// Naming a parent would mean all of its fields, where the copy may have only some.
fn innermost_fields(contract: &Contract, types: &TypeGraph) -> Vec<String> {
    let all = Vec::from_iter(contract.schemas.payload.into_iter().flat_map(|payload| types.fields(payload, |_| true)));
    let parents: FxHashSet<&str> = all.iter().filter_map(|field| Some(field.path.rsplit_once('.')?.0)).collect();
    all.iter().filter(|field| !parents.contains(field.path.as_str())).map(|field| field.path.clone()).collect()
}
