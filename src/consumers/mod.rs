//! Takes what repositories say that they read and what they publish, and tells who reads which version and field.

mod declared;
mod listed;
mod migrations;
mod readers;
mod retiring;
mod summary;
mod supply;

pub use declared::{Declaration, DeclaredConsumer};
pub use listed::{Listings, Successors};
pub use migrations::Migration;
pub use readers::Readers;
pub use retiring::Retiring;
pub use summary::Summary;
pub use supply::{Offer, Publisher, Supply};
