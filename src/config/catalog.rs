//! A team's own keys in YAML and JSON catalogs.

use schemars::JsonSchema;
use serde::Deserialize;

/// Each key lists a team's own keys that mean the same as the built-in ones.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct CatalogKeys {
    /// Keys of a list or map of events. A file that has one needs no other sign of being about events.
    pub events: Vec<String>,
    pub name: Vec<String>,
    pub version: Vec<String>,
    pub topic: Vec<String>,
    pub payload: Vec<String>,
    /// Top-level keys of the fields that all events of a file share.
    pub envelope: Vec<String>,
    pub key: Vec<String>,
    pub producer: Vec<String>,
    pub consumers: Vec<String>,
}
