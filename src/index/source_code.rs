//! Whether a change needs the source code read. There is far more of that than of contracts.

use std::sync::{Arc, LazyLock, OnceLock};

use super::code::{CodeSide, add_code, load_code, reads_code};
use super::readers::{Formats, Skim};
use crate::code::{self, Language, Sources};
use crate::config::Config;
use crate::error::Result;
use crate::events::Inventory;
use crate::source::{Files, Interest, Tree};

#[derive(Default)]
pub struct SourceCode {
    /// The change may alter what some source file says of events.
    pub is_touched: bool,
    /// It edits a file that `[code]` includes.
    pub has_touched_names: bool,
    /// Some configuration reads source files that a side has.
    exists: bool,
    /// Base's and head's, if anything calls for them.
    files: Option<[Files; 2]>,
    cache: Arc<Sources>,
    may_have_events: OnceLock<bool>,
}

impl SourceCode {
    /// It reads only the changed files.
    pub fn of_change([base, head]: [&Tree; 2], configs: &[&Config], cache: Arc<Sources>) -> Result<Self> {
        let exists = configs.iter().any(|config| [base, head].iter().any(|tree| reads_code(tree, &config.reading())));
        let is_touched = exists && code::is_touched(base, head, &cache)?;
        let mut standards = configs.iter().filter_map(|config| config.code.as_ref());
        let has_touched_names = standards.any(|own| base.changed_paths(head).iter().any(|path| own.includes(path)));
        Ok(Self { is_touched, has_touched_names, exists, cache, ..Self::default() })
    }

    #[cfg(fuzzing)]
    pub fn of_files(sides: [Files; 2]) -> Self {
        Self { files: Some(sides), is_touched: true, ..Self::default() }
    }

    /// `sides` have the contracts. `is_asked_for` tells that the run needs every event, whatever has changed.
    pub fn load_if_needed(&mut self, sides: [&Files; 2], configs: &[&Config], is_asked_for: bool) -> Result<()> {
        if !self.exists {
            return Ok(());
        }
        let ([base, head], skim) = (sides.map(Files::tree), Skim::of(configs.iter().copied()));
        let changed = base.changed_paths(head);
        // Code may send or receive what a changed contract describes, and the configuration may name one.
        let is_contract = |path: &&str| {
            skim.in_path(path) && sides.iter().any(|side| side.get(path).is_some_and(|file| skim.in_file(file)))
        };
        let has_only_code = changed.iter().all(|path| Language::of(path).is_some());
        let names_events = |config: &&Config| config.code.is_some() || !config.declare.is_empty() && !has_only_code;
        if is_asked_for || self.is_touched || configs.iter().any(names_events) || changed.iter().any(is_contract) {
            self.files = Some(load_code([base, head])?);
        }
        Ok(())
    }

    /// Base's and head's, which are empty unless something called for them.
    pub fn files(&self) -> [&Files; 2] {
        static NONE: LazyLock<Files> = LazyLock::new(Files::default);
        self.files.as_ref().map_or([&NONE; 2], |files| files.each_ref())
    }

    /// It may hold events, and is not read.
    pub fn is_passed_over(&self) -> bool {
        self.exists && self.files.is_none()
    }

    /// How many files are read at head, if any is.
    pub(super) fn size(&self) -> Option<usize> {
        self.files.as_ref().map(|[_, head]| head.iter().count())
    }

    /// Whether head uses a broker or has a tagged type, be its code read or not.
    pub fn may_have_events(&self, head: &Tree) -> bool {
        *self.may_have_events.get_or_init(|| code::may_have_events(head))
    }

    /// The last of the sides is head, and one before it is base.
    pub fn add_to<const N: usize>(&self, sides: [(&Formats, &mut Inventory); N]) {
        let Some(files) = &self.files else { return };
        let sides = sides.into_iter().zip(&files[files.len() - N..]);
        let sides = sides.map(|((formats, inventory), files)| CodeSide { files, formats, inventory });
        add_code(&mut Vec::from_iter(sides), &self.cache);
    }
}
