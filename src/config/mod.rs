//! `evcompat.toml`. The doc comments on its types are also the descriptions in its JSON Schema.

mod catalog;
mod choices;
mod consumes;
mod overrides;
mod parse;
mod patterns;
mod peer;
mod policy;
mod selection;
mod standards;
mod traffic;
mod usual;
mod waiver;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use toml::Spanned;

pub use catalog::CatalogKeys;
pub use choices::{Compatibility, Drafts, Informal, RuleId, RuleSetting};
pub use consumes::Consumes;
pub use overrides::{Override, Overrides};
pub use patterns::Patterns;
pub use peer::PeerEntry;
pub use policy::{Flags, Policy};
pub use selection::{Choice, ReadOptions, Selection};
pub use standards::{Case, Envelope, MarkdownHeaders, Metadata, NamingStandard, PayloadStandard, Require, Versioning};
pub use traffic::{CodeStandard, Expectation, Expectations, Word};
pub use usual::UsualSetting;
pub use waiver::{Waiver, WaiverKey};

use crate::contract::Contract;
use crate::model::{ChangeKind, Level};
use crate::schema::Semantics;

pub const FILE_NAME: &str = "evcompat.toml";

/// Configuration for evcompat, at the root of the repository.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "evcompat.toml")]
pub struct Config {
    /// A file that supplies defaults: a path in this repository, or PEER:PATH.
    #[schemars(with = "Option<String>")]
    pub extends: Option<Spanned<String>>,
    /// Globs of the files that hold events. Default: the whole repository.
    pub include: Patterns,
    /// Globs of the files that hold no events, or PATH#Name for one that is none. References still resolve into them.
    pub exclude: Patterns,
    /// Globs of the files whose contracts are events whatever their signs, or PATH#Name for one event.
    pub declare: Patterns,
    /// Who is guarded. Default: full.
    pub compatibility: Option<Compatibility>,
    /// What counts as a break. Default: contract.
    pub semantics: Option<Semantics>,
    /// Compare a change with every earlier version of its major, also those that only git has. Default: false.
    pub transitive: Option<bool>,
    /// The least notice that a sunset gives, in days. Default: 30.
    pub notice_days: Option<u16>,
    /// Let an optional field go as a minor change after its sunset. Default: false.
    pub field_sunsets: Option<bool>,
    /// How contracts that were already drafts at base are held. Default: check.
    pub drafts: Option<Drafts>,
    /// How contracts that are only loose Markdown or YAML are held. Default: check.
    pub informal: Informal,
    /// How events that are types in source code are held. Default: check.
    pub code_events: Informal,
    /// The level of a kind of change, whatever it breaks.
    pub levels: BTreeMap<ChangeKind, Level>,
    /// The severity of a rule.
    #[schemars(with = "BTreeMap<String, RuleSetting>")]
    pub rules: BTreeMap<RuleId, RuleSetting>,
    /// Other policy for some events or paths. Later ones win.
    #[serde(rename = "override")]
    #[schemars(with = "Vec<Override>")]
    pub overrides: Overrides,
    /// Findings that are accepted, each with its reason.
    #[serde(rename = "waiver")]
    #[schemars(with = "Vec<Waiver>")]
    pub waivers: Vec<Spanned<Waiver>>,
    /// The standard for names.
    pub naming: NamingStandard,
    /// What every contract must state.
    pub require: Require,
    /// What payloads may not hold.
    pub payload: PayloadStandard,
    /// The event that wraps all others.
    pub envelope: Option<Envelope>,
    /// The headers that every captured event must have, for `validate`.
    pub headers: Expectations,
    /// The source code that names and registers events.
    pub code: Option<CodeStandard>,
    /// More words for the headers and rows of Markdown contracts.
    pub markdown: MarkdownHeaders,
    /// More keys for YAML and JSON catalogs.
    pub catalog: CatalogKeys,
    /// What other repositories call this one's consumer. Default: the name that they give this peer.
    pub service: Option<String>,
    /// The events that this repository reads.
    pub consumes: Vec<Consumes>,
    /// The repositories that read its events, or publish those that it reads.
    #[serde(rename = "peer")]
    #[schemars(with = "Vec<PeerEntry>")]
    pub peers: Vec<Spanned<PeerEntry>>,
}

impl Config {
    pub fn is_envelope(&self, contract: &Contract) -> bool {
        self.envelope.iter().flat_map(|envelope| &envelope.event).any(|name| contract.is_called(name))
    }

    pub fn reading(&self) -> ReadOptions {
        ReadOptions {
            selection: Selection {
                include: self.include.clone(),
                exclude: self.exclude.clone(),
                declare: self.declare.clone(),
                ..Selection::default()
            },
            reads_informal: self.informal != Informal::Off,
            reads_code: self.code_events != Informal::Off,
            markdown: self.markdown.clone(),
            catalog: self.catalog.clone(),
        }
    }

    /// Whether the two judge every change alike, waivers and peers aside.
    pub fn same_policy(&self, other: &Self) -> bool {
        let Self { waivers, peers, extends, service, .. } = self.clone();
        *self == Self { waivers, peers, extends, service, ..other.clone() }
    }

    /// This policy, for the files and the consumers of a repository that has the configuration `own`.
    pub fn applied_to(&self, own: &Self) -> Self {
        let Self { include, exclude, declare, markdown, catalog, service, consumes, waivers, .. } = own.clone();
        let markdown = if markdown == MarkdownHeaders::default() { self.markdown.clone() } else { markdown };
        let catalog = if catalog == CatalogKeys::default() { self.catalog.clone() } else { catalog };
        Self { include, exclude, declare, markdown, catalog, service, consumes, waivers, ..self.clone() }
    }

    pub fn json_schema(rule_ids: &[&str]) -> String {
        let settings = schemars::generate::SchemaSettings::draft07();
        let mut schema = settings.into_generator().into_root_schema_for::<Self>().to_value();
        let list_ids = |table: &mut Value| {
            let setting = std::mem::replace(&mut table["additionalProperties"], json!(false));
            table["properties"] = json!(BTreeMap::from_iter(rule_ids.iter().map(|id| (id, &setting))));
        };
        list_ids(&mut schema["properties"]["rules"]);
        list_ids(&mut schema["definitions"]["Override"]["properties"]["rules"]);
        schema["definitions"]["Waiver"]["properties"]["rule"]["enum"] = json!(rule_ids);
        format!("{schema:#}\n")
    }
}
