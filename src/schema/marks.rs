//! The ways to say that a field is deprecated: keys, tags and plain words. Nothing here is an error, since a mark
//! changes nothing that is sent.

use crate::model::{Location, Retirement, parse_date};
use crate::syntax::document::Doc;
use crate::syntax::phrases::{is_placeholder, yes_or_no};
use crate::syntax::tags::tags_in;
use crate::words::{regex, same_word};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Deprecated,
    Sunset,
    ReplacedBy,
}

impl Mark {
    const KEYS: [(&str, Self); 6] = [
        ("deprecated", Self::Deprecated),
        ("sunset", Self::Sunset),
        ("sunset_date", Self::Sunset),
        ("sunset_at", Self::Sunset),
        ("replaced_by", Self::ReplacedBy),
        ("superseded_by", Self::ReplacedBy),
    ];

    /// The mark that a key or a tag stands for, in any spelling and with or without `x-`.
    pub fn named(key: &str) -> Option<Self> {
        let bare = key.strip_prefix("x-").unwrap_or(key);
        // Every key of every schema passes through here.
        if !matches!(bare.as_bytes(), [b'd' | b'D' | b'r' | b'R', _, b'p' | b'P', ..] | [b's' | b'S', b'u' | b'U', ..])
        {
            return None;
        }
        Self::KEYS.iter().find(|(known, _)| same_word(bare, known)).map(|(_, mark)| *mark)
    }
}

/// Gathers what is said of one field.
#[derive(Default)]
pub struct Marks {
    /// A successor alone does not retire a field.
    is_retiring: bool,
    said: Retirement,
}

impl Marks {
    /// The retirement that a map's own keys state.
    pub fn of_keys(doc: Doc<'_>) -> Option<Retirement> {
        let mut marks = Self::default();
        marks.read_keys(doc);
        marks.finish()
    }

    pub fn finish(self) -> Option<Retirement> {
        self.is_retiring.then_some(self.said)
    }

    pub fn deprecate(&mut self) {
        self.is_retiring = true;
    }

    pub fn read(&mut self, mark: Mark, text: &str, at: &Location) {
        let answer = yes_or_no(text);
        match mark {
            Mark::Deprecated => self.is_retiring |= answer.unwrap_or(!is_placeholder(text)),
            _ if is_placeholder(text) => {}
            Mark::Sunset => self.read_sunset(text, at),
            Mark::ReplacedBy => self.said.replaced_by = Some(text.replace('`', "").trim_end_matches('.').to_owned()),
        }
    }

    fn read_sunset(&mut self, text: &str, at: &Location) {
        let stated = match parse_date(text) {
            Ok(date) => Retirement { sunset: Some(at.with(date)), ..Retirement::default() },
            Err(cause) => Retirement { unread_sunset: Some(at.problem(cause)), ..Retirement::default() },
        };
        self.said = std::mem::take(&mut self.said).and(stated);
        self.deprecate();
    }

    pub fn read_keys(&mut self, doc: Doc<'_>) {
        doc.members().for_each(|(key, value)| self.read_key(key, value));
    }

    pub fn read_key(&mut self, key: &str, value: Doc<'_>) {
        match Mark::named(key) {
            // A map with a type is a field of that name. Any other gives details: `deprecated: {sunset: 2030-01-01}`.
            Some(Mark::Deprecated) if value.is_map() && value.get("type").is_none() => {
                self.deprecate();
                self.read_keys(value);
            }
            Some(mark) => {
                let texts: Vec<&str> = value.one_or_many().into_iter().filter_map(Doc::text).collect();
                self.read(mark, texts.join(", ").trim(), &value.at());
            }
            None => {}
        }
    }

    /// `@deprecated`, `@sunset` and `@replaced-by` in a comment or a doc string, which stands `at` this place.
    pub fn read_tags(&mut self, text: &str, at: &Location) {
        for tag in tags_in(text) {
            let value = &text[tag.value.clone()];
            // A doc string may be written with escapes, and then only its start is known.
            let offset = at.span.start();
            let own = if at.text() == text {
                at.file.at(offset + tag.value.start..offset + tag.value.end)
            } else {
                at.clone()
            };
            match Mark::named(&tag.name) {
                // What follows it is the reason: `@deprecated no longer set`.
                Some(Mark::Deprecated) if !value.eq_ignore_ascii_case("false") => self.deprecate(),
                Some(mark) => self.read(mark, value, &own),
                None => {}
            }
        }
    }

    /// A plain marker in a description: "Deprecated, sunset 2030-06-01, replaced by note". A sentence that merely has
    /// one of those words says nothing, and neither does any other date.
    pub fn read_marker(&mut self, text: &str, at: &Location) {
        let marker = regex!(
            r"(?i)(^\W*|[.;] |[(\[])(deprecated|устарел[оа]?|устаревшее)\s*($|[:.,;!()\[\]–—-]|(since|use|as of|in favou?r)\b)"
        );
        if marker.is_match(text) {
            self.deprecate();
        }
        if !self.is_retiring {
            return;
        }
        let sunset = regex!(r"(?i)\b(?:sunset(?: date| on)?|отключение):?\s+((?:\p{L}+\.? )?[0-9].{0,24})");
        if let Some(found) = sunset.captures(text)
            && parse_date(&found[1]).is_ok()
        {
            self.read_sunset(&found[1], at);
        }
        if let Some(found) = regex!(r"(?i)\breplaced by:?\s+([\w.\[\]]*\w)\s*($|[.,;)])").captures(text) {
            self.said.replaced_by.get_or_insert_with(|| found[1].to_owned());
        }
    }
}
