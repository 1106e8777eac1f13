//! AsyncAPI 2 and 3: each message is an event, and its channels are its topics.

mod bindings;
mod channels;
mod document;
mod headers;
mod message;
mod message_files;
mod operations;
mod reader;
mod repair;
mod schemas;
mod settings;
mod uses;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Format;
use super::common::{Glance, Reading};
use super::repair::{Attempt, Draft, Task};
use crate::contract::{FormatInfo, Layout};
use crate::model::SourceFile;
use reader::{Reader, SpecVersion};

static FORMAT: FormatInfo = FormatInfo {
    layout: Layout::Documents,
    id: "asyncapi",
    state: "add `x-{key}:` to the message",
    set_name: None,
    set_version: "set the message's `x-version`, or else `info.version`, to {version}",
    add_major: "add a second message for {version}, with that in its `x-version` or channel",
    set_sunset: "add `x-deprecated: true` and `x-sunset: {date}` to the message",
    dual_publish: Some("add `x-dual-publish: [{yaml}]` to the new message"),
};

pub struct AsyncApi;

impl Format for AsyncApi {
    fn id(&self) -> &'static str {
        FORMAT.id
    }

    fn recognises(&self, glance: &Glance<'_>) -> bool {
        glance.has("asyncapi") || message_files::may_be_one(glance)
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        let mut reader = Reader { reading, dialect: SpecVersion::Three, in_documents: FxHashSet::default() };
        let (documents, others): (Vec<_>, Vec<_>) = files.iter().partition(|file| Glance::new(file).has("asyncapi"));
        for root in reader.reading.claim_events(&documents, |root| root.get("asyncapi").is_some()) {
            if let Err(problem) = reader.document(root) {
                reader.reading.report(root.file, problem);
            }
        }
        reader.message_files(&others);
    }

    fn repair(&self, task: &Task<'_>, draft: &mut Draft) -> Attempt {
        if task.repair.keep_old { repair::add_major(task, draft) } else { task.renumber(draft) }
    }
}
