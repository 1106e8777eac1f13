//! `evcompat history`: finds the commits that the arguments mean, and shows what the check would have said of them.

use std::sync::atomic::{AtomicUsize, Ordering};

use jiff::civil::Date;

use super::args::{ConfigSource, HistoryArgs, StatusFormat};
use super::checks::{self, LoadedSide, Outcome};
use super::{console, sides};
use crate::check;
use crate::config::FILE_NAME;
use crate::error::{Error, Result};
use crate::report::history;
use crate::settings::Settings;
use crate::source::{CommitReader, Mainline, Repository};

/// If nothing else says where to stop.
const USUAL_COMMITS: u32 = 200;
const NO_CONTRACTS: &str = "there is no event contract today; `evcompat list --files` says what became of each file";

pub fn run(args: &HistoryArgs, today: Date) -> Result<Outcome> {
    let repository = sides::repository().map_err(|error| Error { help: None, ..error })?;
    let line = mainline(&repository, args)?;
    let LoadedSide { options, snapshot, .. } = checks::load_at(None, &args.source, today)?;
    let commits = console::with_progress("listing commits", || CommitReader::of(&repository).mainline(&line))?;
    let checked = AtomicUsize::new(0);
    let status = || format!("checked {} of {} commits", checked.load(Ordering::Relaxed), commits.len());
    let mut replay = console::with_status(status, || {
        let on_checked = || _ = checked.fetch_add(1, Ordering::Relaxed);
        check::replay(&repository, &commits, &snapshot.settings, &options, on_checked)
    })?;
    replay.notes.extend((!snapshot.inventory.has_events()).then(|| NO_CONTRACTS.to_owned()));
    replay.config = config_arguments(&args.source, &repository, &snapshot.settings);
    let text = match args.format {
        StatusFormat::Text => history::text(&replay),
        StatusFormat::Markdown => history::markdown(&replay),
        StatusFormat::Json => history::json(&replay),
    };
    console::print(&text).map(|()| Outcome::Passes)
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
