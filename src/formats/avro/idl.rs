//! The named types of an Avro IDL file as events. Its imports are compiled first.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::contracts::{contract, listed_contracts};
use crate::contract::{Contract, FormatInfo};
use crate::formats::common::Reading;
use crate::model::{Problem, SourceFile};
use crate::source::folder_of;
use crate::syntax::document::Doc;

static FORMAT: FormatInfo = FormatInfo {
    state: "add `@{key}(...)` before the record",
    set_version: "write `@version(\"{version}\")` before the record",
    add_major: "add a second record for {version}, with that in its name or namespace",
    set_sunset: "add `@deprecated(true) @sunset(\"{date}\")` before the record",
    dual_publish: Some("add `@dual_publish([{json}])` before the new record"),
    ..super::contracts::FORMAT
};

/// Remembers which files' imports were followed, since imports may form a circle.
#[derive(Default)]
pub struct IdlReader<'a> {
    followed: FxHashSet<&'a str>,
}

impl<'a> IdlReader<'a> {
    pub fn contracts(&mut self, root: Doc<'a>, reading: &mut Reading<'a>) -> Result<Vec<Contract>, Problem> {
        self.compile_imports(root, reading);
        let mut contracts = match root.get("types") {
            Some(types) if types.items().len() > 0 => listed_contracts(types, reading, &FORMAT)?,
            _ => Vec::new(),
        };
        // `schema Name;` only points at one of the named types.
        let unnamed = root.get("schema").filter(|schema| schema.text().is_none());
        if let (Some(schema), true) = (unnamed, reading.holds_events(root.file)) {
            let id = reading.types.avro.schema(schema)?;
            contracts.push(contract(&reading.types.avro.types, schema, id, &FORMAT)?);
        }
        Ok(contracts)
    }

    /// An import that is not found may be on the class path. The types that it would define then stay unresolved.
    fn compile_imports(&mut self, root: Doc<'a>, reading: &mut Reading<'a>) {
        let mut waiting = vec![root];
        while let Some(user) = waiting.pop() {
            if !self.followed.insert(&user.file.path) {
                continue;
            }
            for path in user.items_of("imports").filter_map(Doc::text) {
                let Ok(file) = reading.resolver.file(user.file, folder_of(&user.file.path), path) else { continue };
                match compile(file, reading) {
                    Ok(imported) => waiting.push(imported),
                    Err(problem) => reading.report(file, problem),
                }
            }
        }
    }
}

fn compile<'a>(file: &Arc<SourceFile>, reading: &mut Reading<'a>) -> Result<Doc<'a>, Problem> {
    let root = reading.resolver.library.first_document(file)?;
    let is_protocol = root.is_map() && root.get("type").is_none();
    if let Some(types) = if is_protocol { root.get("types") } else { Some(root) } {
        reading.types.avro.schema(types)?;
    }
    Ok(root)
}
