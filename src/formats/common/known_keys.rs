//! Tells the keys that `metadata::read_common` reads from those that a format must account for itself.

use crate::words::same_word;

const COMMON: [&str; 21] = [
    "status",
    "lifecycle",
    "draft",
    "deprecated",
    "sunset",
    "sunset_date",
    "sunset_at",
    "replaced_by",
    "superseded_by",
    "dual_publish",
    "consumers",
    "producer",
    "producers",
    "publisher",
    "publishers",
    "owner",
    "owners",
    "key",
    "partition_key",
    "description",
    "doc",
];

pub fn is_common_key(key: &str) -> bool {
    let bare = key.strip_prefix("x-").unwrap_or(key);
    COMMON.iter().any(|known| same_word(bare, known))
}
