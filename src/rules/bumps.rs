//! Whether a version's number says as much as its changes do, and the same in each place.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::evidence::{PublishedVersion, VersionChange};
use super::readers::all_spared;
use super::wording::{impact, phrase};
use super::{Checker, Context, Rule, Superseded, Violation, departures};
use crate::contract::{Authority, Contract, Naming, Repair};
use crate::events::Step;
use crate::model::{Change, ChangeKind, Level, Scheme, Sides, Version};
use crate::words::some_of;

/// How many removed fields a help speaks of.
const MOST_ADVICE: usize = 3;

pub static MAJOR_BUMP_REQUIRED: Rule = Rule {
    id: "major-bump-required",
    what: "A version has a breaking change and keeps its major.",
    why: "Consumers pin a major and expect every event of it to be readable.",
    example: "  // @event billing.order.created.v1\n- uint64 amount = 2;\n+ string amount = 2;",
    fix: "Restore the published version and put the change into the next major beside it. Below 1.0, raise `y` in `0.y`.",
    checks: &[Checker::Version(major_bump)],
    ..Rule::ERROR
};

fn major_bump(change: &VersionChange<'_>) -> Option<Violation> {
    let context = &change.context;
    let steps: Vec<&Step> =
        understated(change, Level::Major).filter(|step| refused(context, step).next().is_some()).collect();
    let step @ Step { old, new, .. } = *steps.first()?;
    let changes = breaking_changes(context, &steps);
    let (event, rest) = if old.version == new.version {
        (new.name.clone(), format!(" but is still {}", new.version.spoken()))
    } else {
        let earlier = some_of(steps.iter().map(|step| &step.old.version), 5);
        (format!("{} {}", new.name, new.version), format!(" against {earlier}"))
    };
    if change.event.is_at_head(old) && change.event.old.iter().any(|known| known.version == new.version) {
        let help = format!("{} is published, so number the new version above {}", new.version, change.newest);
        let violation = Violation::counting(event, Level::Major, rest, help).at(old.version_at());
        return Some(violation.caused_by(step, changes).on(old).about(subject(old)));
    }
    let next = change.newest.next_major();
    let mut help = how_to_publish(change, step, &next);
    if changes.iter().any(|change| change.kind == ChangeKind::EnumValueAdded) {
        help += "\nif your consumers tolerate unknown values, set `enum-value-added = \"minor\"` under `[levels]` in evcompat.toml";
    }
    for advice in changes.iter().filter_map(|change| departures::advice(context, old, change)).take(MOST_ADVICE) {
        help += &format!("\n{advice}");
    }
    let breaks = changes.iter().fold(Sides::NONE, |sides, change| sides | change.breaks);
    let mut violation = Violation::counting(event, Level::Major, rest, help);
    violation.impact = impact(&change.readers.named(change.old_majors, old), &old.version, breaks);
    if let Some(declared) = all_spared(change, step) {
        violation.impact = Some(violation.impact.map_or(declared.clone(), |listed| format!("{listed}; {declared}")));
    }
    if new.version == *change.newest {
        let keep_old = !next.is_initial();
        violation.repair = Some(Repair { old: Arc::clone(old), new: Arc::clone(new), version: next, keep_old });
    }
    Some(violation.caused_by(step, changes).on(new).about(subject(new)))
}

fn refused<'s>(context: &Context<'_>, step: &'s Step) -> impl Iterator<Item = &'s Change> {
    step.changes_at(Level::Major).filter(|change| !departures::may_have_had_notice(context, step, change))
}

/// Each once, though several earlier versions may have it.
fn breaking_changes(context: &Context<'_>, steps: &[&Step]) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut listed = FxHashSet::default();
    for step in steps {
        let fresh = refused(context, step).filter(|change| !listed.contains(&(change.kind, &change.path)));
        changes.extend(fresh.cloned());
        listed.extend(refused(context, step).map(|change| (change.kind, &change.path)));
    }
    changes
}

fn how_to_publish(change: &VersionChange<'_>, step: &Step, next: &Version) -> String {
    let VersionChange { context, event, newest, .. } = change;
    if step.old.version.is_initial() && newest.is_initial() {
        return phrase(step.new.format.set_version, next, context.today);
    }
    let old = step.old.version.spoken();
    if event.old.iter().all(|known| !known.version.same_major(newest)) {
        return format!("keep {old} as it was and make the change in {}, which is not published yet", newest.spoken());
    }
    let (type_name, _) = Version::split_suffix(step.new.type_name().unwrap_or_default());
    let how = match step.new.authority {
        // A literal has no name but its topic.
        Authority::Code if step.new.is_literal() => "send a second literal under that name".to_owned(),
        _ => phrase(step.new.format.add_major, next, context.today).replace("{type}", type_name),
    };
    format!("keep {old} as it was and publish {} beside it: {how}", next_name(&step.new, next))
}

/// The name that the next major goes by, if a name or topic carries the version.
fn next_name(contract: &Contract, next: &Version) -> String {
    let declared =
        if contract.identity.naming == Naming::Declared { Some(&contract.identity.written_name) } else { None };
    for name in declared.into_iter().chain(contract.routing.topic_names()) {
        let renamed = contract.version.replace_in(name, next);
        if renamed != *name {
            return renamed;
        }
    }
    next.spoken()
}

pub static MINOR_BUMP_REQUIRED: Rule = Rule {
    id: "minor-bump-required",
    what: "A version with a minor number has a compatible change and keeps that number.",
    why: "The minor tells a consumer which fields it can expect.",
    example: "  version: \"1.0\"\n  payload:\n+   country: string",
    fix: "Raise the minor: 1.0 to 1.1.",
    superseded_by: Superseded::By(&MAJOR_BUMP_REQUIRED),
    checks: &[Checker::Version(minor_bump)],
    ..Rule::ERROR
};

fn minor_bump(change: &VersionChange<'_>) -> Option<Violation> {
    let step @ Step { old, new, .. } = understated(change, Level::Minor).next()?;
    let at_base = change.event.old.iter().map(|contract| &contract.version);
    let next = at_base.filter(|version| version.same_major(&old.version)).fold(&old.version, Ord::max).next_minor();
    let changes: Vec<Change> = step.changes_at(Level::Minor).cloned().collect();
    let rest = if old.version == new.version {
        format!(" but is still {}", new.version.spoken())
    } else {
        format!(", and {} to {} is only a patch", old.version, new.version)
    };
    let help = phrase(new.format.set_version, &next, change.context.today);
    let mut violation = Violation::counting(new.name.clone(), Level::Minor, rest, help);
    violation.repair = Some(Repair { old: Arc::clone(old), new: Arc::clone(new), version: next, keep_old: false });
    Some(violation.caused_by(step, changes).at(new.version_at()).on(new).about(subject(new)))
}

pub static VERSION_SKIPPED: Rule = Rule {
    id: "version-skipped",
    what: "A new major skips a number, or does not start at `.0`.",
    why: "It is usually a typing mistake.",
    example: "  package shop.v1;\n+ package shop.v3;",
    fix: "Use the next major.",
    checks: &[Checker::Version(skipped)],
    ..Rule::WARNING
};

fn skipped(change: &VersionChange<'_>) -> Option<Violation> {
    let step = change.steps.first()?;
    let (old, new) = (&step.old.version, &step.new.version);
    let borrowed = step.new.identity.document.is_some() && step.changes.is_empty();
    if !step.is_new_major() || borrowed || new.major() <= old.major() + 1 && new.minor() == 0 {
        return None;
    }
    let expected = if old.is_initial() { "1.0".to_owned() } else { old.next_major().to_string() };
    let message = format!("{} goes from {old} to {new}", step.new.name);
    let violation = Violation::new(message, format!("the next major is {expected}"));
    Some(violation.at(step.new.version_at()).on(&step.new).about(new))
}

/// The steps that have a change of this level, and a number that does not say so.
fn understated<'a>(change: &VersionChange<'a>, level: Level) -> impl Iterator<Item = &'a Step> + use<'a> {
    change.steps.iter().filter(move |step| {
        let (old, new) = (&step.old.version, &step.new.version);
        step.changes_at(level).next().is_some() && new >= old && !allows(old, new, level)
    })
}

/// Whether `new` may differ from `old` by this much.
fn allows(old: &Version, new: &Version, level: Level) -> bool {
    match (level, old.scheme) {
        _ if !new.same_major(old) => true,
        (Level::Major, _) => old.is_initial() && new.minor() > old.minor(),
        (Level::Patch, _) | (_, Scheme::Major) => true,
        _ if old.is_prerelease() => true,
        (_, Scheme::Dotted) if !old.is_initial() => new.minor() > old.minor(),
        _ => new > old,
    }
}

fn subject(contract: &Contract) -> String {
    format!("{} {}", contract.version, contract.path())
}

pub static VERSION_MISMATCH: Rule = Rule {
    id: "version-mismatch",
    what: "The declared version and the `.vN` of the name or topic disagree.",
    why: "Events of one major would arrive where consumers expect another.",
    example: "  | Topic | orders.created.v1 |\n- | Version | 1 |\n+ | Version | 2 |",
    fix: "Make them agree.",
    checks: &[Checker::VersionStandard(mismatch)],
    ..Rule::ERROR
};

fn mismatch(&PublishedVersion { contract, .. }: &PublishedVersion<'_, '_>) -> Vec<Violation> {
    // A document's version says nothing of one message's channel.
    if contract.identity.document.is_some() {
        return Vec::new();
    }
    let (name, version, major) = (&contract.name, &contract.version, contract.version.major());
    let Some(other) = contract.versioning.marks.iter().find(|mark| mark.value.major() != major) else {
        return Vec::new();
    };
    let message = format!("{name} declares the version {version}, and its name or topic says {}", other.value);
    let help = format!("write v{major} here, or correct the version at {}", contract.version_at());
    vec![Violation::new(message, help).at(&other.at).about(format!("{major} {}", other.value.major()))]
}
