//! The commands. Only this layer and `source` touch the outside world.

mod args;
mod checks;
mod console;
mod history;
mod interruptible;
mod peers;
mod release;
mod show;
mod sides;
mod signals;
mod validate;
mod write;
mod writers;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use jiff::Timestamp;
use jiff::tz::Offset;

use crate::error::{Context, Error, Result};
use crate::index::STACK_SIZE;
use crate::report::explain;
use crate::words::did_you_mean;
use args::{Cli, Command};
use checks::Outcome;

/// Each thread reserves address space and runs a git process of its own.
const MOST_THREADS: usize = 8;

/// Runs a command line, whose first item is the program's name, as the `evcompat` program does.
///
/// The exit code is 0 if the check passes, 1 for a violation, and 2 if nothing could be checked.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
        }
    };
    let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE).build().map_err(Error::new);
    match pool.and_then(|pool| pool.install(|| execute(cli))) {
        Ok(Outcome::Passes) => ExitCode::SUCCESS,
        Ok(Outcome::Violation) => ExitCode::from(1),
        Err(error) => {
            console::complain(&error);
            ExitCode::from(2)
        }
    }
}

fn execute(cli: Cli) -> Result<Outcome> {
    if let Some(directory) = &cli.directory {
        std::env::set_current_dir(directory).context(directory.display())?;
    }
    let today = match cli.today.filter(|text| !text.is_empty()) {
        Some(text) => crate::model::parse_date(&text)
            .map_err(|cause| Error::new(format!("--today or EVCOMPAT_TODAY: {cause}")))?,
        None => Offset::UTC.to_datetime(Timestamp::now()).date(),
    };
    let text = match cli.command {
        Command::Diff(args) => return checks::diff(&args, today),
        Command::Release(args) => return release::run(&args, today),
        Command::History(args) => return history::run(&args, today),
        Command::Lint(args) => return checks::lint(&args, today),
        Command::Validate(args) => return validate::run(&args, today),
        Command::List(args) => return checks::list(&args, today),
        Command::Show(args) => return show::run(&args, today),
        Command::Status(args) => return peers::status(&args, today),
        Command::Sync(side) => return peers::sync(&side, today),
        Command::Fix(args) => return writers::fix(&args, today),
        Command::Registry(args) => return writers::registry(&args, today),
        Command::Init(args) => return writers::init(&args, today),
        Command::Explain { id: None, markdown: true } => explain::reference(),
        Command::Explain { id: None, markdown: false } => explain::overview(),
        Command::Explain { id: Some(id), .. } => explain::one(&id).ok_or_else(|| {
            Error::new(format!("`{id}` is no rule or kind of change{}", did_you_mean(&id, explain::ids())))
                .help("`evcompat explain` lists them")
        })?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "evcompat", &mut script);
            String::from_utf8_lossy(&script).into_owned()
        }
    };
    console::print(&text).map(|()| Outcome::Passes)
}
