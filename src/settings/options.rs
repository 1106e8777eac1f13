//! What the command line says about a run.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::civil::Date;

use super::extends::Extended;
use crate::config::{Flags, Patterns};
use crate::index::Effort;
use crate::model::SourceFile;
use crate::rules::Occasion;
use crate::source::Tree;

#[derive(Clone)]
pub struct Options {
    pub flags: Flags,
    pub today: Date,
    pub supplied: Option<ExternalConfig>,
    pub floor: Option<Extended>,
    pub peers: PeerOptions,
    /// Limits what is reported.
    pub paths: Patterns,
    /// The path of each side's one file, if two files are compared.
    pub two_files: Option<[String; 2]>,
    pub occasion: Occasion,
    pub effort: Effort,
    /// Finding no contract is a warning, so that one workflow can serve a whole organisation.
    pub allows_no_contracts: bool,
}

/// A configuration from outside the two sides, which then supplies everything.
#[derive(Clone)]
pub struct ExternalConfig {
    /// `None` if the ref has no file, so that the defaults apply.
    pub file: Option<Arc<SourceFile>>,
    /// The commit that it is from, which also has the files that it extends. Otherwise head has those.
    pub home: Option<Tree>,
    /// Where base has its own version of the file, whose waivers are merged. `None` if the sides are two single
    /// files: a configuration that lies beside one of them is no part of the change.
    pub path_at_base: Option<String>,
    /// That version at the tip of the base branch, which may have moved on since the change left it.
    pub at_tip: Option<Arc<SourceFile>>,
}

#[derive(Clone, Default)]
pub struct PeerOptions {
    pub folders: Vec<PathBuf>,
    /// Those that the change adds are not looked for.
    pub skips_new: bool,
}

impl Options {
    /// The defaults, on this day.
    pub fn on(today: Date) -> Self {
        Self {
            flags: Flags::default(),
            today,
            supplied: None,
            floor: None,
            peers: PeerOptions::default(),
            paths: Patterns::default(),
            two_files: None,
            occasion: Occasion::Change,
            effort: Effort::from_environment(),
            allows_no_contracts: false,
        }
    }
}
