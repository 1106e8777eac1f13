//! The names whose loss a reported change explains, file by file.

use rustc_hash::{FxHashMap, FxHashSet};

use super::word::{WrittenName, words};
use crate::contract::Contract;
use crate::events::EventDiff;
use crate::events::Inventory;
use crate::model::Span;
use crate::words::fold;

#[derive(Default)]
pub struct Explained {
    /// Folded, since a file may spell one event in several ways.
    words: FxHashSet<String>,
    /// The text that a reader of the report will look at anyway, in order and without overlaps.
    spans: Vec<Span>,
}

pub fn by_path<'d>(diffs: &'d [EventDiff], base: &'d Inventory, head: &Inventory) -> FxHashMap<&'d str, Explained> {
    let mut files = FxHashMap::<&str, Explained>::default();
    for diff in diffs {
        if let Some(old) = &diff.old {
            files.entry(old.path()).or_default().add(diff, old, base, head);
        }
    }
    // What a page says of an event with a real schema gates nothing.
    for page in &base.documentation {
        let file = files.entry(page.path()).or_default();
        file.add_event(page);
        file.words.extend(parts_of(page, base));
    }
    files.values_mut().for_each(Explained::join_spans);
    files
}

/// Its topics, and the names of its fields at any depth.
pub fn parts_of(contract: &Contract, side: &Inventory) -> FxHashSet<String> {
    let fields = contract.schemas.roots().flat_map(|root| side.types.fields(root, |_| true)).map(|field| field.path);
    let names = fields.chain(contract.routing.topics.iter().map(|topic| topic.value.clone()));
    names.flat_map(|name| [fold(name.rsplit('.').next().unwrap_or_default()), fold(&name)]).collect()
}

impl Explained {
    pub fn covers(&self, name: &WrittenName<'_>) -> bool {
        let earlier = &self.spans[..self.spans.partition_point(|span| span.start() <= name.span.start())];
        let field = name.text.strip_prefix("payload.").or(name.text.strip_prefix("data.")).unwrap_or(name.text);
        earlier.last().is_some_and(|span| span.contains(name.span)) || self.words.contains(&fold(field))
    }

    fn add(&mut self, diff: &EventDiff, old: &Contract, base: &Inventory, head: &Inventory) {
        let new = diff.new.as_deref();
        let mut changes = diff.changes.iter().filter(|change| !change.kind.is_patch()).peekable();
        if changes.peek().is_some() {
            let kept = new.map(|new| parts_of(new, head)).unwrap_or_default();
            self.words.extend(parts_of(old, base).into_iter().filter(|part| !kept.contains(part)));
        }
        let breaks = changes.any(|change| !change.breaks.is_empty());
        if breaks || new.is_none_or(|new| new.identity.written_name != old.identity.written_name) {
            self.add_event(old);
        }
        for was in diff.changes.iter().filter(|change| !change.kind.is_patch()).filter_map(|change| change.was.as_ref())
        {
            if was.file.path == old.path() && !was.text().contains('\n') {
                self.words.extend(words(was.text()).map(fold));
            }
        }
    }

    fn add_event(&mut self, event: &Contract) {
        self.spans.push(event.extent.span);
        self.words.extend([fold(&event.name), fold(&event.identity.written_name)]);
    }

    fn join_spans(&mut self) {
        self.spans.sort_unstable();
        self.spans.dedup_by(|next, kept| {
            let overlaps = next.start() <= kept.end();
            if overlaps && next.end() > kept.end() {
                *kept = kept.to(*next);
            }
            overlaps
        });
    }
}
