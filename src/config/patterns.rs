//! Globs, and which files hold events.

use globset::{Glob, GlobBuilder, GlobSet};
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Deserialize;

/// Folders of other people's schemas, and of samples for tests.
const FOREIGN: [&str; 6] = ["vendor", "third_party", "node_modules", "testdata", "__tests__", "__fixtures__"];

/// `*` stays within one folder and `**` crosses folders. A folder's name covers all below it.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<String>")]
#[schemars(with = "Vec<String>", inline)]
pub struct Patterns(Vec<Pattern>);

#[derive(Debug, Clone)]
struct Pattern {
    text: String,
    set: GlobSet,
}

/// A pattern without the slashes around it.
fn bare(pattern: &str) -> &str {
    match pattern.trim_start_matches("./").trim_matches('/') {
        "" | "." => "**",
        bare => bare,
    }
}

/// For what the pattern names, and for all below that.
fn globs(pattern: &str) -> Result<[Glob; 2], globset::Error> {
    let glob = |text: &str| GlobBuilder::new(text).literal_separator(true).build();
    Ok([glob(bare(pattern))?, glob(&format!("{}/**", bare(pattern)))?])
}

impl TryFrom<Vec<String>> for Patterns {
    type Error = Box<dyn std::error::Error>;

    fn try_from(patterns: Vec<String>) -> Result<Self, Self::Error> {
        let compile = |pattern: String| {
            if pattern.starts_with('!') {
                return Err(
                    format!("`{pattern}`: a pattern cannot be negated; use `include` and `exclude` together").into()
                );
            }
            Ok(Pattern { set: GlobSet::new(globs(&pattern)?)?, text: pattern })
        };
        patterns.into_iter().map(compile).collect::<Result<_, _>>().map(Self)
    }
}

impl PartialEq for Patterns {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().map(|pattern| &pattern.text).eq(other.0.iter().map(|pattern| &pattern.text))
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
        self.0.iter().filter(move |pattern| pattern.set.is_match(text)).map(|pattern| pattern.text.as_str())
    }

    /// Whether a pattern is this very path.
    pub fn names(&self, path: &str) -> bool {
        self.literals().any(|own| own == path)
    }

    /// Each pattern, taken for a path.
    pub fn literals(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|pattern| pattern.text.trim_start_matches("./").trim_start_matches('/'))
    }

    /// The first pattern that matches none of the paths.
    pub fn unmatched<'a>(&self, paths: impl Iterator<Item = &'a str> + Clone) -> Option<&str> {
        let unused = self.0.iter().find(|pattern| !paths.clone().any(|path| pattern.set.is_match(path)));
        unused.map(|pattern| pattern.text.as_str())
    }
}

/// Many lists of patterns, each with the number of its owner, to be matched at once.
#[derive(Debug, Clone, Default)]
pub struct PatternIndex {
    literals: FxHashMap<String, Vec<usize>>,
    sets: Vec<GlobSet>,
    /// For each glob, through all the sets.
    glob_owners: Vec<usize>,
}

/// One set of thousands of globs would pass the size limit of its regular expression.
const GLOBS_PER_SET: usize = 1_000;

impl PatternIndex {
    pub fn new<'p>(lists: impl Iterator<Item = (usize, &'p Patterns)>) -> Result<Self, globset::Error> {
        let mut index = Self::default();
        let mut all_globs = Vec::new();
        for (owner, patterns) in lists {
            for Pattern { text, .. } in &patterns.0 {
                if bare(text).contains(['*', '?', '[', ']', '{', '}', '\\']) {
                    all_globs.extend(globs(text)?);
                    index.glob_owners.resize(all_globs.len(), owner);
                } else {
                    index.literals.entry(bare(text).to_owned()).or_default().push(owner);
                }
            }
        }
        index.sets = all_globs.chunks(GLOBS_PER_SET).map(GlobSet::new).collect::<Result<_, _>>()?;
        Ok(index)
    }

    /// Of the patterns that match, in any order and with repeats.
    pub fn owners(&self, text: &str) -> Vec<usize> {
        let folders = text.match_indices('/').map(|(end, _)| &text[..end]);
        let mut owners: Vec<usize> =
            folders.chain([text]).filter_map(|name| self.literals.get(name)).flatten().copied().collect();
        for (set, set_owners) in self.sets.iter().zip(self.glob_owners.chunks(GLOBS_PER_SET)) {
            owners.extend(set.matches(text).into_iter().map(|glob| set_owners[glob]));
        }
        owners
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

    /// Whether the command line names the file, or a pattern of `include` that matches it has this folder in it.
    pub fn asks_for(&self, path: &str, folder: &str) -> bool {
        match self {
            Self::File(only) => path == only,
            Self::Patterns { include, .. } => {
                include.names(path) || include.matching(path).any(|pattern| pattern.contains(folder))
            }
        }
    }

    /// `None` if the file holds events.
    pub fn why_left_out(&self, path: &str) -> Option<String> {
        let Self::Patterns { include, exclude, .. } = self else { return None };
        if self.holds_events(path) {
            return None;
        }
        Some(match (exclude.matching(path).next(), path.split('/').find(|folder| FOREIGN.contains(folder))) {
            (Some(pattern), _) => format!("`exclude` has `{pattern}`"),
            (None, Some(folder)) if include.is_empty() || include.matches(path) => {
                format!("{folder}/ counts only if `include` names it")
            }
            (None, _) => "no pattern of `include` matches it".to_owned(),
        })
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

#[cfg(test)]
mod tests {
    use super::{PatternIndex, Patterns};

    #[test]
    fn the_index_finds_what_each_pattern_matches() {
        let odd = ["a", "./a/b/", "a/*", "**/b", ".", "a.b", "a.*", "{a,c}/b", "[a]b"].map(str::to_owned);
        let texts = (0..600).map(|number| format!("e{number}.*")).chain(odd);
        let lists: Vec<Patterns> = texts.map(|text| Patterns::try_from(vec![text]).unwrap()).collect();
        let index = PatternIndex::new(lists.iter().enumerate()).unwrap();
        for text in ["a", "ab", "a/b", "a/b/c", "a/bc", "c/b", "a.b", "a.bc", "e7.x", "e599.x", "x"] {
            let mut found = index.owners(text);
            found.sort_unstable();
            found.dedup();
            assert_eq!(found, Vec::from_iter((0..lists.len()).filter(|list| lists[*list].matches(text))), "{text}");
        }
    }
}
