//! The standards in `[require]`: what a contract states, and in which form.

use super::evidence::PublishedVersion;
use super::wording::phrase;
use super::{Checker, Rule, Violation};
use crate::config::{Metadata, Versioning};
use crate::contract::Contract;
use crate::model::{Explanation, Scheme, Severity, Version};

pub static MISSING_METADATA: Rule = Rule {
    explanation: Explanation {
        id: "missing-metadata",
        what: "A contract lacks something that `[require] metadata` lists.",
        why: "Nobody can be asked or warned about an event without an owner or consumers.",
        example: "- owner: order-service",
        fix: "State it in the contract.",
    },
    default: Some(Severity::Error),
    checks: &[Checker::VersionStandard(missing_metadata)],
    ..Rule::USUAL
};

fn missing_metadata(published: &PublishedVersion<'_, '_>) -> Vec<Violation> {
    if published.is_envelope() {
        return Vec::new();
    }
    published
        .context
        .config
        .require
        .metadata
        .iter()
        .filter_map(|wanted| unstated(published.contract, *wanted))
        .collect()
}

fn unstated(contract: &Contract, wanted: Metadata) -> Option<Violation> {
    let what = match wanted {
        Metadata::Owner if contract.parties.owner.is_none() => "owner",
        Metadata::Consumers if contract.parties.consumers.is_empty() && !contract.parties.states_consumers => {
            "consumers"
        }
        Metadata::Version if !contract.versioning.is_stated => "version",
        Metadata::Topic if contract.routing.topics.is_empty() => "topic",
        Metadata::Key if contract.routing.key.is_none() && contract.schemas.key.is_none() => "key",
        Metadata::Description if contract.notes.description.is_empty() => "description",
        Metadata::Example if contract.notes.examples.is_empty() => "example",
        Metadata::DataClasses if contract.notes.data_classes.is_empty() => "data classes",
        _ => return None,
    };
    let help = match wanted {
        Metadata::DataClasses => {
            "add a table with the columns Field and Data class to the Markdown contract".to_owned()
        }
        _ => contract.format.state.replace("{key}", what),
    };
    Some(Violation::new(format!("{} states no {what}", contract.name), help).about(what))
}

pub static VERSION_FORMAT: Rule = Rule {
    explanation: Explanation {
        id: "version-format",
        what: "A version is not written as `[require] versioning` says.",
        why: "The form of a version decides which bumps it needs.",
        example: "- version: \"1.0\"\n+ version: 1",
        fix: "Write the version in the required form.",
    },
    default: Some(Severity::Error),
    checks: &[Checker::VersionStandard(version_format)],
    ..Rule::USUAL
};

fn version_format(published: &PublishedVersion<'_, '_>) -> Vec<Violation> {
    let PublishedVersion { context, contract, .. } = published;
    if !contract.versioning.is_stated || published.is_envelope() {
        return Vec::new();
    }
    let version = &contract.version;
    let is_major_minor = || version.scheme == Scheme::Dotted && version.digits().matches('.').count() == 1;
    let (form, spelled) = match context.config.require.versioning {
        Some(Versioning::Major) if version.scheme != Scheme::Major => ("a major alone", version.major().to_string()),
        Some(Versioning::MajorMinor) if !is_major_minor() => {
            ("major.minor", format!("{}.{}", version.major(), version.minor()))
        }
        _ => return Vec::new(),
    };
    let Some(spelled) = Version::parse(&spelled) else { return Vec::new() };
    let message = format!("{} has the version {version}, and the standard is {form}", contract.name);
    let help = phrase(contract.format.set_version, &spelled, context.today);
    vec![Violation::new(message, help).at(contract.version_at())]
}

pub static ENCODING_NOT_ALLOWED: Rule = Rule {
    explanation: Explanation {
        id: "encoding-not-allowed",
        what: "A payload's encoding is not in `[require] encodings`.",
        why: "Consumers may have no decoder for it.",
        example: "+ payload: {id: string}",
        fix: "Write the contract in an allowed encoding.",
    },
    default: Some(Severity::Error),
    checks: &[Checker::VersionStandard(encoding)],
    ..Rule::USUAL
};

fn encoding(published: &PublishedVersion<'_, '_>) -> Vec<Violation> {
    let (allowed, contract) = (&published.context.config.require.encodings, published.contract);
    let Some(own) = contract.schemas.payload.map(|payload| payload.encoding()) else { return Vec::new() };
    if allowed.is_empty() || allowed.contains(&own) || published.is_envelope() {
        return Vec::new();
    }
    let allowed = allowed.iter().map(|allowed| allowed.name()).collect::<Vec<_>>().join(" or ");
    let message = format!("{} is encoded as {}, and the standard is {allowed}", contract.name, own.name());
    vec![Violation::new(message, format!("write its payload in {allowed}")).about(own.name())]
}
