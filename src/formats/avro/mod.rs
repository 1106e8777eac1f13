//! Avro schemas as events, in JSON, in IDL or in a wrapper.

mod contracts;
mod idl;

use std::sync::Arc;

use super::Format;
use super::common::wrapper::{SchemaLanguage, Wrapped};
use super::common::{Glance, Reading};
use super::repair::{Attempt, Draft, Task};
use crate::contract::{Contract, Naming};
use crate::model::{Problem, SourceFile};
use crate::schema::avro::Primitive;
use crate::syntax::document::Doc;
use crate::syntax::file_type;
use contracts::{FORMAT, contract, listed_contracts};

pub struct Avro;

impl Format for Avro {
    fn id(&self) -> &'static str {
        FORMAT.id
    }

    fn looks_at(&self, path: &str) -> bool {
        file_type::is_data(path) || file_type::is_avro_idl(path)
    }

    fn recognises(&self, glance: &Glance<'_>) -> bool {
        file_type::is_avro_idl(&glance.file.path)
            || glance.is_avro()
            || glance.wrapped_language() == Some(SchemaLanguage::Avro)
    }

    fn read<'a>(&self, files: &[&'a Arc<SourceFile>], reading: &mut Reading<'a>) {
        for wrapped in reading.claim_wrapped(files, SchemaLanguage::Avro) {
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
        task.renumber_only(draft, "a new major in Avro IDL needs a record of its own")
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
