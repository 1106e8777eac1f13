//! `evcompat sync`: fetches the peers that have a `url`. Nothing else in the program reaches out.

use std::cell::RefCell;

use rayon::prelude::*;

use super::Peer;
use crate::config::PeerEntry;
use crate::error::{Error, Result};
use crate::index::STACK_SIZE;
use crate::settings::{Options, PeerFinder, Settings};
use crate::source::Tree;

/// A fetch mostly waits, so more run at once than there are cores.
const FETCHES_AT_ONCE: usize = 8;

pub struct Synced {
    pub entry: PeerEntry,
    /// The commit of the copy that was there.
    pub before: Option<String>,
    /// The commit now, or why the copy stays as it was.
    pub after: Result<String>,
}

/// The outcome for each peer, and an error if the configuration could not be read whole.
pub fn sync(tree: &Tree, options: &Options) -> (Vec<Synced>, Result<()>) {
    let (finder, done) = (PeerFinder::default(), RefCell::new(Vec::<Synced>::new()));
    let is_due = |entry: &PeerEntry| entry.url.is_some() && done.borrow().iter().all(|other| other.entry != *entry);
    // A file that is extended may list further peers, so its own peer comes first.
    let open_peer = |entry: &PeerEntry| {
        if is_due(entry) {
            let synced = fetch(entry, &finder);
            done.borrow_mut().push(synced);
        }
        finder.tree(entry, tree.root()).map(Some)
    };
    let rest = Settings::peers_in(tree, options.supplied.as_ref(), &open_peer).and_then(|mut entries| {
        entries.retain(is_due);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(FETCHES_AT_ONCE).stack_size(STACK_SIZE);
        let fetch_all = || entries.par_iter().with_max_len(1).map(|entry| fetch(entry, &finder)).collect::<Vec<_>>();
        Ok(pool.build().map_err(Error::new)?.install(fetch_all))
    });
    let mut synced = done.into_inner();
    let outcome = rest.map(|rest| synced.extend(rest));
    (synced, outcome)
}

fn fetch(entry: &PeerEntry, finder: &PeerFinder) -> Synced {
    let mut before = None;
    let after = finder.copy(entry, entry.url.as_deref().unwrap_or_default()).and_then(|copy| {
        let _lock = copy.lock()?;
        before = copy.fetched()?.and_then(|files| files.commit);
        let files = copy.fetch()?;
        let commit = files.commit.clone().unwrap_or_default();
        PeerFinder::leave_summary(&copy, commit.clone(), Peer::new(files, None)?.summary).map(|()| commit)
    });
    Synced { entry: entry.clone(), before, after }
}
