//! The repository around a schema is a sign too. It counts only for a schema that has no sign of its own.

use std::cell::LazyCell;
use std::ops::Add;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::inventory::Inventory;
use super::standing::{add_signs, weigh};
use crate::code::brokers::uses_broker;
use crate::contract::{Authority, Sign, Standing, Weight};
use crate::formats::common::signs;
use crate::model::{Gap, GapKind};
use crate::source::{Files, Tree};
use crate::syntax::file_type;
use crate::words::regex;

/// A script or two do not make a repository of schemas a program.
const LEAST_SOURCE_FILES: usize = 3;

/// What some of a side's files add up to.
#[derive(Clone, Copy, Default)]
pub struct Census {
    schema_files: usize,
    has_firm_event: bool,
}

impl Add for Census {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            schema_files: self.schema_files + other.schema_files,
            has_firm_event: self.has_firm_event || other.has_firm_event,
        }
    }
}

impl Inventory {
    pub fn census(&self) -> Census {
        let schemas = self.contracts.iter().filter(|contract| contract.authority == Authority::Schema);
        // Events that exist only on pages say nothing of the schemas around them.
        let mut formal = self.contracts.iter().filter(|contract| !contract.is_informal());
        Census {
            schema_files: schemas.map(|contract| contract.path()).collect::<FxHashSet<_>>().len(),
            has_firm_event: formal.any(|own| own.standing == Standing::Event && own.has_firm_sign()),
        }
    }

    /// Lowers the schemas that a program gives reason to doubt. A flaw then stops no check unless it is in an event.
    /// `further` is the census of the files that were not read into the inventory.
    pub fn weigh_surroundings(&mut self, files: &Files, further: Census) {
        let tree = files.tree();
        let census = self.census() + further;
        let is_program = LazyCell::new(|| {
            let least = LEAST_SOURCE_FILES.max(census.schema_files + 1);
            tree.paths().filter(|path| is_hand_written_source(path)).nth(least - 1).is_some()
        });
        // The answer may take reading all the source code.
        let has_no_events = LazyCell::new(|| !census.has_firm_event && !uses_broker(files));
        let sorted_folders = LazyCell::new(|| folders_with_events(tree));
        let doubt = |path: &str| {
            if !*is_program {
                return None;
            }
            let beside =
                || sorted_folders.iter().find(|folder| path.strip_prefix(**folder).is_some_and(is_other_folder));
            match *has_no_events {
                true => Some(Sign::new(Weight::Against, "this program uses no broker and has no other event")),
                false => Some(Sign::new(Weight::Against, format!("it lies beside {}events, and not in it", beside()?))),
            }
        };
        for contract in self.contracts.iter_mut().filter(|contract| contract.signs.is_empty()) {
            if let Some(sign) = doubt(contract.path()) {
                add_signs(Arc::make_mut(contract), [sign]);
            }
        }
        self.soften_flaws(doubt);
    }

    fn soften_flaws(&mut self, doubt: impl Fn(&str) -> Option<Sign>) {
        if self.flaws().next().is_none() {
            return;
        }
        let mut standings = FxHashMap::<&str, Standing>::default();
        for contract in &self.contracts {
            let highest = standings.entry(contract.path()).or_insert(contract.standing);
            *highest = contract.standing.max(*highest);
        }
        let used: FxHashSet<&str> = self.dependencies.iter().map(|dependency| dependency.used.as_str()).collect();
        let is_any_event = standings.values().any(|standing| *standing == Standing::Event);
        let standing_of = |gap: &Gap| match standings.get(gap.owner.path.as_str()) {
            Some(standing) => *standing,
            None if !self.general_schemas.contains(&gap.owner.path)
                || is_any_event && used.contains(&*gap.owner.path) =>
            {
                Standing::Event
            }
            None => {
                let own = signs::of_unreadable(&gap.owner);
                weigh(Authority::Schema, &if own.is_empty() { Vec::from_iter(doubt(&gap.owner.path)) } else { own })
            }
        };
        self.gaps.retain_mut(|gap| match if gap.is_flaw() { standing_of(gap) } else { Standing::Event } {
            Standing::Event => true,
            Standing::Unsure => {
                gap.kind = GapKind::Unchecked { help: "mend the file".to_owned() };
                true
            }
            Standing::Other => false,
        });
    }
}

fn is_hand_written_source(path: &str) -> bool {
    file_type::is_source_code(path) && !regex!(r"(^|/)(gen|generated|vendor|node_modules)/|[._]pb2?[._]").is_match(path)
}

/// The folders that sort their schemas by kind, with one kind called `events`. Each ends in a slash.
fn folders_with_events(tree: &Tree) -> Vec<&str> {
    let schemas = tree
        .paths()
        .filter(|path| path.contains("/events/") && (file_type::is_data(path) || file_type::is_protobuf(path)));
    let mut folders: Vec<&str> = schemas.filter_map(|path| Some(&path[..=path.find("/events/")?])).collect();
    folders.dedup();
    folders
}

/// Commands travel as events do.
fn is_other_folder(path: &str) -> bool {
    path.split_once('/').is_some_and(|(folder, _)| !regex!("(?i-u)command|messag").is_match(folder))
}
