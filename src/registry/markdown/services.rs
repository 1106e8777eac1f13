//! The table of what each service publishes and consumes.

use super::blocks::{names, table, title};
use crate::consumers::Fields;
use crate::registry::events::Event;
use crate::registry::parties::ShownParty;
use crate::report::escape::{code, markdown as text};

pub fn services(events: &[Event]) -> String {
    let publishing = events.iter().flat_map(|event| event.publishers.iter().map(|own| row(event, own, "publishes")));
    let reading = events.iter().flat_map(|event| event.readers.iter().map(|own| row(event, own, "reads")));
    let mut rows = Vec::from_iter(publishing.chain(reading));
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
