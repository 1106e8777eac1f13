//! Reserves the number of a protobuf field or enum value that was removed, whichever format names its file.

use super::{Attempt, Draft, Workspace, indentation};
use crate::model::Change;

/// Writes `reserved N;` at the end of the message or enum, and says so. `None` if the change frees no number.
pub fn reserve(change: &Change, workspace: &Workspace<'_>, draft: &mut Draft) -> Option<Attempt<String>> {
    let (statement, at) = (format!("reserved {};", change.unreserved()?), &change.at);
    let by_hand = || format!("write `{statement}` in {} yourself", at.text());
    let files = workspace.head.files;
    let source = files.get(at.file.link_target.as_ref().unwrap_or(&at.file.path));
    let source = source.filter(|source| source.text == at.file.text && source.flaw.is_none());
    let file = source.and_then(|source| workspace.head.library.protobuf(source).ok());
    let declaration = file.and_then(|file| file.declarations().find(|own| own.name_span == at.span));
    let Some((source, declaration)) = source.zip(declaration) else { return Some(Err(by_hand())) };
    let brace = declaration.span.end() - 1;
    let end = source.text[..brace].trim_end().len();
    let text = if source.line_of(end) == source.line_of(brace) {
        format!(" {statement}")
    } else {
        let (last, outer) = (indentation(source, end), indentation(source, brace));
        if last.len() > outer.len() { format!("\n{last}{statement}") } else { format!("\n{outer}  {statement}") }
    };
    draft.edit(source, (end..end, text));
    Some(Ok(format!("{}: it has `{statement}` now", declaration.full_name)))
}
