//! Work on a file that need not be done again while the file stays as it is.

use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::location::SourceFile;

/// Holds one version of each path, so a long run of commits takes no more memory than one.
pub struct PerFile<T>(RwLock<FxHashMap<String, (Arc<SourceFile>, T)>>);

impl<T> Default for PerFile<T> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<T: Clone> PerFile<T> {
    pub fn get_or(&self, file: &Arc<SourceFile>, make: impl FnOnce() -> T) -> T {
        if let Some((known, value)) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&file.path)
            && Arc::ptr_eq(known, file)
        {
            return value.clone();
        }
        let value = make();
        let entry = (Arc::clone(file), value.clone());
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(file.path.clone(), entry);
        value
    }

    pub fn clear(&self) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).clear();
    }
}
