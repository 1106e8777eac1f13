//! What a schema's name, title and place say about whether it is an event.

use crate::contract::{Contract, Sign, Weight};
use crate::model::SourceFile;
use crate::schema::TypeRef;
use crate::syntax::file_type::{self, without_extension};
use crate::words::names::{is_among, is_participle, last_full_word, words_in};
use crate::words::regex;

/// What else a schema describes. A name that is one of the words says what the schema is. A name that ends in one, or a
/// folder that is called so, only speaks against it.
struct Purpose {
    what: &'static str,
    names: &'static str,
    folders: &'static str,
}

const PURPOSES: [Purpose; 4] = [
    Purpose {
        what: "settings",
        names: "config configuration setting settings options preferences",
        folders: "conf config configs configuration settings",
    },
    Purpose { what: "a tool's file format", names: "file files yaml toml", folders: "public static website www" },
    Purpose { what: "a form or a response", names: "form response", folders: "forms requests responses" },
    Purpose { what: "stored state", names: "", folders: "database db entities persistence storage store" },
];

const STUB_FOLDERS: &str = "fixture fixtures mock mocks stub stubs";

/// For a schema that no document describes.
pub fn of_schema(contract: &Contract) -> Vec<Sign> {
    if contract.is_declared() {
        return vec![Sign::new(Weight::Proof, "it states a name, a topic or consumers").at(contract.at.clone())];
    }
    let name = contract.type_name().unwrap_or(&contract.name);
    let package =
        contract.name.rsplit_once('.').filter(|_| !contract.name.contains('/')).map_or("", |(package, _)| package);
    let mut signs = Vec::from_iter(of_name("its name", name));
    let is_named_event = signs.iter().any(|sign| sign.weight == Weight::Strong);
    let places = without_extension(contract.path()).split('/').filter(|place| *place != name).chain(package.split('.'));
    signs.extend(of_places(places).filter(|sign| !is_named_event || sign.weight != Weight::Against));
    // Nobody writes settings or forms in Avro, whatever the record is about.
    if matches!(contract.schemas.payload, Some(TypeRef::Avro(_))) {
        signs.retain(|sign| sign.weight == Weight::Strong);
    }
    signs
}

/// For one that is too broken to have a name.
pub fn of_unreadable(file: &SourceFile) -> Vec<Sign> {
    if regex!("(?i-u)@event|x-event-name|x-topic").is_match(&file.text) {
        return vec![Sign::new(Weight::Proof, "it states a name or a topic")];
    }
    let path = without_extension(&file.path);
    if matches!(file_type::extension(&file.path).as_deref(), Some("proto" | "avsc" | "avdl")) {
        // Its messages or records have names of their own, so the file's is only a place.
        return of_places(path.split('/')).collect();
    }
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    of_name("its name", name).into_iter().chain(of_places(folders.split('/'))).collect()
}

/// `label` says whose name it is: `its title`.
pub fn of_name(label: &str, name: &str) -> Option<Sign> {
    let mut words = words_in(name);
    words.retain(|word| !is_among("json schema schemas v", word));
    if words.iter().any(|word| is_event_word(word)) || words.len() > 1 && tells_an_event(&words) {
        return Some(Sign::new(Weight::Strong, format!("{label} speaks of an event")));
    }
    // In "configuration file", the first word says more.
    let purpose_of = |word: &String| PURPOSES.iter().find(|purpose| is_among(purpose.names, word));
    let ending: Vec<&Purpose> = words.iter().rev().map_while(purpose_of).collect();
    let weight = if ending.len() == words.len() || ending.len() > 1 { Weight::OtherKind } else { Weight::Against };
    Some(Sign::new(weight, format!("{label} suggests {}", ending.last()?.what)))
}

/// Settings often mention events, so it must say that they are sent, too.
pub fn of_description(text: &str) -> Option<Sign> {
    let is_sent = regex!(r"(?i-u)\b(published|emitted|produced|sent)\b").is_match(text);
    (is_sent && speaks_of_events(text)).then(|| Sign::new(Weight::Strong, "its description says that it is published"))
}

pub fn tells_an_event(words: &[String]) -> bool {
    last_full_word(words).is_some_and(|word| is_participle(word) || matches!(word, "event" | "events" | "reset"))
}

pub fn speaks_of_events(place: &str) -> bool {
    words_in(place).iter().any(|word| is_event_word(word) || is_among("topic topics kafka nats amqp pubsub", word))
}

fn is_event_word(word: &str) -> bool {
    word.starts_with("event") && !word.starts_with("eventual") || word.ends_with("events") && word != "prevents"
}

/// Folders and packages, outermost first. The innermost that says anything counts, and a folder of stubs always does.
fn of_places<'p>(places: impl DoubleEndedIterator<Item = &'p str> + Clone) -> impl Iterator<Item = Sign> {
    let bare = |place: &str| place.trim_matches(['_', '.']).to_ascii_lowercase();
    let sign_of = |place: &str| {
        if speaks_of_events(place) {
            return Some(Sign::new(Weight::Strong, format!("`{place}` speaks of events")));
        }
        let word = bare(place);
        let purpose = PURPOSES.iter().find(|purpose| !word.is_empty() && is_among(purpose.folders, &word))?;
        Some(Sign::new(Weight::Against, format!("`{place}` suggests {}", purpose.what)))
    };
    let stubs = places.clone().find(|place| !place.is_empty() && is_among(STUB_FOLDERS, &bare(place)));
    let stubs = stubs.map(|folder| Sign::new(Weight::OtherKind, format!("`{folder}` holds a test's stubs")));
    places.rev().find_map(sign_of).into_iter().chain(stubs)
}
