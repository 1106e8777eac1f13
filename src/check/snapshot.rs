//! One side on its own: for `lint`, `list`, `registry` and `init`.

use super::reader::{self, Skim};
use super::{Options, Settings, code, consumption, no_contracts};
use crate::config::ReadOptions;
use crate::consumers::DeclaredConsumer;
use crate::error::{Error, Result};
use crate::events::{Inputs, Inventory, Lineage, Method, Pairing, Reached};
use crate::judge::Verdicts;
use crate::report::Report;
use crate::rules;
use crate::rules::evidence::{Captured, Completeness, Privacy, Sources};
use crate::schema::Semantics;
use crate::source::{Files, Tree, load};
use crate::syntax::Library;
use crate::traffic::Traffic;

pub struct Snapshot {
    pub inventory: Inventory,
    pub settings: Settings,
    pub(super) files: Files,
}

impl Snapshot {
    pub fn read(tree: &Tree, options: &Options) -> Result<Self> {
        Self::under(Settings::new(tree, tree, options)?, tree)
    }

    /// With what is wrong in its configuration.
    pub(super) fn of_peer(tree: &Tree) -> Result<(Self, Option<String>)> {
        let (settings, flaw) = Settings::of_peer(tree)?;
        Ok((Self::under(settings, tree)?, flaw))
    }

    fn under(settings: Settings, tree: &Tree) -> Result<Self> {
        let [files] = load(
            [tree],
            &Skim::of([&settings.head].into_iter().chain(settings.floor.as_ref().map(|floor| &floor.head))),
        )?;
        Ok(Self { inventory: read(&files, &settings.head.reading()), settings, files })
    }

    pub(super) fn declared_consumers(&self, peer: Option<&str>) -> Vec<DeclaredConsumer> {
        DeclaredConsumer::all(peer, &self.settings.head, self.settings.file.as_ref(), &self.inventory.receipts)
    }

    /// A repository that only consumes needs no contracts.
    pub fn require_contracts_or_consumers(&self) -> Result<()> {
        if self.settings.head.consumes.is_empty() { self.require_contracts() } else { Ok(()) }
    }

    /// An error unless some contract could be read.
    pub fn require_contracts(&self) -> Result<()> {
        let inventory = &self.inventory;
        if !inventory.contracts.is_empty() {
            Ok(())
        } else if inventory.problems.is_empty() {
            Err(no_contracts(&self.files.tree().label, inventory))
        } else {
            Err(Error::unreadable(inventory.problems.iter().map(|(_, problem)| problem)))
        }
    }

    pub fn lint(&self, options: &Options) -> Result<Report> {
        let (settings, peers) = (&self.settings, self.settings.load_peers(options)?);
        let consumed =
            consumption::offences(options.context(settings), &settings.claims, &[], &self.inventory, &peers)?;
        let verdicts = options.judge_with_floor(settings, |context| {
            let reading = context.config.reading();
            let inventory =
                if reading == settings.head.reading() { &self.inventory } else { &read(&self.files, &reading) };
            let code = &code::read(self.files.tree(), context.config)?;
            let in_code = rules::on_code(&Sources { context, inventory, code });
            Ok([
                rules::on_side(context, inventory, &events_of(inventory)?),
                in_code,
                consumed.clone(),
                peers.offences(),
            ]
            .concat())
        })?;
        let (notes, consumed) = (settings.notes.clone(), settings.claims.entries.len());
        Ok(Report { peers: peers.commits(), notes, consumed, ..self.report(self.inventory.events().len(), verdicts) })
    }

    pub fn validate(
        &self,
        traffic: Traffic,
        completeness: Completeness,
        privacy: Privacy,
        options: &Options,
    ) -> Result<Report> {
        let captured =
            Captured { inventory: &self.inventory, traffic: &traffic, completeness, privacy, today: options.today };
        let verdicts = options.judge_with_floor(&self.settings, |_| Ok(rules::on_traffic(&captured)))?;
        let report = self.report(traffic.versions.len(), verdicts);
        Ok(Report { notes: traffic.notes.iter().cloned().collect(), traffic: Some(traffic), ..report })
    }

    fn report(&self, checked: usize, verdicts: Verdicts) -> Report {
        let stops = self.inventory.problems.iter().map(|(_, problem)| problem.clone()).collect();
        Report { checked: Some(checked), findings: verdicts.findings, stops, ..Report::default() }
    }
}

fn read(files: &Files, options: &ReadOptions) -> Inventory {
    let mut inventory = reader::read(files, &Library::default(), options, &options.selection());
    reader::set_documentation_aside(&mut [&mut inventory]);
    inventory
}

fn events_of(head: &Inventory) -> Result<Vec<Lineage>> {
    let method = &|_: &_| Method { semantics: Semantics::Contract, transitive: false };
    let pairing =
        Pairing { base: &Inventory::default(), head, inputs: Inputs::Trees, reached: &Reached::Everything, method };
    pairing.lineages().map_err(Error::new)
}
