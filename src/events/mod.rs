//! Which schemas are events, which are the same event, and which of their versions are compared.

mod choice;
mod comparison;
mod conversion;
mod copies;
mod documentation;
mod event_diff;
mod identity;
mod inventory;
mod key;
mod later_signs;
mod lineage;
mod metadata;
mod namesakes;
mod pairing;
mod parts;
mod reach;
mod standing;
mod surroundings;
mod topics;

pub use choice::Vouchers;
pub use comparison::Comparison;
pub use conversion::fields_missing_from;
pub use documentation::{RealSchemas, kinship_keys, plain as kinship_key};
pub use event_diff::EventDiff;
pub use identity::renames;
pub use inventory::Inventory;
pub use lineage::{Arrival, EarlierBreak, History, Lineage, Major, Step};
pub use pairing::{Inputs, Method, Pairing};
pub use reach::Reached;
pub use surroundings::{Census, Surroundings};
