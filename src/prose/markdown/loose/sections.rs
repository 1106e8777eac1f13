//! Takes a section that has ended, and decides whose it is: an event's, its parent's, the envelope's or nobody's.

use super::assigned::Assigned;
use super::envelope::{self, PageEnvelope};
use super::labels::EventLabel;
use super::mention::{EventMention, FieldBlock, Form, NamedIn, Omission};
use super::names::{self, LooseName, NameForm};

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
    /// Paragraphs that give the envelope's fields in words.
    pub envelope_in_words: Vec<Span>,
    pub gaps: Vec<Omission>,
}

/// What stands below a heading or a list item.
pub struct Passage {
    pub level: usize,
    pub names: Vec<LooseName>,
    /// What to call it if its heading is plain words and nothing below has a name.
    pub plain_name: Option<LooseName>,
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
        let unnamed = LooseName { text: String::new(), span: title, version: None, likeness: NameForm::Possible };
        let content = EventMention::new(unnamed, NamedIn::Heading, title);
        Self {
            level,
            names: Vec::new(),
            plain_name: None,
            is_title: false,
            is_topic: false,
            is_aside: false,
            is_envelope: false,
            is_shared_payload: false,
            is_of_payload: false,
            names_in_words: Vec::new(),
            first_mention: 0,
            holds_events: false,
            content,
        }
    }

    pub fn is_surely_event(&self) -> bool {
        self.names
            .iter()
            .any(|name| name.likeness == NameForm::PastTense || name.likeness > NameForm::Possible && !self.is_title)
            || self.plain_name.is_some()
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
        let has_parties = self
            .content
            .labels
            .iter()
            .any(|label| matches!(label.term, Caption::Owner | Caption::Consumer | Caption::Topic));
        let has_fields =
            !self.content.pieces.is_empty() || !self.content.unread.is_empty() || self.content.same_as.is_some();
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
        let has_fields = !self.content.pieces.is_empty() || !self.content.unread.is_empty();
        let topic = self
            .labelled(Caption::Topic)
            .filter(|topic| !self.holds_events && (has_fields || topic.likeness == NameForm::PastTense));
        let (past, other) = (topic.clone().filter(|topic| topic.likeness == NameForm::PastTense), topic);
        let is_named_below = self.content.pieces.iter().any(|piece| piece.names.is_some());
        let has_facts = has_fields || !self.content.labels.is_empty();
        let plain = if has_facts { self.plain_name.clone() } else { None };
        let unless_named_below = if is_named_below { None } else { plain.or(other) };
        self.labelled(Caption::Event).or(past).or(unless_named_below)
    }
}

pub fn close(mut section: Passage, open: &mut [Passage], outline: &mut PageParts) {
    if section.is_aside {
        let of_events = section.content.pieces.into_iter().filter(|piece| piece.names.is_some());
        return outline.gaps.extend(of_events.map(FieldBlock::into_gap));
    }
    let is_in_event = open.iter().any(Passage::is_surely_event);
    if section.is_shared_payload && !is_in_event {
        outline.shared_payload.append(&mut section.content.pieces);
    }
    let is_row = |mention: &EventMention| mention.origin == NamedIn::Row;
    let is_over_rows = section.is_topic && outline.mentions[section.first_mention..].iter().any(is_row);
    section.holds_events |= is_over_rows && section.content.pieces.is_empty();
    hand_down_labels(&section, outline);
    let mut names = section.own_names();
    let is_beside_events = open.last().is_some_and(|topic| topic.is_over_events() && topic.holds_events);
    let is_shared_object = names.iter().all(|name| name.likeness == NameForm::Possible)
        && is_in_event
        && !names.is_empty()
        && !is_beside_events;
    if is_shared_object && section.content.labels.is_empty() {
        return outline.gaps.extend(section.content.pieces.into_iter().map(FieldBlock::into_gap));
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
        if !is_in_event && section.plain_name.is_none() {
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
        if section.is_of_payload && !section.content.pieces.is_empty() {
            let (said, pieces) = (section.names_in_words, std::mem::take(&mut section.content.pieces));
            outline.assigned.push(Assigned { events: said, pieces });
        }
        outline.gaps.extend(section.content.pieces.drain(..).map(FieldBlock::into_gap));
        outline.gaps.append(&mut section.content.unread);
    }
    for name in names {
        let mut mention = EventMention { name, ..section.content.clone() };
        set_apart_strangers(&mut mention, outline);
        outline.mentions.push(mention);
    }
    if outline.mentions.len() > found {
        open.iter_mut().for_each(|outer| outer.holds_events = true);
    }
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
    let least = if topics.is_empty() { NameForm::Possible } else { NameForm::PastTense };
    let is_named = |piece: &mut FieldBlock| piece.names.as_ref().is_some_and(|name| name.likeness >= least);
    let pieces: Vec<FieldBlock> = content.pieces.extract_if(.., is_named).collect();

    let (found, is_alone) = (!pieces.is_empty(), pieces.len() == 1);
    for piece in pieces {
        let Some(name) = piece.names.clone() else { continue };
        let mut mention = EventMention::new(name, NamedIn::Example, piece.span);
        mention.labels.extend(
            topics
                .iter()
                .filter(|topic| topic.likeness > NameForm::Possible || topic.text.contains('-'))
                .map(EventLabel::topic),
        );
        mention.labels.extend(
            content.labels.iter().take(MOST_LABELS).filter(|label| is_alone || label.term != Caption::Event).cloned(),
        );
        mention.pieces.push(piece);
        if is_alone {
            mention.pieces.append(&mut content.pieces);
        }
        outline.mentions.push(mention);
    }
    found
}

/// Takes out the types that stand beside the event's own, and notes examples that name another event.
fn set_apart_strangers(mention: &mut EventMention, outline: &mut PageParts) {
    let own = names::key(&mention.name.text);
    let is_own = |name: &LooseName| {
        let key = names::key(&name.text);
        key.contains(&own) || own.contains(&key)
    };
    let has_own_type =
        mention.pieces.iter().any(|piece| piece.form == Form::Code && piece.names.as_ref().is_some_and(is_own));
    let is_stranger =
        |piece: &mut FieldBlock| has_own_type && piece.form == Form::Code && !piece.names.as_ref().is_some_and(is_own);
    outline.gaps.extend(mention.pieces.extract_if(.., is_stranger).map(FieldBlock::into_gap));
    for name in mention.other_names().filter(|name| !is_own(name)) {
        outline.gaps.push(Omission {
            span: name.span,
            why: "this is another name than the event's heading has, and is not compared",
        });
    }
}
