//! Everything that one side says about one value.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::model::{Kinds, Location, Retirement, Value};
use crate::schema::Semantics::{self, Wire};
use crate::schema::json::solver::{Goal, SchemaNode, Term};
use crate::schema::json::{Assertion, Note, SchemaId};

/// Keywords with their values.
pub type Ignored<'a> = BTreeSet<&'a (String, Value)>;

/// How many levels of variants are looked through to tell a value's types.
const DEEPEST_VARIANT: usize = 3;

/// The schemas that apply to a value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct AppliedSchemas<'a> {
    pub roots: Vec<SchemaNode<'a>>,
    /// Unions and conditions of which one branch is among the roots.
    pub expanded: Vec<SchemaNode<'a>>,
    /// Where to point if there are no roots.
    pub anchor: SchemaNode<'a>,
}

impl<'a> AppliedSchemas<'a> {
    pub fn root(node: SchemaNode<'a>) -> Self {
        Self { roots: vec![node], expanded: Vec::new(), anchor: node }
    }

    /// A value inside this one.
    pub fn inner(&self, roots: Vec<SchemaNode<'a>>) -> Self {
        Self { anchor: roots.first().copied().unwrap_or(self.anchor), roots, expanded: Vec::new() }
    }

    /// The same value, in one branch of these unions or conditions.
    pub fn branch(&self, expanded: &[SchemaNode<'a>], branch: SchemaNode<'a>) -> Self {
        Self {
            roots: [&self.roots[..], &[branch]].concat(),
            expanded: [&self.expanded, expanded].concat(),
            anchor: branch,
        }
    }

    pub fn retirement(&self) -> Option<Retirement> {
        self.anchor.schemas.retirement(&self.root_ids())
    }

    pub fn has_note(&self, note: &Note) -> bool {
        self.roots.iter().any(|root| root.schemas.has_note(root.id, note))
    }

    pub fn demanded(&self) -> FxHashSet<&'a str> {
        self.anchor.schemas.demanded(&self.root_ids())
    }

    fn root_ids(&self) -> Vec<SchemaId> {
        self.roots.iter().map(|root| root.id).collect()
    }

    pub fn holds(&self, semantics: Semantics) -> Goal<'a> {
        self.roots.iter().map(|root| Term::holds(*root, semantics)).collect()
    }

    pub fn fails(&self, semantics: Semantics) -> Term<'a> {
        Term::any(self.roots.iter().map(|root| vec![Term::fails(*root, semantics)]))
    }
}

pub struct View<'a> {
    pub place: AppliedSchemas<'a>,
    /// The assertions that must all hold, through `allOf` and `$ref`.
    pub atoms: Vec<SchemaNode<'a>>,
    /// The types that the value can have at most.
    pub kinds: Kinds,
    /// Descriptions, titles and examples.
    pub words: BTreeSet<&'a str>,
    pub defaults: BTreeSet<&'a str>,
    pub ignored: Ignored<'a>,
    /// The first schema that declares properties.
    pub holder: Option<SchemaNode<'a>>,
    /// How many schemas were visited.
    pub weight: usize,
    semantics: Semantics,
}

impl<'a> View<'a> {
    pub fn new(place: &AppliedSchemas<'a>, semantics: Semantics) -> Self {
        Self::leaving_out(&[], place, semantics)
    }

    /// Without what these files say, or lead to.
    pub fn leaving_out(files: &[&str], place: &AppliedSchemas<'a>, semantics: Semantics) -> Self {
        let mut seen = IndexSet::<SchemaNode<'a>, FxBuildHasher>::default();
        let mut waiting: Vec<SchemaNode<'a>> = place.roots.iter().rev().copied().collect();
        while let Some(node) = waiting.pop() {
            if files.contains(&node.at.file.path.as_str()) {
                continue;
            }
            if (semantics == Semantics::Contract || !node.advisory)
                && seen.insert(node)
                && node.assertion == Assertion::All
            {
                waiting.extend(node.schema().parts.iter().rev().map(|id| SchemaNode { id: *id, ..node }));
            }
        }
        let is_atom = |node: &SchemaNode<'a>| node.assertion != Assertion::All && !place.expanded.contains(node);
        let atoms: Vec<SchemaNode<'a>> = seen.iter().copied().filter(is_atom).collect();
        let declares =
            |node: &SchemaNode<'a>| node.parts().any(|part| matches!(part.assertion, Assertion::Property(_)));
        let words = |are_defaults: bool| {
            let all = seen.iter().flat_map(|node| &node.schema().words);
            all.filter(|(keyword, _)| (*keyword == "default") == are_defaults).map(|(_, text)| text.as_str()).collect()
        };
        let mut weight = seen.len();
        Self {
            kinds: kinds_of_all(&atoms, &mut weight),
            words: words(false),
            defaults: words(true),
            ignored: seen.iter().flat_map(|node| &node.schema().ignored).collect(),
            holder: seen.iter().copied().find(declares),
            place: place.clone(),
            atoms,
            weight,
            semantics,
        }
    }

    pub fn retain(&mut self, keep: impl Fn(SchemaNode<'a>) -> bool) {
        self.atoms.retain(|atom| keep(*atom));
        self.kinds = kinds_of_all(&self.atoms, &mut 0);
    }

    /// What holds of every value that this side writes.
    pub fn goal(&self) -> Goal<'a> {
        // A variant's event has that variant's fields only, so the union itself declares none.
        let unions = self.place.expanded.iter().map(|node| Term::holds(*node, Wire));
        self.atoms.iter().map(|atom| Term::holds(*atom, self.semantics)).chain(unions).collect()
    }

    pub fn assertions(&self) -> impl Iterator<Item = (&'a Assertion, SchemaNode<'a>)> {
        self.atoms.iter().map(|atom| (&atom.schema().assertion, *atom))
    }

    pub fn notes(&self) -> impl Iterator<Item = (&'a Note, SchemaNode<'a>)> {
        self.assertions().filter_map(|(assertion, atom)| match assertion {
            Assertion::Note(note) => Some((note, atom)),
            _ => None,
        })
    }

    /// The first list of allowed values.
    pub fn values(&self) -> Option<&'a BTreeSet<Value>> {
        self.assertions().find_map(|(assertion, _)| assertion.values())
    }

    /// Whether nothing that applies to the value itself is outside the repository or has a flaw.
    pub fn is_known(&self) -> bool {
        let mut applying = self.place.roots.iter().flat_map(|root| root.in_place());
        !applying.any(|node| matches!(node.assertion, Assertion::External(_) | Assertion::Unread))
    }

    /// The references that leave the repository and that `other` lacks.
    pub fn externals_beyond(&self, other: &Self) -> BTreeSet<&'a str> {
        let names = self.assertions().filter_map(|(assertion, atom)| match assertion {
            Assertion::External(name) if !other.atoms.iter().any(|own| own.asserts_as(&atom)) => Some(name.as_str()),
            _ => None,
        });
        names.collect()
    }

    /// Its `type`, else whatever it says first. In a shared type, that is the same for every use.
    pub fn at(&self) -> &'a Location {
        let typed = self.atoms.iter().find(|atom| matches!(atom.assertion, Assertion::Type(_)));
        &typed.or(self.atoms.first()).unwrap_or(&self.place.anchor).schema().at
    }

    pub fn is_unsigned(&self) -> bool {
        self.notes().any(|(note, _)| *note == Note::Unsigned)
    }

    /// The type as a person would say it: `string (uuid)`.
    pub fn describe(&self) -> String {
        let kinds = if self.kinds == Kinds::NULL { self.kinds } else { self.kinds - Kinds::NULL };
        let detail = self.notes().find_map(|(note, _)| match note {
            Note::Named(name) => Some(name.clone()),
            Note::Format(format) => Some(format!("{kinds} ({format})")),
            Note::Bits(bits) if self.is_unsigned() => Some(format!("{kinds} ({bits} bits, unsigned)")),
            Note::Bits(bits) => Some(format!("{kinds} ({bits} bits)")),
            Note::FloatBits(bits) => Some(format!("{kinds} ({bits}-bit floating point)")),
            _ => None,
        });
        detail.unwrap_or_else(|| kinds.to_string())
    }
}

fn kinds_of_all(atoms: &[SchemaNode<'_>], weight: &mut usize) -> Kinds {
    atoms.iter().fold(Kinds::ALL, |kinds, atom| kinds & kinds_of(*atom, DEEPEST_VARIANT, weight))
}

fn kinds_of(atom: SchemaNode<'_>, depth: usize, weight: &mut usize) -> Kinds {
    /// Past this many schemas, a union counts as allowing any type.
    const HEAVIEST: usize = 20_000;
    *weight += 1;
    match &atom.assertion {
        _ if *weight > HEAVIEST && !atom.parts.is_empty() => Kinds::ALL,
        _ if is_union(atom) && depth > 0 => atom.parts().fold(Kinds::NONE, |kinds, variant| {
            let binding =
                variant.schemas.reach(&[variant.id], |schema| schema.assertion == Assertion::All && !schema.advisory);
            let atoms = binding.into_iter().map(|id| SchemaNode { id, ..variant }).filter(|node| !node.advisory);
            kinds | atoms.fold(Kinds::ALL, |own, node| own & kinds_of(node, depth - 1, weight))
        }),
        other => other.kinds(),
    }
}

pub(super) fn is_union(node: SchemaNode<'_>) -> bool {
    matches!(node.assertion, Assertion::AnyOf | Assertion::OneOf)
}
