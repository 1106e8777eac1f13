//! The values that the keys of a policy can have.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Compatibility {
    /// Guard both consumers and replay
    #[default]
    Full,
    /// Guard consumers: old code reads new events
    Forward,
    /// Guard replay: new code reads old events
    Backward,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Drafts {
    /// Like any other contract
    #[default]
    Check,
    /// Errors become warnings
    Warn,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Informal {
    /// Like any other contract, though house standards only warn
    #[default]
    Check,
    /// Errors become warnings
    Warn,
    /// They are not read
    Off,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RuleSetting {
    Error,
    Warning,
    Off,
}

/// A rule's id, where the file spells it. Rules come in a later layer, so the caller says which ids there are.
pub type RuleId = Spanned<String>;
