//! The whole pipeline on bytes in memory, for the fuzzer in `fuzz/`.

use std::path::Path;
use std::sync::Arc;

use clap::ValueEnum;

use super::Check;
use crate::code::Language;
use crate::index::SourceCode;
use crate::model::SourceFile;
use crate::report::Report;
use crate::report::{OutputFormat, render};
use crate::schema::{Age, Content, Inspector};
use crate::settings::{Options, Settings};
use crate::snapshot::Snapshot;
use crate::source::{Files, Tree};
use crate::traffic::Validator;

/// Compares two versions of one file, tries to mend what fails, and renders every output.
pub fn change(path: &str, old: &[u8], new: &[u8]) {
    let sides = [old, new].map(|bytes| {
        let mut files = Files::default();
        files.insert(Arc::new(SourceFile::decode(path, "".into(), bytes)));
        files
    });
    let ([base, head], source_code) = match Language::of(path) {
        Some(_) => (Default::default(), SourceCode::of_files(sides)),
        None => (sides, SourceCode::default()),
    };
    let mut options = options();
    options.flags.semantics = (old.len() % 2 == 0).then_some(crate::schema::Semantics::Wire);
    let settings = Settings::default();
    let check = Check {
        base,
        head,
        settings,
        options,
        labels: Default::default(),
        peers: Default::default(),
        shared: Default::default(),
        library: Default::default(),
        skipped: false,
        source_code,
    };
    if let Ok(mut report) = check.report() {
        crate::fix::advertise(&check, &mut report, "");
        render_all(&report);
    }
}

/// The contracts of a folder, read once for many inputs.
pub struct FuzzedContracts(Snapshot);

impl FuzzedContracts {
    pub fn read(folder: &Path) -> Self {
        let snapshot = Tree::folder(folder).and_then(|tree| Snapshot::read(&tree, &options())).ok();
        Self(snapshot.filter(|snapshot| snapshot.require_contracts().is_ok()).expect("a folder of contracts"))
    }

    /// Validates a capture, and renders every output.
    pub fn capture(&self, capture: &[u8]) {
        let Snapshot { inventory, settings, .. } = &self.0;
        if let Ok(mut validator) = Validator::new(inventory, &settings.head, None)
            && validator.read("capture", capture).is_ok()
        {
            (validator.traffic.is_complete, validator.traffic.shows_values) = (true, true);
            super::validate(&self.0, validator.traffic, &options()).iter().for_each(render_all);
        }
    }

    /// Decodes a message's body as each of the events.
    pub fn payload(&self, body: &[u8]) {
        let inventory = &self.0.inventory;
        let mut inspector = Inspector::new(&inventory.types);
        for payload in inventory.contracts.iter().filter_map(|contract| contract.schemas.payload) {
            inspector.inspect(payload, Content::Bytes(body), Age::Current);
        }
    }
}

fn options() -> Options {
    Options::on(jiff::civil::date(2030, 1, 15))
}

fn render_all(report: &Report) {
    OutputFormat::value_variants().iter().for_each(|format| drop(render(report, *format)));
}
