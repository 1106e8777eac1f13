//! A value on its way out, and how it travels.

use crate::code::brokers::{Library, SentName};
use crate::code::declarations::Expr;
use crate::code::program::{In, Scope, Ty};
use crate::code::serializers::Encoding;
use crate::model::{Located, Location};

/// Where a value goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Destination {
    Process,
    /// A table or a class that sends later, where the way to the broker cannot be followed.
    Outbox,
    Broker,
}

/// How a send treats what it is given.
#[derive(Clone)]
pub struct Channel {
    pub destination: Destination,
    pub library: Option<&'static Library>,
    pub encoding: Option<Encoding>,
    pub topic: Option<Located<String>>,
    pub sends_name: Option<SentName>,
}

#[derive(Clone, Copy)]
pub enum Payload<'p> {
    /// `is_exact` if a value of this very type is made, and not of some subtype.
    Typed {
        ty: Ty,
        is_exact: bool,
    },
    Literal(In<'p, Expr>, Scope<'p>),
}

pub struct Send<'p> {
    pub payload: Payload<'p>,
    pub channel: Channel,
    pub at: Location,
}
