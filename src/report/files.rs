//! `evcompat list --files`: what became of each file.

use serde::Serialize;
use serde_json::json;

use super::{escape, list};
use crate::words::count;

#[derive(Serialize)]
pub struct FileAccount {
    pub path: String,
    role: FileRole,
    reason: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FileRole {
    Contract,
    Part,
    Excluded,
    NotAContract,
    Unchecked,
}

impl FileAccount {
    pub fn new(path: &str, role: FileRole, reason: impl ToString) -> Self {
        Self { path: path.to_owned(), role, reason: reason.to_string() }
    }
}

impl FileRole {
    fn name(self) -> &'static str {
        match self {
            Self::Contract => "contract",
            Self::Part => "part of one",
            Self::Excluded => "excluded",
            Self::NotAContract => "not a contract",
            Self::Unchecked => "unchecked",
        }
    }
}

pub fn text(accounts: &[FileAccount]) -> String {
    let rows = accounts.iter().map(|file| [file.path.clone(), file.role.name().to_owned(), file.reason.clone()]);
    let with = |role| accounts.iter().filter(|file| file.role == role).count();
    format!(
        "{}\n{}: {} with contracts, {} unchecked.\n",
        list::table(["FILE", "ROLE", "REASON"], rows),
        count(accounts.len(), "file"),
        with(FileRole::Contract),
        with(FileRole::Unchecked)
    )
}

pub fn json(accounts: &[FileAccount]) -> String {
    escape::json(&json!({"format_version": 1, "files": accounts}))
}
