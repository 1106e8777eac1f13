//! Phrases that several rules put into their findings.

use jiff::civil::Date;

use super::{Context, Violation};
use crate::contract::{Authority, Contract, Naming, Standing};
use crate::model::{Located, Side, Sides, Version};
use crate::words::{count, some_of};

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

/// A wrong guess must be easy to see and to undo. Where nothing is guessed, there is nothing to say.
pub fn advice_on_standing(contract: &Contract, standing: Standing) -> Option<String> {
    let name = &contract.name;
    let exclusion = format!("`exclude = [{}]`", pattern_for(contract));
    let source = contract.notes.read_from.as_ref().filter(|_| contract.is_informal());
    let mut lines = Vec::from_iter(source.map(|source| {
        format!("{name} is an informal contract, read from {source} in {}", contract.at.file.shown_path())
    }));
    let sends: indexmap::IndexSet<String> = contract.usage.sends.iter().map(|send| send.at.to_string()).collect();
    if !sends.is_empty() && standing == Standing::Event {
        lines.push(format!("{name} is published at {}", some_of(sends, 3)));
    }
    if contract.authority == Authority::Code && standing == Standing::Event {
        if !contract.signs.is_empty() && !contract.has_proof() {
            lines.push(format!("{name} is taken for an event because {}", contract.reasons()));
            lines.push(format!("if it is none, add {exclusion} to evcompat.toml"));
        }
    } else if standing == Standing::Unsure {
        lines.push(format!("this is a warning because {name} may be no event: {}", contract.reasons()));
        lines.push(format!("if it is one, add {} to evcompat.toml; if not, {exclusion}", declaration(contract)));
    } else if contract.signs.is_empty() || source.is_some() && !contract.has_proof() {
        lines.push(format!("if {name} is no event, add {exclusion} to evcompat.toml"));
    }
    (!lines.is_empty()).then(|| lines.join("\n"))
}

pub fn declaration(contract: &Contract) -> String {
    format!("`declare = [{}]`", pattern_for(contract))
}

/// The pattern that means this one event, as TOML.
pub fn pattern_for(contract: &Contract) -> toml::Value {
    let path = globset::escape(contract.path());
    match contract.identity.naming {
        Naming::Path => path.into(),
        Naming::TypeName => {
            format!("{path}#{}", globset::escape(contract.type_name().unwrap_or(&contract.name))).into()
        }
        _ => format!("{path}#{}", globset::escape(&contract.name)).into(),
    }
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

/// For a sunset that comes too soon, be it a version's or a field's. `governing` chooses the policy.
pub fn short_notice(
    context: &Context<'_>,
    governing: &Contract,
    what: &str,
    sunset: &Located<Date>,
    remark: &str,
) -> Violation {
    let days = count(context.policy(Some(governing)).notice_days.into(), "day");
    let message = format!("{what} has its sunset on {}, with less than {days} of notice{remark}", sunset.value);
    Violation::new(message, format!("set it to {} or later", context.earliest_sunset(governing))).at(&sunset.at)
}
