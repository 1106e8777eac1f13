//! Both sides of a change: their files, and the contracts in those that the change can reach.

use std::sync::Arc;

use super::shared_work::SharedWork;
use crate::config::{Choice, Consumes, ReadOptions, Selection};
use crate::contract::{Authority, Contract, Standing};
use crate::coverage::{Coverage, CoverageChange};
use crate::error::{Error, Result};
use crate::events::{AffectedFiles, Inventory};
use crate::index::{self, Effort, Facts, Formats, LastRead, Skim, SourceCode, Spared};
use crate::peers::Peers;
use crate::report::Labels;
use crate::rules::{Context, Occasion};
use crate::settings::{Options, Settings};
use crate::source::{Files, Interest, Tree, load_with};
use crate::syntax::{Library, file_type};

pub struct Check {
    pub base: Files,
    pub head: Files,
    pub settings: Settings,
    pub library: Arc<Library>,
    pub(super) options: Options,
    pub(super) labels: Labels,
    pub(super) peers: Arc<Peers>,
    pub(super) shared: SharedWork,
    /// The change touches nothing that could matter, so nothing was loaded.
    pub(super) skipped: bool,
    pub(super) source_code: SourceCode,
}

/// Both sides, as one pair of configurations reads them.
pub(super) struct ReadSides {
    pub options: [ReadOptions; 2],
    pub base: Inventory,
    pub head: Inventory,
    pub spared: Spared,
    pub affected: AffectedFiles,
    /// Types are compared even where the change cannot reach them.
    pub is_exhaustive: bool,
    pub coverage: CoverageChange,
    /// Of head, if another check follows.
    pub last_read: Option<LastRead>,
}

impl Check {
    pub fn load(base: &Tree, head: &Tree, options: Options) -> Result<Self> {
        let settings = Settings::new(base, head, &options)?;
        // The rules that need peers are about each change, and say nothing of a release.
        let peers = if options.occasion == Occasion::Change {
            Peers::load(&settings, &options.peers)?
        } else {
            Peers::default()
        };
        if let Some(path) = options.paths.unmatched(base.paths().chain(head.paths())) {
            return Err(Error::new(format!("the path `{path}` matches no file on either side")));
        }
        Self::load_under(
            settings,
            [base, head],
            options,
            SharedWork { peers: Arc::new(peers), ..SharedWork::default() },
        )
    }

    pub(super) fn load_under(
        settings: Settings,
        [base, head]: [&Tree; 2],
        options: Options,
        shared: SharedWork,
    ) -> Result<Self> {
        let SharedWork { peers, library, sources, carried, .. } = shared.clone();
        let configs = Vec::from_iter(settings.configs());
        let mut skim = Skim::of(settings.configs());
        let mut source_code = SourceCode::of_change([base, head], &configs, sources)?;
        let asks_for_events = settings.edit.is_some() || !settings.claims.entries.is_empty();
        let is_inert = || carried.as_ref().map_or(Ok(false), |own| own.is_inert([base, head], &settings, &peers));
        let skipped = options.two_files.is_none()
            && !source_code.is_touched
            && !source_code.has_touched_names
            && !asks_for_events
            && (options.effort != Effort::Exhaustive && is_inert()?
                || index::touches_no_contract([base, head], &settings.head.reading(), &skim, options.effort)?);
        let [mut old, mut new]: [Files; 2] = Default::default();
        if !skipped {
            skim.known = carried.map(|carried| Arc::clone(&carried.is_of_interest));
            [old, new] = load([base, head], &skim, &library)?;
            let needs_all = asks_for_events || options.effort == Effort::Exhaustive || !options.allows_no_contracts;
            source_code.load_if_needed([&old, &new], &configs, needs_all)?;
        }
        if let Some([old_path, new_path]) = &options.two_files {
            old.keep(old_path);
            new.keep(new_path);
        }
        let labels = Labels { base: base.label.clone(), head: head.label.clone() };
        Ok(Self { base: old, head: new, settings, options, labels, peers, shared, library, skipped, source_code })
    }

    pub fn context(&self) -> Context<'_> {
        self.settings.context(&self.options)
    }

    /// All the contracts of files that stand for head.
    pub fn read(&self, files: &Files) -> Inventory {
        let add = |formats: &Formats, inventory: &mut Inventory| self.source_code.add_to([(formats, inventory)]);
        Formats::new(self.settings.head.reading()).heeding(&self.consumed_names()).read(files, &self.library, add)
    }

    /// `files` stand for head.
    pub(super) fn read_sides(&self, files: &Files, options: [ReadOptions; 2]) -> ReadSides {
        let (changed, consumed) = (self.base.changed_paths(files), self.consumed_names());
        let [old, new] = options.clone().map(|options| Formats::new(options).heeding(&consumed));
        // Another configuration may read the same text in another way, and `[code]` speaks of every event.
        let is_exhaustive = self.options.effort == Effort::Exhaustive || old.options != new.options;
        let (two_files, carried) = (self.options.two_files.as_ref(), self.shared.carried.as_deref());
        let mut spared =
            if is_exhaustive || two_files.is_some() || self.settings.configs().any(|own| own.code.is_some()) {
                Spared::default()
            } else {
                let known = carried.map(|carried| &carried.facts);
                let unchanged = Facts::of_unchanged(files, &changed, &new, known);
                Spared::among(unchanged, &self.named_events(), &self.source_code, self.options.effort, known.is_some())
            };
        let (mut base, mut head, last_read) = loop {
            let read = |formats: &Formats, files, only: Option<&String>| {
                let selection = only.map_or_else(|| formats.options.selection.clone(), |path| Selection::file(path));
                formats.read_some(files, &self.library, &selection, |path| !spared.has(path))
            };
            let carried_base = carried.filter(|_| spared.is_empty() && !is_exhaustive);
            let known = carried_base.and_then(|carried| carried.base().as_mut()?.whole.take());
            let (mut base, mut head) = rayon::join(
                || known.unwrap_or_else(|| read(&old, &self.base, two_files.map(|[path, _]| path))),
                || read(&new, files, two_files.map(|[_, path]| path)),
            );
            if spared.release_for([&base, &head]) {
                continue;
            }
            let last_read = carried.map(|_| LastRead::of(&head, files, spared.is_empty()));
            self.source_code.add_to([(&old, &mut base), (&new, &mut head)]);
            if !spared.release_for([&base, &head]) {
                break (base, head, last_read);
            }
        };
        head.spared = spared.event_names(|_| true);
        base.spared.clone_from(&head.spared);
        base.weigh_surroundings(&self.base, spared.census());
        head.weigh_surroundings(files, spared.census());
        base.set_documentation_aside(None);
        head.set_documentation_aside(Some(&base));
        if two_files.is_none() {
            head.gaps.extend(new.declared_outside_include([&self.base, files], &changed, &self.library));
            // Only excluding a schema that is an event removes one.
            let selection = new.options.selection.following(files.links());
            let is_left_out = |own: &Contract| {
                own.is_informal() && !new.options.reads_informal
                    || own.authority == Authority::Code && !new.options.reads_code
                    || selection.choice(own) == Choice::Excluded
            };
            base.contracts.retain(|own| {
                own.authority == Authority::Schema && own.standing == Standing::Event || !is_left_out(own)
            });
        }

        let affected = AffectedFiles::from_changed(&changed, &base, &head);
        let sides = [&Coverage::of(&self.base, &base, &old.options), &Coverage::of(files, &head, &new.options)];
        let coverage = CoverageChange::between(sides, &changed, &affected, &self.library);
        // A typo in a page removes nothing, and hides nothing that other files say of the event.
        base.contracts.retain(|contract| !(contract.is_informal() && coverage.spoils(contract.path())));
        ReadSides { options, base, head, spared, affected, is_exhaustive, coverage, last_read }
    }

    /// What this repository on either side, or a peer, says that it reads.
    fn consumed_names(&self) -> Vec<String> {
        let own = self.settings.claims.entries.iter().chain(&self.settings.merged_claims).map(Consumes::name);
        own.chain(self.peers.consumed_names().cloned()).collect()
    }

    /// The events that the configuration speaks of.
    fn named_events(&self) -> Vec<String> {
        let envelopes = self.settings.configs().filter_map(|config| config.envelope.as_ref()?.event.clone());
        self.settings.claims.entries.iter().map(Consumes::name).chain(envelopes).collect()
    }
}

/// Protobuf files are never spared, so a thread that has no more files to wait for parses those that have come.
fn load(trees: [&Tree; 2], skim: &impl Interest, library: &Library) -> Result<[Files; 2]> {
    rayon::scope(|scope| {
        load_with(trees, skim, &|file| {
            if file_type::is_protobuf(&file.path) {
                let file = Arc::clone(file);
                scope.spawn(move |_| drop(library.parse(&file)));
            }
        })
    })
}
