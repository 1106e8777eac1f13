//! Reads catalogs in YAML or JSON. A formal one has `events:` at its top; a loose one has keys and shapes of its own.

mod search;
mod signs;
mod unread;

use std::sync::Arc;

use crate::config::CatalogKeys;
use crate::contract::{Sign, Weight};
use crate::formats::Format;
use crate::formats::catalog::contracts::{CatalogDocument, FORMAT};
use crate::formats::catalog::words::CatalogWords;
use crate::formats::catalog::{formal, repair};
use crate::formats::common::shorthand::SharedTypes;
use crate::formats::common::{Glance, Reading};
use crate::formats::repair::{Attempt, Draft, Task};
use crate::model::SourceFile;
use crate::resolve::Outreach;
use crate::syntax::document::Doc;

pub struct Catalog {
    words: CatalogWords,
}

impl Catalog {
    pub fn new(added: &CatalogKeys) -> Self {
        Self { words: CatalogWords::new(added) }
    }

    fn read_formal<'a>(&self, root: Doc<'a>, shared: &SharedTypes<'a>, reading: &mut Reading<'a>) {
        let mut entries = Vec::new();
        for entry in formal::entries(root, &self.words) {
            match entry {
                Ok(entry) => entries.push(entry),
                Err(problem) => reading.report(root.file, problem),
            }
        }
        let others = search::beside(root, &entries, &self.words);
        entries.extend(others.entries);
        unread::unnamed(&others.unnamed, reading);
        let signs = [Sign::new(Weight::Strong, "it is listed in a catalog of events")];
        CatalogDocument::new(root, &self.words, shared, &signs, reading).read(&entries);
    }

    fn read_informal<'a>(&self, root: Doc<'a>, shared: &SharedTypes<'a>, reading: &mut Reading<'a>) {
        if let Some(kind) = signs::other_kind(root) {
            return reading.explain(root.file, kind);
        }
        let found = search::all(root, &self.words);
        let signs = signs::of(root, &found.entries, &self.words);
        // Without a firm sign, the document is left to the readers of schemas.
        let is_firm = signs.iter().any(|sign| matches!(sign.weight, Weight::Proof | Weight::Strong));
        if is_firm && reading.claim_events(&[root.file], |own| own.identity() == root.identity()).is_empty() {
            return;
        }
        if is_firm {
            unread::unnamed(&found.unnamed, reading);
        } else if signs.is_empty() {
            unread::document(root, reading);
        }
        if found.entries.is_empty() {
            reading.explain(root.file, "no list of events was found in it");
        } else {
            CatalogDocument::new(root, &self.words, shared, &signs, reading).read(&found.entries);
        }
    }
}

impl Format for Catalog {
    fn id(&self) -> &'static str {
        FORMAT.id
    }

    fn recognises(&self, glance: &Glance<'_>) -> bool {
        formal::recognises(glance) || signs::may_be_informal(glance, &self.words) || glance.has_word("types")
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        let library = reading.resolver.library;
        let shared = SharedTypes::of(files.iter().flat_map(|file| library.documents(file).unwrap_or_default()));
        if !shared.is_empty() {
            reading.resolver.reach_out(Outreach::ByName);
        }
        for file in files {
            if !reading.holds_events(file) {
                continue;
            }
            let glance = Glance::new(file);
            let is_formal = formal::recognises(&glance);
            if is_formal {
                for root in reading.claim_events(&[file], formal::is_catalog) {
                    self.read_formal(root, &shared, reading);
                }
            }
            if reading.is_claimed(file) || !signs::may_be_informal(&glance, &self.words) {
                continue;
            }
            match library.documents(file) {
                Ok(roots) => roots.into_iter().for_each(|root| self.read_informal(root, &shared, reading)),
                Err(problem) if !is_formal => unread::broken_file(file, &problem, reading),
                Err(_) => {}
            }
        }
    }

    fn repair(&self, task: &Task<'_>, draft: &mut Draft) -> Attempt {
        repair::repair(task, draft)
    }
}
