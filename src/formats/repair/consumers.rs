//! A new major starts without consumers, since nobody has moved yet. Those that the author added stay on it.

use super::edits::removals;
use super::{Edit, Task, layout};
use crate::formats::common::metadata;
use crate::syntax::document::Doc;
use crate::words::same_word;

impl Task<'_> {
    /// Whether the name is that of a consumer which the old version had.
    pub fn read_before(&self, name: &str) -> bool {
        self.repair.old.parties.consumers.iter().any(|known| known == name)
    }

    /// Names with commas between them, less the old version's. `None` if there are none left.
    pub fn added_consumers(&self, text: &str) -> Option<String> {
        let is_added = |part: &&str| metadata::names(part).iter().any(|name| !self.read_before(name));
        let parts = crate::words::regex!(r"(?:[^,;(]|\([^)]*\))+").find_iter(text).map(|part| part.as_str().trim());
        let added: Vec<&str> = parts.filter(is_added).collect();
        if added.is_empty() { None } else { Some(added.join(", ")) }
    }

    /// The edits to the new version's map of keys. `key` is written if the map only inherits its consumers.
    pub fn reset_consumers(&self, map: Doc<'_>, key: &str) -> Vec<Edit> {
        if !self.repair.keep_old || !self.repair.new.parties.consumers.iter().any(|name| self.read_before(name)) {
            return Vec::new();
        }
        let empty = || super::keys::set(map, &[(&[key, "consumers", "x-consumers"], "[]".to_owned())]);
        let is_own = |(key, value): &(&str, Doc<'_>)| {
            same_word(key.trim_start_matches("x-"), "consumers") && map.at().contains(&value.at())
        };
        let Some((_, listed)) = map.members().find(is_own) else { return empty() };
        if let Some(text) = listed.text() {
            let quoted = |added: String| vec![(listed.at().span.range(), serde_json::Value::from(added).to_string())];
            return self.added_consumers(text).map_or_else(empty, quoted);
        }
        let children: Vec<Doc<'_>> = listed.children().collect();
        let goes = |index: usize| {
            let child = children[index];
            let named = child.find(&["name", "service", "id", "team"]).unwrap_or(child).text();
            let name = child.key().or(named).or(child.members().next().map(|(key, _)| key));
            self.added_consumers(name.unwrap_or_default()).is_none()
        };
        if (0..children.len()).all(goes) { empty() } else { removals(&layout::extents(&children), goes) }
    }
}
