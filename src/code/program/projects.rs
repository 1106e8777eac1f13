//! What manifests say: where each project begins, what it is called, and what it depends on.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::brokers::depends_on_broker;
use crate::code::language::{Language, is_test};
use crate::code::source::Source;
use crate::model::SourceFile;
use crate::source::folder_of;
use crate::words::regex;

pub struct Projects<'p> {
    manifests: FxHashMap<(Language, &'p str), Vec<&'p SourceFile>>,
    /// The folder of each package that the repository defines, by the name that imports it.
    packages: BTreeMap<(Language, String), &'p str>,
    /// The keys in any package.json.
    npm_names: FxHashSet<&'p str>,
    /// The namespaces that C# files use without saying so, by their project.
    global_usings: FxHashMap<&'p str, Vec<&'p str>>,
    with_broker: BTreeSet<Language>,
    /// A Go module lists a broker that only a library of its own imports.
    has_indirect_broker: bool,
    /// Manifests and settings, and all source files that import a broker.
    setup: Vec<&'p SourceFile>,
}

impl<'p> Projects<'p> {
    pub fn new(sources: &'p [Arc<Source>], others: &[&'p Arc<SourceFile>]) -> Self {
        let importing = || sources.iter().filter(|source| source.imports_broker);
        let mut projects = Self {
            manifests: FxHashMap::default(),
            packages: BTreeMap::new(),
            npm_names: FxHashSet::default(),
            global_usings: FxHashMap::default(),
            with_broker: importing().map(|source| source.language.family()).collect(),
            has_indirect_broker: false,
            setup: others
                .iter()
                .map(|file| &***file)
                .chain(importing().filter(|own| !own.is_test).map(|own| &*own.file))
                .collect(),
        };
        for file in others {
            if let Some(language) = Language::of_manifest(&file.path) {
                projects.add_manifest(language, file);
            }
        }
        for source in sources.iter().filter(|source| source.language == Language::CSharp && source.mentions("global")) {
            let usings =
                regex!(r"(?-u)global using (?:static )?(?:global::)?([\w.]+)").captures_iter(&source.file.text);
            let folder = projects.folder(source);
            projects.global_usings.entry(folder).or_default().extend(usings.map(|found| found.extract::<1>().1[0]));
        }
        projects
    }

    fn add_manifest(&mut self, language: Language, file: &'p SourceFile) {
        let (folder, text) = (folder_of(&file.path), file.text.as_str());
        let all = |pattern: &'static regex::Regex| pattern.captures_iter(text).map(|found| found.extract::<1>().1[0]);
        self.manifests.entry((language, folder)).or_default().push(file);
        if depends_on_broker(language, text) {
            self.with_broker.insert(language);
        }
        self.has_indirect_broker |=
            language == Language::Go && depends_on_broker(language, &text.replace("// indirect", ""));
        let name = match language {
            Language::Go => all(regex!(r"(?m)^module\s+(\S+)")).next().map(str::to_owned),
            Language::Rust => all(regex!(r#"(?m)^name\s*=\s*"([^"]+)""#)).next().map(|name| name.replace('-', "_")),
            Language::TypeScript => {
                self.npm_names.extend(all(regex!(r#""([^"\s]+)"\s*:"#)));
                all(regex!(r#""name"\s*:\s*"([^"]+)""#)).next().map(str::to_owned)
            }
            Language::CSharp => {
                self.global_usings.entry(folder).or_default().extend(all(regex!(r#"<Using Include="([^"]+)""#)));
                None
            }
            _ => None,
        };
        self.packages.extend(name.map(|name| ((language, name), folder)));
    }

    /// The nearest folder with a project file, or the root.
    pub fn folder(&self, source: &'p Source) -> &'p str {
        let has_project = |folder: &&str| self.manifests.contains_key(&(source.language.family(), *folder));
        folders_above(source.path()).find(has_project).unwrap_or_default()
    }

    /// What its project is called. `None` for the one at the root.
    pub fn service(&self, source: &'p Source) -> Option<String> {
        let folder = self.folder(source);
        let is_telling = |name: &&str| {
            !regex!("(?i-u)^(apps?|src|api|service|server|backend|core|main|impl|worker|infra(structure)?)$")
                .is_match(name)
        };
        let name = folder.rsplit('/').find(is_telling).unwrap_or(folder);
        folder.rfind(name).map(|start| folder[start..].to_owned()).filter(|name| !name.is_empty())
    }

    pub fn are_same(&self, a: &'p Source, b: &'p Source) -> bool {
        self.folder(a) == self.folder(b)
    }

    fn manifests_of(&self, source: &'p Source) -> impl Iterator<Item = &'p SourceFile> {
        self.manifests.get(&(source.language.family(), self.folder(source))).into_iter().flatten().copied()
    }

    pub fn uses_broker(&self, language: Language) -> bool {
        self.with_broker.contains(&language.family())
    }

    /// Whether the file's own project does.
    pub fn depends_on_broker(&self, source: &'p Source) -> bool {
        self.manifests_of(source).any(|manifest| depends_on_broker(source.language.family(), &manifest.text))
    }

    pub fn may_use_broker(&self, language: Language) -> bool {
        self.uses_broker(language) || language == Language::Go && self.has_indirect_broker
    }

    /// Whether its project runs in a browser, and depends on no broker.
    pub fn is_front_end(&self, source: &'p Source) -> bool {
        let shows_pages = |manifest: &SourceFile| {
            regex!(r#""(react|react-dom|vue|svelte|@angular/core)"\s*:"#).is_match(&manifest.text)
                && !depends_on_broker(source.language, &manifest.text)
        };
        source.path().ends_with(".tsx") || self.manifests_of(source).any(shows_pages)
    }

    pub fn checks_null(&self, source: &'p Source) -> bool {
        let manifests =
            folders_above(source.path()).filter_map(|folder| self.manifests.get(&(Language::CSharp, folder)));
        let mut stated = manifests.flatten().filter_map(|file| regex!(r"(?i)<Nullable>\s*(\w+)").captures(&file.text));
        let by_project = || stated.next().is_some_and(|found| matches!(&found[1], "enable" | "annotations"));
        source.module().checks_null.unwrap_or_else(by_project)
    }

    pub fn global_usings(&self, source: &'p Source) -> impl Iterator<Item = &'p str> {
        let folders = folders_above(source.path()).filter(|_| source.language == Language::CSharp);
        folders.filter_map(|folder| self.global_usings.get(folder)).flatten().copied()
    }

    /// The folder of the repository's own package that the module is in, and the rest of the module's path.
    pub fn package_of<'m>(&self, language: Language, module: &'m str) -> Option<(&'p str, &'m str)> {
        let ends = module.rmatch_indices(['/', '.']).map(|(end, _)| end);
        let folder = |end: usize| Some((*self.packages.get(&(language, module[..end].to_owned()))?, &module[end..]));
        [module.len()].into_iter().chain(ends).find_map(folder)
    }

    pub fn has_packages(&self, language: Language) -> bool {
        self.packages.keys().any(|(own, _)| *own == language)
    }

    pub fn is_npm_dependency(&self, module: &str) -> bool {
        let parts = if module.starts_with('@') { 2 } else { 1 };
        let name = &module[..module.match_indices('/').nth(parts - 1).map_or(module.len(), |(end, _)| end)];
        module.starts_with("node:")
            || self.npm_names.contains(name)
            || self.npm_names.contains(format!("@types/{name}").as_str())
    }

    /// Whether the file's project has one of these texts in its settings, or where it imports a broker.
    pub fn is_set_up_with(&self, texts: &[String], source: &'p Source) -> bool {
        let folder = self.folder(source);
        let mut own = self.setup.iter().filter(|file| file.path.starts_with(folder) && !is_test(&file.path));
        own.any(|file| texts.iter().any(|text| file.text.contains(text.as_str())))
    }
}

/// Nearest first, and the root last.
fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(end, _)| &path[..end]).chain([""])
}
