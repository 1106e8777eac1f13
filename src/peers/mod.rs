//! Other repositories, whose consumers and events count in this one.

mod loaded;
mod organisation;
mod sync;

pub use loaded::{Peer, Peers};
pub use organisation::{MemberRepository, Organisation, Scope};
pub use sync::{Synced, sync};
