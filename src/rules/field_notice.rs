//! `sunset-too-soon` for the fields whose sunset a change sets or brings forward.

use std::sync::Arc;

use jiff::civil::Date;
use rustc_hash::FxHashSet;

use super::Violation;
use super::evidence::EventChange;
use super::wording::short_notice;
use crate::contract::Contract;
use crate::events::{Inventory, Step};
use crate::model::{Change, ChangeKind, Located, grouped};
use crate::schema::FieldInfo;

pub fn too_soon(change: &EventChange<'_, '_>) -> Vec<Violation> {
    let EventChange { event, base, head, .. } = *change;

    let (mut found, mut shown) = (Vec::new(), FxHashSet::default());
    for new in event.new.iter().filter(|new| new.is_published()) {
        let steps = event.steps.iter().filter(|step| Arc::ptr_eq(&step.new, new));
        let step = steps.max_by_key(|step| &step.old.version);
        let old = step.map(|step| &step.old);
        let governing = old.unwrap_or(new);
        if !head.context.policy(Some(governing)).field_sunsets {
            continue;
        }
        let earliest = head.context.earliest_sunset(governing);
        let side_of = |old: &Arc<Contract>| if event.is_at_head(old) { head.inventory } else { base.inventory };
        let before = step.map(|step| sunsets(side_of(&step.old), &step.old)).unwrap_or_default();
        for field in set_or_brought_forward(before, sunsets(head.inventory, new)) {
            let comes_with_its_type =
                || is_in_new_part(step, &field) && base.announces(&field.info.name, &field.sunset);
            if field.sunset.value >= earliest || comes_with_its_type() {
                continue;
            }
            if shown.insert((field.sunset.at.file.path.clone(), field.sunset.at.span)) {
                let what = format!("`{}` of {} {}", field.info.path, new.name, new.version);
                let violation = short_notice(&head.context, governing, &what, &field.sunset, "");
                found.push(violation.on(new).about(&field.info.path).governed_by(old));
            }
        }
    }
    found
}

struct DatedField {
    info: FieldInfo,
    sunset: Located<Date>,
}

/// Earliest first.
fn sunsets(side: &Inventory, contract: &Contract) -> Vec<DatedField> {
    let dated = |mut info: FieldInfo| Some(DatedField { sunset: info.retirement.take()?.sunset?, info });
    let mut fields: Vec<DatedField> = contract.retiring_fields(&side.types).into_iter().filter_map(dated).collect();
    fields.sort_by_key(|field| field.sunset.value);
    fields
}

/// Variants may each have a field of one path, so each old date stands for one new date at most.
fn set_or_brought_forward(before: Vec<DatedField>, mut after: Vec<DatedField>) -> Vec<DatedField> {
    let mut dates = grouped(before.into_iter().rev().map(|field| (field.info.path, field.sunset.value)));
    after.retain(|field| {
        dates.get_mut(&field.info.path).and_then(|own| own.pop_if(|was| *was <= field.sunset.value)).is_none()
    });
    after
}

/// Whether the event is new, or what holds the field is. It may then use a type whose notice is already running.
fn is_in_new_part(step: Option<&Step>, field: &DatedField) -> bool {
    let Some(step) = step else { return true };
    let holds_it = |change: &Change| {
        use ChangeKind::{EventAdded, FieldAdded, RequiredFieldAdded, VariantAdded};
        let holder = change.path.replace("[]", "");
        matches!(change.kind, FieldAdded | RequiredFieldAdded | VariantAdded | EventAdded)
            && (holder.is_empty() || holder != field.info.path && Change::path_is_within(&field.info.path, &[&holder]))
    };
    step.is_new_major() || step.changes.iter().any(holds_it)
}
