//! What a change does to those who read the event.

use indexmap::IndexSet;

use super::evidence::{EventChange, VersionChange};
use super::{Checker, Rule, Timing, Violation};
use crate::consumers::{DeclaredConsumer, Listings};
use crate::contract::Contract;
use crate::events::Step;
use crate::model::{Change, ChangeKind, Explanation, Level, Severity, Side};
use crate::words::{fold, some_of};

const MOST_NAMED: usize = 40;

pub static CONSUMER_BROKEN: Rule = Rule {
    explanation: Explanation {
        id: "consumer-broken",
        what: "A major changes in place, and breaks a field that a declared consumer reads.",
        why: "The consumer's own repository says that it reads the field, so a waiver of the bump does not cover this.",
        example: "  fields = [\"amount\"]  # in a consumer's evcompat.toml\n- amount: number\n+ amount: string",
        fix: "Make the change in the next major, or wait until the consumer no longer declares the field.",
    },
    default: Some(Severity::Error),
    timing: Timing::EachChange,
    names_the_hurt: true,
    checks: &[Checker::Version(broken)],
    ..Rule::USUAL
};

fn broken(change: &VersionChange<'_>) -> Option<Violation> {
    let step = change.steps.first().filter(|step| is_in_place(change, step))?;
    let readers = readers_of(change, step);
    let is_felt = |edit: &&Change| readers.iter().any(|reader| breaks(edit, reader));
    let changes: Vec<Change> = step.changes.iter().filter(is_felt).cloned().collect();
    if changes.is_empty() {
        return None;
    }
    let hurt = readers.iter().filter(|reader| changes.iter().any(|edit| breaks(edit, reader)));
    let names: IndexSet<&str> = hurt.map(|reader| reader.service.as_str()).collect();
    let (names, version) = (some_of(names, 5), step.old.version.spoken());
    let message = format!("{} {version} changes in a way that breaks {names}", step.new.name);
    let help =
        format!("keep {version} as it was for {names}, or first have them declare that they no longer read this");
    let violation = Violation { impact: who_reads(&readers, &changes), ..Violation::new(message, help) };
    Some(violation.at(&changes[0].at).caused_by(step, changes).on(&step.new).about(format!(
        "{} {}",
        step.new.version,
        step.new.path()
    )))
}

/// Whether those who read the old version get the new one instead. Below 1.0, any version may replace any other.
fn is_in_place(change: &VersionChange<'_>, Step { old, new, .. }: &Step) -> bool {
    if !old.version.is_initial() {
        return old.version.same_major(&new.version);
    }
    old.version == new.version
        || !change.event.new.iter().any(|kept| kept.version == old.version && kept.is_published())
}

fn readers_of<'a>(change: &VersionChange<'a>, step: &Step) -> Vec<&'a DeclaredConsumer> {
    if step.changes.iter().all(|edit| edit.kind.is_patch()) {
        return Vec::new();
    }
    change.readers.of(None, change.old_majors, &step.old.version)
}

fn breaks(change: &Change, reader: &DeclaredConsumer) -> bool {
    let is_break = match change.kind {
        // `[levels]` lowers this kind for teams whose consumers tolerate unknown values.
        ChangeKind::EnumValueAdded if change.level < Level::Major => false,
        // A decoder may cope without the field, but not a consumer that asks for it by name.
        ChangeKind::FieldRemoved if reader.fields.is_some() => true,
        _ => change.breaks.has(Side::Consumers),
    };
    is_break && reader.is_reached_by(change)
}

/// For the finding on the bump, and whoever weighs a waiver of it: the declared consumers, if none of them is hurt.
pub fn all_spared(change: &VersionChange<'_>, step: &Step) -> Option<String> {
    let readers = readers_of(change, step);
    let is_hurt = |reader: &&DeclaredConsumer| step.changes.iter().any(|edit| breaks(edit, reader));
    if readers.iter().any(is_hurt) { None } else { who_reads(&readers, &[]) }
}

/// Who reads what the changes break and, apart from them, who reads only the rest of the event.
fn who_reads(readers: &[&DeclaredConsumer], changes: &[Change]) -> Option<String> {
    let (mut hurt, mut spared) = (Vec::new(), Vec::new());
    for reader in readers {
        let felt = changes.iter().filter(|change| breaks(change, reader));
        let fields: IndexSet<String> = felt
            .map(|change| match reader.path_to(change) {
                "" => "the event".to_owned(),
                path => format!("`{path}`"),
            })
            .collect();
        if fields.is_empty() {
            spared.push(reader)
        } else {
            hurt.push(format!("{reader} reads {}", some_of(fields, 3)))
        }
    }
    let mut parts = Vec::new();
    if !hurt.is_empty() {
        parts.push(some_of(hurt, MOST_NAMED));
    }
    if !spared.is_empty() {
        let verb = if spared.len() == 1 { "reads" } else { "read" };
        parts.push(format!("{} {verb} the event, but nothing that breaks", some_of(spared, MOST_NAMED)));
    }
    if parts.is_empty() { None } else { Some(parts.join("; ")) }
}

pub static CONSUMER_DROPPED: Rule = Rule {
    explanation: Explanation {
        id: "consumer-dropped",
        what: "A name leaves `consumers`, and is on no other version of the event.",
        why: "The list decides when a version may go, and the publisher alone edits it.",
        example: "- consumers: [ledger, reports]\n+ consumers: [ledger]",
        fix: "Have that consumer's team confirm that it no longer reads the event.",
    },
    default: Some(Severity::Warning),
    checks: &[Checker::Event(dropped)],
    ..Rule::USUAL
};

/// A version that goes with its consumers is for the rules on removals to judge.
fn dropped(change: &EventChange<'_, '_>) -> Vec<Violation> {
    let listed = Listings(&change.event.new).anywhere();
    let is_listed = |name: &str| listed.contains(&fold(name));
    let mut violations = Vec::new();
    for Step { old, new, .. } in change.event.steps.iter().filter(|step| can_drop(&step.old, &step.new)) {
        let gone: IndexSet<&String> = old.parties.consumers.iter().filter(|name| !is_listed(name)).collect();
        let names = some_of(&gone, MOST_NAMED);
        if gone.is_empty() || violations.iter().any(|known: &Violation| known.subject == names) {
            continue;
        }
        let message = format!("{} no longer lists {names} among its consumers", new.name);
        let help = format!("have {names} confirm that they no longer read it");
        violations.push(Violation::new(message, help).on(new).about(names));
    }
    violations
}

fn can_drop(old: &Contract, new: &Contract) -> bool {
    old.is_published()
        && new.is_published()
        && old.version.same_major(&new.version)
        && old.parties.consumers != new.parties.consumers
}
