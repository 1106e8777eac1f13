//! The pipelines: `change` for `diff` and `release`, and `one_side` for `lint` and `validate`.

mod change;
mod code;
mod consumption;
#[cfg(fuzzing)]
pub mod fuzzing;
mod loading;
mod one_side;
mod paths;
pub mod release;

pub use loading::Check;
pub use one_side::{lint, validate};
