//! The commands that are about other repositories: `sync` and `status`.

use jiff::civil::Date;

use super::args::{OneSide, StatusArgs, StatusFormat};
use super::checks::{self, Outcome};
use super::{console, sides};
use crate::error::{Error, Result};
use crate::peers::{self, Scope, Synced};
use crate::report::status;
use crate::words::count;

pub fn sync(side: &OneSide, today: Date) -> Result<Outcome> {
    let (repository, tree) = sides::one_side(side.revision.as_deref())?;
    let options = side.source.options(repository.as_ref(), None, today)?;
    let (synced, configuration) = console::with_progress("fetching peers", || peers::sync(&tree, &options));
    let (mut lines, mut failures) = (Vec::new(), Vec::new());
    for Synced { entry, before, after } in &synced {
        let name = &entry.name;
        match (before, after) {
            (None, Ok(commit)) => lines.push(format!("{name}: fetched {commit:.10}\n")),
            (Some(old), Ok(commit)) if old == commit => lines.push(format!("{name}: still at {commit:.10}\n")),
            (Some(old), Ok(commit)) => lines.push(format!("{name}: from {old:.10} to {commit:.10}\n")),
            (None, Err(cause)) => failures.push(format!("the peer {name} could not be fetched: {cause}")),
            (Some(old), Err(cause)) => {
                failures.push(format!("the peer {name} could not be fetched, and stays at {old:.10}: {cause}"));
            }
        }
    }
    console::print(&lines.concat())?;
    if !failures.is_empty() {
        let help = "check its `url` and `ref`, and that git has your credentials without asking for them";
        return Err(Error { messages: failures, help: Some(help.to_owned()) });
    }
    configuration?;
    let summary =
        if synced.is_empty() { "No peer has a `url`".to_owned() } else { count(synced.len(), "peer") + " synced" };
    console::print(&format!("{summary}.\n")).map(|()| Outcome::Passes)
}

pub fn status(args: &StatusArgs, today: Date) -> Result<Outcome> {
    let mut loaded = checks::load(&args.side, today)?;
    let organisation = loaded.organisation(&args.reach, Scope::WithConsumers)?;
    let migrations = console::with_progress("reading peers", || organisation.migrations_in_sight())?;
    let peers = organisation.peer_commits();
    let text = match args.format {
        StatusFormat::Text => status::text(&migrations, &peers),
        StatusFormat::Markdown => status::markdown(&migrations, &peers),
        StatusFormat::Json => status::json(&migrations, &peers),
    };
    console::print(&text).map(|()| Outcome::Passes)
}
