//! The two directions in which a change can break: consumers and replay.

use std::ops::{BitAnd, BitOr};

use serde::Serialize;

/// Who a change can break.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    /// Code written for the old schema reads new events.
    Consumers,
    /// Code written for the new schema reads old events.
    Replay,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Consumers, Self::Replay];

    pub fn writer<T>(self, old: T, new: T) -> T {
        let (writer, _) = self.writer_and_reader(old, new);
        writer
    }

    pub fn reader<T>(self, old: T, new: T) -> T {
        let (_, reader) = self.writer_and_reader(old, new);
        reader
    }

    /// Sorts old and new into the one that writes the event and the one that reads it.
    pub fn writer_and_reader<T>(self, old: T, new: T) -> (T, T) {
        match self {
            Self::Consumers => (new, old),
            Self::Replay => (old, new),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sides(u8);

impl Sides {
    pub const NONE: Self = Self(0);
    pub const CONSUMERS: Self = Self(1);
    pub const REPLAY: Self = Self(2);
    pub const BOTH: Self = Self(3);

    pub fn when(mut broken: impl FnMut(Side) -> bool) -> Self {
        Side::BOTH.into_iter().filter(|side| broken(*side)).fold(Self::NONE, |sides, side| sides | side.into())
    }

    pub fn has(self, side: Side) -> bool {
        self & side.into() != Self::NONE
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn each(self) -> impl Iterator<Item = Side> {
        Side::BOTH.into_iter().filter(move |side| self.has(*side))
    }
}

impl From<Side> for Sides {
    fn from(side: Side) -> Self {
        Self(1 << side as u8)
    }
}

impl BitOr for Sides {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Sides {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
