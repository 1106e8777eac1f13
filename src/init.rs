//! `evcompat init`: a first configuration, from what the repository holds. A preset is only text.

use std::collections::{BTreeMap, BTreeSet};

use clap::ValueEnum;

use crate::contract::{Contract, Naming};
use crate::error::{Error, Result};
use crate::events::Inventory;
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
    let rpc_files = inventory.types.proto.files.iter().filter(|file| !file.rpc_types.is_empty());
    let services: BTreeSet<&str> = rpc_files.map(|file| file.source.path.as_str()).collect();
    let is_event = |contract: &&Contract| {
        let suggestive = regex!("(?i)event|topic|kafka|nats|stream|messages").is_match(contract.path());
        let looks_otherwise = match contract.schemas.payload {
            Some(crate::schema::TypeRef::Protobuf(_)) => services
                .iter()
                .any(|service| crate::source::folder_of(service) == crate::source::folder_of(contract.path())),
            _ => {
                contract.identity.naming == Naming::Path
                    && regex!("(?i)config|setting|option|manifest|openapi").is_match(contract.path())
            }
        };
        contract.identity.naming == Naming::Declared || suggestive || !looks_otherwise
    };
    let (events, others): (Vec<&Contract>, Vec<&Contract>) =
        inventory.contracts.iter().map(|contract| &**contract).partition(is_event);
    let wanted: BTreeSet<&str> = events.iter().map(|contract| contract.path()).collect();
    let unwanted: BTreeSet<&str> =
        others.iter().map(|contract| contract.path()).chain(services).filter(|path| !wanted.contains(path)).collect();
    let narrows = !wanted.is_empty() && !unwanted.is_empty();
    let include = if narrows {
        // Left out, a file that seems to describe events would no longer be warned of.
        let unchecked = inventory.gaps.iter().filter(|gap| !gap.is_flaw()).map(|gap| gap.path());
        let kept = wanted.iter().copied().chain(unchecked.filter(|path| !unwanted.contains(path)));
        let patterns: BTreeSet<String> = kept.map(|path| widest_pattern(path, &unwanted)).collect();
        format!(
            "# Only these files hold events; the other schemas look like gRPC or configuration.\ninclude = {}",
            toml_list(patterns.iter().map(String::as_str))
        )
    } else {
        "# The whole repository is searched. To narrow that:\n# include = [\"events/**\"]".to_owned()
    };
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
    if narrows {
        remarks.push(format!("Its `include` leaves out {}; widen it if they hold events.", some_of(unwanted, 5)));
    }
    if matches!(preset, Some(Preset::Nats)) && envelope(&events).is_none() {
        remarks.push(
            "No contract is an envelope yet, so `lint` fails until you define one or drop [envelope].".to_owned(),
        );
    }
    Proposal {
        config: format!("{include}\n\n{standard}"),
        found: match inventory.events().len() {
            0 => format!("Found no event contracts yet.{unreadable}"),
            events => format!("Found {} ({}).{unreadable}", count(events, "event"), some_of(formats, 7)),
        },
        remarks,
    }
}

/// The highest folder around `path` that holds none of the unwanted files, else the file alone.
fn widest_pattern(path: &str, unwanted: &BTreeSet<&str>) -> String {
    let mut folders = path.match_indices('/').map(|(end, _)| &path[..=end]);
    let clean = folders.find(|folder| !unwanted.iter().any(|other| other.starts_with(folder)));
    clean.map_or_else(|| globset::escape(path), |folder| format!("{}**", globset::escape(folder)))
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
