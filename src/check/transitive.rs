//! Holds a change to the earlier revisions in base's history, where `transitive` asks for that.

use super::loading::{Check, ReadSides};
use crate::error::Result;
use crate::events::Lineage;
use crate::history::{RevisionReader, transitive};
use crate::index::Formats;
use crate::rules::{Context, Occasion};

impl Check {
    pub(super) fn with_earlier_breaks(
        &self,
        context: Context<'_>,
        sides: &ReadSides,
        mut events: Vec<Lineage>,
    ) -> Result<Vec<Lineage>> {
        // What lies between two releases was never released.
        let is_needed = context.occasion == Occasion::Change && transitive::is_needed(context, &events);
        let Some((repository, start)) = self.base.tree().origin().filter(|_| is_needed) else { return Ok(events) };
        let reader = RevisionReader {
            repository,
            related: self.base.tree().sharing_files(),
            formats: Formats::new(sides.options[0].clone()),
            sources: &self.shared.sources,
            kept: &self.shared.revisions,
        };
        transitive::add_breaks(context, &mut events, [&sides.base, &sides.head], start, &reader)?;
        Ok(events)
    }
}
