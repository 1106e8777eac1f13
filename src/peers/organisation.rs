//! This repository among its peers: for `status`, and for `list` and `registry` with `--all`.

use jiff::civil::Date;
use rayon::prelude::*;

use super::Peers;
use crate::consumers::{DeclaredConsumer, Migration, Publisher, Roster};
use crate::contract::Contract;
use crate::error::Result;
use crate::report::PeerCommit;
use crate::rules::RemovalBlocker;
use crate::schema::FieldInfo;
use crate::settings::Options;
use crate::snapshot::Snapshot;
use crate::words::same_word;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// No peer is looked for.
    Alone,
    /// This repository's events, and the peers as their consumers.
    WithConsumers,
    /// The peers' events too.
    All,
}

/// A repository whose events are shown.
#[derive(Clone, Copy)]
pub struct MemberRepository<'a> {
    /// `None` for this repository.
    pub peer: Option<&'a str>,
    pub snapshot: &'a Snapshot,
}

impl<'a> MemberRepository<'a> {
    pub fn publisher(&self) -> Publisher<'a> {
        Publisher { peer: self.peer, inventory: &self.snapshot.inventory }
    }
}

pub struct Organisation<'a> {
    own: &'a Snapshot,
    own_consumers: Vec<DeclaredConsumer>,
    peers: Peers,
    scope: Scope,
    pub options: &'a Options,
}

impl<'a> Organisation<'a> {
    pub fn new(own: &'a mut Snapshot, scope: Scope, options: &'a Options) -> Result<Self> {
        let peers = if scope == Scope::Alone { Peers::default() } else { Peers::load(&own.settings, &options.peers)? };
        peers.require_all()?;
        if let Some(wider) = own.read_for(peers.consumed_names()) {
            own.inventory = wider;
        }
        if scope != Scope::All || peers.found.is_empty() {
            own.require_contracts_or_consumers()?;
        }
        Ok(Self { own, own_consumers: own.declared_consumers(None), peers, scope, options })
    }

    /// This repository first.
    pub fn members(&self) -> Result<Vec<MemberRepository<'_>>> {
        let peers = if self.scope == Scope::All { &self.peers.found[..] } else { &[] };
        let peers =
            peers.par_iter().map(|peer| Ok(MemberRepository { peer: Some(peer.name()), snapshot: peer.snapshot()? }));
        rayon::iter::once(Ok(MemberRepository { peer: None, snapshot: self.own })).chain(peers).collect()
    }

    pub fn peer_commits(&self) -> Vec<PeerCommit> {
        self.peers.commits()
    }

    /// What could not be read, here or in a peer.
    pub fn unreadable(&self) -> impl Iterator<Item = String> {
        let own = self.own.inventory.flaws().map(ToString::to_string);
        own.chain(self.peers.found.iter().flat_map(|peer| &peer.summary.unreadable).cloned())
    }

    /// Who publishes and reads the events of these repositories.
    pub fn roster<'s>(&'s self, members: &[MemberRepository<'s>]) -> Roster<'s> {
        let repositories = members.iter().map(|own| (own.publisher(), own.snapshot.settings.head.service.as_deref()));
        let of_peers = self.peers.found.iter().flat_map(|peer| &peer.summary.consumers);
        let readers = self.peers.readers(&self.own_consumers, &self.own.inventory);
        Roster::new(&Vec::from_iter(repositories), readers, self.own_consumers.iter().chain(of_peers))
    }

    /// Those of the members, the nearest sunset first.
    pub fn migrations(&self) -> Result<Vec<Migration>> {
        Ok(self.migrations_of(self.members()?))
    }

    /// Those of the members, and those of other peers that wait for this repository.
    pub fn migrations_in_sight(&self) -> Result<Vec<Migration>> {
        if self.scope == Scope::All {
            return self.migrations();
        }
        let is_read = |name: &String| self.own_consumers.iter().any(|consumer| same_word(&consumer.event, name));
        let mut members = self.members()?;
        for peer in self.peers.found.iter().filter(|peer| peer.summary.retiring.iter().any(is_read)) {
            members.push(MemberRepository { peer: Some(peer.name()), snapshot: peer.snapshot()? });
        }
        let mut all = self.migrations_of(members);
        all.retain(|own| own.peer.is_none() || own.declared.iter().any(|reader| reader.evidence.repository.is_none()));
        Ok(all)
    }

    fn migrations_of(&self, members: Vec<MemberRepository<'_>>) -> Vec<Migration> {
        let (roster, mut all) = (self.roster(&members), Vec::new());
        for member in &members {
            let context = member.snapshot.settings.context(self.options);
            let obstacle = |contract: &Contract, field: &FieldInfo| match context.why_field_stays(
                contract,
                &field.path,
                field.retirement.as_ref(),
                field.required,
            )? {
                RemovalBlocker::NoSunset | RemovalBlocker::NotBefore(_) => None,
                lasting => Some(lasting.to_string()),
            };
            all.extend(Migration::all(member.publisher(), &roster, context.today, obstacle));
        }
        if let Some(peer) = self.peers.found.iter().find(|peer| peer.summary.may_read_more) {
            let doubt = format!("may be read by {}, whose evcompat.toml has a flaw", peer.name());
            all.iter_mut().filter(|own| own.may_go()).for_each(|own| own.obstacle = Some(doubt.clone()));
        }
        all.sort_by_key(|migration| migration.sunset.unwrap_or(Date::MAX));
        all
    }
}
