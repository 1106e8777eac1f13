//! Generated pairs of schemas, judged by evcompat and by an independent implementation.
//!
//! The seeds are fixed. `PAIRS=20000 cargo test properties` tries more of them.

mod avro;
mod code;
mod fix;
mod informal;
mod informal_catalog;
mod json;
mod protobuf;

use fastrand::Rng;
use serde_json::Value;

use crate::support::{Folder, items, text};

/// Random choices. Two sets of dice with one seed agree, except where one of them slips.
pub struct Dice {
    throws: Rng,
    slips: Option<Rng>,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { throws: Rng::with_seed(seed), slips: None }
    }

    /// What `make` gives for the seed, and something close to it.
    pub fn pair<T: PartialEq>(seed: u64, make: impl Fn(&mut Self) -> T) -> [T; 2] {
        let old = make(&mut Self::new(seed));
        let attempt = |number| make(&mut Self { slips: Some(Rng::with_seed(seed << 16 | number)), ..Self::new(seed) });
        let new = (1..1 << 16).map(attempt).find(|new| *new != old).unwrap();
        [old, new]
    }

    pub fn below(&mut self, limit: usize) -> usize {
        // One draw whatever the limit, so that the two sets stay in step.
        let thrown = self.throws.u64(..) as usize % limit;
        self.slips.as_mut().and_then(|slips| (slips.u8(..24) == 0).then(|| slips.usize(..limit))).unwrap_or(thrown)
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    /// Dice for a part, so that a slip inside it leaves the other parts as they are.
    pub fn part(&mut self) -> Self {
        Self { throws: self.throws.fork(), slips: self.slips.as_mut().map(Rng::fork) }
    }
}

pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("PAIRS").map_or(usual, |number| number.parse().unwrap())
}

/// Each side that can break, with which of a pair writes the event and which reads it.
const SIDES: [(&str, usize, usize); 2] = [("consumers", 1, 0), ("replay", 0, 1)];

/// The changes of one pair.
#[derive(Debug, Default, Clone)]
struct Verdict(Vec<Value>);

impl Verdict {
    fn breaks(&self, side: &str) -> bool {
        self.0.iter().any(|change| items(&change["breaks"]).any(|found| found == side))
    }

    fn has(&self, kind: &str) -> bool {
        self.0.iter().any(|change| change["kind"] == kind)
    }

    fn witnesses(&self, side: &str) -> impl Iterator<Item = &Value> {
        let all = self.0.iter().flat_map(|change| items(&change["witnesses"]));
        all.filter(move |witness| witness["breaks"] == side).map(|witness| &witness["event"])
    }
}

/// Many pairs in two folders, so that one run judges them all. Pair N is in a folder `pN`.
struct Batch {
    folder: Folder,
    size: usize,
}

impl Batch {
    fn new(file: &str, pairs: &[[impl ToString; 2]]) -> Self {
        let folder = Folder::new();
        for (number, [old, new]) in pairs.iter().enumerate() {
            folder.write(&format!("old/p{number}/{file}"), old.to_string());
            folder.write(&format!("new/p{number}/{file}"), new.to_string());
            folder.write(&format!("same/p{number}/{file}"), new.to_string() + "\n");
        }
        Self { folder, size: pairs.len() }
    }

    fn judge(&self, sides: &str, semantics: &str) -> Vec<Verdict> {
        let report = self.folder.run(&format!("diff --no-index {sides} --semantics {semantics} --format json")).json();
        assert_eq!(report["checked"], self.size);
        let mut verdicts = vec![Verdict::default(); self.size];
        for event in items(&report["events"]) {
            let number: usize = text(&event["file"]).split('/').nth(1).unwrap()[1..].parse().unwrap();
            verdicts[number].0.extend(items(&event["changes"]).cloned());
        }
        verdicts
    }

    /// A schema against itself has no change, and swapping the two swaps who breaks.
    fn assert_consistent(&self, asymmetric: &[&str]) {
        for semantics in ["contract", "wire"] {
            assert!(self.judge("new same", semantics).iter().all(|verdict| verdict.0.is_empty()));
        }
        let (forwards, backwards) = (self.judge("old new", "wire"), self.judge("new old", "wire"));
        for (number, (there, back)) in forwards.iter().zip(&backwards).enumerate() {
            let exempt = asymmetric.iter().any(|kind| there.has(kind) || back.has(kind));
            let mirrored = there.breaks("consumers") == back.breaks("replay")
                && there.breaks("replay") == back.breaks("consumers");
            assert!(exempt || mirrored, "pair {number}: {there:?}\n{back:?}");
        }
    }
}
