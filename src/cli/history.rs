//! `evcompat history`: finds the commits that the arguments mean, and shows what the check would have said of them.

use std::sync::atomic::{AtomicUsize, Ordering};

use jiff::civil::Date;

use super::args::{ConfigSource, HistoryArgs, StatusFormat};
use super::checks::Outcome;
use super::{console, sides};
use crate::check;
use crate::config::FILE_NAME;
use crate::error::{Error, Result};
use crate::report::history;
use crate::settings::{Options, Settings};
use crate::snapshot::Snapshot;
use crate::source::{CommitReader, Mainline, Repository};

/// If nothing else says where to stop.
const USUAL_COMMITS: u32 = 200;
const NO_CHANGE: &str = "no commit changed a contract; `evcompat list` shows whether your events are found";

pub fn run(args: &HistoryArgs, today: Date) -> Result<Outcome> {
    let repository = sides::repository().map_err(|error| Error { help: None, ..error })?;
    let line = mainline(&repository, args)?;
    let options = args.source.options(Some(&repository), None, today)?;
    let settings = console::with_progress("reading the configuration", || settings_of_today(&options))?;
    let commits = console::with_progress("listing commits", || CommitReader::of(&repository).mainline(&line))?;
    let checked = AtomicUsize::new(0);
    let status = || format!("checked {} of {} commits", checked.load(Ordering::Relaxed), commits.len());
    let mut replay = console::with_status(status, || {
        let on_checked = || _ = checked.fetch_add(1, Ordering::Relaxed);
        check::replay(&repository, &commits, &settings, &options, on_checked)
    })?;
    let is_quiet = !commits.is_empty() && replay.counts().changed == 0;
    replay.notes.extend(is_quiet.then(|| NO_CHANGE.to_owned()));
    replay.config = config_arguments(&args.source, &repository, &settings);
    let text = match args.format {
        StatusFormat::Text => history::text(&replay),
        StatusFormat::Markdown => history::markdown(&replay),
        StatusFormat::Json => history::json(&replay),
    };
    console::print(&text).map(|()| Outcome::Passes)
}

/// Its patterns are held to today's files, since they need not fit the past. A `#Name` takes reading the contracts.
fn settings_of_today(options: &Options) -> Result<Settings> {
    let (_, tree) = sides::one_side(None)?;
    let settings = Settings::new(&tree, &tree, options)?;
    if settings.head.declare.with_names().next().is_some() {
        Snapshot::read(&tree, options)?;
    }
    Ok(settings)
}

/// From the folder that the command was started in.
fn config_arguments(source: &ConfigSource, repository: &Repository, settings: &Settings) -> Option<String> {
    match (&source.config, &source.config_ref) {
        (Some(path), _) => Some(format!("--config {}", path.display())),
        (None, Some(name)) => Some(format!("--config-ref {name}")),
        _ if settings.file.is_none() => None,
        _ if !repository.has_working_tree => Some("--config-ref HEAD".to_owned()),
        _ => Some(format!("--config {}{FILE_NAME}", "../".repeat(repository.prefix.matches('/').count()))),
    }
}

/// `A...B` means the same as `A..B`: B's commits since it left A.
fn mainline(repository: &Repository, args: &HistoryArgs) -> Result<Mainline> {
    if repository.is_empty()? {
        return Err(Error::new("the repository has no commits yet"));
    }
    let resolve = |name: &str| repository.resolve(if name.is_empty() { "HEAD" } else { name });
    let (after, tip) = match args.range.as_deref() {
        None => {
            let unnamed = |_| Error::new("no default branch was found").help("name one, as in `evcompat history HEAD`");
            (None, repository.default_branch().map_err(unnamed)?)
        }
        Some(range) => match range.split_once("...").or(range.split_once("..")) {
            Some((after, tip)) => (Some(resolve(after)?), resolve(tip)?),
            None => (None, resolve(range)?),
        },
    };
    let most = args.most.or((after.is_none() && args.since.is_none()).then_some(USUAL_COMMITS));
    Ok(Mainline { tip, after, since: args.since, most })
}
