//! What TypeScript writes for a class or an interface, and what any language writes for a literal.

use indexmap::IndexMap;

use super::field::{Field, Presence, put, serializer_of};
use crate::code::declarations::{CONSTRUCTOR, Entry, Expr, Modifiers, Statement, THIS};
use crate::code::language::Language;
use crate::code::program::{Decl, Form, In, Program, Scope, Ty};
use crate::code::serializers::Encoding;
use crate::model::Value;

/// How many types one object is pieced together from.
const MOST_STEPS: usize = 500;

/// `None` if the type is not known to be an object.
pub fn typescript_fields<'p>(program: &Program<'p>, ty: Ty) -> Option<Vec<Field<'p>>> {
    Pieces { program, steps: 0 }.fields(ty).map(|fields| fields.into_values().collect())
}

struct Pieces<'a, 'p> {
    program: &'a Program<'p>,
    steps: usize,
}

impl<'p> Pieces<'_, 'p> {
    fn fields(&mut self, ty: Ty) -> Option<IndexMap<String, Field<'p>>> {
        let program = self.program;
        self.steps += 1;
        let mut fields = IndexMap::new();
        match program.form(ty) {
            _ if self.steps > MOST_STEPS => return None,
            Form::Declared(decl, _) if decl.target.is_some() => return self.fields(program.target(ty)?),
            Form::Declared(decl, _) if !decl.cases.is_empty() => return None,
            Form::Declared(decl, _) => {
                program
                    .bases(ty)
                    .into_iter()
                    .rev()
                    .for_each(|base| fields.extend(self.fields(base).unwrap_or_default()));
                assigned_fields(program, *decl, Encoding::default())
                    .into_iter()
                    .for_each(|field| _ = fields.entry(field.name.clone()).or_insert(field));
            }
            Form::Object(..) => {}
            Form::Intersection(parts) => {
                for part in parts {
                    fields.extend(self.fields(*part)?);
                }
            }
            Form::Outside { name, arguments, .. } => {
                fields = self.fields(*arguments.first()?)?;
                let keys =
                    || Some(values(program, *arguments.get(1)?, 0)?.iter().map(Value::plain).collect::<Vec<_>>());
                match name.as_str() {
                    "Pick" | "Omit" => {
                        let keys = keys()?;
                        fields.retain(|own, _| keys.contains(own) == (name == "Pick"));
                    }
                    "Partial" => fields.values_mut().for_each(|field| field.presence = Presence::Optional),
                    "Required" => fields.values_mut().for_each(|field| field.presence = Presence::Required),
                    _ => return None,
                }
            }
            Form::Limited(inner, _) | Form::Open(Some(inner)) => return self.fields(*inner),
            _ => return None,
        }
        for (scope, member) in program.members(ty) {
            let mut field = Field::of(program, member, scope, Encoding::default());
            if member.modifiers.has(Modifiers::STATIC | Modifiers::HIDDEN)
                || matches!(program.form(field.ty), Form::Behaviour)
            {
                continue;
            }
            field.presence = match member.value {
                _ if member.modifiers.has(Modifiers::OPTIONAL) && member.value.is_none() => Presence::Optional,
                Some(_) => Presence::Written,
                None => Presence::Required,
            };
            // zod's `optional().default(...)` always has a value.
            if let (Some(_), Form::Optional(inner)) = (&member.value, program.form(field.ty)) {
                field.ty = *inner;
            }
            put(&mut fields, field);
        }
        Some(fields)
    }
}

/// All the values of a type, if it lists them.
pub fn values(program: &Program<'_>, ty: Ty, depth: usize) -> Option<Vec<Value>> {
    const DEEPEST: usize = 6;
    let inner = |ty: Ty| values(program, ty, depth + 1);
    match program.form(ty) {
        _ if depth > DEEPEST => None,
        Form::Literal(value) => Some(vec![value.clone()]),
        Form::Union(options) => Some(options.iter().map(|own| inner(*own)).collect::<Option<Vec<_>>>()?.concat()),
        Form::Declared(decl, _) if !decl.cases.is_empty() => program.case_values(*decl).into_iter().collect(),
        Form::Declared(..) => inner(program.target(ty)?),
        Form::Open(bound) => inner((*bound)?),
        Form::Index(..) | Form::Keys(_) => inner(looked_up(program, ty, depth + 1)?),
        _ => None,
    }
}

/// What `T[K]` or `keyof T` comes to.
pub fn looked_up(program: &Program<'_>, ty: Ty, depth: usize) -> Option<Ty> {
    let entries = |object: Ty| -> Option<Vec<(String, Ty)>> {
        match program.form(object) {
            Form::Value(In { own: Expr::Object(entries, _), .. }, scope) => {
                let value = |own| {
                    program
                        .constant(own, *scope)
                        .map_or_else(|| program.type_of(own, *scope), |value| program.intern(Form::Literal(value)))
                };
                entries
                    .iter()
                    .map(|entry| Some((program.constant(entry.key.as_ref()?, *scope)?.plain(), value(&entry.value))))
                    .collect()
            }
            Form::Value(In { own: Expr::List(items), .. }, scope) => items
                .iter()
                .map(|item| Some((String::new(), program.intern(Form::Literal(program.constant(item, *scope)?)))))
                .collect(),
            Form::Declared(decl, _) if !decl.cases.is_empty() => {
                let values = decl.cases.iter().zip(program.case_values(*decl));
                values.map(|(case, value)| Some((case.name.clone(), program.intern(Form::Literal(value?))))).collect()
            }
            _ => Some(typescript_fields(program, object)?.into_iter().map(|field| (field.name, field.ty)).collect()),
        }
    };
    let mut options: Vec<Ty> = match program.form(ty) {
        Form::Keys(object) => {
            entries(*object)?.into_iter().map(|(key, _)| program.intern(Form::Literal(Value::String(key)))).collect()
        }
        Form::Index(object, _) if matches!(program.form(*object), Form::List(_) | Form::Map(_)) => {
            return program.element_of(*object);
        }
        Form::Index(object, key) => {
            let keys: Option<Vec<String>> =
                values(program, *key, depth + 1).map(|keys| keys.iter().map(Value::plain).collect());
            entries(*object)?
                .into_iter()
                .filter(|(own, _)| keys.as_ref().is_none_or(|keys| keys.contains(own)))
                .map(|(_, ty)| ty)
                .collect()
        }
        _ => return None,
    };
    if options.len() > 1 { Some(program.intern(Form::Union(options))) } else { options.pop() }
}

/// What the constructor assigns to `this`.
pub fn assigned_fields<'p>(program: &Program<'p>, decl: Decl<'p>, encoding: Encoding) -> Vec<Field<'p>> {
    let mut fields = Vec::new();
    for constructor in program.methods(decl).iter().filter(|own| own.name == CONSTRUCTOR) {
        for statement in &constructor.own.body {
            if let Statement::Assign(Expr::Member(object, name), value) = statement
                && let Expr::Name(this, at) = &**object
                && this == THIS
                && !name.starts_with(['#', '_'])
            {
                let ty = program.widened(program.type_of(value, program.scope_of(*constructor)));
                fields.push(Field::new(name, ty, decl.source, *at, encoding));
            }
        }
    }
    fields
}

/// A value that is not itself a literal has the type `Form::Unknown`, which fits anything.
pub fn literal_fields<'p>(
    program: &Program<'p>,
    entries: &'p [Entry],
    scope: Scope<'p>,
    encoding: Encoding,
) -> Vec<Field<'p>> {
    let (mut fields, language) = (IndexMap::new(), scope.language());
    let mut waiting: Vec<(&Entry, Scope<'p>)> = entries.iter().rev().map(|entry| (entry, scope)).collect();
    for _ in 0..entries.len() + MOST_STEPS {
        let Some((entry, scope)) = waiting.pop() else { break };
        let Some(key) = &entry.key else {
            let spread = program.bare(program.type_of(&entry.value, scope));
            match program.form(spread) {
                Form::Value(In { own: Expr::Object(inner, _), .. }, scope) => {
                    waiting.extend(inner.iter().rev().map(|entry| (entry, *scope)))
                }
                _ if language == Language::TypeScript => {
                    let typed = typescript_fields(program, spread).unwrap_or_default();
                    typed.into_iter().for_each(|field| {
                        put(&mut fields, Field { ty: Ty::UNKNOWN, presence: Presence::Written, ..field })
                    });
                }
                _ => {}
            }
            continue;
        };
        let Some(name) = program.constant(key, scope).map(|name| name.plain()) else { continue };
        let is_literal = matches!(entry.value, Expr::Object(..) | Expr::Text(_) | Expr::Number(_) | Expr::Bool(_));
        let ty = if is_literal { program.widened(program.type_of(&entry.value, scope)) } else { Ty::UNKNOWN };
        let name = encoding.naming.apply(&name, serializer_of(scope.source(), encoding).dialect);
        let mut field = Field::new(&name, ty, scope.source(), entry.at, encoding);
        field.is_loosely_spelled = language == Language::CSharp && !encoding.is_traced;
        put(&mut fields, field);
    }
    fields.into_values().collect()
}
