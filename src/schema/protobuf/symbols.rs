//! Messages and enums by full name. Several files may define one name, so a lookup says which files it sees.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Target, TypeId};
use crate::syntax::protobuf::File;

#[derive(Default)]
pub struct Symbols<'a> {
    first: FxHashMap<&'a str, Target>,
    /// Few names are defined in several files, so only those pay for a list.
    further: FxHashMap<&'a str, Vec<Target>>,
}

impl<'a> Symbols<'a> {
    /// `start` is the position of the first of these files in the pool.
    pub fn declare(&mut self, start: usize, files: &[&'a File]) {
        self.first.reserve(files.iter().map(|file| file.messages.len() + file.enums.len()).sum());
        for (file, parsed) in (start..).zip(files) {
            for (index, message) in parsed.messages.iter().enumerate() {
                self.add(&message.declaration.full_name, Target::Message(TypeId { file, index }));
            }
            for (index, found) in parsed.enums.iter().enumerate() {
                self.add(&found.declaration.full_name, Target::Enum(TypeId { file, index }));
            }
        }
    }

    fn add(&mut self, name: &'a str, symbol: Target) {
        match self.first.entry(name) {
            Entry::Vacant(place) => {
                place.insert(symbol);
            }
            Entry::Occupied(_) => self.further.entry(name).or_default().push(symbol),
        }
    }

    /// The first definition in a file that `is_visible` accepts.
    pub fn find(&self, name: &str, is_visible: impl Fn(usize) -> bool) -> Option<Target> {
        let is_in_sight =
            |target: &&Target| matches!(target, Target::Message(id) | Target::Enum(id) if is_visible(id.file));
        let first = Some(self.first.get(name)?).filter(is_in_sight);
        first.or_else(|| self.further.get(name)?.iter().find(is_in_sight)).cloned()
    }
}
