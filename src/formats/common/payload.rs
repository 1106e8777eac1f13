//! A payload that a document gives as the path of a schema file, in any encoding.

use std::sync::Arc;

use super::{Glance, Reading};
use crate::model::{Located, Location, Problem, SourceFile};
use crate::resolve::{Resolved, Scoped};
use crate::schema::TypeRef;
use crate::schema::json::has_keywords;
use crate::schema::protobuf::TypeId;
use crate::source::{NotFound, folder_of};
use crate::syntax::document::Doc;
use crate::syntax::file_type;
use crate::syntax::protobuf::{Declaration, File, TypeName};
use crate::words::{fold, same_word};

impl<'a> Reading<'a> {
    /// The path is taken from the document's folder, else from the root. `event` picks a protobuf message.
    pub fn payload_file(&mut self, doc: Doc<'a>, event: &str) -> Result<TypeRef, Problem> {
        let text = doc.located_text()?.value;
        let nowhere = |why: &str| doc.at().problem(format!("the schema `{text}` was not found: {why}"));
        let (path, fragment) = text.split_once('#').unwrap_or((&text, ""));
        let path = path.strip_prefix("file://").filter(|relative| !relative.starts_with('/')).unwrap_or(path);
        if path.is_empty() || path.contains("://") {
            return Ok(TypeRef::Json(match self.resolver.resolve(Scoped::new(doc), doc)? {
                Resolved::Node(target) => self.types.json.schema(target),
                Resolved::External(url) => self.types.json.external(url, doc),
            }));
        }
        let file = match self.near_or_from_root(doc.file, path) {
            Ok(file) => file,
            Err(NotFound::Outside) => return Ok(TypeRef::Json(self.types.json.external(text, doc))),
            Err(reason) => return Err(nowhere(&reason.to_string())),
        };
        self.payload_in(file, fragment, event, &doc.at().with(text.as_str()))
    }

    /// The payload in a file that is found already. `fragment` may be empty, and `written` is how the document names it.
    pub fn payload_in(
        &mut self,
        file: &Arc<SourceFile>,
        fragment: &str,
        event: &str,
        written: &Located<&str>,
    ) -> Result<TypeRef, Problem> {
        let at = &written.at;
        if file_type::is_protobuf(&file.path) {
            return self.protobuf_payload(file, fragment, event, at);
        }
        let root = self.resolver.library.first_document(file)?;
        if file_type::is_avro_idl(&file.path)
            && let Some(types) = root.get("types")
        {
            let named = if fragment.is_empty() { root.text_of("schema").unwrap_or_default() } else { fragment };
            return self.idl_payload(types, named, event, at);
        }
        if Glance::new(file).is_avro() {
            return self.types.avro.schema(root).map(TypeRef::Avro);
        }
        let nowhere = |why: &str| at.problem(format!("the schema `{}` was not found: {why}", written.value));
        let is_pointer = fragment.is_empty() || fragment.starts_with('/');
        match Scoped::new(root).follow(fragment) {
            Some(target) if is_pointer && has_keywords(target.doc) => Ok(TypeRef::Json(self.types.json.schema(target))),
            Some(_) if is_pointer => Err(nowhere("that file holds no schema")),
            _ => Err(nowhere(&format!("the file has no `{fragment}`"))),
        }
    }

    /// The record of an IDL file that is named, the only one, or the one called like the event.
    fn idl_payload(&mut self, types: Doc<'a>, named: &str, event: &str, at: &Location) -> Result<TypeRef, Problem> {
        let all = self.types.avro.schema(types)?;
        let declared = types.items().zip(self.types.avro.types.branches(all));
        let records: Vec<_> = declared.filter(|(doc, _)| doc.get("fields").is_some()).collect();
        let last_part = |name: &str| fold(name.rsplit(['.', '/']).next().unwrap_or(name));
        let is_meant = |doc: Doc<'_>| {
            let name = last_part(doc.text_of("name").unwrap_or_default());
            if named.is_empty() { records.len() == 1 || fold(event).ends_with(&name) } else { last_part(named) == name }
        };
        let meant = records.iter().filter(|(doc, _)| is_meant(*doc));
        let longest = meant.max_by_key(|(doc, _)| doc.text_of("name").map(str::len));
        let unclear = || at.problem("it is not clear which Avro record is meant; name it, as in `file.avdl#Record`");
        longest.map(|(_, id)| TypeRef::Avro(*id)).ok_or_else(unclear)
    }

    fn near_or_from_root(&self, user: &SourceFile, path: &str) -> Result<&'a Arc<SourceFile>, NotFound> {
        self.resolver.file(user, folder_of(&user.path), path).or_else(|near| {
            match self.resolver.file(user, "", path.trim_start_matches('/')) {
                Ok(file) => Ok(file),
                Err(submodule @ NotFound::InSubmodule(_)) if near == NotFound::Missing => Err(submodule),
                Err(_) => Err(near),
            }
        })
    }

    /// The message of a protobuf file that a document means. `named` may be empty.
    pub fn protobuf_payload(
        &mut self,
        source: &Arc<SourceFile>,
        named: &str,
        event: &str,
        at: &Location,
    ) -> Result<TypeRef, Problem> {
        let file = self.types.protobuf.file(source)?;
        let index = meant_message(&self.types.protobuf.pool.files[file], named.trim_start_matches('/'), event);
        let index = index.ok_or_else(|| {
            at.problem("it is not clear which protobuf message is meant; name it, as in `file.proto#Message`")
        })?;
        Ok(TypeRef::Protobuf(TypeId { file, index }))
    }
}

/// The one that is named, the one that is marked, the only one that no other uses, or the one called like the event.
fn meant_message(file: &File, named: &str, event: &str) -> Option<usize> {
    let messages = || file.messages.iter().map(|message| &message.declaration);
    if !named.is_empty() {
        return messages().position(|message| message.full_name == named || same_word(message.name(), named));
    }
    let only = |fits: &dyn Fn(&Declaration) -> bool| {
        let mut fitting = messages().enumerate().filter(|(_, message)| fits(message));
        fitting.next().filter(|_| fitting.next().is_none()).map(|(index, _)| index)
    };
    only(&|message| file.source.text[message.comment.range()].contains("@RootNode"))
        .or_else(|| only(&|message| message.parent.is_none() && !is_used(file, message.name())))
        .or_else(|| only(&|message| fold(event).ends_with(&fold(message.name()))))
}

fn is_used(file: &File, name: &str) -> bool {
    let others = file.messages.iter().filter(|message| message.declaration.name() != name);
    let mut fields = others.flat_map(|message| &message.fields);
    fields.any(|field| matches!(&field.type_name, TypeName::Named(used) if used.rsplit('.').next() == Some(name)))
}
