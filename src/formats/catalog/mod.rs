//! Catalogs in YAML or JSON. A formal one has `events:` at its top; an informal one has keys and shapes of its own.

mod contracts;
mod entry;
mod formal;
mod informal;
mod labels;
mod names;
mod payload;
mod repair;
mod signs;
mod unread;
mod words;

use std::sync::Arc;

use super::Format;
use super::common::{Glance, Reading};
use super::repair::{Attempt, Draft, Task};
use crate::config::CatalogKeys;
use crate::contract::{FormatInfo, Layout};
use crate::model::SourceFile;
use crate::resolve::Outreach;
use crate::schema::json::shorthand::SharedTypes;
use crate::syntax::document::Doc;
use crate::syntax::file_type;
use contracts::{Document, Role};
use signs::Verdict;
use words::Words;

static FORMAT: FormatInfo = FormatInfo {
    layout: Layout::Free,
    id: "catalog",
    state: "add `{key}:` to the entry",
    set_name: None,
    set_version: "set `version: \"{version}\"`",
    add_major: "add a second entry with `version: \"{version}\"`",
    set_sunset: "add `status: deprecated` and `sunset: {date}` to the entry",
    dual_publish: Some("add `dual_publish: [{yaml}]` to the new entry"),
};

pub struct Catalog {
    words: Words,
}

impl Catalog {
    pub fn new(added: &CatalogKeys) -> Self {
        Self { words: Words::new(added) }
    }

    fn read_formal<'a>(&self, root: Doc<'a>, shared: &SharedTypes<'a>, reading: &mut Reading<'a>) {
        let mut entries = Vec::new();
        for entry in formal::entries(root, &self.words) {
            match entry {
                Ok(entry) => entries.push(entry),
                Err(problem) => reading.report(root.file, problem),
            }
        }
        let others = informal::beside(root, &entries, &self.words);
        entries.extend(others.entries);
        unread::unnamed(&others.unnamed, reading);
        Document::new(root, &self.words, shared, Role::Events, reading).read(&entries);
    }

    fn read_informal<'a>(&self, root: Doc<'a>, shared: &SharedTypes<'a>, reading: &mut Reading<'a>) {
        if signs::is_another_kind(root) {
            return;
        }
        let found = informal::search(root, &self.words);
        let role = match signs::judge(root, &found.entries, &self.words) {
            Verdict::LookAlike => Role::Helpers,
            Verdict::Events(reason) => {
                if reading.claim_events(&[root.file], |own| own.identity() == root.identity()).is_empty() {
                    return;
                }
                reading.explain(root.file, reason);
                unread::unnamed(&found.unnamed, reading);
                Role::Events
            }
            Verdict::TooFewSigns => {
                unread::document(root, reading);
                Role::Helpers
            }
        };
        if !found.entries.is_empty() {
            Document::new(root, &self.words, shared, role, reading).read(&found.entries);
        }
    }
}

impl Format for Catalog {
    fn info(&self) -> &'static FormatInfo {
        &FORMAT
    }

    fn looks_at(&self, path: &str) -> bool {
        file_type::is_data(path)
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
