//! What one place in a file says of an event.

use super::fields::FieldTree;
use super::labels::EventLabel;
use super::names::{self, LooseName, NameForm};
use crate::model::{SourceFile, Span};
use crate::prose::markdown::vocabulary::Caption;

/// Where the name stands. The earlier the origin, the more its spelling counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum NamedIn {
    #[default]
    Heading,
    Row,
    Item,
    Example,
    /// A row that has only a topic, which may carry an event that is named elsewhere.
    TopicRow,
    /// A row about something else, such as a queue. It describes an event, and makes none.
    Reference,
}

#[derive(Debug, Clone, Default)]
pub struct EventMention {
    pub name: LooseName,
    pub origin: NamedIn,
    pub extent: Span,
    pub labels: Vec<EventLabel>,
    pub pieces: Vec<FieldBlock>,
    /// The event whose fields it has too.
    pub same_as: Option<(String, Span)>,
    pub broken_examples: Vec<Span>,
    /// Whether its fields are written down and could not be read, so that its payload is compared with no other.
    pub is_unread: bool,
    /// Whether a heading above it, or its column's header, speaks of events.
    pub is_listed_as_event: bool,
    pub has_response: bool,
    /// A heading in plain words among headings that have names.
    pub is_odd_one_out: bool,
    /// For a heading: where its parent starts, and its level. Its siblings have the same.
    pub family: (usize, usize),
    /// Whether fields elsewhere in the file may be its own, though it has none.
    pub may_have_other_fields: bool,
}

/// One statement of fields.
#[derive(Debug, Clone)]
pub struct FieldBlock {
    pub fields: FieldTree,
    pub form: Form,
    pub span: Span,
    /// The event that an example names, as in `"eventType": "OrderPaid"`.
    pub names: Option<LooseName>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Table,
    Code,
    Example,
    List,
}

impl EventMention {
    pub fn new(name: LooseName, origin: NamedIn, extent: Span) -> Self {
        Self { name, origin, extent, ..Self::default() }
    }

    pub fn absorb(&mut self, other: Self) {
        self.labels.extend(other.labels);
        self.pieces.extend(other.pieces);
        self.broken_examples.extend(other.broken_examples);
        self.same_as = self.same_as.take().or(other.same_as);
        self.is_unread |= other.is_unread;
        self.is_listed_as_event |= other.is_listed_as_event;
        self.has_response |= other.has_response;
    }

    pub fn has_fields(&self) -> bool {
        !self.pieces.is_empty() || self.is_unread || self.same_as.is_some()
    }

    /// Whether it has a topic, a producer or a consumer.
    pub fn is_routed(&self) -> bool {
        self.labels.iter().any(|label| matches!(label.term, Caption::Owner | Caption::Consumer | Caption::Topic))
    }

    /// Whether its name is struck out, and not just to deprecate it.
    pub fn is_withdrawn(&self, file: &SourceFile) -> bool {
        let line = &file.text[file.line_around(self.name.span.start())];
        let mut struck = line.split("~~").skip(1).step_by(2);
        let is_own = |text: &str| {
            self.name.is_in_words && self.origin == NamedIn::Heading || text.trim_matches(['`', '*']) == self.name.text
        };
        struck.any(is_own) && !line.to_lowercase().contains("deprecat")
    }

    /// The keys of all that it is called: its name, its topics, and what labels and examples say.
    pub fn keys(&self) -> impl Iterator<Item = String> {
        let others = self.other_names().chain(self.labelled(Caption::Topic));
        others.chain([self.name.clone()]).map(|name| names::key(&name.text))
    }

    /// What its labels and examples call it.
    fn other_names(&self) -> impl Iterator<Item = LooseName> {
        self.labelled(Caption::Event).chain(self.pieces.iter().filter_map(|piece| piece.names.clone()))
    }

    fn labelled(&self, term: Caption) -> impl Iterator<Item = LooseName> {
        self.labels.iter().filter(move |label| label.term == term).flat_map(|label| names::in_cell(&label.value))
    }

    /// Whether its name is in the past tense, or its example states a type of event.
    pub fn is_surely_no_topic(&self) -> bool {
        let is_named_by_example = self.pieces.iter().any(|piece| piece.names.is_some());
        self.origin < NamedIn::TopicRow && (self.name.likeness == NameForm::PastTense || is_named_by_example)
    }

    /// A topic such as `orders.events`, with no fields.
    pub fn is_bare_topic(&self) -> bool {
        (self.origin == NamedIn::TopicRow || self.name.is_of_many())
            && self.name.likeness < NameForm::PastTense
            && self.pieces.is_empty()
    }

    pub fn size(&self) -> usize {
        self.pieces.iter().map(|piece| piece.fields.size()).sum()
    }
}

impl FieldBlock {
    pub fn new(fields: FieldTree, form: Form, span: Span) -> Self {
        Self { fields, form, span, names: None }
    }
}
