//! What one place in a file says of an event.

use super::fields::FieldTree;
use super::labels::EventLabel;
use super::names::{self, LooseName, NameForm};
use crate::model::Span;
use crate::prose::markdown::vocabulary::Caption;

/// Where the name stands. The earlier the origin, the more its spelling counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NamedIn {
    Heading,
    Row,
    Item,
    Example,
    /// A row that has only a topic, which may carry an event that is named elsewhere.
    TopicRow,
    /// A row about something else, such as a queue. It describes an event, and makes none.
    Reference,
}

#[derive(Debug, Clone)]
pub struct EventMention {
    pub name: LooseName,
    pub origin: NamedIn,
    pub extent: Span,
    pub labels: Vec<EventLabel>,
    pub pieces: Vec<FieldBlock>,
    /// The event whose fields it has too.
    pub same_as: Option<(String, Span)>,
    /// Text that should give its fields and could not be read.
    pub unread: Vec<Omission>,
    /// Sentences with code in them, which may be all that is said of its fields.
    pub sentences: Vec<Span>,
    /// Whether its payload is compared with no other.
    pub is_unread: bool,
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

/// Text that is not compared.
#[derive(Debug, Clone)]
pub struct Omission {
    pub span: Span,
    pub why: &'static str,
}

impl Omission {
    const STRAY_FIELDS: &str = "these fields belong to no event that could be told";

    pub fn is_stray_fields(&self) -> bool {
        self.why == Self::STRAY_FIELDS
    }
}

impl EventMention {
    pub fn new(name: LooseName, origin: NamedIn, extent: Span) -> Self {
        let (labels, pieces, unread, sentences) = Default::default();
        Self {
            name,
            origin,
            extent,
            labels,
            pieces,
            same_as: None,
            unread,
            sentences,
            is_unread: false,
            may_have_other_fields: false,
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.labels.extend(other.labels);
        self.pieces.extend(other.pieces);
        self.unread.extend(other.unread);
        self.sentences.extend(other.sentences);
        self.same_as = self.same_as.take().or(other.same_as);
    }

    /// The keys of all that it is called: its name, its topics, and what labels and examples say.
    pub fn keys(&self) -> impl Iterator<Item = String> {
        let others = self.other_names().chain(self.labelled(Caption::Topic));
        others.chain([self.name.clone()]).map(|name| names::key(&name.text))
    }

    /// What its labels and examples call it.
    pub fn other_names(&self) -> impl Iterator<Item = LooseName> {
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

    /// A row with a topic such as `orders.events`, and no fields.
    pub fn is_bare_topic(&self) -> bool {
        self.origin == NamedIn::TopicRow && self.name.likeness < NameForm::PastTense && self.pieces.is_empty()
    }

    pub fn has_only_examples(&self) -> bool {
        self.origin == NamedIn::Heading
            && !self.pieces.is_empty()
            && self.pieces.iter().all(|piece| piece.form == Form::Example)
    }

    pub fn size(&self) -> usize {
        self.pieces.iter().map(|piece| piece.fields.size()).sum()
    }
}

impl FieldBlock {
    pub fn new(fields: FieldTree, form: Form, span: Span) -> Self {
        Self { fields, form, span, names: None }
    }

    pub fn into_gap(self) -> Omission {
        Omission { span: self.span, why: Omission::STRAY_FIELDS }
    }
}
