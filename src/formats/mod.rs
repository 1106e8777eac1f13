//! Each place where teams write contracts has a folder, which recognises, reads and repairs them and imports no other
//! format. What several need is in `common`.

pub mod asyncapi;
pub mod avro;
pub mod catalog;
pub mod common;
pub mod eventbridge;
pub mod eventcatalog;
pub mod json_schema;
pub mod odcs;
pub mod protobuf;
pub mod repair;
pub mod unread;
pub mod wrapped;

use std::sync::Arc;

use crate::model::SourceFile;
use crate::syntax::file_type;

use common::{Glance, Reading};
use repair::{Attempt, Draft, Task};

/// A place where teams write contracts.
pub trait Format: Sync {
    /// That of the `FormatInfo` of its contracts.
    fn id(&self) -> &'static str;

    /// Whether a file at this path is worth a glance.
    fn looks_at(&self, path: &str) -> bool {
        file_type::is_data(path)
    }

    /// Whether the file may be of this format. It is not parsed, so that broken and huge ones are recognised too.
    fn recognises(&self, glance: &Glance<'_>) -> bool;

    /// Whether it reads a file that the command line names, whatever that looks like.
    fn takes_named_file(&self) -> bool {
        false
    }

    /// Reads the files that it recognised, also those that the configuration leaves out.
    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>);

    /// Drafts the edits that give one of its contracts the next version, or says why it cannot.
    fn repair(&self, task: &Task<'_>, draft: &mut Draft) -> Attempt;
}
