//! What a contract says around its payload: a status that loosens the check, partitions, and likely mistakes.

use super::evidence::{PublishedVersion, VersionChange};
use super::{Checker, Rule, Superseded, Violation};
use crate::config::Drafts;
use crate::contract::Contract;
use crate::events::Step;
use crate::model::{Located, Version};
use crate::words::{did_you_mean, fold};

pub static PUBLISHED_TO_DRAFT: Rule = Rule {
    id: "published-to-draft",
    what: "Under `drafts = \"warn\"`, a published version becomes a draft.",
    why: "The next change could then break it with only a warning, though it has consumers.",
    example: "- status: active\n+ status: draft",
    fix: "Keep it published, and add the draft beside it under the next version.",
    superseded_by: Superseded::AnyError,
    checks: &[Checker::Version(to_draft)],
    ..Rule::ERROR
};

fn to_draft(change: &VersionChange<'_>) -> Option<Violation> {
    let Step { old, new, .. } = change.steps.first()?;
    let is_stable = |contract: &Contract| contract.is_published() && !contract.is_draft();
    let stable_remains = change.event.new.iter().any(|kept| is_stable(kept) && kept.version.same_major(&old.version));
    let becomes_draft = is_stable(old) && new.is_published() && new.version.same_major(&old.version) && !stable_remains;
    if !becomes_draft || change.context.policy(Some(old)).drafts != Drafts::Warn {
        return None;
    }
    let message = format!("{} {} is published, and becomes a draft", new.name, old.version);
    let help = "keep it published, and add the draft beside it under the next version";
    Some(Violation::new(message, help).on(new).about(&old.version))
}

pub static PARTITIONS_CHANGED: Rule = Rule {
    id: "partitions-changed",
    what: "A topic with a key gets another number of partitions.",
    why: "Keys move to other partitions, so two events of one key can be read out of order.",
    example: "  key: order_id\n- partitions: 3\n+ partitions: 12",
    fix: "Let consumers catch up before the topic is resized, or publish to a new topic.",
    checks: &[Checker::Version(partitions)],
    ..Rule::WARNING
};

fn partitions(change: &VersionChange<'_>) -> Option<Violation> {
    let Step { old, new, .. } = change.steps.first()?;
    let (before, after) = (old.routing.partitions.as_ref()?, new.routing.partitions.as_ref()?);
    let is_keyed = new.routing.key.is_some() || new.schemas.key.is_some();
    if before.value == after.value || !is_keyed || !old.version.same_major(&new.version) {
        return None;
    }
    let message =
        format!("{} goes from {} to {} partitions, which moves its keys", new.name, before.value, after.value);
    let help = "let consumers catch up before the topic is resized, or publish to a new topic";
    Some(Violation::new(message, help).at(&after.at).on(new).about(&new.version))
}

pub static SUSPECT_METADATA: Rule = Rule {
    id: "suspect-metadata",
    what: "A status, a type's name or a successor is a near miss of a known one, a key names no field, or a field's sunset is no date.",
    why: "An unknown status counts as active and an unknown type is compared by name only, so the slip hides changes.",
    example: "- status: active\n+ status: retierd",
    fix: "Correct the word.",
    checks: &[Checker::VersionStandard(suspect)],
    ..Rule::WARNING
};

fn suspect(published: &PublishedVersion<'_, '_>) -> Vec<Violation> {
    let contract = published.contract;
    let violation = |Located { value, at }: Located<String>| {
        Violation::new(format!("{} {value}", contract.name), "correct it, if it is a slip").at(&at).about(value)
    };
    let of_names = unknown_key(published).into_iter().chain(misspelt_successors(published));
    contract.notes.suspicions.iter().cloned().chain(of_names).chain(unread_sunsets(published)).map(violation).collect()
}

/// A successor may be in another repository, so only a name that is one letter off an event here is a slip.
fn misspelt_successors(published: &PublishedVersion<'_, '_>) -> impl Iterator<Item = Located<String>> {
    let stem = |name: &str| fold(&Version::split_name(name).0).replace(|c: char| c.is_ascii_digit(), "");
    let inventory = published.side.inventory;
    published.contract.lifecycle.replaced_by.iter().filter_map(move |successor| {
        let typed = stem(&successor.value);
        let stems = inventory.event_names().map(|name| (stem(name), name));
        let alike = stems.filter(|(known, _)| known.len().abs_diff(typed.len()) <= 2);
        let (distance, meant) = alike.map(|(known, name)| (strsim::osa_distance(&typed, &known), name)).min()?;
        let hint = format!("is replaced by `{}`, which is no event here; did you mean `{meant}`?", successor.value);
        (distance == 1).then(|| successor.at.with(hint))
    })
}

fn unread_sunsets(published: &PublishedVersion<'_, '_>) -> impl Iterator<Item = Located<String>> {
    let fields = published.contract.retiring_fields(&published.side.inventory.types);
    fields.into_iter().filter_map(|field| {
        let problem = field.retirement?.unread_sunset?;
        Some(problem.at.with(format!("has a sunset on `{}` that does not count: {}", field.name, problem.message)))
    })
}

/// A key may be a header, or in the envelope. An informal contract need not list every field.
fn unknown_key(published: &PublishedVersion<'_, '_>) -> Option<Located<String>> {
    let (contract, side) = (published.contract, published.side);
    let key = contract.routing.key.as_ref()?;
    let parts: Vec<&str> = key.value.split([',', ' ', '.']).filter(|part| !part.is_empty()).collect();
    let is_own_field =
        |part: &&str| contract.schemas.payload.is_some_and(|payload| side.inventory.types.has_field(payload, part));
    let says_none = ["none", "null", "random", "roundrobin"].contains(&fold(&key.value).as_str());
    if contract.is_informal() || says_none || parts.iter().any(is_own_field) {
        return None;
    }
    let fields = side.all_fields(contract);
    let in_envelope = published.context.config.envelope.iter().flat_map(|envelope| &envelope.fields);
    let mut known =
        fields.iter().flat_map(|field| [&field.name, &field.path]).chain(in_envelope).map(|name| fold(name));
    if fields.is_empty() || known.any(|name| name == fold(&key.value) || parts.iter().any(|part| fold(part) == name)) {
        return None;
    }
    let hint = did_you_mean(&key.value, fields.iter().map(|field| field.name.as_str()));
    Some(key.at.with(format!("has the key `{}`, which names no field{hint}", key.value)))
}
