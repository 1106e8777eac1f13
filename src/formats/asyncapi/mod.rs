//! AsyncAPI 2 and 3: each message is an event, and its channels are its topics.

mod bindings;
mod channels;
mod document;
mod headers;
mod merged;
mod message;
mod message_files;
mod operations;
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
use crate::model::{Problem, SourceFile};
use crate::resolve::Resolved;
use crate::syntax::document::Doc;
use crate::syntax::file_type;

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
    fn info(&self) -> &'static FormatInfo {
        &FORMAT
    }

    fn looks_at(&self, path: &str) -> bool {
        file_type::is_data(path)
    }

    fn recognises(&self, glance: &Glance<'_>) -> bool {
        glance.has("asyncapi") || message_files::may_be_one(glance)
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        let mut reader = Reader { reading, dialect: Dialect::Three, in_documents: FxHashSet::default() };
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Two,
    Three,
}

struct Reader<'r, 'a> {
    reading: &'r mut Reading<'a>,
    /// That of the document being read.
    dialect: Dialect,
    /// The identities of the messages that some document has.
    in_documents: FxHashSet<usize>,
}

impl<'a> Reader<'_, 'a> {
    /// What a `$ref` leads to. One that leaves the repository stays as it is, and is compared by name.
    fn local(&self, doc: Doc<'a>) -> Result<Doc<'a>, Problem> {
        Ok(match self.reading.resolver.dereference(doc)? {
            Resolved::Node(target) => target.doc,
            Resolved::External(_) => doc,
        })
    }

    /// The node at the end of these keys, through any `$ref` on the way.
    fn follow(&self, mut doc: Doc<'a>, keys: &[&str]) -> Result<Option<Doc<'a>>, Problem> {
        for key in keys {
            let Some(next) = doc.get(key) else { return Ok(None) };
            doc = self.local(next)?;
        }
        Ok(Some(doc))
    }

    /// The values of the map at the end of these keys, as they are written.
    fn entries(&self, doc: Doc<'a>, keys: &[&str]) -> Result<Vec<Doc<'a>>, Problem> {
        Ok(self.follow(doc, keys)?.into_iter().flat_map(Doc::members).map(|(_, entry)| entry).collect())
    }
}
