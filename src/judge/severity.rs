//! The one place where a finding's severity is decided.

use super::Finding;
use crate::config::{Drafts, Informal};
use crate::model::Severity;
use crate::rules::{Context, Occasion, Offence, Timing, how_it_was_read};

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
        let configured = policy.severity(rule.id(), rule.default)?;
        let is_draft = policy.drafts == Drafts::Warn && violation.governing.as_ref().is_some_and(|old| old.is_draft());
        let remark = contract.and_then(how_it_was_read);
        let is_lenient = remark.is_some() && (context.config.informal == Informal::Warn || rule.is_standard());
        violation.help.extend(remark);
        if violation.is_beyond_reach || is_draft || is_lenient { Severity::Warning } else { configured }
    };
    Some(Finding { rule, severity, violation, reason: None, waiver: None })
}
