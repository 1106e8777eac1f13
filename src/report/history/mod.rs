//! `evcompat history`: what the check would have said of past commits.

mod content;
mod json;
mod markdown;
mod text;
mod wording;

pub use content::{Outcome, PastCommit, Reason, Replay};
pub use json::render as json;
pub use markdown::render as markdown;
pub use text::render as text;
