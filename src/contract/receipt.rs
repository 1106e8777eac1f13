//! A document's word that its service receives an event.

use crate::model::{Location, Version};

/// It makes a declared consumer for the repository that publishes the event, and nothing in its own.
#[derive(Debug, Clone)]
pub struct Receipt {
    /// Where the document names the service.
    pub service: Option<String>,
    /// Without the version.
    pub event: String,
    /// The event's own, and never that of the document.
    pub version: Option<Version>,
    pub topics: Vec<String>,
    pub at: Location,
}
