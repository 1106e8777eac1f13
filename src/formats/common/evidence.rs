//! Whether a loosely written file is about events. No sign is proof, so several must come together.

use std::fmt::{self, Display};

use crate::words::regex;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Sign {
    EventNames,
    Parties,
    Topics,
    Broker,
}

pub struct Evidence {
    signs: Vec<Sign>,
}

impl Evidence {
    /// `names` are those of the would-be events in the text.
    pub fn of(text: &str, names: &[&str]) -> Self {
        let event_name = regex!(r"(?i)\w\.\w|ed($|[._-])");
        let like_events = names.iter().filter(|name| event_name.is_match(name)).count();
        let found = [
            (Sign::EventNames, like_events > 0 && 2 * like_events >= names.len()),
            (Sign::Parties, regex!(r"(?i)publish|produc|consum|subscrib|emitter").is_match(text)),
            (Sign::Topics, regex!(r"(?i)topic|routing.?key|subject").is_match(text)),
            (Sign::Broker, regex!(r"(?i)kafka|\bnats\b|rabbitmq|pulsar").is_match(text)),
        ];
        Self { signs: found.into_iter().filter(|(_, is_there)| *is_there).map(|(sign, _)| sign).collect() }
    }

    pub fn is_about_events(&self) -> bool {
        self.signs.len() >= 2
    }
}

impl Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.signs.iter().map(|sign| match sign {
            Sign::EventNames => "names like those of events",
            Sign::Parties => "publishers or consumers",
            Sign::Topics => "topics",
            Sign::Broker => "a broker",
        });
        write!(f, "it has {}", words.collect::<Vec<_>>().join(", "))
    }
}
