//! A value on its way out, and how it travels.

use crate::code::brokers::{Library, SentName};
use crate::code::declarations::Expr;
use crate::code::program::{In, Scope, Ty};
use crate::code::serializers::Encoding;
use crate::code::source::Source;
use crate::contract::Framing;
use crate::model::Location;

/// Where a value goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Destination {
    Process,
    /// A function with a name such as `publish`, of which nothing more is known.
    Unknown,
    /// A table or a class that sends later, where the way to the broker cannot be followed.
    Outbox,
    Broker,
}

impl Destination {
    pub fn leaves_the_process(self) -> bool {
        self >= Self::Outbox
    }
}

/// How a send treats what it is given.
#[derive(Clone)]
pub struct Channel {
    pub destination: Destination,
    pub library: Option<&'static Library>,
    pub encoding: Option<Encoding>,
    pub topic: Option<Topic>,
    /// A wrapper makes the real topic out of the one that it is given.
    pub alters_topic: bool,
    /// That topic, with a gap for each part that is not constant.
    pub pattern: Option<String>,
    pub framing: Framing,
    pub sends_name: Option<SentName>,
}

/// A constant beside the payload.
#[derive(Clone)]
pub struct Topic {
    pub name: String,
    /// The argument that it is given as. `None` if that may be no topic.
    pub role: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Payload<'p> {
    /// `is_exact` if a value of this very type is made, and not of some subtype.
    Typed {
        ty: Ty,
        is_exact: bool,
    },
    Literal(In<'p, Expr>, Scope<'p>),
    /// A class that is generated from the schema at this position.
    Schema(usize),
}

pub struct Send<'p> {
    pub payload: Payload<'p>,
    pub channel: Channel,
    pub source: &'p Source,
    pub at: Location,
    /// Only a client's type says so, and no call.
    pub is_implied: bool,
}
