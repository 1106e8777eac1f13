//! Today's configuration, as it holds for a change that was merged long ago.

use super::{Claims, Options, Settings};
use crate::config::{Config, FILE_NAME};
use crate::error::Result;
use crate::source::{Tree, read_one};

impl Settings {
    /// A waiver without a date belongs to the change that added it, so those come from the two commits. Today's
    /// patterns need not match anything yet, and no `[[consumes]]` entry is the change's doing.
    pub fn for_past_change(&self, sides: [&Tree; 2], options: &Options) -> Result<Self> {
        let path = options.supplied.as_ref().and_then(|supplied| supplied.path_at_base.as_deref());
        let [merged_waivers, own] = read_one(sides, path.unwrap_or(FILE_NAME))?
            .map(|file| file.map(|file| Config::waivers_in(&file)).unwrap_or_default());
        let dated = self.head.waivers.iter().filter(|waiver| waiver.get_ref().until.is_some()).cloned();
        let config = Config { waivers: own.into_iter().chain(dated).collect(), ..self.head.clone() };
        Ok(Self {
            base: config.clone(),
            head: config,
            merged_waivers,
            claims: Claims { entries: self.claims.entries.clone(), file: self.claims.file.clone() },
            merged_claims: self.claims.entries.clone(),
            file: self.file.clone(),
            ..Self::default()
        })
    }
}
