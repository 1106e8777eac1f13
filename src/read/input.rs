//! A file with its parsed form, made when it is first needed.

use std::sync::{Arc, OnceLock};

use super::recognise;
use crate::contract::Format;
use crate::model::{Flaw, Problem, SourceFile};
use crate::syntax::document::{self, Doc, Node};
use crate::syntax::protobuf;

pub struct Input {
    pub file: Arc<SourceFile>,
    format: OnceLock<Option<Format>>,
    documents: OnceLock<Result<Vec<Node>, Problem>>,
    protobuf: OnceLock<Result<Arc<protobuf::File>, Problem>>,
}

impl Input {
    pub fn new(file: Arc<SourceFile>) -> Self {
        Self { file, format: OnceLock::new(), documents: OnceLock::new(), protobuf: OnceLock::new() }
    }

    /// What the file looks like, without parsing it.
    pub fn format(&self) -> Option<Format> {
        *self.format.get_or_init(|| recognise::format_of(&self.file))
    }

    pub fn parse_if_contract(&self) {
        match self.format() {
            Some(Format::Protobuf) => drop(self.protobuf()),
            Some(Format::Markdown) | None => {}
            Some(_) => drop(self.documents()),
        }
    }

    /// Its YAML or JSON documents, or the front matter of a Markdown file. There is at least one.
    pub fn documents(&self) -> Result<Vec<Doc<'_>>, Problem> {
        let roots = self.documents.get_or_init(|| document::parse(&self.file)).as_ref().map_err(Problem::clone)?;
        Ok(roots.iter().map(|root| Doc::new(&self.file, root)).collect())
    }

    pub fn protobuf(&self) -> Result<Arc<protobuf::File>, Problem> {
        let parse = || match self.file.flaw {
            // protoc allows any bytes in comments.
            None | Some(Flaw::NotUnicode) => protobuf::parse(&self.file).map(Arc::new),
            Some(flaw) => Err(self.file.start().problem(flaw)),
        };
        self.protobuf.get_or_init(parse).clone()
    }
}
