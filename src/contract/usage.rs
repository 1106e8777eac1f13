//! What source code is seen to do with an event.

use crate::model::Location;

#[derive(Debug, Clone, Default)]
pub struct Usage {
    /// In the order of their files.
    pub sends: Vec<Publication>,
    /// Where base's code sent it, if head's can no longer.
    pub lost_send: Option<Location>,
}

/// One place that publishes the event.
#[derive(Debug, Clone)]
pub struct Publication {
    /// `None` for the project at the repository's root.
    pub service: Option<String>,
    /// `None` unless it is a constant, or has constant parts.
    pub topic: Option<TracedTopic>,
    pub framing: Framing,
    pub at: Location,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TracedTopic {
    pub name: String,
    /// The argument that it is given as. An exchange is not compared with a routing key, nor a part with a whole.
    pub role: String,
}

/// How the payload is packed on its way to the broker.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Framing {
    /// `None` if no serializer is seen, and then nothing is known.
    pub syntax: Option<Syntax>,
    pub is_enveloped: bool,
    /// One message holds a list of events. `None` if the type of what is serialized is not known.
    pub is_list: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Xml,
    Yaml,
    Binary,
    /// Whichever the library is set up with.
    Configured,
}

impl Syntax {
    /// `None` where it could be any.
    pub fn spoken(self) -> Option<&'static str> {
        Some(match self {
            Self::Json => "as JSON",
            Self::Xml => "as XML",
            Self::Yaml => "as YAML",
            Self::Binary => "in binary",
            Self::Configured => return None,
        })
    }
}

impl Usage {
    /// With repeats.
    pub fn topics(&self) -> impl Iterator<Item = &String> {
        self.sends.iter().filter_map(|send| Some(&send.topic.as_ref()?.name))
    }
}
