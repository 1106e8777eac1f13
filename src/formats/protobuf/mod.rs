//! Protobuf: proto2, proto3, and editions 2023 and 2024.

mod annotations;
mod purpose;
mod repair;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Format;
use super::common::{Glance, Reading};
use super::repair::{Attempt, Draft, Task};
use crate::contract::{Naming, NonEvent};
use crate::model::SourceFile;
use crate::schema::protobuf::{TypeId, UnreadableImport};
use crate::schema::{BrokenType, TypeRef};
use crate::syntax::file_type;
use crate::words::digest;
use annotations::FORMAT;

pub struct Protobuf;

impl Format for Protobuf {
    fn id(&self) -> &'static str {
        FORMAT.id
    }

    fn looks_at(&self, path: &str) -> bool {
        file_type::is_protobuf(path)
    }

    fn recognises(&self, _: &Glance<'_>) -> bool {
        true
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        for file in files {
            reading.note_general_schema(file);
            // The compiler reports a file that cannot be parsed.
            if reading.holds_events(file)
                && let Ok(position) = reading.types.protobuf.file(file)
            {
                read_messages(reading, position);
            }
        }
        report_unreadable_imports(reading);
    }

    fn repair(&self, task: &Task<'_>, draft: &mut Draft) -> Attempt {
        if task.repair.keep_old { repair::add_major(task, draft) } else { task.renumber(draft) }
    }
}

/// A file that holds no events is still a problem, once, if events take types from it.
fn report_unreadable_imports(reading: &mut Reading<'_>) {
    let mut reported = FxHashSet::default();
    for UnreadableImport { user, mut problem } in std::mem::take(&mut reading.types.protobuf.unreadable_imports) {
        let import = Arc::clone(&problem.at.file);
        if reading.holds_events(&user) && !reading.holds_events(&import) && reported.insert(import.path.clone()) {
            // None of it is compared, so the flaw is an old one only while the text stays the same.
            problem.message += &format!(" (in the imported text {:.8})", digest(&import.text));
            reading.report(&user, problem);
        }
    }
}

fn read_messages(reading: &mut Reading<'_>, position: usize) {
    let file = Arc::clone(&reading.types.protobuf.pool.files[position]);
    let is_well_known = matches!(file.package.as_str(), "google.protobuf" | "google.protobuf.compiler");
    if is_well_known && !reading.selection.asks_for(&file.source.path, "google/protobuf") {
        return;
    }
    let package = Arc::new(annotations::Package::of(&file));
    let purposes = purpose::Purposes::of(&file);
    let mut in_rpc = Vec::with_capacity(file.messages.len());
    for (index, message) in file.messages.iter().enumerate() {
        let (id, parent) = (TypeId { file: position, index }, message.declaration.parent);
        in_rpc.push(reading.types.protobuf.usage.envelopes.contains(&id) || parent.is_some_and(|outer| in_rpc[outer]));
        // A message without fields may be a namespace for events; in any other, nested ones are helpers.
        let is_nested = parent.is_some_and(|outer| !file.messages[outer].fields.is_empty());
        let is_inner = in_rpc[index] || is_nested;
        let serves_otherwise = !is_inner
            && purposes.is_no_event(&reading.types.protobuf.usage, id)
            && !reading.selection.declares(&file.source.path);
        let doubt = serves_otherwise.then(|| purposes.signs_in_comment(index)).flatten();
        let is_helper = is_inner || serves_otherwise && doubt.is_none();
        if is_helper && annotations::are_absent(&file, &message.declaration) {
            let (file, package) = (Arc::clone(&file), Arc::clone(&package));
            reading.keep_helper(NonEvent::deferred(move || annotations::contract(&file, &package, id).0));
            continue;
        }
        let (mut contract, problem) = annotations::contract(&file, &package, id);
        contract.signs.extend(purposes.sign_of_exchange(index).into_iter().chain(doubt.into_iter().flatten()));
        if in_rpc[index] && contract.identity.naming != Naming::Declared {
            reading.keep_helper(contract);
            continue;
        }
        if let Some(problem) = problem {
            reading.mark_broken(BrokenType { payload: TypeRef::Protobuf(id), problem });
        }
        if is_helper && !contract.is_declared() {
            reading.keep_helper(contract);
        } else {
            reading.propose(&file.source, Ok(contract));
        }
    }
}
