//! Avro schemas as events, in JSON, in IDL or in a wrapper.

mod idl;

use std::sync::Arc;

use super::Format;
use super::common::wrapper::{Language, Wrapped};
use super::common::{Glance, Reading, metadata, split_path};
use super::repair::{Attempt, Draft, Task};
use crate::contract::{Contract, FormatInfo, Layout, Naming};
use crate::model::{Problem, SourceFile, Version};
use crate::schema::TypeRef;
use crate::schema::avro::{Primitive, TypeId, Types};
use crate::syntax::document::Doc;
use crate::syntax::file_type;

static FORMAT: FormatInfo = FormatInfo {
    layout: Layout::FilePerVersion,
    id: "avro",
    state: "add `\"{key}\"` to the record",
    set_name: None,
    set_version: "publish the schema as version {version}",
    add_major: "add a second schema file for {version}",
    set_sunset: "add `\"deprecated\": true` and `\"sunset\": \"{date}\"` to the record",
    dual_publish: Some("add `\"dual_publish\": [{json}]` to the new record"),
};

pub struct Avro;

impl Format for Avro {
    fn info(&self) -> &'static FormatInfo {
        &FORMAT
    }

    fn looks_at(&self, path: &str) -> bool {
        file_type::is_data(path) || file_type::is_avro_idl(path)
    }

    fn recognises(&self, glance: &Glance<'_>) -> bool {
        file_type::is_avro_idl(&glance.file.path)
            || glance.is_avro()
            || glance.wrapped_language() == Some(Language::Avro)
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        for wrapped in reading.claim_wrapped(files, Language::Avro) {
            let found = wrapped_contracts(&wrapped, reading);
            propose_all(wrapped.wrapper.file, found, reading);
        }
        let mut idl = idl::IdlReader::default();
        for file in files {
            let is_idl = file_type::is_avro_idl(&file.path);
            let is_schema = is_idl || Glance::new(file).is_avro();
            for root in reading.claim(&[file], |_| is_schema) {
                let found =
                    if is_idl { idl.contracts(root, reading) } else { listed_contracts(root, reading, &FORMAT) };
                propose_all(file, found, reading);
            }
        }
    }

    fn repair(&self, task: &Task<'_>, draft: &mut Draft) -> Attempt {
        let repair = task.repair;
        if !file_type::is_avro_idl(repair.old.path()) && !file_type::is_avro_idl(repair.new.path()) {
            return task.schema_file(draft, &["sunset", "x-sunset"]);
        }
        if repair.keep_old {
            return Err("a new major in Avro IDL needs a record of its own".to_owned());
        }
        task.renumber(draft)
    }
}

fn propose_all(file: &Arc<SourceFile>, found: Result<Vec<Contract>, Problem>, reading: &mut Reading<'_>) {
    match found {
        Ok(found) => found.into_iter().for_each(|contract| reading.propose(file, Ok(contract))),
        Err(problem) => reading.report(file, problem),
    }
}

fn wrapped_contracts<'a>(wrapped: &Wrapped<'a>, reading: &mut Reading<'a>) -> Result<Vec<Contract>, Problem> {
    let root = reading.resolver.library.first_document(&wrapped.schema)?;
    let mut contracts = listed_contracts(root, reading, &FORMAT)?;
    // A union may define some of its types and name the others, which only the union as a whole accounts for.
    let names_a_type = root.items().filter_map(Doc::text).any(|name| Primitive::named(name).is_none());
    if names_a_type && contracts.iter().any(|contract| contract.identity.naming == Naming::TypeName) {
        let union = reading.types.avro.schema(root)?;
        contracts.push(contract(&reading.types.avro.types, root, union, &FORMAT)?);
    }
    Ok(contracts.into_iter().map(|contract| wrapped.finish(contract)).collect())
}

/// A file that is a list of named types holds each of them.
fn listed_contracts<'a>(
    root: Doc<'a>,
    reading: &mut Reading<'a>,
    format: &'static FormatInfo,
) -> Result<Vec<Contract>, Problem> {
    let id = reading.types.avro.schema(root)?;
    // It is compiled all the same, since other files may use its named types.
    if !reading.holds_events(root.file) {
        return Ok(Vec::new());
    }
    let types = &reading.types.avro.types;
    let listed: Vec<_> = root.items().zip(types.branches(id)).filter(|(doc, _)| doc.get("name").is_some()).collect();
    let schemas = if listed.is_empty() { vec![(root, id)] } else { listed };
    schemas.into_iter().map(|(doc, id)| contract(types, doc, id, format)).collect()
}

fn contract(types: &Types, doc: Doc<'_>, id: TypeId, format: &'static FormatInfo) -> Result<Contract, Problem> {
    let (path_name, path_version) = split_path(&doc.file.path);
    let mut contract = match (&types[id].name, doc.get("name")) {
        (Some(name), Some(written)) => {
            let is_full = written.text() == Some(&name.full);
            let place = if is_full { written } else { doc.get("namespace").unwrap_or(written) };
            let mut contract = Contract::new(&name.full, place.at(), doc.at(), format);
            if let (stem, Some(suffix)) = Version::split_suffix(&contract.name.clone()) {
                stem.clone_into(&mut contract.name);
                contract.versioning.marks.clear();
                contract.declare_version(written.at().with(suffix));
            }
            Contract { at: written.at(), ..contract }.named_by(Naming::TypeName).anchored_at(&name.full)
        }
        _ => Contract::new(&path_name, doc.at(), doc.at(), format).named_by(Naming::Path),
    };
    if let Some(version) = doc.find(&["version", "x-version"]) {
        contract.declare_version(metadata::version_in(version)?);
    }
    contract.version_from_path(path_version);
    if let Some(topic) = doc.find(&["topic", "x-topic"]) {
        contract.add_topic(topic.located_text()?);
    }
    metadata::read_common(&mut contract, &[doc])?;
    contract.schemas.payload = Some(TypeRef::Avro(id));
    Ok(contract)
}
