//! Versions, lifecycle and ownership, read the same way wherever they are written.

use jiff::civil::Date;

use crate::contract::{Contract, DualPublish, Status};
use crate::model::{Located, Location, Problem, Version, parse_date};
use crate::syntax::document::Doc;
use crate::syntax::phrases::{is_placeholder, without_remark, without_remarks, yes_or_no};
use crate::words::{regex, same_word};

// The keys that every YAML and JSON format shares.
const OF_ONE_SPELLING: &[&str] =
    &["status", "lifecycle", "draft", "deprecated", "retired", "dual_publish", "consumers"];
const SUCCESSOR: &[&str] = &["replaced_by", "superseded_by"];
const SUNSET: &[&str] = &["sunset", "sunset_date", "sunset_at"];
const PUBLISHER: &[&str] = &["producer", "producers", "publisher", "publishers"];
const OWNER: &[&str] = &["owner", "owners"];
const KEY: &[&str] = &["key", "partition_key"];
const DESCRIPTION: &[&str] = &["description", "summary", "doc"];

const RETIRED: &str = "retired removed archived decommissioned inactive disabled discontinued withdrawn deleted \
    выведен удал архив";

/// A word that is not known leaves the contract active, and so checked.
pub fn status(text: &str) -> Status {
    let first =
        text.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()).unwrap_or_default().to_lowercase();
    let starts = |stems: &str| stems.split(' ').any(|stem| first.starts_with(stem));
    if starts(RETIRED) || first == "eol" {
        Status::Retired
    } else if starts("deprecated superseded obsolete legacy устар") {
        Status::Deprecated
    } else if starts("draft proposed experimental alpha beta черновик") {
        Status::Draft
    } else {
        Status::Active
    }
}

/// A word that counts as active only because a letter slipped.
pub fn misspelt_status(text: &str, at: &Location) -> Option<Located<String>> {
    let word = without_remark(text).to_lowercase();
    if status(&word) != Status::Active {
        return None;
    }
    let is_near = |known: &&str| strsim::damerau_levenshtein(&word, known) == 1;
    let meant = ["retired", "deprecated", "draft", "archived", "removed"].into_iter().find(is_near)?;
    Some(at.with(format!("has the status `{word}`, which counts as active; did you mean `{meant}`?")))
}

pub fn version(text: &str, at: &Location) -> Result<Located<Version>, Problem> {
    let version = Version::parse(without_remark(text)).map(|version| at.with(version));
    version.ok_or_else(|| at.problem(format!("`{text}` is not a version; write it like v1, 1.0 or 1.0.0")))
}

pub fn version_in(doc: Doc<'_>) -> Result<Located<Version>, Problem> {
    version(&doc.located_text()?.value, &doc.at())
}

pub fn sunset(text: &str, at: &Location) -> Result<Option<Located<Date>>, Problem> {
    if is_placeholder(text) {
        return Ok(None);
    }
    parse_date(text).map(|date| Some(at.with(date))).map_err(|cause| at.problem(cause))
}

/// Names with commas between them.
pub fn names(text: &str) -> Vec<String> {
    let bare = regex!(r"\([^)]*\)").replace_all(text, "");
    bare.split([',', ';']).filter(|name| !is_placeholder(name)).map(|name| without_remark(name).to_owned()).collect()
}

/// `order.placed`, or `order.placed and order.priced`.
pub fn successors(text: &str, at: &Location) -> Vec<Located<String>> {
    let listed = regex!(r"\s+(and|и|[+&])\s+").replace_all(text, ",").replace('`', "");
    names(&listed).iter().map(|name| at.with(name.trim_end_matches('.').to_owned())).collect()
}

/// A name, or a list of names or of `{name}`.
pub fn successors_in(doc: Doc<'_>) -> Vec<Located<String>> {
    let named = doc.one_or_many().into_iter().map(|item| item.find(&["name", "event", "id"]).unwrap_or(item));
    named.flat_map(|name| successors(name.text().unwrap_or_default(), &name.at())).collect()
}

/// `orders, audit (a remark)`, or `Kafka topic: orders`.
pub fn topics(text: &str) -> impl Iterator<Item = String> + use<> {
    let first = |name: String| {
        let mut words =
            name.split_whitespace().filter(|word| !regex!("(?i):$|^(kafka|nats|topic|топик)$").is_match(word));
        words.next().unwrap_or(name.trim()).trim_end_matches(['.', '`']).to_owned()
    };
    names(&without_remarks(text)).into_iter().map(first)
}

/// `1.1`, `orders.created.v1 until 2030-06-01`, or a plain yes for the previous major. Each may end
/// in `consumers: billing, ledger`.
pub fn dual_publish(text: &str, at: &Location, own: &Version) -> Result<Vec<DualPublish>, Problem> {
    if is_placeholder(text) || yes_or_no(text) == Some(false) {
        return Ok(Vec::new());
    }
    let mut declared = Vec::new();
    for clause in text.split(';') {
        let label = regex!(r"(?i)[,\s(]*\bconsumers\s*:").find(clause);
        let consumers = label.map(|label| names(clause[label.end()..].trim_end().trim_end_matches(')')));
        let (named, date) = split_at_sunset(&clause[..label.map_or(clause.len(), |label| label.start())]);
        let sunset = sunset(date, at)?;
        let words = named.split(|c: char| c.is_whitespace() || ",()+&→".contains(c));
        let mut versions: Vec<Version> =
            words.filter_map(|word| Version::parse(word).or_else(|| Version::split_name(word).1)).collect();
        if versions.is_empty() && (yes_or_no(named) == Some(true) || named.trim().is_empty() && sunset.is_some()) {
            versions.extend(own.previous_major());
        } else if versions.is_empty() && yes_or_no(named) != Some(false) {
            return Err(at.problem(format!("`{text}` does not say which version is still published")));
        }
        let older = versions.into_iter().filter(|version| version < own && !version.same_major(own));
        let declare = |version| DualPublish { version, sunset: sunset.clone(), consumers: consumers.clone() };
        declared.extend(older.map(declare));
    }
    Ok(declared)
}

/// What names the versions, and the last day. Of `from A until B`, that is B.
fn split_at_sunset(clause: &str) -> (&str, &str) {
    let until = regex!(r"(?i)\b(until|till|through|sunset|до)\b").find(clause).map(|found| found.start());
    let dates = regex!(r"\b[0-9]{4}-[0-9]{2}-[0-9]{2}\b|\b[0-9]{1,2}[./][0-9]{1,2}[./][0-9]{4}\b");
    let first_date = dates.find(clause).map(|found| found.start());
    let last_date = dates.find_iter(clause).last().map(|found| found.start());
    let names_end = until.into_iter().chain(first_date).min().unwrap_or(clause.len());
    (&clause[..names_end], &clause[until.or(last_date).unwrap_or(clause.len())..])
}

/// In a live contract that declares dual publishing without a date, a sunset is the old major's.
pub fn assign_sunset(contract: &mut Contract) {
    let lifecycle = &mut contract.lifecycle;
    let undated = lifecycle.dual_publish.iter().any(|old| old.sunset.is_none());
    let repeated = |date: &Located<Date>| {
        lifecycle.dual_publish.iter().any(|old| old.sunset.as_ref().is_some_and(|other| other.value == date.value))
    };
    if lifecycle.status < Status::Deprecated && (undated || lifecycle.sunset.as_ref().is_some_and(repeated)) {
        let sunset = lifecycle.sunset.take();
        lifecycle.dual_publish.iter_mut().for_each(|old| old.sunset = old.sunset.take().or(sunset.clone()));
    }
}

/// Whether `read_common` reads the key, so that a format need not account for it.
pub fn is_common_key(key: &str) -> bool {
    let bare = key.strip_prefix("x-").unwrap_or(key);
    let all = [OF_ONE_SPELLING, SUCCESSOR, SUNSET, PUBLISHER, OWNER, KEY, DESCRIPTION];
    all.into_iter().flatten().any(|known| same_word(bare, known))
}

/// Reads the keys that every YAML and JSON format shares, with or without `x-`. The version must be known by now.
/// The first layer that has a key gives its value.
pub fn read_common<'a>(contract: &mut Contract, layers: &[Doc<'a>]) -> Result<(), Problem> {
    let has_extensions = layers.iter().flat_map(|doc| doc.members()).any(|(key, _)| key.contains(['x', 'X']));
    let find_in = |doc: Doc<'a>, key: &str| {
        doc.find(&[key]).or_else(|| has_extensions.then(|| doc.find(&[&["x-", key].concat()]))?)
    };
    let find = |keys: &[&str]| layers.iter().find_map(|doc| keys.iter().find_map(|key| find_in(*doc, key)));
    let flag = |key| find(&[key]).is_some_and(|mark| mark.text().and_then(yes_or_no) != Some(false));
    let lifecycle = find(&["lifecycle"]);
    let stated = find(&["status"]).or(lifecycle.and_then(|nested| nested.find(&["status"]))).or(lifecycle);
    contract.notes.suspicions.extend(stated.and_then(|word| misspelt_status(word.text()?, &word.at())));
    let marks = [
        stated.and_then(Doc::text).map(status),
        flag("draft").then_some(Status::Draft),
        flag("deprecated").then_some(Status::Deprecated),
        // A date under this key may be a plan, so only a plain yes counts.
        (find(&["retired"]).and_then(Doc::text).and_then(yes_or_no) == Some(true)).then_some(Status::Retired),
    ];
    contract.lifecycle.status = marks.into_iter().flatten().max().unwrap_or_default();
    let nested = |key| [lifecycle, find(&["deprecated"])].into_iter().flatten().find_map(|map| map.find(&[key]));
    let successors = find(SUCCESSOR).or_else(|| nested("replaced_by"));
    contract.lifecycle.replaced_by = successors.map(successors_in).unwrap_or_default();
    if let Some(date) = find(SUNSET).or_else(|| nested("sunset")) {
        contract.lifecycle.sunset = sunset(&date.located_text()?.value, &date.at())?;
    }
    let enabled = |entry: &Doc<'_>| entry.find(&["enabled"]).and_then(Doc::text).and_then(yes_or_no) != Some(false);
    for entry in find(&["dual_publish"]).into_iter().flat_map(Doc::one_or_many).filter(enabled) {
        let named = if entry.is_map() { entry.find(&["version", "topic", "name", "subject"]) } else { Some(entry) };
        let named = named.ok_or_else(|| entry.at().problem("dual publishing needs the old `version`"))?;
        let mut declared = dual_publish(&named.located_text()?.value, &named.at(), &contract.version)?;
        if let Some(date) = entry.find(&["sunset", "until"]) {
            let date = sunset(&date.located_text()?.value, &date.at())?;
            declared.iter_mut().for_each(|old| old.sunset = date.clone());
        }
        if let Some(listed) = entry.find(&["consumers"]) {
            declared.iter_mut().for_each(|old| old.consumers = Some(names_in(listed)));
        }
        contract.lifecycle.dual_publish.extend(declared);
    }
    assign_sunset(contract);
    contract.parties.states_consumers = find(&["consumers"]).is_some();
    contract.parties.consumers = find(&["consumers"]).map(names_in).unwrap_or_default();
    contract.parties.publishers = find(PUBLISHER).map(names_in).unwrap_or_default();
    let owners = find(OWNER).map_or_else(|| contract.parties.publishers.clone(), names_in);
    contract.parties.owner = (!owners.is_empty()).then(|| owners.join(", "));
    if let Some(key) = find(KEY) {
        contract.routing.key = Some(key_in(key));
    }
    let description = layers.iter().find_map(|doc| doc.find(DESCRIPTION)).and_then(Doc::text);
    description.unwrap_or_default().trim().clone_into(&mut contract.notes.description);
    Ok(())
}

/// A field, a list of fields, or either under `field`.
pub fn key_in(key: Doc<'_>) -> Located<String> {
    let fields = key.find(&["field", "fields", "name"]).unwrap_or(key).one_or_many();
    key.at().with(fields.into_iter().map(|field| field.value().plain()).collect::<Vec<_>>().join(", "))
}

/// A name, a list of names or of `{name}`, or a map by name.
pub fn names_in(doc: Doc<'_>) -> Vec<String> {
    let named = |item: Doc<'_>| match item.find(&["name", "service", "id", "team"]).unwrap_or(item).text() {
        Some(text) => names(text),
        None => item.members().map(|(key, _)| key.to_owned()).collect(),
    };
    doc.one_or_many().into_iter().flat_map(named).collect()
}
