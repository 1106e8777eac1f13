//! A small event, in Avro's JSON encoding, that one side writes and the other cannot resolve.

use std::collections::BTreeMap;

use super::{AvroComparer, AvroEdge, AvroPair, AvroProof, matches};
use crate::model::{Side, Value, Witness};
use crate::schema::avro::{Field, Primitive, Shape, TypeId, Types, inspect};
use crate::schema::walk::FoundChange;
use crate::schema::{Content, Gravity};

/// The most values in a witness, and the most bytes in a fixed one.
const LARGEST: usize = 500;

impl AvroComparer<'_> {
    pub(super) fn witness(&self, root: AvroPair, reached: &FoundChange<Self>, side: Side) -> Option<Witness> {
        let (writer, reader) = side.writer_and_reader(self.old, self.new);
        let (written, read) = side.writer_and_reader(root.old, root.new);
        // Avro's JSON encoding does not name a value's type, so `1` shows nothing about a `long` that was an `int`.
        let shows_the_break = |event: &Value| {
            let is_invalid = |types, id| inspect(types, id, Content::Json(event)).has(Gravity::Invalid);
            resolves(writer, written, reader, read, event) == Some(false)
                && !is_invalid(writer, written)
                && is_invalid(reader, read)
        };
        let mut events =
            [Style::Small, Style::Telling].into_iter().filter_map(|style| self.event(reached, side, style));
        Some(Witness { breaks: side, event: events.find(shows_the_break)? })
    }

    /// `style` is that of the value that changed.
    fn event(&self, reached: &FoundChange<Self>, side: Side, style: Style) -> Option<Value> {
        let writer = side.writer(self.old, self.new);
        let written = |pair: AvroPair| side.writer(pair.old, pair.new);
        let mut sampler = Sampler { types: writer, style, budget: LARGEST, open: Vec::new() };
        let mut inner = written(reached.pair);
        let mut event = match &reached.proof {
            AvroProof::Metadata => return None,
            AvroProof::AnyValue => sampler.sample(inner)?,
            AvroProof::Symbol(symbol) => Value::String(symbol.clone()),
            AvroProof::Branch(branch) => tagged(writer, inner, *branch, sampler.sample(*branch)?),
        };
        sampler.style = Style::Small;
        for (pair, edge) in reached.trail.as_ref()? {
            event = match edge {
                AvroEdge::Item => Value::Array(vec![event]),
                AvroEdge::Value => Value::Object([("key".to_owned(), event)].into()),
                AvroEdge::Branch => tagged(writer, written(*pair), inner, event),
                AvroEdge::Field(old, new) => sampler.record(written(*pair), Some((side.writer(old, new), event)))?,
            };
            inner = written(*pair);
        }
        Some(event)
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Small,
    /// A value that no narrower type has.
    Telling,
}

struct Sampler<'a> {
    types: &'a Types,
    style: Style,
    budget: usize,
    /// The records being built, which must not hold themselves.
    open: Vec<TypeId>,
}

impl Sampler<'_> {
    fn sample(&mut self, id: TypeId) -> Option<Value> {
        self.budget = self.budget.checked_sub(1)?;
        let style = self.style;
        let pick = |small, telling| if style == Style::Small { small } else { telling };
        let number = |text| Value::parse_number(text).map(Value::Number);
        Some(match &self.types[id].shape {
            Shape::Primitive(Primitive::Null) => Value::Null,
            Shape::Primitive(Primitive::Boolean) => Value::Bool(true),
            Shape::Primitive(Primitive::String) if self.types[id].logical.is_some() => {
                Value::String(Value::SAMPLE_UUID.to_owned())
            }
            Shape::Primitive(Primitive::String | Primitive::Bytes) => Value::String(pick("a", "no symbol").to_owned()),
            Shape::Primitive(Primitive::Int) => number("1")?,
            Shape::Primitive(Primitive::Long) => number(pick("1", "3000000000"))?,
            Shape::Primitive(Primitive::Float) => number("1.5")?,
            Shape::Primitive(Primitive::Double) => number(pick("1.5", "1e39"))?,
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
        let branch =
            *writer.branches_named(written, name).iter().find(|branch| writer[**branch].branch_name() == name)?;
        return resolves(writer, branch, reader, read, inner);
    }
    if reader.has_unknown_branch(read) {
        return None;
    }
    // A primitive is also read by one that it is promoted to.
    let branches = match &writer[written].name {
        Some(name) => reader.branches_named(read, &name.full).to_vec(),
        None => reader.branches(read),
    };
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
        (Shape::Record(sent), Shape::Record(wanted), Value::Object(members)) => {
            let is_filled = |field: &Field| {
                let mut names = [&field.name].into_iter().chain(&field.aliases);
                match names.find_map(|name| sent.iter().find(|source| source.name == *name)) {
                    Some(source) => resolves(writer, source.type_id, reader, field.type_id, members.get(&source.name)?),
                    None => Some(field.default.is_some()),
                }
            };
            all(wanted.iter().map(is_filled).collect())
        }
        (Shape::Primitive(_) | Shape::Fixed(_), ..) => Some(true),
        _ => None,
    }
}
