//! What a change does to those who read the event.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::evidence::{EventChange, VersionChange};
use super::{Checker, Rule, Timing, Violation};
use crate::consumers::{DeclaredConsumer, Listings};
use crate::contract::{Bearing, Contract};
use crate::events::Step;
use crate::model::{Change, ChangeKind, Level, Side};
use crate::words::{fold, some_of};

const MOST_NAMED: usize = 40;

pub static CONSUMER_BROKEN: Rule = Rule {
    id: "consumer-broken",
    what: "A major changes in place, and breaks a field that a declared consumer reads.",
    why: "The consumer's own `[[consumes]]` entry, or its copy of the type, says that it reads the field, so a waiver of the bump does not cover this.",
    example: "  fields = [\"amount\"]  # in a consumer's evcompat.toml\n- amount: number\n+ amount: string",
    fix: "Make the change in the next major, or wait until the consumer no longer declares the field.",
    timing: Timing::EachChange,
    names_the_hurt: true,
    checks: &[Checker::Version(broken)],
    ..Rule::ERROR
};

fn broken(change: &VersionChange<'_>) -> Option<Violation> {
    let step = change.steps.first().filter(|step| is_in_place(change, step))?;
    let impacts = impacts(change, step);
    let felt: BTreeSet<usize> = impacts.iter().flat_map(|impact| &impact.breaks).map(|(index, _)| *index).collect();
    if felt.is_empty() {
        return None;
    }
    let changes: Vec<Change> = felt.into_iter().map(|index| step.changes[index].clone()).collect();
    let hurt = impacts.iter().filter(|impact| impact.is_hurt());
    let names: IndexSet<&str> = hurt.map(|impact| impact.reader.service.as_str()).collect();
    let (names, version) = (some_of(names, 5), step.old.version.spoken());
    let message = format!("{} {version} changes in a way that breaks {names}", step.new.name);
    let help =
        format!("keep {version} as it was for {names}, or first have them declare that they no longer read this");
    let rests_on_code = impacts.iter().all(|impact| !impact.is_hurt() || impact.reader.declaration.is_code());
    let violation = Violation { impact: who_reads(&impacts), rests_on_code, ..Violation::new(message, help) };
    let subject = format!("{} {}", step.new.version, step.new.path());
    Some(violation.at(&changes[0].at).caused_by(step, changes).on(&step.new).about(subject))
}

/// Whether those who read the old version get the new one instead. Below 1.0, any version may replace any other.
fn is_in_place(change: &VersionChange<'_>, Step { old, new, .. }: &Step) -> bool {
    if !old.version.is_initial() {
        return old.version.same_major(&new.version);
    }
    old.version == new.version
        || !change.event.new.iter().any(|kept| kept.version == old.version && kept.is_published())
}

/// What a step does to one who reads its old version.
struct Impact<'a> {
    reader: &'a DeclaredConsumer,
    /// The position of each change that breaks it, with the path that it reads.
    breaks: Vec<(usize, &'a str)>,
}

impl Impact<'_> {
    fn is_hurt(&self) -> bool {
        !self.breaks.is_empty()
    }
}

fn impacts<'a>(change: &VersionChange<'a>, step: &'a Step) -> Vec<Impact<'a>> {
    if step.changes.iter().all(|edit| edit.kind.is_patch()) {
        return Vec::new();
    }
    let impact = |reader: &'a DeclaredConsumer| {
        let path_to = reader.paths_to();
        let breaking = step.changes.iter().enumerate().filter(|(_, edit)| can_break(edit, &step.old, reader));
        Impact { reader, breaks: breaking.filter_map(|(index, edit)| Some((index, path_to(edit)?))).collect() }
    };
    let readers = change.readers.of(None, change.old_majors, &step.old.version).into_iter();
    readers.filter(|reader| !reader.declaration.shares_the_type()).map(impact).collect()
}

fn can_break(change: &Change, old: &Contract, reader: &DeclaredConsumer) -> bool {
    match change.kind {
        // `[levels]` lowers this kind for teams whose consumers tolerate unknown values.
        ChangeKind::EnumValueAdded if change.level < Level::Major => false,
        // A decoder may cope without the field, but not a consumer that asks for it by name.
        ChangeKind::FieldRemoved if reader.fields.is_some() => true,
        ChangeKind::TopicChanged if does_without_the_name(change, old, reader) => false,
        _ => change.breaks.has(Side::Consumers),
    }
}

/// The change is to the type's name that is sent along, and the reader's copy never had that name.
fn does_without_the_name(change: &Change, old: &Contract, reader: &DeclaredConsumer) -> bool {
    let mut names = old.routing.delivery.settings.iter().filter(|own| own.bearing == Bearing::TypeName);
    let sent = names.find(|own| change.was.as_ref().is_some_and(|was| was.key() == own.value.at.key()));
    sent.zip(reader.type_name.as_ref()).is_some_and(|(sent, own)| !own.ends_with(&sent.value.value))
}

/// For the finding on the bump, and whoever weighs a waiver of it: the declared consumers, if none of them is hurt.
pub fn all_spared(change: &VersionChange<'_>, step: &Step) -> Option<String> {
    let impacts = impacts(change, step);
    if impacts.iter().any(Impact::is_hurt) { None } else { who_reads(&impacts) }
}

/// Who reads what the changes break and, apart from them, who reads only the rest of the event.
fn who_reads(impacts: &[Impact<'_>]) -> Option<String> {
    let (mut hurt, mut spared) = (Vec::new(), Vec::new());
    for Impact { reader, breaks } in impacts {
        let fields: IndexSet<String> = breaks
            .iter()
            .map(|(_, path)| match *path {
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
    id: "consumer-dropped",
    what: "A name leaves `consumers`, and is on no other version of the event.",
    why: "The list decides when a version may go, and the publisher alone edits it.",
    example: "- consumers: [ledger, reports]\n+ consumers: [ledger]",
    fix: "Have that consumer's team confirm that it no longer reads the event.",
    checks: &[Checker::Event(dropped)],
    ..Rule::WARNING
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
