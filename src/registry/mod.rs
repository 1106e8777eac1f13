//! `evcompat registry`: takes the contracts of some repositories, and gives a page for people to look events up in.

mod changes;
mod events;
mod html;
mod markdown;
mod migrations;
mod versions;

use serde::Serialize;

pub use html::html;
pub use markdown::{is_current, markdown};

use crate::check::Snapshot;
use crate::events::History;
use crate::schema::outline::{Outliner, Presence, Shape};
use events::Event;
use migrations::Migration;

/// One repository's part of a registry.
pub struct Source<'a> {
    /// `None` for the repository that the command runs in.
    pub peer: Option<&'a str>,
    pub snapshot: &'a Snapshot,
    pub history: &'a History,
}

/// All that either page shows. The HTML page embeds it, and `templates/registry/data.js` has its types.
#[derive(Serialize)]
pub struct Registry {
    /// By name.
    events: Vec<Event>,
    /// The nearest sunset first.
    migrations: Vec<Migration>,
    unread: Vec<Unread>,
    /// The page parses these apart, once a view needs them.
    #[serde(skip)]
    shapes: Vec<Shape>,
}

/// Something that could not be read.
#[derive(Serialize)]
struct Unread {
    repository: Option<String>,
    path: String,
    line: usize,
    message: String,
}

/// How both pages answer "Required?".
#[derive(Serialize)]
struct Answer {
    presence: Presence,
    word: &'static str,
    /// Empty where the word says all.
    meaning: &'static str,
}

const ANSWERS: [Answer; 5] = [
    Answer { presence: Presence::Required, word: "yes", meaning: "" },
    Answer { presence: Presence::Optional, word: "no", meaning: "" },
    Answer {
        presence: Presence::Assumed,
        word: "assumed",
        meaning: "The contract does not say. Consumers may rely on the field, so making it optional is a break.",
    },
    Answer {
        presence: Presence::Conditional,
        word: "sometimes",
        meaning: "The field is required in some of the cases beside it, or as one of several fields.",
    },
    Answer {
        presence: Presence::Undecided,
        word: "possibly",
        meaning: "A validation rule that evcompat cannot evaluate may reject an event without the field.",
    },
];

impl Registry {
    pub fn of(sources: &[Source<'_>]) -> Self {
        let (mut events, mut shapes, mut unread) = (Vec::new(), Vec::new(), Vec::new());
        for source in sources {
            let inventory = &source.snapshot.inventory;
            events.extend(events::of(source, &mut Outliner::new(&inventory.types, &mut shapes)));
            unread.extend(inventory.problems.iter().map(|(_, problem)| Unread {
                repository: source.peer.map(str::to_owned),
                path: problem.at.file.path.clone(),
                line: problem.at.line(),
                message: problem.message.clone(),
            }));
        }
        events.sort_by(|a, b| a.name.cmp(&b.name));
        Self { migrations: migrations::of(&events), events, unread, shapes }
    }
}
