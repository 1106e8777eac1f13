//! Edits to text, gathered before any is applied.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Attempt;
use super::edits::{Edit, apply, removals};
use crate::model::{Location, SourceFile};

/// A file as it will be.
pub struct WrittenFile {
    pub path: String,
    pub text: String,
    /// If it is new, it gets the encoding, line ends, mode and owner of this file.
    pub like: Arc<SourceFile>,
}

impl WrittenFile {
    pub fn as_source(&self) -> Arc<SourceFile> {
        Arc::new(SourceFile::decode(&self.path, "".into(), self.text.as_bytes()))
    }
}

#[derive(Default)]
pub struct Draft {
    edited: BTreeMap<String, (Arc<SourceFile>, Vec<Edit>)>,
    replaced: Vec<WrittenFile>,
    carried: Vec<Location>,
    rewrites: Vec<(Location, String)>,
    /// By path and start. Several repairs may each add to one copy.
    copies: BTreeMap<(String, usize), SharedCopy>,
}

/// A copy of a part of a file, to stand right behind it.
pub struct SharedCopy {
    pub original: Location,
    pub separator: String,
    pub edits: Vec<Edit>,
    /// Lists or maps in it, by their children's extents, with the children that some repair asks for. Only those stay.
    kept: IndexMap<Vec<Range<usize>>, Vec<usize>>,
}

pub struct FinishedDraft {
    /// Whole files stand in the order in which they were drafted.
    pub files: Vec<WrittenFile>,
    /// The places in head's files whose text may move to another file.
    pub carried: Vec<Location>,
    /// Each place that is edited, where it stands or in the copy that carries it, with its new text.
    pub rewrites: Vec<(Location, String)>,
}

impl Draft {
    pub fn edit(&mut self, file: &Arc<SourceFile>, edit: Edit) {
        self.edited.entry(file.path.clone()).or_insert_with(|| (Arc::clone(file), Vec::new())).1.push(edit);
    }

    pub fn replace(&mut self, path: &str, text: String, like: &Arc<SourceFile>) {
        self.replaced.push(WrittenFile { path: path.to_owned(), text, like: Arc::clone(like) });
    }

    /// The text that carries a part of head into a new version, with these edits.
    pub fn rewrite(&mut self, part: &Location, edits: Vec<Edit>) -> Attempt<String> {
        self.rewrites.extend(edits.iter().map(|(range, text)| (part.file.at(range.clone()), text.clone())));
        apply(&part.file, part.span.range(), edits)
    }

    /// Says that the author's text here is meant to move. Anywhere else, it must stay in its file.
    pub fn carry(&mut self, place: Location) {
        self.carried.push(place);
    }

    pub fn shared_copy(&mut self, original: Location, separator: String) -> &mut SharedCopy {
        let key = (original.file.path.clone(), original.span.start());
        self.copies.entry(key).or_insert(SharedCopy { original, separator, edits: Vec::new(), kept: IndexMap::new() })
    }

    pub fn finish(mut self) -> Attempt<FinishedDraft> {
        for copy in std::mem::take(&mut self.copies).into_values() {
            let (file, end) = (Arc::clone(&copy.original.file), copy.original.span.end());
            self.rewrites.extend(copy.edits.iter().map(|(range, text)| (file.at(range.clone()), text.clone())));
            self.edit(&file, (end..end, copy.into_text()?));
        }
        let carried: FxHashSet<_> = self.carried.iter().map(Location::key).collect();
        for (path, (file, edits)) in self.edited {
            // What replaces a carried part is base's text, and the author's is in the copy.
            let placed = edits.iter().map(|(range, text)| (file.at(range.clone()), text.clone()));
            self.rewrites.extend(placed.filter(|(place, _)| !carried.contains(&place.key())));
            self.replaced.push(WrittenFile { path, text: apply(&file, 0..file.text.len(), edits)?, like: file });
        }
        let mut files = IndexMap::<String, WrittenFile>::new();
        for file in self.replaced {
            if files.get(&file.path).is_some_and(|other| other.text != file.text) {
                return Err(format!("two repairs need different edits to {}", file.path));
            }
            files.entry(file.path.clone()).or_insert(file);
        }
        Ok(FinishedDraft { files: files.into_values().collect(), carried: self.carried, rewrites: self.rewrites })
    }
}

impl SharedCopy {
    /// Keeps this child of these, and drops those that no repair asks for.
    pub fn keep(&mut self, children: Vec<Range<usize>>, wanted: usize) {
        self.kept.entry(children).or_default().push(wanted);
    }

    fn into_text(mut self) -> Attempt<String> {
        for (children, wanted) in &self.kept {
            self.edits.extend(removals(children, |index| !wanted.contains(&index)));
        }
        Ok(self.separator + &apply(&self.original.file, self.original.span.range(), self.edits)?)
    }
}
