//! The walk does not enter a union or condition that asserts what it did. A field inside one may still have been
//! deprecated, or a keyword that asserts nothing may have changed, which is found here.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::JsonComparer;
use super::annotations::ignored_keywords;
use super::pair::ViewPair;
use super::view::{View, is_union};
use crate::model::Change;
use crate::schema::FieldInfo;
use crate::schema::json::Assertion;
use crate::schema::json::solver::SchemaNode;
use crate::schema::walk::PairStep;

/// Each pair of schemas, with the position of the pair that led to it.
type Pairs<'a> = IndexMap<(SchemaNode<'a>, SchemaNode<'a>), Option<usize>, FxBuildHasher>;

impl<'a> JsonComparer<'a> {
    pub(super) fn retirements_in_twins(&mut self, both: &ViewPair<'a>, step: &mut PairStep<Self>) {
        if !self.has_retirements {
            return;
        }
        let twins = branching(&both.old).zip(branching(&both.new)).filter(|(old, new)| self.solver.same(*old, *new));
        let mut pairs: Pairs<'a> = twins.map(|pair| (pair, None)).collect();
        let (mut position, mut is_alike) = (0, true);
        while let Some((&(old, new), _)) = pairs.get_index(position) {
            if let Assertion::Property(_) = new.assertion {
                let [was, is] = [old, new].map(|property| property.schemas.retirement(&property.parts));
                if let Some(change) = Change::of_retirement(was.as_ref(), is.as_ref(), &new.part(0).at) {
                    step.found(change.of(&path(&pairs, position)));
                    is_alike = false;
                }
            }
            let inner = old.parts().zip(new.parts()).flat_map(|(old, new)| atoms(old).zip(atoms(new)));
            for pair in inner.filter(|pair| pair.0.assertion == pair.1.assertion && !self.retiring_alike.contains(pair))
            {
                pairs.entry(pair).or_insert(Some(position));
            }
            position += 1;
        }
        if is_alike {
            self.retiring_alike.extend(pairs.into_keys());
        }
    }

    /// This looks everywhere, as far as the two schemas are built alike.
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

fn branching<'a>(view: &View<'a>) -> impl Iterator<Item = SchemaNode<'a>> {
    view.atoms.iter().copied().filter(|atom| is_union(*atom) || atom.assertion == Assertion::If)
}

/// The assertions of a schema that hold further schemas.
fn atoms(node: SchemaNode<'_>) -> impl Iterator<Item = SchemaNode<'_>> {
    let all = node.schemas.flatten(&[node.id]).into_iter().map(move |id| SchemaNode { id, ..node });
    all.filter(|atom| atom.assertion != Assertion::All && !atom.parts.is_empty())
}

fn path(pairs: &Pairs<'_>, last: usize) -> String {
    let way = std::iter::successors(Some(last), |position| pairs[*position]).take(4 * FieldInfo::MOST_PARENTS);
    let path = way.fold(String::new(), |rest, position| match &pairs.keys()[position].1.assertion {
        Assertion::Property(name) => format!(".{name}{rest}"),
        Assertion::Items { .. } => format!("[]{rest}"),
        _ => rest,
    });
    path.strip_prefix('.').unwrap_or(&path).to_owned()
}
