//! Holds captured events against the contracts.

mod capture;
mod directory;
mod envelope;
mod expectations;
mod fields;
mod media;
mod tally;
mod validator;
mod wrapper;

pub use tally::{Cause, EventCounts, Fault, Traffic};
pub use validator::Validator;
