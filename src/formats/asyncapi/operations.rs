//! Whether each message is sent or received, and with which settings.

use rustc_hash::FxHashMap;

use super::reader::Reader;
use super::settings::SpecObject;
use crate::contract::Setting;
use crate::model::{Location, Problem};
use crate::syntax::document::Doc;

/// What operations say of one message on one channel.
#[derive(Clone, Default)]
pub struct Handling {
    /// Where an operation sends it.
    pub sent: Option<Location>,
    pub received: Option<Location>,
    pub settings: Vec<Setting>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Send,
    Receive,
}

impl Handling {
    /// `at` is the place that states the action.
    fn of(action: Action, at: Option<Location>) -> Self {
        match action {
            Action::Send => Self { sent: at, ..Self::default() },
            Action::Receive => Self { received: at, ..Self::default() },
        }
    }

    fn add(&mut self, other: &Self) {
        self.sent = self.sent.take().or_else(|| other.sent.clone());
        self.received = self.received.take().or_else(|| other.received.clone());
        self.settings.extend_from_slice(&other.settings);
    }
}

/// The operations of version 3.
#[derive(Default)]
pub struct Operations<'a> {
    /// The channels that they name.
    pub channels: Vec<Doc<'a>>,
    /// By the identities of a channel and a message. Without a message, it holds for all of the channel's.
    handlings: FxHashMap<(usize, Option<usize>), Handling>,
}

impl Operations<'_> {
    pub fn handling(&self, channel: Doc<'_>, message: Doc<'_>) -> Handling {
        let mut handling = Handling::default();
        for message in [Some(message.identity()), None] {
            if let Some(found) = self.handlings.get(&(channel.identity(), message)) {
                handling.add(found);
            }
        }
        handling
    }
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn operations(&self, root: Doc<'a>) -> Result<Operations<'a>, Problem> {
        let mut operations = Operations::default();
        for entry in self.entries(root, &["operations"])? {
            let operation = self.local(entry)?;
            // A channel that an operation gets wrong holds no messages.
            let channel_of = |doc| self.follow(doc, &["channel"]).ok().flatten();
            let action = operation.get("action");
            let sends = action.and_then(Doc::text).is_some_and(|action| action.eq_ignore_ascii_case("send"));
            let at = action.map(Doc::at);
            let (own, of_reply) = if sends { (Action::Send, Action::Receive) } else { (Action::Receive, Action::Send) };
            if let Some(channel) = channel_of(operation) {
                let handling = self.handling(operation, own, at.clone())?;
                self.note(operation, channel, &handling, &mut operations);
            }
            // An operation that receives sends its reply.
            if let Ok(Some(reply)) = self.follow(operation, &["reply"])
                && let Some(channel) = channel_of(reply).or_else(|| channel_of(operation))
            {
                self.note(reply, channel, &Handling::of(of_reply, at), &mut operations);
            }
        }
        Ok(operations)
    }

    pub fn handling(&self, operation: Doc<'a>, action: Action, at: Option<Location>) -> Result<Handling, Problem> {
        let object = if action == Action::Send { SpecObject::Sender } else { SpecObject::Receiver };
        Ok(Handling { settings: self.settings(object, &self.with_traits(operation)?)?, ..Handling::of(action, at) })
    }

    /// `owner` is the operation or its reply. If it lists no messages, it means all of the channel's.
    fn note(&self, owner: Doc<'a>, channel: Doc<'a>, handling: &Handling, operations: &mut Operations<'a>) {
        let identity = |entry| self.local(entry).ok().map(Doc::identity);
        let messages = match owner.get("messages") {
            Some(listed) => listed.items().filter_map(identity).map(Some).collect(),
            None => vec![None],
        };
        for message in messages {
            operations.handlings.entry((channel.identity(), message)).or_default().add(handling);
        }
        operations.channels.push(channel);
    }
}
