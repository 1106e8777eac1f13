//! Which configuration applies to which side.

use std::sync::Arc;

use crate::config::{Config, FILE_NAME, Waiver};
use crate::error::{Error, Result};
use crate::model::{Rule, SourceFile};
use crate::rules::Finding;
use crate::source::{Tree, read_one};
use crate::words::did_you_mean;

/// A configuration from outside the two sides, which then supplies everything.
#[derive(Clone)]
pub struct Supplied {
    /// `None` if the ref has no file, so that the defaults apply.
    pub file: Option<Arc<SourceFile>>,
    /// Where base has its own version of the file, whose waivers are merged.
    pub path_at_base: String,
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
    pub changed: Option<Finding>,
}

fn parse(file: Option<&Arc<SourceFile>>) -> Result<Option<Config>> {
    file.map(Config::parse).transpose().map_err(Error::new)
}

impl Settings {
    pub fn new(base: &Tree, head: &Tree, supplied: Option<&Supplied>) -> Result<Self> {
        let [old_file, new_file] = read_one([base, head], FILE_NAME)?;
        let edited = match (&old_file, &new_file) {
            (Some(old), Some(new)) => (!old.same_text(new)).then_some(("edits", new)),
            (old, new) => new.as_ref().map(|new| ("adds", new)).or(old.as_ref().map(|old| ("deletes", old))),
        };
        let changed = edited.map(|(verb, file)| {
            let help = "have it reviewed: the file decides what passes";
            Finding::new(Rule::ConfigChanged, format!("this change {verb} {FILE_NAME}"), help).at(&file.start())
        });
        let settings = if let Some(Supplied { file, path_at_base, at_tip }) = supplied {
            let config = parse(file.as_ref())?.unwrap_or_default();
            let [known] = read_one([base], path_at_base)?;
            let merged_waivers = known.iter().chain(at_tip).flat_map(|file| Config::waivers_in(file)).collect();
            Self { base: config.clone(), head: config, replaced: None, merged_waivers, file: file.clone(), changed }
        } else {
            let (old, new) = (parse(old_file.as_ref()).ok().flatten(), parse(new_file.as_ref())?);
            let head = new.or(old.clone()).unwrap_or_default();
            let before = old.clone().unwrap_or_default();
            let (base, merged_waivers) =
                (old.unwrap_or_else(|| head.clone()), old_file.as_deref().map(Config::waivers_in).unwrap_or_default());
            Self {
                replaced: (!before.same_policy(&head)).then_some(before),
                base,
                head,
                merged_waivers,
                file: new_file,
                changed,
            }
        };
        settings.check_include(head)?;
        Ok(settings)
    }

    /// A misspelt `include` would switch the check off.
    fn check_include(&self, head: &Tree) -> Result<()> {
        let (Some(file), Some(pattern)) = (&self.file, self.head.include.unmatched(head.paths())) else {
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
