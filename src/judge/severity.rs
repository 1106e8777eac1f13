//! The one place where a finding's severity is decided.

use super::Finding;
use crate::config::{Drafts, Informal};
use crate::contract::{Authority, Contract, Standing};
use crate::model::Severity;
use crate::rules::{Context, Occasion, Offence, Timing, advice_on_standing};

/// `None` if the rule is off.
pub fn finding(context: Context<'_>, Offence { rule, mut violation }: Offence) -> Option<Finding> {
    if context.occasion == Occasion::Release && rule.timing == Timing::EachChange {
        return None;
    }
    let severity = if violation.stops_the_run {
        Severity::Error
    } else {
        let contract = violation.governing.as_deref().or(violation.contract.as_deref());
        let policy = context.policy(contract);
        let configured = policy.severity(rule.id, rule.default)?;
        let is_draft = policy.drafts == Drafts::Warn && violation.governing.as_ref().is_some_and(|old| old.is_draft());
        let is_informal = contract.is_some_and(Contract::is_informal);
        let is_code = violation.rests_on_code || contract.is_some_and(|contract| contract.authority == Authority::Code);
        let is_lenient = is_informal && (context.config.informal == Informal::Warn || rule.is_standard())
            || is_code && context.config.code_events == Informal::Warn;
        let standing = violation.standing();
        let is_warning = violation.is_beyond_reach || is_draft || is_lenient || standing == Standing::Unsure;
        let is_about_the_event = configured == Severity::Error || standing == Standing::Unsure || is_informal;
        let remark =
            contract.filter(|_| is_about_the_event).and_then(|contract| advice_on_standing(contract, standing));
        violation.help.extend(remark.map(|remark| format!("\n{remark}")));
        if is_warning { Severity::Warning } else { configured }
    };
    Some(Finding { rule, severity, violation, reason: None, waiver: None })
}
