//! `extends`, and the file of `--policy`.

use std::path::Path;
use std::sync::Arc;

use crate::config::{Config, PeerEntry};
use crate::error::{Context, Error, Result};
use crate::model::{Location, SourceFile};
use crate::rules;
use crate::source::{PeerFiles, Tree, join, read_one};
use crate::words::did_you_mean;

const MOST_FILES: usize = 16;

#[derive(Default, Clone)]
pub struct Extended {
    pub config: Config,
    /// The first extends the second, and so on.
    pub files: Vec<Arc<SourceFile>>,
}

/// Gives a peer's files, or `None` to go on without what it would supply.
pub type OpenPeer<'a> = &'a dyn Fn(&PeerEntry) -> Result<Option<Tree>>;

/// Plain paths start at the root of `home`, and in a peer's file at the root of that peer.
pub fn resolve(file: &Arc<SourceFile>, home: &Tree, open_peer: OpenPeer<'_>) -> Result<Extended> {
    let (mut files, mut tree, mut peers) = (vec![Arc::clone(file)], home.clone(), Vec::new());
    let mut file = Arc::clone(file);
    loop {
        let config = Config::parse(&file, &rules::ids()).map_err(Error::new)?;
        peers.extend(config.peers.into_iter().map(toml::Spanned::into_inner));
        let Some(target) = config.extends else { break };
        let at = file.at(target.span());
        let path = match target.get_ref().split_once(':') {
            Some((name, path)) => match open_peer(peer_called(name, &peers, &at)?)? {
                Some(other) => {
                    tree = other;
                    path
                }
                None => break,
            },
            None => target.get_ref(),
        };
        file = read(&tree, path, &at)?;
        let is_cycle = files.iter().any(|known| known.shown_path() == file.shown_path());
        files.push(Arc::clone(&file));
        if is_cycle || files.len() > MOST_FILES {
            let chain = files.iter().map(|file| file.shown_path()).collect::<Vec<_>>().join(" -> ");
            let fault = if is_cycle { "goes in a circle".to_owned() } else { format!("passes {MOST_FILES} files") };
            return Err(Error::new(at.problem(format!("`extends` {fault}: {chain}"))));
        }
    }
    Ok(Extended { config: Config::merge(&files).map_err(Error::new)?, files })
}

/// The file of `--policy`. It cannot extend a peer's, since the repository would choose that.
pub fn read_floor(path: &Path) -> Result<Extended> {
    let bytes = std::fs::read(path).context(path.display())?;
    let file = Arc::new(SourceFile::decode(&path.to_string_lossy(), "".into(), &bytes));
    let extends = Config::parse(&file, &rules::ids()).map_err(Error::new)?.extends.is_some();
    let home = if extends { PeerFiles::holding(path)?.tree()? } else { Tree::default() };
    let refuse = |_: &PeerEntry| Err(Error::new(format!("{}: a floor cannot extend a peer's file", path.display())));
    resolve(&file, &home, &refuse)
}

fn peer_called<'p>(name: &str, peers: &'p [PeerEntry], at: &Location) -> Result<&'p PeerEntry> {
    peers.iter().find(|peer| peer.name == name).ok_or_else(|| {
        let hint = did_you_mean(name, peers.iter().map(|peer| peer.name.as_str()));
        Error::new(at.problem(format!("no `[[peer]]` is called `{name}`{hint}")))
            .help("`extends` is a path in this repository, or PEER:PATH with a peer that the file lists")
    })
}

fn read(tree: &Tree, path: &str, at: &Location) -> Result<Arc<SourceFile>> {
    let wrong = |message: String| Error::new(at.problem(message));
    let inside =
        join("", path).ok_or_else(|| wrong(format!("`{path}` is outside the repository; list that as a peer")))?;
    let [found] = read_one([tree], &inside)?;
    found.ok_or_else(|| {
        let hint = did_you_mean(&inside, tree.paths().filter(|known| known.ends_with(".toml")));
        wrong(format!("{} has no file `{path}`{hint}", tree.label))
    })
}

impl Extended {
    /// On what was left out: the keys of the files from this depth on, and a peer that is taken for this repository.
    pub fn notes(&self, depth: usize) -> impl Iterator<Item = String> {
        let left_out = self.files.iter().skip(depth).filter_map(|file| {
            let keys = Config::own_keys_in(file);
            let (path, listed) = (file.shown_path(), keys.join("`, `"));
            (!keys.is_empty())
                .then(|| format!("`{listed}` in {path} is left out: only a repository's own file has that"))
        });
        left_out.chain(self.namesake_note())
    }

    /// A shared list is meant to name this repository too. In its own file, that may be a slip which hides a consumer.
    fn namesake_note(&self) -> Option<String> {
        let own = Config::declarations_in(self.files.first()?);
        let service = own.service.filter(|service| own.peers.iter().any(|peer| peer.get_ref().name == *service))?;
        Some(format!("the peer {service} is not checked: it has the name of this repository's `service`"))
    }
}
