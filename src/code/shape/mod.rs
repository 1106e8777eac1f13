//! Compiles a type to the JSON that its serializer writes, as a graph of assertions. A work list, not recursion,
//! follows one type to the next.

mod classes;
mod enums;
mod field;
mod members;
mod nodes;
mod python;
mod scripts;
mod structs;
mod subtypes;

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

pub use enums::variant_name;
pub use scripts::values;
pub use structs::Serde;

use super::declarations::{Case, Expr, Kind, Modifiers, attribute};
use super::language::Language;
use super::program::{Decl, Form, In, Program, Ty};
use super::serializers::{Encoding, Omit, Standard, Switch, serializers};
use super::spelling::Naming;
use crate::model::{Kinds, Location, Span, Value};
use crate::schema::json::{Assertion, Note, SchemaId, Schemas};
use field::{Converter, Field, Null, Presence};
use subtypes::{Subtypes, Tag};

/// How many aliases in a row are seen through.
const MOST_ALIASES: usize = 64;
/// Generics that grow as they recur would never end.
const MOST_INSTANCES: usize = 2000;

/// A type without what only wraps it.
struct Core {
    ty: Ty,
    is_nullable: bool,
    is_optional: bool,
    limits: Vec<(&'static str, Value)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Job {
    /// The fields of an object, which all its uses share.
    Fields(Ty, Encoding),
    /// An item or a variant, at a place.
    Value(Ty, Encoding, Null, Span),
}

pub struct Compiler<'a, 'p> {
    program: &'a Program<'p>,
    schemas: &'a mut Schemas,
    started: FxHashMap<(Job, String), SchemaId>,
    waiting: Vec<(Job, SchemaId)>,
    instances: FxHashMap<Decl<'p>, usize>,
    /// The types that syntax errors hide.
    pub spoiled: IndexSet<Decl<'p>>,
    /// Each file with a file whose types it uses.
    pub uses: BTreeSet<(String, String)>,
}

/// The fields of a type that is written as an object.
fn fields<'p>(program: &Program<'p>, ty: Ty, encoding: Encoding) -> Option<Vec<Field<'p>>> {
    let (language, decl) = match program.form(ty) {
        Form::Value(In { own: Expr::Object(entries, _), .. }, scope) => {
            return Some(scripts::literal_fields(program, entries, *scope, encoding));
        }
        Form::Declared(decl, _) => (decl.source.language, Some(*decl)),
        Form::Object(written, _) => (written.source.language, None),
        _ => (Language::TypeScript, None),
    };
    match language {
        Language::CSharp | Language::Java | Language::Kotlin => Some(classes::fields(program, ty, decl?, encoding)),
        Language::Go => Some(structs::go_fields(program, ty)),
        Language::Rust => Some(structs::serde_fields(program, ty, encoding.naming)),
        Language::TypeScript => scripts::typescript_fields(program, ty),
        Language::Python => Some(match python::returned_literal(program, ty) {
            Some((literal, scope)) => fields(program, program.type_of(literal, scope), Encoding::default())?,
            None => python::fields(program, ty, encoding),
        }),
    }
}

/// The keys that are written for the type, each with its type. `None` if it is no object.
pub fn keys<'p>(program: &Program<'p>, ty: Ty, encoding: Encoding) -> Option<Vec<(String, Ty)>> {
    Some(fields(program, ty, encoding)?.into_iter().map(|field| (field.name, field.ty)).collect())
}

impl<'a, 'p> Compiler<'a, 'p> {
    pub fn new(program: &'a Program<'p>, schemas: &'a mut Schemas) -> Self {
        let (started, instances) = Default::default();
        Self {
            program,
            schemas,
            started,
            waiting: Vec::new(),
            instances,
            spoiled: IndexSet::new(),
            uses: BTreeSet::new(),
        }
    }

    pub fn payload(&mut self, ty: Ty, encoding: Encoding, at: &Location) -> SchemaId {
        let core = self.core(ty, encoding);
        let id = self.value(core, encoding, Null::AsTyped, at);
        self.finish(id)
    }

    pub fn variant_payload(&mut self, decl: Decl<'p>, case: &'p Case) -> SchemaId {
        let id = self.variant(self.program.declared(decl), decl, case);
        self.finish(id)
    }

    /// Several literals of one name are one object, whose keys are optional unless all have them.
    pub fn literal_payload(&mut self, literals: &[(Ty, Encoding)], at: &Location) -> SchemaId {
        let mut merged = IndexMap::<String, (Field<'p>, usize)>::new();
        for field in literals.iter().flat_map(|(ty, encoding)| fields(self.program, *ty, *encoding).unwrap_or_default())
        {
            let (first, count) = merged.entry(field.name.clone()).or_insert((field.clone(), 0));
            *count += 1;
            first.ty = if first.ty == field.ty { field.ty } else { Ty::UNKNOWN };
        }
        let field = |(field, count)| {
            if count < literals.len() { Field { presence: Presence::Optional, ..field } } else { field }
        };
        let mut parts = self.properties(merged.into_values().map(field).collect());
        parts.push(self.schemas.leaf(Assertion::Type(Kinds::OBJECT), "type", at.clone()));
        let id = self.schemas.all(parts, at.clone());
        self.finish(id)
    }

    fn finish(&mut self, root: SchemaId) -> SchemaId {
        while let Some((job, id)) = self.waiting.pop() {
            let at = self.schemas[id].at.clone();
            self.schemas[id].parts = match job {
                Job::Fields(ty, encoding) => self.properties(fields(self.program, ty, encoding).unwrap_or_default()),
                Job::Value(ty, encoding, null, _) => {
                    let core = self.core(ty, encoding);
                    let value = self.value(core, encoding, null, &at);
                    std::mem::take(&mut self.schemas[value].parts)
                }
            };
        }
        root
    }

    fn later(&mut self, job: Job, at: &Location) -> SchemaId {
        *self.started.entry((job, at.file.path.clone())).or_insert_with(|| {
            let id = self.schemas.all(Vec::new(), at.clone());
            self.waiting.push((job, id));
            id
        })
    }

    fn inner(&mut self, ty: Ty, encoding: Encoding, at: &Location) -> SchemaId {
        self.later(Job::Value(ty, encoding, Null::AsTyped, at.span), at)
    }

    /// Where nothing is said of null for a collection, nothing is said for its items.
    fn item(&mut self, ty: Ty, encoding: Encoding, null: Null, at: &Location) -> SchemaId {
        let language = Language::of(&at.file.path).filter(|_| null == Null::Unsaid);
        let null = language.map_or(Null::AsTyped, |language| Null::of(self.program, ty, language));
        self.later(Job::Value(ty, encoding, null, at.span), at)
    }

    fn properties(&mut self, fields: Vec<Field<'p>>) -> Vec<SchemaId> {
        let mut parts = Vec::new();
        let names: Vec<String> = fields.iter().map(|field| field.name.clone()).collect();
        for field in fields {
            let (at, type_at) = (field.source.at(field.at), field.source.at(field.type_at));
            let mut core = self.core(field.ty, field.encoding);
            let form = self.program.form(core.ty);
            if let (Form::Map(value), "") = (form, field.name.as_str()) {
                let names = names.iter().filter(|name| !name.is_empty()).cloned().collect();
                let (others, value) = (Assertion::Additional { names, patterns: Vec::new() }, *value);
                let value = self.inner(value, field.encoding, &type_at);
                parts.push(self.schemas.add(others, vec![value], "additionalProperties", at));
                continue;
            }

            let may_be_empty = matches!(form, Form::List(_) | Form::Map(_) | Form::Scalar(Standard::String, _));
            let is_omitted = match field.omit {
                Omit::Nothing | Omit::Default => false,
                Omit::Chosen => true,
                Omit::Null => core.is_nullable,
                Omit::Empty => core.is_nullable || may_be_empty,
                // Jackson counts what is empty among the defaults.
                Omit::Zero if field.source.language.family() == Language::Java => {
                    core.is_nullable || may_be_empty || matches!(form, Form::Scalar(..))
                }
                Omit::Zero => core.is_nullable || Null::of(self.program, core.ty, Language::CSharp) == Null::AsTyped,
            };
            let omits_null = !matches!(field.omit, Omit::Nothing | Omit::Default | Omit::Chosen);
            let presence = if is_omitted || core.is_optional { Presence::Optional } else { field.presence };
            // The option with which kotlinx leaves a null out also lets its decoder do without it.
            let is_filled = core.is_optional || field.encoding.serializer.is_some_and(field::is_kotlinx);
            let is_demanded = is_omitted && !is_filled && field.presence == Presence::Required;
            // Leaving out a null that nothing was said of says nothing either.
            let is_unclear = presence == Presence::Written && omits_null && field.null == Null::Unsaid;
            core.is_nullable &= !omits_null;
            let mut value = self.value(core, field.encoding, field.null, &type_at);
            if let Some(converter) = &field.converter {
                value = self.hand_written(converter, value, &type_at);
            }
            if field.name.is_empty() {
                parts.push(value);
                continue;
            }
            let notes = [
                (field.is_loosely_spelled, Note::AnySpelling),
                (presence == Presence::Written, Note::Filled),
                (is_demanded, Note::Demanded),
                (is_unclear, Note::UnclearRequirement),
            ];
            for (_, note) in notes.into_iter().filter(|(holds, _)| *holds) {
                let note = self.schemas.leaf(Assertion::Note(note), "type", type_at.clone());
                self.schemas[value].parts.push(note);
            }
            self.schemas[value].retirement = nodes::retirement(&field).map(Box::new);
            parts.push(self.schemas.add(
                Assertion::Property(field.name.clone()),
                vec![value],
                "properties",
                at.clone(),
            ));
            if presence != Presence::Optional && !is_unclear {
                let stated = presence == Presence::Required;
                parts.push(self.schemas.leaf(Assertion::Required { name: field.name, stated }, "required", at));
            }
        }
        parts
    }

    fn core(&self, ty: Ty, encoding: Encoding) -> Core {
        let program = self.program;
        let mut core = Core { ty, is_nullable: false, is_optional: false, limits: Vec::new() };
        for _ in 0..MOST_ALIASES {
            let form = program.form(core.ty);
            core.is_nullable |= matches!(form, Form::Nullable(_));
            core.is_optional |= matches!(form, Form::Optional(_));
            let next = match form {
                Form::Nullable(inner) | Form::Optional(inner) => Some(*inner),
                Form::Limited(inner, limits) => {
                    core.limits.extend(limits.iter().cloned());
                    Some(*inner)
                }
                Form::Union(options) => {
                    let is_null = |own: &Ty| matches!(program.form(*own), Form::Literal(Value::Null));
                    let is_absent = |own: &Ty| matches!(program.form(*own), Form::Scalar(Standard::Absent, _));
                    core.is_nullable |= options.iter().any(is_null);
                    core.is_optional |= options.iter().any(is_absent);
                    let rest: Vec<Ty> =
                        options.iter().copied().filter(|own| !is_null(own) && !is_absent(own)).collect();
                    (rest.len() < options.len())
                        .then(|| if let [only] = rest[..] { only } else { program.intern(Form::Union(rest)) })
                }
                // A brand, as in `string & { brand: "id" }`.
                Form::Intersection(parts) => {
                    parts.iter().copied().find(|own| matches!(program.form(*own), Form::Scalar(..)))
                }
                Form::Scalar(Standard::Bytes, _) if encoding.has(Switch::BytesAsNumbers) => {
                    Some(program.intern(Form::List(program.intern(Form::Scalar(Standard::Int8, "byte")))))
                }
                Form::List(item) if encoding.has(Switch::CharactersAsText) => {
                    Some(*item).filter(|item| matches!(program.form(*item), Form::Scalar(_, "char")))
                }
                Form::Index(..) | Form::Keys(_) => scripts::looked_up(program, core.ty, 0),
                Form::Outside { name, arguments, .. } if name.ends_with("NonNullable") => {
                    arguments.first().map(|own| program.bare(*own))
                }
                Form::Declared(decl, _) if decl.is_spoiled || self.converter(core.ty, *decl, encoding).is_some() => {
                    None
                }
                Form::Declared(decl, _)
                    if decl.source.language == Language::Go && self.go_constants(core.ty, *decl).is_some() =>
                {
                    None
                }
                Form::Declared(decl, _)
                    if decl.source.language == Language::Rust
                        && Serde::of(&decl.own.attributes).has("transparent")
                        && decl.target.is_none() =>
                {
                    structs::serde_fields(program, core.ty, Naming::AsWritten).first().map(|field| field.ty)
                }
                Form::Declared(decl, _) if decl.source.language == Language::Python => {
                    program.target(core.ty).or_else(|| python::root(program, core.ty))
                }
                Form::Declared(decl, _) => {
                    program.target(core.ty).or_else(|| classes::only_value(program, core.ty, *decl, encoding))
                }
                _ => None,
            };
            let Some(next) = next else { break };
            core.ty = next;
        }
        core
    }

    fn go_constants(&self, ty: Ty, decl: Decl<'p>) -> Option<(Standard, enums::Cases)> {
        let Form::Scalar(kind, _) = self.program.form(self.program.target(ty)?) else { return None };
        Some((*kind, enums::go_constants(self.program, decl)?))
    }

    /// The hand-written code that writes the whole type.
    fn converter(&self, ty: Ty, decl: Decl<'p>, encoding: Encoding) -> Option<Converter<'p>> {
        let (program, language) = (self.program, decl.source.language);
        let mut hooks = serializers(language).flat_map(|serializer| &serializer.hooks);
        let hook = match language {
            Language::CSharp | Language::Java | Language::Kotlin => {
                return classes::own_converter(program, ty, decl, encoding);
            }
            Language::Rust => {
                let named = Serde::of(&decl.own.attributes).converter(program, program.inside(ty, decl));
                let writes = |half: &Decl<'p>| {
                    half.kind == Kind::Extension && half.bases.iter().any(|base| base.name() == Some("Serialize"))
                };
                let own = program.halves(decl).into_iter().find(writes);
                return named.or(own.map(|own| Converter {
                    tokens: own.source.tokens(own.extent).replace(&decl.name, ""),
                    source: own.source,
                    at: own.at,
                }));
            }
            Language::Python => {
                let methods = program
                    .lineage(ty)
                    .iter()
                    .filter_map(|own| program.decl(*own))
                    .map(|own| program.methods(own))
                    .collect::<Vec<_>>();
                methods
                    .iter()
                    .flat_map(|all| all.iter())
                    .copied()
                    .find(|own| attribute(&own.attributes, "model_serializer").is_some())
            }
            _ => {
                hooks.find_map(|hook| program.method(ty, hook)).filter(|hook| !hook.modifiers.has(Modifiers::ABSTRACT))
            }
        }?;
        Some(Converter {
            tokens: hook.source.tokens(hook.extent).replace(&decl.name, ""),
            source: hook.source,
            at: hook.at,
        })
    }

    fn hand_written(&mut self, converter: &Converter<'p>, members: SchemaId, at: &Location) -> SchemaId {
        self.note_use(at, converter.source.path());
        let code = nodes::opaque(
            self.schemas,
            "hand-written serialization",
            &converter.tokens,
            Vec::new(),
            &converter.source.at(converter.at),
        );
        let members = nodes::opaque(self.schemas, "members behind hand-written serialization", "", vec![members], at);
        self.schemas.all(vec![code, members], at.clone())
    }

    fn note_use(&mut self, at: &Location, used: &str) {
        if at.file.path != used {
            self.uses.insert((at.file.path.clone(), used.to_owned()));
        }
    }

    fn value(&mut self, core: Core, encoding: Encoding, null: Null, at: &Location) -> SchemaId {
        let (is_unsaid, of_items) = (null == Null::Unsaid && !core.is_nullable, null);
        let null = if core.is_nullable || is_unsaid { Kinds::NULL } else { Kinds::NONE };
        let (kinds, mut parts) = match self.collection(core.ty, encoding, of_items, at) {
            Some(collection) => collection,
            None => self.assertions(core.ty, encoding, null, at),
        };
        let is_whole = kinds == Kinds::NUMBER && core.limits.contains(&("multipleOf", Value::Number(1.into())));
        if kinds != Kinds::ALL {
            let kinds = if is_whole { Kinds::INTEGER } else { kinds };
            parts.insert(0, self.schemas.leaf(Assertion::Type(kinds | null), "type", at.clone()));
        }
        let limits = core.limits.iter().filter(|(keyword, _)| !is_whole || *keyword != "multipleOf");
        let assertions = limits
            .filter_map(|(keyword, limit)| nodes::limit(keyword, limit, kinds))
            .chain(is_unsaid.then_some((Assertion::Note(Note::UnclearNull), "type")));
        parts.extend(assertions.map(|(assertion, keyword)| self.schemas.leaf(assertion, keyword, at.clone())));
        self.schemas.all(parts, at.clone())
    }

    fn collection(&mut self, ty: Ty, encoding: Encoding, null: Null, at: &Location) -> Option<(Kinds, Vec<SchemaId>)> {
        let program = self.program;
        let (kinds, items) = match program.form(ty) {
            Form::List(item) => (Kinds::ARRAY, vec![(Assertion::Items { from: 0, onward: true }, *item)]),
            Form::Map(value) => {
                (Kinds::OBJECT, vec![(Assertion::Additional { names: BTreeSet::new(), patterns: Vec::new() }, *value)])
            }
            Form::Tuple(items) => {
                let item = |(from, item): (usize, &Ty)| (Assertion::Items { from, onward: false }, *item);
                (Kinds::ARRAY, items.iter().enumerate().map(item).collect())
            }
            _ => return None,
        };
        let mut parts = Vec::new();
        for (assertion, mut item) in items {
            // An array has no gaps, so `undefined` is written as null.
            if kinds == Kinds::ARRAY && self.core(item, encoding).is_optional {
                item = program.intern(Form::Nullable(item));
            }
            let item = self.item(item, encoding, null, at);
            parts.push(self.schemas.add(assertion, vec![item], "items", at.clone()));
        }
        // TypeScript's tuples may have optional items and a rest.
        if matches!(program.form(ty), Form::Tuple(_)) && Language::of(&at.file.path) != Some(Language::TypeScript) {
            let limit = parts.len();
            for (upper, keyword) in [(false, "minItems"), (true, "maxItems")] {
                parts.push(self.schemas.leaf(Assertion::Size { of: kinds, limit, upper }, keyword, at.clone()));
            }
        }
        Some((kinds, parts))
    }

    /// The JSON types of a value that is no collection, and what else holds of it.
    fn assertions(&mut self, ty: Ty, encoding: Encoding, null: Kinds, at: &Location) -> (Kinds, Vec<SchemaId>) {
        let program = self.program;
        match program.form(ty) {
            Form::Unknown => (Kinds::ALL, vec![self.schemas.leaf(Assertion::Note(Note::Sample), "type", at.clone())]),
            Form::Scalar(kind, _) => nodes::scalar(self.schemas, *kind, encoding, at),
            Form::Literal(_) | Form::Union(_) if let Some(values) = values(program, ty, 0) => nodes::cases(
                self.schemas,
                enums::Cases { values: values.into_iter().collect(), ..Default::default() },
                null,
                at,
            ),
            Form::Union(options) => {
                let variants = options.iter().map(|option| self.inner(*option, encoding, at)).collect();
                nodes::any_of(self.schemas, variants, null, at)
            }
            Form::Value(In { own: Expr::List(_), .. }, _) => (Kinds::ARRAY, Vec::new()),
            Form::Declared(decl, _) => self.declared(ty, *decl, encoding, null, at),
            Form::Object(..) | Form::Value(..) => (Kinds::OBJECT, vec![self.later(Job::Fields(ty, encoding), at)]),
            Form::Intersection(_) | Form::Outside { .. } if scripts::typescript_fields(program, ty).is_some() => {
                (Kinds::OBJECT, vec![self.later(Job::Fields(ty, encoding), at)])
            }
            Form::Intersection(parts) => {
                (Kinds::ALL, parts.iter().map(|part| self.inner(*part, encoding, at)).collect())
            }
            Form::Outside { arguments, .. } => {
                let arguments = arguments.iter().map(|argument| self.inner(*argument, encoding, at)).collect();
                (
                    Kinds::ALL,
                    vec![nodes::opaque(
                        self.schemas,
                        nodes::OUTSIDE,
                        program.name_of(ty).unwrap_or_default(),
                        arguments,
                        at,
                    )],
                )
            }
            Form::Other(text) => (Kinds::ALL, vec![nodes::opaque(self.schemas, nodes::OUTSIDE, text, Vec::new(), at)]),
            _ => (Kinds::ALL, Vec::new()),
        }
    }

    fn declared(
        &mut self,
        ty: Ty,
        decl: Decl<'p>,
        encoding: Encoding,
        null: Kinds,
        at: &Location,
    ) -> (Kinds, Vec<SchemaId>) {
        let program = self.program;
        let lineage = program.lineage(ty);
        let all = || lineage.iter().filter_map(|own| program.decl(*own)).flat_map(|own| program.halves(own));
        all().for_each(|own| self.note_use(at, own.source.path()));
        if let Some(spoiled) = all().find(|own| own.is_spoiled && own.kind != Kind::Extension) {
            self.spoiled.insert(spoiled);
            return (Kinds::ALL, vec![self.schemas.leaf(Assertion::Unread, "allOf", at.clone())]);
        }
        let instances = self.instances.entry(decl).or_default();
        *instances += usize::from(!decl.generics.is_empty());
        if *instances > MOST_INSTANCES {
            return (
                Kinds::ALL,
                vec![nodes::opaque(self.schemas, nodes::OUTSIDE, &decl.source.tokens(decl.extent), Vec::new(), at)],
            );
        }
        let Some(converter) = self.converter(ty, decl, encoding) else {
            return self.by_members(ty, decl, encoding, null, at);
        };
        let (_, members) = self.by_members(ty, decl, encoding, Kinds::NONE, &decl.location());
        let members = self.schemas.all(members, decl.location());
        (Kinds::ALL, vec![self.hand_written(&converter, members, &decl.location())])
    }

    fn by_members(
        &mut self,
        ty: Ty,
        decl: Decl<'p>,
        encoding: Encoding,
        null: Kinds,
        at: &Location,
    ) -> (Kinds, Vec<SchemaId>) {
        let (program, language, here) = (self.program, decl.source.language, decl.location());
        let is_tagged =
            Serde::of(&decl.own.attributes).has("tag") || decl.cases.iter().any(|case| case.content.is_some());
        match decl.kind {
            Kind::Enum if language == Language::Rust && is_tagged => {
                let key = (Job::Value(ty, Encoding::default(), Null::AsTyped, Span::default()), here.file.path.clone());
                let known = self.started.get(&key).copied();
                let id = known.unwrap_or_else(|| self.schemas.add(Assertion::AnyOf, Vec::new(), "anyOf", here.clone()));
                if known.is_none() {
                    self.started.insert(key, id);
                    self.schemas[id].parts =
                        enums::written_variants(decl).map(|case| self.variant(ty, decl, case)).collect();
                }
                if null.is_empty() { (Kinds::ALL, vec![id]) } else { nodes::any_of(self.schemas, vec![id], null, at) }
            }
            Kind::Enum => nodes::cases(self.schemas, enums::cases(program, ty, decl, encoding), null, &here),
            Kind::Alias
                if let Some((kind, cases)) = self.go_constants(ty, decl).filter(|_| language == Language::Go) =>
            {
                let (kinds, mut parts) = nodes::scalar(self.schemas, kind, encoding, at);
                parts.extend(nodes::cases(self.schemas, cases, null, &here).1);
                (kinds, parts)
            }
            Kind::Alias => (
                Kinds::ALL,
                program
                    .target(ty)
                    .filter(|_| self.converter(ty, decl, encoding).is_some())
                    .map(|target| self.inner(target, encoding, &here))
                    .into_iter()
                    .collect(),
            ),
            Kind::Interface if matches!(language, Language::Go | Language::Rust) => (Kinds::ALL, Vec::new()),
            _ if let Some(key) = Serde::of(&decl.own.attributes).text("tag") => {
                let name = Serde::of(&decl.own.attributes).text("rename").unwrap_or(&decl.name).to_owned();
                let fields = self.later(Job::Fields(ty, encoding), &here);
                (Kinds::OBJECT, nodes::tag(self.schemas, key, Value::String(name), fields, &here))
            }
            _ => match subtypes::subtypes(program, ty, decl, encoding) {
                Some(Subtypes { tag, all }) if matches!(all[..], [(_, only)] if only == ty) => {
                    (Kinds::OBJECT, self.subtype(&tag, all[0].clone(), encoding, &here))
                }
                Some(Subtypes { tag, all }) => {
                    let variant = |sub: (Option<Value>, Ty)| {
                        let at = program.decl(sub.1).map_or_else(|| here.clone(), Decl::location);
                        self.note_use(&here, &at.file.path);
                        let parts = self.subtype(&tag, sub, encoding, &at);
                        nodes::tagged(self.schemas, None, parts, &at)
                    };
                    let variants = all.into_iter().map(variant).collect();
                    nodes::any_of(self.schemas, variants, null, &here)
                }
                None => (Kinds::OBJECT, vec![self.later(Job::Fields(ty, encoding), &here)]),
            },
        }
    }

    /// What holds of the object that is written for a subtype with this name.
    fn subtype(
        &mut self,
        tag: &Tag,
        (name, ty): (Option<Value>, Ty),
        encoding: Encoding,
        at: &Location,
    ) -> Vec<SchemaId> {
        let fields = self.later(Job::Fields(ty, encoding), at);
        match (tag, name) {
            (Tag::Under(key), Some(name)) => nodes::tag(self.schemas, key, name, fields, at),
            (Tag::Under(key), None) => vec![fields, nodes::without(self.schemas, key, at)],
            (Tag::Around, Some(name)) => {
                let content = nodes::tagged(self.schemas, None, vec![fields], at);
                nodes::required(self.schemas, &name.plain(), content, at)
            }
            _ => vec![fields],
        }
    }

    /// One variant of a Rust enum, in whichever of serde's four ways it is tagged.
    fn variant(&mut self, ty: Ty, decl: Decl<'p>, case: &'p Case) -> SchemaId {
        let (container, own, at) =
            (Serde::of(&decl.own.attributes), Serde::of(&case.attributes), decl.source.at(case.at));
        let naming = own.naming("rename_all").or(container.naming("rename_all_fields")).unwrap_or_default();
        let content = case.content.as_ref().map(|content| self.program.resolve(content, self.program.inside(ty, decl)));
        let content = content.map(|content| self.inner(content, Encoding { naming, ..Encoding::default() }, &at));
        let name = variant_name(decl, case);
        let mut under =
            |key: &str| content.map(|content| nodes::required(self.schemas, key, content, &at)).unwrap_or_default();
        let (tag, parts) = match (container.text("tag"), container.text("content")) {
            _ if container.has("untagged") || own.has("untagged") => {
                return content.unwrap_or_else(|| self.schemas.leaf(Assertion::Type(Kinds::NULL), "type", at));
            }
            (Some(tag), Some(key)) => (Some(tag), under(key)),
            (Some(tag), None) => (Some(tag), Vec::from_iter(content)),
            (None, _) if content.is_some() => (None, under(&name)),
            (None, _) => return self.schemas.leaf(Assertion::Enum([Value::String(name)].into()), "enum", at),
        };
        nodes::tagged(self.schemas, tag.zip(Some(Value::String(name))), parts, &at)
    }
}
