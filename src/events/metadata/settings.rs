//! Changes to delivery settings. What a setting decides says what its change breaks.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::contract::{Bearing, Contract, Setting};
use crate::events::topics::comparable;
use crate::model::{Change, ChangeKind};
use crate::words::{shorten, some_of};

const MOST_VALUES_SHOWN: usize = 3;

/// Base's and head's settings of one name on one topic.
type SettingVersions<'c> = [Vec<&'c Setting>; 2];

#[derive(Clone, Copy)]
enum SettingEdit {
    Stated,
    Changed,
    Dropped,
}

pub fn compare(old: &Contract, new: &Contract) -> Vec<Change> {
    // Another format has no way to state them.
    if old.format.id != new.format.id {
        return Vec::new();
    }
    let bare = |topic: &str| comparable(topic, old, new);
    let topics = |contract: &Contract| FxHashSet::from_iter(contract.routing.topic_names().map(|topic| bare(topic)));
    let kept = &topics(old) & &topics(new);
    let place = |setting: &Setting| (setting.topic.as_deref().map(bare), setting.name.clone());

    let mut by_place = BTreeMap::<_, SettingVersions<'_>>::new();
    for (side, contract) in [old, new].into_iter().enumerate() {
        for setting in &contract.routing.delivery.settings {
            by_place.entry(place(setting)).or_default()[side].push(setting);
        }
    }
    // Joining or leaving a topic is a change of its own.
    by_place.retain(|(topic, _), _| topic.as_ref().is_none_or(|topic| kept.contains(topic)));
    // Where all servers agree, the content type speaks for them.
    if old.routing.media_type.is_some() && new.routing.media_type.is_some() {
        by_place.retain(|_, sides| sides.iter().flatten().all(|own| own.bearing != Bearing::ServerFormat));
    }
    by_place.values().filter_map(|sides| change(sides, old, new)).collect()
}

fn change([at_base, at_head]: &SettingVersions<'_>, old: &Contract, new: &Contract) -> Option<Change> {
    // The next major's queue may carry its `.vN`, as its topic may.
    let value = |setting: &Setting| match setting.bearing {
        Bearing::Address => comparable(&setting.value.value, old, new),
        _ => setting.value.value.clone(),
    };
    let values = |side: &[&Setting]| side.iter().map(|setting| value(setting)).collect::<BTreeSet<_>>();
    let (before, after) = (values(at_base), values(at_head));
    let lost: Vec<_> = at_base.iter().copied().filter(|setting| !after.contains(&value(setting))).collect();
    let gained: Vec<_> = at_head.iter().copied().filter(|setting| !before.contains(&value(setting))).collect();

    let setting = lost.first().or(gained.first())?;
    let name = &setting.name;
    let (edit, detail) = match (lost.is_empty(), gained.is_empty()) {
        (true, _) => (SettingEdit::Stated, format!("states `{name}` as {}", shown(&gained))),
        (_, true) => (SettingEdit::Dropped, format!("no longer states `{name}` as {}", shown(&lost))),
        _ => (SettingEdit::Changed, format!("changed `{name}` from {} to {}", shown(&lost), shown(&gained))),
    };
    if setting.bearing == Bearing::TypeName && !matches!(edit, SettingEdit::Changed) {
        return None;
    }
    let at = gained.first().map_or(&new.at, |setting| &setting.value.at);
    let is_unsaid = name.starts_with("operation.")
        && (old.routing.delivery.lacks_operations || new.routing.delivery.lacks_operations);
    let bearing = if is_unsaid { Bearing::Operations } else { setting.bearing };
    Some(Change { was: lost.first().map(|was| was.value.at.clone()), ..Change::new(kind(bearing, edit), at, detail) })
}

fn kind(bearing: Bearing, edit: SettingEdit) -> ChangeKind {
    match (bearing, edit) {
        (Bearing::Unknown, _) | (Bearing::Promise, SettingEdit::Changed) => ChangeKind::Undecided,
        (Bearing::Encoding | Bearing::ServerFormat, SettingEdit::Changed)
        | (Bearing::Encoding, SettingEdit::Dropped) => ChangeKind::EncodingChanged,
        (Bearing::Operations | Bearing::Promise | Bearing::ServerFormat | Bearing::Reference, _)
        | (_, SettingEdit::Stated) => ChangeKind::MetadataChanged,
        (Bearing::Address | Bearing::TypeName, _) => ChangeKind::TopicChanged,
        (Bearing::Key, _) => ChangeKind::KeyChanged,
    }
}

fn shown(settings: &[&Setting]) -> String {
    some_of(settings.iter().map(|setting| format!("`{}`", shorten(&setting.value.value, 60))), MOST_VALUES_SHOWN)
}
