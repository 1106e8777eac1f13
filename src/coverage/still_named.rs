//! A page may be laid out anew so that an event is no longer read from it. That removes nothing while the page still
//! names the event and keeps its fields.

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::Coverage;
use crate::contract::{Contract, Naming};
use crate::model::{SourceFile, Span};
use crate::syntax::markdown::{Block, Cell};
use crate::syntax::{Library, file_type};
use crate::words::regex;

/// How many of the places that name an event are searched for its fields.
const MOST_PLACES: usize = 8;

/// Where base names the events of this page that head still names, and does not read.
pub fn unread_events(path: &str, [base, head]: [&Coverage<'_>; 2], library: &Library) -> FxHashSet<Span> {
    let Some(file) = head.files.get(path).filter(|_| file_type::is_markdown(path)) else { return Default::default() };
    let read: FxHashSet<&str> = head.contracts_in(path).iter().map(|own| own.name.as_str()).collect();
    let vanished = base.contracts_in(path).iter().filter(|old| old.is_informal() && !read.contains(old.name.as_str()));
    let vanished = Vec::from_iter(vanished);
    if vanished.is_empty() {
        return Default::default();
    }
    let words = LiveWords::of(file, library.blocks(file), head.contracts_in(path));
    let stays = |old: &Contract| {
        let places = words.owners(&old.identity.written_name);
        let is_named = !places.is_empty() || old.identity.naming == Naming::Words && !words.owners.is_empty();
        // Fields that now stand below another name are that event's.
        is_named
            && base.inventory.payload_fields(old).iter().all(|field| {
                let owners = words.owners(&field.name);
                owners.contains(&None) || places.iter().take(MOST_PLACES).any(|place| owners.contains(place))
            })
    };
    vanished.into_iter().filter(|old| stays(old)).map(|old| old.at.span).collect()
}

/// The words and cells of a page that are in force, each with the events in whose text it stands, or `None` for the rest.
#[derive(Default)]
struct LiveWords<'t> {
    owners: FxHashMap<&'t str, FxHashSet<Option<usize>>>,
    nobody: FxHashSet<Option<usize>>,
}

impl<'t> LiveWords<'t> {
    fn of(file: &'t SourceFile, blocks: &'t [Block], events: &[&Contract]) -> Self {
        let mut extents = Vec::from_iter(events.iter().map(|event| event.extent.span));
        extents.sort_unstable();
        let (mut live, mut past_level) = (Self::default(), None);
        let mut add = |text: &'t str, span: Span| {
            let above = extents.partition_point(|extent| extent.start() <= span.start()).checked_sub(1);
            let owner = above.filter(|above| span.start() < extents[*above].end());
            let words = regex!(r"[\w$@]+([./:-]+\w+)*").find_iter(text).map(|word| word.as_str());
            // A field may end a path, while `order.paid` is not named by `order.paid.late`.
            for word in words.flat_map(|word| word.split('.').chain([word])).chain([text]) {
                live.owners.entry(word).or_default().insert(owner);
            }
        };
        for block in blocks {
            if let Block::Heading { level, cell } = block {
                let is_past = *level > 1
                    && (is_withdrawn(cell)
                        || regex!(r"(?i)change ?log|history|changes$|contents$").is_match(&cell.text));
                past_level = past_level.filter(|outer| outer < level).or(is_past.then_some(*level));
            }
            match block {
                _ if past_level.is_some() => {}
                Block::Line(line)
                    if is_withdrawn(line) || file.text[line.span.end()..].trim_start_matches('*').starts_with("](") => {
                }
                Block::Heading { cell, .. } | Block::Line(cell) => add(&cell.text, cell.span),
                Block::Table(rows) => {
                    let rows = rows.iter().take_while(|_| !rows[0].iter().any(is_withdrawn));
                    let cells = rows.filter(|row| !row.iter().any(is_withdrawn)).flatten();
                    cells
                        .filter(|cell| !file.text[cell.span.range()].contains("](#"))
                        .for_each(|cell| add(&cell.text, cell.span));
                }
                Block::Code { span, .. } => add(&file.text[span.range()], *span),
            }
        }
        live
    }

    fn owners(&self, word: &str) -> &FxHashSet<Option<usize>> {
        self.owners.get(word).unwrap_or(&self.nobody)
    }
}

/// Whether the text is struck out, or calls something removed or renamed.
fn is_withdrawn(cell: &Cell) -> bool {
    let words = regex!(
        r"(?i)(^|[\s(\[])(remov(ed|es?)|retired|renam(ed|es?)|replac(ed|es?)|supersede[ds]|dropped|obsolete|formerly|previously|no longer|old|was)($|[\s,;:)\]]|\.($|\s))"
    );
    cell.struck || words.is_match(&cell.text)
}
