//! Keeps the messages of rpcs and options from being taken for events.

use crate::model::Version;
use crate::schema::protobuf::{TypeId, Usage};
use crate::syntax::protobuf::File;
use crate::words::names::{is_participle, last_full_word, words_in};
use crate::words::regex;

/// What the messages of one file are for.
pub struct Purposes<'f> {
    file: &'f File,
    place_mentions_events: bool,
}

impl<'f> Purposes<'f> {
    pub fn of(file: &'f File) -> Self {
        let mentions_events = |place: &str| regex!("(?:^|[^a-z])event|Event").is_match(place);
        Self { file, place_mentions_events: mentions_events(&file.package) || mentions_events(&file.source.path) }
    }

    /// Whether it is the value of an option, or only unary rpcs reach it and nothing marks it as an event.
    pub fn is_no_event(&self, usage: &Usage, id: TypeId) -> bool {
        let only_in_unary_rpcs = usage.in_unary_rpcs.has(id) && !usage.in_streams.has(id);
        let serves_otherwise = if only_in_unary_rpcs { !self.place_mentions_events } else { usage.in_options.has(id) };
        serves_otherwise && !names_an_event(Version::split_suffix(self.file.messages[id.index].declaration.name()).0)
    }
}

fn names_an_event(name: &str) -> bool {
    last_full_word(&words_in(name))
        .is_some_and(|word| is_participle(word) || matches!(word, "event" | "events" | "reset"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_last_word_marks_an_event() {
        for name in ["OrderPlaced", "UserLoggedIn", "InvoicePaid", "AuditEvent"] {
            assert!(super::names_an_event(name), "{name}");
        }
        for name in ["Jar", "SavedSearch", "NewsFeed", "EventFilter", "CheckIn"] {
            assert!(!super::names_an_event(name), "{name}");
        }
    }
}
