//! `include` narrows, and so hides an event that is later added elsewhere, unless somebody looks.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::readers::Formats;
use crate::config::{Patterns, Selection};
use crate::model::Gap;
use crate::source::Files;
use crate::syntax::Library;

impl Formats {
    /// The events that the change adds to files outside `include`, and that say what they are.
    pub fn declared_outside_include(
        &self,
        sides: [&Files; 2],
        changed: &BTreeSet<&str>,
        library: &Library,
    ) -> Vec<Gap> {
        let narrow = self.options.selection.following(sides[1].links());
        let wide = Selection { include: Patterns::default(), ..narrow.clone() };
        let is_left_out = |path: &str| changed.contains(path) && !narrow.holds_events(path) && wide.holds_events(path);
        if !sides[1].iter().any(|file| is_left_out(&file.path)) {
            return Vec::new();
        }
        let [base, head] = sides.map(|files| self.read_some(files, library, &wide, is_left_out));
        let known: FxHashSet<&str> = base.event_names().collect();
        let added = head.contracts.iter().filter(|contract| !known.contains(contract.name.as_str()));
        let declared = added.filter(|contract| contract.has_proof());
        let gap = |name: &str, at| {
            Gap::unchecked(
                at,
                format!("it adds the event {name}, and no pattern of `include` matches it"),
                "add the file to `include`",
            )
        };
        declared.map(|contract| gap(&contract.name, contract.at.clone())).collect()
    }
}
