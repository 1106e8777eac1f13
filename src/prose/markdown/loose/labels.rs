//! Lines such as `**Topic:** orders`, which label an event.

use super::names::{self, LooseName};
use super::words::PageWords;
use crate::model::Span;
use crate::prose::markdown::vocabulary::Caption;
use crate::syntax::markdown::Cell;
use crate::words::regex;

/// A longer value is a paragraph.
const LONGEST: usize = 2_000;

#[derive(Debug, Clone)]
pub struct EventLabel {
    pub term: Caption,
    pub value: Cell,
}

impl EventLabel {
    /// `None` for a term that says nothing of an event as a whole.
    pub fn new(term: Caption, value: Cell) -> Option<Self> {
        use Caption::{Consumer, DualPublish, Event, Key, Owner, ReplacedBy, Status, Sunset, Topic, Version};
        let labels = [Event, Version, Status, Topic, Key, Owner, DualPublish, Sunset, ReplacedBy, Consumer];
        (labels.contains(&term) && value.text.len() <= LONGEST).then_some(Self { term, value })
    }

    pub fn topic(name: &LooseName) -> Self {
        Self { term: Caption::Topic, value: as_code(&name.text, name.span) }
    }

    pub fn topics(&self) -> Vec<String> {
        if self.term != Caption::Topic {
            return Vec::new();
        }
        let is_topic = |word: &String| regex!(r"^[\w./:{}<>$*-]+$").is_match(word);
        let mut topics = self.value.coded();
        if topics.is_empty() {
            topics = names::in_cell(&self.value).into_iter().map(|name| name.text).collect();
        }
        topics.retain(is_topic);
        topics
    }
}

pub fn as_code(text: &str, span: Span) -> Cell {
    Cell { text: text.to_owned(), code: vec![text.to_owned()], span, struck: false }
}

/// The words before a line's colon, and those behind it.
pub fn split<'l>(source: &str, line: &'l Cell) -> Option<(&'l str, Cell)> {
    let colon = regex!(r":(\s|$)|：").find(&line.text)?;
    let (key, value) = (&line.text[..colon.start()], line.text[colon.end()..].trim());
    let typed = regex!(r"[:：][*_\s]*").find(&source[line.span.range()]).map_or(0, |colon| colon.end());
    let code = line.code.iter().filter(|code| *code != key).cloned().collect();
    let span = (line.span.start() + typed..line.span.end()).into();
    Some((key.trim(), Cell { text: value.to_owned(), code, span, struck: line.struck }))
}

/// A sentence that says what a label would: "Consumed by `billing`."
pub fn in_sentence(line: &Cell, words: &PageWords<'_>) -> Option<EventLabel> {
    let lead = line.text.split(line.code.first()?.as_str()).next()?;
    let term = words.term(lead).filter(|term| matches!(term, Caption::Owner | Caption::Consumer))?;
    EventLabel::new(term, Cell { text: line.code.join(", "), ..line.clone() })
}
