//! The envelope that a page states once, and how it wraps the fields of each event.

use super::fields::{FieldTree, LooseField};
use super::mention::FieldBlock;
use super::stray::Assigned;

use crate::words::{fold, regex};

#[derive(Default)]
pub struct PageEnvelope {
    fields: FieldTree,
    /// Where it starts in the file.
    pub start: Option<usize>,
}

/// The field that holds the payload.
fn holder(fields: &FieldTree) -> Option<&str> {
    let find = |wanted: &str| fields.names().find(|name| name.eq_ignore_ascii_case(wanted));
    ["payload", "data", "detail", "datos", "dados"].into_iter().find_map(find)
}

fn is_about_the_message(name: &str) -> bool {
    regex!("^(event(id|type|name|version)|messageid|detailtype|specversion|schemaversion)$").is_match(&fold(name))
}

/// Whether fields that stand below no event are an envelope, whatever the heading calls them.
pub fn looks_like_one(piece: &FieldBlock) -> bool {
    let has_own_fields = piece.fields.names().any(is_about_the_message);
    match holder(&piece.fields).map(|name| &piece.fields.0[name]) {
        Some(payload) if payload.children.is_empty() => has_own_fields || piece.fields.0.len() > 2,
        _ => has_own_fields && piece.names.is_none(),
    }
}

impl PageEnvelope {
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    pub fn size(&self) -> usize {
        self.fields.size()
    }

    /// A file may state its envelope twice. Other fields under such a heading are of something else.
    pub fn may_be_stated_by(&self, piece: &FieldBlock) -> bool {
        let known = piece.fields.names().filter(|name| self.fields.0.contains_key(*name)).count();
        self.is_empty() || 2 * known > piece.fields.0.len()
    }

    /// Gives back the payload that illustrates it, if there is one.
    pub fn add(&mut self, mut piece: FieldBlock) -> Option<Assigned> {
        let mut illustration = None;
        if let Some(name) = holder(&piece.fields).map(str::to_owned) {
            let payload = &mut piece.fields.0[&name];
            if let Some((first, last)) = payload.children.0.first().zip(payload.children.0.last()) {
                let span = first.1.span.to(last.1.span);
                let pieces = vec![FieldBlock::new(std::mem::take(&mut payload.children), piece.form, span)];
                illustration = Some(Assigned { events: Vec::from_iter(piece.names.map(|name| name.text)), pieces });
            }
            // With a written type, an event that loses all its fields does not pass as a sample.
            *payload = LooseField::of_type("object", payload.span);
        }
        self.start = self.start.or(Some(piece.span.start()));
        self.fields.absorb(piece.fields);
        illustration
    }

    /// The envelope with a payload that fits any other. `None` if no field holds the payload.
    pub fn around_unknown(&self) -> Option<FieldTree> {
        let mut whole = self.fields.clone();
        let payload = &mut whole.0[holder(&self.fields)?];
        *payload = LooseField::at(payload.span);
        Some(whole)
    }

    /// A piece may state the whole message, or only what is inside the envelope.
    pub fn around(&self, pieces: &[FieldBlock]) -> FieldTree {
        let has_payload =
            |piece: &&FieldBlock| holder(&piece.fields).is_some_and(|name| !piece.fields.0[name].children.is_empty());
        let of_a_piece = || pieces.iter().find(has_payload).map(|piece| &piece.fields);
        let outer = if self.is_empty() { of_a_piece() } else { Some(&self.fields) };
        let mut whole = self.fields.clone();
        let wrapper = outer.and_then(|outer| Some((outer, holder(outer)?)));
        for FieldBlock { fields, span, .. } in pieces {
            match wrapper.filter(|(outer, name)| !fields.0.contains_key(*name) && !repeats(fields, outer)) {
                Some((_, name)) => whole.add(name, LooseField { children: fields.clone(), ..LooseField::at(*span) }),
                None => whole.absorb(fields.clone()),
            }
        }
        whole
    }
}

/// Whether the fields are of the envelope's own level. One id or time may be the payload's by chance.
fn repeats(fields: &FieldTree, outer: &FieldTree) -> bool {
    fields.names().filter(|name| outer.0.contains_key(*name) && is_about_the_message(name)).count() > 1
}
