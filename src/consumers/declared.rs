//! One service's own word that it reads an event.

use std::fmt::{self, Display};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::config::Config;
use crate::contract::{Contract, DeclaredBy, Receipt};
use crate::events::Major;
use crate::model::{Change, FieldSet, SourceFile, Version};
use crate::words::{same_word, without_parameters};

/// Plain text and numbers, so that `sync` can keep it and a `diff` need not read the peer.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DeclaredConsumer {
    pub service: String,
    /// The peer's name, or `None` for this repository.
    pub repository: Option<String>,
    pub declaration: DeclaredBy,
    /// Without the version.
    pub event: String,
    pub version: Option<String>,
    /// `None` for all.
    pub fields: Option<Vec<String>>,
    /// With its namespace, if the service has a type of its own for the event.
    pub type_name: Option<String>,
    pub topics: Vec<String>,
    pub file: String,
    pub line: usize,
}

impl DeclaredConsumer {
    /// All of one repository, whose configuration stands in `file`.
    pub fn all(peer: Option<&str>, config: &Config, file: Option<&Arc<SourceFile>>, receipts: &[Receipt]) -> Vec<Self> {
        let usual = config.service.as_deref().or(peer).unwrap_or("this repository");
        let entries = config.consumes.iter().map(|entry| Self {
            service: entry.service.as_deref().unwrap_or(usual).to_owned(),
            repository: peer.map(str::to_owned),
            declaration: DeclaredBy::Consumes,
            event: entry.name(),
            version: entry.wanted_version().map(|version| version.to_string()),
            fields: entry.fields.as_ref().map(|fields| fields.iter().map(|field| field.get_ref().clone()).collect()),
            type_name: None,
            topics: Vec::new(),
            file: file.map(|file| file.path.clone()).unwrap_or_default(),
            line: file.map_or(1, |file| file.line_of(entry.event.span().start)),
        });
        let received = receipts.iter().map(|receipt| Self {
            service: receipt.service.as_deref().unwrap_or(usual).to_owned(),
            repository: peer.map(str::to_owned),
            declaration: receipt.declaration,
            event: receipt.event.clone(),
            version: receipt.version.as_ref().map(Version::to_string),
            fields: receipt.fields.clone(),
            type_name: receipt.type_name.clone(),
            topics: receipt.topics.iter().map(|topic| without_parameters(topic).into_owned()).collect(),
            file: receipt.at.file.path.clone(),
            line: receipt.at.line(),
        });
        entries.chain(received).collect()
    }

    /// Among the majors that its event has.
    pub fn majors_read<'m, 'a>(&self, majors: &'m [Major<'a>]) -> Vec<&'m Major<'a>> {
        let wanted = self.version.as_deref().and_then(Version::parse);
        majors_meant(&self.event, wanted.as_ref(), &self.topics, majors)
    }

    /// For many changes: the path by which each reaches the consumer, if it does. A shared type's change is shown at one
    /// of its paths, and the consumer may read it at another.
    pub fn paths_to<'c>(&'c self) -> impl Fn(&'c Change) -> Option<&'c str> {
        let fields = self.fields.as_deref().map(|listed| (listed, FieldSet::new(listed)));
        move |change| match &fields {
            // A change to the event as a whole, such as to its topic, reaches even a consumer that reads no field.
            Some((listed, set)) if !change.path.is_empty() => {
                let first = change.first_touched(set)?;
                Some(if set.overlaps(&change.path) { &change.path } else { &listed[first] })
            }
            _ => Some(&change.path),
        }
    }
}

/// `reports (reports:evcompat.toml:4)`.
impl Display for DeclaredConsumer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let repository = self.repository.as_ref().map(|name| format!("{name}:")).unwrap_or_default();
        write!(f, "{} ({repository}{}:{})", self.service, self.file, self.line)
    }
}

/// Who names no version reads the majors that its topic or its spelling of the name picks, and else any of them.
pub(super) fn majors_meant<'m, 'a>(
    event: &str,
    wanted: Option<&Version>,
    topics: &[String],
    majors: &'m [Major<'a>],
) -> Vec<&'m Major<'a>> {
    if let Some(wanted) = wanted {
        // A document's version may have moved on for the sake of its other messages.
        let outgrown =
            || majors.iter().find(|major| major.contract.identity.document.is_some() && major.version > wanted);
        return Major::find(majors, wanted).or_else(outgrown).into_iter().collect();
    }
    let mut meant = Vec::from_iter(majors);
    let mut narrow = |fits: &dyn Fn(&Contract) -> bool| {
        if meant.iter().any(|major| fits(major.contract)) {
            meant.retain(|major| fits(major.contract));
        }
    };
    let is_heard = |topic: &&String| topics.iter().any(|own| *own == without_parameters(topic));
    narrow(&|contract| contract.known_topics().iter().any(is_heard));
    narrow(&|contract| same_word(&contract.identity.written_name, event));
    meant
}
