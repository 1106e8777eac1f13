//! Phrases that several rules put into their findings.

use jiff::civil::Date;

use crate::contract::{Contract, Naming};
use crate::model::{Located, Side, Sides, Version};
use crate::words::some_of;

/// Fills in one of a format's phrases.
pub fn phrase(template: &str, version: &Version, date: Date) -> String {
    let filled = template.replace("{version}", &version.to_string()).replace("{major}", &version.major().to_string());
    filled.replace("{date}", &date.to_string())
}

/// Fills in a format's phrase for dual publishing. The entry names the old major's consumers, so that they hold it.
pub fn dual_publish_phrase(template: &str, version: &Version, date: Date, consumers: &[&str]) -> String {
    let quoted = serde_json::Value::from(consumers).to_string().replace("\",\"", "\", \"");
    let is_plain = consumers.iter().all(|name| name.chars().all(|c| c.is_alphanumeric() || "-_./ ".contains(c)));
    let listed = if is_plain { format!("[{}]", consumers.join(", ")) } else { quoted.clone() };
    let more = |text: String| if consumers.is_empty() { String::new() } else { text };
    let yaml = format!("{{version: \"{version}\", sunset: {date}{}}}", more(format!(", consumers: {listed}")));
    let json =
        format!("{{\"version\": \"{version}\", \"sunset\": \"{date}\"{}}}", more(format!(", \"consumers\": {quoted}")));
    let words = format!("{version} until {date}{}", more(format!(", consumers: {}", consumers.join(", "))));
    phrase(template, version, date).replace("{yaml}", &yaml).replace("{json}", &json).replace("{words}", &words)
}

/// For a schema that is an event only because nothing else uses it.
pub fn how_to_exclude(contract: &Contract) -> String {
    if contract.is_informal() || matches!(contract.identity.naming, Naming::Declared | Naming::Key | Naming::Topic) {
        return String::new();
    }
    format!("\nif {} is no event, add {} to evcompat.toml", contract.name, exclusion(contract.path()))
}

/// A wrong guess must be easy to see and to undo.
pub fn how_it_was_read(contract: &Contract) -> Option<String> {
    let (source, path) = (contract.notes.read_from.as_ref()?, contract.path());
    Some(format!(
        "\n{} is an informal contract, read from {source} in {}; if that is no contract, add {} to evcompat.toml",
        contract.name,
        contract.at.file.shown_path(),
        exclusion(path)
    ))
}

/// `; it is replaced by order.placed`, or nothing.
pub fn succession(successors: &[Located<String>]) -> String {
    if successors.is_empty() {
        return String::new();
    }
    format!("; it is replaced by {}", some_of(successors.iter().map(|name| &name.value), 5))
}

pub fn exclusion(path: &str) -> String {
    format!("`exclude = [{}]`", toml::Value::from(globset::escape(path)))
}

/// Who reads the old version, and whether stored events are lost to new code.
pub fn impact(consumers: &[String], version: &Version, breaks: Sides) -> Option<String> {
    if breaks.is_empty() {
        return None;
    }
    let version = version.spoken();
    let readers = match consumers {
        [] => format!("consumers of {version}"),
        [only] => format!("{only} (it reads {version})"),
        _ => format!("{} (they read {version})", some_of(consumers, 20)),
    };
    let parts = breaks.each().map(|side| match side {
        Side::Consumers => readers.as_str(),
        Side::Replay => "replay of stored events",
    });
    Some(parts.collect::<Vec<_>>().join(", and "))
}
