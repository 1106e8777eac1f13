//! Messages and enums by full name. Several files may define one name, so a lookup says which files it sees.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Target, TypeId};
use crate::syntax::protobuf::File;

#[derive(Default)]
pub struct Symbols<'a> {
    first: FxHashMap<&'a str, Symbol>,
    /// Few names are defined in several files, so only those pay for a list.
    further: FxHashMap<&'a str, Vec<Symbol>>,
}

#[derive(Clone, Copy)]
enum Symbol {
    Message(TypeId),
    Enum(TypeId),
}

impl<'a> Symbols<'a> {
    /// `start` is the position of the first of these files in the pool.
    pub fn declare(&mut self, start: usize, files: &[&'a File]) {
        self.first.reserve(files.iter().map(|file| file.messages.len() + file.enums.len()).sum());
        for (file, parsed) in (start..).zip(files) {
            for (index, message) in parsed.messages.iter().enumerate() {
                self.add(&message.declaration.full_name, Symbol::Message(TypeId { file, index }));
            }
            for (index, found) in parsed.enums.iter().enumerate() {
                self.add(&found.declaration.full_name, Symbol::Enum(TypeId { file, index }));
            }
        }
    }

    fn add(&mut self, name: &'a str, symbol: Symbol) {
        match self.first.entry(name) {
            Entry::Vacant(place) => {
                place.insert(symbol);
            }
            Entry::Occupied(_) => self.further.entry(name).or_default().push(symbol),
        }
    }

    /// The first definition in a file that `is_visible` accepts.
    pub fn find(&self, name: &str, is_visible: impl Fn(usize) -> bool) -> Option<Target> {
        let target = |symbol: &Symbol| match *symbol {
            Symbol::Message(id) if is_visible(id.file) => Some(Target::Message(id)),
            Symbol::Enum(id) if is_visible(id.file) => Some(Target::Enum(id)),
            _ => None,
        };
        target(self.first.get(name)?).or_else(|| self.further.get(name)?.iter().find_map(target))
    }
}
