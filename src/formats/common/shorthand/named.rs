//! The types that documents define at their top, and which of them each document's fields can name.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::loose::is_common_type;

use crate::model::{Located, Location};
use crate::schema::json::{Assertion, JsonCompiler, NamedTypes, Note, Schema, SchemaId, Schemas};
use crate::syntax::document::Doc;

const SECTIONS: [&str; 3] = ["types", "definitions", "schemas"];
const OFTEN_MISSPELT: [&str; 6] = ["string", "integer", "number", "boolean", "datetime", "object"];
/// Any two short names are nearly alike.
const SHORTEST_MISSPELT: usize = 4;
/// Keeps the search for a near miss linear in a file's size.
const MOST_CANDIDATES: usize = 200;

/// By a type's lower-case name, the document that has it under `types:`. `None` if several do.
#[derive(Default)]
pub struct SharedTypes<'a>(FxHashMap<String, Option<Doc<'a>>>);

impl<'a> SharedTypes<'a> {
    pub fn of(roots: impl Iterator<Item = Doc<'a>>) -> Self {
        let mut owners = FxHashMap::default();
        for root in roots {
            for (name, _) in definitions(root, &SECTIONS[..1]) {
                owners.entry(name).and_modify(|owner| *owner = None).or_insert(Some(root));
            }
        }
        Self(owners)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Makes the names known that a document may use, and gives the definitions that are still to be compiled.
    pub(super) fn declare(&self, compiler: &mut JsonCompiler<'a>, root: Doc<'a>) -> Vec<(SchemaId, Doc<'a>)> {
        // All names are known before any definition is read, since these may use each other.
        let (mut waiting, mut undefined, mut loans) = (vec![root], Vec::new(), Vec::new());
        while let Some(user) = waiting.pop() {
            if compiler.named_types.contains_key(&user.identity()) {
                continue;
            }
            let mut own = NamedTypes::default();
            for (name, doc) in definitions(user, &SECTIONS) {
                let id = compiler.schemas.all(Vec::new(), doc.key_at());
                own.insert(name, id);
                undefined.push((id, doc));
            }
            let borrowed = self.borrowed_by(user, &own);
            waiting.extend(borrowed.values());
            loans.push((user, borrowed));
            compiler.named_types.insert(user.identity(), Rc::new(own));
        }
        for (user, borrowed) in loans {
            let mut known = NamedTypes::clone(&compiler.named_types[&user.identity()]);
            for (name, owner) in borrowed {
                compiler.resolver.record(user.file, owner.file);
                let id = compiler.named_types[&owner.identity()][&name];
                known.insert(name, id);
            }
            compiler.named_types.insert(user.identity(), Rc::new(known));
        }
        undefined
    }

    /// The types of other documents that this one mentions and does not define, each with its document.
    fn borrowed_by(&self, root: Doc<'a>, own: &NamedTypes) -> IndexMap<String, Doc<'a>> {
        let mut borrowed = IndexMap::new();
        if self.0.is_empty() {
            return borrowed;
        }
        for doc in root.descendants() {
            let text = doc.string().unwrap_or_default().to_lowercase();
            for word in text.split(|c: char| !c.is_alphanumeric() && !"_.-".contains(c)) {
                if let Some(Some(owner)) = self.0.get(word)
                    && !own.contains_key(word)
                {
                    borrowed.insert(word.to_owned(), *owner);
                }
            }
        }
        borrowed
    }
}

/// A section is a map by name, or a list of `{name, ...}`.
fn definitions<'a>(root: Doc<'a>, sections: &[&str]) -> Vec<(String, Doc<'a>)> {
    let named = |section: Doc<'a>| {
        section.members().chain(section.items().filter_map(|item| Some((item.text_of("name")?, item))))
    };
    let sections = sections.iter().filter_map(|key| root.find(&[key]));
    sections.flat_map(named).map(|(name, doc)| (name.to_lowercase(), doc)).collect()
}

pub(super) fn misspelt(
    schemas: &Schemas,
    payload: SchemaId,
    defined: &NamedTypes,
    within: &Location,
) -> Vec<Located<String>> {
    let mut found = Vec::new();
    for id in schemas.reach(&[payload], |schema| within.contains(&schema.at)) {
        let Schema { assertion: Assertion::Note(Note::Named(name)), at, .. } = &schemas[id] else { continue };
        if name.len() < SHORTEST_MISSPELT || is_common_type(name) {
            continue;
        }
        let known = defined.keys().take(MOST_CANDIDATES).map(String::as_str).chain(OFTEN_MISSPELT);
        if let Some(meant) = known.filter(|known| strsim::damerau_levenshtein(name, known) == 1).min() {
            found.push(at.with(format!("uses the unknown type `{}`; did you mean `{meant}`?", at.text())));
        }
    }
    found
}
