//! What the formats' repairs share: the task, the draft of edits, and copies of entries, files and shared types.

mod avro_copy;
mod consumers;
mod draft;
mod json_copy;
pub mod keys;
pub mod layout;
pub mod links;
mod reservations;
mod schema_file;
pub mod shared;
mod task;
mod topics;
mod workspace;

pub use draft::{Draft, Edit, Finished, SharedCopy, Written, apply, indentation, lines_of, over};
pub use reservations::reserve;
pub use schema_file::next_path;
pub use task::Task;
pub use workspace::Workspace;

/// Why a repair is not made.
pub type Attempt<T = ()> = Result<T, String>;
