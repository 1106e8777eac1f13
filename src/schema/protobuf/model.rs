//! The protobuf types of one side, linked.

use crate::model::Location;
use crate::syntax::protobuf::{Enum, Field, File, Message, Scalar};
use std::sync::Arc;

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
}

/// Every protobuf file of one side.
#[derive(Debug, Default)]
pub struct Pool {
    pub files: Vec<Arc<File>>,
    /// By file, message and field.
    pub targets: Vec<Vec<Vec<Target>>>,
    /// Fields that other declarations add to a message: the file, the index in its extensions, and the type.
    pub extensions: rustc_hash::FxHashMap<TypeId, Vec<(TypeId, Target)>>,
}

/// A field with what linking found out about it.
#[derive(Clone, Copy)]
pub struct LinkedField<'a> {
    pub field: &'a Field,
    pub target: &'a Target,
    pub file: &'a File,
}

impl LinkedField<'_> {
    pub fn at(&self) -> Location {
        self.file.source.at(self.field.name_span)
    }

    pub fn type_at(&self) -> Location {
        self.file.source.at(self.field.type_span)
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
            LinkedField { field: &file.extensions[extension.index].field, target, file }
        });
        own.map(move |(field, target)| LinkedField { field, target, file }).chain(added)
    }
}
