//! The signs for and against the entries of a data file that is no formal catalog.

use crate::contract::{Sign, Weight};
use crate::formats::catalog::entry::{CatalogEntry, ListedAs};
use crate::formats::catalog::words::{CatalogWords, is_event_like, mostly};
use crate::formats::common::Glance;
use crate::formats::common::shorthand::{is_json_schema, is_typed};
use crate::prose::cues::{Cue, Cues, against_by_path, names_events};
use crate::source::file_name;
use crate::syntax::document::Doc;
use crate::syntax::file_type::extension;
use crate::words::regex;
use crate::words::tense::tells_what_happened;

/// A document with such a key at its top, or all that `+` joins, is of another kind, which some other reader may know.
const OTHER_KINDS: &str = "panels openapi swagger asyncapi paths endpoints+specversion messagegroups schemagroups \
    dataContractSpecification display_name+rules version+kind+spec on+jobs functions+provider functions+service \
    Resources AWSTemplateFormatVersion replicaCount image spring lockfileVersion devDependencies compilerOptions";
/// Keys of an appointment, a trigger or a part of a user interface.
const OTHER_ENTRIES: &str = "date start start_date start_time location venue fecha lugar datum lieu luogo дата \
    speaker speakers handler cron method url bubbles cancelable selector actions";
/// With a number for a value, these belong to something that happened, and not to its description.
const MOMENTS: [&str; 7] = ["timestamp", "time", "ts", "occurred_at", "created_at", "event_time", "at"];

/// Whether the file is worth parsing. Only its path and keys decide, so that an edit to prose cannot.
pub fn may_be_informal(glance: &Glance<'_>, words: &CatalogWords) -> bool {
    let (path, text) = (&glance.file.path, &glance.file.text);
    if !matches!(extension(path).as_deref(), Some("yaml" | "yml" | "json" | "jsonc")) {
        return false;
    }
    if words.added.as_ref().is_some_and(|added| added.is_match(text)) {
        return true;
    }
    let list = regex!(r#"(?i-u)(events|event_?types|messages|topics|subjects|publishes|produces|emits)["']?[ \t]*:"#);
    let fields = regex!(r#"(?i-u)(payload\w*|fields|schema|properties|includes)["']?[ \t]*:"#);
    let party = regex!(r#"(?i-u)(producer|publisher|emitter|consumer|subscriber)s?["']?[ \t]*:"#);
    let signs = [fields, list, party].into_iter().filter(|sign| sign.is_match(text));
    let needed = if is_named_for_events(path) {
        0
    } else if is_among_events(path) {
        1
    } else {
        2
    };
    !is_at_another_place(path)
        && signs.take(needed).count() == needed
        && !OTHER_KINDS.split(' ').any(|keys| keys.split('+').all(|key| glance.has(key)))
}

/// Settings, translations and samples have their usual places.
fn is_at_another_place(path: &str) -> bool {
    let folder =
        regex!(r"(?i-u)(^|/)(\.github|locales?|i18n|l10n|lang|translations?|_data|fixtures?|mocks?|cassettes)/");
    let name =
        regex!(r"(?i-u)^(values|application|appsettings|docker-compose|serverless)\b|(^|[._-])[a-z]{2}[_-][A-Z]{2}\.");
    folder.is_match(path)
        || crate::code::is_test(path)
        || name.is_match(file_name(path)) && !names_events(file_name(path))
}

pub fn is_named_for_events(path: &str) -> bool {
    regex!(r"(?i)(^|[^r])event|topics|subjects").is_match(file_name(path))
        || regex!(r"(?i)(^|/)events?/(catalog(ue)?|registry)\.\w+$").is_match(path)
}

pub fn is_among_events(path: &str) -> bool {
    is_named_for_events(path) || regex!(r"(?i)(^|[^r])event|contract|messaging|topics/").is_match(path)
}

pub fn is_among_contracts(path: &str) -> bool {
    regex!(r"(?i)contract").is_match(path) && is_named_for_events(path)
}

/// What else the document is.
pub fn other_kind(root: Doc<'_>) -> Option<&'static str> {
    let is_schema = root.text_of("$schema").is_some_and(|url| url.contains("json-schema.org"))
        || root.get("$schema").is_none() && is_json_schema(root)
        || root.text_of("type") == Some("record");

    let is_catalog = |kind: &str| regex!(r"(?i)(event|topic|message)s?(catalog|contract|registry)").is_match(kind);
    let is_resource = root.get("apiVersion").is_some() && root.text_of("kind").is_some_and(|kind| !is_catalog(kind));
    // A Segment plan gives each event's schema under `rules`.
    let is_plan = root.get("rules").is_some_and(|rules| rules.get("events").is_some());
    let is_table =
        |doc: Doc<'_>| doc.get("columns").is_some() && doc.find(&["indexes", "constraints", "primary_key"]).is_some();
    let has_tables = root.children().flat_map(|doc| doc.children().chain([doc])).chain([root]).any(is_table);
    let kinds = [
        (is_schema, "it is a schema"),
        (is_resource, "it is a resource of a platform"),
        (is_plan, "it is a tracking plan"),
        (has_tables, "it describes the tables of a database"),
    ];
    kinds.into_iter().find(|(fits, _)| *fits).map(|(_, what)| what)
}

fn is_look_alike(entry: &CatalogEntry<'_>, words: &CatalogWords) -> bool {
    let has_happened =
        |moment: Doc<'_>| moment.text().is_some_and(|text| text.starts_with(|c: char| c.is_ascii_digit()));
    let has_other_key =
        |doc: Doc<'_>| OTHER_ENTRIES.split(' ').find_map(|key| doc.find(&[key])).is_some_and(|value| !is_typed(value));
    let is_contract = entry.doc.find(&["payload"]).is_some() && is_event_like(&entry.name.value);
    let is_other = |doc: Doc<'_>| has_other_key(doc) && !words.has_parties(doc) && !is_contract;
    // What has an id beside its name, and samples for fields, is one event that was sent.
    let is_sample_id = |id: &str| id.contains(|c: char| c.is_ascii_digit()) && id != entry.name.value;
    let are_samples = |fields: Doc<'_>| fields.is_map() && !fields.children().any(is_typed);
    let is_recorded = entry.doc.key().is_none()
        && entry.doc.find(&["id", "event_id"]).and_then(Doc::text).is_some_and(is_sample_id)
        && entry.doc.find(&["payload", "data"]).is_some_and(are_samples)
        && !words.has_parties(entry.doc);
    is_recorded
        || entry.doc.find(&MOMENTS).is_some_and(has_happened)
        || is_other(entry.doc)
        || entry.group.is_some_and(is_other) && !words.has_fields(entry.doc)
}

/// Names alone count only in a file whose path points the same way.
pub fn of(root: Doc<'_>, entries: &[CatalogEntry<'_>], words: &CatalogWords) -> Vec<Sign> {
    let Some(first) = entries.first() else { return Vec::new() };
    let sign = |weight, what: &str| Sign::new(weight, what).at(first.name.at.clone());
    let is_declared = |entry: &CatalogEntry<'_>| matches!(entry.listing, ListedAs::Informal(Some(key)) if words.declared_lists.has(key));
    if entries.iter().any(is_declared) {
        return vec![sign(Weight::Proof, "it has a key that `[catalog]` lists under `events`")];
    }
    if mostly(entries, |entry| is_look_alike(entry, words)) {
        return vec![sign(Weight::OtherKind, "its entries are appointments, triggers or recorded events")];
    }
    let path = &root.file.path;
    let names: Vec<&str> = entries.iter().map(|entry| entry.name.value.as_str()).collect();
    let in_entry_or_group = |test: &dyn Fn(Doc<'_>) -> bool| {
        entries.iter().any(|entry| test(entry.doc) || entry.topic.is_some() && entry.group.is_some_and(test))
    };
    let has_names = mostly(&names, |name| is_event_like(name));
    let has_fields = in_entry_or_group(&|doc| words.has_fields(doc));
    let has_parties = in_entry_or_group(&|doc| words.has_parties(doc));
    let is_sent = || {
        let cues = Cues::of(root.at().text());
        cues.travels() || has_names && [Cue::Parties, Cue::Topics, Cue::Payloads].into_iter().any(|cue| cues.has(cue))
    };
    let signs = [
        (has_names, "names like those of events"),
        (has_fields, "payloads"),
        (has_parties, "publishers or consumers"),
        (is_among_events(path), "a path that suggests events"),
    ];
    let present: Vec<&str> = signs.iter().filter(|(is_there, _)| *is_there).map(|(_, sign)| *sign).collect();
    let is_listed = matches!(first.listing, ListedAs::Informal(Some(key)) if names_events(key));
    let is_enough = match (has_names, has_fields, has_parties) {
        (false, false, false) => is_among_contracts(path),
        (true, false, false) => {
            is_named_for_events(path)
                || is_among_events(path) && (is_sent() || is_listed && mostly(&names, |name| tells_what_happened(name)))
        }
        (false, true, false) => is_named_for_events(path) || is_sent(),
        _ => present.len() >= 2,
    };
    let weight = if is_enough { Some(Weight::Strong) } else { (has_names && is_sent()).then_some(Weight::Weak) };
    let what = format!("it is in a list that has {}", present.join(", "));
    weight.map(|weight| sign(weight, &what)).into_iter().chain(against_by_path(path)).collect()
}
