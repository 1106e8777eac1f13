//! `[[waiver]]`.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

use super::RuleId;
use crate::model::{Change, parse_date};

/// Accepts a finding. It covers the change that adds it, and is inert once merged.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    #[schemars(with = "String")]
    pub rule: RuleId,
    /// The event's name, without its version.
    pub event: String,
    /// Covers changes to this field, and to fields inside it, only.
    pub field: Option<String>,
    /// Why nobody is hurt. Every report shows it.
    pub reason: String,
    /// Also covers later changes, through this day.
    #[serde(default, deserialize_with = "date")]
    #[schemars(with = "Option<String>")]
    pub until: Option<Date>,
}

/// What a waiver is known by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct WaiverKey<'w> {
    pub rule: &'w str,
    pub event: &'w str,
    pub field: Option<&'w str>,
}

impl Waiver {
    pub fn key(&self) -> WaiverKey<'_> {
        WaiverKey { rule: self.rule.get_ref(), event: &self.event, field: self.field.as_deref() }
    }

    pub fn covers_field(&self, path: &str) -> bool {
        self.field.as_deref().is_none_or(|field| Change::path_is_within(path, &[field]))
    }
}

fn date<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Date>, D::Error> {
    let text = match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    parse_date(&text).map(Some).map_err(de::Error::custom)
}
