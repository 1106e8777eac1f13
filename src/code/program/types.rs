//! Types with their names resolved and their arguments filled in. Each is kept once, and known by its number.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::handles::Wanted;
use super::{Decl, Form, Func, In, Item, Program, Scope, Ty};
use crate::code::declarations::{Generic, Kind, Member, Modifiers, Type, last_part};
use crate::code::language::Language;
use crate::code::serializers::{Standard, standard};
use crate::model::Value;

/// A type whose arguments nest deeper is taken to grow without end.
const DEEPEST_ARGUMENT: usize = 24;
const MOST_ANCESTORS: usize = 200;

impl<'p> Program<'p> {
    pub fn form(&self, ty: Ty) -> &Form<'p> {
        &self.types.forms[ty.0].0
    }

    pub fn intern(&self, form: Form<'p>) -> Ty {
        let depth = form.inner().iter().map(|inner| self.types.forms[inner.0].1 + 1).max().unwrap_or(0);
        if depth > DEEPEST_ARGUMENT {
            return self.intern(Form::Other("a type that is nested too deeply".to_owned()));
        }
        *self.types.numbers.borrow_mut().entry(form).or_insert_with_key(|form| {
            self.types.forms.push(Box::new((form.clone(), depth)));
            Ty(self.types.forms.len() - 1)
        })
    }

    /// With its type parameters left open.
    pub fn declared(&self, decl: Decl<'p>) -> Ty {
        self.intern(Form::Declared(decl, Vec::new()))
    }

    pub fn decl(&self, ty: Ty) -> Option<Decl<'p>> {
        if let Form::Declared(decl, _) = self.form(ty) { Some(*decl) } else { None }
    }

    /// The position of the schema that the type is generated from.
    pub fn schema_of(&self, ty: Ty) -> Option<usize> {
        match self.form(ty) {
            Form::Outside { module, name, .. } => self.schemas.find(name, module),
            Form::Declared(decl, _) => self.schema_of_item(&Item::Type(*decl)),
            _ => None,
        }
    }

    pub fn schema_of_item(&self, item: &Item<'p>) -> Option<usize> {
        match item {
            Item::Outside { module, name } => self.schemas.find(name, module),
            Item::Type(decl) if decl.source.is_generated => {
                self.schemas.find(&decl.name, &format!("{}/{}", decl.source.path(), decl.package))
            }
            _ => None,
        }
    }

    /// The last part of its name.
    pub fn name_of(&self, ty: Ty) -> Option<&str> {
        match self.form(ty) {
            Form::Declared(decl, _) => Some(&decl.own.name),
            Form::Outside { name, .. } => Some(last_part(name)),
            _ => None,
        }
    }

    /// Where the members of a declared type are written.
    pub fn inside(&self, ty: Ty, half: Decl<'p>) -> Scope<'p> {
        Scope { this: Some(ty), ..Scope::of_file(half.source) }
    }

    pub fn resolve(&self, written: &'p Type, scope: Scope<'p>) -> Ty {
        let one = |inner: &'p Type| self.resolve(inner, scope);
        let all = |inner: &'p [Type]| inner.iter().map(one).collect::<Vec<_>>();
        self.intern(match written {
            Type::Unstated => Form::Unknown,
            Type::Any => Form::Open(None),
            Type::Named(path, arguments) => return self.resolve_name(path, all(arguments), scope),
            Type::List(item) => return self.list_of(one(item), scope.language()),
            Type::Map(value) => Form::Map(one(value)),
            Type::Tuple(items) => Form::Tuple(all(items)),
            Type::Nullable(inner) => Form::Nullable(one(inner)),
            Type::Optional(inner) => Form::Optional(one(inner)),
            Type::Union(options) if options.len() == 1 => return one(&options[0]),
            Type::Union(options) => Form::Union(all(options)),
            Type::Intersection(parts) => Form::Intersection(all(parts)),
            Type::Literal(value) => self.constant(value, scope).map_or(Form::Open(None), Form::Literal),
            Type::Object(_) => Form::Object(In { source: scope.source(), own: written }, scope),
            Type::Index(object, key) => Form::Index(one(object), one(key)),
            Type::Keys(object) => Form::Keys(one(object)),
            Type::Of(value) => return self.type_of(value, scope),
            Type::Limited(inner, limits) => {
                let known = limits.iter().filter_map(|(keyword, limit)| Some((*keyword, self.constant(limit, scope)?)));
                Form::Limited(one(inner), known.collect())
            }
            Type::Behaviour => Form::Behaviour,
            Type::Other(text) => Form::Other(text.clone()),
        })
    }

    fn list_of(&self, item: Ty, language: Language) -> Ty {
        let is_byte = matches!(self.form(item), Form::Scalar(_, "byte" | "uint8")) && language != Language::Rust;
        self.intern(if is_byte { Form::Scalar(Standard::Bytes, "bytes") } else { Form::List(item) })
    }

    fn resolve_name(&self, path: &'p str, arguments: Vec<Ty>, scope: Scope<'p>) -> Ty {
        if let Some(parameter) = self.type_parameter(path, scope) {
            return parameter;
        }
        let language = scope.language();
        let (module, name) = match self.lookup(path, scope, Wanted::Type) {
            Item::Type(decl) => return self.intern(Form::Declared(self.with_arity(decl, arguments.len()), arguments)),
            Item::Case(decl, case) => {
                return self.case_value(decl, case).map_or(Ty::ANY, |value| self.intern(Form::Literal(value)));
            }
            Item::Outside { module, name } => (module, name),
            _ => (String::new(), path.to_owned()),
        };
        let (first, last) =
            (arguments.first().copied().unwrap_or(Ty::ANY), arguments.last().copied().unwrap_or(Ty::ANY));
        let known = if language == Language::Go { path } else { last_part(&name) };
        self.intern(match standard(language, known) {
            Some(Standard::Any) => Form::Open(None),
            Some(Standard::List) => Form::List(first),
            Some(Standard::Slice) => return self.list_of(first, language),
            Some(Standard::Map) => Form::Map(last),
            Some(Standard::Nullable) => Form::Nullable(first),
            Some(Standard::Transparent) => return first,
            Some(scalar) => Form::Scalar(scalar, last_part(path)),
            None => Form::Outside { module, name, arguments },
        })
    }

    /// C# may have `Event` and `Event<T>` side by side.
    fn with_arity(&self, decl: Decl<'p>, arity: usize) -> Decl<'p> {
        if decl.source.language != Language::CSharp || decl.generics.len() == arity {
            return decl;
        }
        let mut namesakes = self.declaring(&decl.own.name, Language::CSharp).flat_map(Self::types_in);
        namesakes.find(|other| other.generics.len() == arity && other.full_name() == decl.full_name()).unwrap_or(decl)
    }

    fn type_parameter(&self, name: &str, scope: Scope<'p>) -> Option<Ty> {
        let given = |generics: &'p [Generic], arguments: Option<Ty>| {
            let index = generics.iter().position(|generic| generic.name == name)?;
            let argument = arguments.and_then(|arguments| self.form(arguments).inner().get(index).copied());
            let outer = Scope::of_file(scope.source());
            let default = || generics[index].default.as_ref().map(|default| self.resolve(default, outer));
            let bound = || generics[index].bound.as_ref().map(|bound| self.resolve(bound, outer));
            Some(argument.or_else(default).unwrap_or_else(|| self.intern(Form::Open(bound()))))
        };
        let of_function =
            |function: Func<'p>| given(&function.own.generics, scope.arguments.filter(|_| function == scope.function));
        scope.functions().find_map(of_function).or_else(|| given(&self.decl(scope.this?)?.own.generics, scope.this))
    }

    /// What an alias stands for, one step on.
    pub fn target(&self, ty: Ty) -> Option<Ty> {
        let decl = self.decl(ty)?;
        Some(self.resolve(decl.own.target.as_ref()?, self.inside(ty, decl)))
    }

    /// Without `null`, limits and the bound's type parameter around it.
    pub fn bare(&self, mut ty: Ty) -> Ty {
        loop {
            ty = match self.form(ty) {
                Form::Nullable(inner) | Form::Optional(inner) | Form::Limited(inner, _) | Form::Open(Some(inner)) => {
                    *inner
                }
                Form::Union(options) => {
                    let is_value = |own: &&Ty| {
                        !matches!(self.form(**own), Form::Literal(Value::Null) | Form::Scalar(Standard::Absent, _))
                    };
                    let [only] = options.iter().filter(is_value).collect::<Vec<_>>()[..] else { return ty };
                    *only
                }
                _ => return ty,
            };
        }
    }

    /// What it extends, implements or embeds, or what it is an alias of.
    pub fn bases(&self, ty: Ty) -> Vec<Ty> {
        let Some(decl) = self.decl(ty) else {
            return if let Form::Intersection(parts) = self.form(ty) { parts.clone() } else { Vec::new() };
        };
        let mut bases = Vec::from_iter(self.target(ty));
        for half in self.halves(decl) {
            let embedded = half.own.members.iter().filter(|member| member.modifiers.has(Modifiers::EMBEDDED));
            let written = half.own.bases.iter().chain(embedded.map(|member| &member.ty));
            bases.extend(written.map(|base| self.bare(self.resolve(base, self.inside(ty, half)))));
        }
        bases
    }

    /// The type and all its bases, nearest first.
    pub fn lineage(&self, ty: Ty) -> std::rc::Rc<[Ty]> {
        if let Some(known) = self.types.ancestors.borrow().get(&ty) {
            return known.clone();
        }
        // Resolving a base may ask for the lineage again.
        self.types.ancestors.borrow_mut().insert(ty, [ty].into());
        let mut found = IndexSet::<Ty, FxBuildHasher>::from_iter([ty]);
        let mut next = 0;
        while let Some(own) = found.get_index(next).copied().filter(|_| next < MOST_ANCESTORS) {
            found.extend(self.bases(own));
            next += 1;
        }
        let lineage: std::rc::Rc<[Ty]> = found.into_iter().collect();
        self.types.ancestors.borrow_mut().insert(ty, lineage.clone());
        lineage
    }

    /// Its own, without inherited ones.
    pub fn members(&self, ty: Ty) -> Vec<(Scope<'p>, &'p Member)> {
        match self.form(ty) {
            Form::Object(In { own: Type::Object(members), .. }, scope) => {
                members.iter().map(|member| (*scope, member)).collect()
            }
            Form::Declared(decl, _) => {
                let of = |half: Decl<'p>| half.own.members.iter().map(move |member| (self.inside(ty, half), member));
                self.halves(*decl).into_iter().flat_map(of).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn member(&self, ty: Ty, name: &str) -> Option<(Scope<'p>, &'p Member)> {
        self.lineage(ty).iter().find_map(|own| self.members(*own).into_iter().find(|(_, member)| member.name == name))
    }

    pub fn member_type(&self, member: &'p Member, scope: Scope<'p>) -> Ty {
        match &member.value {
            Some(value) if !member.ty.is_stated() => self.widened(self.type_of(value, scope)),
            _ => self.resolve(&member.ty, scope),
        }
    }

    /// `string` for `"a"`.
    pub fn widened(&self, ty: Ty) -> Ty {
        self.intern(match self.form(ty) {
            Form::Literal(Value::String(_)) => Form::Scalar(Standard::String, "string"),
            Form::Literal(Value::Number(_)) => Form::Scalar(Standard::Number, "number"),
            Form::Literal(Value::Bool(_)) => Form::Scalar(Standard::Boolean, "boolean"),
            Form::Literal(_) => Form::Unknown,
            _ => return ty,
        })
    }

    /// The nearest with that name, and one with a body before one without.
    pub fn method(&self, ty: Ty, name: &str) -> Option<Func<'p>> {
        let of = |own: &Ty| {
            let methods = self.methods(self.decl(*own)?);
            methods
                .iter()
                .filter(|method| method.name == name)
                .min_by_key(|method| method.modifiers.has(Modifiers::ABSTRACT))
                .copied()
        };
        self.lineage(ty).iter().find_map(of)
    }

    /// The types outside tests that extend or implement it, at any remove.
    pub fn subtypes(&self, base: Decl<'p>) -> Vec<Decl<'p>> {
        if let Some(known) = self.types.subtypes.borrow().get(&base) {
            return known.clone();
        }
        let language = base.source.language;
        let mut found = IndexSet::<Decl<'p>, FxBuildHasher>::from_iter([base]);
        let mut next = 0;
        while let Some(own) = found.get_index(next).copied() {
            next += 1;
            if own.kind == Kind::Record && language != Language::CSharp || own.kind == Kind::Enum {
                continue;
            }
            let mut users = self.mentioning(&own.name, language);
            users.retain(|source| source.may_extend(&own.name));
            self.parse(&users);
            let names_it = |other: &Decl<'p>| {
                language == Language::Rust || {
                    let embedded = other.own.members.iter().filter(|member| member.modifiers.has(Modifiers::EMBEDDED));
                    let mut written =
                        other.own.bases.iter().chain(embedded.map(|member| &member.ty)).chain(&other.own.target);
                    written.any(|ty| ty.name() == Some(&own.name) || matches!(ty, Type::Intersection(_)))
                }
            };
            let extends = |other: &Decl<'p>| {
                let direct = self.bases(self.declared(*other));
                direct
                    .iter()
                    .flat_map(|base| {
                        [*base].into_iter().chain(self.decl(*base).map_or_else(|| self.bases(*base), |_| Vec::new()))
                    })
                    .any(|base| self.decl(base) == Some(own))
            };
            found.extend(
                users
                    .into_iter()
                    .flat_map(Self::types_in)
                    .filter(|other| !other.is_in_test())
                    .filter(names_it)
                    .filter(extends),
            );
        }
        let found: Vec<Decl<'p>> = found.into_iter().skip(1).collect();
        self.types.subtypes.borrow_mut().insert(base, found.clone());
        found
    }
}
