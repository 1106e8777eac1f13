//! The files that the commits of one walk have in common, so that git is asked for each once.

use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::blobs::SharedServer;
use super::listing::ListingSlice;
use crate::model::SourceFile;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct FileVersion {
    pub path: ListingSlice,
    pub blob: ListingSlice,
}

#[derive(Debug, Default)]
pub(super) struct FileCache {
    files: RwLock<FxHashMap<FileVersion, Arc<SourceFile>>>,
    pub server: SharedServer,
}

impl FileCache {
    pub fn get(&self, version: &FileVersion) -> Option<Arc<SourceFile>> {
        self.files.read().unwrap_or_else(PoisonError::into_inner).get(version).cloned()
    }

    /// Gives the file that all will share: another thread may have been first.
    pub fn add(&self, version: FileVersion, file: Arc<SourceFile>) -> Arc<SourceFile> {
        Arc::clone(self.files.write().unwrap_or_else(PoisonError::into_inner).entry(version).or_insert(file))
    }

    pub fn forget(&self, version: &FileVersion) {
        self.files.write().unwrap_or_else(PoisonError::into_inner).remove(version);
    }
}
