//! Finds the event contracts that a change touches, and fails it if it breaks one.
//!
//! The library is the `evcompat` command line as one function. Programs that want the findings pass `--format json`
//! or `--output json=PATH`.

mod check;
mod cli;
mod compare;
mod config;
mod error;
mod fix;
mod init;
mod model;
mod read;
mod registry;
mod report;
mod rules;
mod source;
mod words;

#[cfg(fuzzing)]
pub use check::fuzzing::fuzz;
pub use cli::run;
