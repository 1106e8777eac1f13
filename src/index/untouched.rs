//! A change that touches no file that could matter needs no look at the others, but for proof that there are contracts.

use std::sync::Arc;

use super::Effort;
use super::readers::{Formats, Skim};
use crate::config::{ReadOptions, Selection};
use crate::coverage::may_move_imports;
use crate::error::Result;
use crate::model::{SourceFile, Value};
use crate::source::{Everything, Interest, Tree, load};
use crate::syntax::document::Doc;
use crate::syntax::{Library, file_type};
use crate::words::regex;

/// How many of the likeliest files are read, in turn, to find a contract.
const SAMPLES: [usize; 2] = [8, 128];

/// False also where the samples would be all there is, since nothing is saved then.
pub fn touches_no_contract(
    [base, head]: [&Tree; 2],
    options: &ReadOptions,
    skim: &Skim,
    effort: Effort,
) -> Result<bool> {
    let pays = match effort {
        Effort::Exhaustive => false,
        Effort::Usual => head.paths().filter(|path| skim.in_path(path)).nth(SAMPLES[1]).is_some(),
        Effort::Least => true,
    };
    Ok(pays && is_inert(base, head, options, skim)? && has_contracts(head, options, skim)?)
}

fn is_inert(base: &Tree, head: &Tree, options: &ReadOptions, skim: &Skim) -> Result<bool> {
    let mut changed = base.changed_paths(head);
    if changed.iter().any(|path| surely_matters(path, [base, head], &options.selection)) {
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

/// Whatever the file holds.
pub(super) fn surely_matters(path: &str, [base, head]: [&Tree; 2], selection: &Selection) -> bool {
    base.redirects(path)
        || head.redirects(path)
        || selection.is_named(path)
        || file_type::is_protobuf(path)
        || may_move_imports(path)
        || is_beside_a_page(path, head)
}

/// A page of EventCatalog may name any file beside it as its schema, and a change to that is at least `unchecked-file`.
fn is_beside_a_page(path: &str, tree: &Tree) -> bool {
    let has_page = |folder: &str| ["md", "mdx"].iter().any(|ending| tree.has(&format!("{folder}/index.{ending}")));
    !file_type::is_markdown(path) && path.rsplit_once('/').is_some_and(|(folder, _)| has_page(folder))
}

/// What a reference would find in the file: values, and how many keys are repeated. Any text is a YAML scalar, which
/// counts only in a data file.
fn referable(file: Option<&Arc<SourceFile>>, library: &Library) -> Vec<(Value, usize)> {
    let roots = file.and_then(|file| library.documents(file).ok()).unwrap_or_default();
    let has_extension = |path: &str| file_type::extension(path).is_some();
    let counts = |root: &Doc<'_>| {
        let path = &root.file.path;
        root.is_map() || root.is_list() || root.boolean().is_some() || file_type::is_data(path) && has_extension(path)
    };
    roots.into_iter().filter(counts).map(|root| (root.value(), root.repeated_keys().len())).collect()
}

/// Such a file holds no schema, and reading it could mean fetching it.
fn is_program_or_media(path: &str) -> bool {
    file_type::is_source_code(path)
        || regex!(r"(?i-u)\.(h|hpp|sh|sql|s?css|html|lock|sum|png|jpe?g|gif|svg|ico|pdf|zip|gz|jar|woff2?|mp[34])$")
            .is_match(path)
}

fn has_contracts(tree: &Tree, options: &ReadOptions, skim: &Skim) -> Result<bool> {
    let selection = options.selection.clone();
    let candidates = || tree.paths().filter(|path| skim.in_path(path) && selection.holds_events(path));
    let is_schema = |path: &&str| path.ends_with(".proto") || path.ends_with(".avsc");
    let is_suggestive =
        |path: &&str| regex!("(?i-u)event|schema|asyncapi|contract|catalog|topic|message").is_match(path);
    for size in SAMPLES {
        let likely =
            candidates().filter(is_schema).chain(candidates().filter(|path| !is_schema(path) && is_suggestive(path)));
        let [files] = load([&tree.only(likely.take(size))], skim)?;
        if Formats::new(options.clone()).read_some(&files, &Library::default(), &selection, |_| true).has_events() {
            return Ok(true);
        }
    }
    Ok(false)
}
