//! A document's word, or the code's, that a service receives an event.

use serde::{Deserialize, Serialize};

use crate::model::{Location, Version};

#[derive(Debug, Clone)]
pub struct Receipt {
    /// `None` for the repository as a whole.
    pub service: Option<String>,
    pub declaration: DeclaredBy,
    /// Without the version.
    pub event: String,
    /// The event's own, and never that of the document.
    pub version: Option<Version>,
    /// `None` for all.
    pub fields: Option<Vec<String>>,
    /// With its namespace, if the service has a type of its own for the event.
    pub type_name: Option<String>,
    pub topics: Vec<String>,
    pub at: Location,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DeclaredBy {
    /// An entry in `evcompat.toml`.
    Consumes,
    /// An AsyncAPI operation or an EventCatalog service. It counts for other repositories only.
    Receives,
    /// Its code receives a type of its own, and so reads exactly that type's fields.
    Copy,
    /// Its code receives the very type that its repository publishes. It counts for that repository only.
    OwnType,
    /// Its code receives a type from a library, or a class that is generated from a schema.
    ImportedType,
}

impl DeclaredBy {
    pub fn is_code(self) -> bool {
        self == Self::Copy || self.shares_the_type()
    }

    /// Which fields it reads is not known, and it changes with the publisher's type.
    pub fn shares_the_type(self) -> bool {
        matches!(self, Self::OwnType | Self::ImportedType)
    }
}
