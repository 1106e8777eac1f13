//! Decides whether a field's sunset lets it go as a minor change.

use std::fmt::{self, Display};

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::{Context, Occasion};
use crate::contract::Contract;
use crate::events::Step;
use crate::model::{Change, ChangeKind, Departure, FieldPath, Level, Retirement, Sides};

/// Why a field may not go as a minor change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RemovalBlocker {
    Required,
    Key,
    NoSunset,
    SettingOff,
    NotBefore(Date),
    Unreserved(i64),
}

/// As a predicate of the field.
impl Display for RemovalBlocker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Required => f.write_str("is not optional, so no sunset lets it go"),
            Self::Key => f.write_str("is the event's key, so no sunset lets it go"),
            Self::NoSunset => f.write_str("needs a sunset, merged first, to go as a minor change"),
            Self::SettingOff => {
                f.write_str("can go after its sunset only with `field-sunsets = true` in evcompat.toml")
            }
            Self::NotBefore(date) => write!(f, "can go on or after its sunset, {date}"),
            Self::Unreserved(number) => write!(f, "can go as a minor change with `reserved {number};`"),
        }
    }
}

impl Context<'_> {
    /// Why a field of the contract may not go today, if anything hinders it. It takes what
    /// `Contract::retiring_fields` says of the field.
    pub fn why_field_stays(
        &self,
        contract: &Contract,
        path: &str,
        retirement: Option<&Retirement>,
        required: Option<bool>,
    ) -> Option<RemovalBlocker> {
        let mut keys =
            contract.routing.key.iter().flat_map(|key| key.value.split([',', ' ', '+'])).filter(|key| !key.is_empty());
        let is_key = keys.any(|key| FieldPath::new(key).overlaps(path));
        match retirement.and_then(Retirement::date) {
            _ if required != Some(false) => Some(RemovalBlocker::Required),
            _ if is_key => Some(RemovalBlocker::Key),
            None => Some(RemovalBlocker::NoSunset),
            Some(_) if !self.policy(Some(contract)).field_sunsets => Some(RemovalBlocker::SettingOff),
            Some(date) if date > self.today => Some(RemovalBlocker::NotBefore(date)),
            Some(_) => None,
        }
    }

    fn hindrance(&self, old: &Contract, path: &str, departure: &Departure) -> Option<RemovalBlocker> {
        let stays = self.why_field_stays(old, path, departure.retirement.as_ref(), departure.required);
        stays.or(departure.unreserved.map(RemovalBlocker::Unreserved))
    }
}

fn departure_of(change: &Change) -> Option<&Departure> {
    if change.kind == ChangeKind::FieldRemoved { change.departure.as_deref() } else { None }
}

/// A sunset is notice to consumers. It does nothing for stored events.
fn level_after_notice(context: &Context<'_>, step: &Step, change: &Change) -> Level {
    let rest = change.clone().breaking(change.breaks & Sides::REPLAY);
    context.policy(Some(&step.old)).level_between(&rest, &step.old.version, &step.new.version)
}

/// Lowers the level of each removal that its sunset allows. What it `breaks` stays, for those who still read the field.
/// The steps end in one contract.
pub fn grant(context: &Context<'_>, steps: &mut [Step]) {
    share_latest_retirements(steps);
    for step in steps {
        let mut changes = std::mem::take(&mut step.changes);
        for change in &mut changes {
            if let Some(departure) = departure_of(change)
                && context.hindrance(&step.old, &change.path, departure).is_none()
                && let Some(date) = departure.retirement.as_ref().and_then(Retirement::date)
            {
                change.level = level_after_notice(context, step, change);
                change.detail += &format!(" after its sunset, {date}");
            }
        }
        step.changes = changes;
    }
}

/// Under `transitive`, the last version that has a field speaks for the earlier ones, which predate its sunset.
fn share_latest_retirements(steps: &mut [Step]) {
    let mut newest_first: Vec<&mut Step> = steps.iter_mut().collect();
    newest_first.sort_by(|a, b| b.old.version.cmp(&a.old.version));
    let mut latest = FxHashMap::default();
    for step in newest_first {
        for change in &mut step.changes {
            let Some(departure) = &mut change.departure else { continue };
            let (version, retirement) = latest
                .entry(change.path.clone())
                .or_insert_with(|| (step.old.version.clone(), departure.retirement.clone()));
            if *version != step.old.version {
                departure.retirement.clone_from(retirement);
            }
        }
    }
}

/// Between two releases a sunset may have been set and have come, which the check of each merge has seen to. To whoever
/// upgrades, the removal is still a major change.
pub fn may_have_had_notice(context: &Context<'_>, step: &Step, change: &Change) -> bool {
    context.occasion == Occasion::Release
        && context.policy(Some(&step.old)).field_sunsets
        && departure_of(change).is_some_and(|field| field.required == Some(false) && field.unreserved.is_none())
        && level_after_notice(context, step, change) < Level::Major
}

/// What a refused removal lacks.
pub fn advice(context: &Context<'_>, old: &Contract, change: &Change) -> Option<String> {
    let reserve = |number| format!("if you waive the removal, also write `reserved {number};` in {}", change.at.text());
    sunset_advice(context, old, change).or_else(|| change.unreserved().map(reserve))
}

/// Those who use no sunsets on fields hear nothing of them.
fn sunset_advice(context: &Context<'_>, old: &Contract, change: &Change) -> Option<String> {
    let departure = departure_of(change)?;
    let hindrance = context.hindrance(old, &change.path, departure)?;
    let is_relevant = match hindrance {
        RemovalBlocker::Required | RemovalBlocker::Key => {
            departure.retirement.as_ref().is_some_and(|said| said.sunset.is_some())
        }
        RemovalBlocker::NoSunset => context.policy(Some(old)).field_sunsets,
        _ => true,
    };
    is_relevant.then(|| format!("`{}` {hindrance}", change.path))
}
