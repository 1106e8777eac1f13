//! Whether a version is published, until when, and what follows it.

use jiff::civil::Date;

use crate::model::{Located, Version};

#[derive(Debug, Clone, Default)]
pub struct Lifecycle {
    pub status: Status,
    pub sunset: Option<Located<Date>>,
    /// The event that takes its place, or several if it is split. They may be in another repository.
    pub replaced_by: Vec<Located<String>>,
    pub dual_publish: Vec<DualPublish>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Active,
    Draft,
    Deprecated,
    Retired,
}

/// A newer contract's word that an older major is still published.
#[derive(Debug, Clone)]
pub struct DualPublish {
    pub version: Version,
    pub sunset: Option<Located<Date>>,
    /// Who still reads that major, whatever the newer contract lists. `None` if it does not say.
    pub consumers: Option<Vec<String>>,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Draft => "draft",
            Self::Deprecated => "deprecated",
            Self::Retired => "retired",
        }
    }
}
