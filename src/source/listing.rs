//! Git's listings of files.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use super::Repository;
use super::paths::as_text;
use crate::error::Result;

/// A path or an id in a listing. Copying each of them out would take as long as git takes to list them.
#[derive(Debug, Clone)]
pub struct ListingSlice {
    whole: Arc<String>,
    start: u32,
    length: u32,
}

impl ListingSlice {
    /// `part` must be a slice of `whole`.
    pub fn of(whole: &Arc<String>, part: &str) -> Self {
        match u32::try_from(part.as_ptr().addr() - whole.as_ptr().addr()) {
            Ok(start) => Self { whole: Arc::clone(whole), start, length: part.len() as u32 },
            Err(_) => part.into(),
        }
    }
}

impl From<&str> for ListingSlice {
    fn from(text: &str) -> Self {
        Self { whole: Arc::new(text.to_owned()), start: 0, length: text.len() as u32 }
    }
}

impl Deref for ListingSlice {
    type Target = str;

    fn deref(&self) -> &str {
        &self.whole[self.start as usize..][..self.length as usize]
    }
}

impl PartialEq for ListingSlice {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq::<str>(&**self, &**other) || **self == **other
    }
}

impl Eq for ListingSlice {}

impl Hash for ListingSlice {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

pub fn listing(repository: &Repository, arguments: &[&str]) -> Result<Arc<String>> {
    repository.run(arguments).map(as_listing)
}

pub fn as_listing(output: Vec<u8>) -> Arc<String> {
    Arc::new(String::from_utf8(output).unwrap_or_else(|error| as_text(error.as_bytes())))
}

/// Splits `a b c<TAB>path<NUL>`.
pub fn records(listing: &str) -> impl Iterator<Item = ([&str; 3], &str)> {
    listing.split_terminator('\0').filter_map(|record| {
        let (header, path) = record.split_once('\t')?;
        let mut words = header.split(' ');
        Some(([words.next()?, words.next()?, words.next()?], path))
    })
}
