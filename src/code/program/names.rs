//! What a name stands for, through imports, packages and re-exports.

use super::handles::Wanted;
use super::tables::module_path;
use super::{Decl, In, Item, Program, Scope};
use crate::code::brokers::libraries;
use crate::code::declarations::Imported;
use crate::code::language::Language;
use crate::code::source::Source;
use crate::source::{file_name, folder_of, join, shared_prefix};

impl<'p> Program<'p> {
    pub fn type_named(&self, path: &str, source: &'p Source) -> Option<Decl<'p>> {
        if let Item::Type(decl) = self.item_named(path, source) { Some(decl) } else { None }
    }

    pub fn item_named(&self, path: &str, source: &'p Source) -> Item<'p> {
        self.lookup(path, Scope::of_file(source), Wanted::Type)
    }

    pub fn value_named(&self, path: &str, scope: Scope<'p>) -> Item<'p> {
        self.lookup(path, scope, Wanted::Value)
    }

    pub(super) fn lookup(&self, path: &str, scope: Scope<'p>, wanted: Wanted) -> Item<'p> {
        let parts: Vec<&str> = path.split('.').collect();
        if let Some(nested) = self.nested_in_scope(parts[0], scope) {
            return self.descend(Item::Type(nested), &parts[1..]).unwrap_or_else(|| outside("", path));
        }
        let key = (Scope::of_file(scope.source()).function, path.to_owned(), wanted);
        if let Some(known) = self.names.found.borrow().get(&key) {
            return known.clone();
        }
        // A cycle of imports finds this.
        self.names.found.borrow_mut().insert(key.clone(), outside("", path));
        let item = self.nested(|| self.in_file(&parts, scope.source(), wanted)).unwrap_or_else(|| outside("", path));
        self.names.found.borrow_mut().insert(key, item.clone());
        item
    }

    /// A type that is nested in the one around the scope, or beside it.
    fn nested_in_scope(&self, name: &str, scope: Scope<'p>) -> Option<Decl<'p>> {
        let this = self.decl(scope.this?)?;
        if name == "Self" {
            return Some(this);
        }
        if !matches!(this.source.language.family(), Language::CSharp | Language::Java | Language::Python) {
            return None;
        }
        let path = || this.outer.iter().chain([&this.own.name]);
        let is_visible = |own: &Decl<'p>| {
            own.name == name && !own.outer.is_empty() && own.outer.iter().eq(path().take(own.outer.len()))
        };
        Self::types_in(this.source).filter(is_visible).max_by_key(|own| own.outer.len())
    }

    fn in_file(&self, parts: &[&str], source: &'p Source, wanted: Wanted) -> Option<Item<'p>> {
        if let Some(own) = declared_in(source, parts[0], wanted) {
            return self.descend(own, &parts[1..]);
        }
        let imports = &source.module().imports;
        for import in imports.iter().filter(|import| import.item != Imported::Everything) {
            let length = import.alias.split('.').count();
            if !import.alias.split('.').eq(parts.iter().copied().take(length)) {
                continue;
            }
            let name = if let Imported::Name(name) = &import.item { Some(name.as_str()) } else { None };
            let rest: Vec<&str> = name.into_iter().chain(parts[length..].iter().copied()).collect();
            let found = self.below_module(&import.module, &rest, source, wanted);
            return Some(found.unwrap_or_else(|| outside(&import.module, &rest.join("."))));
        }
        let everything = imports.iter().filter(|import| import.item == Imported::Everything);
        let used = everything.map(|import| import.module.as_str()).chain(self.projects.global_usings(source));
        let mut modules: Vec<&str> = own_modules(source).into_iter().chain(used).collect();
        let relative = relative_usings(source);
        modules.extend(relative.iter().map(String::as_str));
        let unqualified = self.declaring(parts[0], source.language).next().is_some() || wanted == Wanted::Value;
        let direct =
            modules.iter().find_map(|module| unqualified.then(|| self.in_module(module, parts[0], source, wanted))?);
        match direct {
            Some(item) => self.descend(item, &parts[1..]),
            None if parts.len() > 1 => self.qualified(parts, source, wanted),
            None => self.schemas.home(parts[0], modules.into_iter()).map(|module| outside(module, parts[0])),
        }
    }

    /// A path that begins with a module which no import names.
    fn qualified(&self, parts: &[&str], source: &'p Source, wanted: Wanted) -> Option<Item<'p>> {
        match source.language {
            // Namespaces are not kept.
            Language::TypeScript if wanted == Wanted::Type => {
                self.descend(declared_in(source, parts[1], wanted)?, &parts[2..])
            }
            Language::TypeScript | Language::Python | Language::Go => None,
            Language::CSharp => own_modules(source).into_iter().find_map(|outer| {
                let module = format!("{outer}.{}", parts[0]);
                self.below_module(module.trim_start_matches('.'), &parts[1..], source, wanted)
            }),
            _ => self.below_module(parts[0], &parts[1..], source, wanted),
        }
    }

    /// The first of the parts may be further modules.
    fn below_module(&self, module: &str, parts: &[&str], source: &'p Source, wanted: Wanted) -> Option<Item<'p>> {
        let mut module = module.to_owned();
        for (index, name) in parts.iter().enumerate() {
            if let Some(item) = self.in_module(&module, name, source, wanted) {
                return self.descend(item, &parts[index + 1..]);
            }
            match source.language {
                Language::Go => break,
                Language::TypeScript => {}
                _ => module = format!("{module}{}{name}", if module.ends_with('.') { "" } else { "." }),
            }
        }
        None
    }

    fn descend(&self, item: Item<'p>, names: &[&str]) -> Option<Item<'p>> {
        names.iter().try_fold(item, |item, name| {
            let Item::Type(decl) = item else { return None };
            let is_inside = |own: &Decl<'p>| {
                own.name == *name && own.outer.last() == Some(&decl.name) && decl.extent.0.contains(own.extent.0)
            };
            let nested = Self::types_in(decl.source).find(is_inside).map(Item::Type);
            let case = || decl.own.cases.iter().find(|case| case.name == *name).map(|case| Item::Case(decl, case));
            let member = || {
                let (scope, member) = self.member(self.declared(decl), name)?;
                Some(Item::Member(self.decl(scope.this?)?, member))
            };
            nested.or_else(case).or_else(member).or_else(|| self.method(self.declared(decl), name).map(Item::Function))
        })
    }

    fn in_module(&self, module: &str, name: &str, source: &'p Source, wanted: Wanted) -> Option<Item<'p>> {
        let candidates = self.declaring(name, source.language);
        match source.language {
            Language::CSharp | Language::Java | Language::Kotlin => {
                let is_in_package = |item: &Item<'p>, other: &Source| match item {
                    Item::Type(decl) => {
                        decl.full_name().strip_suffix(name).is_some_and(|rest| rest.trim_end_matches('.') == module)
                    }
                    _ => other.module().package == module,
                };
                let found = candidates.filter_map(|other| {
                    Some((declared_in(other, name, wanted).filter(|item| is_in_package(item, other))?, other))
                });
                let nearest = found.max_by_key(|(_, other)| nearness(other, source.path())).map(|(item, _)| item);
                nearest.or_else(|| {
                    // A static import, whose module is a type.
                    let (package, owner) = module.rsplit_once('.').filter(|_| wanted == Wanted::Value)?;
                    self.descend(self.in_module(package, owner, source, Wanted::Type)?, &[name])
                })
            }
            Language::Go => {
                let own = self
                    .projects
                    .package_of(Language::Go, module)
                    .and_then(|(folder, rest)| join(folder, rest.trim_start_matches('/')));
                let is_it = |other: &&Source| match (folder_of(other.path()), &own) {
                    (folder, _) if module.is_empty() => folder == folder_of(source.path()),
                    (folder, Some(own)) => folder == own,
                    (folder, None) => {
                        !self.projects.has_packages(Language::Go) && module.ends_with(&format!("/{folder}"))
                    }
                };
                candidates
                    .filter(is_it)
                    .filter(|other| !other.is_test)
                    .find_map(|other| declared_in(other, name, wanted))
            }
            Language::Rust => {
                let root = module.split('.').next().unwrap_or_default();
                let package = self.projects.package_of(Language::Rust, root).map(|(folder, _)| folder);
                let is_own = |other: &&Source| match package {
                    Some(folder) => other.path().starts_with(folder),
                    None if matches!(root, "crate" | "self" | "super") => self.projects.are_same(source, other),
                    None => self.projects.are_same(source, other) && segments(other.path()).any(|own| own == root),
                };
                let stated = relative_rust_module(module, source.path());
                let is_stated = |other: &&Source| Some(rust_module(other.path())) == stated.as_deref();
                let exact = self
                    .declaring(name, Language::Rust)
                    .filter(is_stated)
                    .find_map(|other| declared_in(other, name, wanted));
                exact.or_else(|| likeliest(candidates.filter(is_own), module, source.path(), name, wanted)).or_else(
                    || {
                        likeliest(
                            self.declaring(name, Language::Rust).filter(|_| root == "crate"),
                            module,
                            source.path(),
                            name,
                            wanted,
                        )
                    },
                )
            }
            Language::TypeScript | Language::Python => self.in_file_module(module, name, source, wanted),
        }
    }

    /// In the languages whose modules are files.
    fn in_file_module(&self, module: &str, name: &str, source: &'p Source, wanted: Wanted) -> Option<Item<'p>> {
        let candidates = || self.declaring(name, source.language);
        if let Some(file) = self.module_file(module, source).filter(|file| !std::ptr::eq(*file, source)) {
            if let Some(item) = declared_in(file, name, wanted) {
                return Some(item);
            }
            let imports = &file.module().imports;
            if imports.iter().any(|import| import.alias == name && import.item != Imported::Module) {
                return Some(self.lookup(name, Scope::of_file(file), wanted));
            }
            // An index file may pass on hundreds of others, so the nearest that has the name is taken for it.
            let passes_on = imports.iter().any(|import| import.item == Imported::Everything);
            return likeliest(candidates().filter(|_| passes_on), "", file.path(), name, wanted);
        }
        let package = self.projects.package_of(source.language, module);
        let is_library = libraries(source.language).any(|library| library.has_module(module));
        let is_alias =
            source.language == Language::TypeScript && !is_library && !self.projects.is_npm_dependency(module);
        match package {
            Some((folder, rest)) => {
                likeliest(candidates().filter(|own| own.path().starts_with(folder)), rest, folder, name, wanted)
            }
            None => likeliest(candidates().filter(|_| is_alias), module, source.path(), name, wanted),
        }
    }

    fn module_file(&self, module: &str, source: &'p Source) -> Option<&'p Source> {
        let folder = folder_of(source.path());
        let dots = module.len() - module.trim_start_matches('.').len();
        let path = match source.language {
            Language::Python if dots > 0 => {
                join(folder, &("../".repeat(dots - 1) + &module[dots..].replace('.', "/")))?
            }
            Language::Python => module.replace('.', "/"),
            _ if dots > 0 => {
                join(folder, module.trim_end_matches(".js").trim_end_matches(".ts").trim_end_matches("/index"))?
            }
            _ => module.strip_prefix("@/").or(module.strip_prefix("~/")).or(module.strip_prefix("src/"))?.to_owned(),
        };
        let is_it = |other: &&Source| {
            let before = module_path(other.path()).strip_suffix(&path);
            other.language == source.language
                && before.is_some_and(|before| before.is_empty() || dots == 0 && before.ends_with('/'))
        };
        let namesakes = self.names.modules.get(file_name(&path))?.iter().copied();
        namesakes.filter(is_it).max_by_key(|other| (nearness(other, source.path()), other.path().ends_with("ts")))
    }
}

fn outside<'p>(module: &str, name: &str) -> Item<'p> {
    Item::Outside { module: module.to_owned(), name: name.to_owned() }
}

/// The modules whose names a file has without importing them.
fn own_modules(source: &Source) -> Vec<&str> {
    let package = source.module().package.as_str();
    match source.language {
        Language::CSharp => [package]
            .into_iter()
            .chain(package.rmatch_indices('.').map(|(end, _)| &package[..end]))
            .chain([""])
            .collect(),
        Language::Java | Language::Kotlin => vec![package],
        Language::Go => vec![""],
        _ => Vec::new(),
    }
}

/// A `using` inside a C# namespace may leave out the namespaces around it.
fn relative_usings(source: &Source) -> Vec<String> {
    if source.language != Language::CSharp {
        return Vec::new();
    }
    let outer = own_modules(source);
    let is_rooted = |module: &str| {
        outer.iter().rev().take(2).any(|root| module.split('.').next() == Some(root)) || module.starts_with("System")
    };
    let usings =
        source.module().imports.iter().filter(|own| own.item == Imported::Everything && !is_rooted(&own.module));
    usings.flat_map(|using| outer.iter().map(|outer| format!("{outer}.{}", using.module))).collect()
}

/// `a/b` for `a/b.rs` and for `a/b/mod.rs`.
fn rust_module(path: &str) -> &str {
    let stem = path.trim_end_matches(".rs");
    if matches!(file_name(stem), "mod" | "lib" | "main") { folder_of(stem) } else { stem }
}

/// Where a path that starts with `self`, `super` or `crate` leads, if modules are laid out as usual.
fn relative_rust_module(module: &str, path: &str) -> Option<String> {
    let (mut parts, own) = (module.split('.'), rust_module(path));
    let start = match parts.next()? {
        "self" => own,
        "super" => folder_of(own),
        "crate" => &path[..path.rfind("src/")? + "src".len()],
        _ => return None,
    };
    join(start, &parts.map(|part| if part == "super" { ".." } else { part }).collect::<Vec<_>>().join("/"))
}

fn declared_in<'p>(source: &'p Source, name: &str, wanted: Wanted) -> Option<Item<'p>> {
    let types = Program::types_in(source).filter(|own| own.name == name);
    let ty = types.min_by_key(|own| (own.is_in_test(), own.outer.len(), own.generics.len())).map(Item::Type);
    if wanted == Wanted::Type {
        return ty;
    }
    let function =
        || Program::functions_in(source).find(|own| own.name == name && own.owner.is_none() && own.parent == 0);
    let variable = source.module().functions[0].bindings().rfind(|own| own.name == name && own.block.0.start() == 0);
    variable.map(|own| Item::Variable(In { source, own })).or(ty).or_else(|| function().map(Item::Function))
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '.', '@']).filter(|segment| !segment.is_empty())
}

fn nearness(other: &Source, path: &str) -> (bool, usize) {
    (!other.is_test, shared_prefix(other.path(), path))
}

/// Of the files that declare a name, the one whose path has most of the module's parts, and then the nearest.
fn likeliest<'p>(
    candidates: impl Iterator<Item = &'p Source>,
    module: &str,
    near: &str,
    name: &str,
    wanted: Wanted,
) -> Option<Item<'p>> {
    let mut ranked: Vec<&Source> = candidates.collect();
    let shared =
        |other: &Source| segments(module).filter(|part| segments(other.path()).any(|own| own == *part)).count();
    ranked.sort_by_cached_key(|other| std::cmp::Reverse((!other.is_test, shared(other), nearness(other, near))));
    ranked.into_iter().find_map(|other| declared_in(other, name, wanted))
}
