//! Takes a message without a declared name, and says whether it serves something other than events.

use crate::model::Version;
use crate::schema::protobuf::{TypeId, Usage};
use crate::syntax::protobuf::File;
use crate::words::regex;

/// The participles that end the names of events, and do not end in `ed`.
const PARTICIPLES: [&str; 29] = [
    "Begun",
    "Bought",
    "Broken",
    "Built",
    "Chosen",
    "Done",
    "Drawn",
    "Forgotten",
    "Found",
    "Frozen",
    "Given",
    "Held",
    "Hidden",
    "Left",
    "Lost",
    "Made",
    "Met",
    "Paid",
    "Reset",
    "Seen",
    "Sent",
    "Shown",
    "Sold",
    "Spent",
    "Stolen",
    "Taken",
    "Withdrawn",
    "Won",
    "Written",
];
/// What may follow the verb, as in `UserLoggedIn`.
const PARTICLES: [&str; 6] = ["In", "Out", "Up", "Down", "On", "Off"];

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
    let stems = PARTICLES.iter().filter_map(|particle| name.strip_suffix(particle));
    stems.chain([name]).find_map(last_word).is_some_and(|word| {
        let is_regular = word.ends_with("ed") && !word.ends_with("eed") || matches!(word, "Agreed" | "Freed");
        is_regular || matches!(word, "Event" | "Events") || PARTICIPLES.contains(&word)
    })
}

/// The small letters at the end, with the capital before them.
fn last_word(name: &str) -> Option<&str> {
    let before = name.trim_end_matches(|c: char| c.is_ascii_lowercase());
    let start = before.strip_suffix(|c: char| c.is_ascii_uppercase()).unwrap_or(before).len();
    (before.len() < name.len()).then(|| &name[start..])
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
