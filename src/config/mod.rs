//! `evcompat.toml`. The doc comments on its types are also the descriptions in its JSON Schema.

mod patterns;
mod policy;
mod standards;
mod waiver;

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

pub use patterns::{Patterns, Selection};
pub use policy::{Compatibility, Drafts, Flags, Override, Policy, RuleSetting};
pub use standards::{Case, Envelope, MarkdownHeaders, Metadata, Naming, PayloadStandard, Require, Versioning};
pub use waiver::Waiver;

use crate::model::{ChangeKind, Level, Problem, Rule, SourceFile};
use crate::schema::Semantics;
use crate::words::{did_you_mean, regex};

pub const FILE_NAME: &str = "evcompat.toml";

/// Configuration for evcompat, at the root of the repository.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "evcompat.toml")]
pub struct Config {
    /// Globs of the files that hold events. Default: the whole repository.
    pub include: Patterns,
    /// Globs of the files that hold no events. References still resolve into them.
    pub exclude: Patterns,
    /// Who is guarded. Default: full.
    pub compatibility: Option<Compatibility>,
    /// What counts as a break. Default: contract.
    pub semantics: Option<Semantics>,
    /// Compare a new version with every earlier one of its major. Default: false.
    pub transitive: Option<bool>,
    /// The least notice that a sunset gives, in days. Default: 30.
    pub notice_days: Option<u16>,
    /// How contracts that were already drafts at base are held. Default: check.
    pub drafts: Option<Drafts>,
    /// The level of a kind of change, whatever it breaks.
    pub levels: BTreeMap<ChangeKind, Level>,
    /// The severity of a rule.
    pub rules: BTreeMap<Rule, RuleSetting>,
    /// Other policy for some events or paths. Later ones win.
    #[serde(rename = "override")]
    pub overrides: Vec<Override>,
    /// Findings that are accepted, each with its reason.
    #[serde(rename = "waiver")]
    #[schemars(with = "Vec<Waiver>")]
    pub waivers: Vec<Spanned<Waiver>>,
    /// The standard for names.
    pub naming: Naming,
    /// What every contract must state.
    pub require: Require,
    /// What payloads may not hold.
    pub payload: PayloadStandard,
    /// The event that wraps all others.
    pub envelope: Option<Envelope>,
    /// More words for the headers and rows of Markdown contracts.
    pub markdown: MarkdownHeaders,
}

impl Config {
    pub fn parse(file: &Arc<SourceFile>) -> Result<Self, Problem> {
        if let Some(flaw) = file.flaw {
            return Err(file.start().problem(flaw));
        }
        let config: Self = toml::from_str(&file.text).map_err(|error| {
            let at = file.at(error.span().unwrap_or_default());
            if file.text[file.line_around(at.span.start())].contains('\u{a0}') {
                return at.problem("the line holds a non-breaking space; type an ordinary one");
            }
            at.problem(with_nearest_spelling(error.message()))
        })?;
        if let Some(waiver) = config.waivers.iter().find(|waiver| waiver.get_ref().reason.trim().is_empty()) {
            return Err(file.at(waiver.span()).problem("a waiver needs a `reason` that is not empty"));
        }
        let place_of = |word: &str| file.text.find(word).map_or(file.start(), |at| file.at(at..at + word.len()));
        if config.overrides.iter().any(|section| section.events.is_empty() && section.paths.is_empty()) {
            return Err(place_of("[[override]]").problem("an override needs `events` or `paths`"));
        }
        if let Some(part) = config.naming.unknown_part() {
            let known = did_you_mean(part, config.naming.parts());
            return Err(place_of("[naming").problem(format!("no pattern in [naming] has a part `{{{part}}}`{known}")));
        }
        Ok(config)
    }

    /// The waivers of a file that may be wrong elsewhere, so that mending it does not make them new again.
    pub fn waivers_in(file: &SourceFile) -> Vec<Spanned<Waiver>> {
        #[derive(Deserialize)]
        struct Waivers {
            waiver: Vec<Spanned<Waiver>>,
        }
        toml::from_str(&file.text).map_or(Vec::new(), |found: Waivers| found.waiver)
    }

    pub fn selection(&self) -> Selection {
        Selection::Patterns { include: self.include.clone(), exclude: self.exclude.clone(), links: Vec::new() }
    }

    /// Whether the two judge every change alike, waivers aside.
    pub fn same_policy(&self, other: &Self) -> bool {
        *self == Self { waivers: self.waivers.clone(), ..other.clone() }
    }

    pub fn json_schema() -> String {
        let settings = schemars::generate::SchemaSettings::draft07();
        format!("{:#}\n", settings.into_generator().into_root_schema_for::<Self>().as_value())
    }
}

/// Shortens serde's list of every allowed word to the one that was probably meant.
fn with_nearest_spelling(message: &str) -> String {
    let Some(found) = regex!(r"(?s)^unknown (field|variant) `(.*?)`, expected(.*)").captures(message) else {
        return message.trim().to_owned();
    };
    let what = if &found[1] == "field" { "key" } else { "word" };
    match did_you_mean(&found[2], found[3].split('`').skip(1).step_by(2)) {
        hint if hint.is_empty() => format!("unknown {what} `{}`; expected{}", &found[2], found[3].trim_end()),
        hint => format!("unknown {what} `{}`{hint}", &found[2]),
    }
}
