//! Runs many commands in one process, through `evcompat::run`. Most of a small run goes to starting the program and
//! compiling its patterns, and this pays for that once.
//!
//! The folder, the environment and the output belong to a process, so this program starts itself again for each thread
//! and mode.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, ExitCode, Stdio};

use crate::support::{Run, isolated, program, project};

pub const SERVE: &str = "--serve";
/// It ends a command's output, and no report has it.
const END: u8 = 0;

/// Each line of the input has a folder and a command, with a tab between them.
pub fn serve() -> ExitCode {
    for request in std::io::stdin().lines().map(Result::unwrap) {
        let (folder, command) = request.split_once('\t').unwrap();
        std::env::set_current_dir(folder).unwrap();
        let exit = evcompat::run(["evcompat"].into_iter().chain(command.split_whitespace()));
        let code = (0..=2).find(|code| exit == ExitCode::from(*code)).unwrap();
        // Some systems cannot delete a folder that a process is in.
        std::env::set_current_dir(project("")).unwrap();
        std::io::stdout().write_all(&[END, code]).and_then(|()| std::io::stdout().flush()).unwrap();
    }
    ExitCode::SUCCESS
}

struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn start(effort: &str) -> Self {
        let mut command = isolated(std::env::current_exe().unwrap(), &project(""));
        command.arg(SERVE).env("EVCOMPAT_EXHAUSTIVE", effort);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        Self { output: BufReader::new(process.stdout.take().unwrap()), process }
    }

    /// `None` if the process has died.
    fn run(&mut self, folder: &Path, command: &str) -> Option<Run> {
        writeln!(self.process.stdin.as_mut()?, "{}\t{command}", folder.display()).ok()?;
        let mut out = Vec::new();
        self.output.read_until(END, &mut out).ok()?;
        let code = *self.output.fill_buf().ok()?.first()?;
        self.output.consume(1);
        out.pop();
        Some(Run { code: code.into(), out: String::from_utf8_lossy(&out).into_owned(), err: String::new() })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.process.wait();
    }
}

/// The exit code and the output of a command, with `EVCOMPAT_EXHAUSTIVE` set to `effort`.
pub fn run(folder: &Path, command: &str, effort: &'static str) -> Run {
    thread_local!(static SERVERS: RefCell<HashMap<&'static str, Server>> = RefCell::default());
    // Another build can only be tested as the program that it is.
    if std::env::var_os("EVCOMPAT").is_some() {
        return Run::of(
            isolated(program(), folder).args(command.split_whitespace()).env("EVCOMPAT_EXHAUSTIVE", effort),
        );
    }
    SERVERS.with_borrow_mut(|servers| {
        let mut server = servers.remove(effort).unwrap_or_else(|| Server::start(effort));
        let run = server.run(folder, command).unwrap_or_else(|| panic!("it crashed with EVCOMPAT_EXHAUSTIVE={effort}"));
        servers.insert(effort, server);
        run
    })
}
