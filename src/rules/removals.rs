//! When a version may go.

use std::sync::Arc;

use indexmap::IndexSet;
use jiff::civil::Date;

use super::evidence::{Fate, MajorChange};
use super::wording::{dual_publish_phrase, impact, phrase, succession};
use super::{Checker, Rule, Timing, Violation};
use crate::consumers::Listings;
use crate::contract::Repair;
use crate::events::Major;
use crate::model::{Sides, Version};
use crate::words::some_of;

pub static DUAL_PUBLISH_REQUIRED: Rule = Rule {
    id: "dual-publish-required",
    what: "A change adds a new major, and drops the old one or its last send before its sunset.",
    why: "Consumers cannot all move in the instant of a merge.",
    example: "- version: \"1.0\"\n+ version: \"2.0\"",
    fix: "Keep the old contract beside the new one, or declare in the new one that the old is still published.",
    checks: &[Checker::Major(replaced_too_early)],
    ..Rule::ERROR
};

fn replaced_too_early(change: &MajorChange<'_>) -> Option<Violation> {
    let Fate::Replaced(next) = change.fate else { return None };
    let (old, new) = (change.old, next.contract);
    let version = old.version.spoken();
    let message =
        format!("{} {} replaces {version}, which must stay published beside it", new.name, next.version.spoken());
    let lost_send = change.lost_send();
    let mut help = match lost_send {
        Some(at) => format!("the code no longer builds or sends {version}; keep sending it, as {at} did"),
        None => format!("keep the contract of {version} beside the new one"),
    };
    if let Some(how) = new.format.dual_publish.filter(|_| lost_send.is_none()) {
        help += &format!(
            ", or {}",
            dual_publish_phrase(how, old.version, last_day(change), &Vec::from_iter(listed(change)))
        );
    }
    let mut violation = Violation::new(message, help);
    (violation.impact, violation.rests_on_code) = (lost_readers(change), lost_send.is_some());
    if !old.only_declared && lost_send.is_none() {
        let version = new.version.clone();
        violation.repair =
            Some(Repair { old: Arc::clone(old.contract), new: Arc::clone(new), version, keep_old: true });
    }
    Some(violation.at(lost_send.unwrap_or(new.version_at())).on(new).about(old.version))
}

pub static REMOVED_TOO_EARLY: Rule = Rule {
    id: "removed-too-early",
    what: "A version or event goes, is marked retired, or is no longer built or sent by the code, and at base it has no sunset that has come.",
    why: "Consumers need notice. The sunset is read from base, so that a change cannot grant itself leave.",
    example: "- - name: shop.order.refunded",
    fix: "Restore it and set a sunset. Remove it in a later change, on or after that day.",
    timing: Timing::EachChange,
    checks: &[Checker::Major(removed_too_early)],
    ..Rule::ERROR
};

fn removed_too_early(change: &MajorChange<'_>) -> Option<Violation> {
    let Fate::Dropped = change.fate else { return None };
    let Major { contract, version, sunset, only_declared } = *change.old;
    let date = last_day(change);
    let (when, help) = if sunset.is_some() {
        (format!("before its sunset, {date}"), format!("restore it, and remove it on or after {date}"))
    } else {
        let first = match contract.format.dual_publish {
            Some(declare) if only_declared => {
                dual_publish_phrase(declare, version, date, &Vec::from_iter(listed(change)))
            }
            _ => format!("restore it and {}", phrase(contract.format.set_sunset, version, date)),
        };
        ("without a sunset".to_owned(), format!("{first}; merge that, and remove it on or after that day"))
    };
    let message =
        format!("{} {version} is no longer published, {when}{}", contract.name, succession(change.successors()));
    let violation = match change.lost_send() {
        Some(at) => {
            Violation::new(message, format!("the code no longer builds or sends it, as {at} did\n{help}")).at(at)
        }
        None => Violation::new(message, help),
    };
    let rests_on_code = change.lost_send().is_some();
    Some(Violation { impact: lost_readers(change), rests_on_code, ..violation.on(change.last_seen()).about(version) })
}

pub static CONSUMER_NOT_MIGRATED: Rule = Rule {
    id: "consumer-not-migrated",
    what: "A version goes while a declared consumer reads it, or after its sunset with a consumer that base lists on no remaining version and no successor.",
    why: "By its own account or the contracts', that consumer still reads the old version.",
    example: "- version: \"1.0\"\n- consumers: [payments, reviews]\n  version: \"2.0\"\n  consumers: [payments]",
    fix: "Wait until a declared consumer has moved. For a listed one, first merge a change that lists it on a remaining version, or takes it off the old one.",
    timing: Timing::EachChange,
    names_the_hurt: true,
    checks: &[Checker::Major(left_behind)],
    ..Rule::ERROR
};

fn left_behind(change: &MajorChange<'_>) -> Option<Violation> {
    if matches!(change.fate, Fate::Stays(_) | Fate::Excused) {
        return None;
    }
    let (name, version) = (&change.old.contract.name, change.old.version);
    let remains = |other: &Version| Major::find(change.remaining, other).is_some();
    let mut declared = change.readers.stranded(None, &Major::published(&change.event.old), version, remains);
    declared.retain(|reader| matches!(change.fate, Fate::Expired) || !reader.declaration.shares_the_type());
    // Before the sunset, the rule that asks for one names those that are only listed.
    let listed = match change.fate {
        Fate::Expired => {
            let mut successors = change.successors_at_base.of(name, change.successors());
            let kept = change.successors_at_head.of(name, change.successors());
            successors.retain(|old| kept.iter().any(|new| new.name == old.name));
            Listings(&change.event.old).not_moved(version, remains, &successors)
        }
        _ => IndexSet::new(),
    };
    let (mut facts, mut steps) = (Vec::new(), Vec::new());
    if !declared.is_empty() {
        let names = some_of(declared.iter().map(|reader| &reader.service).collect::<IndexSet<_>>(), 20);
        facts.push(format!("it is still read by {names}"));
        steps
            .push(format!("keep it for {names}, until they no longer declare it; `evcompat status` shows who is left"));
    }
    if !listed.is_empty() {
        let names = some_of(&listed, 20);
        facts.push(format!("no remaining version lists {names}"));
        steps
            .push(format!("first merge a change that lists {names} on a remaining version, or no longer on {version}"));
    }
    if facts.is_empty() {
        return None;
    }
    let message = format!("{name} {version} goes, and {}", facts.join(", and "));
    let rests_on_code =
        change.lost_send().is_some() || listed.is_empty() && declared.iter().all(|reader| reader.declaration.is_code());
    let hurt = declared.iter().map(ToString::to_string).chain(listed.into_iter().map(str::to_owned));
    let violation = Violation::new(message, steps.join("\n")).on(change.last_seen()).about(version);
    Some(Violation { impact: Some(some_of(hurt, 20)), rests_on_code, ..violation })
}

pub static VERSION_DECREASED: Rule = Rule {
    id: "version-decreased",
    what: "The newest version is replaced by a lower one.",
    why: "A published number must keep its meaning. Versions are text, so 1.10 follows 1.9, and 1.1 does not.",
    example: "- version: \"1.9\"\n+ version: \"1.8\"",
    fix: "Restore the version, or raise it.",
    checks: &[Checker::Major(decreased)],
    ..Rule::ERROR
};

fn decreased(change: &MajorChange<'_>) -> Option<Violation> {
    let old = change.old;
    let new = match change.fate {
        Fate::Lowered(new) => new,
        Fate::Stays(new) if new.version < old.version && !new.only_declared && !old.only_declared => new,
        _ => return None,
    };
    let message = format!("{} goes down from {} to {}", new.contract.name, old.version, new.version);
    let help = format!("restore {}, or use a higher version", old.version);
    let mut violation = Violation::new(message, help);
    violation.impact = impact(&old.contract.parties.consumers, old.version, Sides::CONSUMERS);
    Some(violation.at(new.contract.version_at()).on(new.contract).about(old.version))
}

/// The major's sunset, else one to propose.
fn last_day(change: &MajorChange<'_>) -> Date {
    change.old.sunset.map_or_else(|| change.context.proposed_sunset(change.old.contract), |sunset| sunset.value)
}

fn lost_readers(change: &MajorChange<'_>) -> Option<String> {
    let named = change.readers.named(&Major::published(&change.event.old), change.old.contract);
    let sharing = named.iter().map(String::as_str).filter(|_| !change.old.only_declared);
    let readers: Vec<String> =
        listed(change).into_iter().chain(sharing).collect::<IndexSet<_>>().into_iter().map(str::to_owned).collect();
    impact(&readers, change.old.version, Sides::CONSUMERS)
}

fn listed<'a>(change: &MajorChange<'a>) -> IndexSet<&'a str> {
    Listings(&change.event.old).on_major(change.old.version)
}
