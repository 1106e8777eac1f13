//! What a file says when it is read on its own. That depends on its path, its text and the reading options alone.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::readers::Formats;
use crate::config::Selection;
use crate::events::{Census, kinship_keys};
use crate::formats::common::ReadingDepth;
use crate::model::{PerFile, SourceFile};
use crate::resolve::Outreach;
use crate::schema::TypeRef;
use crate::source::Files;
use crate::syntax::{Library, file_type};
use crate::words::regex;

#[derive(Clone)]
pub enum Facts {
    /// It needs no other file, and has no gap that was seen.
    SelfContained(FileEvents),
    /// Only the whole side can tell what it holds.
    Linked(Outreach),
}

#[derive(Clone)]
pub struct FileEvents {
    pub events: Vec<EventName>,
    /// Of all its schemas, be they events or not.
    pub kinship_keys: Vec<String>,
    pub has_prose: bool,
    /// Classes are generated from schemas such as its own.
    pub has_classes: bool,
    pub census: Census,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct EventName {
    pub name: String,
    /// The document or the origin that tells it from its namesakes.
    pub origin: Option<String>,
}

impl Facts {
    /// Each with its path. `known` is shared with other commits.
    pub fn of_unchanged<'f>(
        files: &'f Files,
        changed: &BTreeSet<&str>,
        formats: &Formats,
        known: Option<&PerFile<Self>>,
    ) -> Vec<(&'f str, Self)> {
        let selection = formats.options.selection.following(files.links());
        let with_facts = |file: &'f Arc<SourceFile>| {
            let read = || Self::of(file, formats, &selection);
            (file.path.as_str(), known.map_or_else(read, |known| known.get_or(file, read)))
        };
        Vec::from_iter(files.iter().filter(|file| !changed.contains(file.path.as_str())))
            .into_par_iter()
            .map(with_facts)
            .collect()
    }

    pub fn of(file: &Arc<SourceFile>, formats: &Formats, selection: &Selection) -> Self {
        // Reading these would only show the same.
        let has_outer_reference = || regex!(r#"\$ref["']?\s*:\s*["']?[^#"'\s]"#).is_match(&file.text);
        if file_type::is_protobuf(&file.path) || file.link_target.is_some() || has_outer_reference() {
            return Self::Linked(Outreach::ByAddress);
        }
        let mut alone = Files::default();
        alone.insert(Arc::clone(file));
        let declare = &selection.declare;
        // A name that `declare` has and no file has is a mistake, unless some file has a flaw.
        let depth = if declare.with_names().next().is_some() { ReadingDepth::Whole } else { ReadingDepth::Names };
        let inventory = formats.read_to(depth, &alone, &Library::default(), selection, |_| true);
        let is_named =
            inventory.contracts.iter().any(|own| declare.naming(own.path(), own.all_names()).next().is_some());
        let all = || inventory.with_non_events();
        let has_prose = all().any(|contract| contract.is_informal());
        // Whether an origin or a page counts depends on the other files of that name.
        let is_plain = all().all(|contract| contract.identity.origin.is_none() && contract.is_informal() == has_prose);
        if inventory.outreach != Outreach::None || !inventory.gaps.is_empty() || !is_plain || is_named {
            return Self::Linked(inventory.outreach);
        }
        let name = |(name, origin): (&str, Option<&str>)| EventName {
            name: name.to_owned(),
            origin: origin.map(str::to_owned),
        };
        Self::SelfContained(FileEvents {
            events: inventory.events().into_keys().map(name).collect(),
            kinship_keys: all().flat_map(|contract| kinship_keys(contract)).collect(),
            has_prose,
            has_classes: all().any(|contract| contract.schemas.payload.is_some_and(TypeRef::is_binary)),
            census: inventory.census(),
        })
    }
}
