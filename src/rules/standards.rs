//! House standards on what a contract states. A diff reports only the offences that base did not have.

use std::sync::Arc;

use super::{Rules, naming, phrase};
use crate::config::{Metadata, Versioning};
use crate::contract::Contract;
use crate::events::{Inventory, Lineage};
use crate::model::{ChangeKind, Rule, Scheme, Version};
use crate::rules::{EventDiff, Finding};
use crate::words::{same_word, some_of};

impl Rules<'_> {
    pub(super) fn new_offences(
        &self,
        base: &Inventory,
        head: &Inventory,
        event: &Lineage,
        diffs: &[EventDiff],
    ) -> Vec<Finding> {
        let same_files = |(old, new): (&Arc<Contract>, &Arc<Contract>)| Arc::ptr_eq(&old.at.file, &new.at.file);
        if diffs.is_empty() && event.old.len() == event.new.len() && event.old.iter().zip(&event.new).all(same_files) {
            return Vec::new();
        }
        let deep = diffs.iter().flat_map(|diff| &diff.changes).any(|change| change.kind != ChangeKind::DocsChanged);
        let mut found = self.offences(head, &event.new, deep);
        if !found.is_empty() {
            let known: rustc_hash::FxHashSet<_> =
                self.offences(base, &event.old, deep).into_iter().map(|old| (old.rule, old.subject)).collect();
            found.retain(|finding| !known.contains(&(finding.rule, finding.subject.clone())));
        }
        if deep {
            found.extend(self.personal_data(base, head, event));
        }
        found
    }

    /// Of one event's contracts. Only with `deep` are the payloads' fields looked at.
    pub(super) fn offences(&self, inventory: &Inventory, contracts: &[Arc<Contract>], deep: bool) -> Vec<Finding> {
        let mut found = self.lifecycle(contracts);
        for contract in contracts.iter().rev().filter(|contract| contract.is_published()) {
            let exempt = self.config.envelope.as_ref().is_some_and(|envelope| contract.is_called(&envelope.event));
            let mut own: Vec<Finding> =
                mismatch(contract).into_iter().chain(self.examples(inventory, contract)).collect();
            if !exempt {
                own.extend(naming::offences(&self.config.naming, contract));
                own.extend(self.requirements(contract));
            }
            if deep {
                own.extend(self.forbidden(inventory, contract));
            }
            found.extend(own.into_iter().map(|finding| finding.on(contract)));
        }
        let mut seen = rustc_hash::FxHashSet::default();
        found.retain(|finding| seen.insert((finding.rule, finding.subject.clone())));
        found.into_iter().filter_map(|finding| self.settle(finding, None)).collect()
    }

    fn requirements(&self, contract: &Contract) -> Vec<Finding> {
        let (require, name) = (&self.config.require, &contract.name);
        let mut found = Vec::new();
        for wanted in &require.metadata {
            let (stated, what) = match wanted {
                Metadata::Owner => (contract.owner.is_some(), "owner"),
                Metadata::Consumers => (!contract.consumers.is_empty(), "consumers"),
                Metadata::Version => (contract.versioned, "version"),
                Metadata::Topic => (!contract.topics.is_empty(), "topic"),
                Metadata::Key => (contract.key.is_some() || contract.key_schema.is_some(), "key"),
                Metadata::Description => (!contract.description.is_empty(), "description"),
                Metadata::Example => (!contract.examples.is_empty(), "example"),
                Metadata::DataClasses => (!contract.data_classes.is_empty(), "data classes"),
            };
            let help = match wanted {
                Metadata::DataClasses => {
                    "add a table with the columns Field and Data class to the Markdown contract".to_owned()
                }
                _ => contract.syntax.state.replace("{key}", what),
            };
            found
                .extend((!stated).then(|| {
                    Finding::new(Rule::MissingMetadata, format!("{name} states no {what}"), help).about(what)
                }));
        }
        let version = &contract.version;
        let wanted = match require.versioning.filter(|_| contract.versioned) {
            Some(Versioning::Major) if version.scheme != Scheme::Major => {
                Some(("a major alone", version.major().to_string()))
            }
            Some(Versioning::MajorMinor)
                if version.scheme != Scheme::Dotted || version.digits().matches('.').count() != 1 =>
            {
                Some(("major.minor", format!("{}.{}", version.major(), version.minor())))
            }
            _ => None,
        };
        if let Some((form, spelled)) = wanted.and_then(|(form, text)| Some((form, Version::parse(&text)?))) {
            let message = format!("{name} has the version {version}, and the standard is {form}");
            found.push(
                Finding::new(Rule::VersionFormat, message, phrase(contract.syntax.set_version, &spelled, self.today))
                    .at(contract.version_at()),
            );
        }
        let encoding = contract.payload.map(|payload| payload.encoding());
        if let Some(encoding) = encoding.filter(|own| !require.encodings.is_empty() && !require.encodings.contains(own))
        {
            let allowed = require.encodings.iter().map(|allowed| allowed.name()).collect::<Vec<_>>().join(" or ");
            let message = format!("{name} is encoded as {}, and the standard is {allowed}", encoding.name());
            found.push(
                Finding::new(Rule::EncodingNotAllowed, message, format!("write its payload in {allowed}"))
                    .about(encoding.name()),
            );
        }
        found
    }

    pub(super) fn envelope(&self, inventory: &Inventory) -> Vec<Finding> {
        let Some(envelope) = &self.config.envelope else { return Vec::new() };
        let name = &envelope.event;
        let all = inventory.contracts.iter().chain(&inventory.latent);
        let found = match all.filter(|contract| contract.is_called(name)).max_by_key(|contract| &contract.version) {
            None => {
                let help = "define it, or correct `event` under `[envelope]`; `evcompat list` shows the names";
                vec![Finding::new(Rule::EnvelopeIncomplete, format!("no contract defines the envelope {name}"), help)]
            }
            Some(contract) => {
                let fields =
                    contract.payload.map(|payload| inventory.types.fields(payload, |_| true)).unwrap_or_default();
                let missing =
                    envelope.fields.iter().filter(|wanted| !fields.iter().any(|field| same_word(&field.path, wanted)));
                let help = format!("add it; the standard lists {}", some_of(&envelope.fields, 20));
                let finding = |field| {
                    Finding::new(Rule::EnvelopeIncomplete, format!("the envelope {name} lacks `{field}`"), &help)
                        .about(field)
                };
                missing.map(|field| finding(field).on(contract)).collect()
            }
        };
        found.into_iter().filter_map(|finding| self.settle(finding, None)).collect()
    }
}

fn mismatch(contract: &Contract) -> Option<Finding> {
    // A document's version says nothing of one message's channel.
    let mut marks = contract.version_marks.iter().filter(|_| contract.document.is_none());
    let other = marks.find(|mark| mark.value.major() != contract.version.major())?;
    let message = format!(
        "{} declares the version {}, and its name or topic says {}",
        contract.name, contract.version, other.value
    );
    let help = format!("write v{} here, or correct the version at {}", contract.version.major(), contract.version_at());
    Some(Finding::new(Rule::VersionMismatch, message, help).at(&other.at).about(format!(
        "{} {}",
        contract.version.major(),
        other.value.major()
    )))
}
