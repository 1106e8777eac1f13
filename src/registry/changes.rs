//! What changed between an event's versions, at the configured levels. Only the newest are compared in every pair.

use std::cmp::Reverse;
use std::sync::Arc;

use serde::Serialize;

use crate::config::{Config, Flags};
use crate::contract::Contract;
use crate::events::Comparison;
use crate::model::{Level, Side};

/// So many of the newest versions are each compared with every other.
const IN_ALL_PAIRS: usize = 10;
/// So many are compared with the newest. Any version is compared with its neighbours.
const WITH_THE_NEWEST: usize = 100;
/// For one pair of versions, the gravest first.
const MOST_CHANGES: usize = 1_000;

#[derive(Serialize)]
pub struct Difference {
    /// Both are places among the event's versions.
    pub from: usize,
    pub to: usize,
    pub changes: Vec<ShownChange>,
    /// How many more there are.
    pub unlisted: usize,
}

#[derive(Serialize)]
pub struct ShownChange {
    pub level: Level,
    /// What stands between backticks is code.
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effect: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub breaks: Vec<Side>,
}

/// The first copy of a version stands for it.
pub fn differences(
    newest_first: &[Arc<Contract>],
    comparison: &mut Comparison<'_>,
    config: &Config,
) -> Vec<Difference> {
    let is_first_copy = |index: &usize| *index == 0 || newest_first[index - 1].version != newest_first[*index].version;
    let distinct: Vec<usize> = (0..newest_first.len()).filter(is_first_copy).collect();
    let mut differences = Vec::new();
    for (rank, &from) in distinct.iter().enumerate() {
        for to in newer_ranks(rank).into_iter().map(|rank| distinct[rank]) {
            let mut changes = changes(&newest_first[from], &newest_first[to], comparison, config);
            let unlisted = changes.len().saturating_sub(MOST_CHANGES);
            changes.truncate(MOST_CHANGES);
            differences.push(Difference { from, to, changes, unlisted });
        }
    }
    differences
}

fn changes(old: &Contract, new: &Contract, comparison: &mut Comparison<'_>, config: &Config) -> Vec<ShownChange> {
    let policy = config.policy(Some(old), Flags::default());
    let found = comparison.changes(old, new, policy.semantics).into_iter().map(|change| ShownChange {
        level: policy.level_between(&change, &old.version, &new.version),
        message: change.message(),
        breaks: change.breaks.each().collect(),
        effect: change.effect,
    });
    let mut changes: Vec<ShownChange> = found.collect();
    changes.sort_by_key(|change| Reverse(change.level));
    changes
}

/// What a version is compared with, its neighbour first. The newest has the rank 0.
fn newer_ranks(rank: usize) -> Vec<usize> {
    if rank < IN_ALL_PAIRS {
        (0..rank).rev().collect()
    } else if rank < WITH_THE_NEWEST {
        vec![rank - 1, 0]
    } else {
        vec![rank - 1]
    }
}
