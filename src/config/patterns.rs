//! Globs, and which files hold events.

use globset::{GlobBuilder, GlobSet};
use schemars::JsonSchema;
use serde::Deserialize;

/// Folders of other people's schemas.
const FOREIGN: [&str; 4] = ["vendor", "third_party", "node_modules", "testdata"];

/// `*` stays within one folder and `**` crosses folders. A folder's name covers all below it.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<String>")]
#[schemars(with = "Vec<String>", inline)]
pub struct Patterns(Vec<(String, GlobSet)>);

impl TryFrom<Vec<String>> for Patterns {
    type Error = Box<dyn std::error::Error>;

    fn try_from(patterns: Vec<String>) -> Result<Self, Self::Error> {
        let compile = |pattern: String| {
            if pattern.starts_with('!') {
                return Err(
                    format!("`{pattern}`: a pattern cannot be negated; use `include` and `exclude` together").into()
                );
            }
            let bare = pattern.trim_start_matches("./").trim_matches('/');
            let bare = if bare == "." || bare.is_empty() { "**" } else { bare };
            let glob = |text: &str| GlobBuilder::new(text).literal_separator(true).build();
            let set = GlobSet::builder().add(glob(bare)?).add(glob(&format!("{bare}/**"))?).build()?;
            Ok((pattern, set))
        };
        patterns.into_iter().map(compile).collect::<Result<_, _>>().map(Self)
    }
}

impl PartialEq for Patterns {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().map(|(text, _)| text).eq(other.0.iter().map(|(text, _)| text))
    }
}

impl Patterns {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, text: &str) -> bool {
        self.matching(text).next().is_some()
    }

    fn matching(&self, text: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(_, set)| set.is_match(text)).map(|(pattern, _)| pattern.as_str())
    }

    /// The first pattern that matches none of the paths.
    pub fn unmatched<'a>(&self, paths: impl Iterator<Item = &'a str> + Clone) -> Option<&str> {
        let unused = self.0.iter().find(|(_, set)| !paths.clone().any(|path| set.is_match(path)));
        unused.map(|(pattern, _)| pattern.as_str())
    }
}

/// The files of a side that hold events.
#[derive(Debug, Clone)]
pub enum Selection {
    Patterns {
        include: Patterns,
        exclude: Patterns,
        /// Symlinks with their targets: what an included link leads to is included.
        links: Vec<(String, String)>,
    },
    /// A file named on the command line: a schema, even if it does not look like one.
    File(String),
}

impl Selection {
    pub fn following(&self, links: impl Iterator<Item = (String, String)>) -> Self {
        match self.clone() {
            Self::Patterns { include, exclude, .. } if !include.is_empty() => {
                Self::Patterns { include, exclude, links: links.collect() }
            }
            other => other,
        }
    }

    pub fn holds_events(&self, path: &str) -> bool {
        let through = |(link, target): &(String, String)| {
            let rest = path.strip_prefix(target).filter(|rest| rest.is_empty() || rest.starts_with('/'));
            rest.is_some_and(|rest| self.names(&format!("{link}{rest}")))
        };
        self.names(path) || matches!(self, Self::Patterns { links, .. } if links.iter().any(through))
    }

    fn names(&self, path: &str) -> bool {
        let (include, exclude) = match self {
            Self::File(only) => return path == only,
            Self::Patterns { include, exclude, .. } => (include, exclude),
        };
        let names = |pattern: &str, folder: &str| pattern.split('/').any(|part| part == folder);
        let mut foreign = path.split('/').filter(|folder| FOREIGN.contains(folder));
        (include.is_empty() || include.matches(path))
            && !exclude.matches(path)
            && foreign.all(|folder| include.matching(path).any(|pattern| names(pattern, folder)))
    }
}
