//! `evcompat validate`: opens the captures, and streams them through the validator.

use std::fs::File;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use jiff::civil::Date;
use walkdir::WalkDir;

use super::args::ValidateArgs;
use super::checks::{self, LoadedSide, Outcome};
use super::console;
use super::interruptible::until_interrupted;
use super::signals::Hold;
use crate::error::{Context, Error, Result};
use crate::traffic::Validator;
use crate::words::some_of;

const STANDARD_INPUT: &str = "-";

pub fn run(args: &ValidateArgs, today: Date) -> Result<Outcome> {
    if args.captures.is_empty() && std::io::stdin().is_terminal() {
        return Err(Error::new("no capture was given").help("name a file or a folder, or pipe the events in"));
    }
    let LoadedSide { options, snapshot, .. } =
        checks::load_with(args.at.as_deref(), |repository| args.source.options(repository, None, today))?;
    snapshot.require_contracts()?;
    let captures = if args.captures.is_empty() { &[PathBuf::from(STANDARD_INPUT)] } else { &args.captures[..] };
    let mut validator = Validator::new(&snapshot.inventory, &snapshot.settings.head, args.event.as_deref())?;
    let outcome = console::with_progress("checking events", || read_all(captures, &mut validator));
    if validator.traffic.total.events == 0 {
        outcome?;
        return Err(Error::new(format!("there is no event in {}", some_of(captures.iter().map(|path| name(path)), 5))));
    }
    if outcome.is_err() {
        validator.traffic.end_early();
    }
    // What was not read may hold the older major.
    validator.traffic.is_complete = args.complete && outcome.is_ok();
    validator.traffic.shows_values = args.show_values;
    let verdict = checks::deliver(&mut crate::check::validate(&snapshot, validator.traffic, &options)?, &args.output)?;
    outcome.map(|()| verdict)
}

fn read_all(captures: &[PathBuf], validator: &mut Validator<'_>) -> Result<()> {
    let hold = Hold::first().context("could not watch for Ctrl-C")?;
    let outcome = captures.iter().try_for_each(|path| read(path, validator, &hold));
    // Ctrl-C also ends the program that fills the pipe, whose last line may then be cut off.
    if hold.is_interrupted() { Err(Error::new("the check was interrupted")) } else { outcome }
}

fn name(path: &Path) -> String {
    if path == STANDARD_INPUT { "<stdin>".to_owned() } else { path.display().to_string() }
}

fn read(capture: &Path, validator: &mut Validator<'_>, hold: &Hold) -> Result<()> {
    if capture == STANDARD_INPUT {
        return validator.read(&name(capture), until_interrupted(hold, std::io::stdin()));
    }
    let is_hidden =
        |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in WalkDir::new(capture).sort_by_file_name().into_iter().filter_entry(|entry| !is_hidden(entry)) {
        let path = entry.map_err(unlisted)?.into_path();
        if !path.is_dir() {
            validator.read(&name(&path), until_interrupted(hold, File::open(&path).context(path.display())?))?;
        }
    }
    Ok(())
}

/// The error's own text lacks its cause.
fn unlisted(error: walkdir::Error) -> Error {
    match (error.path(), error.io_error()) {
        (Some(path), Some(cause)) => Error::new(format!("{}: {cause}", path.display())),
        _ => Error::new(error),
    }
}
