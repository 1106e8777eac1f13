//! One side while it is read: what a format may use, and where it leaves what it finds.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::shorthand::FIELD_MAPS;
use super::signs;
use crate::config::Selection;
use crate::contract::{Authority, Contract, NonEvent, Receipt, Sign, Weight};
use crate::model::{Gap, Location, Problem, SourceFile};
use crate::resolve::{Dependency, FileGraph, Outreach, Resolver};

use crate::schema::{BrokenType, Compilers, TypeGraph};
use crate::syntax::document::Doc;

/// A format keeps its own state to itself. It can add to what is found here, and cannot see what others found.
pub struct Reading<'a> {
    pub resolver: Rc<Resolver<'a>>,
    pub types: Compilers<'a>,
    pub depth: ReadingDepth,
    pub selection: &'a Selection,
    /// By path, the identities of the documents that have a format.
    claimed: FxHashMap<&'a str, FxHashSet<usize>>,
    found: Candidates,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReadingDepth {
    Whole,
    /// Only which events there are, and which files they need. A format may leave out fields that are written in place,
    /// so a flaw in those must never make it drop their contract.
    Names,
}

/// What the formats found on one side, before it is decided which schemas are events.
#[derive(Default)]
pub struct Candidates {
    /// Events that a document describes, such as a catalog's entries.
    pub described: Vec<Arc<Contract>>,
    /// Schemas that are events unless some other event turns out to use them.
    pub standalone: Vec<Arc<Contract>>,
    /// Schemas that are no events here, but may be on the other side.
    pub helpers: Vec<NonEvent>,
    pub gaps: Vec<Gap>,
    /// The paths of the schemas whose language is used for much besides events.
    pub general_schemas: FxHashSet<String>,
    pub receipts: Vec<Receipt>,
    /// By path: why a file was taken for a contract, or was not.
    pub reasons: BTreeMap<String, String>,
    pub broken: Vec<BrokenType>,
    pub types: TypeGraph,
    pub dependencies: BTreeSet<Dependency>,
    pub outreach: Outreach,
}

impl<'a> Reading<'a> {
    pub fn new(resolver: Resolver<'a>, selection: &'a Selection, depth: ReadingDepth) -> Self {
        let resolver = Rc::new(resolver);
        let types = Compilers::new(&resolver, FIELD_MAPS);
        Self { resolver, types, depth, selection, claimed: FxHashMap::default(), found: Candidates::default() }
    }

    /// False for a file that the configuration leaves out.
    pub fn holds_events(&self, file: &SourceFile) -> bool {
        self.selection.holds_events(&file.path)
    }

    /// A flaw in such a file stops a check only if the file is taken for an event.
    pub fn note_general_schema(&mut self, file: &SourceFile) {
        self.found.general_schemas.insert(file.path.clone());
    }

    /// The documents in these files that `is_own` accepts and no earlier format took. A syntax error is reported.
    pub fn claim(&mut self, files: &[&Arc<SourceFile>], is_own: impl Fn(Doc<'a>) -> bool) -> Vec<Doc<'a>> {
        let mut own = Vec::new();
        for file in files {
            match self.resolver.library.documents(file) {
                Ok(roots) => own.extend(roots.into_iter().filter(|root| {
                    is_own(*root) && self.claimed.entry(&root.file.path).or_default().insert(root.identity())
                })),
                Err(problem) => self.report(file, problem),
            }
        }
        own
    }

    /// Whether an earlier format took a document of the file.
    pub fn is_claimed(&self, file: &SourceFile) -> bool {
        self.claimed.contains_key(file.path.as_str())
    }

    /// Like `claim`, without the files that the configuration leaves out.
    pub fn claim_events(&mut self, files: &[&Arc<SourceFile>], is_own: impl Fn(Doc<'a>) -> bool) -> Vec<Doc<'a>> {
        let selected: Vec<_> = files.iter().copied().filter(|file| self.holds_events(file)).collect();
        self.claim(&selected, is_own)
    }

    /// Notes that a contract in `file` could not be read. Files that hold no events are nobody's problem.
    pub fn report(&mut self, file: &Arc<SourceFile>, problem: Problem) {
        if self.holds_events(file) {
            self.found.gaps.push(Gap::flaw(file, problem));
        }
    }

    /// Keeps an event that a document describes, or why it could not be read.
    pub fn describe(&mut self, file: &Arc<SourceFile>, contract: Result<Contract, Problem>) {
        match contract {
            Ok(mut contract) => {
                if contract.authority == Authority::Schema {
                    contract.signs.push(Sign::new(Weight::Proof, "it is written in a format for events"));
                }
                self.found.described.push(Arc::new(contract));
            }
            Err(problem) => self.report(file, problem),
        }
    }

    /// Keeps a schema that is an event unless another event uses it, or why it could not be read.
    pub fn propose(&mut self, file: &Arc<SourceFile>, contract: Result<Contract, Problem>) {
        match contract {
            Ok(mut contract) => {
                contract.signs.splice(0..0, signs::of_schema(&contract));
                self.found.standalone.push(Arc::new(contract));
            }
            Err(problem) => self.report(file, problem),
        }
    }

    /// Notes text that seems to describe events and is not compared. It never stops a check.
    pub fn leave_unchecked(&mut self, extent: Location, why: impl Display, help: impl Display) {
        if self.holds_events(&extent.file) {
            self.found.gaps.push(Gap::unchecked(extent, why, help));
        }
    }

    /// Says why a file was taken for a contract, or was not, for `list --files`.
    pub fn explain(&mut self, file: &SourceFile, reason: impl ToString) {
        self.found.reasons.insert(file.path.clone(), reason.to_string());
    }

    /// Keeps a contract that counts only if it is an event on the other side.
    pub fn keep_helper(&mut self, contract: impl Into<NonEvent>) {
        self.found.helpers.push(contract.into());
    }

    pub fn note_receipt(&mut self, receipt: Receipt) {
        if self.holds_events(&receipt.at.file) {
            self.found.receipts.push(receipt);
        }
    }

    pub fn mark_broken(&mut self, broken: BrokenType) {
        self.found.broken.push(broken);
    }

    pub fn finish(mut self) -> Candidates {
        for problem in std::mem::take(&mut self.types.protobuf.problems) {
            self.report(&Arc::clone(&problem.at.file), problem);
        }
        let (types, broken) = self.types.finish();
        let mut found = Candidates {
            types,
            dependencies: self.resolver.take_dependencies(),
            outreach: self.resolver.outreach(),
            ..self.found
        };
        found.gaps.extend(repeated_keys(&found, &self.resolver));
        found.broken.extend(broken);
        found.described.sort_by(|a, b| a.path().cmp(b.path()));
        found.standalone.sort_by(|a, b| a.path().cmp(b.path()));
        found.gaps.sort_by(|a, b| (a.is_flaw(), &a.owner.path).cmp(&(b.is_flaw(), &b.owner.path)));
        // Each format that recognises a file reports its syntax error.
        found.gaps.dedup_by(|a, b| a.owner.path == b.owner.path && a.at.key() == b.at.key() && a.why == b.why);
        found
    }
}

/// In the files of formal contracts, and in what those use. An informal file never stops a check.
fn repeated_keys(found: &Candidates, resolver: &Resolver<'_>) -> Vec<Gap> {
    let formal = found.described.iter().chain(&found.standalone).filter(|contract| !contract.is_informal());
    let paths = FileGraph::to_used(&found.dependencies).reach(formal.map(|contract| contract.path()));
    let files = paths.into_iter().filter_map(|path| resolver.files.get(path));
    let roots = files.flat_map(|file| resolver.library.parsed_documents(file));
    roots.flat_map(Doc::repeated_keys).map(|problem| Gap::flaw(&Arc::clone(&problem.at.file), problem)).collect()
}
