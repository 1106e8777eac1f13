//! Whether sunsets are set, give notice, and are kept.

use std::sync::Arc;

use jiff::ToSpan;

use super::bumps::impact;
use super::{Rules, phrase};
use crate::contract::Contract;
use crate::events::{Lineage, Major};
use crate::model::{Rule, Sides};
use crate::rules::Finding;
use crate::words::count;

impl Rules<'_> {
    pub(super) fn sunsets(&self, event: &Lineage, findings: &mut Vec<Finding>) {
        let before = Major::published(&event.old);
        for major in Major::published(&event.new) {
            let (Some(sunset), Some(old)) = (major.sunset, Major::find(&before, major.version)) else { continue };
            let notice = self.policy(Some(old.contract)).notice_days;
            let earliest = self.today.saturating_add(i64::from(notice).days());
            if sunset.value < earliest && old.sunset.is_none_or(|was| sunset.value < was.value) {
                let days = count(notice.into(), "day");
                let message = format!(
                    "{} {} has its sunset on {}, with less than {days} of notice",
                    major.contract.name, major.version, sunset.value
                );
                let finding =
                    Finding::new(Rule::SunsetTooSoon, message, format!("set it to {earliest} or later")).at(&sunset.at);
                let finding = Finding {
                    impact: impact(old.contract, old.version, Sides::CONSUMERS),
                    ..finding.on(major.contract).about(major.version)
                };
                findings.extend(self.settle(finding, Some(old.contract)));
            }
        }
    }

    /// Sunsets that are missing or have passed, among one event's contracts.
    pub(super) fn lifecycle(&self, contracts: &[Arc<Contract>]) -> Vec<Finding> {
        let majors = Major::published(contracts);
        let check = |(index, major): (usize, &Major<'_>)| {
            let (contract, version) = (major.contract, major.version);
            let superseded =
                majors[index + 1..].iter().any(|newer| !newer.contract.is_draft()) && !version.is_initial();
            let finding = match major.sunset {
                Some(sunset) if sunset.value < self.today => {
                    let message =
                        format!("{} {version} is still published after its sunset, {}", contract.name, sunset.value);
                    Finding::new(Rule::SunsetOverdue, message, "remove the version, or move the sunset").at(&sunset.at)
                }
                None if superseded || major.is_deprecated() => {
                    let how = contract
                        .syntax
                        .dual_publish
                        .filter(|_| major.only_declared)
                        .unwrap_or(contract.syntax.set_sunset);
                    let state = if superseded { "superseded" } else { "deprecated" };
                    let message = format!("{} {version} is {state} and has no sunset", contract.name);
                    Finding::new(Rule::SunsetRequired, message, phrase(how, version, self.proposed_sunset(contract)))
                }
                _ => return None,
            };
            Some(finding.on(contract).about(version.major()))
        };
        majors.iter().enumerate().filter_map(check).collect()
    }
}
