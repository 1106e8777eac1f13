//! Avro schemas, with named types resolved across files.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Field, Logical, Name, Primitive, Shape, TypeId, Types, full_name, namespace_of};
use crate::model::{MAX_DEPTH, Problem, too_deep};
use crate::resolve::{Resolved, Resolver};
use crate::source::shared_prefix;
use crate::syntax::document::Doc;

/// Compiles the Avro schemas of one side.
pub struct Compiler<'a> {
    pub types: Types,
    resolver: Rc<Resolver<'a>>,
    compiled: FxHashMap<usize, Result<TypeId, Problem>>,
    /// By full name: each definition with the schema that it stands in.
    definitions: FxHashMap<String, Vec<(usize, TypeId)>>,
    uses: Vec<NameUse>,
}

/// A name that stands for a type.
struct NameUse {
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

impl<'a> Compiler<'a> {
    pub fn new(resolver: Rc<Resolver<'a>>) -> Self {
        Self {
            types: Types::default(),
            resolver,
            compiled: FxHashMap::default(),
            definitions: FxHashMap::default(),
            uses: Vec::new(),
        }
    }

    pub fn schema(&mut self, doc: Doc<'a>) -> Result<TypeId, Problem> {
        self.document(doc, 0)
    }

    fn document(&mut self, doc: Doc<'a>, depth: usize) -> Result<TypeId, Problem> {
        if let Some(known) = self.compiled.get(&doc.identity()) {
            return known.clone();
        }
        let result = self.any_type(doc, Scope { schema: doc.identity(), namespace: "", depth });
        self.compiled.insert(doc.identity(), result.clone());
        result
    }

    fn any_type(&mut self, doc: Doc<'a>, scope: Scope<'_>) -> Result<TypeId, Problem> {
        let scope = Scope { depth: scope.depth + 1, ..scope };
        if scope.depth > MAX_DEPTH {
            return Err(doc.at().problem(too_deep()));
        }
        if doc.get("$ref").is_some() {
            return match self.resolver.dereference(doc)? {
                Resolved::Node(target) => self.document(target.doc, scope.depth),
                Resolved::External(url) => Ok(self.types.add(Shape::Unresolved(url), doc.at())),
            };
        }
        if doc.is_list() {
            let branches = doc.items().map(|branch| match branch.is_list() {
                true => Err(branch.at().problem("a union cannot hold a union")),
                false => self.any_type(branch, scope),
            });
            let union = Shape::Union(branches.collect::<Result<_, _>>()?);
            return Ok(self.types.add(union, doc.key_at()));
        }
        let kind = if doc.is_map() { needed(doc, "type")? } else { doc };
        let Some(written) = kind.text().or(kind.is_null().then_some("null")) else {
            return self.any_type(kind, scope);
        };
        let shape = match (written, Primitive::named(written)) {
            (_, Some(primitive)) => Shape::Primitive(primitive),
            ("record" | "error" | "enum" | "fixed", _) if doc.is_map() => return self.named_type(doc, written, scope),
            ("array", _) => Shape::Array(self.any_type(needed(doc, "items")?, scope)?),
            ("map", _) => Shape::Map(self.any_type(needed(doc, "values")?, scope)?),
            _ => Shape::Unresolved(full_name(written, scope.namespace)),
        };
        let id = self.types.add(shape, kind.at());
        if let Shape::Unresolved(full) = &self.types[id].shape {
            self.uses.push(NameUse { id, schema: scope.schema, written: written.to_owned(), full: full.clone() });
        }
        self.types[id].logical = logical(doc)?;
        Ok(id)
    }

    fn named_type(&mut self, doc: Doc<'a>, kind: &str, scope: Scope<'_>) -> Result<TypeId, Problem> {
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
            _ => Shape::Record(self.fields(needed(doc, "fields")?, Scope { namespace, ..scope })?),
        };
        let id = self.types.add(shape, name.at);
        self.definitions.entry(full.clone()).or_default().push((scope.schema, id));
        let added = &mut self.types[id];
        added.name = Some(Name { full, aliases: texts(doc, "aliases") });
        added.logical = logical(doc)?;
        doc.text_of("doc").unwrap_or_default().clone_into(&mut added.doc);
        Ok(id)
    }

    fn fields(&mut self, list: Doc<'a>, scope: Scope<'_>) -> Result<Vec<Field>, Problem> {
        if !list.is_list() {
            return Err(list.expected("a list"));
        }
        let mut seen = FxHashSet::default();
        let fields = list.items().map(|doc| {
            let name = needed(doc, "name")?.located_text()?;
            if !seen.insert(name.value.clone()) {
                return Err(name.at.problem(format!("the field `{}` is there twice", name.value)));
            }
            let type_id = self.any_type(needed(doc, "type")?, scope)?;
            // A decoder cannot fill in a default of another type, so that is as good as none.
            let default = doc.get("default").map(Doc::value).filter(|value| self.types.admits(type_id, value));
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
    /// defines may live in a registry; a short one is a mistake, which is given with the type that has it.
    pub fn link(self) -> (Types, Vec<(TypeId, Problem)>) {
        let (mut types, mut broken) = (self.types, Vec::new());
        for used in self.uses {
            let definitions = self.definitions.get(&used.full).or(self.definitions.get(&used.written));
            let nearness = |(schema, id): &&(usize, TypeId)| {
                (*schema == used.schema, shared_prefix(&types[*id].at.file.path, &types[used.id].at.file.path))
            };
            match definitions.into_iter().flatten().max_by_key(nearness) {
                Some((_, target)) => {
                    self.resolver.record(&types[used.id].at.file, &types[*target].at.file);
                    types[used.id].shape = Shape::Reference(*target);
                }
                None if used.written.contains('.') => {}
                None => {
                    let problem =
                        types[used.id].at.problem(format!("no file defines the Avro type `{}`", used.written));
                    broken.push((used.id, problem));
                }
            }
        }
        (types, broken)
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
