//! In a large repository, a change that touches no file that could matter is passed without reading the rest.

use super::Settings;
use crate::error::Result;
use crate::read::{Reader, Recogniser, Vocabulary};
use crate::source::{Interest, Tree, load};

/// A smaller repository is read whole, which also counts its events.
pub const LARGE: usize = 5_000;
/// How many likely files are read to show that the repository has contracts at all.
const PROBES: [usize; 2] = [8, 256];

pub fn touches_nothing(base: &Tree, head: &Tree, settings: &Settings, vocabularies: &[&Vocabulary]) -> Result<bool> {
    let recogniser = Recogniser { vocabularies };
    let mut changed = base.changed_paths(head);
    // A reference may lead to any of these, or no longer lead there.
    let redirects = |path: &&str| {
        base.redirects(path) || head.redirects(path) || Recogniser::may_be_referenced(path) && !head.has(path)
    };
    if changed.iter().any(redirects) {
        return Ok(false);
    }
    changed.retain(|path| recogniser.in_path(path));
    let sides = load([&base.only(changed.iter().copied()), &head.only(changed.iter().copied())], &recogniser)?;
    if sides.iter().flat_map(|files| files.iter()).any(|file| recogniser.in_file(file)) {
        return Ok(false);
    }
    let selection = settings.head.selection();
    let mut likely: Vec<_> = head.paths().filter_map(|path| Some((Recogniser::likelihood(path)?, path))).collect();
    likely.sort_by_key(|(likelihood, _)| std::cmp::Reverse(*likelihood));
    for size in PROBES {
        let paths = likely.iter().map(|(_, path)| *path).filter(|path| selection.holds_events(path)).take(size);
        let [files] = load([&head.only(paths)], &recogniser)?;
        let mut reader = Reader::default();
        reader.prepare([&files]);
        if !reader.inventory(&files, &selection, vocabularies[0]).contracts.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}
