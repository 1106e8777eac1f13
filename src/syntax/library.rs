//! The parsed form of each file, made when it is first needed and shared by every side that has the file.

use std::sync::{Arc, OnceLock};

use super::document::{self, Doc, Node};
use super::markdown::{self, Block};
use super::{avro_idl, file_type, protobuf};
use crate::model::{Flaw, Problem, SourceFile};

#[derive(Default)]
pub struct Library {
    /// By the file's address, which stays its own since the entry keeps it alive.
    entries: elsa::sync::FrozenMap<usize, Box<CachedTree>>,
}

struct CachedTree {
    file: Arc<SourceFile>,
    documents: OnceLock<Result<Vec<Node>, Problem>>,
    protobuf: OnceLock<Result<Arc<protobuf::File>, Problem>>,
    blocks: OnceLock<Vec<Block>>,
}

impl Library {
    /// Its YAML or JSON documents, its Avro IDL, or the front matter of a Markdown file. There is at least one.
    pub fn documents(&self, file: &Arc<SourceFile>) -> Result<Vec<Doc<'_>>, Problem> {
        let entry = self.entry(file);
        let roots = entry.documents.get_or_init(|| parse_documents(file)).as_ref().map_err(Problem::clone)?;
        Ok(roots.iter().map(|root| Doc::new(&entry.file, root)).collect())
    }

    /// Those that somebody has asked for already.
    pub fn parsed_documents(&self, file: &Arc<SourceFile>) -> Vec<Doc<'_>> {
        if self.entry(file).documents.get().is_some() { self.documents(file).unwrap_or_default() } else { Vec::new() }
    }

    pub fn first_document(&self, file: &Arc<SourceFile>) -> Result<Doc<'_>, Problem> {
        Ok(self.documents(file)?[0])
    }

    pub fn protobuf(&self, file: &Arc<SourceFile>) -> Result<&Arc<protobuf::File>, Problem> {
        let parse = || match file.flaw {
            // protoc allows any bytes in comments.
            None | Some(Flaw::NotUnicode) => protobuf::parse(file).map(Arc::new),
            Some(flaw) => Err(file.start().problem(flaw)),
        };
        self.entry(file).protobuf.get_or_init(parse).as_ref().map_err(Problem::clone)
    }

    pub fn blocks(&self, file: &Arc<SourceFile>) -> &[Block] {
        self.entry(file).blocks.get_or_init(|| markdown::blocks(&file.text))
    }

    /// Why the file cannot be parsed in the language that its path suggests. Parsing ahead lets threads share the work.
    pub fn parse(&self, file: &Arc<SourceFile>) -> Option<Problem> {
        if file_type::is_protobuf(&file.path) {
            self.protobuf(file).err()
        } else if file_type::is_data(&file.path) || file_type::is_avro_idl(&file.path) {
            self.documents(file).err()
        } else {
            file.flaw.map(|flaw| file.start().problem(flaw))
        }
    }

    /// Frees the trees of all other files.
    pub fn retain(&mut self, is_needed: impl Fn(&Arc<SourceFile>) -> bool) {
        self.entries.as_mut().retain(|_, entry| is_needed(&entry.file));
    }

    fn entry(&self, file: &Arc<SourceFile>) -> &CachedTree {
        let address = Arc::as_ptr(file).addr();
        self.entries.get(&address).unwrap_or_else(|| {
            let (documents, protobuf, blocks) = Default::default();
            self.entries.insert(address, Box::new(CachedTree { file: Arc::clone(file), documents, protobuf, blocks }))
        })
    }
}

fn parse_documents(file: &Arc<SourceFile>) -> Result<Vec<Node>, Problem> {
    match file_type::extension(&file.path).as_deref() {
        Some("avdl") => Ok(vec![avro_idl::parse(file)?]),
        Some("avpr") => Ok(vec![avro_idl::parse_json_protocol(file)?]),
        _ => document::parse(file),
    }
}
