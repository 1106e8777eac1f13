//! Copies and removes nodes of YAML or JSON in the style of their file.

use std::ops::Range;

use super::{Attempt, Draft, Edit, Workspace, apply, indentation, keys, lines_of};
use crate::model::Location;
use crate::syntax::document::Doc;

/// The text of a list's item or a map's member, and what stands between it and a sibling.
pub struct Slot {
    pub range: Range<usize>,
    pub separator: String,
}

impl Slot {
    pub fn of<'a>(doc: Doc<'a>, workspace: &Workspace<'a>) -> Self {
        let (extent, text) = (doc.extent(), &doc.file.text);
        if workspace.parent(doc).is_some_and(keys::is_flow) {
            let lead = &text[lines_of(&extent).start..extent.span.start()];
            let separator = if lead.trim().is_empty() { format!(",\n{lead}") } else { ", ".to_owned() };
            return Self { range: extent.span.range(), separator };
        }
        let range = block_of(&extent);
        let is_spaced = text[..range.start].ends_with("\n\n") || text[range.end..].starts_with("\n\n");
        Self { range, separator: if is_spaced { "\n\n" } else { "\n" }.to_owned() }
    }
}

/// Puts base's text of a node back in the place of head's, with these edits.
pub fn restore<'a>(
    old: Doc<'a>,
    edits: Vec<Edit>,
    new: Doc<'a>,
    workspace: &Workspace<'a>,
    draft: &mut Draft,
) -> Attempt {
    let text = apply(old.file, Slot::of(old, workspace).range, edits)?;
    let range = Slot::of(new, workspace).range;
    draft.carry(new.file.at(range.clone()));
    draft.edit(new.file, (range, text));
    Ok(())
}

/// Adds a copy of head's node behind it, with these edits.
pub fn duplicate<'a>(doc: Doc<'a>, mut edits: Vec<Edit>, workspace: &Workspace<'a>, draft: &mut Draft) -> Attempt {
    let slot = Slot::of(doc, workspace);
    edits.extend(own_anchors(doc, &slot, workspace));
    let copy = draft.rewrite(&doc.file.at(slot.range.clone()), edits)?;
    draft.edit(doc.file, (slot.range.end..slot.range.end, slot.separator + &copy));
    Ok(())
}

/// The extent of each of a container's children, with a comment on its last line and without the line ends behind it.
pub fn extents(children: &[Doc<'_>]) -> Vec<Range<usize>> {
    let range = |at: Location| {
        let (end, line_end) = (at.span.start() + at.text().trim_end().len(), lines_of(&at).end);
        let has_comment = at.file.text.get(end..line_end).is_some_and(|rest| rest.trim_start().starts_with('#'));
        at.span.start()..if has_comment { line_end } else { end }
    };
    children.iter().map(|child| range(child.extent())).collect()
}

/// The edit that gives a member another key, or a list's item another `name`.
pub fn renamed(doc: Doc<'_>, from: &str, to: &str) -> Edit {
    let at = if doc.key().is_some() { doc.key_at() } else { doc.get("name").unwrap_or(doc).at() };
    (at.span.range(), at.text().replacen(from, to, 1))
}

/// Many YAML parsers refuse an anchor that is defined twice, so the copy's get other names. An alias into another
/// event that gets a new major follows the edit into that event's copy.
fn own_anchors(doc: Doc<'_>, slot: &Slot, workspace: &Workspace<'_>) -> Vec<Edit> {
    let text = &doc.file.text;
    let quoted = scalars_within(doc, slot);
    let is_text = |offset: usize| {
        let next = quoted.partition_point(|scalar| scalar.end <= offset);
        quoted.get(next).is_some_and(|scalar| scalar.start <= offset)
    };
    let pattern = crate::words::regex!(r"(?m)#.*|(?:^|[\s\[,{])([&*])([\w-]+)");
    let marks: Vec<_> = (pattern.captures_iter(&text[slot.range.clone()]))
        .filter_map(|found| found.get(1).zip(found.get(2)))
        .filter(|(sign, _)| !is_text(slot.range.start + sign.start()))
        .collect();
    let is_own = |name: &str| marks.iter().any(|(sign, other)| sign.as_str() == "&" && other.as_str() == name);
    let moves = |name: &str| {
        let (before, anchor) = (&text[..slot.range.start], format!("&{name}"));
        let is_whole = |start: &usize| before[start + anchor.len()..].starts_with(char::is_whitespace);
        let start = before.rmatch_indices(&anchor).map(|(start, _)| start).find(is_whole);
        start.is_some_and(|start| workspace.moves_with_an_event(&doc.file.at(start..start + anchor.len())))
    };
    let ends = marks
        .iter()
        .filter(|(_, name)| is_own(name.as_str()) || moves(name.as_str()))
        .map(|(_, name)| slot.range.start + name.end());
    ends.map(|end| (end..end, "-next".to_owned())).collect()
}

/// The places of the words that the node holds, in order. An alias is none.
fn scalars_within(doc: Doc<'_>, slot: &Slot) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for inner in doc.descendants() {
        let at = inner.at();
        let is_alias = at.text().starts_with('*') && inner.text().is_some_and(|text| !text.starts_with('*'));
        if inner.text().is_some() && !is_alias && slot.range.contains(&at.span.start()) {
            found.push(at.span.range());
        }
    }
    found.sort_by_key(|range| range.start);
    found
}

/// The node's lines, with a dash that stands on a line of its own and the comments that are indented under it.
fn block_of(extent: &Location) -> Range<usize> {
    let lines = lines_of(extent);
    let above = extent.file.line_around(lines.start.saturating_sub(1));
    let start = if extent.file.text[above.clone()].trim() == "-" { above.start } else { lines.start };
    let deeper = format!("{} ", indentation(&extent.file, start));
    let below = extent.file.text[lines.end..].split('\n').skip(1);
    let remarks = below.take_while(|line| line.starts_with(&deeper) && line.trim_start().starts_with('#'));
    start..lines.end + remarks.map(|line| line.len() + 1).sum::<usize>()
}
