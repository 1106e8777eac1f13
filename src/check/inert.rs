//! A change that touches no file that could matter needs no look at the others, but for proof that there are contracts.

use std::sync::Arc;

use super::reader::{Skim, read};
use crate::config::Config;
use crate::error::Result;
use crate::model::SourceFile;
use crate::source::{Interest, Tree, load};
use crate::syntax::document::Doc;
use crate::syntax::{Library, file_type};
use crate::words::regex;

/// How many of the likeliest files are read, in turn, to find a contract.
const SAMPLES: [usize; 2] = [8, 128];

/// Whether the change is inert and a sample holds a contract. A sample that would be all there is spares nothing.
pub fn spares_the_skim(base: &Tree, head: &Tree, config: &Config, skim: &Skim) -> Result<bool> {
    let all_fit_in_a_sample = head.paths().filter(|path| skim.in_path(path)).nth(SAMPLES[1]).is_none();
    Ok(!all_fit_in_a_sample && is_inert(base, head, config, skim)? && has_contracts(head, config, skim)?)
}

fn is_inert(base: &Tree, head: &Tree, config: &Config, skim: &Skim) -> Result<bool> {
    let mut changed = base.changed_paths(head);
    let surely_matters = |path: &&str| {
        base.redirects(path)
            || head.redirects(path)
            || config.include.names(path)
            || file_type::is_protobuf(path)
            || path.ends_with(super::unchecked::BUF_LOCK)
    };
    if changed.iter().any(surely_matters) {
        return Ok(false);
    }
    changed.retain(|path| skim.in_path(path) || !is_program_or_media(path));
    let [old, new] = load([&base.only(changed.iter().copied()), &head.only(changed.iter().copied())], &Everything)?;
    let library = Library::default();
    Ok(changed.iter().all(|path| {
        let (old, new) = (old.get(path), new.get(path));
        let is_recognised = skim.in_path(path) && old.iter().chain(&new).any(|file| skim.in_file(file));
        !is_recognised && referable(old, &library) == referable(new, &library)
    }))
}

/// What a reference would find in the file. Any text is a YAML scalar, which counts only in a data file.
fn referable(file: Option<&Arc<SourceFile>>, library: &Library) -> Vec<crate::model::Value> {
    let roots = file.and_then(|file| library.documents(file).ok()).unwrap_or_default();
    let has_extension = |path: &str| file_type::extension(path).is_some();
    let counts = |root: &Doc<'_>| {
        let path = &root.file.path;
        root.is_map() || root.is_list() || root.boolean().is_some() || file_type::is_data(path) && has_extension(path)
    };
    roots.into_iter().filter(counts).map(Doc::value).collect()
}

/// Such a file holds no schema, and reading it could mean fetching it.
fn is_program_or_media(path: &str) -> bool {
    regex!(r"(?i-u)\.(go|rs|java|kt|scala|cs|[jt]sx?|py|rb|php|swift|[ch](pp)?|sh|sql|s?css|html|lock|sum|png|jpe?g|gif|svg|ico|pdf|zip|gz|jar|woff2?|mp[34])$")
        .is_match(path)
}

fn has_contracts(tree: &Tree, config: &Config, skim: &Skim) -> Result<bool> {
    let selection = config.reading().selection();
    let candidates = || tree.paths().filter(|path| skim.in_path(path) && selection.holds_events(path));
    let is_schema = |path: &&str| path.ends_with(".proto") || path.ends_with(".avsc");
    let is_suggestive =
        |path: &&str| regex!("(?i-u)event|schema|asyncapi|contract|catalog|topic|message").is_match(path);
    for size in SAMPLES {
        let likely =
            candidates().filter(is_schema).chain(candidates().filter(|path| !is_schema(path) && is_suggestive(path)));
        let [files] = load([&tree.only(likely.take(size))], skim)?;
        if !read(&files, &Library::default(), &config.reading(), &selection).contracts.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

pub struct Everything;

impl Interest for Everything {
    fn in_path(&self, _: &str) -> bool {
        true
    }

    fn in_file(&self, _: &SourceFile) -> bool {
        true
    }
}
