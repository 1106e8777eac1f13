//! Where a naming policy is not known, an event may spell a field in any of the usual ways.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::Value;
use crate::schema::json::{Assertion, Note, SchemaId, Schemas};
use crate::words::fold;

#[derive(Default)]
pub struct Spellings<'t> {
    /// By their folded form.
    loose: FxHashMap<String, &'t str>,
    exact: FxHashSet<&'t str>,
}

impl<'t> Spellings<'t> {
    pub fn below(schemas: &'t Schemas, root: SchemaId) -> Self {
        let mut spellings = Self::default();
        for schema in schemas.reach(&[root], |_| schemas.has_loose_spellings).into_iter().map(|id| &schemas[id]) {
            let Assertion::Property(name) = &schema.assertion else { continue };
            if schemas.has_note(schema.parts[0], &Note::AnySpelling) {
                spellings.loose.insert(fold(name), name);
            }
            spellings.exact.insert(name);
        }
        spellings
    }

    /// The event, with its keys as the contract has them.
    pub fn respell<'v>(&self, event: Cow<'v, Value>) -> Cow<'v, Value> {
        if self.loose.is_empty() { event } else { Cow::Owned(self.in_value(event.into_owned())) }
    }

    fn in_value(&self, value: Value) -> Value {
        let member = |(key, inner): (String, Value)| {
            let known = self.loose.get(&fold(&key)).filter(|_| !self.exact.contains(key.as_str()));
            (known.map_or(key, |name| (*name).to_owned()), self.in_value(inner))
        };
        match value {
            Value::Object(members) => Value::Object(members.into_iter().map(member).collect()),
            Value::Array(items) => Value::Array(items.into_iter().map(|item| self.in_value(item)).collect()),
            other => other,
        }
    }
}
