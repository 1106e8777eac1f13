//! Each side's files: a commit, the working tree or a folder. Nothing is checked out, and only `copies` writes.

mod attributes;
mod blobs;
mod copies;
mod files;
mod folder;
mod git;
mod history;
mod listing;
mod load;
mod paths;
mod peer;
mod revisions;
mod store;
mod tree;

pub use copies::{PeerCopies, PeerCopy};
pub use files::{Files, NotFound, file_name, folder_of, join, shared_prefix};
pub use git::Repository;
pub use history::{Commit, CommitReader, Mainline, Moment};
pub use load::{Everything, Interest, load, load_with, read_one};
pub use peer::PeerFiles;
pub use revisions::{Revision, short_id};
pub use tree::{Tree, behind_symlink};
