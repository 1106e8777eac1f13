//! `[[override]]` sections, indexed so that a contract need not be tried against each of them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::choices::RuleId;
use super::patterns::PatternIndex;
use super::{Compatibility, Drafts, Patterns, RuleSetting};
use crate::contract::Contract;
use crate::model::{ChangeKind, Level};
use crate::schema::Semantics;

/// The policy keys again, for the events that match. With both `events` and `paths`, both must match.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Override {
    /// Globs of event names, without the version.
    pub events: Patterns,
    /// Globs of the files that define the events.
    pub paths: Patterns,
    pub compatibility: Option<Compatibility>,
    pub semantics: Option<Semantics>,
    pub transitive: Option<bool>,
    pub notice_days: Option<u16>,
    pub field_sunsets: Option<bool>,
    pub drafts: Option<Drafts>,
    pub levels: BTreeMap<ChangeKind, Level>,
    #[schemars(with = "BTreeMap<String, RuleSetting>")]
    pub rules: BTreeMap<RuleId, RuleSetting>,
}

impl Override {
    fn covers(&self, contract: &Contract) -> bool {
        let named = self.events.matches(&contract.name) || self.events.matches(&contract.identity.written_name);
        (self.events.is_empty() || named) && (self.paths.is_empty() || self.paths.matches(contract.path()))
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "Vec<Override>")]
pub struct Overrides {
    sections: Vec<Override>,
    by_event: PatternIndex,
    /// Those that name no events.
    by_path: PatternIndex,
}

impl TryFrom<Vec<Override>> for Overrides {
    type Error = globset::Error;

    fn try_from(sections: Vec<Override>) -> Result<Self, Self::Error> {
        let numbered = sections.iter().enumerate();
        let by_event = PatternIndex::new(numbered.clone().map(|(number, section)| (number, &section.events)))?;
        let unnamed = numbered.filter(|(_, section)| section.events.is_empty());
        let by_path = PatternIndex::new(unnamed.map(|(number, section)| (number, &section.paths)))?;
        Ok(Self { sections, by_event, by_path })
    }
}

impl PartialEq for Overrides {
    fn eq(&self, other: &Self) -> bool {
        self.sections == other.sections
    }
}

impl Overrides {
    pub fn iter(&self) -> impl Iterator<Item = &Override> {
        self.sections.iter()
    }

    /// The last one first.
    pub fn covering(&self, contract: &Contract) -> Vec<&Override> {
        if self.sections.is_empty() {
            return Vec::new();
        }
        let mut numbers = self.by_event.owners(&contract.name);
        numbers.extend(self.by_event.owners(&contract.identity.written_name));
        numbers.extend(self.by_path.owners(contract.path()));
        numbers.sort_unstable();
        numbers.dedup();
        let candidates = numbers.into_iter().rev().map(|number| &self.sections[number]);
        candidates.filter(|section| section.covers(contract)).collect()
    }
}
