//! The one error type: whatever stops a check, and so exits with 2.

use std::fmt::{self, Display};
use std::sync::OnceLock;

/// Why nothing could be checked. The message may hold users' text; the help lines are ours.
#[derive(Debug)]
pub struct Error {
    pub messages: Vec<String>,
    pub help: Option<String>,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(message: impl Display) -> Self {
        Self { messages: vec![message.to_string()], help: None }
    }

    pub fn unreadable(problems: impl IntoIterator<Item = impl Display>) -> Self {
        let messages: indexmap::IndexSet<String> = problems.into_iter().map(|problem| problem.to_string()).collect();
        let help = "mend the file; if it holds no event, add it to `exclude` in evcompat.toml";
        Self { messages: messages.into_iter().collect(), help: Some(help.to_owned()) }
    }

    pub fn help(mut self, help: impl Display) -> Self {
        self.help = Some(help.to_string());
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.messages.join("; "))
    }
}

/// `OnceLock::get_or_try_init`, which is not stable yet.
pub fn get_or_try<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(known) => Ok(known),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

pub trait Context<T> {
    fn context(self, what: impl Display) -> Result<T>;
}

impl<T> Context<T> for std::io::Result<T> {
    fn context(self, what: impl Display) -> Result<T> {
        self.map_err(|error| Error::new(format!("{what}: {error}")))
    }
}
