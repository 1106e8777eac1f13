//! Who would miss a field, and what it takes to remove it.

use std::sync::Arc;

use indexmap::IndexSet;

use super::fields::{self, Part, Row};
use super::lookup::Found;
use crate::config::Drafts;
use crate::consumers::{Party, Roster, current_of_major};
use crate::contract::Contract;
use crate::events::Major;
use crate::model::{Change, ChangeKind, FieldPath, Level, Location, Sides};
use crate::rules::{Context, RemovalBlocker};
use crate::schema::outline::{Outliner, Presence, Shape};
use crate::schema::{Encoding, Semantics, TypeRef};
use crate::words::some_of;

const MOST_NAMED: usize = 20;

/// A version that has the field. Besides the one that was asked about, any may that shares the field's type.
pub struct FieldUse {
    pub contract: Arc<Contract>,
    pub path: String,
    pub readers: Vec<Party>,
    /// The consumers that do not say which fields they read.
    pub possible_readers: Vec<Party>,
}

pub struct Removal {
    /// The version that was asked about comes first.
    pub uses: Vec<FieldUse>,
    /// Of a removal today.
    pub level: Level,
    pub steps: Vec<String>,
}

impl Removal {
    pub fn of(found: &Found<'_>, field: &Row, roster: &Roster<'_>, context: &Context<'_>) -> Self {
        let uses = uses(found, field, roster);
        let (level, mut steps) = by_policy(found, field, context);
        let names = |parties: fn(&FieldUse) -> &Vec<Party>| {
            let all = uses.iter().flat_map(parties).map(|party| party.service.as_str());
            some_of(IndexSet::<&str>::from_iter(all), MOST_NAMED)
        };
        let (readers, possible) = (names(|own| &own.readers), names(|own| &own.possible_readers));
        if !readers.is_empty() {
            steps.push(format!("{readers} must stop reading it before it goes from this major."));
        }
        if !possible.is_empty() {
            steps.push(format!("Ask {possible}: nothing says which fields they read."));
        }
        if uses.len() > 1 {
            steps.push("Its type is shared, so it goes from each of these versions at once.".to_owned());
        }
        Self { uses, level, steps }
    }
}

fn uses(found: &Found<'_>, field: &Row, roster: &Roster<'_>) -> Vec<FieldUse> {
    let inventory = &found.repository.snapshot.inventory;
    let mut shapes = Vec::new();
    let mut outliner = Outliner::new(&inventory.types, &mut shapes);
    let others = inventory.events();
    let mut outlined = vec![(&found.versions, &found.shown, fields::parts(&found.shown, &mut outliner))];
    for versions in others.values() {
        let majors = Major::published(versions);
        for contract in majors.iter().filter_map(|major| current_of_major(versions, major.version)) {
            if contract.is_published() && !Arc::ptr_eq(contract, &found.shown) {
                outlined.push((versions, contract, fields::parts(contract, &mut outliner)));
            }
        }
    }
    let uses = outlined.into_iter().filter_map(|(versions, contract, parts)| {
        let path = path_to(&parts, &shapes, "", field)?;
        let path = if Arc::ptr_eq(contract, &found.shown) { field.path.clone() } else { path };
        let parties = roster.parties(found.repository.peer, versions);
        let on_major = parties.declared.iter().filter(|party| party.is_on(&contract.version));
        let readers =
            on_major.filter(|party| party.fields.include(|read| path_to(&parts, &shapes, read, field).is_some()));
        Some(FieldUse {
            contract: Arc::clone(contract),
            path,
            readers: readers.cloned().collect(),
            possible_readers: parties.silent_on(&contract.version).cloned().collect(),
        })
    });
    uses.collect()
}

/// By which path one who reads `read` depends on the field's definition, if they do.
fn path_to(parts: &[Part], shapes: &[Shape], read: &str, field: &Row) -> Option<String> {
    fields::reached(parts, shapes, &FieldPath::new(read), |other| other.is_same_field(&field.member))
}

/// The level of the removal, and what the configuration asks for it.
fn by_policy(found: &Found<'_>, field: &Row, context: &Context<'_>) -> (Level, Vec<String>) {
    let contract = &*found.shown;
    let policy = context.policy(Some(contract));
    let is_optional = field.member.presence == Presence::Optional;
    let encoding = contract.schemas.payload.map(TypeRef::encoding);
    let reserve = (encoding == Some(Encoding::Protobuf)).then(|| "Reserve its number as you remove it.".to_owned());

    let removal = Change::new(ChangeKind::FieldRemoved, &contract.at, "was removed");
    let removal = match policy.semantics {
        // An open schema then lets new events have any value there, and a closed one rejects stored events.
        Semantics::Wire if encoding == Some(Encoding::Json) => removal.breaking(policy.guarded),
        Semantics::Wire if is_optional => removal.breaking(Sides::NONE),
        _ => removal,
    };
    let level = policy.level(&removal);
    if level < Level::Major {
        let step = format!("Under this configuration, removing it is a {} change.", level.name());
        return (level, [step].into_iter().chain(reserve).collect());
    }
    if contract.is_draft() && policy.drafts != Drafts::Check {
        let step =
            format!("Removing it is a major change, which is only a warning while {} is a draft.", contract.version);
        return (level, vec![step]);
    }
    let retiring = contract.retiring_fields(&found.repository.snapshot.inventory.types);
    let is_it = |at: &Location| field.member.at.as_ref().is_some_and(|own| own.key() == at.key());
    let retirement = retiring.iter().find(|own| own.name == field.member.name && is_it(&own.at));
    let retirement = retirement.and_then(|own| own.retirement.as_ref());
    let Some(blocker) = context.why_field_stays(contract, &field.path, retirement, Some(!is_optional)) else {
        let step = "Its sunset has come, so removing it is a minor change.".to_owned();
        return (Level::Minor, [step].into_iter().chain(reserve).collect());
    };
    let (next, days) = (contract.version.next_major().spoken(), policy.notice_days);
    let is_in_doubt =
        policy.semantics == Semantics::Wire && encoding == Some(Encoding::Json) && policy.guarded != Sides::BOTH;
    let verdict = if is_in_doubt { "may be a major change, as `evcompat diff` will tell" } else { "is a major change" };
    let old = contract.version.spoken();
    let major = format!("Removing it {verdict}: publish {next} without it, and keep {old} for at least {days} days.");
    let otherwise = match blocker {
        RemovalBlocker::NoSunset => format!(
            "Or deprecate it with a sunset on or after {}{}. From that day on, removing it is a minor change.",
            context.earliest_sunset(contract),
            if policy.field_sunsets { "" } else { ", and set `field-sunsets = true` in evcompat.toml" }
        ),
        other => format!("It {other}."),
    };
    (level, vec![major, otherwise])
}
