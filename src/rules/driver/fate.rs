//! What becomes of each major that base publishes: it may stay, expire, be replaced or be dropped.

use jiff::civil::Date;

use crate::events::{Lineage, Major};
use crate::model::{Level, Located};
use crate::rules::evidence::Fate;

pub fn of_each<'a>(event: &Lineage, before: &[Major<'a>], after: &'a [Major<'a>], today: Date) -> Vec<Fate<'a>> {
    let added: Vec<&Major<'_>> = after.iter().filter(|major| Major::find(before, major.version).is_none()).collect();
    let fate = |major: &Major<'_>| {
        if let Some(now) = Major::find(after, major.version) {
            return Fate::Stays(now);
        }
        let successor = added.iter().copied().find(|next| next.version > major.version && !next.only_declared);
        if event.old_stays || successor.is_some_and(|next| needs_no_overlap(event, major, next)) {
            return Fate::Excused;
        }
        let was_newest = before.last().is_some_and(|newest| newest.version == major.version);
        match (successor, added.last()) {
            (None, Some(lower)) if was_newest => Fate::Lowered(lower),
            _ if has_expired(event, major, today) => Fate::Expired,
            (Some(next), _) => Fate::Replaced(next),
            (None, _) => Fate::Dropped,
        }
    };
    before.iter().map(fate).collect()
}

/// Below 1.0 nothing is published side by side, and a document's new major leaves its unbroken messages as they are.
fn needs_no_overlap(event: &Lineage, major: &Major<'_>, next: &Major<'_>) -> bool {
    let unbroken = || event.steps.iter().all(|step| step.changes_at(Level::Major).next().is_none());
    major.version.is_initial() || next.contract.identity.document.is_some() && !major.only_declared && unbroken()
}

/// Each copy that has a payload needs a sunset that has come, unless a newer contract states it for all.
fn has_expired(event: &Lineage, major: &Major<'_>, today: Date) -> bool {
    let has_come = |sunset: Option<&Located<Date>>| sunset.is_some_and(|sunset| sunset.value <= today);
    let mut declared = event.old.iter().flat_map(|contract| &contract.lifecycle.dual_publish);
    let is_declared = declared.any(|old| old.version.same_major(major.version) && old.sunset.is_some());
    let mut copies = event.old.iter().filter(|copy| copy.version == *major.version && copy.is_published());
    has_come(major.sunset)
        && (is_declared
            || copies.all(|copy| copy.schemas.payload.is_none() || has_come(copy.lifecycle.sunset.as_ref())))
}
