//! A path or an id in git's listing. Copying each of them out would take as long as git takes to list them.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Piece {
    whole: Arc<String>,
    start: u32,
    length: u32,
}

impl Piece {
    /// `part` must be a slice of `whole`.
    pub fn of(whole: &Arc<String>, part: &str) -> Self {
        match u32::try_from(part.as_ptr().addr() - whole.as_ptr().addr()) {
            Ok(start) => Self { whole: Arc::clone(whole), start, length: part.len() as u32 },
            Err(_) => part.into(),
        }
    }
}

impl From<&str> for Piece {
    fn from(text: &str) -> Self {
        Self { whole: Arc::new(text.to_owned()), start: 0, length: text.len() as u32 }
    }
}

impl Deref for Piece {
    type Target = str;

    fn deref(&self) -> &str {
        &self.whole[self.start as usize..][..self.length as usize]
    }
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq::<str>(&**self, &**other) || **self == **other
    }
}

impl Eq for Piece {}

impl Hash for Piece {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}
