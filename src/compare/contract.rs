//! What a contract says around its payload: topics, key, lifecycle and words.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::model::{Change, ChangeKind, Contract, Version};
use crate::words::{fold, some_of, without_parameters};

/// Whether the change is to a constant that does nothing but repeat the contract's own version.
pub fn only_repeats_version(change: &Change, old: &Contract, new: &Contract) -> bool {
    let Some((before, after)) = change.constants.as_ref().filter(|_| old.version != new.version) else { return false };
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
    topics(old, new, changes);
    match (&old.key, &new.key) {
        (Some(before), after) if after.as_ref().is_none_or(|after| after.value != before.value) => {
            let now = after.as_ref().map_or("none".to_owned(), |key| format!("`{}`", key.value));
            let detail = format!("changed its key from `{}` to {now}", before.value);
            changes.push(
                Change::new(ChangeKind::KeyChanged, after.as_ref().map_or(&new.at, |key| &key.at), detail)
                    .was(&before.at),
            );
        }
        (None, Some(key)) => {
            changes.push(Change::new(ChangeKind::MetadataChanged, &key.at, format!("names its key, `{}`", key.value)))
        }
        _ => {}
    }
    let essence = |media: &str| media.split(';').next().unwrap_or_default().trim().to_lowercase();
    if let (Some(before), Some(after)) = (&old.media_type, &new.media_type)
        && essence(&before.value) != essence(&after.value)
    {
        let detail = format!("changed its content type from {} to {}", before.value, after.value);
        changes.push(Change::new(ChangeKind::EncodingChanged, &after.at, detail).was(&before.at));
    }
    let names = |names: &[String]| some_of(names.iter().collect::<BTreeSet<_>>(), usize::MAX);
    let facts = |contract: &Contract| {
        let lifecycle = &contract.lifecycle;
        let dual = lifecycle.dual_publish.iter().map(|old| match &old.sunset {
            Some(sunset) => format!("{} until {}", old.version, sunset.value),
            None => old.version.to_string(),
        });
        let classes = contract
            .data_classes
            .iter()
            .map(|row| format!("{}: {}{}", row.field, fold(&row.class), if row.excluded { " (excluded)" } else { "" }));
        [
            ("status", lifecycle.status.name().to_owned()),
            ("sunset", lifecycle.sunset.as_ref().map(|sunset| sunset.value.to_string()).unwrap_or_default()),
            ("dual publishing", some_of(dual, usize::MAX)),
            ("owner", contract.owner.clone().unwrap_or_default()),
            ("consumers", names(&contract.consumers)),
            ("kind", format!("{:?}", contract.kind).to_lowercase()),
            ("data classes", names(&classes.collect::<Vec<_>>())),
        ]
    };
    for ((what, before), (_, after)) in facts(old).into_iter().zip(facts(new)).filter(|(before, after)| before != after)
    {
        let said = |text: String| if text.is_empty() { "none".to_owned() } else { crate::words::shorten(&text, 80) };
        let detail = format!("changed its {what} from {} to {}", said(before), said(after));
        changes.push(Change::new(ChangeKind::MetadataChanged, &new.at, detail));
    }
    let same_examples =
        old.examples.iter().map(|example| &example.value).eq(new.examples.iter().map(|example| &example.value));
    let reported = changes.iter().any(|change| change.kind == ChangeKind::DocsChanged && change.path.is_empty());
    if (old.description != new.description && old.naming == new.naming || !same_examples) && !reported {
        changes.push(Change::new(ChangeKind::DocsChanged, &new.at, "has another description or example"));
    }
}

/// Between two majors, topics may differ in their `.vN`.
fn topics(old: &Contract, new: &Contract, changes: &mut Vec<Change>) {
    let bare = |topic: &str| match old.version.same_major(&new.version) {
        true => without_parameters(topic).into_owned(),
        false => Version::split_name(&without_parameters(topic)).0,
    };
    let mut implied = Vec::from_iter(new.topics.is_empty().then_some(&new.written_name));
    implied.extend(new.topics.iter().map(|topic| &topic.value));
    let before: FxHashMap<String, &String> =
        old.topics.iter().map(|topic| (bare(&topic.value), &topic.value)).collect();
    let after: FxHashMap<String, &String> = implied.into_iter().map(|topic| (bare(topic), topic)).collect();
    let lacks = |side: &FxHashMap<String, &String>, topic: &str| {
        side.get(&bare(topic)).is_none_or(|other| moves_a_parameter(topic, other))
    };
    let gained: Vec<_> = new.topics.iter().filter(|topic| lacks(&before, &topic.value)).collect();
    let lost: Vec<_> = old.topics.iter().filter(|topic| lacks(&after, &topic.value)).collect();
    for topic in &lost {
        let change = match gained.first() {
            Some(next) => Change::new(
                ChangeKind::TopicChanged,
                &next.at,
                format!("moved from the topic `{}` to `{}`", topic.value, next.value),
            ),
            None => Change::new(ChangeKind::TopicChanged, &new.at, format!("left the topic `{}`", topic.value)),
        };
        changes.push(change.was(&topic.at));
    }
    for topic in gained.iter().filter(|_| lost.is_empty()) {
        changes.push(Change::new(ChangeKind::MetadataChanged, &topic.at, format!("names the topic `{}`", topic.value)));
    }
}

/// `{region}/{tenant}` and `{tenant}/{region}` are different topics.
fn moves_a_parameter(a: &str, b: &str) -> bool {
    let parameters = |topic| str::split(topic, ['{', '}']).skip(1).step_by(2);
    let others: BTreeSet<&str> = parameters(b).collect();
    parameters(a).zip(parameters(b)).any(|(own, other)| own != other && others.contains(own))
}
