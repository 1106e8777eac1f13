//! The table of what each service publishes and consumes.

use super::blocks::{names, table, title};
use crate::registry::events::Event;
use crate::registry::readers::ShownConsumer;
use crate::report::escape::{code, markdown as text};

pub fn services(events: &[Event]) -> String {
    let publishing = events.iter().flat_map(|event| {
        event.publishers.iter().map(|name| [code(name), "publishes".to_owned(), title(event), String::new()])
    });
    let reading = events.iter().flat_map(|event| event.readers.iter().map(|reader| reading(event, reader)));
    let mut rows: Vec<[String; 4]> = publishing.chain(reading).collect();
    if rows.is_empty() {
        return String::new();
    }
    rows.sort_by(|[a, ..], [b, ..]| a.cmp(b));
    format!("\n## Services\n{}", table(["Service", "Role", "Subject", "Fields read"], rows.into_iter()))
}

fn reading(event: &Event, reader: &ShownConsumer) -> [String; 4] {
    let fields = match reader.declaration.as_ref().map(|declaration| &declaration.fields) {
        None => String::new(),
        Some(None) => "all".to_owned(),
        Some(Some(fields)) if fields.is_empty() => "none".to_owned(),
        Some(Some(fields)) => names(fields),
    };
    [code(&reader.service), format!("reads {}", text(&reader.version)), title(event), fields]
}
