//! Values that every layer shares: places, JSON values, versions, dates and changes.

mod change;
mod date;
mod field_path;
mod field_set;
mod gap;
mod kind;
mod location;
mod per_file;
mod reach;
mod retirement;
mod rule;
mod sides;
mod value;
mod version;

use std::hash::Hash;

use rustc_hash::FxHashMap;

pub use change::{Change, Level, RouteQuestions, Witness};
pub use date::parse_date;
pub use field_path::FieldPath;
pub use field_set::{FieldSet, Prefix, TouchedFields};
pub use gap::{Gap, GapKind};
pub use kind::ChangeKind;
pub use location::{Flaw, Located, Location, Problem, SourceFile, Span};
pub use per_file::PerFile;
pub use reach::reach;
pub use retirement::{Departure, Retirement};
pub use rule::{Explanation, Severity};
pub use sides::{Side, Sides};
pub use value::{Kinds, Value};
pub use version::{Scheme, Version};

/// The largest contract file, in bytes.
pub const MAX_FILE_SIZE: usize = 16 << 20;
/// The deepest nesting in any format.
pub const MAX_DEPTH: usize = 128;
/// The most nodes in one document, after YAML aliases are expanded.
pub const MAX_NODES: usize = 1_000_000;

/// The most fields, values and types in one protobuf file, and the most rows in one Markdown file.
pub const MAX_FIELDS: usize = 100_000;

pub fn too_deep() -> String {
    format!("nesting is deeper than the limit of {MAX_DEPTH} levels")
}

/// The values of each key, in their order.
pub fn grouped<K: Eq + Hash, V>(pairs: impl IntoIterator<Item = (K, V)>) -> FxHashMap<K, Vec<V>> {
    let mut groups = FxHashMap::<K, Vec<V>>::default();
    pairs.into_iter().for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}
