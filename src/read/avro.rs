//! Avro schemas, with named types resolved across files.

use rustc_hash::{FxHashMap, FxHashSet};

use super::reference::Resolved;
use super::{Reading, metadata, split_path};
use crate::contract::{Contract, Format, Naming, Syntax};
use crate::model::{MAX_DEPTH, Problem, Version, too_deep};
use crate::schema::Payload;
use crate::schema::avro::{Field, Logical, Name, Primitive, Shape, TypeId, full_name, namespace_of};
use crate::source::shared_prefix;
use crate::syntax::document::Doc;

static SYNTAX: Syntax = Syntax {
    format: Format::Avro,
    id: "avro",
    state: "add `\"{key}\"` to the record",
    set_version: "publish the schema as version {version}",
    add_major: "add a schema file for {version} beside it",
    set_sunset: "add `\"deprecated\": true` and `\"sunset\": \"{date}\"` to the record",
    dual_publish: Some(
        "add `\"dual_publish\": [{\"version\": \"{version}\", \"sunset\": \"{date}\"}]` to the new record",
    ),
};

#[derive(Default)]
pub struct Compilation {
    compiled: FxHashMap<usize, Result<TypeId, Problem>>,
    /// By full name: each definition with the schema that it stands in.
    definitions: FxHashMap<String, Vec<(usize, TypeId)>>,
    uses: Vec<Use>,
}

struct Use {
    id: TypeId,
    schema: usize,
    written: String,
    full: String,
}

#[derive(Clone, Copy)]
struct Scope<'n> {
    schema: usize,
    namespace: &'n str,
    depth: usize,
}

fn texts(doc: Doc<'_>, key: &str) -> Vec<String> {
    doc.get(key).into_iter().flat_map(Doc::items).filter_map(Doc::text).map(str::to_owned).collect()
}

fn needed<'a>(doc: Doc<'a>, key: &str) -> Result<Doc<'a>, Problem> {
    doc.get(key).ok_or_else(|| doc.at().problem(format!("this Avro definition needs `{key}`")))
}

impl<'a> Reading<'a> {
    pub(super) fn read_avro(&mut self, root: Doc<'a>) -> Result<(), Problem> {
        let id = self.avro_schema(root)?;
        if !self.selection.holds_events(&root.file.path) {
            return Ok(());
        }
        let branches = self.inventory.types.avro.branches(id);
        let listed: Vec<_> = root.items().zip(branches).filter(|(doc, _)| doc.get("name").is_some()).collect();
        for (doc, id) in if listed.is_empty() { vec![(root, id)] } else { listed } {
            let contract = self.avro_contract(doc, id)?;
            self.standalone.push(contract);
        }
        Ok(())
    }

    fn avro_contract(&self, doc: Doc<'a>, id: TypeId) -> Result<Contract, Problem> {
        let (path_name, path_version) = split_path(&doc.file.path);
        let mut contract = match (&self.inventory.types.avro[id].name, doc.get("name")) {
            (Some(name), Some(written)) => {
                let place = doc.get("namespace").filter(|_| written.text() != Some(&name.full)).unwrap_or(written);
                let mut contract = Contract::new(&name.full, place.at(), doc.at(), &SYNTAX);
                if let (stem, Some(suffix)) = Version::split_suffix(&contract.name.clone()) {
                    stem.clone_into(&mut contract.name);
                    contract.version_marks.clear();
                    contract.declare_version(written.at().with(suffix));
                }
                Contract { naming: Naming::TypeName, at: written.at(), anchor: Some(name.full.clone()), ..contract }
            }
            _ => Contract { naming: Naming::Path, ..Contract::new(&path_name, doc.at(), doc.at(), &SYNTAX) },
        };
        if let Some(version) = doc.find(&["version", "x-version"]) {
            contract.declare_version(metadata::version_in(version)?);
        }
        contract.version_from_path(path_version);
        if let Some(topic) = doc.find(&["topic", "x-topic"]) {
            contract.add_topic(topic.located_text()?);
        }
        metadata::read_common(&mut contract, &[doc])?;
        contract.payload = Some(Payload::Avro(id));
        Ok(contract)
    }

    pub(super) fn avro_schema(&mut self, doc: Doc<'a>) -> Result<TypeId, Problem> {
        self.avro_document(doc, 0)
    }

    fn avro_document(&mut self, doc: Doc<'a>, depth: usize) -> Result<TypeId, Problem> {
        if let Some(known) = self.avro.compiled.get(&doc.identity()) {
            return known.clone();
        }
        let result = self.avro_type(doc, Scope { schema: doc.identity(), namespace: "", depth });
        self.avro.compiled.insert(doc.identity(), result.clone());
        result
    }

    fn avro_type(&mut self, doc: Doc<'a>, scope: Scope<'_>) -> Result<TypeId, Problem> {
        let scope = Scope { depth: scope.depth + 1, ..scope };
        if scope.depth > MAX_DEPTH {
            return Err(doc.at().problem(too_deep()));
        }
        if doc.get("$ref").is_some() {
            return match self.dereference(doc)? {
                Resolved::Node(target) => self.avro_document(target.doc, scope.depth),
                Resolved::External(url) => Ok(self.inventory.types.avro.add(Shape::Unresolved(url), doc.at())),
            };
        }
        if doc.is_list() {
            let branches = doc.items().map(|branch| match branch.is_list() {
                true => Err(branch.at().problem("a union cannot hold a union")),
                false => self.avro_type(branch, scope),
            });
            let union = Shape::Union(branches.collect::<Result<_, _>>()?);
            return Ok(self.inventory.types.avro.add(union, doc.key_at()));
        }
        let kind = if doc.is_map() { needed(doc, "type")? } else { doc };
        let Some(written) = kind.text().or(kind.is_null().then_some("null")) else {
            return self.avro_type(kind, scope);
        };
        let shape = match (written, Primitive::named(written)) {
            (_, Some(primitive)) => Shape::Primitive(primitive),
            ("record" | "error" | "enum" | "fixed", _) if doc.is_map() => return self.avro_named(doc, written, scope),
            ("array", _) => Shape::Array(self.avro_type(needed(doc, "items")?, scope)?),
            ("map", _) => Shape::Map(self.avro_type(needed(doc, "values")?, scope)?),
            _ => Shape::Unresolved(full_name(written, scope.namespace)),
        };
        let id = self.inventory.types.avro.add(shape, kind.at());
        if let Shape::Unresolved(full) = &self.inventory.types.avro[id].shape {
            self.avro.uses.push(Use { id, schema: scope.schema, written: written.to_owned(), full: full.clone() });
        }
        self.inventory.types.avro[id].logical = logical(doc)?;
        Ok(id)
    }

    fn avro_named(&mut self, doc: Doc<'a>, kind: &str, scope: Scope<'_>) -> Result<TypeId, Problem> {
        let name = needed(doc, "name")?.located_text()?;
        let full = full_name(&name.value, doc.text_of("namespace").unwrap_or(scope.namespace));
        let namespace = namespace_of(&full);
        let shape = match kind {
            "fixed" => Shape::Fixed(needed(doc, "size")?.count()?),
            "enum" => {
                needed(doc, "symbols")?;
                let (symbols, default) = (texts(doc, "symbols"), doc.text_of("default").map(str::to_owned));
                if default.as_ref().is_some_and(|default| !symbols.contains(default)) {
                    return Err(needed(doc, "default")?.expected("one of the symbols"));
                }
                Shape::Enum { symbols, default }
            }
            _ => Shape::Record(self.avro_fields(needed(doc, "fields")?, Scope { namespace, ..scope })?),
        };
        let id = self.inventory.types.avro.add(shape, name.at);
        self.avro.definitions.entry(full.clone()).or_default().push((scope.schema, id));
        let added = &mut self.inventory.types.avro[id];
        added.name = Some(Name { full, aliases: texts(doc, "aliases") });
        added.logical = logical(doc)?;
        doc.text_of("doc").unwrap_or_default().clone_into(&mut added.doc);
        Ok(id)
    }

    fn avro_fields(&mut self, list: Doc<'a>, scope: Scope<'_>) -> Result<Vec<Field>, Problem> {
        if !list.is_list() {
            return Err(list.expected("a list"));
        }
        let mut seen = FxHashSet::default();
        let fields = list.items().map(|doc| {
            let name = needed(doc, "name")?.located_text()?;
            if !seen.insert(name.value.clone()) {
                return Err(name.at.problem(format!("the field `{}` is there twice", name.value)));
            }
            let type_id = self.avro_type(needed(doc, "type")?, scope)?;
            // A decoder cannot fill in a default of another type, so that is as good as none.
            let default =
                doc.get("default").map(Doc::value).filter(|value| self.inventory.types.avro.admits(type_id, value));
            Ok(Field {
                name: name.value,
                aliases: texts(doc, "aliases"),
                type_id,
                default,
                doc: doc.text_of("doc").unwrap_or_default().to_owned(),
                deprecated: doc.get("deprecated").is_some_and(|mark| mark.boolean() != Some(false)),
                at: name.at,
            })
        });
        fields.collect()
    }

    /// A name means the definition in the same schema, else the one in the nearest file. A full name that no file
    /// defines may live in a registry; a short one is a mistake.
    pub(super) fn link_avro(&mut self) {
        let types = &mut self.inventory.types.avro;
        for used in std::mem::take(&mut self.avro.uses) {
            let definitions = self.avro.definitions.get(&used.full).or(self.avro.definitions.get(&used.written));
            let nearness = |(schema, id): &&(usize, TypeId)| {
                (*schema == used.schema, shared_prefix(&types[*id].at.file.path, &types[used.id].at.file.path))
            };
            match definitions.into_iter().flatten().max_by_key(nearness) {
                Some((_, target)) => types[used.id].shape = Shape::Reference(*target),
                None if used.written.contains('.') => {}
                None => {
                    let problem =
                        types[used.id].at.problem(format!("no file defines the Avro type `{}`", used.written));
                    self.broken.insert(Payload::Avro(used.id), problem);
                }
            }
        }
    }
}

fn logical(doc: Doc<'_>) -> Result<Option<Logical>, Problem> {
    Ok(match doc.text_of("logicalType") {
        Some("decimal") => Some(Logical::Decimal {
            precision: needed(doc, "precision")?.count()?,
            scale: doc.get("scale").map_or(Ok(0), Doc::count)?,
        }),
        other => other.map(|name| Logical::Other(name.to_owned())),
    })
}
