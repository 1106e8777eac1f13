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
pub use documentation::{RealSchemas, kinship_key, kinship_keys};
pub use event_diff::EventDiff;
pub use identity::renames;
pub use inventory::Inventory;
pub use lineage::{Arrival, EarlierBreak, History, Lineage, Major, Step};
pub use pairing::Pairing;
pub use reach::AffectedFiles;
pub use surroundings::Census;
