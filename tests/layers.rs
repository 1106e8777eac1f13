//! Imports follow the flow of the data, no format knows another, and no files import each other.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

/// Each may use those before it.
const LAYERS: &[&str] = &[
    "words",
    "error",
    "model",
    "source",
    "syntax",
    "resolve",
    "schema",
    "contract",
    "config",
    "code",
    "formats",
    "events",
    "coverage",
    "prose",
    "index",
    "consumers",
    "traffic",
    "rules",
    "judge",
    "report",
    "settings",
    "snapshot",
    "peers",
    "history",
    "check",
    "fix",
    "registry",
    "show",
    "init",
    "cli",
];

/// Each path that the file names from `crate` or `super`, as modules from the crate's root. Of a group in braces,
/// only each member's first name is given.
fn paths_in(file: &str, text: &str) -> Vec<Vec<String>> {
    let own: Vec<&str> = file.trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect();
    let code = text.split("#[cfg(test)]").next().unwrap();
    let mut paths = Vec::new();
    for found in Regex::new(r"\b((?:crate|super)(?:::\w+)*)(?:::\{([^;]*)\};)?").unwrap().captures_iter(code) {
        let mut path: Vec<&str> = own.clone();
        for name in found[1].split("::") {
            match name {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                name => path.push(name),
            }
        }
        let members = found.get(2).map_or("", |group| group.as_str()).split(',');
        for member in members.map(|member| member.trim().split("::").next().unwrap()) {
            paths.push(
                path.iter().chain([&member]).filter(|name| !name.is_empty()).map(|name| name.to_string()).collect(),
            );
        }
    }
    paths
}

fn offences(file: &str, text: &str, formats: &[&str]) -> Vec<String> {
    let own: Vec<&str> = file.trim_end_matches(".rs").split('/').collect();
    let rank = |layer: &str| LAYERS.iter().position(|known| *known == layer);
    let own_rank = rank(own[0]).unwrap_or_else(|| panic!("{file} is in no layer"));
    let is_offence = |path: &Vec<String>| match &path[..] {
        [layer, format, ..] if layer == "formats" && formats.contains(&format.as_str()) => {
            // A loose catalog is read into the entries of a formal one.
            let is_loose_catalog = own[0] == "prose" && format == "catalog";
            file != "formats/mod.rs" && own[..2] != [layer, format] && !is_loose_catalog
        }
        [layer, ..] => rank(layer).is_some_and(|rank| rank > own_rank),
        [] => false,
    };
    paths_in(file, text).into_iter().filter(is_offence).map(|path| format!("{file} uses {}", path.join("::"))).collect()
}

/// Each file under `src/`, by its path from there, with its text.
fn sources() -> Vec<(String, String)> {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = WalkDir::new(&root).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let read = |path: &std::path::Path| {
        let name = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        (name, std::fs::read_to_string(path).unwrap())
    };
    files.map(|entry| read(entry.path())).collect()
}

#[test]
fn imports_point_one_way() {
    let files = sources();
    let folders = files.iter().filter_map(|(path, _)| path.strip_prefix("formats/")?.split_once('/'));
    let formats: Vec<&str> =
        folders.map(|(folder, _)| folder).filter(|folder| !["common", "repair"].contains(folder)).collect();
    // These three only start the program, for users or for the fuzzer.
    let entries = ["lib.rs", "main.rs", "check/fuzzing.rs"];
    let layered = files.iter().filter(|(path, _)| !entries.contains(&path.as_str()));
    let found: Vec<String> = layered.flat_map(|(path, text)| offences(path, text, &formats)).collect();
    assert_eq!(found, [""; 0]);
}

#[test]
fn a_wrong_import_is_seen_in_any_spelling() {
    for (file, text, count) in [
        ("schema/walk.rs", "use crate::rules::Finding;", 1),
        ("schema/mod.rs", "use super::{model::Change, rules};", 1),
        ("schema/walk.rs", "fn f(_: crate::cli::Cli) {}", 1),
        ("formats/avro/mod.rs", "use super::catalog::Catalog;", 1),
        ("formats/common/path.rs", "use crate::formats::{avro, catalog};", 2),
        ("formats/avro/idl.rs", "use super::SYNTAX; use crate::formats::common::Reading;", 0),
    ] {
        assert_eq!(offences(file, text, &["avro", "catalog"]).len(), count, "{text}");
    }
}

/// What a module imports, and the paths that it uses. Re-exporting a name is no use of it.
struct Module {
    file: String,
    imports: BTreeMap<String, String>,
    used: Vec<String>,
}

/// Each module by its path, such as `crate::schema::walk`.
struct Modules(BTreeMap<String, Module>);

impl Module {
    fn new(file: &str, text: &str) -> Self {
        static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
            let no_code = r##"//.*|(?s:r#".*?"#|"(?:[^"\\]|\\.)*")|'\\?"'|(?s:#\[cfg\(test\)\]\s*mod \w+ \{.*)"##;
            // A lone word in lower case is a variable, unless it is called.
            let path = r"[^.\w:](\w+(?:::\w+)+|[A-Z]\w*|\w+\()";
            [no_code, r"(pub\S* )?\buse ([^;]*);", path].map(|pattern| Regex::new(pattern).unwrap())
        });
        let [no_code, import, path] = &*PATTERNS;
        let code = no_code.replace_all(text, " ");
        let mut module = Self { file: file.to_owned(), imports: BTreeMap::new(), used: Vec::new() };
        for found in import.captures_iter(&code) {
            for member in without_braces(&found[2]).split(',').map(|member| member.trim().trim_end_matches("::self")) {
                let path = member.split(' ').next().unwrap();
                module.imports.insert(member.rsplit([' ', ':']).next().unwrap().to_owned(), path.to_owned());
                module.used.extend(found.get(1).is_none().then(|| path.to_owned()));
            }
        }
        let body = import.replace_all(&code, " ");
        module.used.extend(path.captures_iter(&body).map(|found| found[1].trim_end_matches('(').to_owned()));
        module
    }
}

/// Turns `a::{b, c}` into `a::b,a::c`.
fn without_braces(import: &str) -> String {
    let Some((before, rest)) = import.rsplit_once('{') else { return import.to_owned() };
    let (group, after) = rest.split_once('}').unwrap();
    let stem = before.rsplit(|c: char| c.is_whitespace() || "{,".contains(c)).next().unwrap();
    let members: Vec<&str> = group.split(',').map(str::trim).filter(|member| !member.is_empty()).collect();
    without_braces(&format!("{before}{}{after}", members.join(&format!(",{stem}"))))
}

impl Modules {
    fn of(files: &[(String, String)]) -> Self {
        let path =
            |file: &str| format!("crate/{file}").trim_end_matches(".rs").trim_end_matches("/mod").replace('/', "::");
        let module =
            |(file, text): &(String, String)| (path(file).replace("crate::lib", "crate"), Module::new(file, text));
        Self(files.iter().map(module).collect())
    }

    /// The file that defines the item at this path, through any re-export. `None` for a module, or another crate's item.
    fn definition(&self, module: &str, path: &str) -> Option<&str> {
        let (name, rest) = path.split_once("::").unwrap_or((path, ""));
        let (own, child) = (self.0.get(module)?, format!("{module}::{name}"));
        let is_child = self.0.contains_key(&child);
        // `use memchr::memchr` does not lead to itself.
        let import = own.imports.get(name).filter(|import| is_child || import.split("::").next() != Some(name));
        match (name, import) {
            ("", _) => None,
            ("crate", _) => self.definition("crate", rest),
            ("self", _) => self.definition(module, rest),
            ("super", _) => self.definition(module.rsplit_once("::")?.0, rest),
            // A function may be called as the module that it comes from is.
            _ if is_child && (import.is_none() || !rest.is_empty()) => self.definition(&child, rest),
            (_, Some(import)) => self.definition(module, [import, "::", rest].concat().trim_end_matches("::")),
            (_, None) => Some(&own.file),
        }
    }

    /// Each set of files in which every one leads to all the others.
    fn circles(&self) -> BTreeSet<Vec<&str>> {
        let imports_of = |path: &str| -> BTreeSet<&str> {
            let module = &self.0[path];
            module
                .used
                .iter()
                .filter_map(|used| self.definition(path, used))
                .filter(|file| *file != module.file)
                .collect()
        };
        let imports: BTreeMap<&str, _> =
            self.0.iter().map(|(path, module)| (&*module.file, imports_of(path))).collect();
        let reach = |file| {
            let (mut found, mut waiting) = (BTreeSet::new(), vec![file]);
            while let Some(user) = waiting.pop() {
                waiting.extend(imports[user].iter().copied().filter(|used| found.insert(*used)));
            }
            found
        };
        let reached: BTreeMap<&str, BTreeSet<&str>> = imports.keys().map(|file| (*file, reach(file))).collect();
        let circle =
            |file: &&str| Vec::from_iter(reached[file].iter().copied().filter(|other| reached[other].contains(file)));
        reached.keys().map(circle).filter(|circle| !circle.is_empty()).collect()
    }
}

#[test]
fn no_files_import_each_other() {
    assert_eq!(Modules::of(&sources()).circles(), BTreeSet::new());
}

#[test]
fn a_circle_is_seen_through_any_re_export() {
    let circles = |parent: &str, b: &str| {
        let files = [
            ("lib.rs", ""),
            ("x/mod.rs", parent),
            ("x/a.rs", "use super::b::B;"),
            ("x/b.rs", b),
            ("x/c.rs", "use super::A;"),
        ];
        Modules::of(&files.map(|(file, text)| (file.to_owned(), text.to_owned())))
            .circles()
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" ")
    };
    for (parent, b, circle) in [
        ("pub use a::A;", "// super::A", ""),
        ("pub use a::A;", "use crate::x::{self, A as Other};", "x/a.rs x/b.rs"),
        ("pub use a::A;", "use crate::x; fn f(_: x::A) {}", "x/a.rs x/b.rs"),
        ("pub use a::A;", "fn f() { super::c::g() }", "x/a.rs x/b.rs x/c.rs"),
        ("pub use a::A; struct Own;", "use super::Own;", ""),
        ("pub use a::A; struct Own(Vec<A>);", "use super::Own;", "x/a.rs x/b.rs x/mod.rs"),
    ] {
        assert_eq!(circles(parent, b), circle, "{parent} {b}");
    }
}
