//! Whether sunsets are set, give notice, and are kept.

use jiff::civil::Date;

use super::evidence::{Fate, MajorChange, PublishedMajor};
use super::wording::{dual_publish_phrase, impact, phrase, succession};
use super::{Checker, Finding, Rule, Rules, Timing};
use crate::contract::Contract;
use crate::events::Major;
use crate::model::{Explanation, Located, Severity, Sides};
use crate::words::count;

pub static SUNSET_TOO_SOON: Rule = Rule {
    explanation: Explanation {
        id: "sunset-too-soon",
        what: "A sunset is set or brought forward to less than `notice-days` from today. Under `field-sunsets`, that holds for a field's sunset too.",
        why: "A sunset of tomorrow is a removal without notice.",
        example: "+ sunset: 2020-01-01",
        fix: "Choose a later day.",
    },
    default: Some(Severity::Error),
    timing: Timing::EachChange,
    check: Checker::Major(too_soon),
};

fn too_soon(change: &MajorChange<'_>) -> Option<Finding> {
    let Fate::Stays(new) = change.fate else { return None };
    let (old, sunset) = (change.old, new.sunset?);
    let earliest = change.rules.earliest_sunset(old.contract);
    if sunset.value >= earliest || old.sunset.is_some_and(|was| sunset.value >= was.value) {
        return None;
    }
    let what = format!("{} {}", new.contract.name, new.version);
    let mut finding = ShortNotice { what, sunset, governing: old.contract }.finding(&change.rules);
    finding.message += &succession(new.successors());
    finding.impact = impact(&old.contract.consumers, old.version, Sides::CONSUMERS);
    Some(finding.on(new.contract).about(new.version))
}

/// A sunset of a version or a field that comes too soon.
pub struct ShortNotice<'a> {
    pub what: String,
    pub sunset: &'a Located<Date>,
    /// The contract that chooses the policy.
    pub governing: &'a Contract,
}

impl ShortNotice<'_> {
    pub fn finding(&self, rules: &Rules<'_>) -> Finding {
        let Self { what, sunset, governing } = self;
        let days = count(rules.policy(Some(governing)).notice_days.into(), "day");
        let message = format!("{what} has its sunset on {}, with less than {days} of notice", sunset.value);
        let help = format!("set it to {} or later", rules.earliest_sunset(governing));
        Finding::new(&SUNSET_TOO_SOON, message, help).at(&sunset.at)
    }
}

pub static SUNSET_REQUIRED: Rule = Rule {
    explanation: Explanation {
        id: "sunset-required",
        what: "A major is superseded or deprecated and has no sunset.",
        why: "Without a date, dual publishing never ends.",
        example: "+ status: deprecated",
        fix: "Give the old major a sunset.",
    },
    default: None,
    timing: Timing::Always,
    check: Checker::MajorStandard(missing),
};

fn missing(published: &PublishedMajor<'_>) -> Option<Finding> {
    let Major { contract, version, sunset: None, only_declared } = *published.major else { return None };
    let state = if !version.is_initial() && published.newer.iter().any(|newer| !newer.contract.is_draft()) {
        "superseded"
    } else if published.major.is_deprecated() {
        "deprecated"
    } else {
        return None;
    };
    let date = published.rules.proposed_sunset(contract);
    let help = match contract.syntax.dual_publish {
        Some(declare) if only_declared => dual_publish_phrase(declare, version, date, &[]),
        _ => phrase(contract.syntax.set_sunset, version, date),
    };
    let message =
        format!("{} {version} is {state} and has no sunset{}", contract.name, succession(published.major.successors()));

    Some(Finding::new(&SUNSET_REQUIRED, message, help).on(contract).about(version.major()))
}

pub static SUNSET_OVERDUE: Rule = Rule {
    explanation: Explanation {
        id: "sunset-overdue",
        what: "A version is still published after its sunset.",
        why: "Either it can go, or the date no longer tells the truth.",
        example: "  sunset: 2020-01-01",
        fix: "Remove the version, or move the sunset.",
    },
    default: Some(Severity::Warning),
    timing: Timing::Always,
    check: Checker::MajorStandard(overdue),
};

fn overdue(published: &PublishedMajor<'_>) -> Option<Finding> {
    let Major { contract, version, sunset, .. } = *published.major;
    let sunset = sunset.filter(|sunset| sunset.value < published.rules.today)?;
    let successor = succession(published.major.successors());
    let message =
        format!("{} {version} is still published after its sunset, {}{successor}", contract.name, sunset.value);
    let finding = Finding::new(&SUNSET_OVERDUE, message, "remove the version, or move the sunset");
    Some(finding.at(&sunset.at).on(contract).about(version.major()))
}
