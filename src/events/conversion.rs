//! A page beside a schema, as far as the page can say: the names of fields in any spelling, and their JSON types.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::documentation::RealSchemas;
use super::inventory::Inventory;
use crate::contract::Contract;
use crate::model::{Change, ChangeKind, Kinds};
use crate::schema::FieldInfo;
use crate::words::fold;

/// Gives each page of base the name of the schema that head has for its event, so that the two are one event.
pub fn follow(pages: &mut [Arc<Contract>], head: &Inventory) {
    if !pages.iter().any(|page| page.is_informal()) {
        return;
    }
    let schemas = RealSchemas::of(head);
    let documented: FxHashSet<&str> = head.documentation.iter().map(|page| page.name.as_str()).collect();
    for page in pages.iter_mut().filter(|page| page.is_informal()) {
        let Some(schema) = schemas.named_like(page).iter().min_by_key(|schema| &schema.version) else { continue };
        let page = Arc::make_mut(page);
        // A page that stays and states no version has described this one all along.
        if !page.versioning.is_stated
            && (documented.contains(page.name.as_str()) || page.version.same_major(&schema.version))
        {
            page.version = schema.version.clone();
        }
        page.name.clone_from(&schema.name);
        page.identity.document.clone_from(&schema.identity.document);
    }
}

pub fn changes(page: &Contract, schema: &Contract, [old, new]: [&Inventory; 2]) -> Vec<Change> {
    let before = old.payload_fields(page);
    let after = Vec::from_iter(schema.schemas.roots().flat_map(|root| new.types.fields(root, |_| true)));
    let change =
        |kind, at, detail: &str, field: &FieldInfo| Change::new(kind, at, detail).was(&field.at).of(&field.path);
    let lost = fields_missing_from(&before, &after).into_iter();
    let mut changes: Vec<Change> =
        lost.map(|field| change(ChangeKind::FieldRemoved, &schema.at, "was removed", field)).collect();
    let by_path: FxHashMap<String, &FieldInfo> = after.iter().map(|field| (fold(&field.path), field)).collect();
    for (old, new) in before.iter().filter_map(|old| Some((old, *by_path.get(&fold(&old.path))?))) {
        let [was, is] = [old, new].map(|field| widened(field.kinds));
        if !was.is_empty() && !is.is_empty() && !was.meets(is) {
            changes.push(change(ChangeKind::TypeChanged, &new.at, &format!("changed type from {was} to {is}"), old));
        }
    }
    changes
}

/// A page may show an envelope that the schema leaves out, so only the levels that have known fields count.
pub fn fields_missing_from<'f>(page: &'f [FieldInfo], schema: &[FieldInfo]) -> Vec<&'f FieldInfo> {
    let known: FxHashSet<String> = schema.iter().map(|field| fold(&field.name)).collect();
    let is_known = |field: &FieldInfo| known.contains(&fold(&field.name));
    let parent = |field: &'f FieldInfo| field.path.rsplit_once('.').map_or("", |(parent, _)| parent);
    let shared: FxHashSet<&str> = page.iter().filter(|field| is_known(field)).map(parent).collect();
    let is_missing = |field: &&'f FieldInfo| {
        !is_known(field)
            && (shared.is_empty() || shared.contains(parent(field)))
            && !shared.contains(field.path.as_str())
    };
    page.iter().filter(is_missing).collect()
}

/// A sample of 20 may be any number, and null says nothing of the type.
fn widened(kinds: Kinds) -> Kinds {
    let numbers = if kinds.meets(Kinds::NUMBER) { Kinds::NUMBER } else { Kinds::NONE };
    (kinds | numbers) - Kinds::NULL
}
