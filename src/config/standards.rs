//! A team's house standards, and its own words for Markdown headers.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Expectations;
use crate::schema::Encoding;

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Naming")]
pub struct NamingStandard {
    /// Patterns for events' names as written, such as `shop.{domain}.{action}`. `{version}` is vN.
    pub events: Vec<String>,
    /// Patterns for commands' names.
    pub commands: Vec<String>,
    /// How the words of one part are joined. Both are lower case.
    pub case: Option<Case>,
    /// Parts in which some word must be in the past tense.
    pub past_tense: Vec<String>,
    /// The only values that a part may have.
    pub allow: BTreeMap<String, Vec<String>>,
    /// Values that a part may not have.
    pub deny: BTreeMap<String, Vec<String>>,
    /// The topic must be the name, with its .vN.
    pub topic_is_name: bool,
}

impl NamingStandard {
    /// The `{parts}` of all patterns.
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.events.iter().chain(&self.commands).flat_map(|pattern| pattern.split(['{', '}']).skip(1).step_by(2))
    }

    /// A part that is constrained and that no pattern has, so that the constraint would never apply.
    pub fn unknown_part(&self) -> Option<&str> {
        let constrained = self.past_tense.iter().chain(self.allow.keys()).chain(self.deny.keys());
        constrained.map(String::as_str).find(|part| self.parts().all(|known| known != *part))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Case {
    Snake,
    Kebab,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Require {
    /// What every contract must state.
    pub metadata: Vec<Metadata>,
    /// How versions must be written.
    pub versioning: Option<Versioning>,
    /// The encodings that payloads may have. Default: any.
    pub encodings: Vec<Encoding>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Metadata {
    Owner,
    Consumers,
    Version,
    Topic,
    Key,
    Description,
    Example,
    /// A security table, in a Markdown contract.
    DataClasses,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum Versioning {
    #[serde(rename = "major.minor")]
    MajorMinor,
    #[serde(rename = "major")]
    Major,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PayloadStandard {
    /// Whole field names, in any letter case, with any separator, at any depth.
    pub forbid: Vec<String>,
}

impl Default for PayloadStandard {
    fn default() -> Self {
        Self { forbid: ["password", "token", "refreshToken", "privateKey"].map(str::to_owned).into() }
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Envelope {
    /// Its name. It is diffed like any contract, and exempt from [naming] and [require].
    pub event: Option<String>,
    /// The fields that it must have, in any letter case, with any separator.
    #[serde(default)]
    pub fields: Vec<String>,
    /// What each of its fields must hold in a captured event, for `validate`.
    #[serde(default)]
    pub values: Expectations,
}

impl Envelope {
    pub fn lacks_event(&self) -> bool {
        self.event.is_none() && (self.values.is_empty() || !self.fields.is_empty())
    }
}

/// Each key lists words that mean the same as the built-in ones.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct MarkdownHeaders {
    pub event: Vec<String>,
    pub version: Vec<String>,
    pub status: Vec<String>,
    pub topic: Vec<String>,
    pub key: Vec<String>,
    pub owner: Vec<String>,
    pub dual_publish: Vec<String>,
    pub sunset: Vec<String>,
    pub replaced_by: Vec<String>,
    pub consumer: Vec<String>,
    pub field: Vec<String>,
    pub r#type: Vec<String>,
    pub required: Vec<String>,
    pub description: Vec<String>,
    pub source: Vec<String>,
    pub compatibility: Vec<String>,
    pub data_class: Vec<String>,
    pub rule: Vec<String>,
    /// Cells of the Required column that mean yes.
    pub yes: Vec<String>,
    /// Cells of the Required column that mean no.
    pub no: Vec<String>,
}
