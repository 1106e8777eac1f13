//! Converts between git's paths, which are bytes with slashes, and the system's.

use std::path::{Path, PathBuf};

/// Bytes that are not UTF-8 become `%E9`, so that two names stay two.
pub fn as_text(bytes: &[u8]) -> String {
    let escaped = |byte: &u8| percent_encoding::percent_encode_byte(*byte);
    bytes
        .utf8_chunks()
        .flat_map(|chunk| [chunk.valid()].into_iter().chain(chunk.invalid().iter().map(escaped)))
        .collect()
}

pub fn as_path(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return as_text(bytes).into();
}

pub(super) fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
