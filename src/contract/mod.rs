//! One version of one event, as every reader yields it.

mod delivery;
mod format_info;
mod lifecycle;
mod non_event;
mod parts;
mod receipt;
mod record;
mod sign;
mod usage;

pub use delivery::{Bearing, Feed, Inlet, Setting};
pub use format_info::{FormatInfo, Layout};
pub use lifecycle::{DualPublish, Status};
pub use non_event::NonEvent;
pub use parts::{DataClass, Naming, Parties, TopicParameter};
pub use receipt::{DeclaredBy, Receipt};
pub use record::{Authority, Contract, MessageKind, Repair};
pub use sign::{Sign, Standing, Weight};
pub use usage::{Framing, Publication, Syntax, TracedTopic};
