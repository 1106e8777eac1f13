//! The wording for a sunset that comes too soon, be it a version's or a field's.

use jiff::civil::Date;

use super::{Context, Violation};
use crate::contract::Contract;
use crate::model::Located;
use crate::words::count;

pub struct ShortNotice<'a> {
    pub what: String,
    pub sunset: &'a Located<Date>,
    /// The contract that chooses the policy.
    pub governing: &'a Contract,
}

impl ShortNotice<'_> {
    pub fn violation(&self, context: &Context<'_>, remark: &str) -> Violation {
        let Self { what, sunset, governing } = self;
        let days = count(context.policy(Some(governing)).notice_days.into(), "day");
        let message = format!("{what} has its sunset on {}, with less than {days} of notice{remark}", sunset.value);
        Violation::new(message, format!("set it to {} or later", context.earliest_sunset(governing))).at(&sunset.at)
    }
}
