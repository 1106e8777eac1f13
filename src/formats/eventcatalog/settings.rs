//! Keys of the front matter that are only compared for equality.

use crate::contract::{Bearing, Setting};
use crate::syntax::document::Doc;
use crate::words::same_word;

/// Keys that name a page or only change how it looks.
const PRESENTATION: &str = "id version name summary owners badges sidebar styles detailsPanel repository editUrl \
    hidden visualiser attachments diagrams resourceGroups";

/// A setting for each member that `bearing` gives one for.
pub fn settings(owner: &str, map: Doc<'_>, bearing: impl Fn(&str) -> Option<Bearing>) -> Vec<Setting> {
    let members = map.members().filter(|(key, _)| !PRESENTATION.split(' ').any(|known| same_word(key, known)));
    members.filter_map(|(key, value)| Some(whole_setting(format!("{owner}.{key}"), value, bearing(key)?))).collect()
}

pub fn whole_setting(name: String, value: Doc<'_>, bearing: Bearing) -> Setting {
    Setting { topic: None, name, value: value.key_at().with(value.value().plain()), bearing }
}
