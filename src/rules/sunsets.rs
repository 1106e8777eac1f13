//! Whether sunsets are set, give notice, and are kept.

use super::evidence::{Fate, MajorChange, PublishedMajor};
use super::wording::{dual_publish_phrase, impact, phrase, short_notice, succession};
use super::{Checker, Rule, Timing, Violation, field_notice};
use crate::events::Major;
use crate::model::Sides;

pub static SUNSET_TOO_SOON: Rule = Rule {
    id: "sunset-too-soon",
    what: "A sunset is set or brought forward to less than `notice-days` from today. Under `field-sunsets`, that holds for a field's sunset too.",
    why: "A sunset of tomorrow is a removal without notice.",
    example: "+ sunset: 2020-01-01",
    fix: "Choose a later day.",
    timing: Timing::EachChange,
    checks: &[Checker::Major(too_soon), Checker::Event(field_notice::too_soon)],
    ..Rule::ERROR
};

fn too_soon(change: &MajorChange<'_>) -> Option<Violation> {
    let Fate::Stays(new) = change.fate else { return None };
    let (old, sunset) = (change.old, new.sunset?);
    let earliest = change.context.earliest_sunset(old.contract);
    if sunset.value >= earliest || old.sunset.is_some_and(|was| sunset.value >= was.value) {
        return None;
    }
    let what = format!("{} {}", new.contract.name, new.version);
    let mut violation = short_notice(&change.context, old.contract, &what, sunset, &succession(new.successors()));
    violation.impact = impact(&old.contract.parties.consumers, old.version, Sides::CONSUMERS);
    Some(violation.on(new.contract).about(new.version))
}

pub static SUNSET_REQUIRED: Rule = Rule {
    id: "sunset-required",
    what: "A major is superseded or deprecated and has no sunset.",
    why: "Without a date, dual publishing never ends.",
    example: "+ status: deprecated",
    fix: "Give the old major a sunset.",
    checks: &[Checker::MajorStandard(missing)],
    ..Rule::OFF
};

fn missing(published: &PublishedMajor<'_>) -> Option<Violation> {
    let Major { contract, version, sunset: None, only_declared } = *published.major else { return None };
    let state = if !version.is_initial() && published.newer.iter().any(|newer| !newer.contract.is_draft()) {
        "superseded"
    } else if published.major.is_deprecated() {
        "deprecated"
    } else {
        return None;
    };
    let date = published.context.proposed_sunset(contract);
    let help = match contract.format.dual_publish {
        Some(declare) if only_declared => dual_publish_phrase(declare, version, date, &[]),
        _ => phrase(contract.format.set_sunset, version, date),
    };
    let message =
        format!("{} {version} is {state} and has no sunset{}", contract.name, succession(published.major.successors()));

    Some(Violation::new(message, help).on(contract).about(version.major()))
}

pub static SUNSET_OVERDUE: Rule = Rule {
    id: "sunset-overdue",
    what: "A version is still published after its sunset.",
    why: "Either it can go, or the date no longer tells the truth.",
    example: "  sunset: 2020-01-01",
    fix: "Remove the version, or move the sunset.",
    checks: &[Checker::MajorStandard(overdue)],
    ..Rule::WARNING
};

fn overdue(published: &PublishedMajor<'_>) -> Option<Violation> {
    let Major { contract, version, sunset, .. } = *published.major;
    let sunset = sunset.filter(|sunset| sunset.value < published.context.today)?;
    let successor = succession(published.major.successors());
    let message =
        format!("{} {version} is still published after its sunset, {}{successor}", contract.name, sunset.value);
    let violation = Violation::new(message, "remove the version, or move the sunset");
    Some(violation.at(&sunset.at).on(contract).about(version.major()))
}
