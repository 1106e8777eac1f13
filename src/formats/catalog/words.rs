//! The keys that mean something in a catalog, built in or added by a team, and the texts that may name an event.

use crate::config::CatalogKeys;
use crate::formats::common::shorthand::FieldList;
use crate::syntax::document::Doc;
use crate::words::names::is_among;
use crate::words::tense::tells_what_happened;
use crate::words::{fold, regex, same_word};

pub const NAME: [&str; 7] = ["name", "subject", "id", "type", "eventType", "event", "event_name"];
pub const VERSION: [&str; 3] = ["version", "eventVersion", "schema_version"];
pub const TOPIC: [&str; 5] = ["topic", "topics", "subject", "routing_key", "channel"];
pub const PAYLOAD: [&str; 8] =
    ["payload", "fields", "schema", "payload_schema", "schema_path", "schema_file", "schema_ref", "properties"];
/// A payload in an entry that has no other, and no sign of a catalog on their own.
pub const PAYLOAD_OTHERWISE: [&str; 2] = ["data", "body"];

/// Names that go over the wire, and so outrank the key that an entry stands under.
pub const WIRE_NAME: [&str; 4] = ["event_name", "event_type", "event", "detail_type"];
// The keys of loose entries, here and below, are in English, Spanish, Portuguese, French, German, Italian and Russian.
const OTHER_NAME: &str = "name type subject topic id routing_key message command channel code key nombre nome nom \
    evento имя событие";
const OTHER_TOPIC: &str = "kafka_topic topic_name nats_subject routing_keys stream exchange topic_pattern \
    subject_pattern";
const OTHER_PAYLOAD: &str = "payload_fields payload_ref payload_type payload_keys payload_shape data_fields data_keys \
    payload_properties event_fields event_properties schema_name event_data message_type includes attributes params \
    parameters props detail key_fields campos champs felder campi поля propiedades propriedades proprietes propriétés \
    eigenschaften proprieta proprietà nutzdaten";
/// Maps in an entry that may hold its payload key.
pub const AROUND_PAYLOAD: [&str; 4] = ["message", "value", "contract", "spec"];
/// Maps at the top that give payloads a name.
pub const DEFINITIONS: [&str; 7] =
    ["payloads", "payload_schemas", "schemas", "types", "definitions", "$defs", "models"];
/// Maps at the top that speak of the whole file, and may hold its envelope.
pub const PREAMBLES: [&str; 6] = ["meta", "metadata", "transport", "defaults", "conventions", "common"];
const ENVELOPE: &str = "envelope event_envelope common_envelope envelope_fields common_fields base_fields base_event \
    common_properties common_payload";
const KEY: &str = "ordering_key keys message_key key_field partition_by partitioned_by";
const PUBLISHERS: &str = "producer producers publisher publishers emitter emitted_by published_by produced_by \
    productor produtor publicador producteur produzent produttore издатель";
const CONSUMERS: &str = "consumers consumer subscribers subscriber consumed_by listeners consumidores consommateurs \
    konsumenten consumatori потребители";
/// Keys of an entry that hold no fields, whatever their values look like.
const OTHER_LABELS: &str = "description summary doc when trigger status lifecycle owner key partition_key example \
    examples versions dual_publish";

/// Keys whose list or map holds events. So does any key that ends in `events`.
const EVENT_LISTS: &str = "eventtypes eventnames eventcatalog eventdefinitions eventos evenements événements eventi \
    ereignisse события publishes produces emits";
const TOPIC_LISTS: &str = "topics subjects channels streams kafkatopics";

/// What the key of a list or map says that it holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    Events,
    Commands,
    Messages,
    Topics,
}

/// The keys for one thing, the preferred one first. They match in any letter case and with any separator.
pub struct KeyList(Vec<String>);

impl KeyList {
    fn new(added: &[String]) -> Self {
        Self(added.to_vec())
    }

    /// Each of `keys` may be several, with spaces between them.
    fn or(mut self, keys: &[&str]) -> Self {
        self.0.extend(keys.iter().flat_map(|keys| keys.split_whitespace()).map(str::to_owned));
        self
    }

    pub fn all_in<'a>(&self, doc: Doc<'a>) -> impl Iterator<Item = Doc<'a>> {
        self.0.iter().filter_map(move |key| doc.find(&[key]))
    }

    pub fn find<'a>(&self, doc: Doc<'a>) -> Option<Doc<'a>> {
        self.all_in(doc).next()
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.iter().any(|own| same_word(own, key))
    }
}

pub struct CatalogWords {
    /// Lists that the team says hold events, which need no other evidence.
    pub declared_lists: KeyList,
    pub added_name: KeyList,
    pub added_payload: KeyList,
    pub name: KeyList,
    pub version: KeyList,
    pub topic: KeyList,
    pub payload: KeyList,
    pub envelope: KeyList,
    pub key: KeyList,
    pub publishers: KeyList,
    pub consumers: KeyList,
    /// Finds an added key for events or payloads in a file's text.
    pub added: Option<regex::Regex>,
}

impl CatalogWords {
    pub fn new(added: &CatalogKeys) -> Self {
        Self {
            declared_lists: KeyList::new(&added.events),
            added_name: KeyList::new(&added.name),
            name: KeyList::new(&added.name).or(&WIRE_NAME).or(&[OTHER_NAME]),
            version: KeyList::new(&added.version).or(&VERSION),
            topic: KeyList::new(&added.topic).or(&TOPIC).or(&[OTHER_TOPIC]),
            payload: KeyList::new(&added.payload).or(&PAYLOAD).or(&[OTHER_PAYLOAD]).or(&PAYLOAD_OTHERWISE),
            envelope: KeyList::new(&added.envelope).or(&[ENVELOPE]),
            key: KeyList::new(&added.key).or(&[KEY]),
            publishers: KeyList::new(&added.producer).or(&[PUBLISHERS]),
            consumers: KeyList::new(&added.consumers).or(&[CONSUMERS]),
            added_payload: KeyList::new(&added.payload),
            added: any_key(added.events.iter().chain(&added.payload)),
        }
    }

    pub fn holds(&self, key: &str) -> Option<Holds> {
        match fold(key).as_str() {
            _ if self.declared_lists.has(key) => Some(Holds::Events),
            "commands" => Some(Holds::Commands),
            "messages" | "messagetypes" => Some(Holds::Messages),
            folded if is_among(TOPIC_LISTS, folded) => Some(Holds::Topics),
            _ if regex!("[a-z](_t|T)opics$").is_match(key) => Some(Holds::Topics),
            folded if is_among(EVENT_LISTS, folded) => Some(Holds::Events),
            _ => regex!(
                r"(?i:(^|[_ -])event(s|_types|_names)([_ -](published|produced|emitted))?)$|[a-z]Event(s|Types)$"
            )
            .is_match(key)
            .then_some(Holds::Events),
        }
    }

    /// The members that hold a payload: by a known key, or by one that ends in `schema` or `payload`.
    pub fn payloads<'a>(&self, entry: Doc<'a>) -> impl Iterator<Item = Doc<'a>> {
        let is_of_other =
            regex!("(?i)^(keys?|headers?|example|sample|request|response|payload|envelope)[_-]?(schema|payload)$");
        let ends_so = move |key: &str| {
            ["_schema", "_payload", "Schema", "Payload"].iter().any(|end| key.ends_with(end))
                && !is_of_other.is_match(key)
        };
        self.payload.all_in(entry).chain(entry.members().filter(move |(key, _)| ends_so(key)).map(|(_, value)| value))
    }

    pub fn has_fields(&self, entry: Doc<'_>) -> bool {
        self.payloads(entry).next().is_some() || lists_by_requirement(entry).next().is_some()
    }

    pub fn has_parties(&self, entry: Doc<'_>) -> bool {
        self.publishers.find(entry).or(self.consumers.find(entry)).is_some()
    }

    /// Whether the key labels an entry, as opposed to holding fields or further entries.
    pub fn is_label(&self, key: &str) -> bool {
        let tables = [&self.name, &self.version, &self.topic, &self.key, &self.publishers, &self.consumers];
        tables.iter().any(|keys| keys.has(key)) || OTHER_LABELS.split(' ').any(|label| same_word(label, key))
    }
}

/// An entry's lists under keys such as `required`, `payload_optional` or `required_data_keys`.
pub fn lists_by_requirement(entry: Doc<'_>) -> impl Iterator<Item = FieldList<'_>> {
    let spelling = regex!(
        r"^(payload|data|fields)?(required|optional)(payload|data)?(fields|keys|properties|props|attributes|params)?$"
    );
    entry.members().filter(|(_, value)| value.text().is_none()).filter_map(move |(key, doc)| {
        let key = fold(key);
        spelling.is_match(&key).then(|| FieldList { doc, required: Some(key.contains("required")) })
    })
}

/// `consumed_events` and `subscriptions` mention events that others define.
pub fn refers_to_others(key: &str) -> bool {
    regex!(
        r"(?i)consum|subscri|listen|handl|inbound|incoming|receiv|ignor|exclu|allow|forbid|block|required|related|trigger"
    )
    .is_match(key)
}

/// A pattern for any of the keys before its colon, as freely spelled as `KeyList` has it.
fn any_key<'k>(keys: impl Iterator<Item = &'k String>) -> Option<regex::Regex> {
    let spelled = |key: &String| {
        let letters = fold(key).chars().map(|letter| regex::escape(&letter.to_string())).collect::<Vec<_>>();
        letters.join("[_. -]?")
    };
    let keys: Vec<String> = keys.map(spelled).collect();
    if keys.is_empty() {
        return None;
    }
    regex::Regex::new(&format!(r#"(?i)(?:{})["']?[ \t]*:"#, keys.join("|"))).ok()
}

const LONGEST_NAME: usize = 200;

/// One word, perhaps with dots, slashes or a `{parameter}`. A wildcard or a template names no event.
pub fn is_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME && regex!(r"^/?[\pL_](?:[\w.:/@-]|\{\w+\})*$").is_match(text) && !text.contains("://")
}

/// Analytics plans write `Order Completed`.
pub fn is_spaced_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME && regex!(r"^\p{Lu}\pL*( \p{Lu}\pL*){1,4}$").is_match(text) && tells_what_happened(text)
}

pub fn is_file_name(text: &str) -> bool {
    regex!(r"(?i)\.(json|ya?ml|avsc|avro|avdl|proto|xsd|md|ts|js|py|go|java|html|png|jpg)(#.*)?$").is_match(text)
}

pub fn is_event_like(name: &str) -> bool {
    let is_marked = regex!(r"\pL\.\pL|\w(Event|[_-]events?)$").is_match(name);
    is_name(name) && !is_file_name(name) && (is_marked || tells_what_happened(name)) || is_spaced_name(name)
}

/// Whether at least half of them, and at least one, pass the test.
pub fn mostly<T>(all: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> bool {
    let (mut passed, mut count) = (0, 0);
    for one in all {
        passed += usize::from(test(one));
        count += 1;
    }
    passed > 0 && 2 * passed >= count
}
