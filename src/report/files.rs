//! `evcompat list --files`: what became of each file.

use serde_json::json;

use super::{escape, list};
use crate::coverage::{FileRole, FileStatus};
use crate::words::count;

fn name(role: FileRole) -> &'static str {
    match role {
        FileRole::Contract => "contract",
        FileRole::Part => "part of one",
        FileRole::Excluded => "excluded",
        FileRole::NotAContract => "not a contract",
        FileRole::Unchecked => "unchecked",
    }
}

pub fn text(files: &[FileStatus]) -> String {
    let rows = files.iter().map(|file| [file.path.clone(), name(file.role).to_owned(), file.reason.clone()]);
    let with = |role| files.iter().filter(|file| file.role == role).count();
    format!(
        "{}\n{}: {} with contracts, {} unchecked.\n",
        list::table(["FILE", "ROLE", "REASON"], rows),
        count(files.len(), "file"),
        with(FileRole::Contract),
        with(FileRole::Unchecked)
    )
}

pub fn json(files: &[FileStatus]) -> String {
    escape::json(&json!({"format_version": 1, "files": files}))
}
