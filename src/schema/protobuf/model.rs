//! The protobuf types of one side, linked.

use std::sync::Arc;

use super::validation::PREDEFINED;
use crate::model::{Location, Retirement};
use crate::schema::Marks;
use crate::source::shared_prefix;
use crate::syntax::protobuf::{Enum, Field, File, Message, Scalar, setting};

/// A message or an enum: its file in the pool, and its index there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId {
    pub file: usize,
    pub index: usize,
}

/// What a field's type name leads to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    Scalar(Scalar),
    Message(TypeId),
    Enum(TypeId),
    /// `google.protobuf.*`, by its last name.
    WellKnown(String),
    /// From an import that is not in the repository.
    Unresolved(String),
    /// Neither the file nor its imports define it, which is a flaw.
    Undefined(String),
}

impl Target {
    pub fn message(&self) -> Option<TypeId> {
        if let Self::Message(id) = self { Some(*id) } else { None }
    }
}

/// Every protobuf file of one side.
#[derive(Debug, Default)]
pub struct Pool {
    pub files: Vec<Arc<File>>,
    /// By file, message and field.
    pub targets: Vec<Vec<Vec<Target>>>,
    /// Fields that other declarations add to a message: the file, the index in its extensions, and the type.
    pub extensions: rustc_hash::FxHashMap<TypeId, Vec<(TypeId, Target)>>,
    /// The extensions that define rules for protovalidate, by their last name.
    pub predefined: rustc_hash::FxHashMap<String, Vec<TypeId>>,
}

/// A field with what linking found out about it.
#[derive(Clone, Copy)]
pub struct LinkedField<'a> {
    pub field: &'a Field,
    pub target: &'a Target,
    pub file: &'a File,
    /// The package or message in which an extension is declared.
    pub extension_scope: Option<&'a str>,
}

impl LinkedField<'_> {
    pub fn at(&self) -> Location {
        self.file.source.at(self.field.name_span)
    }

    pub fn type_at(&self) -> Location {
        self.file.source.at(self.field.type_span)
    }

    /// Its key in protobuf's JSON.
    pub fn json_name(&self) -> String {
        let name = &self.field.name;
        if let Some(scope) = self.extension_scope {
            return format!("[{}]", format!("{scope}.{name}").trim_start_matches('.'));
        }
        if let Some(stated) = setting(&self.field.options, "json_name") {
            return stated.to_owned();
        }
        let before = std::iter::once(' ').chain(name.chars());
        let letters = before.zip(name.chars()).filter(|(_, letter)| *letter != '_');
        letters.map(|(before, letter)| if before == '_' { letter.to_ascii_uppercase() } else { letter }).collect()
    }

    pub fn retirement(&self) -> Option<Retirement> {
        let mut marks = Marks::default();
        if setting(&self.field.options, "deprecated") == Some("true") {
            marks.deprecate();
        }
        for comment in self.field.comments.into_iter().filter(|comment| !comment.range().is_empty()) {
            let at = self.file.source.at(comment);
            marks.read_tags(at.text(), &at);
        }
        marks.finish()
    }
}

impl Pool {
    pub fn message(&self, id: TypeId) -> &Message {
        &self.files[id.file].messages[id.index]
    }

    pub fn enumeration(&self, id: TypeId) -> &Enum {
        &self.files[id.file].enums[id.index]
    }

    pub fn fields(&self, id: TypeId) -> impl Iterator<Item = LinkedField<'_>> {
        let file = &*self.files[id.file];
        let own = self.message(id).fields.iter().zip(&self.targets[id.file][id.index]);
        let added = self.extensions.get(&id).into_iter().flatten().map(|(extension, target)| {
            let file = &*self.files[extension.file];
            let extension = &file.extensions[extension.index];
            LinkedField { field: &extension.field, target, file, extension_scope: Some(&extension.scope) }
        });
        own.map(move |(field, target)| LinkedField { field, target, file, extension_scope: None }).chain(added)
    }

    /// The messages that are the types of its fields.
    pub fn held_by(&self, id: TypeId) -> impl Iterator<Item = TypeId> {
        self.fields(id).filter_map(|linked| linked.target.message())
    }

    /// The CEL expressions of the predefined rule that `user` means by a name. None if the repository lacks it.
    pub fn predefined_rule(&self, written: &str, user: &File) -> Vec<&str> {
        let (qualifier, name) = written.rsplit_once('.').unwrap_or(("", written));
        let namesakes = self.predefined.get(name).into_iter().flatten();
        let candidates = namesakes.map(|id| (&self.files[id.file], &self.files[id.file].extensions[id.index]));
        let nearest =
            candidates.filter(|(_, extension)| extension.scope.ends_with(qualifier)).max_by_key(|(file, extension)| {
                let is_in_scope = extension.scope == qualifier || user.package.starts_with(&extension.scope);
                (is_in_scope, shared_prefix(&file.source.path, &user.source.path))
            });
        let options = nearest.into_iter().flat_map(|(_, extension)| &extension.field.options);
        let expressions =
            options.filter(|option| option.name.starts_with(PREDEFINED) && option.name.ends_with("expression"));
        expressions.map(|option| option.value.as_str()).collect()
    }
}
