//! Finding each import's file and each field's type.

use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::validation::PREDEFINED;
use super::{Pool, Target, TypeId, Usage};
use crate::model::{Problem, SourceFile};
use crate::resolve::{Imports, Outreach, Resolver};
use crate::syntax::file_type;
use crate::syntax::protobuf::{Field, File, Import, OwnType, TypeName};

/// Links the protobuf files of one side.
pub struct ProtobufCompiler<'a> {
    pub pool: Pool,
    /// Files that cannot be parsed.
    pub problems: Vec<Problem>,
    /// Each use of a name that nothing defines, with its message.
    pub broken: Vec<(TypeId, Problem)>,
    pub unreadable_imports: Vec<UnreadableImport>,
    pub usage: Usage,
    resolver: Rc<Resolver<'a>>,
    importable: Imports<'a>,
    /// How many of those files were parsed. The others follow, in the order of their problems.
    parsed: usize,
    linker: Linker<'a>,
}

/// A file has types that it may take from an import which cannot be parsed.
pub struct UnreadableImport {
    pub user: Arc<SourceFile>,
    pub problem: Problem,
}

#[derive(Default)]
struct Linker<'a> {
    files: Vec<&'a File>,
    /// By file: where each import leads.
    imports: Vec<Vec<ImportTarget>>,
    symbols: Symbols<'a>,
}

/// Where an import leads.
#[derive(Clone, Copy)]
enum ImportTarget {
    File(usize),
    /// The index of its problem.
    Unreadable(usize),
    Nothing,
}

/// The files whose types one file may use.
struct VisibleFiles {
    files: FxHashSet<usize>,
    /// Whether every import was found, so that an unknown name is a mistake.
    complete: bool,
    unreadable: Vec<usize>,
}

impl<'a> ProtobufCompiler<'a> {
    /// Links every file, since each is a possible import, also those that hold no events.
    pub fn new(resolver: Rc<Resolver<'a>>) -> Self {
        let (mut files, mut problems, mut unreadable) = (Vec::new(), Vec::new(), Vec::new());
        for file in resolver.files.iter().filter(|file| file_type::is_protobuf(&file.path)) {
            match resolver.library.protobuf(file) {
                Ok(parsed) => files.push(parsed),
                Err(problem) => {
                    problems.push(problem);
                    unreadable.push(file.path.as_str());
                }
            }
        }
        let importable =
            Imports::new(&resolver, files.iter().map(|file| file.source.path.as_str()).chain(unreadable).collect());
        let (pool, broken, unreadable_imports, usage, linker) = Default::default();
        let parsed = files.len();
        let mut compiler =
            Self { pool, problems, broken, unreadable_imports, usage, resolver, importable, parsed, linker };
        compiler.link(&files);
        compiler
    }

    /// The position of a file in the pool. Text from inside another document is linked now.
    pub fn file(&mut self, source: &Arc<SourceFile>) -> Result<usize, Problem> {
        let parsed = self.resolver.library.protobuf(source)?;
        if let Some(position) = self.importable.position(&source.path) {
            return Ok(position);
        }
        self.resolver.reach_out(Outreach::ByAddress);
        self.link(&[parsed]);
        Ok(self.pool.files.len() - 1)
    }

    fn link(&mut self, files: &[&'a Arc<File>]) {
        let (importable, parsed) = (&self.importable, self.parsed);
        let find = |file: &File, import: &Import| match importable.find(&file.source.path, &import.path) {
            Some(position) if position < parsed => ImportTarget::File(position),
            Some(position) => ImportTarget::Unreadable(position - parsed),
            None => ImportTarget::Nothing,
        };
        let find_imports = |file: &&Arc<File>| file.imports.iter().map(|import| find(file, import)).collect();
        self.linker.imports.par_extend(files.par_iter().map(find_imports));
        let added = self.pool.files.len()..self.pool.files.len() + files.len();
        self.pool.files.extend(files.iter().copied().cloned());
        self.linker.files.extend(files.iter().map(|file| &***file));
        self.linker.symbols.declare(added.start, &self.linker.files[added.clone()]);
        let linker = &self.linker;
        let link_file = |index| {
            let view = linker.view(index);
            (linker.link_fields(index, &view), view)
        };
        let linked: Vec<_> = added.clone().into_par_iter().map(link_file).collect();
        for (index, ((targets, broken), view)) in added.zip(linked) {
            self.pool.targets.push(targets);
            self.broken.extend(broken);
            self.link_imports(index, &view);
            self.link_declarations(index, &view);
        }
        self.usage.spread(&self.pool);
    }

    fn link_imports(&mut self, index: usize, view: &VisibleFiles) {
        let user = &self.linker.files[index].source;
        for found in &self.linker.imports[index] {
            match found {
                ImportTarget::File(imported) => self.resolver.record(user, &self.linker.files[*imported].source),
                ImportTarget::Unreadable(problem) => self.resolver.record(user, &self.problems[*problem].at.file),
                ImportTarget::Nothing => {}
            }
        }
        let mut targets = self.pool.targets[index].iter().flatten();
        if !view.unreadable.is_empty() && targets.any(|target| matches!(target, Target::Unresolved(_))) {
            let problems = view.unreadable.iter().map(|problem| self.problems[*problem].clone());
            self.unreadable_imports
                .extend(problems.map(|problem| UnreadableImport { user: Arc::clone(user), problem }));
        }
    }

    /// What a file says about other messages than its own: rpcs and extensions.
    fn link_declarations(&mut self, index: usize, view: &VisibleFiles) {
        let (linker, file) = (&self.linker, self.linker.files[index]);
        for used in &file.rpc_types {
            let target = linker.find(&used.name, &file.package, view);
            if used.name.ends_with("Request") || used.name.ends_with("Response") {
                self.usage.envelopes.extend(target.message());
            }
            if used.streams { &mut self.usage.in_streams } else { &mut self.usage.in_unary_rpcs }.add(&target);
        }
        for (position, extension) in file.extensions.iter().enumerate() {
            let (id, field) = (TypeId { file: index, index: position }, &extension.field);
            if field.options.iter().any(|option| option.name.starts_with(PREDEFINED)) {
                self.pool.predefined.entry(field.name.clone()).or_default().push(id);
            }
            let target = linker.target(field, &extension.scope, view);
            match linker.find(&extension.extendee, &extension.scope, view) {
                Target::Message(extended) => {
                    self.broken.extend(undefined(file, field, &target).map(|problem| (extended, problem)));
                    self.pool.extensions.entry(extended).or_default().push((id, target));
                    self.resolver.record(&linker.files[extended.file].source, &file.source);
                }
                Target::WellKnown(_) => self.usage.in_options.add(&target),
                _ => {}
            }
        }
    }
}

fn undefined(file: &File, field: &Field, target: &Target) -> Option<Problem> {
    let Target::Undefined(name) = target else { return None };
    let cause = format!("the type `{name}` is defined neither in this file nor in its imports");
    Some(file.source.at(field.type_span).problem(cause))
}

impl Linker<'_> {
    fn view(&self, own: usize) -> VisibleFiles {
        let mut view = VisibleFiles { files: FxHashSet::from_iter([own]), complete: true, unreadable: Vec::new() };
        let mut waiting = vec![own];
        while let Some(file) = waiting.pop() {
            let imports = self.files[file].imports.iter().zip(&self.imports[file]);
            for (import, found) in imports.filter(|(import, _)| file == own || import.public) {
                match *found {
                    ImportTarget::File(found) => {
                        // A file that matches only the end of the import is a guess.
                        view.complete &=
                            self.files[found].source.path.len() >= import.path.len() || import.path.contains("..");
                        if view.files.insert(found) {
                            waiting.push(found);
                        }
                    }
                    _ if import.path.starts_with("google/protobuf/") => {}
                    ImportTarget::Unreadable(problem) => {
                        view.complete = false;
                        view.unreadable.push(problem);
                    }
                    ImportTarget::Nothing => view.complete = false,
                }
            }
        }
        view
    }

    fn link_fields(&self, own: usize, view: &VisibleFiles) -> (Vec<Vec<Target>>, Vec<(TypeId, Problem)>) {
        let (file, mut broken) = (self.files[own], Vec::new());
        let mut link = |field: &Field, index: usize| {
            let target = match field.own_type {
                Some(OwnType::Message(index)) => Target::Message(TypeId { file: own, index }),
                Some(OwnType::Enum(index)) => Target::Enum(TypeId { file: own, index }),
                None => self.target(field, &file.messages[index].declaration.full_name, view),
            };
            broken.extend(undefined(file, field, &target).map(|problem| (TypeId { file: own, index }, problem)));
            target
        };
        let messages = file.messages.iter().enumerate();
        let targets = messages.map(|(index, message)| message.fields.iter().map(|field| link(field, index)).collect());
        (targets.collect(), broken)
    }

    fn target(&self, field: &Field, scope: &str, view: &VisibleFiles) -> Target {
        match &field.type_name {
            TypeName::Scalar(scalar) => Target::Scalar(*scalar),
            TypeName::Named(name) => self.find(name, scope, view),
        }
    }

    /// Looks from the innermost scope outwards.
    fn find(&self, written: &str, scope: &str, view: &VisibleFiles) -> Target {
        let (name, scope) = written.strip_prefix('.').map_or((written, scope), |name| (name, ""));
        if let Some(known) = name.strip_prefix("google.protobuf.") {
            return Target::WellKnown(known.to_owned());
        }
        let mut full = String::with_capacity(scope.len() + name.len() + 1);
        full.push_str(scope);
        for end in [scope.len()].into_iter().chain(memchr::memrchr_iter(b'.', scope.as_bytes())).chain([0]) {
            full.truncate(end);
            if end > 0 {
                full.push('.');
            }
            full.push_str(name);
            if let Some(target) = self.symbols.find(&full, |file| view.files.contains(&file)) {
                return target;
            }
            if name.starts_with("protobuf.")
                && let Some(known) = full.strip_prefix("google.protobuf.")
            {
                return Target::WellKnown(known.to_owned());
            }
        }
        if view.complete { Target::Undefined(name.to_owned()) } else { Target::Unresolved(name.to_owned()) }
    }
}

/// Messages and enums by full name. Several files may define one name, so a lookup says which files it sees.
#[derive(Default)]
struct Symbols<'a> {
    first: FxHashMap<&'a str, Target>,
    /// Few names are defined in several files, so only those pay for a list.
    further: FxHashMap<&'a str, Vec<Target>>,
}

impl<'a> Symbols<'a> {
    /// `start` is the position of the first of these files in the pool.
    fn declare(&mut self, start: usize, files: &[&'a File]) {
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
    fn find(&self, name: &str, is_visible: impl Fn(usize) -> bool) -> Option<Target> {
        let is_in_sight =
            |target: &&Target| matches!(target, Target::Message(id) | Target::Enum(id) if is_visible(id.file));
        let first = Some(self.first.get(name)?).filter(is_in_sight);
        first.or_else(|| self.further.get(name)?.iter().find(is_in_sight)).cloned()
    }
}
