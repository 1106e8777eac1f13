//! Who reads which version and field, by the word of publishers and of the consumers themselves.

mod current;
mod declared;
mod in_code;
mod listed;
mod migrations;
mod party;
mod readers;
mod retiring;
mod roster;
mod summary;
mod supply;

pub use crate::contract::DeclaredBy;
pub use current::{current, current_of_major, heads, successor};
pub use declared::DeclaredConsumer;
pub use listed::{Listings, Successors};
pub use migrations::Migration;
pub use party::{Basis, Evidence, Fields, Party};
pub use readers::Readers;
pub use retiring::Retiring;
pub use roster::{EventParties, Roster};
pub use summary::Summary;
pub use supply::{Offer, Publisher, Supply};
