//! What the formats' repairs share: the task, the draft of edits, and copies of schema files.

mod avro_copy;
mod draft;
mod json_copy;
pub mod keys;
mod schema_file;
mod task;

pub use draft::{Draft, Edit, Written, apply, indentation, lines_of};
pub use schema_file::next_path;
pub use task::Task;

/// Why a repair is not made.
pub type Attempt<T = ()> = Result<T, String>;
