//! Proves that no text which the author added is lost, and finds an order to write the files in.
//!
//! A line stays in its file, unless it is in a part that a repair carries into a new version. Then the file that takes
//! it is written first, so that at every moment the line is somewhere on disk. It stays letter for letter, but where a
//! repair respells a name or a version in it.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::work::Obstacles;
use crate::formats::repair::{Edit, FinishedDraft, WrittenFile};
use crate::model::SourceFile;
use crate::source::Files;
use crate::words::{regex, shorten};

/// The lines and words of some texts.
#[derive(Default)]
struct TextIndex {
    lines: FxHashSet<String>,
    words: FxHashSet<String>,
}

/// What the repairs do to one of head's files.
#[derive(Default)]
struct FileRepairs {
    carried: Vec<Range<usize>>,
    rewrites: Vec<Edit>,
}

/// What the repairs do to one line.
#[derive(Clone, Default)]
struct LineTreatment<'t> {
    is_carried: bool,
    /// A carried part starts or ends inside it.
    is_split: bool,
    rewrites: Vec<&'t Edit>,
}

/// A line that head has and base lacks.
struct AddedLine<'f> {
    number: usize,
    text: &'f str,
    may_move: bool,
    /// If the line cannot stay whole, the words of it that no rewrite touches.
    remains: Option<Vec<&'f str>>,
}

/// Without its indentation, and without what stands between list items.
fn bare(line: &str) -> &str {
    line.trim().trim_end_matches(',')
}

fn words(text: &str) -> impl Iterator<Item = regex::Match<'_>> {
    regex!(r"\w+(?:[.-]\w+)*").find_iter(text)
}

impl TextIndex {
    fn add(&mut self, text: &str) {
        self.lines.extend(text.lines().map(|line| bare(line).to_owned()));
        self.words.extend(words(text).map(|word| word.as_str().to_owned()));
    }

    fn has(&self, added: &AddedLine<'_>) -> bool {
        match &added.remains {
            Some(words) => words.iter().all(|word| self.words.contains(*word)),
            None => self.lines.contains(bare(added.text)),
        }
    }
}

impl FileRepairs {
    fn by_line(&self, file: &SourceFile) -> Vec<LineTreatment<'_>> {
        let mut lines = vec![LineTreatment::default(); file.line_starts().len() + 1];
        let numbers = |range: &Range<usize>| {
            file.line_of(range.start)..=file.line_of(range.end.saturating_sub(1).max(range.start))
        };
        for part in &self.carried {
            lines[numbers(part)].iter_mut().for_each(|line| line.is_carried = true);
            for edge in [part.start, part.end] {
                let line = file.line_around(edge);
                let sides = [line.start..edge, edge..line.end.max(edge)];
                lines[file.line_of(edge)].is_split |= sides.into_iter().all(|side| !bare(&file.text[side]).is_empty());
            }
        }
        for rewrite in &self.rewrites {
            lines[numbers(&rewrite.0)].iter_mut().for_each(|line| line.rewrites.push(rewrite));
        }
        lines
    }
}

/// Whether the replacement is the same name or reference with another version: `MoneyV2` for `Money`, `2.0` for `1.1`.
fn respells(text: &str, replacement: &str) -> bool {
    let mut offered = replacement.chars();
    text.split_whitespace().count() == replacement.split_whitespace().count()
        && text.chars().filter(|c| c.is_alphabetic()).all(|letter| offered.any(|other| other == letter))
}

/// `inherited` are the words that base has in the line's place. `Err` if a rewrite drops any other.
fn added_line<'f>(
    file: &'f SourceFile,
    number: usize,
    treatment: &LineTreatment<'_>,
    inherited: impl Fn(&str) -> bool,
) -> Result<AddedLine<'f>, String> {
    let line = file.line_around(file.line_starts()[number - 1]);
    let mut added = AddedLine { number, text: &file.text[line.clone()], may_move: treatment.is_carried, remains: None };
    let mut remains = Vec::new();
    for word in words(added.text) {
        let (start, end) = (line.start + word.start(), line.start + word.end());
        let is_dropped = |(range, replacement): &Edit| {
            range.start < end
                && start < range.end
                && !respells(&file.text[range.clone()], replacement)
                && words(replacement).all(|other| other.as_str() != word.as_str())
        };
        if !inherited(word.as_str()) && treatment.rewrites.iter().copied().any(is_dropped) {
            return Err(lost(&file.path, &added));
        }
        if treatment.rewrites.iter().all(|(range, _)| range.end < start || end < range.start) {
            remains.push(word.as_str());
        }
    }
    if treatment.is_split || !treatment.rewrites.is_empty() {
        added.remains = Some(remains);
    }
    Ok(added)
}

fn added_lines<'f>(file: &'f SourceFile, before: &str, treatment: &FileRepairs) -> Result<Vec<AddedLine<'f>>, String> {
    let [old, new] = [before, &file.text].map(|text| Vec::from_iter(text.lines().map(bare)));
    let words_in = |lines: Range<usize>| old[lines].iter().flat_map(|line| words(line)).map(|word| word.as_str());
    let hunks = capture_diff_slices(Algorithm::Patience, &old, &new);
    let deleted = hunks.iter().filter(|hunk| hunk.tag() == DiffTag::Delete);
    let maybe_moved: FxHashSet<&str> = deleted.flat_map(|hunk| words_in(hunk.old_range())).collect();
    let (treatments, mut added) = (treatment.by_line(file), Vec::new());
    for hunk in hunks.iter().filter(|hunk| hunk.tag() != DiffTag::Equal) {
        let replaced: FxHashSet<&str> = words_in(hunk.old_range()).collect();
        let inherited = |word: &str| replaced.contains(word) || maybe_moved.contains(word);
        for index in hunk.new_range().filter(|index| !new[*index].is_empty()) {
            added.push(added_line(file, index + 1, &treatments[index + 1], inherited)?);
        }
    }
    Ok(added)
}

/// `former_paths` has base's path for each file that the author renamed.
pub fn in_safe_order(
    finished: FinishedDraft,
    base: &Files,
    head: &Files,
    former_paths: &FxHashMap<&str, &str>,
) -> Result<Vec<WrittenFile>, Obstacles> {
    let mut treatments = FxHashMap::<&str, FileRepairs>::default();
    let is_heads = |file: &Arc<SourceFile>| head.get(&file.path).is_some_and(|own| own.same_text(file));
    for place in finished.carried.iter().filter(|place| is_heads(&place.file)) {
        treatments.entry(&place.file.path).or_default().carried.push(place.span.range());
    }
    for (place, text) in finished.rewrites.iter().filter(|(place, _)| is_heads(&place.file)) {
        treatments.entry(&place.file.path).or_default().rewrites.push((place.span.range(), text.clone()));
    }
    let (mut waiting, mut on_disk) = (Vec::new(), TextIndex::default());
    for file in finished.files {
        let (path, mut leaving) = (file.path.as_str(), Vec::new());
        match head.get(path) {
            Some(now) if now.text == file.text => {
                on_disk.add(&file.text);
                continue;
            }
            Some(now) => {
                let before = base.get(path).or_else(|| base.get(former_paths.get(path)?)).map_or("", |old| &old.text);
                let treatment = treatments.remove(path).unwrap_or_default();
                leaving = added_lines(now, before, &treatment).map_err(|why| vec![why])?;
            }
            None => {}
        }
        let mut own = TextIndex::default();
        own.add(&file.text);
        leaving.retain(|line| !own.has(line));
        if let Some(line) = leaving.iter().find(|line| !line.may_move) {
            return Err(vec![lost(path, line)]);
        }
        waiting.push((file, leaving));
    }
    // New files come first, so that no reference is written before its target. Shared types go back last, so that an
    // event which a kill leaves without its sunset still fails.
    let goes_back = |file: &WrittenFile| base.get(&file.path).is_some_and(|old| old.text == file.text);
    waiting.sort_by_key(|(file, _)| (head.get(&file.path).is_some(), goes_back(file)));
    in_order(waiting, on_disk)
}

/// Each file follows those that take the lines which leave it.
fn in_order(
    mut waiting: Vec<(WrittenFile, Vec<AddedLine<'_>>)>,
    mut on_disk: TextIndex,
) -> Result<Vec<WrittenFile>, Obstacles> {
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let (done, mut held_back) = (ordered.len(), Vec::new());
        for (file, leaving) in waiting {
            if leaving.iter().all(|line| on_disk.has(line)) {
                on_disk.add(&file.text);
                ordered.push(file);
            } else {
                held_back.push((file, leaving));
            }
        }
        if ordered.len() == done {
            let missing = |(file, leaving): &(WrittenFile, Vec<AddedLine<'_>>)| {
                leaving.iter().find(|line| !on_disk.has(line)).map(|line| lost(&file.path, line))
            };
            return Err(held_back.iter().filter_map(missing).collect());
        }
        waiting = held_back;
    }
    Ok(ordered)
}

fn lost(path: &str, line: &AddedLine<'_>) -> String {
    format!("the result would lose your line {path}:{}: {}", line.number, shorten(line.text.trim(), 80))
}
