//! What is written for the cases of an enum.

use std::collections::{BTreeMap, BTreeSet};

use super::field::{counts, serializer_of};
use super::structs::Serde;
use crate::code::declarations::{Attribute, Case, Expr, Modifiers, attribute, positional};
use crate::code::language::Language;
use crate::code::program::{Decl, Func, Program, Scope, Ty};
use crate::code::serializers::{Encoding, Switch};
use crate::code::spelling::Dialect;
use crate::model::Value;
use crate::source::folder_of;

#[derive(Default)]
pub struct Cases {
    pub values: BTreeSet<Value>,
    /// A reader takes other values too.
    pub is_open: bool,
    /// Each name's number, where numbers are written.
    pub numbers: BTreeMap<String, Value>,
    /// It could not be traced whether names or numbers are written.
    pub is_either: bool,
}

fn numbers<'n>(names: impl Iterator<Item = &'n String>, values: &[Value]) -> BTreeMap<String, Value> {
    names.cloned().zip(values.iter().cloned()).filter(|(_, value)| matches!(value, Value::Number(_))).collect()
}

pub fn cases<'p>(program: &Program<'p>, ty: Ty, decl: Decl<'p>, mut encoding: Encoding) -> Cases {
    let scope = program.inside(ty, decl);
    if let Some(mark) = decl.attributes.iter().find(|mark| counts(mark, |own| &own.convert, encoding, decl.source)) {
        encoding.apply_to_enums(&mark.arguments);
    }
    let dialect = serializer_of(decl.source, encoding).dialect;
    let name = |case: &'p Case| {
        let is_rename = |own: &&Attribute| counts(own, |serializer| &serializer.rename, encoding, decl.source);
        let stated = case.attributes.iter().filter(is_rename).find_map(|own| program.text(own.value()?, scope));
        Value::String(stated.unwrap_or_else(|| encoding.enum_naming.apply(&case.name, dialect)))
    };
    let (all, names): (_, BTreeSet<Value>) = (&decl.own.cases, decl.own.cases.iter().map(name).collect());
    // A value that is not known is taken to be the name's own.
    let known = |(value, case): (Option<Value>, &Case)| value.unwrap_or_else(|| Value::String(case.name.clone()));
    let values = || program.case_values(decl).into_iter().zip(all).map(known).collect::<Vec<_>>();
    let by_value = || Cases {
        numbers: numbers(all.iter().map(|case| &case.name), &values()),
        values: values().into_iter().collect(),
        ..Cases::default()
    };
    match decl.source.language {
        Language::CSharp => {
            let is_open = attribute(&decl.attributes, "Flags").is_some();
            match (encoding.has(Switch::EnumNames), encoding.is_traced) {
                (true, _) => Cases { values: names, is_open, ..Cases::default() },
                (false, true) => Cases { is_open, ..by_value() },
                (false, false) => Cases { values: &by_value().values | &names, is_open, is_either: true, ..by_value() },
            }
        }
        Language::Java | Language::Kotlin => {
            let is_open = all.iter().any(|case| attribute(&case.attributes, "JsonEnumDefaultValue").is_some());
            let ordinals: Vec<Value> = (0..all.len() as u64).map(|at| Value::Number(at.into())).collect();
            match constant_values(program, ty, decl, encoding) {
                Some(values) => Cases { values, is_open, ..Cases::default() },
                None if encoding.has(Switch::EnumNumbers) => Cases {
                    numbers: numbers(all.iter().map(|case| &case.name), &ordinals),
                    values: ordinals.into_iter().collect(),
                    is_open,
                    is_either: false,
                },
                None => Cases { values: names, is_open, ..Cases::default() },
            }
        }
        Language::Rust if decl.attributes.iter().any(|own| own.mentions("Serialize_repr")) => by_value(),
        Language::Rust => Cases {
            values: written_variants(decl).map(|case| Value::String(variant_name(decl, case))).collect(),
            is_open: all.iter().any(|case| Serde::of(&case.attributes).has("other")),
            ..Cases::default()
        },
        _ => by_value(),
    }
}

fn json_value_method<'p>(program: &Program<'p>, decl: Decl<'p>) -> Option<Func<'p>> {
    program.methods(decl).iter().copied().find(|method| attribute(&method.attributes, "JsonValue").is_some())
}

/// What Jackson's `@JsonValue` writes for each case, where that is an argument of the constructor.
fn constant_values<'p>(program: &Program<'p>, ty: Ty, decl: Decl<'p>, encoding: Encoding) -> Option<BTreeSet<Value>> {
    let mut members = decl.own.members.iter().filter(|member| !member.modifiers.has(Modifiers::STATIC));
    let returned = json_value_method(program, decl).and_then(|getter| getter.own.results().next()).and_then(Expr::name);
    let index = members
        .position(|own| attribute(&own.attributes, "JsonValue").is_some() || Some(own.name.as_str()) == returned)
        .filter(|_| !serializer_of(decl.source, encoding).writes_storage)?;
    let value = |case: &'p Case| program.constant(positional(&case.arguments).nth(index)?, program.inside(ty, decl));
    decl.own.cases.iter().map(value).collect()
}

/// An enum's method with `@JsonValue`, if what it gives cannot be told.
pub fn computed_value<'p>(program: &Program<'p>, ty: Ty, decl: Decl<'p>, encoding: Encoding) -> Option<Func<'p>> {
    let is_heeded = !decl.cases.is_empty() && !serializer_of(decl.source, encoding).writes_storage;
    let method = is_heeded.then(|| json_value_method(program, decl))??;
    constant_values(program, ty, decl, encoding).is_none().then_some(method)
}

pub fn written_variants(decl: Decl<'_>) -> impl Iterator<Item = &Case> {
    decl.own.cases.iter().filter(|case| !Serde::of(&case.attributes).has("skip"))
}

pub fn variant_name(decl: Decl<'_>, case: &Case) -> String {
    let naming = Serde::of(&decl.own.attributes).naming("rename_all").unwrap_or_default();
    Serde::of(&case.attributes)
        .text("rename")
        .map_or_else(|| naming.apply(&case.name, Dialect::SerdeVariant), str::to_owned)
}

/// The constants of a named Go type, in its package.
pub fn go_constants<'p>(program: &Program<'p>, decl: Decl<'p>) -> Option<Cases> {
    let (mut names, mut values) = (Vec::new(), Vec::new());
    for source in program.mentioning(&decl.name, Language::Go) {
        if folder_of(source.path()) != folder_of(decl.source.path()) {
            continue;
        }
        for binding in
            source.module().functions[0].bindings().filter(|own| own.ty.name() == Some(&decl.name) && own.name != "_")
        {
            if let Some(value) = program.constant(&binding.value, Scope::of_file(source)) {
                names.push(&binding.name);
                values.push(value);
            }
        }
    }
    let numbers = numbers(names.into_iter(), &values);
    (!values.is_empty()).then(|| Cases {
        values: values.into_iter().collect(),
        is_open: true,
        numbers,
        is_either: false,
    })
}
