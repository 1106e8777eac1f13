//! A protobuf message gets a `V2` twin below it. Types that only it uses are copied into the twin.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::contract::{Contract, Status};
use crate::formats::common::repair::{Attempt, Draft, Edit, Task, apply, indentation, lines_of};
use crate::model::{Location, SourceFile, Version};
use crate::rules::Repair;
use crate::source::Files;
use crate::syntax::protobuf::{Declaration, Field, File, TypeName, parse};
use crate::words::regex;

fn parsed(source: &Arc<SourceFile>) -> Attempt<File> {
    parse(source).map_err(|problem| problem.to_string())
}

fn top_level(file: &File) -> impl Iterator<Item = &Declaration> {
    let messages = file.messages.iter().map(|message| &message.declaration);
    messages.chain(file.enums.iter().map(|own| &own.declaration)).filter(|declaration| declaration.parent.is_none())
}

/// With its comment.
fn extent(file: &File, declaration: &Declaration) -> Location {
    file.source.at(if declaration.comment.range().is_empty() {
        declaration.span
    } else {
        declaration.comment.to(declaration.span)
    })
}

/// The fields inside `user` whose type is `name`, or nested in it.
fn uses<'f>(file: &'f File, user: &Declaration, name: &str) -> impl Iterator<Item = &'f Field> {
    let fields = file
        .messages
        .iter()
        .filter(|message| user.span.contains(message.declaration.span))
        .flat_map(|message| &message.fields);
    fields.filter(move |field| outer_type(field) == Some(name))
}

fn outer_type(field: &Field) -> Option<&str> {
    match &field.type_name {
        TypeName::Named(name) => name.split('.').next(),
        TypeName::Scalar(_) => None,
    }
}

pub fn add_major(task: &Task<'_>, draft: &mut Draft) -> Attempt {
    let Repair { old, new, version, .. } = task.repair;
    let (before, after) = (parsed(&old.at.file)?, parsed(&new.at.file)?);
    if before.package != after.package {
        return restore_file(task, draft);
    }
    let message =
        top_level(&after).find(|message| message.name_span == new.at.span).ok_or("the message is nested in another")?;
    let mut edits = task.new_marks();
    if message.name() == old.at.text() {
        let name = format!("{}V{}", Version::split_suffix(message.name()).0, version.major());
        edits.retain(|(range, _)| *range != message.name_span.range());
        edits.push((message.name_span.range(), name.clone()));
        let own_uses = uses(&after, message, message.name()).map(|field| after.source.at(field.type_span));
        edits.extend(own_uses.map(|at| (at.span.range(), at.text().replacen(message.name(), &name, 1))));
    }
    let fields = after.messages.iter().flat_map(|message| &message.fields);
    let indent = fields
        .map(|field| indentation(&after.source, field.name_span.start()))
        .find(|indent| !indent.is_empty())
        .unwrap_or("  ");
    let mut nested = String::new();
    for declaration in private_types(task, &after, message)? {
        let edited = extent(&after, declaration);
        nested += &format!(
            "\n{}\n",
            edited
                .text()
                .lines()
                .map(|line| format!("{indent}{line}").trim_end().to_owned())
                .collect::<Vec<_>>()
                .join("\n")
        );
        let original = top_level(&before).find(|other| other.name() == declaration.name());
        original.into_iter().for_each(|original| {
            draft.edit(&new.at.file, (edited.span.range(), extent(&before, original).text().to_owned()))
        });
    }
    edits.push((message.span.end() - 1..message.span.end() - 1, nested));
    let twin = apply(&new.at.file, unit(new), edits)?;
    let restored = apply(&old.at.file, unit(old), vec![deprecation(task)])?;
    draft.edit(&new.at.file, (unit(new), format!("{restored}\n\n{twin}")));
    restore_dependencies(task, &before, &after, draft);
    Ok(())
}

/// Brings back the imports and the types that the author dropped, and that the old message may need.
fn restore_dependencies(task: &Task<'_>, before: &File, after: &File, draft: &mut Draft) {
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

    let kept: FxHashSet<&str> = top_level(after).map(Declaration::name).collect();
    if top_level(before).all(|own| kept.contains(own.name())) {
        return;
    }
    let mut needed: Vec<&Declaration> =
        top_level(before).filter(|own| own.name_span == task.repair.old.at.span).collect();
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
    let start = old.extent.span.start()
        + old.at.file.text[old.extent.span.start()..old.at.span.start()].rfind("message").unwrap_or(0);
    let marks = [
        (old.lifecycle.status < Status::Deprecated).then(|| "@deprecated".to_owned()),
        old.lifecycle.sunset.is_none().then(|| format!("@sunset {}", task.sunset)),
    ];
    let (text, indent) = (&old.at.file.text, indentation(&old.at.file, start));
    // protoc attaches only the last comment to a message, so a block comment takes the marks itself.
    match text[old.extent.span.start()..start]
        .trim_end()
        .strip_suffix("*/")
        .map(|inside| old.extent.span.start() + inside.trim_end().len())
    {
        Some(end) => (end..end, marks.into_iter().flatten().map(|mark| format!("\n{indent} * {mark}")).collect()),
        None => (start..start, marks.into_iter().flatten().map(|mark| format!("// {mark}\n{indent}")).collect()),
    }
}

/// The file's other types that hold a change, and those that lead to them. None may have another user.
fn private_types<'f>(task: &Task<'_>, file: &'f File, event: &Declaration) -> Attempt<Vec<&'f Declaration>> {
    let mut private: Vec<&Declaration> = Vec::new();
    let mut users = FxHashMap::<&str, Vec<&Declaration>>::default();
    let mut outermost = None;
    for message in &file.messages {
        let user = *outermost
            .insert(outermost.filter(|_| message.declaration.parent.is_some()).unwrap_or(&message.declaration));
        let used = message.fields.iter().filter_map(outer_type).filter(|name| *name != user.name());
        used.for_each(|name| users.entry(name).or_default().push(user));
    }
    let mut seen = FxHashSet::from_iter([event.span]);
    for change in
        task.changes.iter().filter(|change| !change.kind.is_patch() && !task.repair.new.extent.contains(&change.at))
    {
        let holder = top_level(file).find(|declaration| extent(file, declaration).contains(&change.at));
        let mut waiting = vec![holder.ok_or_else(|| task.refuse_shared(change))?];
        while let Some(part) = waiting.pop() {
            if !seen.insert(part.span) {
                continue;
            }
            // A type that nothing here uses is another event.
            let users = users.get(part.name()).ok_or_else(|| task.refuse_shared(change))?;
            private.push(part);
            waiting.extend(users);
        }
    }
    Ok(private)
}

/// The message with its comments, the one behind its closing brace too.
fn unit(contract: &Contract) -> std::ops::Range<usize> {
    let (extent, line_end) = (contract.extent.span, lines_of(&contract.extent).end);
    extent.start()..if contract.at.file.text[extent.end()..line_end].trim_start().starts_with("//") {
        line_end
    } else {
        extent.end()
    }
}
