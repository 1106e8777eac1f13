//! Finds the event contracts that a change touches, and fails it if it breaks one.
//!
//! The library is the `evcompat` command line as one function. Programs that want the findings pass `--format json`
//! or `--output json=PATH`.

mod check;
mod cli;
mod code;
mod config;
mod consumers;
mod contract;
mod coverage;
mod error;
mod events;
mod fix;
mod formats;
mod history;
mod index;
mod init;
mod judge;
mod model;
mod peers;
mod prose;
mod registry;
mod report;
mod resolve;
mod rules;
mod schema;
mod settings;
mod show;
mod snapshot;
mod source;
mod syntax;
mod traffic;
mod words;

#[cfg(fuzzing)]
pub use check::fuzzing;
pub use cli::run;
