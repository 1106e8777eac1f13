//! What the checks of several commits have in common, if one configuration reads them all.

use std::sync::Arc;

use crate::code::Sources;
use crate::history::Revisions;
use crate::index::Facts;
use crate::model::{PerFile, SourceFile};
use crate::peers::Peers;
use crate::source::{Interest, Tree};
use crate::syntax::Library;

#[derive(Clone, Default)]
pub struct SharedWork {
    pub peers: Arc<Peers>,
    pub library: Arc<Library>,
    pub sources: Arc<Sources>,
    pub revisions: Arc<Revisions>,
    /// `None` for a single check, which would only pay for keeping them.
    answers: Option<Arc<Answers>>,
}

#[derive(Default)]
struct Answers {
    is_of_interest: PerFile<bool>,
    facts: PerFile<Facts>,
}

impl SharedWork {
    pub fn for_one_check(peers: Peers) -> Self {
        Self { peers: Arc::new(peers), ..Self::default() }
    }

    pub fn for_many_checks(peers: Peers) -> Self {
        Self { answers: Some(Arc::default()), ..Self::for_one_check(peers) }
    }

    pub fn facts(&self) -> Option<&PerFile<Facts>> {
        self.answers.as_ref().map(|answers| &answers.facts)
    }

    /// The same interest, which looks at each file once.
    pub fn remembering<'a>(&'a self, skim: &'a impl Interest) -> impl Interest {
        Remembering { skim, known: self.answers.as_ref().map(|answers| &answers.is_of_interest) }
    }

    /// A symlink can bring an unchanged file under `include`, and so alter its facts.
    pub fn prepare_for(&self, base: &Tree, head: &Tree) {
        if base.changed_paths(head).iter().any(|path| base.redirects(path) || head.redirects(path)) {
            self.facts().inspect(|facts| facts.clear());
        }
    }

    /// Frees what the commits after this one cannot use.
    pub fn keep_only(&mut self, tree: &Tree) {
        if let Some(library) = Arc::get_mut(&mut self.library) {
            library.retain(|file| tree.shares(file));
        }
    }
}

struct Remembering<'a, I> {
    skim: &'a I,
    known: Option<&'a PerFile<bool>>,
}

impl<I: Interest> Interest for Remembering<'_, I> {
    fn in_path(&self, path: &str) -> bool {
        self.skim.in_path(path)
    }

    fn in_file(&self, file: &SourceFile) -> bool {
        self.skim.in_file(file)
    }

    fn in_shared_file(&self, file: &Arc<SourceFile>) -> bool {
        let skim = || self.in_file(file);
        self.known.map_or_else(skim, |known| known.get_or(file, skim))
    }
}
