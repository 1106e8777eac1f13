//! Signs that only source code can give a schema. Code is read after the schemas, since it needs their names.

use std::sync::Arc;

use super::choice::Vouchers;
use super::inventory::Inventory;
use super::standing;
use crate::config::Choice;
use crate::contract::{Contract, NonEvent, Sign};

impl Inventory {
    /// Gives each schema the further sign that it has, also those that were set aside, and weighs it again.
    pub fn vouch_for(&mut self, vouchers: Vouchers<'_>, sign_of: impl Fn(&Contract) -> Option<Sign>) {
        let is_raised = |other: &mut NonEvent| {
            sign_of(other.contract()).is_some() && vouchers.selection.choice(other.contract()) != Choice::Excluded
        };
        self.contracts.extend(self.non_events.extract_if(.., is_raised).map(|other| Arc::clone(other.contract())));
        for contract in &mut self.contracts {
            if let Some(sign) = sign_of(contract) {
                let contract = Arc::make_mut(contract);
                contract.signs.push(sign);
                contract.standing = standing::weigh(contract.authority, &contract.signs);
            }
        }
    }
}
