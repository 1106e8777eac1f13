//! Everything that a rule may depend on besides the contracts.

use jiff::ToSpan;
use jiff::civil::Date;

use crate::config::{Config, Flags, Policy};
use crate::contract::Contract;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub config: &'a Config,
    pub flags: Flags,
    pub today: Date,
    pub occasion: Occasion,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    Change,
    /// All the changes between two tags.
    Release,
}

impl<'a> Context<'a> {
    pub fn policy(&self, contract: Option<&Contract>) -> Policy<'a> {
        self.config.policy(contract, self.flags)
    }

    /// The first day that gives the notice which the policy asks for.
    pub fn earliest_sunset(&self, contract: &Contract) -> Date {
        self.today.saturating_add(i64::from(self.policy(Some(contract)).notice_days).days())
    }

    /// A sunset that gives ample notice.
    pub fn proposed_sunset(&self, contract: &Contract) -> Date {
        self.today.saturating_add((3 * i64::from(self.policy(Some(contract)).notice_days)).days())
    }
}
