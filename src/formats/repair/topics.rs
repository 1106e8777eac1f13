//! A new major in Avro or protobuf gets topics of its own, since the old one's consumers cannot tell it by its bytes.

use super::{Edit, Task};
use crate::contract::Repair;
use crate::model::{Located, Location};
use crate::schema::TypeRef;

impl Task<'_> {
    /// The topics that the new major would share with the old one, each with the topic that it gets instead.
    pub fn own_topics(&self) -> impl Iterator<Item = (&Located<String>, String)> {
        let Repair { old, new, version, keep_old } = self.repair;
        let is_needed = *keep_old && old.schemas.payload.into_iter().chain(new.schemas.payload).any(TypeRef::is_binary);
        let is_shared = move |topic: &&Located<String>| {
            is_needed
                && topic.at.file.path == new.path()
                && old.routing.topics.iter().any(|other| other.value == topic.value)
        };
        new.routing.topics.iter().filter(is_shared).map(|topic| (topic, old.version.next_topic(&topic.value, version)))
    }

    /// `edits`, with those that rename the shared topics which stand in `part`. One place may list several.
    pub fn with_own_topics(&self, part: &Location, mut edits: Vec<Edit>) -> Vec<Edit> {
        for (topic, next) in self.own_topics().filter(|(topic, _)| part.contains(&topic.at)) {
            let range = topic.at.span.range();
            let known = edits.iter().position(|(other, _)| *other == range);
            let text = known.map_or_else(|| topic.at.text().to_owned(), |index| edits.remove(index).1);
            edits.push((range, renamed(&text, &topic.value, &next)));
        }
        edits
    }
}

/// `text` is a topic, a list of them, or a protobuf option whose name may hold the topic's.
fn renamed(text: &str, topic: &str, next: &str) -> String {
    let continues = |rest: &str| rest.trim_start_matches('.').starts_with(is_in_name);
    let is_whole = |start: &usize| {
        let rest = &text[start + topic.len()..];
        !text[..*start].ends_with(|c| c == '.' || is_in_name(c)) && !continues(rest) && !rest.contains('=')
    };
    match text.match_indices(topic).map(|(start, _)| start).find(is_whole) {
        Some(start) => [&text[..start], next, &text[start + topic.len()..]].concat(),
        None => text.to_owned(),
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "_-/".contains(c)
}
