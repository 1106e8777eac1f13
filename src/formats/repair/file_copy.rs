//! What must differ in the copy of a file: its path, and a JSON Schema's `$id` and references from its folder.

use super::edits::Edit;
use crate::model::Version;
use crate::resolve::declared_id;
use crate::source::{Files, file_name, folder_of, join, shared_prefix};
use crate::syntax::document::Doc;
use crate::words::regex;

pub struct SchemaCopy<'a> {
    pub from: &'a str,
    pub to: &'a str,
    pub now: &'a Version,
    pub next: &'a Version,
    pub files: &'a Files,
}

/// The text of a reference to a file, turned to that file's copy, by path or by `$id` as it was.
pub fn readdressed(typed: &str, reference: &str, root: Doc<'_>, copy: &str) -> String {
    let (address, name) = (reference.split('#').next().unwrap_or_default(), file_name(&root.file.path));
    let next = match address.strip_suffix(name) {
        _ if address.is_empty() => return typed.to_owned(),
        Some(folder) => format!("{folder}{copy}"),
        None => {
            let now = crate::formats::common::split_path(name).1.unwrap_or_else(Version::first);
            next_path(address, &now, &now.next_major())
        }
    };
    typed.replacen(address, &next, 1)
}

impl SchemaCopy<'_> {
    pub fn edits(&self, root: Doc<'_>) -> Vec<Edit> {
        let id = declared_id(root).map(|id| (id, self.next_id(id)));
        let mut edits = Vec::new();
        for doc in root.descendants() {
            let Some((key, text)) = doc.key().zip(doc.string()) else { continue };
            let address = text.split('#').next().unwrap_or_default();
            let replacement = match (key, &id) {
                ("$ref" | "$id" | "id", Some((id, next))) if address == *id => Some(next.clone()),
                ("$ref", _) => self.moved_reference(address),
                _ => None,
            };
            edits.extend(replacement.map(|new| (doc.at().span.range(), doc.at().text().replacen(address, &new, 1))));
        }
        edits
    }

    /// Two files must not claim one `$id`.
    fn next_id(&self, id: &str) -> String {
        let renamed = id.strip_suffix(file_name(self.from)).map(|start| format!("{start}{}", file_name(self.to)));
        renamed.filter(|renamed| renamed != id).unwrap_or_else(|| next_path(id, self.now, self.next))
    }

    /// A neighbour that the new folder lacks is reached in the old one.
    fn moved_reference(&self, address: &str) -> Option<String> {
        let found = |from| join(folder_of(from), address).filter(|path| self.files.get(path).is_some());
        let (Some(target), None) = (found(self.from), found(self.to)) else { return None };
        let common = shared_prefix(folder_of(self.to), &target);
        let upwards = "../".repeat(self.to.matches('/').count() - common);
        Some(upwards + target.splitn(common + 1, '/').last()?)
    }
}

/// The path with the version in it raised, or else with `.vN` before its extension.
pub fn next_path(path: &str, now: &Version, next: &Version) -> String {
    let extension = regex!(r"(?i)([._-]schema)?(\.[a-z]{2,})?$").find(path).map_or(path.len(), |found| found.start());
    let (stem, extension) = path.split_at(extension);
    let mut parts: Vec<String> = stem.split('/').map(str::to_owned).collect();
    let Some(part) = parts.iter_mut().rev().find(|part| now.replace_in(part, next) != **part) else {
        let number = if next.is_initial() { next.digits().to_owned() } else { next.major().to_string() };
        return format!("{stem}.v{number}{extension}");
    };
    *part = now.replace_in(part, next);
    parts.join("/") + extension
}
