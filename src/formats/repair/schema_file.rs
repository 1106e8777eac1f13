//! JSON Schema and Avro, where a version is a file.

use super::file_copy::next_path;
use super::{Attempt, Draft, Edit, Task, avro_copy, file_copy, keys, over, shared};
use crate::contract::Repair;
use crate::formats::common::split_path;
use crate::schema::TypeRef;
use crate::syntax::document::Doc;

impl Task<'_> {
    /// `sunset_keys` are the spellings of that key, the one to write first.
    pub fn schema_file(&self, draft: &mut Draft, sunset_keys: &[&str]) -> Attempt {
        let Repair { old, new, version, keep_old } = self.repair;
        let in_path =
            split_path(new.path()).1.is_some_and(|found| found == new.version && found.scheme == new.version.scheme);
        if !keep_old && !in_path {
            return self.renumber(draft);
        }
        let root = self.workspace.node(&new.extent)?;
        if self.workspace.parent(root).is_some()
            || self.workspace.head.library.documents(root.file).is_ok_and(|all| all.len() > 1)
        {
            return Err(format!("{} holds other schemas too; give {} a file of its own", new.path(), new.name));
        }
        let mut old_edits = Vec::new();
        if *keep_old {
            let deprecation = self.deprecation((&["deprecated", "x-deprecated"], "true"), sunset_keys);
            old_edits = keys::set(self.workspace.node(&old.extent)?, &deprecation);
        }
        let redirections = shared::copy_types(self, root, draft)?;
        let to = next_path(new.path(), &new.version, version);
        let is_renumbered = new.version != *version;
        let own = match new.schemas.payload {
            Some(TypeRef::Avro(_)) => {
                let mut names = redirections.avro_names;
                if is_renumbered && *keep_old {
                    names.extend(avro_copy::names_in(root, &new.version, version));
                }
                avro_copy::rename(root, &names)
            }
            _ if is_renumbered => {
                file_copy::SchemaCopy { from: new.path(), to: &to, now: &new.version, next: version, files: self.head }
                    .edits(root)
            }
            _ => Vec::new(),
        };
        let mut new_edits = over(over(self.rooted_at(redirections.edits, &own, root), own), self.new_marks());
        new_edits.extend(self.reset_consumers(root, "x-consumers"));
        self.beside(draft, old_edits, new_edits)
    }

    /// A reference to a copied type, from a schema that itself moves to another folder, needs both edits.
    fn rooted_at(&self, mut redirections: Vec<Edit>, moves: &[Edit], root: Doc<'_>) -> Vec<Edit> {
        let folder = |text: &str| text.split('#').next().and_then(|address| address.rfind('/')).map(|end| end + 1);
        for (range, text) in &mut redirections {
            if let Some((_, moved)) = moves.iter().find(|(other, _)| other == range)
                && let Some(end) = folder(moved)
            {
                let quote = usize::from(root.file.text[range.clone()].starts_with(['"', '\'']));
                *text = [&moved[..end], &text[folder(text).unwrap_or(quote)..]].concat();
            }
        }
        redirections
    }
}
