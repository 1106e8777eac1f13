//! Copies of one version that do not agree.

use super::Rules;
use crate::events::{Lineage, Step};
use crate::model::Rule;
use crate::rules::Finding;
use crate::words::some_of;

impl Rules<'_> {
    pub(super) fn copies(&self, event: &Lineage) -> Vec<Finding> {
        let finding = |Step { old, new, changes }: &Step| {
            let differences = some_of(changes.iter().map(|change| change.message()), 3);
            let message = format!("{} {} differs from its copy at {}: {differences}", new.name, new.version, old.at);
            let help = "keep one copy, or make them agree";
            self.settle(Finding::new(Rule::DuplicateEvent, message, help).on(new).about(new.path()), None)
        };
        event.divergent.iter().filter_map(finding).collect()
    }
}
