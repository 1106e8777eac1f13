//! Earlier commits, read for what they say of today's events: `dates` for the registry, and `transitive` for a check.

mod archive;
mod code;
mod dates;
mod revisions;
mod sightings;
mod trail;
pub mod transitive;

pub use revisions::{RevisionReader, Revisions};
