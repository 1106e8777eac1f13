//! A protobuf message gets a `V2` twin below it, with the edit, and goes back to what base had.

mod declarations;
mod shared;

use rustc_hash::FxHashSet;

use crate::contract::{Contract, Repair, Status};
use crate::formats::repair::{Attempt, Draft, Edit, Task, apply, indentation, lines_of};
use crate::model::{Location, Version};
use crate::schema::TypeRef;
use crate::source::Files;
use crate::syntax::protobuf::{Declaration, File};
use crate::words::regex;
use declarations::{extent, fields_in, outer_type, require_free, top_level, uses};

pub fn add_major(task: &Task<'_>, draft: &mut Draft) -> Attempt {
    let Repair { old, new, version, .. } = task.repair;
    let Some(TypeRef::Protobuf(id)) = new.schemas.payload else { return Err("it has no message".to_owned()) };
    let pool = &task.workspace.types.proto;
    let (after, message) = (&*pool.files[id.file], &pool.message(id).declaration);
    let before = task.workspace.base.library.protobuf(&old.at.file).map_err(|problem| problem.to_string())?;
    if before.package != after.package {
        return restore_file(task, draft);
    }
    if message.parent.is_some() {
        return Err("the message is nested in another".to_owned());
    }
    let mut edits = task.new_marks();
    if message.name() == old.at.text() {
        let name = format!("{}V{}", Version::split_suffix(message.name()).0, version.major());
        require_free(task, after, &name)?;
        edits.retain(|(range, _)| *range != message.name_span.range());
        edits.push((message.name_span.range(), name.clone()));
        let own_uses = uses(after, message, message.name()).map(|field| after.source.at(field.type_span));
        edits.extend(own_uses.map(|at| (at.span.range(), at.text().replacen(message.name(), &name, 1))));
    }
    edits.extend(reset_consumers(task, after.source.at(message.comment)));
    edits.extend(shared::copy_types(task, id, draft)?);
    let twin = draft.rewrite(&new.at.file.at(unit(new)), edits)?;
    let restored = apply(&old.at.file, unit(old), vec![deprecation(task)])?;
    draft.carry(new.at.file.at(unit(new)));
    draft.edit(&new.at.file, (unit(new), format!("{restored}\n\n{twin}")));
    restore_imports(task, before, after, draft);
    restore_types(task, before, after, draft);
    Ok(())
}

fn reset_consumers(task: &Task<'_>, comment: Location) -> Vec<Edit> {
    let lists = regex!(r"(?im)@consumers?:?[ \t]+((?:[^\n@*]|\*[^/\n]|[^\s@]@|@[\w-]+/)*[^\s*@])")
        .captures_iter(comment.text());
    let edit = |list: regex::Match<'_>| {
        let start = comment.span.start() + list.start();
        (start..start + list.len(), task.added_consumers(list.as_str()).unwrap_or_else(|| "none".to_owned()))
    };
    lists.filter_map(|found| found.get(1)).map(edit).collect()
}

/// Brings back the imports that the author dropped, which the old messages may need.
fn restore_imports(task: &Task<'_>, before: &File, after: &File, draft: &mut Draft) {
    let has = |files: &Files, import: &str| files.iter().any(|file| file.path.ends_with(import));
    let dropped = before.imports.iter().filter(|old| after.imports.iter().all(|new| new.path != old.path));
    let header = regex!(r"(?m)^\s*(syntax|edition|package)\b.*").find_iter(&after.source.text).last();
    for import in dropped.filter(|old| has(task.head, &old.path) || !has(task.base, &old.path)) {
        let line = &before.source.text[import.span.range()];
        let (at, text) = match after.imports.last() {
            Some(last) => (after.source.line_around(last.span.end()).end, format!("\n{line}")),
            None => header.map_or((0, format!("{line}\n")), |header| (header.end(), format!("\n\n{line}"))),
        };
        draft.edit(&after.source, (at..at, text));
    }
}

/// Brings back the types that the author dropped and the old message uses.
fn restore_types(task: &Task<'_>, before: &File, after: &File, draft: &mut Draft) {
    let old = task.repair.old.at.span;
    let position = before.messages.partition_point(|message| message.declaration.name_span < old);
    let Some(message) = before.messages.get(position).map(|message| &message.declaration) else { return };
    if fields_in(before, message).all(|field| outer_type(field).is_none()) {
        return;
    }
    let kept: FxHashSet<&str> = top_level(after).map(Declaration::name).collect();
    let mut needed = vec![message];
    let mut rest: Vec<&Declaration> = top_level(before).collect();
    let end = after.source.text.len();
    while let Some(user) = needed.pop() {
        for used in
            rest.extract_if(.., |other| other.span != user.span && uses(before, user, other.name()).next().is_some())
        {
            needed.push(used);
            if !kept.contains(used.name()) {
                draft.edit(&after.source, (end..end, format!("\n{}\n", extent(before, used).text())));
            }
        }
    }
}

/// The author moved the file into a new package, so the old file comes back beside it.
fn restore_file(task: &Task<'_>, draft: &mut Draft) -> Attempt {
    let old = &task.repair.old;
    if task.head.get(old.path()).is_some() {
        return Err(format!("{} now holds another package; move that to a file of its own", old.path()));
    }
    draft.edit(&old.at.file, deprecation(task));
    Ok(())
}

/// Comment lines right above the old message.
fn deprecation(task: &Task<'_>) -> Edit {
    let old = &task.repair.old;
    let (text, top) = (&old.at.file.text, old.extent.span.start());
    let start = top + text[top..old.at.span.start()].rfind("message").unwrap_or(0);
    let marks = [
        (old.lifecycle.status < Status::Deprecated).then(|| "@deprecated".to_owned()),
        old.lifecycle.sunset.is_none().then(|| format!("@sunset {}", task.sunset)),
    ];
    let indent = indentation(&old.at.file, start);
    // protoc attaches only the last comment to a message, so a block comment takes the marks itself.
    match text[top..start].trim_end().strip_suffix("*/").map(|inside| top + inside.trim_end().len()) {
        Some(end) => (end..end, marks.into_iter().flatten().map(|mark| format!("\n{indent} * {mark}")).collect()),
        None => (start..start, marks.into_iter().flatten().map(|mark| format!("// {mark}\n{indent}")).collect()),
    }
}

/// The message with its comments, the one behind its closing brace too.
fn unit(contract: &Contract) -> std::ops::Range<usize> {
    let (extent, line_end) = (contract.extent.span, lines_of(&contract.extent).end);
    let has_comment = contract.at.file.text[extent.end()..line_end].trim_start().starts_with("//");
    extent.start()..if has_comment { line_end } else { extent.end() }
}
