//! Protobuf: proto2, proto3, and editions 2023 and 2024.

mod annotations;
mod repair;

use std::sync::Arc;

use super::Format;
use super::common::repair::{Attempt, Draft, Task};
use super::common::{Glance, Reading};
use crate::contract::{Naming, Syntax};
use crate::model::SourceFile;
use crate::schema::protobuf::TypeId;
use crate::schema::{BrokenType, Payload};
use crate::syntax::file_type;
use annotations::SYNTAX;

pub struct Protobuf;

impl Format for Protobuf {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn looks_at(&self, path: &str) -> bool {
        file_type::is_protobuf(path)
    }

    fn recognises(&self, _: &Glance<'_>) -> bool {
        true
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        for file in files {
            // The compiler reports a file that cannot be parsed.
            if reading.holds_events(file)
                && let Ok(position) = reading.types.protobuf.file(file)
            {
                read_messages(reading, position);
            }
        }
    }

    fn repair(&self, task: &Task<'_>, draft: &mut Draft) -> Attempt {
        if task.repair.keep_old { repair::add_major(task, draft) } else { task.renumber(draft) }
    }
}

fn read_messages(reading: &mut Reading<'_>, position: usize) {
    let file = Arc::clone(&reading.types.protobuf.pool.files[position]);
    let package = annotations::Package::of(&file);
    let mut in_rpc = Vec::with_capacity(file.messages.len());
    for (index, message) in file.messages.iter().enumerate() {
        let (id, parent) = (TypeId { file: position, index }, message.declaration.parent);
        in_rpc.push(reading.types.protobuf.rpc_envelopes.contains(&id) || parent.is_some_and(|outer| in_rpc[outer]));
        let (contract, problem) = annotations::contract(&file, &package, id);
        if in_rpc[index] && contract.naming != Naming::Declared {
            continue;
        }
        if let Some(problem) = problem {
            reading.mark_broken(BrokenType { payload: Payload::Protobuf(id), problem });
        }
        // A message without fields may be a namespace for events; in any other, nested ones are helpers.
        if parent.is_some_and(|outer| !file.messages[outer].fields.is_empty()) && !contract.is_declared() {
            reading.keep_helper(contract);
        } else {
            reading.propose(&file.source, Ok(contract));
        }
    }
}
