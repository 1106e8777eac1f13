//! Takes a plan's files, proves that no line which the author added is lost, and gives an order to write them in.
//!
//! A line stays in its file, unless it is in a part that a repair carries into a new version. Then the file that takes
//! it is written first, so that at every moment the line is somewhere on disk.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Obstacles, Written};
use crate::formats::common::repair::Finished;
use crate::model::{Location, SourceFile};
use crate::source::Files;
use crate::words::{regex, shorten};

/// The lines and words of some texts.
#[derive(Default)]
struct Content {
    lines: FxHashSet<String>,
    words: FxHashSet<String>,
}

/// A line that head has and base lacks.
struct Added<'f> {
    number: usize,
    text: &'f str,
    freedom: Freedom,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Freedom {
    Untouched,
    /// A repair edits the line, so only its words are sure to stay.
    Edited,
    Carried,
}

/// Without versions, which repairs change, and without what stands between list items.
fn essence(line: &str) -> String {
    regex!(r"[._-]?[vV]?[0-9]+(?:[.-][0-9]+)*").replace_all(line, "").trim().trim_end_matches(',').to_owned()
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

impl Content {
    fn add(&mut self, text: &str) {
        for line in text.lines().map(essence) {
            self.words.extend(words(&line).map(str::to_owned));
            self.lines.insert(line);
        }
    }

    fn has(&self, added: &Added<'_>) -> bool {
        let line = essence(added.text);
        self.lines.contains(&line)
            || added.freedom > Freedom::Untouched && words(&line).all(|word| self.words.contains(word))
    }
}

fn added_lines<'f>(file: &'f SourceFile, base: &Files, places: &[(&Location, Freedom)]) -> Vec<Added<'f>> {
    let known: FxHashSet<&str> = base.get(&file.path).iter().flat_map(|old| old.text.lines()).map(str::trim).collect();
    let mut freedoms = vec![Freedom::Untouched; file.line_starts().len() + 1];
    for (place, freedom) in places {
        let last = place.span.end().saturating_sub(1).max(place.span.start());
        for line in &mut freedoms[file.line_of(place.span.start())..=file.line_of(last)] {
            *line = (*line).max(*freedom);
        }
    }
    let lines =
        (1..).zip(file.text.lines()).filter(|(_, text)| !text.trim().is_empty() && !known.contains(text.trim()));
    lines.map(|(number, text)| Added { number, text, freedom: freedoms[number] }).collect()
}

pub fn in_safe_order(finished: Finished, base: &Files, head: &Files) -> Result<Vec<Written>, Obstacles> {
    let mut places = FxHashMap::<&str, Vec<(&Location, Freedom)>>::default();
    for (all, freedom) in [(&finished.edited, Freedom::Edited), (&finished.carried, Freedom::Carried)] {
        let at_head =
            all.iter().filter(|place| head.get(&place.file.path).is_some_and(|file| file.same_text(&place.file)));
        at_head.for_each(|place| places.entry(&place.file.path).or_default().push((place, freedom)));
    }
    let mut waiting = Vec::new();
    for file in finished.files {
        let own_places = places.get(file.path.as_str()).map_or(&[][..], Vec::as_slice);
        let mut leaving = head.get(&file.path).map(|now| added_lines(now, base, own_places)).unwrap_or_default();
        let mut own = Content::default();
        own.add(&file.text);
        leaving.retain(|line| !own.has(line));
        if let Some(line) = leaving.iter().find(|line| line.freedom < Freedom::Carried) {
            return Err(vec![lost(&file, line)]);
        }
        waiting.push((file, leaving));
    }
    // New files come first, so that no reference is ever written before its target.
    waiting.sort_by_key(|(file, _)| head.get(&file.path).is_some());
    let (mut ordered, mut on_disk) = (Vec::new(), Content::default());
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
            let missing = |(file, leaving): &(Written, Vec<Added<'_>>)| {
                leaving.iter().find(|line| !on_disk.has(line)).map(|line| lost(file, line))
            };
            return Err(held_back.iter().filter_map(missing).collect());
        }
        waiting = held_back;
    }
    Ok(ordered)
}

fn lost(file: &Written, line: &Added<'_>) -> String {
    format!("the result would lose your line {}:{}: {}", file.path, line.number, shorten(line.text.trim(), 80))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    fn files(texts: &[(&str, &str)]) -> Files {
        let mut files = Files::default();
        texts
            .iter()
            .for_each(|(path, text)| files.insert(Arc::new(SourceFile::decode(path, "".into(), text.as_bytes()))));
        files
    }

    /// The order in which `result` is written, where the author added a line to `a` and the repair carries `carried`.
    fn order(result: &[(&str, &str)], carried: std::ops::Range<usize>) -> Result<Vec<String>, Obstacles> {
        let (base, head) = (files(&[("a", "old\n"), ("b", "")]), files(&[("a", "old\nmy edit\n"), ("b", "")]));
        let source = head.get("a").unwrap();
        let written = |(path, text): &(&str, &str)| Written {
            path: path.to_string(),
            text: text.to_string(),
            saved: source.saved,
        };
        let finished = Finished {
            files: result.iter().map(written).collect(),
            carried: vec![source.at(carried)],
            edited: Vec::new(),
        };
        in_safe_order(finished, &base, &head).map(|files| files.into_iter().map(|file| file.path).collect())
    }

    #[test]
    fn the_file_that_takes_a_line_is_written_before_the_one_that_gives_it_up() {
        assert_eq!(order(&[("a", "old\n"), ("b", "my edit\n"), ("c", "")], 0..12).unwrap(), ["c", "b", "a"]);
    }

    #[test]
    fn a_line_that_goes_nowhere_or_leaves_without_being_carried_is_refused() {
        let refusal = Err(vec!["the result would lose your line a:2: my edit".to_owned()]);
        assert_eq!(order(&[("a", "old\n"), ("c", "old\n")], 0..12), refusal);
        assert_eq!(order(&[("a", "old\n"), ("c", "my edit\n")], 0..3), refusal);
    }
}
