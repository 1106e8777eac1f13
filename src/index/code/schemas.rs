//! What the code does with the classes that are generated from protobuf messages and Avro records.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::receipts;
use crate::code::{PUBLISHED, SchemaName, Uses};
use crate::contract::{Authority, Contract, Sign, Weight};
use crate::events::{Inventory, Vouchers};
use crate::schema::TypeRef;

/// The full name that a generated class has its own from.
fn class_name(contract: &Contract) -> Option<&str> {
    let is_named_type = matches!(contract.schemas.payload, Some(TypeRef::Protobuf(_) | TypeRef::Avro(_)));
    let anchor = contract.identity.anchor.as_deref();
    anchor.filter(|anchor| is_named_type && contract.authority == Authority::Schema && !anchor.contains(['/', '#']))
}

/// Also of those that are no events, since being published makes one.
pub fn names(inventory: &Inventory) -> Vec<SchemaName> {
    let all = inventory.contracts.iter().chain(inventory.non_event_contracts());
    let name =
        |own: &Arc<Contract>| Some(SchemaName { full_name: class_name(own)?.to_owned(), path: own.path().to_owned() });
    all.filter_map(name).collect()
}

/// By the schema's full name.
pub type SchemaUses<'n> = FxHashMap<&'n str, Uses>;

pub fn by_name(names: &[SchemaName], uses: BTreeMap<usize, Uses>) -> SchemaUses<'_> {
    let mut all = SchemaUses::default();
    // Of the copies of one schema, the code is taken to use one.
    for (index, own) in uses {
        let known = all.entry(&names[index].full_name).or_insert_with(|| own.clone());
        if !own.sends.is_empty() || known.sends.is_empty() && !own.receivers.is_empty() {
            *known = own;
        }
    }
    all
}

/// `at_base` is given for head.
pub fn add_uses(
    inventory: &mut Inventory,
    uses: &SchemaUses<'_>,
    at_base: Option<&SchemaUses<'_>>,
    vouchers: Vouchers<'_>,
) {
    if uses.is_empty() {
        return;
    }
    let of = |contract: &Contract| uses.get(class_name(contract)?);
    let note = |contract: &mut Arc<Contract>| {
        let Some(own) = of(contract) else { return };
        let lost = at_base.and_then(|base| base.get(class_name(contract)?)?.call.as_ref()).filter(|_| own.is_abandoned);
        let contract = Arc::make_mut(contract);
        contract.usage.sends.clone_from(&own.sends);
        lost.into_iter().for_each(|call| contract.retire_unsent(call));
    };
    inventory.contracts.iter_mut().for_each(note);
    for other in inventory.non_events.iter_mut().filter(|other| of(other.contract()).is_some()) {
        let mut contract = Arc::clone(other.contract());
        note(&mut contract);
        *other = Arc::unwrap_or_clone(contract).into();
    }
    inventory.vouch_for(vouchers, |contract| {
        let send = of(contract).filter(|own| own.reaches_broker)?.sends.first()?;
        Some(Sign::new(Weight::Proof, PUBLISHED).at(send.at.clone()))
    });
    let found = inventory.contracts.iter().filter_map(|own| Some(receipts::of_shared_type(own, of(own)?)));
    inventory.receipts.extend(found.flatten().collect::<Vec<_>>());
}
