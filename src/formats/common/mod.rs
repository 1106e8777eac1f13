//! What several formats need.

mod glance;
pub mod metadata;
mod path;
mod payload;
mod reading;
pub mod shorthand;
pub mod signs;
pub mod tags;
pub mod wrapper;

pub use glance::Glance;
pub use path::split_path;
pub use reading::{Candidates, Reading, ReadingDepth};
