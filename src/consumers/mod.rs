//! Who reads which version and field, by the word of publishers and of the consumers themselves.

mod declared;
mod listed;
mod migrations;
mod readers;
mod retiring;
mod summary;
mod supply;

pub use declared::{DeclaredBy, DeclaredConsumer};
pub use listed::{Listings, Successors};
pub use migrations::Migration;
pub use readers::Readers;
pub use retiring::Retiring;
pub use summary::Summary;
pub use supply::{Offer, Publisher, Supply};
