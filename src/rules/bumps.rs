//! Whether a version's number says as much as its changes do.

use std::sync::Arc;

use super::{Rules, how_to_exclude, phrase};
use crate::contract::Contract;
use crate::events::{Lineage, Step};
use crate::model::{Change, ChangeKind, Level, Rule, Scheme, Side, Sides, Version};
use crate::rules::{Finding, Repair};
use crate::words::some_of;

/// Whether `new` may differ from `old` by this much.
fn allows(old: &Version, new: &Version, level: Level) -> bool {
    match (level, old.scheme) {
        _ if !new.same_major(old) => true,
        (Level::Major, _) => old.is_initial() && new.minor() > old.minor(),
        (Level::Patch, _) | (_, Scheme::Major) => true,
        (_, Scheme::Dotted) if !old.is_initial() && !old.is_prerelease() => new.minor() > old.minor(),
        _ => new > old,
    }
}

/// Who reads the old version, and whether stored events are lost to new code.
pub fn impact(old: &Contract, version: &Version, breaks: Sides) -> Option<String> {
    let version = version.spoken();
    let readers = match old.consumers.len() {
        0 => format!("consumers of {version}"),
        1 => format!("{} (it reads {version})", old.consumers[0]),
        _ => format!("{} (they read {version})", some_of(&old.consumers, 20)),
    };
    let parts =
        breaks.each().map(|side| if side == Side::Consumers { readers.as_str() } else { "replay of stored events" });
    Some(parts.collect::<Vec<_>>().join(", and ")).filter(|text| !text.is_empty())
}

/// The name that the next major goes by, if a name or topic carries the version.
fn next_name(contract: &Contract, next: &Version) -> String {
    let names = [&contract.written_name].into_iter().filter(|_| contract.naming == crate::contract::Naming::Declared);
    let mut names = names.chain(contract.topics.iter().map(|topic| &topic.value));
    let renamed =
        names.find_map(|name| Some(contract.version.replace_in(name, next)).filter(|renamed| renamed != name));
    renamed.unwrap_or_else(|| next.spoken())
}

impl Rules<'_> {
    pub(super) fn bumps(&self, event: &Lineage, findings: &mut Vec<Finding>) {
        let Some(newest) = event.old.iter().chain(&event.new).map(|contract| &contract.version).max() else { return };
        for steps in event.steps.chunk_by(|a, b| Arc::ptr_eq(&a.new, &b.new)) {
            let too_small = |level| {
                let rising = steps.iter().filter(|step| step.new.version >= step.old.version);
                let offending = rising.filter(|step| !allows(&step.old.version, &step.new.version, level));
                offending.filter(|step| step.changes_at(level).next().is_some()).collect::<Vec<_>>()
            };
            let major = Some(too_small(Level::Major))
                .filter(|steps| !steps.is_empty())
                .map(|steps| self.major_bump(&steps, newest, event));
            let minor = too_small(Level::Minor).first().map(|step| self.minor_bump(step, event));
            let found = major.into_iter().chain(minor).chain(skipped(&steps[0]));
            findings.extend(found.filter_map(|finding| self.settle(finding, Some(event.least_draft(&steps[0].old)))));
        }
    }

    /// `steps` end in one contract. There are several under `transitive`.
    fn major_bump(&self, steps: &[&Step], newest: &Version, event: &Lineage) -> Finding {
        let Step { old, new, .. } = steps[0];
        let mut changes: Vec<Change> = Vec::new();
        for step in steps {
            let fresh: Vec<_> = step
                .changes_at(Level::Major)
                .filter(|c| changes.iter().all(|k| (k.kind, &k.path) != (c.kind, &c.path)))
                .collect();
            changes.extend(fresh.into_iter().cloned());
        }
        let what = Finding::counted(changes.len(), "breaking");
        let message = match old.version == new.version {
            true => format!("{} has {what} but is still {}", new.name, new.version.spoken()),
            false => format!(
                "{} {} has {what} against {}",
                new.name,
                new.version,
                some_of(steps.iter().map(|step| &step.old.version), 5)
            ),
        };
        let next = newest.next_major();
        let mut help = match old.version.is_initial() && newest.is_initial() {
            true => phrase(new.syntax.set_version, &next, self.today),
            false if event.old.iter().all(|known| !known.version.same_major(newest)) => {
                format!(
                    "keep {} as it was and make the change in {}, which is not published yet",
                    old.version.spoken(),
                    newest.spoken()
                )
            }
            false => {
                let how = phrase(new.syntax.add_major, &next, self.today);
                format!(
                    "keep {} as it was and publish {} beside it: {how}",
                    old.version.spoken(),
                    next_name(new, &next)
                )
            }
        };
        if changes.iter().any(|change| change.kind == ChangeKind::EnumValueAdded) {
            help += "\nif your consumers tolerate unknown values, set `enum-value-added = \"minor\"` under `[levels]` in evcompat.toml";
        }
        let breaks = changes.iter().fold(Sides::NONE, |sides, change| sides | change.breaks);
        let repair = Repair { old: Arc::clone(old), new: Arc::clone(new), keep_old: !next.is_initial(), version: next };
        Finding {
            impact: impact(old, &old.version, breaks),
            repair: (new.version == *newest).then_some(repair),
            changes,
            compared: Some((Arc::clone(old), Arc::clone(new))),
            ..Finding::new(Rule::MajorBumpRequired, message, help + &how_to_exclude(new)).on(new).about(subject(new))
        }
    }

    fn minor_bump(&self, step: &Step, event: &Lineage) -> Finding {
        let Step { old, new, .. } = step;
        let in_major =
            event.old.iter().map(|contract| &contract.version).filter(|version| version.same_major(&old.version));
        let next = in_major.chain([&old.version]).max().unwrap_or(&old.version).next_minor();
        let changes: Vec<Change> = step.changes_at(Level::Minor).cloned().collect();
        let what = Finding::counted(changes.len(), "compatible");
        let message = match old.version == new.version {
            true => format!("{} has {what} but is still {}", new.name, new.version.spoken()),
            false => format!("{} has {what}, and {} to {} is only a patch", new.name, old.version, new.version),
        };
        let help = phrase(new.syntax.set_version, &next, self.today) + &how_to_exclude(new);
        Finding {
            repair: Some(Repair { old: Arc::clone(old), new: Arc::clone(new), version: next, keep_old: false }),
            changes,
            compared: Some((Arc::clone(old), Arc::clone(new))),
            ..Finding::new(Rule::MinorBumpRequired, message, help).at(new.version_at()).on(new).about(subject(new))
        }
    }
}

fn subject(contract: &Contract) -> String {
    format!("{} {}", contract.version, contract.path())
}

fn skipped(step: &Step) -> Option<Finding> {
    let (old, new) = (&step.old.version, &step.new.version);
    let borrowed = step.new.document.is_some() && step.changes.is_empty();
    (step.is_new_major() && !borrowed && (new.major() > old.major() + 1 || new.minor() > 0)).then(|| {
        let expected = if old.is_initial() { "1.0".to_owned() } else { old.next_major().to_string() };
        let message = format!("{} goes from {old} to {new}", step.new.name);
        Finding::new(Rule::VersionSkipped, message, format!("the next major is {expected}"))
            .at(step.new.version_at())
            .on(&step.new)
            .about(new)
    })
}

/// A break covers the additions beside it, unless it is waived.
pub fn drop_covered(findings: &mut Vec<Finding>) {
    let blocking =
        findings.iter().filter(|f| f.rule == Rule::MajorBumpRequired && f.severity != crate::model::Severity::Waived);
    let blocking: rustc_hash::FxHashMap<_, _> =
        blocking.map(|finding| ((finding.identity().1, finding.subject.clone()), finding.severity)).collect();
    findings.retain(|finding| {
        let covering = || blocking.get(&(finding.identity().1, finding.subject.clone()));
        finding.rule != Rule::MinorBumpRequired || covering().is_none_or(|severity| *severity > finding.severity)
    });
}
