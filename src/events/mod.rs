//! Which schemas are events, which are the same event, and which of their versions are compared.

mod choice;
mod comparison;
mod copies;
mod documentation;
mod event_diff;
mod identity;
mod inventory;
mod key;
mod lineage;
mod metadata;
mod namesakes;
mod pairing;
mod reach;
mod topics;

pub use comparison::Comparison;
pub use documentation::{RealSchemas, kinship_keys, plain as kinship_key, set_documentation_aside};
pub use event_diff::EventDiff;
pub use identity::renames;
pub use inventory::Inventory;
pub use lineage::{Arrival, History, Lineage, Major, Step};
pub use pairing::{Inputs, Method, Pairing};
pub use reach::Reached;
