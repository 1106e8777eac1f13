//! Copies a shared type for the next major, when an event breaks through a type outside its own text.
//!
//! The edited type goes back to what base had. Its copy, with the author's edit, stands beside it: a file as the next
//! version's file, a definition under a name with `V2`. Each type on the way there is copied too. A copy does not
//! depend on the event that asks for it, so events that share a type share its copy.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::edits::over;
use super::links::{self, LinkKind, TypeLink};
use super::{Attempt, Draft, Edit, Task, avro_copy, file_copy, layout, next_path};
use crate::formats::common::{Glance, split_path};
use crate::model::{Location, Version};
use crate::source::file_name;
use crate::syntax::document::Doc;

/// A file or a definition that the event reaches.
struct ReachedSchema<'a> {
    doc: Doc<'a>,
    links: Vec<TypeLink<'a>>,
    fate: Sharing,
}

#[derive(Clone, PartialEq, Eq)]
enum Sharing {
    Shared,
    /// Base lacks it, so only the new major uses it.
    New,
    Copied {
        name: String,
    },
}

/// What the event's own text needs in order to use the copies.
#[derive(Default)]
pub struct Redirections {
    pub edits: Vec<Edit>,
    /// The old and the new full name of each Avro type that was copied.
    pub avro_names: FxHashMap<String, String>,
}

struct SchemaCopier<'t, 'a> {
    task: &'t Task<'a>,
    /// By identity. The event comes first.
    parts: IndexMap<usize, ReachedSchema<'a>>,
}

pub fn copy_types<'a>(task: &Task<'a>, event: Doc<'a>, draft: &mut Draft) -> Attempt<Redirections> {
    let moving: Vec<&Location> = task.moving_changes().map(|change| &change.at).collect();
    if moving.is_empty() {
        return Ok(Redirections::default());
    }
    let mut copier = SchemaCopier { task, parts: IndexMap::new() };
    copier.explore(event);
    copier.choose(&moving)?;
    let copied = copier.parts.values().filter(|part| matches!(part.fate, Sharing::Copied { .. }) && is_avro(part.doc));
    let avro_names = copied.flat_map(|part| avro_copy::next_names(part.doc)).collect();
    // A type is drafted, and so written, before those that use it.
    for part in copier.parts.values().skip(1).rev() {
        copier.draft(part, &avro_names, draft)?;
    }
    Ok(Redirections { edits: copier.redirect(&copier.parts[0]), avro_names })
}

/// `MoneyV2` for `Money`, and `MoneyV3` for that.
pub fn next_name(name: &str) -> String {
    let (stem, version) = Version::split_suffix(name);
    format!("{stem}V{}", version.map_or(2, |version| version.major() + 1))
}

fn is_file(doc: Doc<'_>) -> bool {
    doc.identity() == doc.root().identity()
}

fn extent(doc: Doc<'_>) -> Location {
    if is_file(doc) { doc.file.whole() } else { doc.extent() }
}

fn name_of(doc: Doc<'_>) -> &str {
    if is_file(doc) { file_name(&doc.file.path) } else { doc.key().or(doc.text_of("name")).unwrap_or_default() }
}

/// The version that a file's name gives it, and the next major.
fn own_versions(doc: Doc<'_>) -> (Version, Version) {
    let now = split_path(file_name(&doc.file.path)).1.unwrap_or_else(Version::first);
    let next = now.next_major();
    (now, next)
}

impl<'a> SchemaCopier<'_, 'a> {
    fn explore(&mut self, event: Doc<'a>) {
        let mut waiting = vec![event];
        while let Some(doc) = waiting.pop() {
            if !self.parts.contains_key(&doc.identity()) {
                let mut links = links::within(doc, self.task.workspace);
                links.retain(|link| !extent(event).contains(&link.target.at()));
                waiting.extend(links.iter().map(|link| link.target));
                self.parts.insert(doc.identity(), ReachedSchema { doc, links, fate: Sharing::Shared });
            }
        }
    }

    /// The part that is copied for a target: its whole file, if that is a part too.
    fn owner(&self, target: Doc<'a>) -> usize {
        let found = self.parts.get_index_of(&target.root().identity()).or(self.parts.get_index_of(&target.identity()));
        found.unwrap_or(0)
    }

    /// Marks the parts that hold a change, and those that lead to them.
    fn choose(&mut self, moving: &[&Location]) -> Attempt {
        let mut users = vec![Vec::new(); self.parts.len()];
        for part in self.parts.values() {
            part.links.iter().for_each(|link| users[self.owner(link.target)].push(self.owner(part.doc)));
        }
        let mut waiting = Vec::new();
        for at in moving {
            let holders = self.parts.values().filter(|part| extent(part.doc).contains(at));
            let holder = holders.min_by_key(|part| extent(part.doc).span.range().len());
            match holder {
                Some(holder) => waiting.push(self.owner(holder.doc)),
                // An alias leads there, and is turned to that event's copy.
                None if self.task.workspace.moves_with_an_event(at) => {}
                None => return Err(self.task.refuse_shared(at)),
            }
        }
        while let Some(index) = waiting.pop() {
            if index != 0 && self.parts[index].fate == Sharing::Shared {
                self.parts[index].fate = self.fate_of(self.parts[index].doc)?;
                waiting.append(&mut users[index]);
            }
        }
        Ok(())
    }

    fn fate_of(&self, doc: Doc<'a>) -> Attempt<Sharing> {
        let workspace = self.task.workspace;
        if workspace.at_base(doc).is_none() {
            return Ok(Sharing::New);
        }
        let Some(parent) = workspace.parent(doc) else {
            let (now, next) = own_versions(doc);
            return Ok(Sharing::Copied { name: next_path(name_of(doc), &now, &next) });
        };
        let name = next_name(name_of(doc));
        if parent.get(&name).is_some() || parent.items().any(|item| name_of(item) == name) {
            return Err(format!("{name}, beside {}, is in the way", doc.key_at()));
        }
        Ok(Sharing::Copied { name })
    }

    /// The edits that point a part's links at the copies.
    fn redirect(&self, part: &ReachedSchema<'a>) -> Vec<Edit> {
        let mut by_scalar = IndexMap::<_, String>::new();
        for link in part.links.iter().filter(|link| link.by != LinkKind::AvroName) {
            let target = &self.parts[self.owner(link.target)];
            let Sharing::Copied { name } = &target.fate else { continue };
            let text = by_scalar.entry(link.from.at().span.range()).or_insert_with(|| link.from.at().text().to_owned());
            let old = name_of(target.doc);
            *text = match (link.by, is_file(target.doc)) {
                (LinkKind::Word(word), _) => replace_word(text, word, name),
                (_, true) => file_copy::readdressed(text, link.from.string().unwrap_or_default(), target.doc, name),
                (_, false) => {
                    text.rfind(old).map_or(text.clone(), |at| [&text[..at], name, &text[at + old.len()..]].concat())
                }
            };
        }
        by_scalar.into_iter().collect()
    }

    fn draft(&self, part: &ReachedSchema<'a>, avro_names: &FxHashMap<String, String>, draft: &mut Draft) -> Attempt {
        let (doc, workspace) = (part.doc, self.task.workspace);
        let mut edits = self.redirect(part);
        let (name, original) = match (&part.fate, workspace.at_base(doc)) {
            (Sharing::Copied { name }, Some(original)) => (name, original),
            (Sharing::New, _) => {
                if is_avro(doc) {
                    edits.extend(avro_copy::rename(doc, avro_names));
                }
                edits.into_iter().for_each(|edit| draft.edit(doc.file, edit));
                return Ok(());
            }
            _ => return Ok(()),
        };
        if !is_file(doc) {
            edits.push(layout::renamed(doc, name_of(doc), name));
            layout::restore(original, Vec::new(), doc, workspace, draft)?;
            return layout::duplicate(doc, edits, workspace, draft);
        }
        let (path, (now, next)) = (sibling(doc, name), own_versions(doc));
        let own = if is_avro(doc) {
            avro_copy::rename(doc, avro_names)
        } else {
            file_copy::SchemaCopy { from: &doc.file.path, to: &path, now: &now, next: &next, files: self.task.head }
                .edits(doc)
        };
        draft.carry(doc.file.whole());
        draft.replace(&doc.file.path, original.file.text.clone(), doc.file);
        let copy = draft.rewrite(&doc.file.whole(), over(edits, own))?;
        self.task.create(draft, &path, copy, doc.file)
    }
}

fn is_avro(doc: Doc<'_>) -> bool {
    is_file(doc) && Glance::new(doc.file).is_avro()
}

fn sibling(doc: Doc<'_>, name: &str) -> String {
    let path = &doc.file.path;
    [&path[..path.len() - file_name(path).len()], name].concat()
}

fn replace_word(text: &str, word: &str, by: &str) -> String {
    let replace = |found: &regex::Captures<'_>| if &found[0] == word { by } else { &found[0] }.to_owned();
    crate::words::regex!(r"\w+").replace_all(text, replace).into_owned()
}
