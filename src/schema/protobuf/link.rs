//! Finding each import's file and each field's type.

use std::rc::Rc;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Pool, Target, TypeId};
use crate::model::{Problem, SourceFile};
use crate::resolve::{Imports, Resolver};
use crate::syntax::file_type;
use crate::syntax::protobuf::{Field, File, TypeName};

/// Links the protobuf files of one side.
pub struct Compiler<'a> {
    pub pool: Pool,
    /// Files that cannot be parsed, and names that nothing defines.
    pub problems: Vec<Problem>,
    /// The `...Request` and `...Response` messages of rpcs.
    pub rpc_envelopes: FxHashSet<TypeId>,
    resolver: Rc<Resolver<'a>>,
    importable: Imports<'a>,
    linker: Linker<'a>,
}

#[derive(Default)]
struct Linker<'a> {
    files: Vec<&'a File>,
    /// By file: where each import leads.
    imports: Vec<Vec<Option<usize>>>,
    symbols: FxHashMap<&'a str, Vec<(usize, Target)>>,
}

/// The files whose types one file may use.
struct Visible {
    files: FxHashSet<usize>,
    /// Whether every import was found, so that an unknown name is a mistake.
    complete: bool,
}

impl<'a> Compiler<'a> {
    /// Links every file, since each is a possible import, also those that hold no events.
    pub fn new(resolver: Rc<Resolver<'a>>) -> Self {
        let (mut files, mut problems) = (Vec::new(), Vec::new());
        for file in resolver.files.iter().filter(|file| file_type::is_protobuf(&file.path)) {
            match resolver.library.protobuf(file) {
                Ok(parsed) => files.push(parsed),
                Err(problem) => problems.push(problem),
            }
        }
        let importable = Imports::new(&resolver, files.iter().map(|file| file.source.path.as_str()).collect());
        let (pool, rpc_envelopes, linker) = Default::default();
        let mut compiler = Self { pool, problems, rpc_envelopes, resolver, importable, linker };
        compiler.link(&files);
        compiler
    }

    /// The position of a file in the pool. Text from inside another document is linked now.
    pub fn file(&mut self, source: &Arc<SourceFile>) -> Result<usize, Problem> {
        let parsed = self.resolver.library.protobuf(source)?;
        if let Some(position) = self.importable.position(&source.path) {
            return Ok(position);
        }
        self.link(&[parsed]);
        Ok(self.pool.files.len() - 1)
    }

    fn link(&mut self, files: &[&'a Arc<File>]) {
        let importable = &self.importable;
        let find_imports = |file: &&Arc<File>| {
            file.imports.iter().map(|import| importable.find(&file.source.path, &import.path)).collect()
        };
        self.linker.imports.par_extend(files.par_iter().map(find_imports));
        let added = self.pool.files.len()..self.pool.files.len() + files.len();
        for file in files {
            self.linker.declare(file);
            self.pool.files.push(Arc::clone(file));
        }
        let linker = &self.linker;
        let link_file = |index| {
            let view = linker.view(index);
            (linker.link_fields(index, &view), view)
        };
        let linked: Vec<_> = added.clone().into_par_iter().map(link_file).collect();
        for (index, ((targets, problem), view)) in added.zip(linked) {
            self.pool.targets.push(targets);
            self.problems.extend(problem);
            self.link_declarations(index, &view);
        }
    }

    /// What a file says about other messages than its own: imports, rpcs and extensions.
    fn link_declarations(&mut self, index: usize, view: &Visible) {
        let (linker, file) = (&self.linker, self.linker.files[index]);
        for imported in linker.imports[index].iter().flatten() {
            self.resolver.record(&file.source, &linker.files[*imported].source);
        }
        for name in file.rpc_types.iter().filter(|name| name.ends_with("Request") || name.ends_with("Response")) {
            if let Target::Message(id) = linker.find(name, &file.package, view) {
                self.rpc_envelopes.insert(id);
            }
        }
        for (position, extension) in file.extensions.iter().enumerate() {
            if let Target::Message(extended) = linker.find(&extension.extendee, &extension.scope, view) {
                let target = linker.target(&extension.field, &extension.scope, view);
                let id = TypeId { file: index, index: position };
                self.pool.extensions.entry(extended).or_default().push((id, target));
                self.resolver.record(&linker.files[extended.file].source, &file.source);
            }
        }
    }
}

impl<'a> Linker<'a> {
    fn declare(&mut self, parsed: &'a File) {
        let file = self.files.len();
        self.files.push(parsed);
        for (index, message) in parsed.messages.iter().enumerate() {
            let target = Target::Message(TypeId { file, index });
            self.symbols.entry(&message.declaration.full_name).or_default().push((file, target));
        }
        for (index, found) in parsed.enums.iter().enumerate() {
            let target = Target::Enum(TypeId { file, index });
            self.symbols.entry(&found.declaration.full_name).or_default().push((file, target));
        }
    }

    fn view(&self, own: usize) -> Visible {
        let mut view = Visible { files: FxHashSet::from_iter([own]), complete: true };
        let mut waiting = vec![own];
        while let Some(file) = waiting.pop() {
            let imports = self.files[file].imports.iter().zip(&self.imports[file]);
            for (import, found) in imports.filter(|(import, _)| file == own || import.public) {
                // A file that matches only the end of the import is a guess.
                view.complete &= found.is_none_or(|found| {
                    self.files[found].source.path.len() >= import.path.len() || import.path.contains("..")
                });
                match found {
                    Some(found) if view.files.insert(*found) => waiting.push(*found),
                    Some(_) => {}
                    None => view.complete &= import.path.starts_with("google/protobuf/"),
                }
            }
        }
        view
    }

    fn link_fields(&self, index: usize, view: &Visible) -> (Vec<Vec<Target>>, Option<Problem>) {
        let (file, mut problem) = (&self.files[index], None);
        let mut link = |field: &Field, scope: &str| {
            let target = self.target(field, scope, view);
            if let (Target::Unresolved(name), true, None) = (&target, view.complete, &problem) {
                let cause = format!("the type `{name}` is defined neither in this file nor in its imports");
                problem = Some(file.source.at(field.type_span).problem(cause));
            }
            target
        };
        let messages = file.messages.iter();
        (
            messages.map(|m| m.fields.iter().map(|field| link(field, &m.declaration.full_name)).collect()).collect(),
            problem,
        )
    }

    fn target(&self, field: &Field, scope: &str, view: &Visible) -> Target {
        match &field.type_name {
            TypeName::Scalar(scalar) => Target::Scalar(*scalar),
            TypeName::Named(name) => self.find(name, scope, view),
        }
    }

    /// Looks from the innermost scope outwards.
    fn find(&self, written: &str, scope: &str, view: &Visible) -> Target {
        let (name, scope) = written.strip_prefix('.').map_or((written, scope), |name| (name, ""));
        if let Some(known) = name.strip_prefix("google.protobuf.") {
            return Target::WellKnown(known.to_owned());
        }
        let mut full = String::with_capacity(scope.len() + name.len() + 1);
        for end in [scope.len()].into_iter().chain(scope.rmatch_indices('.').map(|(end, _)| end)).chain([0]) {
            full.clear();
            full.extend([&scope[..end], if end == 0 { "" } else { "." }, name]);
            let mut definitions = self.symbols.get(full.as_str()).into_iter().flatten();
            if let Some((_, target)) = definitions.find(|(file, _)| view.files.contains(file)) {
                return target.clone();
            }
            if let Some(known) = full.strip_prefix("google.protobuf.").filter(|_| name.starts_with("protobuf.")) {
                return Target::WellKnown(known.to_owned());
            }
        }
        Target::Unresolved(name.to_owned())
    }
}
