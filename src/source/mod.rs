//! Each side's files: a commit, the working tree or a folder. Nothing is checked out or written.

mod blobs;
mod files;
mod folder;
mod git;
mod history;
mod listing;
mod load;
mod revisions;
mod store;
mod tags;
mod tree;

pub use files::{Files, NotFound, file_name, folder_of, join, shared_prefix};
pub use git::Repository;
pub use history::{Commit, Moment, Past};
pub use load::{Interest, load, read_one};
pub use revisions::Revision;
pub use tree::{Tree, behind_symlink};
