//! The standard output, errors and progress.

use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::error::{Context, Error, Result};
use crate::report::escape;

const MOST_ERRORS: usize = 20;

/// A reader that has seen enough, such as `head`, is no error and does not change the exit code.
fn written(result: std::io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("could not write the output"),
    }
}

/// Colours reach a terminal only, and honour `NO_COLOR`.
pub fn print(text: &str) -> Result<()> {
    let mut output = anstream::stdout().lock();
    written(output.write_all(text.as_bytes()).and_then(|()| output.flush()))
}

/// A patch or a page: exact for a program, and harmless in a terminal.
pub fn print_exact(text: &str) -> Result<()> {
    let mut output = std::io::stdout().lock();
    if output.is_terminal() {
        return print(&escape::lines(text.lines().map(|line| line.replace('\t', "    "))));
    }
    written(output.write_all(text.as_bytes()).and_then(|()| output.flush()))
}

/// A line on the standard error. If that is closed, nobody is left to tell.
pub fn remark(label: &str, text: &str) {
    let _ = writeln!(std::io::stderr(), "{label}: {}", escape::line(text));
}

pub fn complain(error: &Error) {
    error.messages.iter().take(MOST_ERRORS).for_each(|message| remark("error", &crate::words::shorten(message, 1_000)));
    if error.messages.len() > MOST_ERRORS {
        remark("error", &format!("and {} more", error.messages.len() - MOST_ERRORS));
    }
    error.help.iter().for_each(|help| remark("help", help));
}

/// On a terminal, shows that `work` is going on once it has taken a second.
pub fn with_progress<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    with_status(|| doing.to_owned(), work)
}

/// The same, for work that can say how far it is. What it says must not get shorter.
pub fn with_status<T>(status: impl Fn() -> String + Send, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    let (running, stopped) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let (start, mut shown) = (Instant::now(), 0);
            while stopped.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                let line = format!("{}... {} s", status(), start.elapsed().as_secs());
                shown = line.len();
                let _ = write!(std::io::stderr(), "\r{line}");
            }
            if shown > 0 {
                let _ = write!(std::io::stderr(), "\r{:shown$}\r", "");
            }
        });
        let _running = running;
        work()
    })
}
