//! Which configuration holds for which side: its own, a supplied one, what those extend, and the floor.

mod extends;
mod options;
mod peer_finder;

use std::sync::Arc;

pub use extends::{Extended, read_floor};
pub use options::{ExternalConfig, Options, PeerOptions};
pub use peer_finder::{ListedPeer, Listing, PeerFinder};

use crate::config::{Config, Consumes, FILE_NAME, Flags, PeerEntry, Waiver};
use crate::error::{Error, Result};
use crate::events::Inventory;
use crate::model::SourceFile;
use crate::rules::Context;
use crate::rules::evidence::{ConfigEdit, Edit};
use crate::source::{Tree, read_one};
use crate::words::did_you_mean;
use extends::OpenPeer;

/// The `[[consumes]]` entries that are held against their publishers.
#[derive(Clone, Default)]
pub struct Claims {
    pub entries: Vec<Consumes>,
    pub file: Option<Arc<SourceFile>>,
}

/// The policy of `--policy`, for each side's files.
pub struct Floor {
    pub base: Config,
    pub head: Config,
}

#[derive(Default)]
pub struct Settings {
    /// Judges the change, and finds head's events.
    pub head: Config,
    /// Finds base's events.
    pub base: Config,
    /// What would have judged the change, if the change brings another policy.
    pub replaced: Option<Config>,
    pub floor: Option<Floor>,
    pub merged_waivers: Vec<toml::Spanned<Waiver>>,
    pub claims: Claims,
    pub merged_claims: Vec<Consumes>,
    /// To quote from, so without the credentials of its URLs.
    pub file: Option<Arc<SourceFile>>,
    pub edit: Option<ConfigEdit>,
    pub notes: Vec<String>,
    /// Those of base and of head.
    pub peers: Vec<ListedPeer>,
    pub finder: PeerFinder,
}

/// A side, and its own `evcompat.toml`.
#[derive(Clone, Copy)]
struct ConfiguredTree<'a> {
    tree: &'a Tree,
    file: Option<&'a Arc<SourceFile>>,
}

impl ConfiguredTree<'_> {
    fn resolve(self, open_peer: OpenPeer<'_>) -> Result<Option<Extended>> {
        self.file.map(|file| extends::resolve(file, self.tree, open_peer)).transpose()
    }
}

impl ExternalConfig {
    fn side<'a>(&'a self, head: &'a Tree) -> ConfiguredTree<'a> {
        ConfiguredTree { tree: self.home.as_ref().unwrap_or(head), file: self.file.as_ref() }
    }
}

fn edit_between(old: Option<&Arc<SourceFile>>, new: Option<&Arc<SourceFile>>) -> Option<ConfigEdit> {
    let (edit, file) = match (old, new) {
        _ if !Config::differ_in_policy(old.map(Arc::as_ref), new.map(Arc::as_ref)) => return None,
        (Some(_), Some(new)) => (Edit::Altered, new),
        (None, new) => (Edit::Added, new?),
        (Some(old), None) => (Edit::Deleted, old),
    };
    Some(ConfigEdit { edit, file: file.without_credentials() })
}

/// A repository is no peer of itself, though a list that many share names it too.
fn peer_entries(config: &Config) -> Vec<PeerEntry> {
    let entries = config.peers.iter().map(toml::Spanned::get_ref);
    entries.filter(|entry| config.service.as_ref() != Some(&entry.name)).cloned().collect()
}

fn peers_in_own_file(file: &SourceFile) -> Vec<PeerEntry> {
    peer_entries(&Config::declarations_in(file))
}

impl Settings {
    pub fn new(base: &Tree, head: &Tree, options: &Options) -> Result<Self> {
        let [old_file, new_file] = match &options.supplied {
            Some(ExternalConfig { path_at_base: None, .. }) => [None, None],
            _ => read_one([base, head], FILE_NAME)?,
        };
        let old = ConfiguredTree { tree: base, file: old_file.as_ref() };
        let new = ConfiguredTree { tree: head, file: new_file.as_ref() };
        let mut settings = Self { edit: edit_between(old.file, new.file), ..Self::default() };
        match &options.supplied {
            Some(supplied) => settings.take_supplied(supplied, old, new, options)?,
            None => settings.take_sides(old, new, options)?,
        }
        settings.check_patterns(head)?;
        if let Some(floor) = &options.floor {
            let [base, head] = [&settings.base, &settings.head].map(|own| floor.config.applied_to(own));
            settings.floor = Some(Floor { base, head });
            settings.notes.extend(floor.notes(0));
        }
        Ok(settings)
    }

    /// For a peer, with what is wrong in its file. That may be written for a later release, and must stop nothing here.
    pub fn of_peer(tree: &Tree) -> Result<(Self, Option<String>)> {
        let [Some(file)] = read_one([tree], FILE_NAME)? else { return Ok(Default::default()) };
        let (head, flaw) = match extends::resolve(&file, tree, &|_| Ok(None)) {
            Ok(extended) => (extended.config, None),
            Err(error) => (Config::declarations_in(&file), Some(error.to_string())),
        };
        Ok((Self { head, file: Some(file.without_credentials()), ..Self::default() }, flaw))
    }

    /// The peers of one side, for `sync`.
    pub fn peers_in(tree: &Tree, supplied: Option<&ExternalConfig>, open_peer: OpenPeer<'_>) -> Result<Vec<PeerEntry>> {
        let [own] = read_one([tree], FILE_NAME)?;
        let side = supplied.map_or(ConfiguredTree { tree, file: own.as_ref() }, |supplied| supplied.side(tree));
        Ok(peer_entries(&side.resolve(open_peer)?.unwrap_or_default().config))
    }

    pub fn context(&self, options: &Options) -> Context<'_> {
        Context { config: &self.head, flags: options.flags, today: options.today, occasion: options.occasion }
    }

    /// Flags cannot lower the floor either.
    pub fn floor_context(&self, options: &Options) -> Option<Context<'_>> {
        Some(Context { config: &self.floor.as_ref()?.head, flags: Flags::default(), ..self.context(options) })
    }

    /// Every configuration that the change is judged under.
    pub fn configs(&self) -> impl Iterator<Item = &Config> {
        [&self.head, &self.base].into_iter().chain(&self.replaced).chain(self.floor.as_ref().map(|floor| &floor.head))
    }

    fn take_supplied(
        &mut self,
        supplied: &ExternalConfig,
        old: ConfiguredTree<'_>,
        new: ConfiguredTree<'_>,
        options: &Options,
    ) -> Result<()> {
        let [known] = supplied.path_at_base.as_ref().map_or(Ok([None]), |path| read_one([old.tree], path))?;
        let known = || known.iter().chain(&supplied.at_tip);
        // A change cannot add a peer to a configuration that comes from a commit.
        let mut added = match (&supplied.file, &supplied.home) {
            (Some(file), None) => peers_in_own_file(file),
            _ => Vec::new(),
        };
        let merged: Vec<PeerEntry> = known().flat_map(|file| peers_in_own_file(file)).collect();
        added.retain(|entry| !merged.contains(entry));
        let listing = |entry: &PeerEntry| if added.contains(entry) { Listing::Added } else { Listing::Kept };
        let extended = self.resolve_head(supplied.side(new.tree), &listing, options)?.unwrap_or_default();
        self.merged_waivers = known().flat_map(|file| Config::waivers_in(file)).collect();
        self.merged_claims = known().flat_map(|file| Config::declarations_in(file).consumes).collect();
        // A gate that takes its policy from a commit must still see what the change claims to read.
        let claiming = if supplied.home.is_some() { new.file } else { supplied.file.as_ref() };
        let entries = claiming.map(|file| Config::declarations_in(file).consumes).unwrap_or_default();
        self.claims = Claims { entries, file: claiming.map(|file| file.without_credentials()) };
        self.file = supplied.file.as_ref().map(|file| file.without_credentials());
        self.notes.extend(extended.notes(1));
        self.list(peer_entries(&extended.config), new.tree, listing);
        (self.base, self.head) = (extended.config.clone(), extended.config);
        Ok(())
    }

    /// A side with no valid file uses the other's.
    fn take_sides(&mut self, old: ConfiguredTree<'_>, new: ConfiguredTree<'_>, options: &Options) -> Result<()> {
        let open_at_base = |entry: &PeerEntry| Ok(self.finder.tree(entry, old.tree.root()).ok());
        let before = old.resolve(&open_at_base).ok().flatten();
        let old_peers = match (&before, old.file) {
            (Some(before), _) => peer_entries(&before.config),
            (None, file) => file.map(|file| peers_in_own_file(file)).unwrap_or_default(),
        };
        let listing = |entry: &PeerEntry| if old_peers.contains(entry) { Listing::Kept } else { Listing::Added };
        let after = self.resolve_head(new, &listing, options)?;
        let new_peers = after.as_ref().map(|after| peer_entries(&after.config)).unwrap_or_default();
        let dropped = old_peers.iter().filter(|entry| !new_peers.contains(entry)).cloned().collect();
        self.list(new_peers, new.tree, listing);
        self.list(dropped, old.tree, |_| Listing::Dropped);

        if let (None, Some(before), Some(after)) = (&self.edit, &before, &after) {
            self.edit = before.files.iter().zip(&after.files).find_map(|(old, new)| edit_between(Some(old), Some(new)));
        }
        self.notes.extend(after.iter().flat_map(|after| after.notes(1)));
        self.file = new.file.map(|file| file.without_credentials());
        let entries = after.as_ref().map(|after| after.config.consumes.clone()).unwrap_or_default();
        self.claims = Claims { entries, file: self.file.clone() };
        self.merged_claims = old.file.map(|file| Config::declarations_in(file).consumes).unwrap_or_default();
        self.merged_waivers = old.file.map(|file| Config::waivers_in(file)).unwrap_or_default();

        let before = before.map(|before| before.config);
        self.head = after.map(|after| after.config).or_else(|| before.clone()).unwrap_or_default();
        self.base = before.clone().unwrap_or_else(|| self.head.clone());
        self.replaced = Some(before.unwrap_or_default()).filter(|before| !before.same_policy(&self.head));
        Ok(())
    }

    fn resolve_head(
        &self,
        side: ConfiguredTree<'_>,
        listing: &dyn Fn(&PeerEntry) -> Listing,
        options: &Options,
    ) -> Result<Option<Extended>> {
        side.resolve(&|entry| match listing(entry) {
            Listing::Added if options.peers.skips_new => Ok(None),
            _ => self.finder.tree(entry, side.tree.root()).map(Some),
        })
    }

    fn list(&mut self, entries: Vec<PeerEntry>, side: &Tree, listing: impl Fn(&PeerEntry) -> Listing) {
        let listed = |entry| ListedPeer { listing: listing(&entry), root: side.root().to_owned(), entry };
        self.peers.extend(entries.into_iter().map(listed));
    }

    /// A misspelt `include` or `declare` would switch the check off.
    fn check_patterns(&self, head: &Tree) -> Result<()> {
        let includes = self.head.code.iter().flat_map(|code| &code.include).chain([&self.head.include]);
        let mut lists = includes.map(|list| ("include", list)).chain([("declare", &self.head.declare)]);
        let unmatched = lists.find_map(|(key, list)| Some((key, list.unmatched(head.paths())?)));
        let (Some((key, pattern)), Some(_)) = (unmatched, &self.file) else { return Ok(()) };
        let folder = pattern.split(['*', '?', '[', '{', '#']).next().unwrap_or(pattern).trim_matches('/');
        let depth = folder.split('/').count();
        let start =
            |path| std::primitive::str::match_indices(path, '/').nth(depth - 1).map_or(path, |(end, _)| &path[..end]);
        let known: std::collections::BTreeSet<&str> =
            head.paths().map(start).filter(|known| *known != folder).collect();
        let hint = Some(did_you_mean(folder, known)).filter(|hint| !hint.is_empty());
        let hint = hint.as_deref().unwrap_or("; if its files are gone, take it out");
        Err(self.error_at(pattern, format!("the {key} `{pattern}` matches no file{hint}")))
    }

    /// The same for each `#Name` of `declare`, once head has been read.
    pub fn check_declared_names(&self, head: &Inventory) -> Result<()> {
        let declare = &self.head.declare;
        let used: Vec<&str> =
            head.contracts.iter().flat_map(|own| declare.naming(own.path(), own.all_names())).collect();
        // A flaw may be why the name is missing, and is the better thing to report.
        let unused = declare.with_names().find(|pattern| !used.contains(pattern));
        let Some(pattern) = unused.filter(|_| head.flaws().next().is_none()) else { return Ok(()) };
        let (files, name) = pattern.rsplit_once('#').unwrap_or((pattern, ""));
        let excluded = self.head.reading().selection.why_left_out(files).map(|why| format!(", since {why}"));
        let hint =
            excluded.unwrap_or_else(|| did_you_mean(name, head.with_non_events().flat_map(|own| own.all_names())));
        Err(self.error_at(pattern, format!("the declare `{pattern}` matches no event or type{hint}")))
    }

    fn error_at(&self, pattern: &str, message: String) -> Error {
        let Some(file) = &self.file else { return Error::new(message) };
        let at = file.text.find(pattern).map_or(file.start(), |start| file.at(start..start + pattern.len()));
        Error::new(at.problem(message))
    }

    /// Today's configuration, as it holds for a change that was merged long ago.
    ///
    /// A waiver without a date belongs to the change that added it, so those come from the two commits. Today's
    /// patterns need not match anything yet, and no `[[consumes]]` entry is the change's doing.
    pub fn for_past_change(&self, sides: [&Tree; 2], options: &Options) -> Result<Self> {
        let path = options.supplied.as_ref().and_then(|supplied| supplied.path_at_base.as_deref());
        let [merged_waivers, own] = read_one(sides, path.unwrap_or(FILE_NAME))?
            .map(|file| file.map(|file| Config::waivers_in(&file)).unwrap_or_default());
        let dated = self.head.waivers.iter().filter(|waiver| waiver.get_ref().until.is_some()).cloned();
        let config = Config { waivers: own.into_iter().chain(dated).collect(), ..self.head.clone() };
        Ok(Self {
            base: config.clone(),
            head: config,
            merged_waivers,
            claims: self.claims.clone(),
            merged_claims: self.claims.entries.clone(),
            file: self.file.clone(),
            ..Self::default()
        })
    }
}
