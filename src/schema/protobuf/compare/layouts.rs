//! Types that are sent in the same way as a message with certain fields: the well-known types, and a map's entries.

use crate::schema::protobuf::validation::is_rule;
use crate::schema::protobuf::{LinkedField, Pool, Target, TypeId};
use crate::syntax::protobuf::{Label, Scalar};

/// The types of the fields from number 1 on, if the message has no others and they are all plain scalars.
pub fn scalars(pool: &Pool, target: &Target) -> Option<Vec<Scalar>> {
    match target {
        Target::Message(id) => {
            let scalar =
                |linked: LinkedField<'_>| if let Target::Scalar(found) = linked.target { Some(*found) } else { None };
            plain_fields(pool, *id)?.into_iter().map(scalar).collect()
        }
        Target::WellKnown(name) => match name.as_str() {
            "Empty" => Some(Vec::new()),
            "Timestamp" | "Duration" => Some(vec![Scalar::Int64, Scalar::Int32]),
            "Any" => Some(vec![Scalar::String, Scalar::Bytes]),
            _ => Some(vec![target.wrapped()?]),
        },
        _ => None,
    }
}

/// A list of messages with a key and a value, as the map that is sent in the same way.
pub fn as_map<'a>(pool: &'a Pool, list: LinkedField<'_>) -> Option<(Scalar, &'a Target)> {
    let Target::Message(entry) = list.target else { return None };
    match plain_fields(pool, *entry)?[..] {
        [LinkedField { target: Target::Scalar(key), .. }, value]
            if list.field.label == Label::Repeated && !list.field.delimited =>
        {
            Some((*key, value.target))
        }
        _ => None,
    }
}

/// In the order of their numbers, if those run from 1 and no field asks for more than a value of its type.
fn plain_fields(pool: &Pool, id: TypeId) -> Option<Vec<LinkedField<'_>>> {
    let mut fields: Vec<_> = pool.fields(id).collect();
    fields.sort_by_key(|linked| linked.field.number);
    let is_plain = |(LinkedField { field, .. }, number): (&LinkedField<'_>, i64)| {
        field.number == number
            && matches!(field.label, Label::Implicit | Label::Optional)
            && field.oneof.is_none()
            && !field.delimited
            && !field.options.iter().any(|option| is_rule(option) || option.name == "default")
    };
    let has_rules = pool.message(id).declaration.options.iter().any(is_rule);
    (!has_rules && fields.iter().zip(1..).all(is_plain)).then_some(fields)
}
