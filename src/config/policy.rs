//! The policy that applies to one event: the top of the file, then its overrides, then the command line.

use super::choices::{Compatibility, Drafts, RuleSetting};
use super::{Config, Override};
use crate::contract::Contract;
use crate::model::{Change, ChangeKind, Level, Scheme, Severity, Sides, Version};
use crate::schema::Semantics;

/// Policy given on the command line.
#[derive(Debug, Clone, Copy, Default)]
pub struct Flags {
    pub compatibility: Option<Compatibility>,
    pub semantics: Option<Semantics>,
}

#[derive(Debug)]
pub struct Policy<'a> {
    pub guarded: Sides,
    pub semantics: Semantics,
    pub transitive: bool,
    pub notice_days: u16,
    pub field_sunsets: bool,
    pub drafts: Drafts,
    config: &'a Config,
    /// The last one first.
    overrides: Vec<&'a Override>,
}

impl Config {
    pub fn policy(&self, contract: Option<&Contract>, flags: Flags) -> Policy<'_> {
        let overrides = contract.map(|contract| self.overrides.covering(contract)).unwrap_or_default();
        macro_rules! setting {
            ($key:ident) => {
                overrides.iter().find_map(|section| section.$key).or(self.$key)
            };
        }
        Policy {
            guarded: match flags.compatibility.or(setting!(compatibility)).unwrap_or_default() {
                Compatibility::Full => Sides::BOTH,
                Compatibility::Forward => Sides::CONSUMERS,
                Compatibility::Backward => Sides::REPLAY,
            },
            semantics: flags.semantics.or(setting!(semantics)).unwrap_or_default(),
            transitive: setting!(transitive).unwrap_or(false),
            notice_days: setting!(notice_days).unwrap_or(30),
            field_sunsets: setting!(field_sunsets).unwrap_or(false),
            drafts: setting!(drafts).unwrap_or_default(),
            config: self,
            overrides,
        }
    }
}

impl Policy<'_> {
    pub fn level(&self, change: &Change) -> Level {
        self.level_guarding(change, self.guarded)
    }

    /// SchemaVer guards old data alone: any version may accept more, and a revision may tighten bounds.
    pub fn level_between(&self, change: &Change, old: &Version, new: &Version) -> Level {
        let guarded = match change.kind {
            _ if old.scheme != Scheme::Dashed => self.guarded,
            ChangeKind::FieldRemoved => self.guarded,
            ChangeKind::ConstraintTightened if new.minor() > old.minor() => Sides::NONE,
            // Where consumers alone are guarded, someone asked for that.
            _ if self.guarded == Sides::BOTH => Sides::REPLAY,
            _ => self.guarded,
        };
        self.level_guarding(change, guarded)
    }

    fn level_guarding(&self, change: &Change, guarded: Sides) -> Level {
        let tables = self.overrides.iter().map(|section| &section.levels).chain([&self.config.levels]);
        match tables.into_iter().find_map(|levels| levels.get(&change.kind)) {
            _ if change.kind.is_removal() => Level::Major,
            Some(level) => *level,
            None if !(change.breaks & guarded).is_empty() => Level::Major,
            None if change.kind.is_patch() => Level::Patch,
            None => Level::Minor,
        }
    }

    /// `None` if the rule is off.
    pub fn severity(&self, rule: &str, default: Option<Severity>) -> Option<Severity> {
        let tables = self.overrides.iter().map(|section| &section.rules).chain([&self.config.rules]);
        match tables.into_iter().find_map(|rules| rules.get(rule)) {
            Some(RuleSetting::Error) => Some(Severity::Error),
            Some(RuleSetting::Warning) => Some(Severity::Warning),
            Some(RuleSetting::Off) => None,
            None => default,
        }
    }
}
