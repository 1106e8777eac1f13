//! What each listed peer reads and publishes. A synced peer comes with its summary, so that git is asked for its files
//! only if a rule needs its types.

use std::path::Path;
use std::sync::OnceLock;

use indexmap::IndexMap;
use rayon::prelude::*;

use crate::consumers::{DeclaredConsumer, Readers, Summary};
use crate::error::{Error, Result, get_or_try};
use crate::events::Inventory;
use crate::report::PeerCommit;
use crate::rules::evidence::UnreadPeer;
use crate::rules::{self, Offence};
use crate::settings::{ListedPeer, Listing, PeerOptions, Settings};
use crate::snapshot::Snapshot;
use crate::source::PeerFiles;
use crate::words::{some_of, without_credentials};

const HOW_TO_DROP: &str =
    "base lists it, so fetch it with `evcompat sync BASE`; if it is gone for good, drop it in a change of its own";

pub struct Peer {
    files: PeerFiles,
    pub summary: Summary,
    snapshot: OnceLock<Snapshot>,
}

#[derive(Default)]
pub struct Peers {
    pub found: Vec<Peer>,
    /// The names of the new peers that were passed over.
    pub skipped: Vec<String>,
    missing: Vec<MissingPeer>,
}

/// A listed peer that is not on this machine. It stops only what needs it.
struct MissingPeer {
    name: String,
    listing: Listing,
    cause: Error,
}

impl Peer {
    pub fn new(files: PeerFiles, known: Option<Summary>) -> Result<Self> {
        if let Some(summary) = known {
            return Ok(Self { files, summary, snapshot: OnceLock::new() });
        }
        let (snapshot, flaw) = Snapshot::of_peer(&files.tree()?)?;
        let mut summary = Summary::new(&snapshot.inventory, snapshot.declared_consumers(Some(&files.name)));
        summary.may_read_more = flaw.is_some();
        summary.unreadable.splice(0..0, flaw);
        Ok(Self { files, summary, snapshot: snapshot.into() })
    }

    pub fn name(&self) -> &str {
        &self.files.name
    }

    pub fn commit(&self) -> Option<&str> {
        self.files.commit.as_deref()
    }

    pub fn snapshot(&self) -> Result<&Snapshot> {
        get_or_try(&self.snapshot, || Ok(Snapshot::of_peer(&self.files.tree()?)?.0))
    }
}

impl Peers {
    pub fn load(Settings { peers: listed, finder, .. }: &Settings, options: &PeerOptions) -> Result<Self> {
        let (mut peers, mut present) = (Self::default(), Vec::new());
        let (skipped, listed): (Vec<_>, Vec<_>) =
            listed.iter().partition(|peer| options.skips_new && peer.listing == Listing::Added);
        peers.skipped = skipped.iter().map(|peer| peer.entry.name.clone()).collect();
        // One after the other at first, so that git is asked for the copies' folder once.
        let (first, rest) = listed.split_at(listed.len().min(1));
        let find = |peer: &&ListedPeer| finder.find(&peer.entry, &peer.root);
        let mut results: Vec<_> = first.iter().map(find).collect();
        results.par_extend(rest.par_iter().map(find));
        for (peer, result) in listed.iter().zip(results) {
            match result {
                Ok(found) => present.push(found),
                Err(cause) => {
                    peers.missing.push(MissingPeer { name: peer.entry.name.clone(), listing: peer.listing, cause })
                }
            }
        }
        // The change that adds a peer is the one that can mend a wrong address.
        if peers.missing.iter().any(|peer| peer.listing == Listing::Added) {
            peers.require_all()?;
        }
        for folder in &options.folders {
            present.push((given(folder)?, None));
        }
        // Base and head may reach one commit by two ways.
        let distinct: IndexMap<_, _> = (present.into_iter().enumerate())
            .map(|(index, (files, known))| ((files.name.clone(), files.commit.clone().ok_or(index)), (files, known)))
            .collect();
        let distinct = Vec::from_iter(distinct.into_values());
        peers.found = distinct.into_par_iter().map(|(files, known)| Peer::new(files, known)).collect::<Result<_>>()?;
        Ok(peers)
    }

    /// An error if a listed peer is not there.
    pub fn require_all(&self) -> Result<()> {
        let Some(first) = self.missing.first() else { return Ok(()) };
        let help = match first.listing {
            Listing::Dropped => Some(HOW_TO_DROP.to_owned()),
            Listing::Kept | Listing::Added => first.cause.help.clone(),
        };
        Err(Error { messages: self.missing.iter().map(|peer| peer.cause.to_string()).collect(), help })
    }

    /// The peers' consumers with this repository's, whose events are in `inventory`.
    pub fn readers<'a>(&'a self, own: &'a [DeclaredConsumer], inventory: &Inventory) -> Readers<'a> {
        let all = own.iter().chain(self.found.iter().flat_map(|peer| &peer.summary.consumers));
        Readers::new(all.collect(), inventory, self.event_names())
    }

    /// The events that the peers' consumers read. A type that code receives vouches for none.
    pub fn consumed_names(&self) -> impl Iterator<Item = &String> {
        let all = self.found.iter().flat_map(|peer| &peer.summary.consumers);
        all.filter(|consumer| !consumer.declaration.is_code()).map(|consumer| &consumer.event)
    }

    pub fn event_names(&self) -> impl Iterator<Item = &str> {
        self.found.iter().flat_map(|peer| &peer.summary.publishes).map(String::as_str)
    }

    pub fn commits(&self) -> Vec<PeerCommit> {
        let commit =
            |peer: &Peer| PeerCommit { name: peer.name().to_owned(), commit: peer.commit().map(str::to_owned) };
        self.found.iter().map(commit).collect()
    }

    pub fn notes(&self) -> Vec<String> {
        let dropped = self.missing.iter().filter(|peer| peer.listing == Listing::Dropped);
        let mut notes: Vec<String> = dropped.map(|peer| format!("{}, and this change drops it", peer.cause)).collect();
        if !self.skipped.is_empty() {
            notes.push(format!("these new peers count once the change is merged: {}", some_of(&self.skipped, 10)));
        }
        notes
    }

    pub fn offences(&self) -> Vec<Offence> {
        let flawed = self.found.iter().filter(|peer| !peer.summary.unreadable.is_empty());
        let flawed = flawed.map(|peer| UnreadPeer::Part { name: peer.name(), problems: &peer.summary.unreadable });
        let missing = self.missing.iter().filter(|peer| peer.listing != Listing::Dropped);
        let missing = missing.map(|peer| UnreadPeer::Whole { name: &peer.name, cause: &peer.cause });
        missing.chain(flawed).flat_map(|peer| rules::on_peer(&peer)).collect()
    }
}

/// The folder of `--peer`, under its own name.
fn given(folder: &Path) -> Result<PeerFiles> {
    let whole = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let name = whole.file_name().unwrap_or(whole.as_os_str()).to_string_lossy();
    PeerFiles::as_it_is(&name, folder).map_err(|cause| Error::new(without_credentials(&format!("--peer: {cause}"))))
}
