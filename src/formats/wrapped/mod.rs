//! Schemas that a file holds as a string. Avro and JSON Schema read their own; this takes the rest.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Format;
use super::common::wrapper::{FORMAT, SchemaLanguage, Wrapped};
use super::common::{Glance, Reading, split_path};
use super::repair::{Attempt, Draft, Task};
use crate::contract::{Contract, Naming};
use crate::model::{Problem, SourceFile, reach};
use crate::schema::TypeRef;
use crate::schema::protobuf::{Pool, TypeId};

pub struct WrappedSchema;

impl Format for WrappedSchema {
    fn id(&self) -> &'static str {
        FORMAT.id
    }

    fn recognises(&self, glance: &Glance<'_>) -> bool {
        matches!(glance.wrapped_language(), Some(SchemaLanguage::Protobuf | SchemaLanguage::Unknown))
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        for wrapped in reading.claim_wrapped(files, SchemaLanguage::Protobuf) {
            if reading.holds_events(wrapped.wrapper.file)
                && let Err(problem) = read_messages(&wrapped, reading)
            {
                reading.report(wrapped.wrapper.file, problem);
            }
        }
        for wrapped in reading.claim_wrapped(files, SchemaLanguage::Unknown) {
            let why = "it holds a schema of a type that is not read";
            let help = "keep the schema in a `.proto`, `.avsc` or JSON Schema file";
            reading.leave_unchecked(wrapped.wrapper.file.whole(), why, help);
        }
    }

    fn repair(&self, _: &Task<'_>, _: &mut Draft) -> Attempt {
        Err("its schema is a string inside another file".to_owned())
    }
}

/// Each record on the topic says which of the schema's messages it is, so any of them may be an event.
fn read_messages(wrapped: &Wrapped<'_>, reading: &mut Reading<'_>) -> Result<(), Problem> {
    let file = reading.types.protobuf.file(&wrapped.schema)?;
    let pool = &reading.types.protobuf.pool;
    let at = wrapped.wrapper.get("schema").unwrap_or(wrapped.wrapper).key_at();
    let all = (0..pool.files[file].messages.len()).map(|index| TypeId { file, index });
    let messages: Vec<TypeId> = all.filter(|id| pool.message(*id).declaration.parent.is_none()).collect();
    if messages.is_empty() {
        return Err(at.problem("the protobuf schema has no message"));
    }
    let events = events_among(&messages, pool);
    for id in messages {
        let name = &reading.types.protobuf.pool.message(id).declaration.full_name;
        let mut contract = Contract::new(name, at.clone(), wrapped.wrapper.at(), &FORMAT);
        contract.identity.naming = Naming::TypeName;
        contract.identity.anchor = Some(format!("{}#{name}", wrapped.schema.path));
        contract.version_from_path(split_path(&wrapped.schema.path).1);
        contract.schemas.payload = Some(TypeRef::Protobuf(id));
        if events.contains(&id) {
            reading.describe(wrapped.wrapper.file, Ok(wrapped.finish(contract)));
        } else {
            reading.keep_helper(wrapped.finish(contract));
        }
    }
    Ok(())
}

/// The first message, which is the subject's own, and each that no other event holds.
fn events_among(messages: &[TypeId], pool: &Pool) -> FxHashSet<TypeId> {
    // Whatever holds a message comes later in this list, unless the two hold each other.
    let starts = unreached(messages.iter().copied(), pool);
    unreached(messages.first().into_iter().chain(starts.iter().rev()).copied(), pool).into_iter().collect()
}

/// The messages that no earlier one holds, however deeply.
fn unreached(messages: impl Iterator<Item = TypeId>, pool: &Pool) -> Vec<TypeId> {
    let mut reached = FxHashSet::default();
    messages.filter(|start| !reach(&mut reached, [*start], |id| pool.held_by(id)).is_empty()).collect()
}
