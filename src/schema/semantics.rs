//! What counts as a break.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Semantics {
    /// Publishers send only declared fields, consumers ignore unknown ones and count on declared ones
    #[default]
    Contract,
    /// Only what a validator or decoder would reject or misread
    Wire,
}
