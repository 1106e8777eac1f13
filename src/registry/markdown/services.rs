//! The table of what each service publishes and consumes.

use super::blocks::{names, table, title};
use crate::consumers::Fields;
use crate::registry::events::Event;
use crate::registry::parties::ShownParty;
use crate::report::escape::{code, markdown as text};

pub fn services(events: &[Event]) -> String {
    let mut rows = Vec::new();
    for event in events {
        let roles =
            [(&event.publishers, "publishes"), (&event.readers, "reads"), (&event.moved_on, "has moved on from")];
        rows.extend(roles.into_iter().flat_map(|(parties, verb)| parties.iter().map(move |own| row(event, own, verb))));
    }
    if rows.is_empty() {
        return String::new();
    }
    rows.sort_by(|[a, ..], [b, ..]| a.cmp(b));
    let header = ["Service", "Role", "Subject", "Fields read", "How it is known"];
    format!("\n## Services\n{}", table(header, rows.into_iter()))
}

fn row(event: &Event, party: &ShownParty, verb: &str) -> [String; 5] {
    let fields = match &party.fields {
        Fields::Unknown => String::new(),
        Fields::All => "all".to_owned(),
        Fields::Only(paths) if paths.is_empty() => "none".to_owned(),
        Fields::Only(paths) => names(paths),
    };
    let role = format!("{verb} {}", text(party.version()));
    [code(&party.service), role, title(event), fields, text(&party.evidence.without_line())]
}
