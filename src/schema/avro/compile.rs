//! Avro schemas, with named types resolved across files.

use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    Attributes, Field, Logical, Name, Primitive, Shape, TypeId, Types, defaults, full_name, namespace_of, unqualified,
};
use crate::model::{MAX_DEPTH, Problem, Retirement, too_deep};
use crate::resolve::{Outreach, Resolved, Resolver};
use crate::schema::{Mark, Marks};
use crate::source::shared_prefix;
use crate::syntax::document::Doc;

/// Compiles the Avro schemas of one side.
pub struct AvroCompiler<'a> {
    pub types: Types,
    resolver: Rc<Resolver<'a>>,
    compiled: FxHashMap<usize, Result<TypeId, Problem>>,
    /// By full name: each definition with the schema that it stands in.
    definitions: FxHashMap<String, Vec<(usize, TypeId)>>,
    uses: Vec<NameUse>,
    /// Each flaw that leaves the rest of its schema readable, with the type that has it.
    broken: Vec<(TypeId, Problem)>,
}

/// A name that stands for a type.
struct NameUse {
    id: TypeId,
    schema: usize,
    written: String,
    full: String,
}

#[derive(Clone, Copy)]
struct NameScope<'n> {
    schema: usize,
    namespace: &'n str,
    depth: usize,
}

fn texts(doc: Doc<'_>, key: &str) -> Vec<String> {
    doc.items_of(key).filter_map(Doc::text).map(str::to_owned).collect()
}

fn needed<'a>(doc: Doc<'a>, key: &str) -> Result<Doc<'a>, Problem> {
    doc.get(key).ok_or_else(|| doc.at().problem(format!("this Avro definition needs `{key}`")))
}

fn attributes(doc: Doc<'_>, read: &[&str]) -> Attributes {
    let mut attributes = Attributes::new();
    attributes.extend(
        doc.members().filter(|(key, _)| !read.contains(key)).map(|(key, value)| (key.to_owned(), value.value())),
    );
    attributes
}

/// In IDL, an annotation before the type lands on the type, though the field is meant. A named type's marks are its own.
fn retirement(field: Doc<'_>) -> Option<Retirement> {
    let mut marks = Marks::default();
    marks.read_keys(field);
    let types = field.get("type").into_iter().flat_map(|written| written.items().chain([written]));
    types.filter(|written| written.get("name").is_none()).for_each(|written| marks.read_keys(written));
    if let Some(doc) = field.get("doc") {
        marks.read_tags(doc.text().unwrap_or_default(), &doc.at());
    }
    marks.finish()
}

impl<'a> AvroCompiler<'a> {
    pub fn new(resolver: Rc<Resolver<'a>>) -> Self {
        let (types, compiled, definitions, uses, broken) = Default::default();
        Self { types, resolver, compiled, definitions, uses, broken }
    }

    pub fn schema(&mut self, doc: Doc<'a>) -> Result<TypeId, Problem> {
        self.document(doc, 0)
    }

    fn document(&mut self, doc: Doc<'a>, depth: usize) -> Result<TypeId, Problem> {
        if let Some(known) = self.compiled.get(&doc.identity()) {
            return known.clone();
        }
        let result = self.any_type(doc, NameScope { schema: doc.identity(), namespace: "", depth });
        self.compiled.insert(doc.identity(), result.clone());
        result
    }

    fn any_type(&mut self, doc: Doc<'a>, scope: NameScope<'_>) -> Result<TypeId, Problem> {
        let scope = NameScope { depth: scope.depth + 1, ..scope };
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
            let branches = branches.collect::<Result<_, _>>()?;
            return Ok(self.union(branches, doc));
        }
        let kind = if doc.is_map() { needed(doc, "type")? } else { doc };
        let Some(written) = kind.text().or(kind.is_null().then_some("null")) else {
            let id = self.any_type(kind, scope)?;
            self.types[id].attributes.extend(attributes(doc, &["type"]));
            return Ok(id);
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
        self.annotate(id, doc);
        Ok(id)
    }

    /// Branches are compared as the types that they name, so the union keeps what is said beside a name.
    fn union(&mut self, branches: Vec<TypeId>, doc: Doc<'a>) -> TypeId {
        let mut beside_names = Attributes::new();
        for branch in &branches {
            let branch = &mut self.types[*branch];
            if let Shape::Unresolved(name) = &branch.shape {
                let own = std::mem::take(&mut branch.attributes);
                beside_names
                    .extend(own.into_iter().map(|(key, value)| (format!("{}.{key}", unqualified(name)), value)));
            }
        }
        let id = self.types.add(Shape::Union(branches), doc.key_at());
        self.types[id].attributes = beside_names;
        id
    }

    /// Adds the logical type, and keeps all that has no other place as attributes.
    fn annotate(&mut self, id: TypeId, doc: Doc<'a>) {
        if !doc.is_map() {
            return;
        }
        let added = &mut self.types[id];
        added.logical = Logical::written(doc).filter(|logical| logical.fits(&added.shape));
        let of_name: &[&str] = if added.name.is_some() { &["name", "namespace", "aliases", "doc"] } else { &[] };
        let of_shape: &[&str] = match added.shape {
            Shape::Record(_) => &["fields"],
            Shape::Enum { .. } => &["symbols", "default"],
            Shape::Fixed(_) => &["size"],
            Shape::Array(_) => &["items"],
            Shape::Map(_) => &["values"],
            _ => &[],
        };
        let of_logical: &[&str] = match added.logical {
            Some(Logical::Decimal { .. }) => &["logicalType", "precision", "scale"],
            Some(_) => &["logicalType"],
            None => &[],
        };
        added.attributes = attributes(doc, &[&["type"], of_name, of_shape, of_logical].concat());
    }

    fn named_type(&mut self, doc: Doc<'a>, kind: &str, scope: NameScope<'_>) -> Result<TypeId, Problem> {
        let name = needed(doc, "name")?.located_text()?;
        let full = full_name(&name.value, doc.text_of("namespace").unwrap_or(scope.namespace));
        let namespace = namespace_of(&full);
        let mut flaws = Vec::new();
        let shape = match kind {
            "fixed" => Shape::Fixed(needed(doc, "size")?.count()?),
            "enum" => {
                needed(doc, "symbols")?;
                let (symbols, mut default) = (texts(doc, "symbols"), doc.text_of("default").map(str::to_owned));
                if default.take_if(|default| !symbols.contains(default)).is_some() {
                    flaws.push(needed(doc, "default")?.expected("one of the symbols"));
                }
                Shape::Enum { symbols, default }
            }
            _ => Shape::Record(self.fields(needed(doc, "fields")?, NameScope { namespace, ..scope }, &mut flaws)?),
        };
        let id = self.types.add(shape, name.at);
        self.definitions.entry(full.clone()).or_default().push((scope.schema, id));
        self.types[id].has_flawed_default = kind == "enum" && !flaws.is_empty();
        self.broken.extend(flaws.into_iter().map(|problem| (id, problem)));
        let aliases = texts(doc, "aliases").iter().map(|alias| full_name(alias, namespace)).collect();
        self.types[id].name = Some(Name { full, aliases });
        doc.text_of("doc").unwrap_or_default().clone_into(&mut self.types[id].doc);
        self.annotate(id, doc);
        Ok(id)
    }

    fn fields(&mut self, list: Doc<'a>, scope: NameScope<'_>, flaws: &mut Vec<Problem>) -> Result<Vec<Field>, Problem> {
        if !list.is_list() {
            return Err(list.expected("a list"));
        }
        let mut positions = FxHashMap::with_capacity_and_hasher(list.items().len(), FxBuildHasher);
        let mut fields = Vec::with_capacity(list.items().len());
        for doc in list.items() {
            let written = needed(doc, "name")?;
            let name = written.text().ok_or_else(|| written.expected("text"))?.trim();
            let position = *positions.entry(name).or_insert(fields.len());
            let mut others = attributes(doc, &["name", "aliases", "type", "default", "doc"]);
            let retirement = retirement(doc).map(Box::new);
            others
                .retain(|key, _| Mark::named(key).is_none_or(|mark| mark == Mark::ReplacedBy && retirement.is_none()));
            let field = Field {
                name: name.to_owned(),
                aliases: texts(doc, "aliases"),
                type_id: self.field_type(doc, scope)?,
                default: doc.get("default").map(Doc::value),
                doc: doc.text_of("doc").unwrap_or_default().to_owned(),
                retirement,
                is_repeated: position < fields.len(),
                misplaced_logical: Logical::written(doc),
                attributes: others,
                at: written.at(),
            };
            if field.is_repeated {
                flaws.push(field.at.problem(format!("the field `{name}` is there twice")));
                fields[position] = field;
            } else {
                fields.push(field);
            }
        }
        Ok(fields)
    }

    /// A flaw in a field's type leaves the other fields readable.
    fn field_type(&mut self, field: Doc<'a>, scope: NameScope<'_>) -> Result<TypeId, Problem> {
        match needed(field, "type").and_then(|written| self.any_type(written, scope)) {
            Err(problem) if problem.message != too_deep() => {
                let written = field.get("type").map(|written| written.value().plain()).unwrap_or_default();
                let id = self.types.add(Shape::Unreadable(written), problem.at.clone());
                self.broken.push((id, problem));
                Ok(id)
            }
            result => result,
        }
    }

    /// A name means the definition in the same schema, else an imported one, else the nearest. A full name that no file
    /// defines may live in a registry; a short one is a mistake, which is given with the type that has it.
    pub fn link(self) -> (Types, Vec<(TypeId, Problem)>) {
        let (mut types, mut broken) = (self.types, self.broken);
        for used in self.uses {
            let definitions = self.definitions.get(&used.full).or(self.definitions.get(&used.written));
            if definitions.into_iter().flatten().all(|(schema, _)| *schema != used.schema) {
                self.resolver.reach_out(Outreach::ByName);
            }
            let nearness = |(schema, id): &&(usize, TypeId)| {
                let (user, file) = (&types[used.id].at.file, &types[*id].at.file);
                (*schema == used.schema, self.resolver.is_used_by(file, user), shared_prefix(&file.path, &user.path))
            };
            match definitions.into_iter().flatten().max_by_key(nearness) {
                Some((_, target)) => {
                    self.resolver.record(&types[used.id].at.file, &types[*target].at.file);
                    types[used.id].shape = Shape::Reference(*target);
                }
                None if used.written.contains('.') => {}
                None if self.resolver.is_left_to_registry(&types[used.id].at.file, &used.full) => {}
                None => {
                    let problem =
                        types[used.id].at.problem(format!("no file defines the Avro type `{}`", used.written));
                    broken.push((used.id, problem));
                    types[used.id].shape = Shape::Unreadable(used.written);
                }
            }
        }
        defaults::set_aside_misfits(&mut types);
        (types, broken)
    }
}
