//! The commands that only read: `diff`, `lint` and `list`.

use jiff::civil::Date;

use super::args::{self, FailOn, ListFormat, OneSide, Output};
use super::sides::{self, Operands};
use super::{Outcome, console, write};
use crate::check::{Check, Options, Snapshot};
use crate::error::Result;
use crate::model::Severity;
use crate::report::{self, list};
use crate::rules::Report;
use crate::source::{Repository, Tree};

pub fn diff(args: &args::DiffArgs, today: Date) -> Result<Outcome> {
    let (mut report, loaded) = console::with_progress("checking contracts", || {
        let Operands { base, head, options, notes, fix_arguments } = Operands::of_diff(args, today)?;
        let mut check =
            Check::load(&base, &head, Options { thorough: args.output.fail_on == FailOn::Warning, ..options })?;
        let mut report = Report { notes, ..check.report()? };
        if let Some(arguments) = fix_arguments {
            crate::fix::advertise(&mut check, &mut report, &arguments);
        }
        Ok((report, (check, base, head)))
    })?;
    let outcome = deliver(&mut report, &args.output);
    // Freeing a large repository takes a good part of the run, and nobody needs to wait for it.
    rayon::spawn(|| drop((report, loaded)));
    outcome
}

/// One side, with where it came from.
pub struct Loaded {
    pub repository: Option<Repository>,
    pub tree: Tree,
    pub options: Options,
    pub snapshot: Snapshot,
}

pub fn load(side: &OneSide, today: Date) -> Result<Loaded> {
    console::with_progress("reading contracts", || {
        let (repository, tree) = sides::one_side(side.revision.as_deref())?;
        let options = side.source.options(repository.as_ref(), None, today)?;
        Ok(Loaded { snapshot: Snapshot::read(&tree, &options)?, repository, tree, options })
    })
}

pub fn lint(args: &args::LintArgs, today: Date) -> Result<Outcome> {
    let Loaded { tree, options, snapshot, .. } = load(&args.side, today)?;
    snapshot.complete(&tree)?;
    deliver(&mut console::with_progress("checking contracts", || snapshot.lint(&options))?, &args.output)
}

pub fn list(args: &args::ListArgs, today: Date) -> Result<Outcome> {
    let Loaded { tree, snapshot, .. } = load(&args.side, today)?;
    if !snapshot.inventory.contracts.is_empty() {
        console::print(&match args.format {
            ListFormat::Text => list::text(&snapshot.inventory),
            ListFormat::Json => list::json(&snapshot.inventory),
        })?;
    }
    snapshot.complete(&tree).map(|()| Outcome::Passes)
}

/// Prints and writes the report, and says whether it fails the run.
pub fn deliver(report: &mut Report, output: &Output) -> Result<Outcome> {
    report.strict = output.fail_on == FailOn::Warning;
    console::print(&report::render(report, output.format))?;
    for (format, path) in &output.files {
        write::report(path, &anstream::adapter::strip_str(&report::render(report, *format)).to_string())?;
    }
    let fails = match output.fail_on {
        FailOn::Error => !report.ok(),
        FailOn::Warning => !report.ok() || report.count(Severity::Warning) > 0,
        FailOn::Never => false,
    };
    Ok(if fails { Outcome::Violation } else { Outcome::Passes })
}
