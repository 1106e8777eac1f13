//! A Mermaid diagram of who publishes and consumes each event.

use indexmap::IndexSet;

use crate::registry::events::Event;
use crate::report::escape::fenced;

/// Mermaid refuses a diagram with more than 500, and nobody can read one with as many.
const MOST_ARROWS: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum DiagramNode<'a> {
    Service(&'a str),
    /// By its place, since two events may have one name.
    Event(usize),
}

pub fn diagram(events: &[Event]) -> String {
    let mut arrows = Vec::new();
    for (index, event) in events.iter().enumerate() {
        let node = DiagramNode::Event(index);
        arrows.extend(event.publishing_services().into_iter().map(|service| (DiagramNode::Service(service), node)));
        arrows.extend(event.consumers().into_iter().map(|service| (node, DiagramNode::Service(service))));
    }
    let body = match arrows.len() {
        0 => return String::new(),
        1..=MOST_ARROWS => fenced("mermaid", &flowchart(&arrows, events)),
        many => format!(
            "The {many} links are too many for one diagram; the HTML registry draws them for each event and service.\n"
        ),
    };
    format!("\n## Publishers and consumers\n\n{body}")
}

fn flowchart(arrows: &[(DiagramNode<'_>, DiagramNode<'_>)], events: &[Event]) -> String {
    let mut drawn = IndexSet::new();
    let mut draw = |node| match (drawn.insert_full(node), node) {
        ((number, false), _) => format!("n{number}"),
        ((number, true), DiagramNode::Service(name)) => format!("n{number}[\"{}\"]", label(name)),
        ((number, true), DiagramNode::Event(index)) => {
            let event = &events[index];
            let origin: String = event.origin().map(|place| format!(" in {place}")).collect();
            format!("n{number}([\"{}{}\"])", label(&event.name), label(&origin))
        }
    };
    let lines: String = arrows.iter().map(|(from, to)| format!("\n  {} --> {}", draw(*from), draw(*to))).collect();
    format!("flowchart LR{lines}")
}

fn label(name: &str) -> String {
    let plain =
        |c: char| if c.is_alphanumeric() || " ._-/".contains(c) { c.to_string() } else { format!("#{};", c as u32) };
    name.chars().map(plain).collect()
}
