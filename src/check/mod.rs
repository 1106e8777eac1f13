//! The pipelines: `change` for `diff` and `release`, `replay` for `history`, and `one_side` for `lint` and `validate`.

mod change;
mod consumption;
#[cfg(fuzzing)]
pub mod fuzzing;
mod loading;
mod one_side;
mod paths;
pub mod release;
mod replay;
mod shared_work;
mod transitive;

pub use loading::Check;
pub use one_side::{lint, validate};
pub use replay::replay;
