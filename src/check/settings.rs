//! Takes two trees, and gives the configuration that applies to each.

use std::sync::Arc;

use crate::config::{Config, FILE_NAME, Waiver};
use crate::error::{Error, Result};
use crate::model::SourceFile;
use crate::rules::{self, ConfigEdit, Edit};
use crate::source::{Tree, read_one};
use crate::words::did_you_mean;

/// A configuration from outside the two sides, which then supplies everything.
#[derive(Clone)]
pub struct Supplied {
    /// `None` if the ref has no file, so that the defaults apply.
    pub file: Option<Arc<SourceFile>>,
    /// Where base has its own version of the file, whose waivers are merged. `None` if the sides are two single
    /// files: a configuration that lies beside one of them is no part of the change.
    pub path_at_base: Option<String>,
    /// That version at the tip of the base branch, which may have moved on since the change left it.
    pub at_tip: Option<Arc<SourceFile>>,
}

#[derive(Default)]
pub struct Settings {
    /// Judges the change, and finds head's events.
    pub head: Config,
    /// Finds base's events.
    pub base: Config,
    /// What would have judged the change, if the change brings another policy.
    pub replaced: Option<Config>,
    pub merged_waivers: Vec<toml::Spanned<Waiver>>,
    pub file: Option<Arc<SourceFile>>,
    pub edit: Option<ConfigEdit>,
}

fn parse(file: Option<&Arc<SourceFile>>) -> Result<Option<Config>> {
    file.map(|file| Config::parse(file, &rules::ids())).transpose().map_err(Error::new)
}

fn edit_between(old: Option<&Arc<SourceFile>>, new: Option<&Arc<SourceFile>>) -> Option<ConfigEdit> {
    let (edit, file) = match (old, new) {
        (Some(old), Some(new)) if !old.same_text(new) => (Edit::Altered, new),
        (None, Some(new)) => (Edit::Added, new),
        (Some(old), None) => (Edit::Deleted, old),
        _ => return None,
    };
    Some(ConfigEdit { edit, file: Arc::clone(file) })
}

impl Settings {
    pub fn new(base: &Tree, head: &Tree, supplied: Option<&Supplied>) -> Result<Self> {
        let [old_file, new_file] = match supplied {
            Some(Supplied { path_at_base: None, .. }) => [None, None],
            _ => read_one([base, head], FILE_NAME)?,
        };
        let edit = edit_between(old_file.as_ref(), new_file.as_ref());
        let settings = match supplied {
            Some(supplied) => Self::supplied(base, supplied)?,
            None => Self::of_sides(old_file, new_file)?,
        };
        settings.check_include(head)?;
        Ok(Self { edit, ..settings })
    }

    fn supplied(base: &Tree, Supplied { file, path_at_base, at_tip }: &Supplied) -> Result<Self> {
        let config = parse(file.as_ref())?.unwrap_or_default();
        let [known] = path_at_base.as_ref().map_or(Ok([None]), |path| read_one([base], path))?;
        let merged_waivers = known.iter().chain(at_tip).flat_map(|file| Config::waivers_in(file)).collect();
        Ok(Self { base: config.clone(), head: config, replaced: None, merged_waivers, file: file.clone(), edit: None })
    }

    /// A side with no valid file uses the other's.
    fn of_sides(old_file: Option<Arc<SourceFile>>, new_file: Option<Arc<SourceFile>>) -> Result<Self> {
        let old = parse(old_file.as_ref()).ok().flatten();
        let head = parse(new_file.as_ref())?.or_else(|| old.clone()).unwrap_or_default();
        let before = old.clone().unwrap_or_default();
        Ok(Self {
            replaced: if before.same_policy(&head) { None } else { Some(before) },
            base: old.unwrap_or_else(|| head.clone()),
            head,
            merged_waivers: old_file.as_deref().map(Config::waivers_in).unwrap_or_default(),
            file: new_file,
            edit: None,
        })
    }

    /// A misspelt `include` would switch the check off.
    fn check_include(&self, head: &Tree) -> Result<()> {
        let mut lists = self.head.code.iter().map(|code| &code.include).chain([&self.head.include]);
        let unmatched = lists.find_map(|include| include.unmatched(head.paths()));
        let (Some(file), Some(pattern)) = (&self.file, unmatched) else {
            return Ok(());
        };
        let folder = pattern.split(['*', '?', '[', '{']).next().unwrap_or(pattern).trim_matches('/');
        let depth = folder.split('/').count();
        let start =
            |path| std::primitive::str::match_indices(path, '/').nth(depth - 1).map_or(path, |(end, _)| &path[..end]);
        let known: std::collections::BTreeSet<&str> =
            head.paths().map(start).filter(|known| *known != folder).collect();
        let at = file.text.find(pattern).map_or(file.start(), |start| file.at(start..start + pattern.len()));
        Err(Error::new(at.problem(format!("the include `{pattern}` matches no file{}", did_you_mean(folder, known)))))
    }
}
