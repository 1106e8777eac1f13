//! Protobuf: proto2, proto3, and editions 2023 and 2024.

mod annotations;

mod link;

use std::sync::Arc;

use super::{Reading, recognise};
use crate::model::{Location, Problem};
use crate::schema::Payload;
use crate::schema::protobuf::TypeId;
use crate::syntax::file_type;
use crate::syntax::protobuf::{File, TypeName};
use crate::words::same_word;

impl Reading<'_> {
    /// Every file is a possible import, also those that hold no events.
    pub(super) fn gather_protobuf(&mut self) {
        for file in self.files.iter().filter(|file| file_type::is_protobuf(&file.path)) {
            match self.reader.input(file).protobuf() {
                Ok(parsed) => self.inventory.types.proto.files.push(parsed),
                Err(problem) => self.report(file, problem),
            }
        }
    }

    pub(super) fn link_protobuf(&mut self) {
        let configs = self.files.iter().filter(|file| recognise::is_buf_config(&file.path));
        let roots = configs.flat_map(|file| self.reader.input(file).documents().unwrap_or_default());
        let roots: Vec<String> = roots.flat_map(link::buf_roots).collect();
        let linked = link::link(&mut self.inventory.types.proto, &roots, self.files);
        for problem in linked.problems {
            self.report(&Arc::clone(&problem.at.file), problem);
        }
        for (index, file) in self.inventory.types.proto.files.clone().iter().enumerate() {
            if !self.selection.holds_events(&file.source.path) || !file_type::is_protobuf(&file.source.path) {
                continue;
            }
            let package = annotations::Package::of(file);
            let mut in_rpc = Vec::with_capacity(file.messages.len());
            for (position, message) in file.messages.iter().enumerate() {
                let id = TypeId { file: index, index: position };
                in_rpc
                    .push(linked.rpc_envelopes.contains(&id) || message.declaration.parent.is_some_and(|p| in_rpc[p]));
                let (contract, problem) = annotations::contract(file, &package, id);
                if in_rpc[position] && contract.naming != crate::contract::Naming::Declared {
                    continue;
                }
                self.broken.extend(problem.map(|problem| (Payload::Protobuf(id), problem)));
                // A message without fields may be a namespace for events; in any other, nested ones are helpers.
                if message.declaration.parent.is_some_and(|outer| !file.messages[outer].fields.is_empty())
                    && !super::events::is_declared(&contract)
                {
                    self.inventory.latent.push(Arc::new(contract));
                } else {
                    self.standalone.push(contract);
                }
            }
        }
    }

    /// The message of `file` that a document means: the one it names, the one called like its event, or the only one
    /// that no other uses.
    pub(super) fn protobuf_payload(
        &mut self,
        file: Arc<File>,
        named: &str,
        event: &str,
        at: &Location,
    ) -> Result<Payload, Problem> {
        let named = named.trim_start_matches('/');
        let messages = || file.messages.iter().map(|message| &message.declaration).enumerate();
        let only = |found: Vec<usize>| if let [index] = found[..] { Some(index) } else { None };
        let used = |name: &str| {
            let others = file.messages.iter().filter(|message| message.declaration.name() != name);
            let mut fields = others.flat_map(|message| &message.fields);
            fields
                .any(|field| matches!(&field.type_name, TypeName::Named(used) if used.rsplit('.').next() == Some(name)))
        };
        let index = if named.is_empty() {
            let event = crate::words::fold(event);
            only(
                messages()
                    .filter(|(_, m)| file.source.text[m.comment.range()].contains("@RootNode"))
                    .map(|m| m.0)
                    .collect(),
            )
            .or_else(|| only(messages().filter(|(_, m)| m.parent.is_none() && !used(m.name())).map(|m| m.0).collect()))
            .or_else(|| {
                only(messages().filter(|(_, m)| event.ends_with(&crate::words::fold(m.name()))).map(|m| m.0).collect())
            })
        } else {
            messages().find(|(_, m)| m.full_name == named || same_word(m.name(), named)).map(|(index, _)| index)
        };
        let index = index.ok_or_else(|| {
            at.problem("it is not clear which protobuf message is meant; name it, as in `file.proto#Message`")
        })?;
        let files = &mut self.inventory.types.proto.files;
        let position = files.iter().position(|known| Arc::ptr_eq(known, &file)).unwrap_or_else(|| {
            files.push(Arc::clone(&file));
            files.len() - 1
        });
        Ok(Payload::Protobuf(TypeId { file: position, index }))
    }
}
