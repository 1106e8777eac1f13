//! Where a listed peer is on this machine, and the summary that `sync` has left beside its copy.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::config::PeerEntry;
use crate::consumers::Summary;
use crate::error::{Error, Result, get_or_try};
use crate::source::{PeerCopies, PeerCopy, PeerFiles, Repository, Tree};

/// A note from another release may lack what this one would have read.
const WRITER: &str = concat!("evcompat ", env!("CARGO_PKG_VERSION"), ", with consumers in code");

/// What `sync` leaves beside a copy.
#[derive(Serialize, Deserialize)]
struct SavedSummary {
    writer: String,
    commit: String,
    summary: Summary,
}

#[derive(Clone)]
pub struct ListedPeer {
    pub entry: PeerEntry,
    /// Where its `path` starts.
    pub root: PathBuf,
    pub listing: Listing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    Kept,
    Added,
    Dropped,
}

/// Finds peers on this machine. It asks git for the place of the copies once, and only if a peer has a `url`.
#[derive(Default)]
pub struct PeerFinder(OnceLock<PeerCopies>);

impl PeerFinder {
    pub fn copy<'f>(&'f self, entry: &'f PeerEntry, url: &'f str) -> Result<PeerCopy<'f>> {
        let copies = get_or_try(&self.0, || {
            let outside =
                || Error::new("`evcompat sync` keeps a peer with a `url` in the git directory, and there is none");
            PeerCopies::of(Repository::discover(Path::new("."))?.ok_or_else(outside)?)
        })?;
        Ok(copies.get(&entry.name, url, entry.revision.as_deref()))
    }

    /// The files, and their summary if `sync` has left one.
    pub fn find(&self, entry: &PeerEntry, root: &Path) -> Result<(PeerFiles, Option<Summary>)> {
        let name = &entry.name;
        let Some(url) = &entry.url else {
            let folder = root.join(entry.path.as_deref().unwrap_or_default());
            let files = PeerFiles::published_in(name, &folder, entry.revision.as_deref()).map_err(|cause| {
                Error::new(format!("the peer {name} is not there: {cause}"))
                    .help("check it out at its `path`, or give it a `url` and run `evcompat sync`")
            });
            return Ok((files?, None));
        };
        let copy = self.copy(entry, url)?;
        let note = copy.read_note().and_then(|text| serde_json::from_str::<SavedSummary>(&text).ok());
        if let Some(note) = note.filter(|note| note.writer == WRITER) {
            return Ok((copy.at_commit(note.commit), Some(note.summary)));
        }
        let missing = || Error::new(format!("the peer {name} has not been fetched")).help("run `evcompat sync`");
        Ok((copy.fetched()?.ok_or_else(missing)?, None))
    }

    pub fn leave_summary(copy: &PeerCopy<'_>, commit: String, summary: Summary) -> Result<()> {
        let note = SavedSummary { writer: WRITER.to_owned(), commit, summary };
        copy.write_note(&serde_json::to_string(&note).map_err(Error::new)?)
    }

    pub fn tree(&self, entry: &PeerEntry, root: &Path) -> Result<Tree> {
        self.find(entry, root)?.0.tree()
    }
}
