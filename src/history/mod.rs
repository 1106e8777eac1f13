//! Earlier commits, read for what they say of today's events.

mod archive;
mod code;
mod dates;
mod homes;
mod sightings;
