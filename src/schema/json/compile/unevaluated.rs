//! Restates `unevaluatedProperties` and `unevaluatedItems` in assertions that need not know what the keywords beside
//! them have looked at.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::model::{Kinds, Location};
use crate::schema::json::{Assertion, SchemaId, Schemas};

/// Past so many schemas beside it, or such a depth, the keyword is only compared for equality.
const MOST_VISITS: usize = 20_000;
const DEEPEST: usize = 64;
/// Each combination of so many branches is spelled out.
const MOST_BRANCHES: usize = 5;

/// The keyword, once all that stands beside it is compiled.
pub(super) struct Unevaluated {
    pub id: SchemaId,
    pub siblings: Vec<SchemaId>,
    /// Objects or arrays.
    pub of: Kinds,
    /// Since 2020-12, an item that matches `contains` is evaluated.
    pub counts_contains: bool,
}

/// The properties or items that some keywords evaluate.
#[derive(Clone, Default, PartialEq)]
struct Evaluated {
    everything: bool,
    names: BTreeSet<String>,
    patterns: BTreeSet<String>,
    prefix: usize,
    contained: Vec<SchemaId>,
}

/// What is evaluated only where a condition holds.
struct Conditional {
    condition: SchemaId,
    evaluated: Evaluated,
}

struct Restatement<'s> {
    schemas: &'s mut Schemas,
    exhaustive: &'s Exhaustive,
    keyword: &'s Unevaluated,
    /// The schema that unevaluated values must meet.
    rest: SchemaId,
    at: Location,
    branches: Vec<Conditional>,
    visits: usize,
}

/// The schemas that evaluate every property or item with a `true`, which leaves no assertion behind.
pub(super) type Exhaustive = FxHashSet<(SchemaId, Kinds)>;

impl Evaluated {
    fn with(&self, other: &Self) -> Self {
        Self {
            everything: self.everything || other.everything,
            names: &self.names | &other.names,
            patterns: &self.patterns | &other.patterns,
            prefix: self.prefix.max(other.prefix),
            contained: [&self.contained[..], &other.contained].concat(),
        }
    }
}

impl Unevaluated {
    pub fn restate(&self, schemas: &mut Schemas, exhaustive: &Exhaustive) {
        let (rest, at) = (schemas[self.id].parts[0], schemas[self.id].at.clone());
        let closes = self.of == Kinds::OBJECT && schemas.is_never(rest);
        let mut restatement =
            Restatement { schemas, exhaustive, keyword: self, rest, at, branches: Vec::new(), visits: 0 };
        let (assertion, parts) = match restatement.restate() {
            Some(plain) if restatement.branches.is_empty() => {
                (schemas[plain].assertion.clone(), schemas[plain].parts.clone())
            }
            Some(conditional) => (Assertion::Unevaluated { of: self.of, closes }, vec![conditional]),
            // It counts as changed whenever a keyword beside it does.
            None => {
                let text = schemas[self.id].keyword.to_owned();
                (Assertion::Opaque { text, closes }, [&[rest], &self.siblings[..]].concat())
            }
        };
        (schemas[self.id].assertion, schemas[self.id].parts) = (assertion, parts);
    }
}

impl Restatement<'_> {
    fn restate(&mut self) -> Option<SchemaId> {
        let mut always = Evaluated::default();
        for sibling in &self.keyword.siblings {
            self.gather(*sibling, &[], &mut always, 0)?;
        }
        if always.everything {
            self.branches.clear();
        }
        let has_patterns =
            !always.patterns.is_empty() || self.branches.iter().any(|branch| !branch.evaluated.patterns.is_empty());
        if self.keyword.of == Kinds::OBJECT && !has_patterns {
            return Some(self.by_name(&always));
        }
        (self.branches.len() <= MOST_BRANCHES).then(|| self.by_case(0, &always))
    }

    /// Adds what `id` evaluates, where all `conditions` hold. `None` if that cannot be told.
    fn gather(&mut self, id: SchemaId, conditions: &[SchemaId], found: &mut Evaluated, depth: usize) -> Option<()> {
        self.visits += 1;
        if self.visits > MOST_VISITS || depth > DEEPEST {
            return None;
        }
        let (schema, of) = (&self.schemas[id], self.keyword.of);
        if schema.advisory {
            return Some(());
        }
        if schema.keyword.starts_with("unevaluated") {
            found.everything |= schema.keyword == self.schemas[self.keyword.id].keyword;
            return Some(());
        }
        found.everything |= self.exhaustive.contains(&(id, of));
        let parts = schema.parts.clone();
        match (&schema.assertion, of) {
            (Assertion::Property(name), Kinds::OBJECT) => drop(found.names.insert(name.clone())),
            (Assertion::PatternProperty(pattern), Kinds::OBJECT) => drop(found.patterns.insert(pattern.clone())),
            (Assertion::Additional { .. }, Kinds::OBJECT) => found.everything = true,
            (Assertion::Items { onward: true, .. }, Kinds::ARRAY) => found.everything = true,
            (Assertion::Items { from, .. }, Kinds::ARRAY) => found.prefix = found.prefix.max(from + 1),
            (Assertion::Contains { .. }, Kinds::ARRAY) if self.keyword.counts_contains => found.contained.extend(parts),
            (Assertion::All, _) => {
                parts.into_iter().try_for_each(|part| self.gather(part, conditions, found, depth + 1))?;
            }
            (Assertion::AnyOf | Assertion::OneOf, _) => {
                parts.into_iter().try_for_each(|variant| self.branch(&[variant], conditions, variant, depth))?;
            }
            (Assertion::If, _) => {
                self.branch(&parts[..2], conditions, parts[0], depth)?;
                let otherwise = self.add(Assertion::Not, vec![parts[0]]);
                self.branch(&parts[2..], conditions, otherwise, depth)?;
            }
            (Assertion::External(_) | Assertion::Unread, _) => return None,
            _ => {}
        }
        Some(())
    }

    fn branch(&mut self, schemas: &[SchemaId], outer: &[SchemaId], own: SchemaId, depth: usize) -> Option<()> {
        let (conditions, mut evaluated) = ([outer, &[own]].concat(), Evaluated::default());
        for schema in schemas {
            self.gather(*schema, &conditions, &mut evaluated, depth + 1)?;
        }
        if evaluated != Evaluated::default() {
            let condition = self.add(Assertion::All, conditions);
            self.branches.push(Conditional { condition, evaluated });
        }
        Some(())
    }

    /// Without patterns each name stands alone, so any number of branches can be restated.
    fn by_name(&mut self, always: &Evaluated) -> SchemaId {
        let (mut exhaustive, mut conditions) = (Vec::new(), BTreeMap::<String, Vec<SchemaId>>::new());
        for Conditional { condition, evaluated } in &self.branches {
            if evaluated.everything {
                exhaustive.push(*condition);
            }
            for name in evaluated.names.difference(&always.names) {
                conditions.entry(name.clone()).or_default().push(*condition);
            }
        }
        let named = Evaluated { names: conditions.keys().cloned().collect(), ..Evaluated::default() };
        let others = self.beyond(&always.with(&named));
        if self.branches.is_empty() {
            return others;
        }
        let strays = conditions.into_iter().map(|(name, conditions)| self.never_stray(name, conditions));
        let rules = [others].into_iter().chain(strays).collect();
        let [excused, rules] =
            [(Assertion::AnyOf, exhaustive), (Assertion::All, rules)].map(|(kind, parts)| self.add(kind, parts));
        let anything = self.add(Assertion::All, Vec::new());
        self.add(Assertion::If, vec![excused, anything, rules])
    }

    /// No object has this property with an unfit value, unless one of the conditions holds.
    fn never_stray(&mut self, name: String, conditions: Vec<SchemaId>) -> SchemaId {
        let fits = self.add(Assertion::Property(name), vec![self.rest]);
        let excused = self.add(Assertion::AnyOf, conditions);
        let stray = [fits, excused].map(|part| self.add(Assertion::Not, vec![part]));
        let stray = self.add(Assertion::All, stray.into());
        self.add(Assertion::Not, vec![stray])
    }

    /// Each combination of the branches from `next` on.
    fn by_case(&mut self, next: usize, evaluated: &Evaluated) -> SchemaId {
        let Some(branch) = self.branches.get(next) else { return self.beyond(evaluated) };
        let (condition, more) = (branch.condition, evaluated.with(&branch.evaluated));
        let parts = vec![condition, self.by_case(next + 1, &more), self.by_case(next + 1, evaluated)];
        self.add(Assertion::If, parts)
    }

    /// The keyword, where it is known what is evaluated.
    fn beyond(&mut self, evaluated: &Evaluated) -> SchemaId {
        let Evaluated { everything, names, patterns, prefix, contained } = evaluated.clone();
        if everything {
            return self.add(Assertion::All, Vec::new());
        }
        if self.keyword.of == Kinds::OBJECT {
            return self
                .add(Assertion::Additional { names, patterns: patterns.into_iter().collect() }, vec![self.rest]);
        }
        let item = if contained.is_empty() {
            self.rest
        } else {
            self.add(Assertion::AnyOf, [contained, vec![self.rest]].concat())
        };
        self.add(Assertion::Items { from: prefix, onward: true }, vec![item])
    }

    fn add(&mut self, assertion: Assertion, parts: Vec<SchemaId>) -> SchemaId {
        self.schemas.add(assertion, parts, self.schemas[self.keyword.id].keyword, self.at.clone())
    }
}
