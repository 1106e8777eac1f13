//! The whole pipeline on bytes in memory, for the fuzzer in `fuzz/`.

use std::sync::Arc;

use clap::ValueEnum;

use super::{Check, Options, Settings};
use crate::model::SourceFile;
use crate::report::{OutputFormat, render};
use crate::source::Files;

/// Compares two versions of one file, tries to mend what fails, and renders every output.
pub fn fuzz(path: &str, old: &[u8], new: &[u8]) {
    let [base, head] = [old, new].map(|bytes| {
        let mut files = Files::default();
        files.insert(Arc::new(SourceFile::decode(path, "".into(), bytes)));
        files
    });
    let mut options = Options::on(jiff::civil::date(2030, 1, 15));
    options.flags.semantics = (old.len() % 2 == 0).then_some(crate::schema::Semantics::Wire);
    let settings = Settings::default();
    let check = Check {
        base,
        head,
        settings,
        options,
        labels: Default::default(),
        peers: Default::default(),
        library: Default::default(),
        skipped: false,
    };
    if let Ok(mut report) = check.report() {
        crate::fix::advertise(&check, &mut report, "");
        OutputFormat::value_variants().iter().for_each(|format| drop(render(&report, *format)));
    }
}
