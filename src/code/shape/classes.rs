//! What the serializers of C#, Java and Kotlin write for a class.

use super::enums::computed_value;
use super::field::{Converter, Field, Null, Presence, counts, is_kotlinx, serializer_of};
use super::members::{Members, Property};
use crate::code::declarations::{Attribute, Expr, Kind, Member, Modifiers, attribute, positional};
use crate::code::language::Language;
use crate::code::program::{Decl, Form, Program, Scope, Ty};
use crate::code::serializers::{Encoding, Serializer, Switch};

/// How many classes in a row `@JsonUnwrapped` is followed through.
const MOST_UNWRAPPED: usize = 3;

struct Class<'a, 'p> {
    program: &'a Program<'p>,
    ty: Ty,
    serializer: &'static Serializer,
    /// What the send says, which holds for the classes inside this one too.
    outer: Encoding,
    /// The same, with what the class's attributes say.
    own: Encoding,
    /// Its own and those of its bases, nearest first.
    attributes: Vec<&'p Attribute>,
}

pub fn fields<'p>(program: &Program<'p>, ty: Ty, decl: Decl<'p>, encoding: Encoding) -> Vec<Field<'p>> {
    unwrapped(program, ty, decl, encoding, 0)
}

fn unwrapped<'p>(program: &Program<'p>, ty: Ty, decl: Decl<'p>, encoding: Encoding, depth: usize) -> Vec<Field<'p>> {
    let class = Class::new(program, ty, decl, encoding);
    let mut properties = Members { program, serializer: class.serializer, encoding: class.own }.of(ty, decl);
    // With nothing to write, Jackson would fail, so it must have been told to read fields.
    if decl.source.language == Language::Java && !properties.iter().any(|own| class.takes(own)) {
        properties.iter_mut().for_each(|own| own.is_visible = true);
    }
    let mut fields = Vec::new();
    for field in properties.into_iter().filter_map(|property| class.field(property)) {
        let mark = field.attribute("JsonUnwrapped").filter(|_| !class.serializer.writes_storage);
        let inner = program.bare(field.ty);
        match mark.zip(program.decl(inner)).filter(|(_, own)| *own != decl && depth < MOST_UNWRAPPED) {
            Some((mark, own)) => {
                let [prefix, suffix] =
                    ["prefix", "suffix"].map(|key| mark.named(key).and_then(Expr::as_text).unwrap_or_default());
                let renamed = |own: Field<'p>| Field { name: format!("{prefix}{}{suffix}", own.name), ..own };
                fields.extend(unwrapped(program, inner, own, encoding, depth + 1).into_iter().map(renamed));
            }
            None => fields.push(field),
        }
    }
    fields
}

impl<'a, 'p> Class<'a, 'p> {
    fn new(program: &'a Program<'p>, ty: Ty, decl: Decl<'p>, outer: Encoding) -> Self {
        let serializer = serializer_of(decl.source, outer);
        let mut own = if outer.is_traced { outer } else { outer.with_habits_of(serializer) };
        let lineage = program.lineage(ty);
        let classes = || lineage.iter().filter_map(|own| program.decl(*own)).flat_map(|own| program.halves(own));
        for class in classes().rev() {
            let is_setting = |mark: &&Attribute| counts(mark, |own| &own.settings, outer, class.source);
            class.attributes.iter().filter(is_setting).for_each(|mark| own.apply_attribute(mark));
        }
        let attributes = classes().flat_map(|class| &class.own.attributes).collect();
        Self { program, ty, serializer, outer, own, attributes }
    }

    fn takes(&self, property: &Property<'p>) -> bool {
        // A serializer that was not traced may be one that knows nothing of opting in.
        let must_opt_in = self.own.has(Switch::OptIn) && self.outer.serializer.is_some();
        property.is_visible && !must_opt_in || property.field.marks(|own| &own.include).next().is_some()
    }

    fn ignores(&self, name: &str) -> bool {
        let mark = self.attributes.iter().find(|own| own.name == "JsonIgnoreProperties");
        let mark =
            mark.filter(|own| !self.serializer.writes_storage && !own.named("allowGetters").is_some_and(Expr::is_true));
        let mut found = false;
        if let Some(names) = mark.and_then(|own| own.value()) {
            names.for_each(&mut |own| found |= own.as_text() == Some(name));
        }
        found
    }

    fn field(&self, property: Property<'p>) -> Option<Field<'p>> {
        let (program, is_taken) = (self.program, self.takes(&property));
        let Property { mut field, scope, has_default, .. } = property;
        let mut own = self.own;
        field.marks(|own| &own.settings).for_each(|mark| own.apply_attribute(mark));
        let is_ignored = field.marks(|own| &own.ignore).any(|mark| !matches!(mark.value(), Some(Expr::Bool(false))));
        let stated = field.marks(|own| &own.rename).find_map(|mark| program.text(mark.value()?, scope));
        let stated = stated.filter(|name| !name.is_empty());
        if !is_taken
            || own.has(Switch::Skipped)
            || is_ignored && !own.has(Switch::Kept)
            || self.ignores(stated.as_ref().unwrap_or(&field.name))
        {
            return None;
        }
        let is_conditional = (self.serializer.condition.as_ref())
            .is_some_and(|start| program.method(self.ty, &format!("{start}{}", field.name)).is_some());
        let has_policy = own.naming != self.outer.naming || self.attributes.iter().any(|own| own.name == "JsonNaming");
        field.is_loosely_spelled = stated.is_none() && !own.is_traced && !has_policy;
        field.name = match stated {
            Some(name) if !own.has(Switch::RenamesStated) => name,
            name => own.naming.apply(name.as_ref().unwrap_or(&field.name), self.serializer.dialect),
        };
        field.omit = own.omit;
        let is_marked = field.marks(|own| &own.require).next().is_some();
        if is_marked || own.has(Switch::Required) {
            field.presence = Presence::Required;
        } else if is_conditional || is_kotlinx(self.serializer) && has_default && !own.has(Switch::Defaults) {
            field.presence = Presence::Optional;
        }
        say_null(program, &mut field, is_marked);
        let conversion = field.marks(|own| &own.convert).find(|mark| !mark.arguments.is_empty());
        // A class inside this one has attributes of its own.
        let inner = program.bare(program.element_of(field.ty).unwrap_or(field.ty));
        let is_class = program.decl(inner).is_some_and(|decl| decl.kind != Kind::Enum);
        let of_values = [Switch::QuotedNumbers, Switch::EnumNumbers].into_iter().filter(|of| !is_class && own.has(*of));
        field.encoding = of_values.fold(self.outer, Encoding::with);
        if let Some(mark) = conversion {
            field.encoding.apply_to_enums(&mark.arguments);
            field.converter = converter(program, mark, scope);
        }
        Some(field)
    }
}

fn say_null<'p>(program: &Program<'p>, field: &mut Field<'p>, is_never_null: bool) {
    let language = field.source.language;
    let is_boxed = matches!(
        program.form(field.ty),
        Form::Scalar(_, "Integer" | "Long" | "Short" | "Byte" | "Double" | "Float" | "Boolean")
    );
    match language {
        Language::Java if field.attribute("Nullable").is_some() || is_boxed && !is_never_null => {
            field.ty = program.intern(Form::Nullable(field.ty));
        }
        Language::Kotlin => {}
        Language::CSharp if program.projects.checks_null(field.source) => {}
        _ => field.null = Null::of(program, field.ty, language),
    }
}

/// The class that an attribute such as `[JsonConverter(typeof(X))]` names, unless it only writes an enum by name.
fn converter<'p>(program: &Program<'p>, mark: &'p Attribute, scope: Scope<'p>) -> Option<Converter<'p>> {
    let named = ["using", "with", "converter"].iter().find_map(|key| mark.named(key));
    let Expr::Type(written) = named.or(positional(&mark.arguments).next())? else { return None };
    let name = written.name().filter(|name| !name.ends_with("StringEnumConverter"))?;
    Some(match program.decl(program.resolve(written, scope)) {
        Some(class) => Converter {
            tokens: class.source.tokens(class.extent).replace(name, ""),
            source: class.source,
            at: class.at,
        },
        None => Converter { tokens: name.to_owned(), source: scope.source(), at: mark.at },
    })
}

pub fn own_converter<'p>(program: &Program<'p>, ty: Ty, decl: Decl<'p>, encoding: Encoding) -> Option<Converter<'p>> {
    if let Some(method) = computed_value(program, ty, decl, encoding) {
        return Some(Converter::method(method));
    }
    let mark =
        decl.own.attributes.iter().find(|own| counts(own, |serializer| &serializer.convert, encoding, decl.source))?;
    converter(program, mark, program.inside(ty, decl))
}

/// What a class is written as if not as an object: the collection that it extends, or the one member of a value class
/// or of a class with `@JsonValue`.
pub fn only_value<'p>(program: &Program<'p>, ty: Ty, decl: Decl<'p>, encoding: Encoding) -> Option<Ty> {
    if !matches!(decl.source.language.family(), Language::Java | Language::CSharp) || decl.kind == Kind::Enum {
        return None;
    }
    let is_marked = |attributes: &[Attribute]| {
        attribute(attributes, "JsonValue").is_some() && !serializer_of(decl.source, encoding).writes_storage
    };
    let is_it = |member: &Member| {
        !member.modifiers.has(Modifiers::STATIC)
            && (is_marked(&member.attributes) || decl.modifiers.has(Modifiers::TRANSPARENT))
    };
    let member = program.members(ty).into_iter().find(|(_, member)| is_it(member));
    let method = || program.methods(decl).iter().copied().find(|own| is_marked(&own.attributes));
    // Jackson writes an `Iterable` by its getters.
    let is_iterable = decl.bases.iter().any(|base| base.name() == Some("Iterable"));
    let is_collection = |own: &Ty| !is_iterable && matches!(program.form(*own), Form::List(_) | Form::Map(_));
    member
        .map(|(scope, member)| program.member_type(member, scope))
        .or_else(|| method().map(|method| program.resolve(&method.own.returns, program.scope_of(method))))
        .or_else(|| program.lineage(ty).iter().copied().find(is_collection))
}
