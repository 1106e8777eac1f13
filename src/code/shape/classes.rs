//! What the serializers of C#, Java and Kotlin write for a class.

use indexmap::IndexMap;

use super::field::{Converter, Field, Null, Presence, counts};
use crate::code::declarations::{Attribute, CONSTRUCTOR, Expr, Kind, Member, Modifiers, attribute, positional};
use crate::code::language::Language;
use crate::code::program::{Decl, Form, Func, Program, Scope, Ty};
use crate::code::serializers::{Encoding, Omit, Serializer, serializers};
use crate::code::spelling::{bean_name, capitalised};

/// A field, a getter and a constructor's parameter of one name are one property.
struct Property<'p> {
    field: Field<'p>,
    scope: Scope<'p>,
    is_visible: bool,
    has_default: bool,
}

/// Where no call tells, the attributes that a file imports do.
pub fn serializer_of(decl: Decl<'_>, encoding: Encoding) -> &'static Serializer {
    let all = serializers(decl.source.language);
    let is_imported = |own: &&Serializer| {
        decl.source
            .module()
            .imports
            .iter()
            .any(|import| own.imports.iter().any(|module| import.module.starts_with(module)))
    };
    encoding
        .serializer
        .or_else(|| all.clone().find(is_imported))
        .or_else(|| all.clone().next())
        .expect("each language has one")
}

pub fn is_kotlinx(serializer: &Serializer) -> bool {
    serializer.name.starts_with("kotlinx")
}

pub fn fields<'p>(program: &Program<'p>, ty: Ty, decl: Decl<'p>, encoding: Encoding) -> Vec<Field<'p>> {
    let (serializer, language) = (serializer_of(decl, encoding), decl.source.language);
    let lineage = program.lineage(ty);
    let of_types: Vec<&Attribute> =
        lineage.iter().filter_map(|own| program.decl(*own)).flat_map(|own| &own.own.attributes).collect();
    let stated = |name: &str| of_types.iter().copied().find(|own| own.name == name && !serializer.writes_storage);
    let mut own_encoding = encoding;
    let naming = stated("JsonNaming").or(stated("JsonObject").filter(|own| own.named("NamingStrategyType").is_some()));
    naming
        .into_iter()
        .chain(stated("JsonInclude"))
        .flat_map(|own| &own.arguments)
        .for_each(|own| own_encoding.apply_all(&own.value));
    let sees_fields =
        stated("JsonAutoDetect").is_some_and(|own| own.named("fieldVisibility").and_then(Expr::name) == Some("ANY"));
    let mut properties = gather(program, &lineage, decl, encoding, serializer.writes_storage);
    // With nothing to write, Jackson would fail, so it must have been told to read fields.
    let sees_fields = sees_fields || language == Language::Java && !properties.values().any(|own| own.is_visible);
    properties.values_mut().for_each(|own| own.is_visible |= sees_fields);
    let ignored = stated("JsonIgnoreProperties").and_then(Attribute::value);
    let is_ignored = |name: &str| {
        let mut found = false;
        ignored.into_iter().for_each(|names| names.for_each(&mut |own| found |= own.as_text() == Some(name)));
        found
    };

    let mut fields = Vec::new();
    for Property { mut field, scope, is_visible, has_default } in properties.into_values() {
        let ignore = field.marks(|own| &own.ignore).next();
        let condition = ignore.and_then(|own| own.named("Condition"));
        let is_off = ignore.is_some_and(|own| {
            condition.is_none_or(|own| own.name() == Some("Always")) && !matches!(own.value(), Some(Expr::Bool(false)))
        });
        let is_write_only = field.attribute("JsonProperty").is_some_and(|own| own.mentions("WRITE_ONLY"));
        if is_off
            || is_write_only
            || is_ignored(&field.name)
            || !is_visible && field.marks(|own| &own.include).next().is_none()
        {
            continue;
        }
        let name = field
            .marks(|own| &own.rename)
            .find_map(|own| program.text(own.value()?, scope))
            .filter(|name| !name.is_empty());
        field.is_loosely_spelled = name.is_none() && !encoding.is_traced && naming.is_none();
        field.name = name.unwrap_or_else(|| own_encoding.naming.apply(&field.name, language));
        let mut omission = own_encoding;
        condition.into_iter().for_each(|condition| omission.apply_all(condition));
        if let Some(include) = field.attribute("JsonInclude").and_then(Attribute::value) {
            omission.omit = Omit::Nothing;
            omission.apply_all(include);
        }
        let json_property = field.marks(|own| &own.rename).find(|own| own.name == "JsonProperty");
        let drops_null = json_property
            .and_then(|own| own.named("NullValueHandling"))
            .is_some_and(|own| own.name() == Some("Ignore"));
        field.omit = if drops_null || serializer.name == "Gson" { Omit::Null } else { omission.omit };
        let is_demanded = json_property.is_some_and(|own| {
            own.named("required").is_some_and(Expr::is_true) || own.mentions("Always") || own.mentions("AllowNull")
        });
        let is_marked = field.marks(|own| &own.require).next().is_some();
        if is_demanded || is_marked {
            field.presence = Presence::Required;
        } else if is_kotlinx(serializer)
            && has_default
            && !encoding.writes_defaults
            && field.attribute("EncodeDefault").is_none()
        {
            field.presence = Presence::Optional;
        }
        say_null(program, &mut field, is_marked);
        let conversion = field.marks(|own| &own.convert).find(|own| !own.arguments.is_empty());
        if let Some(mark) = conversion {
            field.encoding.apply_all(&mark.arguments[0].value);
            field.converter = converter(program, mark, scope);
        }
        match field.attribute("JsonUnwrapped").and(program.decl(program.bare(field.ty))).filter(|inner| *inner != decl)
        {
            Some(inner) => fields.extend(
                gather(program, &program.lineage(field.ty), inner, encoding, false).into_values().map(|own| own.field),
            ),
            None => fields.push(field),
        }
    }
    fields
}

fn say_null<'p>(program: &Program<'p>, field: &mut Field<'p>, is_never_null: bool) {
    match (field.source.language, program.form(field.ty)) {
        (Language::Java, _) if field.attribute("Nullable").is_some() => {
            field.ty = program.intern(Form::Nullable(field.ty))
        }
        (Language::Java, Form::Scalar(_, "Integer" | "Long" | "Short" | "Byte" | "Double" | "Float" | "Boolean"))
            if !is_never_null =>
        {
            field.ty = program.intern(Form::Nullable(field.ty));
        }
        (Language::Java, Form::Scalar(_, name)) if name.starts_with(char::is_lowercase) && *name != "bytes" => {}
        (Language::Java, _) => field.null = Null::Unsaid,
        (Language::CSharp, form) if !program.projects.checks_null(field.source) => {
            let is_value = match form {
                Form::Scalar(_, name) => !matches!(*name, "string" | "String" | "Uri" | "bytes"),
                Form::Declared(decl, _) => decl.kind == Kind::Enum,
                form => matches!(form, Form::Nullable(_)),
            };
            field.null = if is_value { Null::AsTyped } else { Null::Unsaid };
        }
        _ => {}
    }
}

/// The class that an attribute such as `[JsonConverter(typeof(X))]` names, unless it only writes an enum by name.
pub fn converter<'p>(program: &Program<'p>, mark: &'p Attribute, scope: Scope<'p>) -> Option<Converter<'p>> {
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
    let mark =
        decl.own.attributes.iter().find(|own| counts(own, |serializer| &serializer.convert, encoding, decl.source))?;
    converter(program, mark, program.inside(ty, decl))
}

/// By the name that the code has for each, bases first.
fn gather<'p>(
    program: &Program<'p>,
    lineage: &[Ty],
    decl: Decl<'p>,
    encoding: Encoding,
    writes_storage: bool,
) -> IndexMap<String, Property<'p>> {
    let mut properties = IndexMap::<String, Property<'p>>::new();
    let mut add = |mut property: Property<'p>| {
        if let Some(earlier) = properties.get(&property.field.name) {
            property.field.attributes.extend(&earlier.field.attributes);
            property.field.doc = property.field.doc.or(earlier.field.doc);
            property.is_visible |= earlier.is_visible;
            property.has_default |= earlier.has_default;
        }
        properties.insert(property.field.name.clone(), property);
    };
    for (own, class) in lineage.iter().rev().filter_map(|own| Some((*own, program.decl(*own)?))) {
        let is_jvm = class.source.language != Language::CSharp;
        if class.kind == Kind::Interface && decl.kind != Kind::Interface && (writes_storage || !is_jvm) {
            continue;
        }
        for (scope, member) in program
            .members(own)
            .into_iter()
            .filter(|(_, member)| !member.modifiers.has(Modifiers::STATIC | Modifiers::HIDDEN))
        {
            property(program, class, member, scope, encoding, writes_storage).into_iter().for_each(&mut add);
        }
        for method in program.methods(class).iter().filter(|_| is_jvm && !writes_storage) {
            getter(program, *method, own, encoding).into_iter().for_each(&mut add);
        }
    }
    let methods = program.methods(decl);
    for parameter in methods.iter().filter(|own| own.name == CONSTRUCTOR).flat_map(|own| &own.own.parameters) {
        if let Some(property) = properties.get_mut(&parameter.name) {
            property.field.attributes.extend(parameter.attributes.iter().filter(|own| own.name == "JsonProperty"));
        }
    }
    properties
}

fn property<'p>(
    program: &Program<'p>,
    class: Decl<'p>,
    member: &'p Member,
    scope: Scope<'p>,
    encoding: Encoding,
    writes_storage: bool,
) -> Option<Property<'p>> {
    let (mut field, has) = (Field::of(program, member, scope, encoding), |modifiers| member.modifiers.has(modifiers));
    let mut is_visible = has(Modifiers::PUBLIC) || writes_storage;
    match class.source.language {
        _ if writes_storage && has(Modifiers::COMPUTED | Modifiers::ABSTRACT) => return None,
        Language::CSharp => {
            let writes_fields =
                encoding.writes_fields || !encoding.is_traced || serializer_of(class, encoding).writes_public_fields;
            is_visible &= has(Modifiers::PROPERTY) || writes_fields;
            field.presence = if has(Modifiers::REQUIRED) { Presence::Required } else { Presence::Written };
        }
        Language::Kotlin => {
            let serializer = serializer_of(class, encoding);
            let may_lack = matches!(program.form(field.ty), Form::Nullable(_)) && !is_kotlinx(serializer);
            if has(Modifiers::POSITIONAL) && member.value.is_none() && !may_lack && serializer.name != "Gson" {
                field.presence = Presence::Required;
            }
        }
        _ => {
            let has_lombok = |attributes: &[Attribute]| {
                attributes
                    .iter()
                    .any(|own| matches!(own.name.as_str(), "Getter" | "Data" | "Value") && !own.mentions("NONE"))
            };
            let is_off = attribute(&member.attributes, "Getter").is_some_and(|own| own.mentions("NONE"));
            if !writes_storage && !is_off && (has_lombok(&class.attributes) || has_lombok(&member.attributes)) {
                let is_boolean = matches!(program.form(field.ty), Form::Scalar(_, "boolean"));
                let rest =
                    member.name.strip_prefix("is").filter(|rest| is_boolean && rest.starts_with(char::is_uppercase));
                field.name = bean_name(&capitalised(rest.unwrap_or(&member.name)));
                is_visible = true;
            }
        }
    }
    Some(Property { field, scope, is_visible, has_default: member.value.is_some() })
}

fn getter<'p>(program: &Program<'p>, method: Func<'p>, owner: Ty, encoding: Encoding) -> Option<Property<'p>> {
    if !method.parameters.is_empty() || method.modifiers.has(Modifiers::STATIC) || method.returns.name() == Some("void")
    {
        return None;
    }
    let scope = Scope { this: Some(owner), ..program.scope_of(method) };
    let is_boolean = matches!(method.returns.name(), Some("boolean" | "Boolean"));
    let rest = method
        .name
        .strip_prefix("get")
        .or(method.name.strip_prefix("is").filter(|_| is_boolean))
        .filter(|rest| !rest.is_empty());
    let is_marked = method.attributes.iter().any(|own| own.name.starts_with("Json") && own.name != "JsonCreator");
    let name = rest.map(bean_name).or(is_marked.then(|| method.name.clone()))?;
    let field = Field {
        attributes: method.own.attributes.iter().collect(),
        doc: method.own.doc.as_ref(),
        ..Field::new(&name, program.resolve(&method.own.returns, scope), method.source, method.at, encoding)
    };
    Some(Property {
        field,
        scope,
        is_visible: rest.is_some() && method.modifiers.has(Modifiers::PUBLIC),
        has_default: false,
    })
}

/// The one member that a value class, or a class with `@JsonValue`, is written as.
pub fn only_value<'p>(program: &Program<'p>, ty: Ty, decl: Decl<'p>) -> Option<Ty> {
    if decl.source.language.family() != Language::Java || decl.kind == Kind::Enum {
        return None;
    }
    let is_it = |member: &Member| {
        attribute(&member.attributes, "JsonValue").is_some() || decl.modifiers.has(Modifiers::TRANSPARENT)
    };
    let member = program.members(ty).into_iter().find(|(_, member)| is_it(member));
    member.map(|(scope, member)| program.member_type(member, scope)).or_else(|| {
        let method =
            program.methods(decl).iter().copied().find(|own| attribute(&own.attributes, "JsonValue").is_some())?;
        Some(program.resolve(&method.own.returns, program.scope_of(method)))
    })
}

/// The key that tells a base's subtypes apart, and each subtype with its value there.
pub struct Subtypes {
    pub key: Option<String>,
    pub all: Vec<(Option<String>, Ty)>,
}

pub fn subtypes<'p>(program: &Program<'p>, ty: Ty, decl: Decl<'p>, encoding: Encoding) -> Option<Subtypes> {
    let scope = program.inside(ty, decl);
    let stated = |name: &str| attribute(&decl.own.attributes, name);
    let text = |value: Option<&'p Expr>| program.text(value?, scope);
    let mut listed: Vec<&[crate::code::declarations::Argument]> =
        decl.own.attributes.iter().filter(|own| own.name == "JsonDerivedType").map(|own| &own.arguments[..]).collect();
    for argument in stated("JsonSubTypes").into_iter().flat_map(|own| &own.arguments) {
        argument.value.for_each(&mut |inner| listed.extend(inner.as_call().map(|call| &call.arguments[..])));
    }
    let is_kotlinx = is_kotlinx(serializer_of(decl, encoding));
    let info = stated("JsonTypeInfo");
    let own_name = |sub: Decl<'p>| {
        let mark = ["SerialName", "JsonTypeName"].iter().find_map(|name| attribute(&sub.own.attributes, name));
        let is_full = is_kotlinx || info.is_some_and(|own| own.mentions("CLASS"));
        let stated = mark.and_then(|own| program.text(own.value()?, program.inside(program.declared(sub), sub)));
        stated.unwrap_or_else(|| if is_full { sub.full_name() } else { sub.name.clone() })
    };
    let mut all = Vec::new();
    for arguments in listed {
        let written = arguments.iter().find_map(|own| if let Expr::Type(ty) = &own.value { Some(ty) } else { None })?;
        let sub = program.resolve(written, scope);
        let name = arguments.iter().find_map(|own| text(Some(&own.value)));
        all.push((name.or_else(|| program.decl(sub).filter(|_| info.is_some()).map(own_name)), sub));
    }
    let is_open = decl.kind == Kind::Interface || decl.modifiers.has(Modifiers::ABSTRACT);
    if all.is_empty()
        && is_open
        && decl.source.language != Language::CSharp
        && (decl.modifiers.has(Modifiers::SEALED) || info.is_some())
    {
        let concrete = program
            .subtypes(decl)
            .into_iter()
            .filter(|sub| sub.kind != Kind::Interface && !sub.modifiers.has(Modifiers::ABSTRACT));
        all.extend(concrete.map(|sub| (Some(own_name(sub)), program.declared(sub))));
    }
    let key = match info {
        _ if decl.source.language == Language::CSharp => {
            text(stated("JsonPolymorphic").and_then(|own| own.named("TypeDiscriminatorPropertyName")))
                .or(Some("$type".to_owned()))
        }
        _ if is_kotlinx => {
            text(stated("JsonClassDiscriminator").and_then(Attribute::value)).or(Some("type".to_owned()))
        }
        Some(info)
            if ["DEDUCTION", "NONE", "WRAPPER_OBJECT", "WRAPPER_ARRAY", "EXTERNAL_PROPERTY"]
                .iter()
                .any(|word| info.mentions(word)) =>
        {
            None
        }
        Some(info) => {
            text(info.named("property")).or(Some(if info.mentions("CLASS") { "@class" } else { "@type" }.to_owned()))
        }
        None => None,
    };
    (!all.is_empty()).then_some(Subtypes { key, all })
}
