//! Names the file of a schema's next version.

use crate::model::Version;
use crate::words::regex;

/// The path with the version in it raised, or else with `.vN` before its extension.
pub fn next_path(path: &str, now: &Version, next: &Version) -> String {
    let extension = regex!(r"(?i)([._-]schema)?(\.[a-z]{2,})?$").find(path).map_or(path.len(), |found| found.start());
    let (stem, extension) = path.split_at(extension);
    let mut parts: Vec<String> = stem.split('/').map(str::to_owned).collect();
    match parts.iter_mut().rev().find(|part| now.replace_in(part, next) != **part) {
        Some(part) => *part = now.replace_in(part, next),
        None => {
            return format!(
                "{stem}.v{}{extension}",
                if next.is_initial() { next.digits().to_owned() } else { next.major().to_string() }
            );
        }
    }
    parts.join("/") + extension
}
