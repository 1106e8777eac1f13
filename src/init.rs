//! `evcompat init`: a first configuration, from what the repository holds. A preset is only text.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use clap::ValueEnum;

use crate::contract::{Contract, Standing};
use crate::error::{Error, Result};
use crate::events::Inventory;
use crate::report::escape;
use crate::rules::pattern_for;
use crate::words::{count, regex, some_of};

pub const WORKFLOW_PATH: &str = ".github/workflows/evcompat.yml";

#[derive(Clone, Copy, ValueEnum)]
pub enum Preset {
    /// Subjects <prefix>.<domain>.<entity>.<action>, major.minor versions, an envelope
    Nats,
    /// Topics <service>.<aggregate>.<event>.vN, protobuf only
    Kafka,
    /// Markdown documents with data classes and sunsets
    Contracts,
}

pub struct Proposal {
    pub config: String,
    pub found: String,
    /// What in the configuration needs a look.
    pub remarks: Vec<String>,
}

fn toml_list<'t>(items: impl IntoIterator<Item = &'t str>) -> String {
    toml::Value::from(items.into_iter().collect::<Vec<_>>()).to_string()
}

pub fn propose(inventory: &Inventory, preset: Option<Preset>) -> Proposal {
    let (events, unsure): (Vec<&Contract>, Vec<&Contract>) =
        inventory.contracts.iter().map(Arc::as_ref).partition(|contract| contract.standing == Standing::Event);
    let standard = match preset {
        None => include_str!("../templates/presets/plain.toml").to_owned(),
        Some(Preset::Nats) => nats(&events),
        Some(Preset::Kafka) => include_str!("../templates/presets/kafka.toml").to_owned(),
        Some(Preset::Contracts) => include_str!("../templates/presets/contracts.toml").to_owned(),
    };
    let formats: BTreeSet<&str> = inventory.contracts.iter().map(|contract| contract.format.id).collect();
    let unreadable =
        if inventory.flaws().next().is_none() { "" } else { " Some files cannot be read; `evcompat list` names them." };
    let mut remarks = Vec::new();
    if !unsure.is_empty() {
        let names: BTreeSet<&str> = unsure.iter().map(|contract| contract.name.as_str()).collect();
        remarks.push(format!(
            "It asks whether these are events: {}. Until you say, a break in them is a warning.",
            some_of(names, 5)
        ));
    }
    if matches!(preset, Some(Preset::Nats)) && envelope(&events).is_none() {
        remarks.push(
            "No contract is an envelope yet, so `lint` fails until you define one or drop [envelope].".to_owned(),
        );
    }
    Proposal {
        config: format!("{}\n{standard}", choices(&unsure)),
        found: match events.iter().map(|event| &event.name).collect::<BTreeSet<_>>().len() {
            0 => format!("Found no event contracts yet.{unreadable}"),
            events => format!("Found {} ({}).{unreadable}", count(events, "event"), some_of(formats, 7)),
        },
        remarks,
    }
}

/// `declare` and `exclude`, each with a commented line for whatever is unsure. `include` would hide later events.
fn choices(unsure: &[&Contract]) -> String {
    let reasons: BTreeMap<String, String> =
        unsure.iter().map(|own| (pattern_for(own).to_string(), own.reasons())).collect();
    let line = |(pattern, why): (&String, &String)| escape::line(&format!("  # {pattern},  # {why}")) + "\n";
    let lines: String = reasons.iter().map(line).collect();
    let (list, advice) = match lines.is_empty() {
        true => ("[]".to_owned(), "Each takes globs of files, or PATH#Name for one event."),
        false => {
            (format!("[\n{lines}]"), "For each of those below, take the mark off its line in one of the two lists.")
        }
    };
    format!(
        "# What is an event whatever its signs, and what is none.\n# {advice}\ndeclare = {list}\nexclude = {list}\n"
    )
}

fn envelope<'c>(events: &[&'c Contract]) -> Option<&'c Contract> {
    events.iter().copied().find(|contract| contract.name.to_lowercase().ends_with("envelope"))
}

/// The prefix, the domains and the envelope are those that the repository already uses.
fn nats(events: &[&Contract]) -> String {
    let envelope = envelope(events);
    let mut domains = BTreeMap::<&str, Vec<&str>>::new();
    for found in events.iter().filter_map(|contract| regex!(r"^([a-z0-9_]+)\.([a-z0-9_]+)\.").captures(&contract.name))
    {
        let (_, [prefix, domain]) = found.extract();
        domains.entry(prefix).or_default().push(domain);
    }
    let (prefix, domains) =
        domains.into_iter().max_by_key(|(_, domains)| domains.len()).unwrap_or(("app", vec!["order", "user"]));
    include_str!("../templates/presets/nats.toml")
        .replace("PREFIX", prefix)
        .replace("[\"DOMAINS\"]", &toml_list(BTreeSet::from_iter(domains)))
        .replace(
            "\"ENVELOPE\"",
            &toml::Value::from(envelope.map_or("contracts.EventEnvelope", |contract| &contract.name)).to_string(),
        )
}

pub fn workflow(action: &str) -> Result<String> {
    if !regex!(r"^([\w.-]+/[\w./-]+@[\w./-]+|\./[\w./-]*)$").is_match(action) {
        return Err(Error::new(format!("`{action}` does not name an Action"))
            .help("give the repository that hosts evcompat for you, as OWNER/REPO@REF"));
    }
    Ok(include_str!("../templates/workflow.yml").replace("OWNER/evcompat@REF", action))
}
