//! Versions, lifecycle and ownership, read the same way wherever they are written.

use jiff::civil::Date;

use super::document::Doc;
use super::recognise::extension;
use crate::model::{Contract, DualPublish, Located, Location, Problem, Status, Version, parse_date};
use crate::words::{fold, regex};

const YES: [&str; 12] = [
    "yes",
    "y",
    "true",
    "required",
    "mandatory",
    "always",
    "да",
    "обязательно",
    "обязательное",
    "обязательный",
    "обязателен",
    "x",
];
const NO: [&str; 13] = [
    "no",
    "n",
    "false",
    "optional",
    "not",
    "нет",
    "не",
    "необязательно",
    "необязательное",
    "необязательный",
    "опционально",
    "опциональное",
    "опциональный",
];

/// Reads the usual words and marks. A remark may follow them.
pub fn yes_or_no(text: &str) -> Option<bool> {
    let text = text.trim().to_lowercase();
    let word = text.split([' ', '(', ',', ';', '.', '*']).next().unwrap_or_default();
    if YES.contains(&word) || word.starts_with(['✓', '✔', '✅', '☑', '√', '+']) {
        Some(true)
    } else if NO.contains(&word) || word.starts_with(['✗', '✘', '❌', '✖', '☐', '×', '-', '–', '—']) {
        Some(false)
    } else {
        None
    }
}

/// What people write where there is nothing to say.
pub fn is_placeholder(text: &str) -> bool {
    let nothing = ["", "none", "noneyet", "na", "no", "false", "tbd", "todo", "нет", "поканет", "нетпока"];
    nothing.contains(&fold(text).as_str()) || nothing[1..].contains(&fold(without_remark(text)).as_str())
}

/// The text before a remark in parentheses or behind a dash.
pub fn without_remark(text: &str) -> &str {
    let end = regex!(r"\(|\s[-–—]\s").find(text).map_or(text.len(), |found| found.start());
    text[..end].trim()
}

/// A word that is not known leaves the contract active, and so checked.
pub fn status(text: &str) -> Status {
    let first =
        text.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()).unwrap_or_default().to_lowercase();
    let starts = |stems: &[&str]| stems.iter().any(|stem| first.starts_with(stem));
    if starts(&["retired", "removed", "archived", "decommissioned", "выведен", "удал", "архив"]) {
        Status::Retired
    } else if starts(&["deprecated", "superseded", "obsolete", "legacy", "устар"]) {
        Status::Deprecated
    } else if starts(&["draft", "proposed", "experimental", "alpha", "beta", "черновик"]) {
        Status::Draft
    } else {
        Status::Active
    }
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

/// `1.1`, `orders.created.v1 until 2030-06-01`, or a plain yes for the previous major.
pub fn dual_publish(text: &str, at: &Location, own: &Version) -> Result<Vec<DualPublish>, Problem> {
    if is_placeholder(text) {
        return Ok(Vec::new());
    }
    let mut declared = Vec::new();
    for clause in text.split(';') {
        let date_start = regex!(
            r"(?i)\b(until|till|through|sunset|до)\b|\b[0-9]{4}-[0-9]{2}-[0-9]{2}\b|\b[0-9]{1,2}[./][0-9]{1,2}[./][0-9]{4}\b"
        );
        let (named, date) = clause.split_at(date_start.find(clause).map_or(clause.len(), |found| found.start()));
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
        declared.extend(older.map(|version| DualPublish { version, sunset: sunset.clone() }));
    }
    Ok(declared)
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
        lifecycle
            .dual_publish
            .iter_mut()
            .filter(|old| old.sunset.is_none())
            .for_each(|old| old.sunset = sunset.clone());
    }
}

/// Reads the keys that every YAML and JSON format shares, with or without `x-`. The version must be known by now.
pub fn read_common(contract: &mut Contract, doc: Doc<'_>) -> Result<(), Problem> {
    let find = |keys: &[&str]| keys.iter().find_map(|key| doc.find(&[key, &format!("x-{key}")]));
    let flag = |key| find(&[key]).is_some_and(|mark| mark.text().and_then(yes_or_no) != Some(false));
    let lifecycle = find(&["lifecycle"]);
    let stated = find(&["status"]).or(lifecycle.and_then(|nested| nested.find(&["status"]))).or(lifecycle);
    let marks = [
        stated.and_then(Doc::text).map(status),
        flag("draft").then_some(Status::Draft),
        flag("deprecated").then_some(Status::Deprecated),
    ];
    contract.lifecycle.status = marks.into_iter().flatten().max().unwrap_or_default();
    let nested = || [lifecycle, find(&["deprecated"])].into_iter().flatten().find_map(|map| map.find(&["sunset"]));
    if let Some(date) = find(&["sunset", "sunset_date", "sunset_at"]).or_else(nested) {
        contract.lifecycle.sunset = sunset(&date.located_text()?.value, &date.at())?;
    }
    for entry in find(&["dual_publish"]).map(Doc::one_or_many).unwrap_or_default() {
        let named = if entry.is_map() { entry.find(&["version", "topic", "name", "subject"]) } else { Some(entry) };
        let named = named.ok_or_else(|| entry.at().problem("dual publishing needs the old `version`"))?;
        let mut declared = dual_publish(&named.located_text()?.value, &named.at(), &contract.version)?;
        if let Some(date) = entry.find(&["sunset", "until"]) {
            let date = sunset(&date.located_text()?.value, &date.at())?;
            declared.iter_mut().for_each(|old| old.sunset = date.clone());
        }
        contract.lifecycle.dual_publish.extend(declared);
    }
    assign_sunset(contract);
    contract.consumers = find(&["consumers"]).map(names_in).unwrap_or_default();
    contract.publishers = find(&["producer", "producers", "publisher", "publishers"]).map(names_in).unwrap_or_default();
    let owners = find(&["owner", "owners"]).map_or_else(|| contract.publishers.clone(), names_in);
    contract.owner = (!owners.is_empty()).then(|| owners.join(", "));
    if let Some(key) = find(&["key", "partition_key"]) {
        let fields: Vec<String> = key.one_or_many().into_iter().map(|field| field.value().plain()).collect();
        contract.key = Some(key.at().with(fields.join(", ")));
    }
    let description = doc.find(&["description", "summary", "doc"]).and_then(Doc::text);
    description.unwrap_or_default().trim().clone_into(&mut contract.description);
    Ok(())
}

/// A name, a list of names or of `{name}`, or a map by name.
fn names_in(doc: Doc<'_>) -> Vec<String> {
    let named = |item: Doc<'_>| match item.find(&["name", "service", "id", "team"]).unwrap_or(item).text() {
        Some(text) => names(text),
        None => item.members().map(|(key, _)| key.to_owned()).collect(),
    };
    doc.one_or_many().into_iter().flat_map(named).collect()
}

/// Splits `schemas/order/v2.json` into the parts that are no version, and the last version.
pub fn split_path(path: &str) -> (String, Option<Version>) {
    let stem = extension(path).map_or(path, |extension| &path[..path.len() - extension.len() - 1]);
    let stem = [".schema", "_schema", "-schema"].iter().find_map(|suffix| stem.strip_suffix(suffix)).unwrap_or(stem);
    let (mut parts, mut version) = (Vec::new(), None);
    for part in stem.split('/') {
        let numbered =
            regex!(r"^(.+?)[._+-]([0-9]+\.[0-9]+(?:\.[0-9]+)?|[vV][0-9]+(?:-[0-9]+-[0-9]+)?)$").captures(part);
        let (name, found) = match (Version::parse(part), numbered, Version::split_suffix(part)) {
            (Some(whole), ..) => (String::new(), Some(whole)),
            (_, Some(found), _) => (found[1].to_owned(), Version::parse(&found[2])),
            (_, _, (name, Some(suffix))) => (name.to_owned(), Some(suffix)),
            _ => Version::split_name(part),
        };
        parts.extend((!name.is_empty()).then_some(name));
        version = found.or(version);
    }
    if parts.len() > 1 && parts.last().is_some_and(|last| last == "schema" || last == "jsonschema") {
        parts.pop();
    }
    (if parts.is_empty() { "schema".to_owned() } else { parts.join("/") }, version)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_lose_their_version() {
        for (path, name, version) in [
            ("schemas/paid/v1.json", "schemas/paid", Some("v1")),
            ("v2/paid.schema.json", "paid", Some("v2")),
            ("paid.v2.json", "paid", Some("v2")),
            ("paid-1.2.0.yaml", "paid", Some("1.2.0")),
            ("paid/3.3.0.json", "paid", Some("3.3.0")),
            ("acme/paid/jsonschema/1-0-0", "acme/paid", Some("1-0-0")),
            ("s3-put.json", "s3-put", None),
        ] {
            assert_eq!(split_path(path), (name.to_owned(), version.and_then(Version::parse)), "{path}");
        }
    }
}
