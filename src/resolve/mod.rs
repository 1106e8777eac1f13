//! Follows a path, an `$id`, an anchor or an import. What a reference names is loaded whatever it looks like, and each
//! step from file to file is recorded.

mod address;
mod dependencies;
mod imports;
mod names;
mod reference;
mod scope;

pub use dependencies::{Dependency, FileGraph};
pub use imports::Imports;
pub use names::RECURSIVE_ANCHOR;
pub use reference::Resolved;
pub use scope::{Scoped, declared_id};

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::SourceFile;
use crate::source::{Files, NotFound, folder_of, join};
use crate::syntax::Library;
use names::{ById, ResourceNames};

/// How far the reading of some files has looked beyond them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outreach {
    #[default]
    None,
    /// For a path or an `$id`, which the resolver finds in any file.
    ByAddress,
    /// For a name, which only a file that is read can offer.
    ByName,
}

/// Resolves references within one side.
pub struct Resolver<'a> {
    pub files: &'a Files,
    pub library: &'a Library,
    /// The roots of all files that have an `$id`, once a reference needs them.
    roots: OnceCell<ById<'a>>,
    /// The resources within those files that have a URL of their own.
    embedded: OnceCell<ById<'a>>,
    /// By the identity of a document's root.
    names: RefCell<FxHashMap<usize, Rc<ResourceNames<'a>>>>,
    dependencies: RefCell<BTreeSet<Dependency>>,
    outreach: Cell<Outreach>,
    /// A file's path, and a name that it takes from a schema registry.
    in_registry: RefCell<BTreeSet<(String, String)>>,
}

impl<'a> Resolver<'a> {
    pub fn new(files: &'a Files, library: &'a Library) -> Self {
        let (roots, embedded, names, dependencies, outreach, in_registry) = Default::default();
        Self { files, library, roots, embedded, names, dependencies, outreach, in_registry }
    }

    /// The file that `user` names by a path from `folder`. YAML stands in for the JSON that a build makes from it.
    pub fn file(&self, user: &SourceFile, folder: &str, path: &str) -> Result<&'a Arc<SourceFile>, NotFound> {
        match (self.exact_file(user, folder, path), path.strip_suffix(".json")) {
            (Err(NotFound::Missing), Some(stem)) => ["yaml", "yml"]
                .into_iter()
                .find_map(|extension| self.exact_file(user, folder, &format!("{stem}.{extension}")).ok())
                .ok_or(NotFound::Missing),
            (found, _) => found,
        }
    }

    fn exact_file(&self, user: &SourceFile, folder: &str, path: &str) -> Result<&'a Arc<SourceFile>, NotFound> {
        self.reach_out(Outreach::ByAddress);
        let found = match (self.files.lookup(folder, path), &user.link_target) {
            // The text was written for the folder that it really is in.
            (Err(_), Some(real)) if folder == folder_of(&user.path) => self.files.lookup(folder_of(real), path),
            (found, _) => found,
        };
        if let Some(link) = join(folder, path).filter(|link| self.files.is_symlink(link)) {
            self.record_path(user, &link);
        }
        match &found {
            Ok(used) => self.record(user, used),
            Err(NotFound::InSubmodule(submodule)) => self.record_path(user, submodule),
            Err(_) => {}
        }
        found
    }

    /// Notes that a change to `used` can change what `user` means. Whoever looks up a name across files calls this.
    pub fn record(&self, user: &SourceFile, used: &SourceFile) {
        self.record_path(user, &used.path);
    }

    /// Whether `user` has named `used` so far.
    pub fn is_used_by(&self, used: &SourceFile, user: &SourceFile) -> bool {
        self.dependencies.borrow().contains(&Dependency { user: user.path.clone(), used: used.path.clone() })
    }

    /// Notes that `user` takes this name from a schema registry, so that the repository need not define it.
    pub fn leave_to_registry(&self, user: &SourceFile, name: &str) {
        self.in_registry.borrow_mut().insert((user.path.clone(), name.to_owned()));
    }

    pub fn is_left_to_registry(&self, user: &SourceFile, name: &str) -> bool {
        self.in_registry.borrow().contains(&(user.path.clone(), name.to_owned()))
    }

    fn record_path(&self, user: &SourceFile, used: &str) {
        if user.path != used {
            self.dependencies.borrow_mut().insert(Dependency { user: user.path.clone(), used: used.to_owned() });
        }
    }

    /// Notes that other files have a say in what is read.
    pub fn reach_out(&self, how: Outreach) {
        self.outreach.set(self.outreach.get().max(how));
    }

    pub fn outreach(&self) -> Outreach {
        self.outreach.get()
    }

    pub fn take_dependencies(&self) -> BTreeSet<Dependency> {
        self.dependencies.take()
    }
}
