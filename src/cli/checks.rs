//! The commands that only read: `diff`, `release`, `lint` and `list`.

use jiff::civil::Date;

use super::args::{self, FailOn, ListFormat, OneSide, Output};
use super::sides::{self, Sides};
use super::{Outcome, console, write};
use crate::check::{Check, Options, Snapshot};
use crate::error::{Error, Result};
use crate::model::Severity;
use crate::report::{self, list};
use crate::rules::Report;
use crate::rules::release::{last_release, version_of_tag};
use crate::source::{Repository, Tree};

pub fn diff(args: &args::Diff, today: Date) -> Result<Outcome> {
    let (mut report, loaded) = console::with_progress("checking contracts", || {
        let Sides { base, head, options, notes, fix_arguments } = Sides::of_diff(args, today)?;
        let mut check =
            Check::load(&base, &head, Options { thorough: args.output.fail_on == FailOn::Warning, ..options })?;
        let mut report = Report { notes, ..check.report()? };
        fix_arguments.iter().for_each(|arguments| crate::fix::advertise(&mut check, &mut report, arguments));
        Ok((report, (check, base, head)))
    })?;
    let outcome = deliver(&mut report, &args.output);
    // Freeing a large repository takes a good part of the run, and nobody needs to wait for it.
    rayon::spawn(|| drop((report, loaded)));
    outcome
}

pub fn release(args: &args::Release, today: Date) -> Result<Outcome> {
    let repository = sides::repository()?;
    let (head, prefix) = (repository.resolve("HEAD")?, args.tag_prefix.as_deref());
    let version = match &args.version {
        Some(text) => {
            let version = version_of_tag(text, prefix).or_else(|| version_of_tag(text, None));
            Some(version.ok_or_else(|| {
                Error::new(format!("`{text}` is not a version like 1.2.3"))
                    .help("if tags start with a prefix, pass --tag-prefix")
            })?)
        }
        None => repository.tags_on(&head)?.iter().filter_map(|tag| version_of_tag(tag, prefix)).max(),
    };
    let from = args.from.as_ref().map(|name| repository.resolve(name)).transpose()?;
    let tags = match &args.from {
        Some(tag) if version_of_tag(tag, prefix).is_some() => vec![tag.clone()],
        _ => repository.tags_reachable_from(from.as_ref().unwrap_or(&head))?,
    };
    let last = last_release(&tags, prefix, version.as_ref().filter(|_| from.is_none()), from.is_some());
    // A number that is taken, or below every release, does not make this the first one.
    let own = repository.tags_on(&head)?;
    let earlier: Vec<String> = tags.iter().filter(|tag| !own.contains(tag)).cloned().collect();
    let taken = earlier.iter().any(|tag| {
        version.is_some()
            && version_of_tag(tag, prefix).is_some_and(|found| found.pre.is_empty() && Some(&found) == version.as_ref())
    });
    let last = last.filter(|_| !taken).or_else(|| last_release(&earlier, prefix, None, false));
    let base = match (from, &last) {
        (Some(from), None) => {
            return Err(Error::new(format!(
                "`{}` is no release: it has no version tag, nor has any commit before it",
                from.name
            )));
        }
        (None, None) if repository.shallow => {
            let error = Error::new("no earlier release was found, and this clone is shallow");
            return Err(error.help("fetch the history and tags with `git fetch --unshallow --tags origin`"));
        }
        (None, Some((tag, _))) => Some(crate::source::Revision {
            name: (*tag).to_owned(),
            ..repository.resolve(&format!("refs/tags/{tag}"))?
        }),
        (from, _) => from,
    };
    let mut report = console::with_progress("checking contracts", || {
        let head = Tree::commit(&repository, &head)?;
        let old = base
            .as_ref()
            .map_or_else(|| Ok(head.emptied("no release")), |base| head.related_commit(&repository, base))?;
        let options = args.policy.options(Some(&repository), None, today)?;
        let check = Check::load(&old, &head, Options { releasing: true, thorough: true, ..options })?;
        let mut report = check.report()?;
        if base.is_none() {
            report.findings.clear();
            if !tags.is_empty() {
                report.notes.push(format!(
                    "no tag is an earlier release, of {}; see --tag-prefix and --from",
                    crate::words::some_of(tags.iter().rev(), 5)
                ));
            }
        }
        check.rules().release(&mut report, last, version.as_ref());
        report.sort();
        Ok(report)
    })?;
    deliver(&mut report, &args.output)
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

pub fn lint(args: &args::Lint, today: Date) -> Result<Outcome> {
    let Loaded { tree, options, snapshot, .. } = load(&args.side, today)?;
    snapshot.complete(&tree)?;
    deliver(&mut console::with_progress("checking contracts", || snapshot.lint(&options))?, &args.output)
}

pub fn list(args: &args::List, today: Date) -> Result<Outcome> {
    let Loaded { tree, snapshot, .. } = load(&args.side, today)?;
    if !snapshot.inventory.contracts.is_empty() {
        console::print(&match args.format {
            ListFormat::Text => list::text(&snapshot.inventory),
            ListFormat::Json => list::json(&snapshot.inventory),
        })?;
    }
    snapshot.complete(&tree).map(|()| Outcome::Passes)
}

fn deliver(report: &mut Report, output: &Output) -> Result<Outcome> {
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
