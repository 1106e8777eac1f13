//! Keeps the messages of rpcs and options from being taken for events.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use crate::contract::{Sign, Weight};
use crate::formats::common::signs::{of_description, speaks_of_events, tells_an_event};
use crate::model::Version;
use crate::schema::protobuf::{TypeId, Usage};
use crate::syntax::protobuf::File;
use crate::words::names::words_in;

/// What the messages of one file are for.
pub struct Purposes<'f> {
    file: &'f File,
    place_mentions_events: bool,
    names: OnceCell<FxHashSet<&'f str>>,
}

impl<'f> Purposes<'f> {
    pub fn of(file: &'f File) -> Self {
        let place_mentions_events = speaks_of_events(&file.package) || speaks_of_events(&file.source.path);
        Self { file, place_mentions_events, names: OnceCell::new() }
    }

    /// Commands are called `...Request` too, so only a request with its response is one.
    pub fn sign_of_exchange(&self, index: usize) -> Option<Sign> {
        let name = &self.file.messages[index].declaration.full_name;
        let stem = name.strip_suffix("Request").or(name.strip_suffix("Response"))?;
        let names = self
            .names
            .get_or_init(|| self.file.messages.iter().map(|own| own.declaration.full_name.as_str()).collect());
        let has_both = ["Request", "Response"].iter().all(|end| names.contains(format!("{stem}{end}").as_str()));
        has_both.then(|| Sign::new(Weight::OtherKind, "it is one of a request and its response"))
    }

    /// For a message that would be no event. A comment that says otherwise leaves it unsure.
    pub fn signs_in_comment(&self, index: usize) -> Option<[Sign; 2]> {
        let comment = self.file.messages[index].declaration.comment;
        let published = of_description(&self.file.source.text[comment.range()])?.at(self.file.source.at(comment));
        Some([published, Sign::new(Weight::Against, "only unary rpcs or options use it")])
    }

    /// Whether it is the value of an option, or only unary rpcs reach it and nothing marks it as an event.
    pub fn is_no_event(&self, usage: &Usage, id: TypeId) -> bool {
        let only_in_unary_rpcs = usage.in_unary_rpcs.has(id) && !usage.in_streams.has(id);
        let serves_otherwise = if only_in_unary_rpcs { !self.place_mentions_events } else { usage.in_options.has(id) };
        serves_otherwise
            && !tells_an_event(&words_in(Version::split_suffix(self.file.messages[id.index].declaration.name()).0))
    }
}
