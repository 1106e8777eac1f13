//! Globs of paths and of names.

use globset::{Glob, GlobBuilder, GlobMatcher, GlobSet};
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Deserialize;

/// `*` stays within one folder and `**` crosses folders. A folder's name covers all below it.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<String>")]
#[schemars(with = "Vec<String>", inline)]
pub struct Patterns(Vec<Pattern>);

#[derive(Debug, Clone)]
struct Pattern {
    text: String,
    set: GlobSet,
    /// If it ends in `#Name`: the files before that, and the name.
    part: Option<(GlobSet, GlobMatcher)>,
}

impl Pattern {
    fn reaches(&self, path: &str) -> bool {
        self.set.is_match(path) || self.part.as_ref().is_some_and(|(files, _)| files.is_match(path))
    }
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
                let advice = "use `include` and `exclude` together";
                return Err(format!("`{pattern}`: a pattern cannot be negated; {advice}").into());
            }
            let part = match pattern.rsplit_once('#').filter(|(_, name)| !name.is_empty()) {
                Some((files, name)) if !name.starts_with(['/', '.']) => {
                    Some((GlobSet::new(globs(files)?)?, Glob::new(name)?.compile_matcher()))
                }
                _ => None,
            };
            Ok(Pattern { set: GlobSet::new(globs(&pattern)?)?, part, text: pattern })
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
    pub fn new(patterns: impl IntoIterator<Item = String>) -> crate::error::Result<Self> {
        Self::try_from(Vec::from_iter(patterns)).map_err(crate::error::Error::new)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, text: &str) -> bool {
        self.matching(text).next().is_some()
    }

    pub(super) fn matching(&self, text: &str) -> impl Iterator<Item = &str> {
        self.texts(move |pattern| pattern.set.is_match(text))
    }

    /// The patterns that match the file, or some name in it.
    pub(super) fn reaching(&self, path: &str) -> impl Iterator<Item = &str> {
        self.texts(move |pattern| pattern.reaches(path))
    }

    /// The patterns whose `#Name` is one of these names in this file.
    pub fn naming<'n>(&self, path: &str, names: impl Iterator<Item = &'n str> + Clone) -> impl Iterator<Item = &str> {
        let fits = move |(files, name): &(GlobSet, GlobMatcher)| {
            names.clone().any(|own| name.is_match(own)) && files.is_match(path)
        };
        self.texts(move |pattern| pattern.part.as_ref().is_some_and(&fits))
    }

    /// For each `#Name` that may be in the file, the text that the name begins with.
    pub fn names_in(&self, path: &str) -> impl Iterator<Item = &str> {
        let reaching = self.texts(move |own| own.part.as_ref().is_some_and(|(files, _)| files.is_match(path)));
        reaching.filter_map(|text| text.rsplit('#').next()?.split(['*', '?', '[', '{']).next())
    }

    /// Those that end in `#Name`.
    pub fn with_names(&self) -> impl Iterator<Item = &str> {
        self.texts(|pattern| pattern.part.is_some())
    }

    /// Each pattern, taken for a path.
    pub fn literals(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|pattern| pattern.text.trim_start_matches("./").trim_start_matches('/'))
    }

    /// The first pattern that matches none of the paths.
    pub fn unmatched<'a>(&self, paths: impl Iterator<Item = &'a str> + Clone) -> Option<&str> {
        self.texts(|pattern| !paths.clone().any(|path| pattern.reaches(path))).next()
    }

    fn texts(&self, is_wanted: impl Fn(&Pattern) -> bool) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |pattern| is_wanted(pattern)).map(|pattern| pattern.text.as_str())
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
