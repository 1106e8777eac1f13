//! What pydantic, dataclasses, attrs, `TypedDict` and marshmallow write for a class.

use indexmap::IndexMap;

use super::field::{Converter, Field, Presence, put};
use super::scripts::assigned_fields;
use crate::code::declarations::{Expr, Member, Modifiers, Type, attribute, named, positional};
use crate::code::language::Language;
use crate::code::program::{Decl, Form, Func, Program, Scope, Ty};
use crate::code::serializers::{Encoding, Omit, Switch, serializers};
use crate::code::spelling::{Dialect, Naming};

/// The dict that a hand-written `to_dict` returns.
pub fn returned_literal<'p>(program: &Program<'p>, ty: Ty) -> Option<(&'p Expr, Scope<'p>)> {
    let names = &serializers(Language::Python).next()?.methods;
    names.iter().filter_map(|name| program.method(ty, name)).find_map(|method| {
        let [mut result] = method.own.results().collect::<Vec<_>>()[..] else { return None };
        let scope = program.scope_of(method);
        result = result.as_call().and_then(|call| call.arguments.first()).map_or(result, |first| &first.value);
        result = program.definition(result, scope).map_or(result, |(value, _)| value);
        let is_whole = matches!(result, Expr::Object(entries, _) if entries.iter().all(|entry| entry.key.is_some()));
        (is_whole && program.owner(method) == program.decl(ty)).then_some((result, scope))
    })
}

/// What a pydantic `RootModel` stands for.
pub fn root(program: &Program<'_>, ty: Ty) -> Option<Ty> {
    let lineage = program.lineage(ty);
    let base =
        lineage.iter().find(|own| program.decl(**own).is_none() && program.name_of(**own) == Some("RootModel"))?;
    let stated = program.member(ty, "root").map(|(scope, member)| program.member_type(member, scope));
    stated.or(program.form(*base).inner().first().copied())
}

struct Model<'a, 'p> {
    program: &'a Program<'p>,
    encoding: Encoding,
    writes_aliases: bool,
    naming: Naming,
    /// Its own and those of its bases, nearest first.
    methods: Vec<Func<'p>>,
}

fn is_attrs(class: Decl<'_>) -> bool {
    class.attributes.iter().any(|own| matches!(own.name.as_str(), "define" | "frozen" | "mutable" | "s" | "attrs"))
}

fn is_decorated(class: Decl<'_>) -> bool {
    is_attrs(class) || attribute(&class.attributes, "dataclass").is_some()
}

pub fn fields<'p>(program: &Program<'p>, ty: Ty, encoding: Encoding) -> Vec<Field<'p>> {
    let lineage = program.lineage(ty);
    let classes = || lineage.iter().rev().filter_map(|own| Some((*own, program.decl(*own)?)));
    let extends = |name: &str| lineage.iter().any(|own| program.name_of(*own) == Some(name));
    let is_typed_dict = extends("TypedDict");
    let only_decorated = program.decl(ty).is_some_and(is_decorated) && !extends("BaseModel");
    let mut configured = encoding;
    classes().for_each(|(_, class)| configure(&mut configured, class));
    // Who gives a model aliases means them to be written, unless the call is seen not to.
    let writes_aliases = configured.has(Switch::Aliases) || !encoding.is_traced;
    let model = Model {
        program,
        encoding,
        writes_aliases,
        naming: if writes_aliases { configured.naming } else { Naming::AsWritten },
        methods: classes().rev().flat_map(|(_, class)| program.methods(class).to_vec()).collect(),
    };
    let mut fields = IndexMap::new();
    for (own, class) in classes().filter(|(_, class)| !only_decorated || is_decorated(*class)) {
        let is_partial = is_typed_dict && matches!(named(&class.base_arguments, "total"), Some(Expr::Bool(false)));
        assigned_fields(program, class, encoding).into_iter().for_each(|field| put(&mut fields, field));
        for (scope, member) in program.members(own) {
            // Only pydantic takes a leading underscore for a mark of privacy.
            let is_shown =
                member.modifiers.has(Modifiers::PUBLIC | Modifiers::SCHEMA) || is_typed_dict || only_decorated;
            let is_marker = matches!(member.ty.name(), Some("InitVar" | "KW_ONLY")) || member.name == "model_config";
            let is_static = member.modifiers.has(Modifiers::STATIC);
            if is_shown && !is_marker && !is_static {
                match model.field(class, member, scope, is_partial) {
                    Some(field) => _ = fields.insert(member.name.clone(), field),
                    None => _ = fields.shift_remove(&member.name),
                }
            }
        }
        for method in program.methods(class).iter() {
            model.computed(*method).into_iter().for_each(|field| put(&mut fields, field));
        }
    }
    fields.into_values().collect()
}

/// pydantic takes its settings from a nested `Config`, from `model_config`, and from the keywords of the class.
fn configure(encoding: &mut Encoding, class: Decl<'_>) {
    let mut set = |name: Option<&str>, value: &Expr| match name {
        Some("alias_generator") => encoding.apply_all(value),
        Some(name) if value.is_true() => encoding.apply(name),
        _ => {}
    };
    let nested =
        Program::types_in(class.source).filter(|own| own.name == "Config" && class.extent.0.contains(own.extent.0));
    for member in nested.flat_map(|own| &own.own.members) {
        member.value.iter().for_each(|value| set(Some(&member.name), value));
    }
    match class.members.iter().find(|own| own.name == "model_config").and_then(|own| own.value.as_ref()) {
        Some(Expr::Call(call)) => call.arguments.iter().for_each(|own| set(own.name.as_deref(), &own.value)),
        Some(Expr::Object(entries, _)) => {
            entries.iter().for_each(|own| set(own.key.as_ref().and_then(Expr::as_text), &own.value));
        }
        _ => {}
    }
    class.base_arguments.iter().for_each(|own| set(own.name.as_deref(), &own.value));
}

impl<'p> Model<'_, 'p> {
    /// `None` if it is not written.
    fn field(&self, class: Decl<'p>, member: &'p Member, scope: Scope<'p>, is_partial: bool) -> Option<Field<'p>> {
        let (program, encoding) = (self.program, self.encoding);
        let option = |name: &str| member.attributes.iter().find_map(|own| own.named(name));
        let is_set = |name: &str| option(name).is_some_and(Expr::is_true);
        if is_set("exclude") || is_set("load_only") {
            return None;
        }
        let mut field = Field::of(program, member, scope, encoding);
        // An alias in attrs names only the constructor's parameter.
        let alias =
            option("serialization_alias").or(option("alias")).filter(|_| self.writes_aliases && !is_attrs(class));
        field.name = self.name(&member.name, option("data_key").or(alias), scope);
        field.omit = encoding.omit;
        let is_demanded = matches!(&member.ty, Type::Named(name, _) if name.ends_with("Required"));
        if is_demanded {
            field.ty = program.form(field.ty).inner().first().copied().unwrap_or(Ty::ANY);
        }
        if is_set("as_string") && !matches!(program.form(program.bare(field.ty)), Form::Declared(..)) {
            field.encoding = encoding.with(Switch::QuotedNumbers);
        }
        let is_schema = member.modifiers.has(Modifiers::SCHEMA);
        field.presence = match &member.value {
            _ if is_schema && is_set("required") => Presence::Required,
            _ if is_schema || is_partial && !is_demanded => Presence::Optional,
            Some(_) if encoding.omit == Omit::Default => Presence::Optional,
            None if !matches!(option("init"), Some(Expr::Bool(false))) => Presence::Required,
            _ => Presence::Written,
        };
        let writes_it = |method: &&Func<'p>| {
            attribute(&method.attributes, "field_serializer").is_some_and(|mark| {
                positional(&mark.arguments).filter_map(Expr::as_text).any(|name| name == "*" || name == member.name)
            })
        };
        field.converter = self.methods.iter().find(writes_it).map(|method| Converter::method(*method));
        Some(field)
    }

    fn computed(&self, method: Func<'p>) -> Option<Field<'p>> {
        let (mark, scope) = (attribute(&method.own.attributes, "computed_field")?, self.program.scope_of(method));
        let name = self.name(&method.name, mark.named("alias").filter(|_| self.writes_aliases), scope);
        let ty = self.program.resolve(&method.own.returns, scope);
        Some(Field { omit: self.encoding.omit, ..Field::new(&name, ty, method.source, method.at, self.encoding) })
    }

    fn name(&self, own: &str, stated: Option<&'p Expr>, scope: Scope<'p>) -> String {
        let stated = stated.and_then(|name| self.program.text(name, scope));
        stated.unwrap_or_else(|| self.naming.apply(own, Dialect::Pydantic))
    }
}
