//! Catalogs in YAML or JSON: finding the entries of a formal one, and making a contract of any entry.
//! `prose::catalog` finds the entries that stand under other keys.

pub mod contracts;
pub mod entry;
pub mod formal;
pub mod labels;
mod payload;
pub mod repair;
pub mod words;
