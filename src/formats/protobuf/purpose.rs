//! Takes a message without a declared name, and says whether it serves something other than events.

use crate::model::Version;
use crate::schema::protobuf::{TypeId, Usage};
use crate::syntax::protobuf::File;
use crate::words::regex;

/// The participles that end the names of events, and do not end in `ed`.
const PARTICIPLES: &str = "Begun|Bought|Broken|Built|Chosen|Done|Drawn|Forgotten|Found|Frozen|Given|Held|Hidden|Left|Lost|Made|\
    Met|Paid|Reset|Seen|Sent|Shown|Sold|Spent|Stolen|Taken|Withdrawn|Won|Written";

/// Whether it is the value of an option, or only unary rpcs reach it and nothing marks it as an event.
pub fn is_no_event(usage: &Usage, file: &File, id: TypeId) -> bool {
    let only_in_unary_rpcs = usage.in_unary_rpcs.has(id) && !usage.in_streams.has(id);
    let has_marked_name = || {
        let (name, _) = Version::split_suffix(file.messages[id.index].declaration.name());
        names_an_event(name)
    };
    let mentions_events = |place: &str| regex!("(?:^|[^a-z])event|Event").is_match(place);
    if only_in_unary_rpcs {
        !has_marked_name() && !mentions_events(&file.package) && !mentions_events(&file.source.path)
    } else {
        usage.in_options.has(id) && !has_marked_name()
    }
}

fn names_an_event(name: &str) -> bool {
    let last = regex!("([A-Z]?[a-z]+)(?:In|Out|Up|Down|On|Off)?$").captures(name).and_then(|found| found.get(1));
    last.map(|word| word.as_str()).is_some_and(|word| {
        let is_regular = word.ends_with("ed") && !word.ends_with("eed") || matches!(word, "Agreed" | "Freed");
        is_regular || matches!(word, "Event" | "Events") || PARTICIPLES.split('|').any(|known| known == word)
    })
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
