//! Finds the event names that source code spells or registers. It searches the text, so any language will do.

use std::sync::Arc;

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::config::Config;
use crate::contract::Contract;
use crate::model::{Located, SourceFile};
use crate::schema::{TypeGraph, TypeRef};
use crate::words::regex;

#[derive(Default)]
pub struct Code {
    /// The string literals that fit a template of `[naming]`.
    pub literals: Vec<Located<String>>,
    /// `None` unless the configuration says what a registration looks like.
    pub registered: Option<FxHashSet<String>>,
}

impl Code {
    pub fn read<'f>(files: impl Iterator<Item = &'f Arc<SourceFile>>, config: &Config) -> Self {
        let templates: Vec<Regex> =
            config.naming.events.iter().chain(&config.naming.commands).filter_map(|text| shape(text)).collect();
        let registration = config.code.as_ref().and_then(|code| code.registered.as_ref());
        let mut code = Self { literals: Vec::new(), registered: registration.map(|_| FxHashSet::default()) };
        for file in files {
            // An apostrophe may open no literal at all, so it never hides a double quote.
            let literals = regex!(r#""(?:[^"\\\n]|\\.)*"|'(?:[^'"\\\n]|\\.)*'|`[^`"\n]*`"#).find_iter(&file.text);
            for literal in literals {
                let inside = literal.start() + 1..literal.end() - 1;
                let text = &file.text[inside.clone()];
                if templates.iter().any(|shape| shape.is_match(text)) && !is_commented_out(file, inside.start) {
                    code.literals.push(file.at(inside).with(text.to_owned()));
                }
            }
            for found in registration.iter().flat_map(|pattern| pattern.captures_iter(&file.text)) {
                let names = found.iter().skip(1).flatten().filter(|name| !is_commented_out(file, name.start()));
                code.registered.get_or_insert_default().extend(names.map(|name| name.as_str().to_owned()));
            }
        }
        code
    }
}

fn shape(template: &str) -> Option<Regex> {
    let piece = |(index, piece): (usize, &str)| match (index % 2, piece) {
        (0, _) => regex::escape(piece),
        (_, "version") => "v[0-9]+((alpha|beta)[0-9]*)?".to_owned(),
        _ => "[0-9A-Za-z_-]+".to_owned(),
    };
    Regex::new(&format!("^{}$", template.split(['{', '}']).enumerate().map(piece).collect::<String>())).ok()
}

fn is_commented_out(file: &SourceFile, offset: usize) -> bool {
    regex!(r"^\s*(//|[#*]\s|--\s|/\*[^/]*$)").is_match(&file.text[file.line_around(offset)])
}

/// Whether the contract's message or record is among the names, with or without its package.
pub fn has_type_name(names: &FxHashSet<String>, contract: &Contract, types: &TypeGraph) -> bool {
    let full = match contract.schemas.payload {
        Some(TypeRef::Protobuf(id)) => types.proto.message(id).declaration.full_name.as_str(),
        Some(TypeRef::Avro(id)) => types.avro[types.avro.defined(id)].branch_name(),
        _ => return false,
    };
    let endings = full.match_indices('.').map(|(dot, _)| &full[dot + 1..]);
    // Go spells a nested message `Outer_Inner`.
    endings.chain([full]).any(|name| names.contains(name) || names.contains(&name.replace('.', "_")))
}
