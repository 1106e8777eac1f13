//! Files that are read when something asks for them. Sides that share a file get the same one.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::Tree;
use super::blobs::{BlobServer, MOST_BYTES, SharedServer};
use super::tree::{Entry, EntryKind, Storage};
use crate::model::SourceFile;

#[derive(Default)]
pub(super) struct Store {
    #[expect(clippy::redundant_allocation, reason = "the box keeps the `Arc` in its place, so that it can be lent")]
    files: elsa::sync::FrozenMap<Entry, Box<Arc<SourceFile>>>,
    server: SharedServer,
}

impl Store {
    pub fn served_by(server: &SharedServer) -> Self {
        Self { server: Arc::clone(server), ..Self::default() }
    }

    /// A file that cannot be had is marked absent, and whoever reads it says so.
    pub fn get(&self, tree: &Tree, entry: &Entry) -> &Arc<SourceFile> {
        if let Some(file) = self.files.get(entry) {
            return file;
        }
        self.files.insert(entry.clone(), Box::new(self.read(tree, entry)))
    }

    /// The same, without keeping it here.
    pub fn read(&self, tree: &Tree, entry: &Entry) -> Arc<SourceFile> {
        let read = |server| {
            let bytes = match &entry.content {
                Storage::Disk(place) => read_from_disk(entry, place).ok(),
                Storage::Blob(id) => read_blob(server, tree, id),
            };
            Arc::new(decode(tree, entry, bytes.as_deref()))
        };
        match tree.cache.as_ref().filter(|_| entry.blob().is_some()) {
            Some(cache) => cache.get(entry).unwrap_or_else(|| cache.add(entry.clone(), read(&cache.server))),
            None => read(&self.server),
        }
    }
}

fn read_blob(server: &SharedServer, tree: &Tree, id: &str) -> Option<Vec<u8>> {
    let mut running = server.lock().ok()?;
    let mut server = match running.take() {
        Some(server) => server,
        None => BlobServer::start(tree.repository.as_ref()?).ok()?,
    };
    let content = server.read(id, &mut Vec::new()).ok()?.map(<[u8]>::to_vec);
    *running = Some(server);
    content
}

pub(super) fn decode(tree: &Tree, entry: &Entry, bytes: Option<&[u8]>) -> SourceFile {
    match bytes {
        Some(bytes) => SourceFile::decode(&entry.path, Arc::clone(&tree.prefix), bytes),
        None => SourceFile::absent(&entry.path, Arc::clone(&tree.prefix)),
    }
}

/// A symlink's content is the path that it leads to, as in git.
pub(super) fn read_from_disk(entry: &Entry, place: &Path) -> io::Result<Vec<u8>> {
    if entry.kind == EntryKind::Symlink {
        return Ok(place.read_link()?.into_os_string().into_encoded_bytes());
    }
    let mut bytes = Vec::new();
    std::fs::File::open(place)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
