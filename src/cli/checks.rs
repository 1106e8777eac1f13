//! The commands that only read: `diff`, `lint` and `list`.

use jiff::civil::Date;

use super::args::{self, FailOn, ListFormat, OneSide, Output, ScopeArgs};
use super::sides::{self, ComparedTrees};
use super::{console, write};
use crate::check::Check;
use crate::error::Result;
use crate::peers::{MemberRepository, Organisation, Scope};
use crate::report::{self, Report, files, list};
use crate::settings::Options;
use crate::snapshot::Snapshot;
use crate::source::Repository;

pub(super) enum Outcome {
    Passes,
    Violation,
}

pub fn diff(args: &args::DiffArgs, today: Date) -> Result<Outcome> {
    let (mut report, loaded) = console::with_progress("checking contracts", || {
        let ComparedTrees { base, further_bases, head, options, notes, fix_arguments } =
            ComparedTrees::of_diff(args, today)?;
        let check = Check::load(&base, &head, options.clone())?;
        let mut report = check.report()?;
        report.notes.splice(0..0, notes);
        if let Some(arguments) = fix_arguments
            && further_bases.is_empty()
        {
            crate::fix::advertise(&check, &mut report, &arguments);
        }
        for further in &further_bases {
            report.add_errors_of(Check::load(further, &head, options.clone())?.report()?);
        }
        Ok((report, (check, base, head)))
    })?;
    let outcome = deliver(&mut report, &args.output);
    // Freeing a large repository takes a good part of the run, and nobody needs to wait for it.
    rayon::spawn(|| drop((report, loaded)));
    outcome
}

/// One side, with where it came from.
pub struct LoadedSide {
    pub repository: Option<Repository>,
    pub options: Options,
    pub snapshot: Snapshot,
}

impl LoadedSide {
    /// `usual` is the scope without `--all` and `--peer`. One old file must not keep the others from being described.
    pub fn organisation(&mut self, reach: &ScopeArgs, usual: Scope) -> Result<Organisation<'_>> {
        self.options.peers.folders.clone_from(&reach.peers.folders);
        let scope = match (reach.all, reach.peers.folders.is_empty()) {
            (true, _) => Scope::All,
            (false, false) => Scope::WithConsumers,
            (false, true) => usual,
        };
        let organisation =
            console::with_progress("reading peers", || Organisation::new(&mut self.snapshot, scope, &self.options))?;
        organisation.unreadable().for_each(|problem| console::remark("warning", &format!("not read: {problem}")));
        Ok(organisation)
    }
}

pub fn load(side: &OneSide, today: Date) -> Result<LoadedSide> {
    load_with(side.revision.as_deref(), |repository| side.source.options(repository, None, today))
}

pub fn load_with(
    revision: Option<&str>,
    options: impl FnOnce(Option<&Repository>) -> Result<Options>,
) -> Result<LoadedSide> {
    console::with_progress("reading contracts", || {
        let (repository, tree) = sides::one_side(revision)?;
        let options = options(repository.as_ref())?;
        Ok(LoadedSide { snapshot: Snapshot::read(&tree, &options)?, repository, options })
    })
}

pub fn lint(args: &args::LintArgs, today: Date) -> Result<Outcome> {
    let LoadedSide { options, snapshot, .. } = load_with(args.side.revision.as_deref(), |repository| {
        let options = args.side.source.options(repository, None, today)?;
        Ok(Options { floor: args.floor.read()?, peers: args.peers.options(), ..options })
    })?;
    snapshot.require_contracts_or_consumers()?;
    let mut report = console::with_progress("checking contracts", || crate::check::lint(&snapshot, &options))?;
    deliver(&mut report, &args.output)
}

pub fn list(args: &args::ListArgs, today: Date) -> Result<Outcome> {
    let mut loaded = load(&args.side, today)?;
    let text = if args.files {
        let statuses = loaded.snapshot.file_statuses();
        match args.format {
            ListFormat::Text => files::text(&statuses),
            ListFormat::Json => files::json(&statuses),
        }
    } else {
        let organisation = loaded.organisation(&args.reach, Scope::Alone)?;
        let publishers: Vec<_> = organisation.members()?.iter().map(MemberRepository::publisher).collect();
        match args.format {
            ListFormat::Text => list::text(&publishers),
            ListFormat::Json => list::json(&publishers),
        }
    };
    console::print(&text).map(|()| Outcome::Passes)
}

/// Prints and writes the report, and says whether it fails the run.
pub fn deliver(report: &mut Report, output: &Output) -> Result<Outcome> {
    crate::judge::merge_copies(&mut report.findings);
    report.verbose = output.verbose;
    report.strict = output.fail_on == FailOn::Warning;
    console::print(&report::render(report, output.format))?;
    for (format, path) in &output.files {
        write::report(path, &anstream::adapter::strip_str(&report::render(report, *format)).to_string())?;
    }
    report.was_whole()?;
    let fails = output.fail_on != FailOn::Never && (!report.ok() || report.failing_warnings() > 0);
    Ok(if fails { Outcome::Violation } else { Outcome::Passes })
}
