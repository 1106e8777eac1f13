//! Decides whose a passage is when it ends: an event's, its parent's, the envelope's or nobody's.

use super::envelope::{self, PageEnvelope};
use super::labels::EventLabel;
use super::mention::{EventMention, FieldBlock, Form, NamedIn};
use super::names::{self, LooseName, NameForm};
use super::stray::Assigned;

use crate::model::Span;
use crate::prose::markdown::vocabulary::Caption;

use crate::words::regex;

/// How many of a section's labels can name it. Each line asks again.
const MOST_LABELS: usize = 32;

#[derive(Default)]
pub struct PageParts {
    pub mentions: Vec<EventMention>,
    pub envelope: PageEnvelope,
    /// Fields under a heading such as "Shared payload".
    pub shared_payload: Vec<FieldBlock>,
    /// Payloads below no event, which the text may say are those of some.
    pub assigned: Vec<Assigned>,
    /// Headings that have fields below them, and no name.
    pub unnamed: Vec<EventMention>,
    /// Topics that are stated below no event.
    pub stray_topics: Vec<EventLabel>,
}

/// What stands below a heading or a list item.
#[derive(Default)]
pub struct Passage {
    pub level: usize,
    pub names: Vec<LooseName>,
    /// What to call it if its heading is plain words and nothing below has a name.
    pub plain_name: Option<LooseName>,
    /// A name behind a label in a language that is not known.
    pub unlabelled_name: Option<LooseName>,
    /// Whether its heading, or one above, calls what is in it removed.
    pub is_removed: bool,
    /// The first heading of the file is as likely to name a project as an event.
    pub is_title: bool,
    /// Whether its heading calls the name a topic.
    pub is_topic: bool,
    pub is_aside: bool,
    pub is_envelope: bool,
    pub is_shared_payload: bool,
    /// Whether its heading speaks of a payload.
    pub is_of_payload: bool,
    /// What the sentences above its first fields mark as code.
    pub names_in_words: Vec<String>,
    /// How many mentions the file had before it.
    pub first_mention: usize,
    /// Whether events were found below it, so that its own name is a topic's or a service's.
    pub holds_events: bool,
    /// It has no name yet.
    pub content: EventMention,
}

impl Passage {
    pub fn new(level: usize, title: Span) -> Self {
        Self { level, content: EventMention::new(LooseName::default(), NamedIn::Heading, title), ..Self::default() }
    }

    /// Its plain name, if that reads as an event's.
    fn plain_event(&self) -> Option<&LooseName> {
        self.plain_name.as_ref().filter(|name| name.likeness == NameForm::Introduced)
    }

    pub fn is_surely_event(&self) -> bool {
        let least = if self.is_title { NameForm::PastTense } else { NameForm::Dotted };
        self.names.iter().any(|name| name.likeness >= least)
            || self.plain_event().is_some()
            || self.labels(Caption::Event).next().is_some()
    }

    fn may_be_event(&self) -> bool {
        !self.holds_events
            && (self.is_surely_event()
                || !self.names.is_empty() && !self.is_title
                || self.labelled(Caption::Topic).is_some())
    }

    fn labelled(&self, term: Caption) -> Option<LooseName> {
        self.labels(term).flat_map(|label| names::in_cell(&label.value)).next()
    }

    /// Whether a list of events below it gives what it carries, and not what follows from it.
    pub fn is_over_events(&self) -> bool {
        self.is_topic && self.names.iter().all(|name| name.likeness < NameForm::PastTense)
    }

    pub fn labels(&self, term: Caption) -> impl Iterator<Item = &EventLabel> {
        self.content.labels.iter().take(MOST_LABELS).filter(move |label| label.term == term)
    }

    /// Its heading's names, if what stands below bears them out.
    fn own_names(&self) -> Vec<LooseName> {
        let is_other = regex!(r"(?i)(request|response|dto|service|api|config|error|handler|consumer|producer)$");
        let (has_parties, has_fields) = (self.content.is_routed(), self.content.has_fields());
        let is_borne_out = |name: &&LooseName| match name.likeness {
            NameForm::PastTense => true,
            _ if self.holds_events => false,
            NameForm::Introduced | NameForm::Dotted => true,
            NameForm::Possible if is_other.is_match(&name.text) => {
                has_fields && self.labelled(Caption::Topic).is_some()
            }
            NameForm::Possible => has_parties || has_fields,
        };
        self.names.iter().filter(is_borne_out).cloned().collect()
    }

    /// A name from its labels, or from the words of its heading.
    fn other_name(&self) -> Option<LooseName> {
        let has_fields = self.content.has_fields();
        let topic = self
            .labelled(Caption::Topic)
            .filter(|topic| !self.holds_events && (has_fields || topic.likeness == NameForm::PastTense));
        let (past, other) = (topic.clone().filter(|topic| topic.likeness == NameForm::PastTense), topic);
        let is_named_below = self.content.pieces.iter().any(|piece| piece.names.is_some());
        let plain = self.plain_event().filter(|_| has_fields || self.content.is_routed()).cloned();
        let unlabelled = self.unlabelled_name.clone().filter(|_| has_fields && !self.holds_events);
        let unless_named_below = if is_named_below { None } else { plain.or(other).or(unlabelled) };
        self.labelled(Caption::Event).or(past).or(unless_named_below)
    }
}

pub fn close(mut section: Passage, open: &mut [Passage], outline: &mut PageParts) {
    let is_in_event = open.iter().any(Passage::is_surely_event);
    if section.is_removed {
        return outline.mentions.truncate(section.first_mention);
    }
    if section.is_aside {
        if let Some(parent) = open.last_mut() {
            parent.content.has_response |= section.content.has_response;
        }
        return note_topics(&section, outline);
    }
    if section.is_shared_payload && !is_in_event {
        outline.shared_payload.append(&mut section.content.pieces);
    }
    let is_row = |mention: &EventMention| mention.origin == NamedIn::Row;
    let is_over_rows = outline.mentions[section.first_mention..].iter().any(is_row);
    section.holds_events |= is_over_rows && section.content.pieces.is_empty();
    hand_down_labels(&section, outline);
    let mut names = section.own_names();
    let is_beside_events = open.last().is_some_and(|topic| topic.is_over_events() && topic.holds_events);
    let is_shared_object = names.iter().all(|name| name.likeness == NameForm::Possible)
        && is_in_event
        && !names.is_empty()
        && !is_beside_events;
    if is_shared_object && section.content.labels.is_empty() {
        return;
    }
    if names.is_empty() {
        let has_own_label =
            section.labelled(Caption::Event).is_some() && open.last().is_none_or(|parent| parent.names.is_empty());
        let is_part = open.iter().rev().take(2).any(Passage::may_be_event) && !has_own_label;
        let is_shared = section.is_envelope && !is_in_event;
        if is_part
            && !is_shared
            && !section.holds_events
            && let Some(parent) = open.last_mut()
        {
            return parent.content.absorb(section.content);
        }
        if !is_in_event && section.plain_event().is_none() {
            take_envelope(&mut section, outline);
        }
        if !section.is_envelope {
            names.extend(section.other_name());
        }
    }
    if section.is_topic
        && let Some(event) = section.labelled(Caption::Event).filter(|name| name.likeness == NameForm::PastTense)
    {
        section.content.labels.extend(names.iter().map(EventLabel::topic));
        names = vec![event];
    }
    let found = outline.mentions.len();
    // Below a topic, or below no name at all, each example is of the event that it names.
    if !section.is_envelope
        && names.iter().all(|name| name.likeness < NameForm::PastTense)
        && split_examples(&mut section.content, &names, outline)
    {
        names.retain(|_| !section.content.pieces.is_empty());
    }
    if names.is_empty() {
        note_topics(&section, outline);
        if section.is_of_payload && !section.content.pieces.is_empty() {
            outline.assigned.push(Assigned { events: section.names_in_words, pieces: section.content.pieces.clone() });
        }
        if !section.content.pieces.is_empty() && !section.is_envelope {
            let name = section.plain_name.filter(|_| !section.is_title && !section.holds_events).unwrap_or_default();
            outline.unnamed.push(EventMention { name, ..section.content });
        }
    } else {
        outline.mentions.extend(one_for_each(names, &section.content));
    }
    if outline.mentions.len() > found {
        open.iter_mut().for_each(|outer| outer.holds_events = true);
    }
}

fn note_topics(section: &Passage, outline: &mut PageParts) {
    let is_own = |label: &&EventLabel| !label.topics().iter().any(|topic| names::is_of_failures(topic));
    outline.stray_topics.extend(section.labels(Caption::Topic).filter(is_own).cloned());
}

/// What a section says once of a topic or a service holds for each event in it that does not say otherwise.
fn hand_down_labels(section: &Passage, outline: &mut PageParts) {
    if section.names.iter().any(|name| name.likeness == NameForm::PastTense) {
        return;
    }
    let mut labels: Vec<EventLabel> = section.content.labels.iter().take(MOST_LABELS).cloned().collect();
    if section.is_topic {
        labels.extend(section.names.iter().map(EventLabel::topic));
    }
    for term in [Caption::Topic, Caption::Key, Caption::Owner, Caption::Consumer] {
        let [label] = Vec::from_iter(labels.iter().filter(|label| label.term == term))[..] else { continue };
        for mention in &mut outline.mentions[section.first_mention..] {
            let has_own = mention.labels.iter().any(|own| own.term == term);
            if !has_own && mention.origin < NamedIn::TopicRow {
                mention.labels.push(label.clone());
            }
        }
    }
}

fn take_envelope(section: &mut Passage, outline: &mut PageParts) {
    let is_envelope = |piece: &mut FieldBlock| {
        (section.is_envelope || envelope::looks_like_one(piece)) && outline.envelope.may_be_stated_by(piece)
    };
    for piece in Vec::from_iter(section.content.pieces.extract_if(.., is_envelope)) {
        outline.assigned.extend(outline.envelope.add(piece));
    }
}

/// Makes an event of each piece that names one. Whether there was any.
fn split_examples(content: &mut EventMention, topics: &[LooseName], outline: &mut PageParts) -> bool {
    let least = if topics.iter().all(LooseName::is_of_many) { NameForm::Possible } else { NameForm::PastTense };
    let is_named = |piece: &mut FieldBlock| piece.names.as_ref().is_some_and(|name| name.likeness >= least);
    let pieces: Vec<FieldBlock> = content.pieces.extract_if(.., is_named).collect();

    let (found, is_alone) = (!pieces.is_empty(), pieces.len() == 1);
    for piece in pieces {
        let Some(name) = piece.names.clone() else { continue };
        let mut mention = EventMention::new(name, NamedIn::Example, piece.span);
        let own_topics = topics.iter().filter(|topic| topic.likeness > NameForm::Possible || topic.text.contains('-'));
        let labels = content.labels.iter().take(MOST_LABELS).filter(|label| is_alone || label.term != Caption::Event);
        mention.labels.extend(own_topics.map(EventLabel::topic).chain(labels.cloned()));
        mention.is_listed_as_event = content.is_listed_as_event;
        mention.pieces.push(piece);
        if is_alone {
            mention.pieces.append(&mut content.pieces);
        }
        outline.mentions.push(mention);
    }
    found
}

/// The events of one heading share its fields, unless each has its own: by the name in them, or else in order.
fn one_for_each(names: Vec<LooseName>, content: &EventMention) -> Vec<EventMention> {
    let count = names.len();
    let is_in_order = count > 1
        && content.pieces.len() == count
        && content.pieces.iter().all(|piece| piece.names.is_none() && piece.form == content.pieces[0].form);
    let mention = |(position, name): (usize, LooseName)| {
        let own = names::key(&name.text);
        let is_own = |piece: &FieldBlock| {
            let key = piece.names.as_ref().map(|name| names::key(&name.text));
            key.is_some_and(|key| key.contains(&own) || own.contains(&key))
        };
        let mut mention = EventMention { name, ..content.clone() };
        if is_in_order {
            mention.pieces = vec![content.pieces[position].clone()];
        } else if count > 1 && content.pieces.iter().any(is_own) {
            mention.pieces.retain(|piece| piece.names.is_none() || is_own(piece));
        } else if content.pieces.iter().any(|piece| piece.form == Form::Code && is_own(piece)) {
            // Other types stand beside the event's own.
            mention.pieces.retain(|piece| piece.form != Form::Code || is_own(piece));
        }
        mention
    };
    names.into_iter().enumerate().map(mention).collect()
}
