//! Takes `evcompat.toml`, and gives the policy for each event.
//! The doc comments on its types are also the descriptions in its JSON Schema.

mod catalog;
mod overrides;
mod patterns;
mod policy;
mod standards;
mod traffic;
mod waiver;

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use toml::Spanned;

pub use catalog::CatalogKeys;
pub use overrides::{Override, Overrides};
pub use patterns::{Patterns, Selection};
pub use policy::{Compatibility, Drafts, Flags, Informal, Policy, RuleSetting};
pub use standards::{Case, Envelope, MarkdownHeaders, Metadata, NamingStandard, PayloadStandard, Require, Versioning};
pub use traffic::{CodeStandard, Expectation, Expectations, Word};
pub use waiver::{Waiver, WaiverKey};

use crate::contract::Contract;
use crate::model::{ChangeKind, Level, Problem, SourceFile};
use crate::schema::Semantics;
use crate::words::{did_you_mean, regex};

pub const FILE_NAME: &str = "evcompat.toml";

/// A rule's id, where the file spells it. Rules come in a later layer, so the caller says which ids there are.
pub type RuleId = Spanned<String>;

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
    /// Let an optional field go as a minor change after its sunset. Default: false.
    pub field_sunsets: Option<bool>,
    /// How contracts that were already drafts at base are held. Default: check.
    pub drafts: Option<Drafts>,
    /// How contracts that are only loose Markdown or YAML are held. Default: check.
    pub informal: Informal,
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
}

impl Config {
    pub fn parse(file: &Arc<SourceFile>, rule_ids: &[&str]) -> Result<Self, Problem> {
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
        let unknown = config.rule_ids().filter(|id| !rule_ids.contains(&id.get_ref().as_str()));
        if let Some(id) = unknown.min_by_key(|id| id.span().start) {
            let expected = format!(" one of `{}`", rule_ids.join("`, `"));
            return Err(file.at(id.span()).problem(unknown_word("word", id.get_ref(), &expected)));
        }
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
        if config.envelope.as_ref().is_some_and(Envelope::lacks_event) {
            return Err(place_of("[envelope").problem("[envelope] needs `event`, unless it has only `values`"));
        }
        if config.headers.names_of(Word::Payload).next().is_some() {
            return Err(place_of("[headers").problem("a header cannot hold the `payload`"));
        }
        if config.code.iter().flat_map(|code| &code.registered).any(|pattern| pattern.captures_len() < 2) {
            return Err(place_of("registered").problem("`registered` needs a group in parentheses around the name"));
        }
        Ok(config)
    }

    pub fn is_envelope(&self, contract: &Contract) -> bool {
        self.envelope.iter().flat_map(|envelope| &envelope.event).any(|name| contract.is_called(name))
    }

    fn rule_ids(&self) -> impl Iterator<Item = &RuleId> {
        let tables = self.overrides.iter().map(|section| &section.rules).chain([&self.rules]);
        tables.flat_map(BTreeMap::keys).chain(self.waivers.iter().map(|waiver| &waiver.get_ref().rule))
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

/// Shortens serde's list of every allowed word to the one that was probably meant.
fn with_nearest_spelling(message: &str) -> String {
    let Some(found) = regex!(r"(?s)^unknown (field|variant) `(.*?)`, expected(.*)").captures(message) else {
        return message.trim().to_owned();
    };
    unknown_word(if &found[1] == "field" { "key" } else { "word" }, &found[2], found[3].trim_end())
}

/// `expected` has each allowed word in backticks.
fn unknown_word(what: &str, typed: &str, expected: &str) -> String {
    match did_you_mean(typed, expected.split('`').skip(1).step_by(2)) {
        hint if hint.is_empty() => format!("unknown {what} `{typed}`; expected{expected}"),
        hint => format!("unknown {what} `{typed}`{hint}"),
    }
}
