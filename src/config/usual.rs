//! The settings that teams usually reach for when the check fails changes that hurt nobody.

use super::Config;
use super::choices::{Compatibility, Drafts, Informal};
use crate::model::{ChangeKind, Level};
use crate::schema::Semantics;

pub struct UsualSetting {
    /// The table of evcompat.toml that it goes in, unless that is the top.
    pub table: Option<&'static str>,
    pub line: &'static str,
    /// It can fail a change that passes without it.
    pub may_be_stricter: bool,
    apply: fn(&mut Config),
}

const fn lenient(line: &'static str, apply: fn(&mut Config)) -> UsualSetting {
    UsualSetting { table: None, line, may_be_stricter: false, apply }
}

const fn different(line: &'static str, apply: fn(&mut Config)) -> UsualSetting {
    UsualSetting { may_be_stricter: true, ..lenient(line, apply) }
}

/// Keys at the top come first, as they must in a file.
static ALL: [UsualSetting; 7] = [
    different(r#"compatibility = "forward""#, |config| config.compatibility = Some(Compatibility::Forward)),
    different(r#"compatibility = "backward""#, |config| config.compatibility = Some(Compatibility::Backward)),
    different(r#"semantics = "wire""#, |config| config.semantics = Some(Semantics::Wire)),
    lenient(r#"drafts = "warn""#, |config| config.drafts = Some(Drafts::Warn)),
    lenient(r#"informal = "warn""#, |config| config.informal = Informal::Warn),
    lenient(r#"code-events = "warn""#, |config| config.code_events = Informal::Warn),
    UsualSetting {
        table: Some("levels"),
        ..lenient(r#"enum-value-added = "minor""#, |config| {
            config.levels.insert(ChangeKind::EnumValueAdded, Level::Minor);
        })
    },
];

impl UsualSetting {
    /// Those that would alter how this configuration judges, and not what it reads.
    pub fn open_in(config: &Config) -> Vec<&'static Self> {
        let is_open = |other: Config| other != *config && other.reading() == config.reading();
        ALL.iter().filter(|setting| is_open(setting.added_to(config))).collect()
    }

    pub fn key(&self) -> &'static str {
        self.line.split(' ').next().unwrap_or_default()
    }

    pub fn added_to(&self, config: &Config) -> Config {
        let mut config = config.clone();
        (self.apply)(&mut config);
        config
    }
}
