//! Which messages the operations of an AsyncAPI 3 document send.

use rustc_hash::FxHashMap;

use super::Reader;
use crate::model::Location;
use crate::syntax::document::Doc;

/// Where an operation sends, by channel and message. Without a message, it sends all of the channel's.
#[derive(Default)]
pub struct Sends(FxHashMap<(usize, Option<usize>), Location>);

impl Sends {
    pub fn find(&self, channel: Doc<'_>, message: Doc<'_>) -> Option<Location> {
        [Some(message.identity()), None].iter().find_map(|message| self.0.get(&(channel.identity(), *message))).cloned()
    }
}

impl<'a> Reader<'_, 'a> {
    /// An operation that receives sends its reply. A reference that leads nowhere sends nothing.
    pub(super) fn note_sends(&mut self, operation: Doc<'a>, sends: &mut Sends) -> Option<()> {
        let action = operation.get("action")?;
        let sender = match action.text()?.eq_ignore_ascii_case("send") {
            true => operation,
            false => self.follow(operation, &["reply"]).ok()??,
        };
        let channel = self.local(sender.get("channel").or(operation.get("channel"))?).ok()?.identity();
        let messages = match sender.get("messages") {
            Some(listed) => listed.items().filter_map(|entry| self.local(entry).ok()).map(Some).collect(),
            None => vec![None],
        };
        sends.0.extend(messages.into_iter().map(|message| ((channel, message.map(Doc::identity)), action.at())));
        Some(())
    }
}
