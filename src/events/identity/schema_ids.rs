//! What a schema's `$id` and title tell of its identity, where nothing declares a name or a version.

use std::sync::Arc;

use crate::contract::Contract;
use crate::events::Lineage;
use crate::formats::common::split_path;
use crate::model::{Scheme, Version};
use crate::resolve::declared_id;
use crate::source::file_name;
use crate::syntax::document::{self, Doc};

fn id_and_title(contract: &Contract) -> [Option<String>; 2] {
    let file = &contract.extent.file;
    let roots = document::parse(file).unwrap_or_default();
    let root = roots.iter().find(|root| root.span == contract.extent.span).map(|root| Doc::new(file, root));
    root.map(|root| [declared_id(root), root.text_of("title")]).unwrap_or_default().map(|text| text.map(str::to_owned))
}

/// Whether the schema names itself on both sides, and has kept none of those names.
pub fn is_renamed(old: &Contract, new: &Contract) -> bool {
    // The end of an `$id` names it, without its version.
    let names = |[id, title]: [Option<String>; 2]| [id.map(|id| file_name(&split_path(&id).0).to_owned()), title];
    let [before, after] = [old, new].map(id_and_title).map(names);
    let names: Vec<_> = before.into_iter().zip(after).filter_map(|(before, after)| before.zip(after)).collect();
    !names.is_empty() && names.iter().all(|(before, after)| before != after)
}

/// A release may put its tag in the place of the branch in `$id`, and take it out again. That is no version.
pub fn forget_release_tag(event: &mut Lineage) {
    let ([old], [new]) = (&mut event.old[..], &mut event.new[..]) else { return };
    let (tagged, plain) = if old.versioning.is_stated { (old, new) } else { (new, old) };
    if !plain.versioning.is_stated && tagged.version.scheme == Scheme::Dotted && has_tag_for_branch(tagged, plain) {
        let contract = Arc::make_mut(tagged);
        (contract.version, contract.versioning.is_stated, contract.versioning.marks) =
            (Version::first(), false, Vec::new());
    }
}

fn has_tag_for_branch(tagged: &Contract, plain: &Contract) -> bool {
    let [mark] = &tagged.versioning.marks[..] else { return false };
    let [[Some(with_tag), _], [Some(with_branch), _]] = [tagged, plain].map(id_and_title) else { return false };
    let [own, other] = [&with_tag, &with_branch].map(|id| id.split('/').collect::<Vec<_>>());
    let differing = own.iter().zip(&other).filter(|(own, other)| own != other).count();
    mark.at.text().contains(&with_tag) && own.len() == other.len() && own.last() == other.last() && differing == 1
}
