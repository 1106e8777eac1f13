//! The properties that a class of C#, Java or Kotlin has in a serializer's eyes, before attributes pick and name them.

use indexmap::IndexMap;

use super::field::{Field, Presence, is_kotlinx};
use crate::code::declarations::{Attribute, CONSTRUCTOR, Kind, Member, Modifiers, attribute};
use crate::code::language::Language;
use crate::code::program::{Decl, Form, Func, Program, Scope, Ty};
use crate::code::serializers::{Encoding, Serializer, Switch};
use crate::code::spelling::{bean_name, capitalised};

/// A field, a getter, a setter and a constructor's parameter of one name are one property.
#[derive(Clone)]
pub struct Property<'p> {
    pub field: Field<'p>,
    pub scope: Scope<'p>,
    pub is_visible: bool,
    pub has_default: bool,
}

pub struct Members<'a, 'p> {
    pub program: &'a Program<'p>,
    pub serializer: &'static Serializer,
    /// With what the class's own attributes say.
    pub encoding: Encoding,
}

impl<'p> Members<'_, 'p> {
    /// Those of its bases come first.
    pub fn of(&self, ty: Ty, decl: Decl<'p>) -> Vec<Property<'p>> {
        let (program, writes_storage) = (self.program, self.serializer.writes_storage);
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
        let is_jvm = decl.source.language != Language::CSharp;
        let is_serializable = |class: Decl<'_>| attribute(&class.attributes, "Serializable").is_some();
        let is_written = |class: Decl<'p>| match class.kind {
            Kind::Interface => decl.kind == Kind::Interface || is_jvm && !writes_storage,
            _ => !is_kotlinx(self.serializer) || is_serializable(class) || !is_serializable(decl),
        };
        let lineage = program.lineage(ty);
        let classes =
            || lineage.iter().rev().filter_map(|own| Some((*own, program.decl(*own).filter(|own| is_written(*own))?)));
        for (own, class) in classes() {
            for (scope, member) in program.members(own) {
                self.properties(class, member, scope).into_iter().for_each(&mut add);
            }
            for method in program.methods(class).iter().filter(|_| is_jvm && !writes_storage) {
                self.getter(*method, own).into_iter().for_each(&mut add);
            }
        }
        let mut annotate = |name: &str, attributes: &'p [Attribute]| {
            let marks = attributes.iter().filter(|own| matches!(own.name.as_str(), "JsonProperty" | "JsonIgnore"));
            properties.get_mut(name).into_iter().for_each(|own| own.field.attributes.extend(marks.clone()));
        };
        for (_, class) in classes().filter(|_| is_jvm) {
            for method in program.methods(class).iter() {
                if let Some(rest) = method.name.strip_prefix("set") {
                    annotate(&bean_name(rest), &method.own.attributes);
                } else if method.name == CONSTRUCTOR && class == decl {
                    method.own.parameters.iter().for_each(|own| annotate(&own.name, &own.attributes));
                }
            }
        }
        properties.into_values().collect()
    }

    fn properties(&self, class: Decl<'p>, member: &'p Member, scope: Scope<'p>) -> Vec<Property<'p>> {
        let (encoding, writes_storage) = (self.encoding, self.serializer.writes_storage);
        let (language, has) = (class.source.language, |modifiers| member.modifiers.has(modifiers));
        if has(Modifiers::STATIC)
            || writes_storage && has(Modifiers::COMPUTED | Modifiers::ABSTRACT)
            || has(Modifiers::HIDDEN) && (writes_storage || language != Language::Java)
        {
            return Vec::new();
        }
        let is_open = has(Modifiers::PUBLIC) || writes_storage || encoding.has(Switch::PrivateFields);
        let mut own = Property {
            field: Field::of(self.program, member, scope, encoding),
            scope,
            is_visible: is_open && !has(Modifiers::HIDDEN),
            has_default: member.value.is_some(),
        };
        let is_needed = has(Modifiers::POSITIONAL) && member.value.is_none();
        let is_required = match language {
            Language::CSharp => {
                own.is_visible &= has(Modifiers::PROPERTY) || encoding.has(Switch::PublicFields) || !encoding.is_traced;
                has(Modifiers::REQUIRED) || is_needed && encoding.has(Switch::RequiredParameters)
            }
            Language::Kotlin if is_kotlinx(self.serializer) => is_needed,
            Language::Kotlin => {
                is_needed && !writes_storage && !matches!(self.program.form(own.field.ty), Form::Nullable(_))
            }
            _ if writes_storage => false,
            _ => return self.with_lombok(own, class, member),
        };
        if is_required {
            own.field.presence = Presence::Required;
        }
        vec![own]
    }

    /// The field, and the getter that Lombok adds for it. The two are one property only if their names agree, or if
    /// Lombok adds a setter too, to which it copies the field's attributes.
    fn with_lombok(&self, stored: Property<'p>, class: Decl<'p>, member: &'p Member) -> Vec<Property<'p>> {
        let adds = |names: &[&str]| {
            let mark = member.attributes.iter().chain(&class.attributes).find(|own| names.contains(&own.name.as_str()));
            mark.is_some_and(|own| !["NONE", "PRIVATE", "PACKAGE", "PROTECTED"].iter().any(|level| own.mentions(level)))
        };
        let is_boolean = matches!(self.program.form(stored.field.ty), Form::Scalar(_, "boolean"));
        let is_off = self.encoding.has(if is_boolean { Switch::NoIsGetters } else { Switch::NoGetters });
        if is_off || !adds(&["Getter", "Data", "Value"]) {
            return vec![stored];
        }
        let rest = member.name.strip_prefix("is").filter(|rest| is_boolean && rest.starts_with(char::is_uppercase));
        let mut getter = Property { is_visible: true, ..stored.clone() };
        getter.field.name = bean_name(&capitalised(rest.unwrap_or(&member.name)));
        if getter.field.name == member.name || adds(&["Setter", "Data"]) && !member.modifiers.has(Modifiers::CONSTANT) {
            return vec![getter];
        }
        getter.field.attributes.retain(|own| !own.name.starts_with("Json"));
        vec![stored, getter]
    }

    fn getter(&self, method: Func<'p>, owner: Ty) -> Option<Property<'p>> {
        let (program, returns) = (self.program, method.returns.name());
        if !method.parameters.is_empty() || method.modifiers.has(Modifiers::STATIC) || returns == Some("void") {
            return None;
        }
        let scope = Scope { this: Some(owner), ..program.scope_of(method) };
        let asks = method.name.strip_prefix("is").filter(|_| matches!(returns, Some("boolean" | "Boolean")));
        let rest = method.name.strip_prefix("get").or(asks).filter(|rest| !rest.is_empty());
        let is_marked = method.attributes.iter().any(|own| own.name.starts_with("Json") && own.name != "JsonCreator");
        let name = rest.map(bean_name).or(is_marked.then(|| method.name.clone()))?;
        let ty = program.resolve(&method.own.returns, scope);
        let field = Field {
            attributes: method.own.attributes.iter().collect(),
            doc: method.own.doc.as_ref(),
            ..Field::new(&name, ty, method.source, method.at, self.encoding)
        };
        let is_off = self.encoding.has(if asks.is_some() { Switch::NoIsGetters } else { Switch::NoGetters });
        let is_visible = rest.is_some() && !is_off && method.modifiers.has(Modifiers::PUBLIC);
        Some(Property { field, scope, is_visible, has_default: false })
    }
}
