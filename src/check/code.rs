//! The source files that `[code]` names.

use crate::config::{Config, FILE_NAME};
use crate::error::{Error, Result};
use crate::model::Flaw;
use crate::source::{Everything, Tree, load};
use crate::traffic::Code;

pub fn read(tree: &Tree, config: &Config) -> Result<Code> {
    let Some(standard) = &config.code else { return Ok(Code::default()) };
    let [files] = load([&tree.only(tree.paths().filter(|path| standard.includes(path)))], &Everything)?;
    // Names are ASCII, so a file in another encoding can still be searched.
    let unread = files.iter().filter_map(|file| Some((file, file.flaw.filter(|flaw| *flaw != Flaw::NotUnicode)?)));
    if let Some((file, flaw)) = unread.min_by_key(|(file, _)| &file.path) {
        return Err(
            Error::new(file.start().problem(flaw)).help(format!("leave it out of `[code] include` in {FILE_NAME}"))
        );
    }
    let mut sorted: Vec<_> = files.iter().collect();
    sorted.sort_by_key(|file| &file.path);
    Ok(Code::read(sorted.into_iter(), config))
}

pub fn is_touched(base: &Tree, head: &Tree, config: &Config) -> bool {
    config.code.as_ref().is_some_and(|code| base.changed_paths(head).iter().any(|path| code.includes(path)))
}
