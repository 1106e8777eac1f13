//! What the formats' repairs share: the task, the draft of edits, and copies of entries, files and shared types.

mod avro_copy;
mod draft;
mod edits;
mod file_copy;
pub mod keys;
pub mod layout;
pub mod links;
mod reservations;
mod schema_file;
pub mod shared;
mod task;
mod workspace;

pub use draft::{Draft, FinishedDraft, SharedCopy, WrittenFile};
pub use edits::{Edit, apply, indentation, lines_of, over};
pub use file_copy::next_path;
pub use reservations::reserve;
pub use task::Task;
pub use workspace::Workspace;

/// Why a repair is not made.
pub type Attempt<T = ()> = Result<T, String>;
