//! Changes around the payload: key, content type, lifecycle and descriptions.

mod routes;
mod sends;
mod settings;

use std::collections::BTreeSet;

use crate::contract::{Contract, DataClass};
use crate::model::{Change, ChangeKind, Version};
use crate::words::{fold, shorten, some_of};

/// Whether the change is to a constant that does nothing but repeat the contract's own version.
pub fn only_repeats_version(change: &Change, old: &Contract, new: &Contract) -> bool {
    let Some((before, after)) = &change.constants else { return false };
    if old.version == new.version {
        return false;
    }
    let field = change.path.rsplit('.').next().unwrap_or_default().to_lowercase();
    let is = |text: &str, version: &Version| Version::parse(text).is_some_and(|found| found == *version);
    // JSON has no number 1.10.
    let number = |text: &str, version: &Version| text.parse::<f64>().is_ok_and(|n| version.digits().parse() == Ok(n));
    let repeats = |text, version| is(text, version) || number(text, version);
    if before.parse::<f64>().is_ok() && !field.contains("ver") && field != "v" {
        return false;
    }
    repeats(before, &old.version) && repeats(after, &new.version)
        || old.version.replace_in(before, &new.version) == *after
}

pub fn compare(old: &Contract, new: &Contract, changes: &mut Vec<Change>) {
    super::topics::compare(old, new, changes);
    sends::compare(old, new, changes);
    changes.extend(settings::compare(old, new));
    changes.extend(routes::compare(old, new));
    changes.extend(key_change(old, new));
    changes.extend(content_type_change(old, new));
    let differing = facts(old).into_iter().zip(facts(new)).filter(|(old, new)| old != new);
    // Nobody wrote the status of what the code no longer sends.
    for ((what, before), (_, after)) in differing.filter(|_| new.usage.lost_send.is_none()) {
        let detail = format!("changed its {what} from {} to {}", said(&before, &after), said(&after, &before));
        changes.push(Change::notice(&new.at, detail));
    }
    let [before, after] = [old, new].map(|own| own.notes.examples.iter().map(|example| &example.value));
    let is_reworded = old.notes.description != new.notes.description && old.identity.naming == new.identity.naming;
    let reported = changes.iter().any(|change| change.kind == ChangeKind::DocsChanged && change.path.is_empty());
    if (is_reworded || before.ne(after)) && !reported {
        changes.push(Change::new(ChangeKind::DocsChanged, &new.at, "has another description or example"));
    }
}

fn key_change(old: &Contract, new: &Contract) -> Option<Change> {
    let Some(before) = &old.routing.key else {
        let key = new.routing.key.as_ref()?;
        return Some(Change::new(ChangeKind::MetadataChanged, &key.at, format!("names its key, `{}`", key.value)));
    };
    let (now, at) = match &new.routing.key {
        Some(after) if after.value == before.value => return None,
        Some(after) => (format!("`{}`", after.value), &after.at),
        None => ("none".to_owned(), &new.at),
    };
    let detail = format!("changed its key from `{}` to {now}", before.value);
    Some(Change::new(ChangeKind::KeyChanged, at, detail).was(&before.at))
}

fn content_type_change(old: &Contract, new: &Contract) -> Option<Change> {
    let (before, after) = match (&old.routing.media_type, &new.routing.media_type) {
        (Some(before), Some(after)) => (before, after),
        // Another format may have no way to state it.
        _ if old.format.id != new.format.id => return None,
        (None, Some(after)) => {
            let detail = format!("names its content type, {}", after.value);
            return Some(Change::new(ChangeKind::MetadataChanged, &after.at, detail));
        }
        (Some(_), None) => {
            return Some(Change::new(ChangeKind::MetadataChanged, &new.at, "no longer names its content type"));
        }
        (None, None) => return None,
    };
    let essence = |media: &str| media.split(';').next().unwrap_or_default().trim().to_lowercase();
    if essence(&before.value) == essence(&after.value) {
        return None;
    }
    let detail = format!("changed its content type from {} to {}", before.value, after.value);
    Some(Change::new(ChangeKind::EncodingChanged, &after.at, detail).was(&before.at))
}

/// What the contract says about itself, each with its name in a message.
fn facts(contract: &Contract) -> [(&'static str, BTreeSet<String>); 8] {
    let lifecycle = &contract.lifecycle;
    let dual = lifecycle.dual_publish.iter().map(|old| {
        let until = old.sunset.as_ref().map(|sunset| format!(" until {}", sunset.value));
        let names = old.consumers.as_ref().filter(|names| !names.is_empty());
        let readers = names.map(|names| format!(" for {}", names.join(" and ")));
        format!("{}{}{}", old.version, until.unwrap_or_default(), readers.unwrap_or_default())
    });
    let class = |row: &DataClass| {
        format!("{}: {}{}", row.field, fold(&row.class), if row.excluded { " (excluded)" } else { "" })
    };
    [
        ("status", [lifecycle.status.name().to_owned()].into()),
        ("sunset", lifecycle.sunset.iter().map(|sunset| sunset.value.to_string()).collect()),
        ("successor", lifecycle.replaced_by.iter().map(|name| name.value.clone()).collect()),
        ("dual publishing", dual.collect()),
        ("owner", contract.parties.owner.iter().filter(|owner| !owner.is_empty()).cloned().collect()),
        ("consumers", contract.parties.consumers.iter().cloned().collect()),
        ("kind", [format!("{:?}", contract.kind).to_lowercase()].into()),
        ("data classes", contract.notes.data_classes.iter().map(class).collect()),
    ]
}

/// One side's values of a fact. In a list that is cut, those that the other side lacks come first.
fn said(values: &BTreeSet<String>, other: &BTreeSet<String>) -> String {
    const LONGEST: usize = 80;
    match some_of(values, usize::MAX) {
        all if all.is_empty() => "none".to_owned(),
        all if all.chars().count() <= LONGEST => all,
        _ => shorten(&some_of(values.difference(other).chain(values.intersection(other)), usize::MAX), LONGEST),
    }
}
