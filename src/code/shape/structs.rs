//! What Go's `encoding/json` and Rust's serde write for a struct.

use indexmap::IndexMap;

use super::field::{Converter, Field, Null, Presence, put};
use crate::code::declarations::{Attribute, Expr, Modifiers, named, positional};
use crate::code::language::Language;
use crate::code::program::{Form, Item, Program, Scope, Ty};
use crate::code::serializers::{Encoding, Omit, Standard};
use crate::code::spelling::Naming;

/// How many structs are looked through for embedded or flattened fields.
const MOST_EMBEDDED: usize = 200;

/// Of fields with one name, the least deeply embedded counts.
pub fn go_fields<'p>(program: &Program<'p>, ty: Ty) -> Vec<Field<'p>> {
    let (mut fields, mut structs) = (IndexMap::new(), indexmap::IndexSet::from([ty]));
    let mut next = 0;
    while let Some(own) = structs.get_index(next).copied().filter(|_| next < MOST_EMBEDDED) {
        next += 1;
        structs.extend(program.target(own));
        for (scope, member) in program.members(own) {
            let mut field = Field::of(program, member, scope, Encoding::default());
            let tag = field.attribute("json").and_then(Attribute::value).and_then(Expr::as_text).unwrap_or_default();
            let (name, options) = tag.split_once(',').unwrap_or((tag, ""));
            let has = |option: &str| options.split(',').any(|own| own == option);
            let inner = program.bare(field.ty);
            if member.modifiers.has(Modifiers::EMBEDDED) && tag != "-" && name.is_empty() && is_struct(program, inner) {
                structs.insert(inner);
                continue;
            }
            if tag == "-" || !member.modifiers.has(Modifiers::PUBLIC) || matches!(program.form(inner), Form::Behaviour)
            {
                continue;
            }
            if !name.is_empty() {
                name.clone_into(&mut field.name);
            }
            let underlying = program.lineage(field.ty).last().map(|last| program.form(*last));
            let is_never_empty = inner == field.ty
                && (is_struct(program, inner)
                    || matches!(underlying, Some(Form::Scalar(Standard::DateTime | Standard::Uuid, _))));
            if has("omitzero") || has("omitempty") && !is_never_empty {
                (field.presence, field.omit) = (Presence::Optional, Omit::Null);
            }
            if matches!(underlying, Some(Form::List(_) | Form::Map(_) | Form::Scalar(Standard::Bytes, _))) {
                field.null = Null::Unsaid;
            }
            if has("string")
                && matches!(program.lineage(inner).last().map(|last| program.form(*last)), Some(Form::Scalar(..)))
            {
                let text = program.intern(Form::Scalar(Standard::String, "string"));
                field.ty = if inner == field.ty { text } else { program.intern(Form::Nullable(text)) };
            }
            fields.entry(field.name.clone()).or_insert(field);
        }
    }
    fields.into_values().collect()
}

fn is_struct(program: &Program<'_>, ty: Ty) -> bool {
    program.lineage(ty).iter().map(|own| program.form(*own)).any(|form| match form {
        Form::Declared(decl, _) => decl.kind == crate::code::declarations::Kind::Class,
        form => matches!(form, Form::Object(..)),
    })
}

/// The arguments of all the `#[serde(...)]` on one item.
pub struct Serde<'p>(Vec<&'p Attribute>);

impl<'p> Serde<'p> {
    pub fn of(attributes: &'p [Attribute]) -> Self {
        Self(attributes.iter().filter(|own| own.name == "serde").collect())
    }

    pub fn has(&self, key: &str) -> bool {
        self.0
            .iter()
            .any(|own| own.named(key).is_some() || positional(&own.arguments).any(|flag| flag.name() == Some(key)))
    }

    /// The value of `key = "..."`, or of `key(serialize = "...")`.
    pub fn text(&self, key: &str) -> Option<&'p str> {
        let nested = |own: &'p Attribute| {
            let call = positional(&own.arguments).filter_map(Expr::as_call).find(|call| call.name == key)?;
            named(&call.arguments, "serialize")
        };
        self.0.iter().find_map(|own| own.named(key).or_else(|| nested(own))?.as_text())
    }

    pub fn naming(&self, key: &str) -> Option<Naming> {
        let mut encoding = Encoding::default();
        encoding.apply(self.text(key)?);
        Some(encoding.naming)
    }

    /// What `with`, `serialize_with` or `into` names.
    pub fn converter(&self, program: &Program<'p>, scope: Scope<'p>) -> Option<Converter<'p>> {
        let path = ["with", "serialize_with", "into"].iter().find_map(|key| self.text(key))?.replace("::", ".");
        let function = [format!("{path}.serialize"), path.clone()].into_iter().find_map(|path| {
            match program.value_named(&path, scope) {
                Item::Function(function) => Some(function),
                _ => None,
            }
        });
        Some(match function {
            Some(function) => {
                Converter { tokens: function.source.tokens(function.extent), source: function.source, at: function.at }
            }
            None => Converter {
                tokens: crate::code::declarations::last_part(&path).to_owned(),
                source: scope.source(),
                at: self.0.first()?.at,
            },
        })
    }
}

/// `naming` is what an enum says of its variants' fields.
pub fn serde_fields<'p>(program: &Program<'p>, ty: Ty, naming: Naming) -> Vec<Field<'p>> {
    let (mut fields, mut structs) = (IndexMap::new(), indexmap::IndexSet::from([(ty, false)]));
    let mut next = 0;
    while let Some((own, is_optional)) = structs.get_index(next).copied().filter(|_| next < MOST_EMBEDDED) {
        next += 1;
        let container = Serde::of(program.decl(own).map_or(&[], |decl| &decl.own.attributes));
        let naming = container.naming("rename_all").unwrap_or(if own == ty { naming } else { Naming::AsWritten });
        for (scope, member) in
            program.members(own).into_iter().filter(|(_, member)| !member.modifiers.has(Modifiers::STATIC))
        {
            let (mut field, serde) =
                (Field::of(program, member, scope, Encoding::default()), Serde::of(&member.attributes));
            let is_option = matches!(program.form(field.ty), Form::Nullable(_));
            if serde.has("skip") || serde.has("skip_serializing") {
                continue;
            }
            if serde.has("flatten") && is_struct(program, program.bare(field.ty)) {
                structs.insert((program.bare(field.ty), is_optional || is_option));
                continue;
            }
            field.name = match serde.text("rename") {
                _ if serde.has("flatten") => String::new(),
                Some(name) => name.to_owned(),
                None => naming.apply(&member.name, Language::Rust),
            };
            let skips_none = is_option
                && program
                    .decl(own)
                    .is_some_and(|decl| decl.attributes.iter().any(|own| own.name == "skip_serializing_none"));
            field.presence = match () {
                () if serde.has("skip_serializing_if") || skips_none || is_optional => Presence::Optional,
                () if is_option || serde.has("default") || container.has("default") => Presence::Written,
                () => Presence::Required,
            };
            if skips_none || serde.text("skip_serializing_if").is_some_and(|test| test.ends_with("is_none")) {
                field.omit = Omit::Null;
            }
            field.converter = serde.converter(program, scope);
            // Several may be flattened, and none has a name.
            if field.name.is_empty() {
                fields.insert(format!(" {}", fields.len()), field);
            } else {
                put(&mut fields, field);
            }
        }
    }
    fields.into_values().collect()
}
