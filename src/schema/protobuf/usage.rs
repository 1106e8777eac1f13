//! Which messages serve rpcs and options, directly or through fields.

use rustc_hash::FxHashSet;

use super::{Pool, Target, TypeId};
use crate::model::reach;

/// What messages are used for, other than as events.
#[derive(Default)]
pub struct Usage {
    /// The `...Request` and `...Response` messages of rpcs.
    pub envelopes: FxHashSet<TypeId>,
    pub in_unary_rpcs: UsedMessages,
    pub in_streams: UsedMessages,
    pub in_options: UsedMessages,
}

#[derive(Default)]
pub struct UsedMessages {
    found: FxHashSet<TypeId>,
    waiting: Vec<TypeId>,
}

impl Usage {
    /// Follows the fields of what was added, once all of it is linked.
    pub(super) fn spread(&mut self, pool: &Pool) {
        for UsedMessages { found, waiting } in [&mut self.in_unary_rpcs, &mut self.in_streams, &mut self.in_options] {
            reach(found, waiting.drain(..), |id| pool.held_by(id));
        }
    }
}

impl UsedMessages {
    pub(super) fn add(&mut self, target: &Target) {
        self.waiting.extend(target.message());
    }

    pub fn has(&self, id: TypeId) -> bool {
        self.found.contains(&id)
    }
}
