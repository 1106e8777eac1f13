//! What a contract says about how its event travels, beside its topics and its payload.

use crate::model::{Located, Location};

#[derive(Debug, Clone, Default)]
pub struct Delivery {
    pub settings: Vec<Setting>,
    /// An operation that sends it, even to an address that is not known.
    pub sent_at: Option<Location>,
    /// An operation that receives it.
    pub received_at: Option<Location>,
    /// Its document has no operations at all, and so does not say who sends it.
    pub lacks_operations: bool,
}

/// One value that is only compared for equality, such as a key of an AsyncAPI binding.
#[derive(Debug, Clone)]
pub struct Setting {
    /// The topic that it holds for, if not for all.
    pub topic: Option<String>,
    /// Its keys, with dots between them. Several settings may have one name.
    pub name: String,
    pub value: Located<String>,
    pub bearing: Bearing,
}

/// What a setting decides, and so what a change to it breaks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bearing {
    /// Where the event goes.
    Address,
    Encoding,
    /// The order in which events arrive.
    Key,
    /// Something that consumers may rely on. Writing it down or leaving it out is harmless.
    Promise,
    /// How the broker or one application is run.
    Operations,
    /// The reader does not know it.
    Unknown,
}
