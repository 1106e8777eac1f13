//! Holds captured events and source code against the contracts.

mod capture;
mod code;
mod directory;
mod envelope;
mod expectations;
mod fields;
mod media;
mod tally;
mod validator;
mod wrapper;

pub use code::{Code, has_type_name};
pub use tally::{Cause, EventCounts, Fault, Traffic};
pub use validator::Validator;
