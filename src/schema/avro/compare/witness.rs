//! A small event, in Avro's JSON encoding, that one side writes and the other cannot resolve.

use std::collections::BTreeMap;

use super::{AvroComparer, AvroEdge, AvroPair, AvroProof, matches};
use crate::model::{Side, Value, Witness};
use crate::schema::avro::{Primitive, Shape, TypeId, Types};
use crate::schema::walk::Reached;

/// The most values in a witness, and the most bytes in a fixed one.
const LARGEST: usize = 500;

impl AvroComparer<'_> {
    pub(super) fn witness(&self, root: AvroPair, reached: &Reached<Self>, side: Side) -> Option<Witness> {
        let (writer, reader) = side.writer_and_reader(self.old, self.new);
        let written = |pair: AvroPair| side.writer(pair.old, pair.new);
        let mut sampler = Sampler { types: writer, budget: LARGEST, open: Vec::new() };
        let mut inner = written(reached.pair);
        let mut event = match &reached.proof {
            AvroProof::Metadata => return None,
            AvroProof::AnyValue => sampler.sample(inner)?,
            AvroProof::Symbol(symbol) => Value::String(symbol.clone()),
            AvroProof::Branch(branch) => tagged(writer, inner, *branch, sampler.sample(*branch)?),
        };
        for (pair, edge) in reached.trail.as_ref()? {
            event = match edge {
                AvroEdge::Item => Value::Array(vec![event]),
                AvroEdge::Value => Value::Object([("key".to_owned(), event)].into()),
                AvroEdge::Branch => tagged(writer, written(*pair), inner, event),
                AvroEdge::Field(old, new) => sampler.record(written(*pair), Some((side.writer(old, new), event)))?,
            };
            inner = written(*pair);
        }
        let read = side.reader(root.old, root.new);
        (!resolves(writer, written(root), reader, read, &event)?).then_some(Witness { breaks: side, event })
    }
}

/// A union's value names its branch, unless it is null.
fn tagged(types: &Types, outer: TypeId, branch: TypeId, value: Value) -> Value {
    match types[outer].shape {
        Shape::Union(_) if value != Value::Null => {
            Value::Object([(types[branch].branch_name().to_owned(), value)].into())
        }
        _ => value,
    }
}

struct Sampler<'a> {
    types: &'a Types,
    budget: usize,
    /// The records being built, which must not hold themselves.
    open: Vec<TypeId>,
}

impl Sampler<'_> {
    fn sample(&mut self, id: TypeId) -> Option<Value> {
        self.budget = self.budget.checked_sub(1)?;
        Some(match &self.types[id].shape {
            Shape::Primitive(Primitive::Null) => Value::Null,
            Shape::Primitive(Primitive::Boolean) => Value::Bool(true),
            Shape::Primitive(Primitive::String) if self.types[id].logical.is_some() => {
                Value::String(Value::SAMPLE_UUID.to_owned())
            }
            Shape::Primitive(Primitive::String | Primitive::Bytes) => Value::String("a".to_owned()),
            Shape::Primitive(Primitive::Float | Primitive::Double) => Value::Number(Value::parse_number("1.5")?),
            Shape::Primitive(Primitive::Int | Primitive::Long) => Value::Number(1.into()),
            Shape::Enum { symbols, .. } => Value::String(symbols.first()?.clone()),
            Shape::Fixed(size) if *size > LARGEST => return None,
            Shape::Fixed(size) => Value::String("a".repeat(*size)),
            Shape::Array(_) => Value::Array(Vec::new()),
            Shape::Map(_) => Value::Object(BTreeMap::new()),
            Shape::Reference(target) => self.sample(*target)?,
            Shape::Record(_) if self.open.contains(&id) => return None,
            Shape::Record(_) => self.record(id, None)?,
            Shape::Union(_) => {
                let mut branches = self.types.branches(id);
                branches.sort_by_key(|branch| !self.types[*branch].is_null());
                branches.into_iter().find_map(|branch| Some(tagged(self.types, id, branch, self.sample(branch)?)))?
            }
            Shape::Unresolved(_) | Shape::Unreadable(_) => return None,
        })
    }

    fn record(&mut self, id: TypeId, given: Option<(&String, Value)>) -> Option<Value> {
        let Shape::Record(fields) = &self.types[id].shape else { return None };
        self.open.push(id);
        let members = fields.iter().map(|field| match &given {
            Some((name, value)) if **name == field.name => Some((field.name.clone(), value.clone())),
            _ => Some((field.name.clone(), self.sample(field.type_id)?)),
        });
        let record = members.collect::<Option<_>>().map(Value::Object);
        self.open.pop();
        record
    }
}

/// Whether a decoder reads this value. `None` if that cannot be told, or the value is not the writer's.
fn resolves(writer: &Types, written: TypeId, reader: &Types, read: TypeId, value: &Value) -> Option<bool> {
    let written = writer.defined(written);
    if let Shape::Union(_) = writer[written].shape {
        let (name, inner) = match value {
            Value::Object(tagged) => tagged.iter().next().map(|(name, inner)| (name.as_str(), inner))?,
            _ => ("null", value),
        };
        let branch = writer.branches(written).into_iter().find(|branch| writer[*branch].branch_name() == name)?;
        return resolves(writer, branch, reader, read, inner);
    }
    let branches = reader.branches(read);
    if branches.iter().any(|branch| matches!(reader[*branch].shape, Shape::Unresolved(_) | Shape::Unreadable(_))) {
        return None;
    }
    let mut candidates =
        branches.iter().map(|branch| &reader[*branch]).filter(|branch| matches(&writer[written], branch));
    let Some(chosen) = candidates.next() else { return Some(false) };
    // Decoders disagree on which of two namesakes to take.
    if chosen.name.is_some() && candidates.next().is_some() {
        return None;
    }
    let all = |results: Vec<Option<bool>>| {
        if results.contains(&Some(false)) { Some(false) } else { results.into_iter().try_fold(true, |_, ok| ok) }
    };
    match (&writer[written].shape, &chosen.shape, value) {
        (Shape::Enum { .. }, Shape::Enum { symbols, default }, Value::String(symbol)) => {
            Some(default.is_some() || symbols.contains(symbol))
        }
        (Shape::Array(a), Shape::Array(b), Value::Array(items)) => {
            all(items.iter().map(|item| resolves(writer, *a, reader, *b, item)).collect())
        }
        (Shape::Map(a), Shape::Map(b), Value::Object(items)) => {
            all(items.values().map(|item| resolves(writer, *a, reader, *b, item)).collect())
        }
        (Shape::Record(sent), Shape::Record(wanted), Value::Object(members)) => all(wanted
            .iter()
            .map(|field| {
                match [&field.name]
                    .into_iter()
                    .chain(&field.aliases)
                    .find_map(|name| sent.iter().find(|f| f.name == *name))
                {
                    Some(source) => resolves(writer, source.type_id, reader, field.type_id, members.get(&source.name)?),
                    None => Some(field.default.is_some()),
                }
            })
            .collect()),
        (Shape::Primitive(_) | Shape::Fixed(_), ..) => Some(true),
        _ => None,
    }
}
