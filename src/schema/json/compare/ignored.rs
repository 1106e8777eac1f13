//! Looks for changes to keywords that assert nothing where the walk does not go, so that none passes unseen.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::JsonComparer;
use super::annotations::ignored_keywords;
use crate::model::Change;
use crate::schema::json::solver::SchemaNode;

impl<'a> JsonComparer<'a> {
    /// The walk does not enter a union or condition that asserts what it did. This looks everywhere, as far as the two
    /// schemas are built alike.
    pub(super) fn ignored_anywhere(&mut self, old: SchemaNode<'a>, new: SchemaNode<'a>) -> Option<Change> {
        let mut pairs = IndexSet::<_, FxBuildHasher>::from_iter([(old, new)]);
        let (mut position, mut found) = (0, None);
        while let Some(&(old, new)) = pairs.get_index(position) {
            if !old.asserts_as(&new) || old.parts.len() != new.parts.len() {
                return None;
            }
            let [before, after] = [old, new].map(|node| node.schema().ignored.iter().collect());
            found = found.or_else(|| ignored_keywords(&before, &after, &new.at));
            pairs.extend(old.parts().zip(new.parts()).filter(|pair| !self.ignoring_alike.contains(pair)));
            position += 1;
        }
        if found.is_none() {
            self.ignoring_alike.extend(pairs);
        }
        found
    }
}
