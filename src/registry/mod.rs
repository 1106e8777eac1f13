//! `evcompat registry`: a page for people to look events up in.

mod changes;
mod events;
mod html;
mod links;
mod markdown;
mod migrations;
mod parties;
mod versions;

use serde::Serialize;

pub use html::html;
pub use markdown::{is_current, markdown};

use crate::error::Result;
use crate::events::History;
use crate::peers::Organisation;
use crate::schema::outline::{Outliner, Presence, Shape};
use events::{Event, EventLookup};
use migrations::ShownMigration;

/// All that either page shows. The HTML page embeds it, and `templates/registry/data.js` has its types.
#[derive(Serialize)]
pub struct Registry {
    /// By name.
    events: Vec<Event>,
    /// The nearest sunset first.
    migrations: Vec<ShownMigration>,
    unread: Vec<ShownFlaw>,
    /// The name and the commit of each.
    peers: Vec<(String, Option<String>)>,
    /// The HTML page embeds these with the versions' details.
    #[serde(skip)]
    shapes: Vec<Shape>,
}

/// Something that could not be read.
#[derive(Serialize)]
struct ShownFlaw {
    repository: Option<String>,
    path: String,
    line: usize,
    message: String,
}

/// How both pages answer "Required?".
#[derive(Serialize)]
struct RequiredAnswer {
    presence: Presence,
    word: &'static str,
    /// Empty where the word says all.
    meaning: &'static str,
}

const ANSWERS: [RequiredAnswer; 5] = [
    RequiredAnswer { presence: Presence::Required, word: "yes", meaning: "" },
    RequiredAnswer { presence: Presence::Optional, word: "no", meaning: "" },
    RequiredAnswer {
        presence: Presence::Assumed,
        word: "assumed",
        meaning: "The contract does not say. Consumers may rely on the field, so making it optional is a break.",
    },
    RequiredAnswer {
        presence: Presence::Conditional,
        word: "sometimes",
        meaning: "The field is required in some of the cases beside it, or as one of several fields.",
    },
    RequiredAnswer {
        presence: Presence::Undecided,
        word: "possibly",
        meaning: "A validation rule that evcompat cannot evaluate may reject an event without the field.",
    },
];

pub fn answer_to_required(presence: Presence) -> &'static str {
    ANSWERS.iter().find(|answer| answer.presence == presence).map_or("", |answer| answer.word)
}

impl Registry {
    /// `history` is this repository's. A peer's copy has none.
    pub fn of(organisation: &Organisation<'_>, history: &History) -> Result<Self> {
        let members = organisation.members()?;
        let context = EventLookup::new(&members, organisation.roster(&members), history);
        let (mut events, mut shapes, mut unread) = (Vec::new(), Vec::new(), Vec::new());
        for member in &members {
            let inventory = &member.snapshot.inventory;
            events.extend(context.events(member, &mut Outliner::new(&inventory.types, &mut shapes)));
            unread.extend(inventory.flaws().map(|flaw| ShownFlaw {
                repository: member.peer.map(str::to_owned),
                path: flaw.at.file.path.clone(),
                line: flaw.at.line(),
                message: flaw.why.clone(),
            }));
        }
        for shape in &mut shapes {
            let of_members = shape.members.iter_mut().map(|member| &mut member.description);
            of_members.chain([&mut shape.description]).for_each(links::spell_out);
        }
        events.sort_by(|a, b| a.name.cmp(&b.name));
        let migrations =
            organisation.migrations()?.into_iter().filter_map(|own| ShownMigration::of(own, &events)).collect();
        let peers = organisation.peer_commits().into_iter().map(|peer| (peer.name, peer.commit)).collect();
        Ok(Self { events, migrations, unread, peers, shapes })
    }
}
