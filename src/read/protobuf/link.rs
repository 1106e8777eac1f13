//! Finding each import's file and each field's type.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::Problem;
use crate::schema::protobuf::{Pool, Target, TypeId};
use crate::syntax::document::Doc;
use crate::syntax::protobuf::{Field, File, TypeName};

use crate::source::{Files, Lookup, file_name, folder_of, join, shared_prefix};

pub struct Linked {
    pub problems: Vec<Problem>,
    /// The `...Request` and `...Response` messages of rpcs.
    pub rpc_envelopes: FxHashSet<TypeId>,
}

/// The folders that a `buf.yaml` or `buf.work.yaml` resolves imports from.
pub fn buf_roots(config: Doc<'_>) -> Vec<String> {
    let lists =
        [config.get("modules"), config.get("directories"), config.get("build").and_then(|build| build.get("roots"))];
    let items = lists.into_iter().flatten().flat_map(Doc::items);
    let named: Vec<&str> = items.filter_map(|item| item.text_of("path").or(item.text())).collect();
    let folders = if named.is_empty() { vec!["."] } else { named };
    folders.into_iter().filter_map(|folder| join(folder_of(&config.file.path), folder)).collect()
}

struct Linker<'a> {
    files: &'a [Arc<File>],
    /// By file: where each import leads.
    imports: Vec<Vec<Option<usize>>>,
    symbols: FxHashMap<&'a str, Vec<(usize, Target)>>,
}

/// The files whose types one file may use.
struct View {
    files: FxHashSet<usize>,
    /// Whether every import was found, so that an unknown name is a mistake.
    complete: bool,
}

pub fn link(pool: &mut Pool, roots: &[String], tree: &Files) -> Linked {
    let linker = Linker::new(&pool.files, roots, tree);
    let views: Vec<View> = (0..pool.files.len()).into_par_iter().map(|file| linker.view(file)).collect();
    let (targets, problems): (Vec<_>, Vec<_>) =
        views.par_iter().enumerate().map(|(file, view)| linker.link_fields(file, view)).unzip();
    let mut linked = Linked { problems: problems.into_iter().flatten().collect(), rpc_envelopes: FxHashSet::default() };
    for (index, (file, view)) in pool.files.iter().zip(&views).enumerate() {
        for name in file.rpc_types.iter().filter(|name| name.ends_with("Request") || name.ends_with("Response")) {
            if let Target::Message(id) = linker.find(name, &file.package, view) {
                linked.rpc_envelopes.insert(id);
            }
        }
        for (position, extension) in file.extensions.iter().enumerate() {
            if let Target::Message(extended) = linker.find(&extension.extendee, &extension.scope, view) {
                let target = linker.target(&extension.field, &extension.scope, view);
                pool.extensions.entry(extended).or_default().push((TypeId { file: index, index: position }, target));
            }
        }
    }
    pool.targets = targets;
    linked
}

impl<'a> Linker<'a> {
    fn new(files: &'a [Arc<File>], roots: &[String], tree: &Files) -> Self {
        let mut by_name = FxHashMap::<&str, Vec<usize>>::default();
        let mut by_path = FxHashMap::<&str, usize>::default();
        let mut symbols = FxHashMap::<&str, Vec<_>>::default();
        for (file, parsed) in files.iter().enumerate() {
            by_name.entry(file_name(&parsed.source.path)).or_default().push(file);
            by_path.insert(&parsed.source.path, file);
            for (index, message) in parsed.messages.iter().enumerate() {
                symbols
                    .entry(&message.declaration.full_name)
                    .or_default()
                    .push((file, Target::Message(TypeId { file, index })));
            }
            for (index, found) in parsed.enums.iter().enumerate() {
                symbols
                    .entry(&found.declaration.full_name)
                    .or_default()
                    .push((file, Target::Enum(TypeId { file, index })));
            }
        }
        let resolve = |from: &str, import: &str| {
            let under = |folder: &str| match tree.lookup(folder, import) {
                Lookup::Found(file) => by_path.get(file.path.as_str()).copied(),
                _ => None,
            };
            let nearest = |file: &usize| {
                let path = &files[*file].source.path;
                (shared_prefix(path, from), std::cmp::Reverse(path.len()))
            };
            let ends_with = |long: &str, short: &str| long.strip_suffix(short).is_some_and(|rest| rest.ends_with('/'));
            let namesakes = || by_name.get(file_name(import)).into_iter().flatten().copied();
            let mut above =
                std::iter::successors(Some(from), |path| (!path.is_empty()).then(|| folder_of(path))).skip(1);
            (roots.iter().filter_map(|root| under(root)).max_by_key(nearest))
                .or_else(|| above.find_map(|folder| under(folder).filter(|file| files[*file].source.path != from)))
                .or_else(|| namesakes().filter(|file| ends_with(&files[*file].source.path, import)).max_by_key(nearest))
                // The repository may start below the root that its imports are written from.
                .or_else(|| {
                    let tails = namesakes().filter(|file| ends_with(import, &files[*file].source.path));
                    tails
                        .filter(|file| files[*file].source.path != from)
                        .max_by_key(|file| files[*file].source.path.len())
                })
        };
        let imports =
            files.par_iter().map(|file| file.imports.iter().map(|i| resolve(&file.source.path, &i.path)).collect());
        Self { files, imports: imports.collect(), symbols }
    }

    fn view(&self, own: usize) -> View {
        let mut view = View { files: FxHashSet::from_iter([own]), complete: true };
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

    fn link_fields(&self, index: usize, view: &View) -> (Vec<Vec<Target>>, Option<Problem>) {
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

    fn target(&self, field: &Field, scope: &str, view: &View) -> Target {
        match &field.type_name {
            TypeName::Scalar(scalar) => Target::Scalar(*scalar),
            TypeName::Named(name) => self.find(name, scope, view),
        }
    }

    /// Looks from the innermost scope outwards.
    fn find(&self, written: &str, scope: &str, view: &View) -> Target {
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
