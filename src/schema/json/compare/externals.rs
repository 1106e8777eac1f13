//! A reference that leaves the repository cannot be followed, so a change to one is undecided, unless its target was
//! copied in.

use super::pair::ViewPair;
use super::view::View;
use crate::model::{Change, ChangeKind, SourceFile};

/// The paths of the outside files that were copied into the repository, which is what `unresolved-reference` asks for.
/// If the references differ in any other way, nothing can be told, and the error says so.
pub(super) fn copies<'a>(both: &ViewPair<'a>) -> Result<Vec<&'a str>, Box<Change>> {
    let undecided = |verb: &str, name: &str| {
        Box::new(both.change(ChangeKind::Undecided, format!("{verb} `{name}`, which is outside the repository")))
    };
    if let Some(name) = both.new.externals_beyond(&both.old).first() {
        return Err(undecided("now refers to", name));
    }
    let copy = |name: &&str| copy_of(name, both).ok_or_else(|| undecided("no longer refers to", name));
    both.old.externals_beyond(&both.new).iter().map(copy).collect()
}

/// A file that only the new side draws on, and that states the address.
fn copy_of<'a>(name: &str, both: &ViewPair<'a>) -> Option<&'a str> {
    let address = name.split('#').next().unwrap_or(name);
    let own_path = &both.new.place.anchor.at.file.path;
    let is_new = |file: &SourceFile| file.path != *own_path && files(&both.old).all(|old| old.path != file.path);
    let copy = files(&both.new).find(|file| is_new(file) && file.text.contains(address))?;
    Some(&copy.path)
}

fn files<'a>(view: &View<'a>) -> impl Iterator<Item = &'a SourceFile> {
    view.atoms.iter().map(|atom| &*atom.schema().at.file)
}
