//! The event names that the files of `[code]` spell or register. It searches the text, so any language will do.

use std::sync::Arc;

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::config::{Config, FILE_NAME};
use crate::error::{Error, Result};
use crate::model::{Flaw, Located, SourceFile};
use crate::source::{Everything, Files, Tree, load};
use crate::words::regex;

#[derive(Default)]
pub struct NamesInCode {
    /// The string literals that fit a template of `[naming]`.
    pub literals: Vec<Located<String>>,
    /// `None` unless the configuration says what a registration looks like.
    pub registered: Option<FxHashSet<String>>,
}

impl NamesInCode {
    /// `code` is what `load_code` gave for this tree. Only what `[code]` includes beyond that is loaded.
    pub fn read(tree: &Tree, code: &Files, config: &Config) -> Result<Self> {
        let Some(standard) = &config.code else { return Ok(Self::default()) };
        let mut files: Vec<_> = code.iter().filter(|file| standard.includes(&file.path)).collect();
        let known: FxHashSet<&str> = files.iter().map(|file| file.path.as_str()).collect();
        let missing = tree.paths().filter(|path| standard.includes(path) && !known.contains(path));
        let [others] = load([&tree.only(missing)], &Everything)?;
        files.extend(others.iter());
        files.sort_by_key(|file| &file.path);
        // Names are ASCII, so a file in another encoding can still be searched.
        let problem = |file: &&Arc<SourceFile>| {
            file.flaw.filter(|flaw| *flaw != Flaw::NotUnicode).map(|flaw| file.start().problem(flaw))
        };
        match files.iter().find_map(problem) {
            Some(problem) => Err(Error::new(problem).help(format!("leave it out of `[code] include` in {FILE_NAME}"))),
            None => Ok(Self::search(&files, config)),
        }
    }

    fn search(files: &[&Arc<SourceFile>], config: &Config) -> Self {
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
