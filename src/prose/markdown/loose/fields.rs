//! Fields as a tree, wherever they were read, so that several statements of them add up.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::formats::common::shorthand::{Row, ShorthandType};
use crate::model::{Kinds, Retirement, SourceFile, Span};
use crate::schema::json::SchemaId;

/// The most dots in a name that nest.
const MOST_DOTS: usize = 8;
/// A name in an outline is repeated in the path of each field below it.
pub const LONGEST_NAME: usize = 200;

#[derive(Debug, Clone, Default)]
pub struct FieldTree(pub IndexMap<String, LooseField>);

#[derive(Debug, Clone, Default)]
pub struct LooseField {
    pub span: Span,
    /// Of its items, if it is a list.
    pub kind: Typing,
    pub is_list: bool,
    pub required: Option<bool>,
    pub retirement: Option<Retirement>,
    pub children: FieldTree,
}

#[derive(Debug, Clone, Default)]
pub enum Typing {
    /// Only a name, `null` or a placeholder.
    #[default]
    Unknown,
    Sample(Kinds),
    Written(ShorthandType),
}

impl LooseField {
    pub fn at(span: Span) -> Self {
        Self { span, ..Self::default() }
    }

    pub fn of_type(text: &str, span: Span) -> Self {
        let written = ShorthandType::parse(text).filter(|name| *name != ShorthandType::default());
        Self { kind: written.map_or(Typing::Unknown, Typing::Written), ..Self::at(span) }
    }

    /// A written type outranks a sample, and otherwise the first statement stands.
    pub fn absorb(&mut self, other: Self) {
        match (&self.kind, &other.kind) {
            (Typing::Unknown, _) | (Typing::Sample(_), Typing::Written(_)) => {
                self.is_list |= other.is_list;
                self.kind = other.kind;
            }
            _ => self.is_list |= other.is_list && !other.children.is_empty(),
        }
        self.required = self.required.or(other.required);
        self.retirement = self.retirement.take().or(other.retirement);
        self.children.absorb(other.children);
    }

    fn into_row(self, name: &str, file: &Arc<SourceFile>, sample: SchemaId) -> Row {
        let mut row = Row::new(name, file.at(self.span));
        if self.children.is_empty() && !matches!(self.kind, Typing::Written(_)) {
            row.constraints.push(sample);
        }
        row.type_name = match self.kind {
            Typing::Written(name) => name,
            Typing::Sample(kinds) => ShorthandType::known(kinds),
            Typing::Unknown => ShorthandType::default(),
        };
        if self.is_list {
            row.type_name = row.type_name.into_list();
        }
        row.required = self.required;
        row.retirement = self.retirement;
        row.children = self.children.into_rows(file, sample);
        row
    }
}

impl FieldTree {
    /// `path` is as typed: `note?`, `tags[]`, `lines[].sku`.
    pub fn add(&mut self, path: &str, mut field: LooseField) {
        if path.ends_with('?') {
            field.required = Some(false);
        }
        let mut parts = path.trim_end_matches('?').rsplitn(MOST_DOTS, '.').filter(|part| !part.is_empty()).peekable();
        while let Some(part) = parts.next() {
            let name = part.split(['[', '?']).next().unwrap_or(part).replace('.', "_");
            field.is_list |= part.contains('[');
            let span = field.span;
            let own = Self([(name, field)].into());
            if parts.peek().is_none() {
                return self.absorb(own);
            }
            field = LooseField { children: own, ..LooseField::at(span) };
        }
    }

    pub fn absorb(&mut self, other: Self) {
        for (name, field) in other.0 {
            match self.0.get_mut(&name) {
                Some(known) => known.absorb(field),
                None => drop(self.0.insert(name, field)),
            }
        }
    }

    pub fn into_items_of(self, list: &str, span: Span) -> Self {
        let mut outer = Self::default();
        outer.add(list, LooseField { is_list: true, children: self, ..LooseField::at(span) });
        outer
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// In lower case, at any depth.
    pub fn collect_type_names(&self, names: &mut FxHashSet<String>) {
        for field in self.0.values() {
            if let Typing::Written(written) = &field.kind {
                names.extend(written.names().into_iter().map(str::to_owned));
            }
            field.children.collect_type_names(names);
        }
    }

    pub fn size(&self) -> usize {
        self.0.values().map(|field| 1 + field.children.size()).sum()
    }

    /// `sample` is the note for a value that has neither a written type nor fields.
    pub fn into_rows(self, file: &Arc<SourceFile>, sample: SchemaId) -> Vec<Row> {
        self.0.into_iter().map(|(name, field)| field.into_row(&name, file, sample)).collect()
    }
}
