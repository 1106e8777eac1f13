//! What a contract says about how its event travels, beside its topics and its payload.

use crate::model::{Located, Location};

#[derive(Debug, Clone, Default)]
pub struct Delivery {
    pub settings: Vec<Setting>,
    /// The channels that its consumers say they take it from.
    pub inlets: Vec<Inlet>,
    /// An operation that sends it, even to an address that is not known.
    pub sent_at: Option<Location>,
    /// An operation that receives it.
    pub received_at: Option<Location>,
    /// Its document has no operations at all, and so does not say who sends it.
    pub lacks_operations: bool,
}

/// A channel from which a consumer takes the event, which the broker may have to route there.
#[derive(Debug, Clone)]
pub struct Inlet {
    pub consumer: String,
    pub channel: String,
    pub address: Option<Located<String>>,
    pub feed: Feed,
}

/// How the event gets to a channel.
#[derive(Debug, Clone)]
pub enum Feed {
    /// The channel is one of its topics.
    Published,
    /// Over routes, the last of which is written here.
    Routed(Location),
    Unconnected,
}

impl Delivery {
    pub fn values(&self, bearing: Bearing) -> impl Iterator<Item = (&str, &str)> {
        let settings = self.settings.iter().filter(move |setting| setting.bearing == bearing);
        settings.map(|setting| (setting.name.as_str(), setting.value.value.as_str()))
    }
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
    /// The name of the type, which a library sends along. One that is no longer seen to be sent may still be.
    TypeName,
    Encoding,
    /// The encoding on one of several servers, which may come and go.
    ServerFormat,
    /// Which version of another schema in a registry the payload uses.
    Reference,
    /// The order in which events arrive.
    Key,
    /// Something that consumers may rely on. Writing it down or leaving it out is harmless.
    Promise,
    /// How the broker or one application is run.
    Operations,
    /// The reader does not know it.
    Unknown,
}
