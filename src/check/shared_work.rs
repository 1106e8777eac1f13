//! What the checks of several commits have in common, if one configuration reads them all.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::code::Sources;
use crate::config::Flags;
use crate::error::Result;
use crate::history::Revisions;
use crate::index::{Facts, Formats, LastRead};
use crate::model::{PerFile, Severity};
use crate::peers::Peers;
use crate::rules::UNCHECKED_FILE;
use crate::settings::Settings;
use crate::source::Tree;
use crate::syntax::Library;

#[derive(Clone, Default)]
pub struct SharedWork {
    pub peers: Arc<Peers>,
    pub library: Arc<Library>,
    pub sources: Arc<Sources>,
    pub revisions: Arc<Mutex<Revisions>>,
    /// `None` for a single check, which would only pay for keeping it.
    pub carried: Option<Arc<CarriedOver>>,
}

/// From one check to the next, whose base must be that one's head.
#[derive(Default)]
pub struct CarriedOver {
    pub is_of_interest: Arc<PerFile<bool>>,
    pub facts: PerFile<Facts>,
    base: Mutex<Option<LastRead>>,
}

impl CarriedOver {
    /// What the check before has read of the next one's base.
    pub fn base(&self) -> MutexGuard<'_, Option<LastRead>> {
        self.base.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the last read shows that the change alters no contract outside source code.
    pub fn is_inert(&self, sides: [&Tree; 2], settings: &Settings, peers: &Peers) -> Result<bool> {
        // A file that holds no contract can still lose a name.
        if settings.head.policy(None, Flags::default()).severity(UNCHECKED_FILE.id, None) == Some(Severity::Error) {
            return Ok(false);
        }
        // No lock is held over the work, since this thread may take up other work while it waits.
        let Some(last) = self.base().take() else { return Ok(false) };
        let consumed = Vec::from_iter(peers.consumed_names().cloned());
        let is_inert = last.holds_for(sides, &Formats::new(settings.head.reading()).heeding(&consumed), &self.facts);
        *self.base() = Some(last);
        is_inert
    }
}
