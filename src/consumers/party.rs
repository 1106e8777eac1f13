//! A service that publishes or reads an event, and how that is known.

use std::fmt::{self, Display};

use serde::Serialize;

use super::{DeclaredBy, DeclaredConsumer};
use crate::model::{Location, Version};

#[derive(Debug, Clone)]
pub struct Party {
    /// In one spelling throughout the organisation.
    pub service: String,
    /// One, except for a consumer to whom any of several majors will do.
    pub versions: Vec<Version>,
    pub fields: Fields,
    pub evidence: Evidence,
}

/// What a consumer reads of an event. In JSON that is `null`, `"all"` or the list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fields {
    All,
    /// Only its name is known.
    #[serde(untagged)]
    Unknown,
    #[serde(untagged)]
    Only(Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Evidence {
    pub basis: Basis,
    /// The peer that has the file, or `None` for this repository.
    pub repository: Option<String>,
    pub file: String,
    pub line: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// The event's contract names the service.
    Contract,
    /// The contract names no publisher, and the service is its one owner.
    Owner,
    /// The service says so itself, in `evcompat.toml` or in a document of its own.
    Declaration,
    Code,
}

impl Party {
    pub fn is_on(&self, major: &Version) -> bool {
        self.versions.iter().any(|own| own.same_major(major))
    }

    /// Whether it would be left with nothing, were this major to go.
    pub fn is_only_on(&self, major: &Version) -> bool {
        self.versions.len() == 1 && self.is_on(major)
    }
}

impl Fields {
    /// Whether the consumer is known to read what `is_reached` accepts a path to.
    pub fn include(&self, is_reached: impl Fn(&str) -> bool) -> bool {
        match self {
            Self::Unknown => false,
            Self::All => true,
            Self::Only(paths) => paths.iter().any(|path| is_reached(path)),
        }
    }
}

impl Evidence {
    pub(super) fn at(basis: Basis, repository: Option<&str>, at: &Location) -> Self {
        Self { basis, repository: repository.map(str::to_owned), file: at.file.path.clone(), line: at.line() }
    }

    /// For a page that is committed, and must not go stale when a line moves.
    pub fn without_line(&self) -> String {
        self.said("in", "")
    }

    fn said(&self, preposition: &str, line: &str) -> String {
        let repository = self.repository.as_ref().map(|name| format!("{name}:")).unwrap_or_default();
        let place = format!("{repository}{}{line}", self.file);
        match self.basis {
            Basis::Contract => "stated in the contract".to_owned(),
            Basis::Owner => "its owner; no publisher is stated".to_owned(),
            Basis::Declaration => format!("declared in {place}"),
            Basis::Code => format!("found in code {preposition} {place}"),
        }
    }
}

impl From<&DeclaredConsumer> for Evidence {
    fn from(consumer: &DeclaredConsumer) -> Self {
        let basis = match consumer.declaration {
            DeclaredBy::Consumes | DeclaredBy::Receives => Basis::Declaration,
            DeclaredBy::Copy | DeclaredBy::OwnType | DeclaredBy::ImportedType => Basis::Code,
        };
        Self { basis, repository: consumer.repository.clone(), file: consumer.file.clone(), line: consumer.line }
    }
}

/// `found in code at billing/main.go:12`.
impl Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.said("at", &format!(":{}", self.line)))
    }
}
