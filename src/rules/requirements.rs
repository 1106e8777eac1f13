//! The standards in `[require]` and `[envelope]`: what a contract states, and in which form.

use super::evidence::{PublishedVersion, SideContracts};
use super::wording::phrase;
use super::{Checker, Rule, Violation};
use crate::config::{Envelope, Metadata, Versioning};
use crate::contract::Contract;
use crate::model::{Scheme, Version};
use crate::words::{same_word, some_of};

pub static MISSING_METADATA: Rule = Rule {
    id: "missing-metadata",
    what: "A contract lacks something that `[require] metadata` lists.",
    why: "Nobody can be asked or warned about an event without an owner or consumers.",
    example: "- owner: order-service",
    fix: "State it in the contract.",
    checks: &[Checker::VersionStandard(missing_metadata)],
    ..Rule::ERROR
};

fn missing_metadata(published: &PublishedVersion<'_, '_>) -> Vec<Violation> {
    if published.is_envelope() {
        return Vec::new();
    }
    let required = &published.context.config.require.metadata;
    required.iter().filter_map(|wanted| unstated(published.contract, *wanted)).collect()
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
    id: "version-format",
    what: "A version is not written as `[require] versioning` says.",
    why: "The form of a version decides which bumps it needs.",
    example: "- version: \"1.0\"\n+ version: 1",
    fix: "Write the version in the required form.",
    checks: &[Checker::VersionStandard(version_format)],
    ..Rule::ERROR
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
    id: "encoding-not-allowed",
    what: "A payload's encoding is not in `[require] encodings`.",
    why: "Consumers may have no decoder for it.",
    example: "+ payload: {id: string}",
    fix: "Write the contract in an allowed encoding.",
    checks: &[Checker::VersionStandard(encoding)],
    ..Rule::ERROR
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

pub static ENVELOPE_INCOMPLETE: Rule = Rule {
    id: "envelope-incomplete",
    what: "The event that `[envelope]` names is missing, or lacks one of its fields.",
    why: "Tracing and routing read these fields from every event.",
    example: "- string trace_id = 6;",
    fix: "Add the field.",
    checks: &[Checker::SideStandard(incomplete)],
    ..Rule::ERROR
};

fn incomplete(SideContracts { context, inventory, .. }: &SideContracts<'_>) -> Vec<Violation> {
    let Some(envelope @ Envelope { event: Some(name), .. }) = &context.config.envelope else { return Vec::new() };
    let versions = inventory.with_non_events().filter(|contract| contract.is_called(name));
    let Some(contract) = versions.max_by_key(|contract| &contract.version) else {
        let help = "define it, or correct `event` under `[envelope]`; `evcompat list` shows the names";
        return vec![Violation::new(format!("no contract defines the envelope {name}"), help)];
    };
    let fields = inventory.payload_fields(contract);
    let missing = envelope.fields.iter().filter(|wanted| !fields.iter().any(|field| same_word(&field.path, wanted)));
    let help = format!("add it; the standard lists {}", some_of(&envelope.fields, 20));
    let violation = |field| {
        let message = format!("the envelope {name} lacks `{field}`");
        Violation::new(message, &help).on(contract).about(field)
    };
    missing.map(violation).collect()
}
