//! What became of each file, and what in it was not compared. `diff` and `list --files` read the same record.

mod change;
mod files;
mod still_named;

pub use change::{CoverageChange, Since, TouchedGap, may_move_imports};
pub use files::{Coverage, FileRole, FileStatus};
