//! Takes a section that has ended, and decides whose it is: an event's, its parent's, the envelope's or nobody's.

use super::assigned::Assigned;
use super::envelope;
use super::labels::Label;
use super::mention::{Form, Mention, Omission, Origin, Piece};
use super::names::{self, Likeness, Name};
use super::outline::Outline;
use crate::formats::markdown::vocabulary::Term;
use crate::model::Span;

use crate::words::regex;

/// How many of a section's labels can name it. Each line asks again.
const MOST_LABELS: usize = 32;

/// What stands below a heading or a list item.
pub struct Section {
    pub level: usize,
    pub names: Vec<Name>,
    /// What to call it if its heading is plain words and nothing below has a name.
    pub plain_name: Option<Name>,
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
    pub content: Mention,
}

impl Section {
    pub fn new(level: usize, title: Span) -> Self {
        let unnamed = Name { text: String::new(), span: title, version: None, likeness: Likeness::Possible };
        let content = Mention::new(unnamed, Origin::Heading, title);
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
            .any(|name| name.likeness == Likeness::PastTense || name.likeness > Likeness::Possible && !self.is_title)
            || self.plain_name.is_some()
            || self.labels(Term::Event).next().is_some()
    }

    fn may_be_event(&self) -> bool {
        !self.holds_events
            && (self.is_surely_event()
                || !self.names.is_empty() && !self.is_title
                || self.labelled(Term::Topic).is_some())
    }

    fn labelled(&self, term: Term) -> Option<Name> {
        self.labels(term).flat_map(|label| names::in_cell(&label.value)).next()
    }

    /// Whether a list of events below it gives what it carries, and not what follows from it.
    pub fn is_over_events(&self) -> bool {
        self.is_topic && self.names.iter().all(|name| name.likeness < Likeness::PastTense)
    }

    pub fn labels(&self, term: Term) -> impl Iterator<Item = &Label> {
        self.content.labels.iter().take(MOST_LABELS).filter(move |label| label.term == term)
    }

    /// Its heading's names, if what stands below bears them out.
    fn own_names(&self) -> Vec<Name> {
        let is_other = regex!(r"(?i)(request|response|dto|service|api|config|error|handler|consumer|producer)$");
        let has_parties =
            self.content.labels.iter().any(|label| matches!(label.term, Term::Owner | Term::Consumer | Term::Topic));
        let has_fields =
            !self.content.pieces.is_empty() || !self.content.unread.is_empty() || self.content.same_as.is_some();
        let is_borne_out = |name: &&Name| match name.likeness {
            Likeness::PastTense => true,
            _ if self.holds_events => false,
            Likeness::Introduced | Likeness::Dotted => true,
            Likeness::Possible if is_other.is_match(&name.text) => has_fields && self.labelled(Term::Topic).is_some(),
            Likeness::Possible => has_parties || has_fields,
        };
        self.names.iter().filter(is_borne_out).cloned().collect()
    }

    /// A name from its labels, or from the words of its heading.
    fn other_name(&self) -> Option<Name> {
        let has_fields = !self.content.pieces.is_empty() || !self.content.unread.is_empty();
        let topic = self
            .labelled(Term::Topic)
            .filter(|topic| !self.holds_events && (has_fields || topic.likeness == Likeness::PastTense));
        let (past, other) = (topic.clone().filter(|topic| topic.likeness == Likeness::PastTense), topic);
        let is_named_below = self.content.pieces.iter().any(|piece| piece.names.is_some());
        let has_facts = has_fields || !self.content.labels.is_empty();
        let plain = if has_facts { self.plain_name.clone() } else { None };
        let unless_named_below = if is_named_below { None } else { plain.or(other) };
        self.labelled(Term::Event).or(past).or(unless_named_below)
    }
}

pub fn close(mut section: Section, open: &mut [Section], outline: &mut Outline) {
    if section.is_aside {
        let of_events = section.content.pieces.into_iter().filter(|piece| piece.names.is_some());
        return outline.gaps.extend(of_events.map(Piece::into_gap));
    }
    let is_in_event = open.iter().any(Section::is_surely_event);
    if section.is_shared_payload && !is_in_event {
        outline.shared_payload.append(&mut section.content.pieces);
    }
    let is_row = |mention: &Mention| mention.origin == Origin::Row;
    let is_over_rows = section.is_topic && outline.mentions[section.first_mention..].iter().any(is_row);
    section.holds_events |= is_over_rows && section.content.pieces.is_empty();
    hand_down_labels(&section, outline);
    let mut names = section.own_names();
    let is_beside_events = open.last().is_some_and(|topic| topic.is_over_events() && topic.holds_events);
    let is_shared_object = names.iter().all(|name| name.likeness == Likeness::Possible)
        && is_in_event
        && !names.is_empty()
        && !is_beside_events;
    if is_shared_object && section.content.labels.is_empty() {
        return outline.gaps.extend(section.content.pieces.into_iter().map(Piece::into_gap));
    }
    if names.is_empty() {
        let has_own_label =
            section.labelled(Term::Event).is_some() && open.last().is_none_or(|parent| parent.names.is_empty());
        let is_part = open.iter().rev().take(2).any(Section::may_be_event) && !has_own_label;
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
        && let Some(event) = section.labelled(Term::Event).filter(|name| name.likeness == Likeness::PastTense)
    {
        section.content.labels.extend(names.iter().map(Label::topic));
        names = vec![event];
    }
    let found = outline.mentions.len();
    // Below a topic, or below no name at all, each example is of the event that it names.
    if !section.is_envelope
        && names.iter().all(|name| name.likeness < Likeness::PastTense)
        && split_examples(&mut section.content, &names, outline)
    {
        names.retain(|_| !section.content.pieces.is_empty());
    }
    if names.is_empty() {
        if section.is_of_payload && !section.content.pieces.is_empty() {
            let (said, pieces) = (section.names_in_words, std::mem::take(&mut section.content.pieces));
            outline.assigned.push(Assigned { events: said, pieces });
        }
        outline.gaps.extend(section.content.pieces.drain(..).map(Piece::into_gap));
        outline.gaps.append(&mut section.content.unread);
    }
    for name in names {
        let mut mention = Mention { name, ..section.content.clone() };
        set_apart_strangers(&mut mention, outline);
        outline.mentions.push(mention);
    }
    if outline.mentions.len() > found {
        open.iter_mut().for_each(|outer| outer.holds_events = true);
    }
}

/// What a section says once of a topic or a service holds for each event in it that does not say otherwise.
fn hand_down_labels(section: &Section, outline: &mut Outline) {
    if section.names.iter().any(|name| name.likeness == Likeness::PastTense) {
        return;
    }
    let mut labels: Vec<Label> = section.content.labels.iter().take(MOST_LABELS).cloned().collect();
    if section.is_topic {
        labels.extend(section.names.iter().map(Label::topic));
    }
    for term in [Term::Topic, Term::Key, Term::Owner, Term::Consumer] {
        let [label] = Vec::from_iter(labels.iter().filter(|label| label.term == term))[..] else { continue };
        for mention in &mut outline.mentions[section.first_mention..] {
            let has_own = mention.labels.iter().any(|own| own.term == term);
            if !has_own && mention.origin < Origin::TopicRow {
                mention.labels.push(label.clone());
            }
        }
    }
}

fn take_envelope(section: &mut Section, outline: &mut Outline) {
    let is_envelope = |piece: &mut Piece| {
        (section.is_envelope || envelope::looks_like_one(piece)) && outline.envelope.may_be_stated_by(piece)
    };
    for piece in Vec::from_iter(section.content.pieces.extract_if(.., is_envelope)) {
        outline.assigned.extend(outline.envelope.add(piece));
    }
}

/// Makes an event of each piece that names one. Whether there was any.
fn split_examples(content: &mut Mention, topics: &[Name], outline: &mut Outline) -> bool {
    let least = if topics.is_empty() { Likeness::Possible } else { Likeness::PastTense };
    let is_named = |piece: &mut Piece| piece.names.as_ref().is_some_and(|name| name.likeness >= least);
    let pieces: Vec<Piece> = content.pieces.extract_if(.., is_named).collect();

    let (found, is_alone) = (!pieces.is_empty(), pieces.len() == 1);
    for piece in pieces {
        let Some(name) = piece.names.clone() else { continue };
        let mut mention = Mention::new(name, Origin::Example, piece.span);
        mention.labels.extend(
            topics
                .iter()
                .filter(|topic| topic.likeness > Likeness::Possible || topic.text.contains('-'))
                .map(Label::topic),
        );
        mention.labels.extend(
            content.labels.iter().take(MOST_LABELS).filter(|label| is_alone || label.term != Term::Event).cloned(),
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
fn set_apart_strangers(mention: &mut Mention, outline: &mut Outline) {
    let own = names::key(&mention.name.text);
    let is_own = |name: &Name| {
        let key = names::key(&name.text);
        key.contains(&own) || own.contains(&key)
    };
    let has_own_type =
        mention.pieces.iter().any(|piece| piece.form == Form::Code && piece.names.as_ref().is_some_and(is_own));
    let is_stranger =
        |piece: &mut Piece| has_own_type && piece.form == Form::Code && !piece.names.as_ref().is_some_and(is_own);
    outline.gaps.extend(mention.pieces.extract_if(.., is_stranger).map(Piece::into_gap));
    for name in mention.other_names().filter(|name| !is_own(name)) {
        outline.gaps.push(Omission {
            span: name.span,
            why: "this is another name than the event's heading has, and is not compared",
        });
    }
}
