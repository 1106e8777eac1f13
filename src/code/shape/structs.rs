//! What Go's `encoding/json` and Rust's serde write for a struct.

use indexmap::IndexMap;

use super::field::{Converter, Field, Null, Presence, put};
use crate::code::declarations::{Attribute, Expr, Kind, Modifiers, named, positional};
use crate::code::language::Language;
use crate::code::program::{Form, Item, Program, Scope, Ty};
use crate::code::serializers::{Encoding, Omit, Standard, Switch};
use crate::code::spelling::{Dialect, Naming};

/// How many structs are looked through for embedded or flattened fields.
const MOST_EMBEDDED: usize = 200;

/// A field that claims a key, with how deeply it is embedded and whether a tag gives it that key.
type Claim<'p> = (Field<'p>, usize, bool);

pub fn go_fields<'p>(program: &Program<'p>, ty: Ty) -> Vec<Field<'p>> {
    let mut claims = IndexMap::<String, Vec<Claim<'p>>>::new();
    // Each with its depth, and whether a pointer leads to it, which may be nil.
    let mut structs = IndexMap::from([(ty, (0, false))]);
    let mut next = 0;
    while let Some((&own, &(depth, may_lack))) = structs.get_index(next).filter(|_| next < MOST_EMBEDDED) {
        next += 1;
        if let Some(target) = program.target(own) {
            structs.entry(target).or_insert((depth, may_lack));
        }
        for (scope, member) in program.members(own) {
            let mut field = Field::of(program, member, scope, Encoding::default());
            let tag = field.attribute("json").and_then(Attribute::value).and_then(Expr::as_text).unwrap_or_default();
            let (name, options) = tag.split_once(',').unwrap_or((tag, ""));
            let inner = program.bare(field.ty);
            if member.modifiers.has(Modifiers::EMBEDDED) && tag != "-" && name.is_empty() && is_struct(program, inner) {
                structs.entry(inner).or_insert((depth + 1, may_lack || inner != field.ty));
                continue;
            }
            if tag == "-" || !member.modifiers.has(Modifiers::PUBLIC) || matches!(program.form(inner), Form::Behaviour)
            {
                continue;
            }
            if !name.is_empty() {
                name.clone_into(&mut field.name);
            }
            if may_lack {
                field.presence = Presence::Optional;
            }
            apply_go_options(program, &mut field, options);
            claims.entry(field.name.clone()).or_default().push((field, depth, !name.is_empty()));
        }
    }
    claims.into_values().filter_map(dominant).collect()
}

/// The least deeply embedded wins, and then the one with a tag. After a tie, none is written.
fn dominant(mut claims: Vec<Claim<'_>>) -> Option<Field<'_>> {
    let rank = |(_, depth, is_tagged): &Claim<'_>| (*depth, !is_tagged);
    claims.sort_by_key(rank);
    let is_tie = claims.get(1).is_some_and(|second| rank(second) == rank(&claims[0]));
    claims.into_iter().next().filter(|_| !is_tie).map(|(field, ..)| field)
}

fn apply_go_options<'p>(program: &Program<'p>, field: &mut Field<'p>, options: &str) {
    let has = |option: &str| options.split(',').any(|own| own == option);
    let inner = program.bare(field.ty);
    let underlying = program.lineage(inner).last().map(|last| program.form(*last));
    let is_never_empty = inner == field.ty
        && (is_struct(program, inner)
            || matches!(underlying, Some(Form::Scalar(Standard::DateTime | Standard::Uuid, _))));
    if has("omitzero") || has("omitempty") && !is_never_empty {
        (field.presence, field.omit) = (Presence::Optional, Omit::Null);
    }
    field.null = Null::of(program, field.ty, Language::Go);
    if has("string") && matches!(underlying, Some(Form::Scalar(..))) {
        field.encoding = field.encoding.with(Switch::QuotedNumbers).with(Switch::QuotedBooleans);
    }
}

fn is_struct(program: &Program<'_>, ty: Ty) -> bool {
    program.lineage(ty).iter().map(|own| program.form(*own)).any(|form| match form {
        Form::Declared(decl, _) => decl.kind == Kind::Class,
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
            Some(function) => Converter::method(function),
            None => Converter {
                tokens: crate::code::declarations::last_part(&path).to_owned(),
                source: scope.source(),
                at: self.0.first()?.at,
            },
        })
    }
}

/// Also through aliases, but not through a newtype.
fn is_option(program: &Program<'_>, ty: Ty) -> bool {
    let target =
        |own: &Ty| program.decl(*own).filter(|decl| decl.kind == Kind::Alias).and_then(|_| program.target(*own));
    let mut aliases = std::iter::successors(Some(ty), target).take(MOST_EMBEDDED);
    aliases.any(|own| matches!(program.form(own), Form::Nullable(_)))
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
            let is_option = is_option(program, field.ty);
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
                None => naming.apply(&member.name, Dialect::SerdeField),
            };
            let skips_none = is_option
                && program
                    .decl(own)
                    .is_some_and(|decl| decl.attributes.iter().any(|own| own.name == "skip_serializing_none"));
            field.presence = match () {
                () if skips_none || is_optional => Presence::Optional,
                () if serde.has("default") || container.has("default") || serde.has("skip_deserializing") => {
                    Presence::Written
                }
                // A function of one's own is never asked about a field that is missing.
                () if is_option && !serde.has("with") && !serde.has("deserialize_with") => Presence::Written,
                () => Presence::Required,
            };
            field.omit = match serde.text("skip_serializing_if") {
                Some(test) if is_option && test.ends_with("is_none") => Omit::Null,
                _ if skips_none => Omit::Null,
                Some(_) => Omit::Chosen,
                None => Omit::Nothing,
            };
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
