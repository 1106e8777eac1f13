//! Finds the declarations of a protobuf file, and the fields that use them.

use crate::formats::repair::{Attempt, Task};
use crate::model::Location;
use crate::syntax::protobuf::{Declaration, Field, File, TypeName};

pub(super) fn top_level(file: &File) -> impl Iterator<Item = &Declaration> {
    file.declarations().filter(|declaration| declaration.parent.is_none())
}

/// With its comment.
pub(super) fn extent(file: &File, declaration: &Declaration) -> Location {
    let Declaration { comment, span, .. } = *declaration;
    file.source.at(if comment.range().is_empty() { span } else { comment.to(span) })
}

/// The positions of a declaration's own message and of those nested in it. Messages are in the text's order.
pub(super) fn messages_in(file: &File, outer: &Declaration) -> std::ops::Range<usize> {
    let before = |offset: usize| file.messages.partition_point(|message| message.declaration.span.start() < offset);
    before(outer.span.start())..before(outer.span.end())
}

pub(super) fn fields_in<'f>(file: &'f File, outer: &Declaration) -> impl Iterator<Item = &'f Field> + use<'f> {
    file.messages[messages_in(file, outer)].iter().flat_map(|message| &message.fields)
}

/// The fields inside `user` whose type is `name`, or nested in it.
pub(super) fn uses<'f>(file: &'f File, user: &Declaration, name: &str) -> impl Iterator<Item = &'f Field> {
    fields_in(file, user).filter(move |field| outer_type(field) == Some(name))
}

pub(super) fn outer_type(field: &Field) -> Option<&str> {
    match &field.type_name {
        TypeName::Named(name) => name.split('.').next(),
        TypeName::Scalar(_) => None,
    }
}

/// Two declarations of one name in a package do not compile, whichever files they are in.
pub(super) fn require_free(task: &Task<'_>, file: &File, name: &str) -> Attempt {
    let full_name = if file.package.is_empty() { name.to_owned() } else { format!("{}.{name}", file.package) };
    match task.workspace.protobuf_declaration(&full_name) {
        Some(path) => Err(format!("{path} already has {full_name}; rename one of the two yourself")),
        None => Ok(()),
    }
}
