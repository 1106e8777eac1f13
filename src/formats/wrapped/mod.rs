//! Schemas that a file holds as a string. Avro and JSON Schema read their own; this takes the rest.

use std::sync::Arc;

use super::Format;
use super::common::repair::{Attempt, Draft, Task};
use super::common::wrapper::{Language, SYNTAX, Wrapped};
use super::common::{Glance, Reading, split_path};
use crate::contract::{Contract, Naming, Syntax};
use crate::model::{Problem, SourceFile};
use crate::schema::Payload;
use crate::schema::protobuf::TypeId;
use crate::syntax::file_type;

pub struct WrappedSchema;

impl Format for WrappedSchema {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn looks_at(&self, path: &str) -> bool {
        file_type::is_data(path)
    }

    fn recognises(&self, glance: &Glance<'_>) -> bool {
        matches!(glance.wrapped_language(), Some(Language::Protobuf | Language::Unknown))
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        for wrapped in reading.claim_wrapped(files, Language::Protobuf) {
            if reading.holds_events(wrapped.wrapper.file) {
                let contract = protobuf_contract(&wrapped, reading);
                reading.describe(wrapped.wrapper.file, contract);
            }
        }
        for wrapped in reading.claim_wrapped(files, Language::Unknown) {
            reading.leave_unchecked(
                wrapped.wrapper.file.whole(),
                "it holds a schema of a type that is not read",
                "keep the schema in a `.proto`, `.avsc` or JSON Schema file",
            );
        }
    }

    fn repair(&self, _: &Task<'_>, _: &mut Draft) -> Attempt {
        Err("its schema is a string inside another file".to_owned())
    }
}

/// A registry takes the first message of a schema for the subject's.
fn protobuf_contract(wrapped: &Wrapped<'_>, reading: &mut Reading<'_>) -> Result<Contract, Problem> {
    let file = reading.types.protobuf.file(&wrapped.schema)?;
    let messages = &reading.types.protobuf.pool.files[file].messages;
    let at = wrapped.wrapper.get("schema").unwrap_or(wrapped.wrapper).key_at();
    let first = messages.iter().position(|message| message.declaration.parent.is_none());
    let index = first.ok_or_else(|| at.problem("the protobuf schema has no message"))?;
    let name = &messages[index].declaration.full_name;
    let mut contract = Contract::new(name, at, wrapped.wrapper.at(), &SYNTAX);
    contract.naming = Naming::TypeName;
    contract.version_from_path(split_path(&wrapped.schema.path).1);
    contract.payload = Some(Payload::Protobuf(TypeId { file, index }));
    Ok(wrapped.finish(contract))
}
