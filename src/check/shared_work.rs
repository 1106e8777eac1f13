//! What the checks of several commits have in common, if one configuration reads them all.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::code::Sources;
use crate::config::Flags;
use crate::error::Result;
use crate::events::Inventory;
use crate::history::Revisions;
use crate::index::{Facts, Formats, LastRead};
use crate::model::{PerFile, Severity, SourceFile};
use crate::peers::Peers;
use crate::rules::UNCHECKED_FILE;
use crate::schema::TypeGraph;
use crate::settings::Settings;
use crate::source::{Files, Interest, Tree};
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
    reads: Mutex<Reads>,
}

#[derive(Default)]
struct Reads {
    base: Option<LastRead>,
    head: Option<LastRead>,
}

impl SharedWork {
    pub fn for_one_check(peers: Peers) -> Self {
        Self { peers: Arc::new(peers), ..Self::default() }
    }

    /// Each check's base must be the head of the one before.
    pub fn for_many_checks(peers: &Arc<Peers>) -> Self {
        Self { peers: Arc::clone(peers), answers: Some(Arc::default()), ..Self::default() }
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

    /// Whether the last read shows that the change alters no contract outside source code.
    pub fn is_inert(&self, sides: [&Tree; 2], settings: &Settings) -> Result<bool> {
        // A file that holds no contract can still lose a name.
        if settings.head.policy(None, Flags::default()).severity(UNCHECKED_FILE.id, None) == Some(Severity::Error) {
            return Ok(false);
        }
        // No lock is held over the work, since this thread may take up other work while it waits.
        let (Some(facts), Some(last)) = (self.facts(), self.reads().and_then(|mut reads| reads.base.take())) else {
            return Ok(false);
        };
        let consumed = Vec::from_iter(self.peers.consumed_names().cloned());
        let is_inert = last.holds_for(sides, &Formats::new(settings.head.reading()).heeding(&consumed), facts);
        self.set_base(Some(last));
        is_inert
    }

    /// All that the formats find at base, if the check before has read that.
    pub fn take_base(&self) -> Option<Inventory> {
        self.reads()?.base.as_mut()?.take_whole()
    }

    pub fn note_head(&self, head: &Inventory, files: &Files, is_whole: bool) {
        if let Some(mut reads) = self.reads() {
            reads.head = Some(LastRead::of(head, files, is_whole));
        }
    }

    /// The check is over, and its head, whose types these are, is the next one's base.
    pub fn pass_head_on(&self, types: TypeGraph) {
        let head = self.reads().and_then(|mut reads| reads.head.take());
        self.set_base(head.map(|head| head.with_types(types)));
    }

    /// For a commit that was neither read nor found inert.
    pub fn forget_base(&self) {
        self.set_base(None);
    }

    fn set_base(&self, base: Option<LastRead>) {
        if let Some(mut reads) = self.reads() {
            reads.base = base;
        }
    }

    fn reads(&self) -> Option<MutexGuard<'_, Reads>> {
        Some(self.answers.as_ref()?.reads.lock().unwrap_or_else(PoisonError::into_inner))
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
