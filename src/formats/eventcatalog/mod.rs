//! EventCatalog: a page for each version of an event, and services that say what they send and receive.

mod channels;
mod links;
mod message;
mod pages;
mod repair;
mod schemas;

use std::sync::Arc;

use super::Format;
use super::common::{Glance, Reading};
use super::repair::{Attempt, Draft, Task};
use crate::model::SourceFile;
use crate::resolve::Outreach;
use crate::syntax::document::Doc;
use channels::Channels;
use links::PartyLinks;
use message::FORMAT;
use pages::{Collection, PagePath};
use schemas::SchemaFiles;

pub struct EventCatalog;

impl Format for EventCatalog {
    fn id(&self) -> &'static str {
        FORMAT.id
    }

    fn looks_at(&self, path: &str) -> bool {
        path.contains("index.md") && PagePath::of(path).is_some()
    }

    fn recognises(&self, glance: &Glance<'_>) -> bool {
        if glance.has_word("id") {
            return glance.has_word("version") || glance.has_word("schemaPath");
        }
        let is_event = PagePath::of(&glance.file.path).is_some_and(|place| place.collection == Collection::Events);
        is_event && glance.has("name") && glance.has("version")
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        let schema_files = SchemaFiles::new(reading.resolver.files);
        let is_page = |matter: Doc<'_>| Glance::new(matter.file).has_word("id") || schema_files.shows_an_event(matter);
        reading.resolver.reach_out(Outreach::ByAddress);
        let pages = pages::loaded(reading.claim(files, is_page));
        let (links, channels) = (PartyLinks::new(&pages), Channels::new(&pages));
        links::receipts(&pages).into_iter().for_each(|receipt| reading.note_receipt(receipt));
        for page in pages.iter().filter(|page| page.place.collection.holds_messages()) {
            if !reading.holds_events(page.matter.file) {
                continue;
            }
            let names_schema = || page.matter.find(&["schemaPath", "schemas"]).is_some();
            match message::contract(page, &links, &channels) {
                Ok(contract) if page.is_first_generation() && !names_schema() => {
                    schema_files.describe(page.matter, contract, reading);
                }
                Ok(contract) => schemas::describe(page.matter, contract, reading),
                Err(problem) => reading.report(page.matter.file, problem),
            }
        }
    }

    fn repair(&self, task: &Task<'_>, draft: &mut Draft) -> Attempt {
        repair::repair(task, draft)
    }
}
