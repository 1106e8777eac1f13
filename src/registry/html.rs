//! The registry as one page that needs no network.

use std::collections::BTreeMap;

use askama::Template;
use jiff::civil::Date;

use super::{Event, Sunset, sunsets};
use crate::model::Problem;
use crate::words::{count, shorten};

/// Each column of the picture shows its busiest services.
const MOST_SERVICES: usize = 24;
const ROW_HEIGHT: usize = 34;

#[derive(Template)]
#[template(path = "registry.html")]
struct Page<'e, 'a> {
    events: &'e [Event<'a>],
    unread: &'e [&'e Problem],
    sunsets: Vec<&'e Sunset<'a>>,
    picture: Picture<'a>,
    today: Date,
}

/// Publishers on the left, consumers on the right, and a line for each pair that shares events.
struct Picture<'a> {
    columns: [Vec<Service<'a>>; 2],
    links: Vec<Link<'a>>,
    height: usize,
    hidden: usize,
}

struct Service<'a> {
    name: &'a str,
    label: String,
    y: usize,
}

struct Link<'a> {
    from: &'a str,
    to: &'a str,
    from_y: usize,
    to_y: usize,
    events: usize,
}

impl<'a> Picture<'a> {
    fn new(events: &[Event<'a>]) -> Self {
        let mut pairs = BTreeMap::<[&str; 2], usize>::new();
        for event in events {
            let unknown = event.publishers.is_empty().then_some("(not stated)");
            for publisher in event.publishers.iter().copied().chain(unknown) {
                event.consumers.iter().for_each(|consumer| *pairs.entry([publisher, consumer]).or_default() += 1);
            }
        }
        let mut hidden = 0;
        let names = [0, 1].map(|column| {
            let mut weights = BTreeMap::<&str, usize>::new();
            pairs.iter().for_each(|(pair, events)| *weights.entry(pair[column]).or_default() += events);
            let mut names: Vec<&str> = weights.keys().copied().collect();
            names.sort_by_key(|name| std::cmp::Reverse(weights[name]));
            hidden += names.len().saturating_sub(MOST_SERVICES);
            names.truncate(MOST_SERVICES);
            names
        });
        let height = ROW_HEIGHT * names[0].len().max(names[1].len());
        let columns = names.map(|names| {
            let place = |(row, name): (usize, &&'a str)| Service {
                name,
                label: shorten(name, 20),
                y: height * (2 * row + 1) / (2 * names.len()),
            };
            names.iter().enumerate().map(place).collect::<Vec<_>>()
        });
        let y = |column: usize, name: &str| {
            columns[column].iter().find(|service| service.name == name).map(|service| service.y)
        };
        let links = pairs
            .into_iter()
            .filter_map(|([from, to], events)| Some(Link { from, to, from_y: y(0, from)?, to_y: y(1, to)?, events }))
            .collect();
        Self { columns, links, height, hidden }
    }
}

impl Page<'_, '_> {
    fn when(&self, sunset: &Sunset<'_>) -> String {
        match (sunset.date - self.today).get_days() {
            0 => "today".to_owned(),
            days if days < 0 => format!("{} overdue", count(days.unsigned_abs() as usize, "day")),
            days => format!("in {}", count(days as usize, "day")),
        }
    }
}

pub fn html(events: &[Event<'_>], unread: &[&Problem], today: Date) -> String {
    Page { events, unread, sunsets: sunsets(events), picture: Picture::new(events), today }.to_string() + "\n"
}
