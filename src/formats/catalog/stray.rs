//! EntryPayload that an entry has under a key that nothing reads.

use super::names::mostly;
use super::words::CatalogWords;
use crate::formats::common::shorthand::is_typed;
use crate::syntax::document::Doc;
use crate::words::regex;

/// The members of an entry that look like fields, though nothing has read them.
pub fn fields<'a>(entry: Doc<'a>, read: &[Doc<'a>], words: &CatalogWords) -> impl Iterator<Item = Doc<'a>> {
    let is_read =
        |doc: Doc<'_>| read.iter().any(|own| own.identity() == doc.identity() || doc.at().contains(&own.at()));
    let unknown = entry.members().filter(|(key, _)| !words.is_label(key) || *key == "message");
    unknown.map(|(_, value)| value).filter(move |value| looks_like_fields(*value, 0) && !is_read(*value))
}

fn looks_like_fields(doc: Doc<'_>, depth: usize) -> bool {
    let is_word = |item: Doc<'_>| item.string().is_some_and(|text| regex!(r"^[\w.]+\??( \(.*\))?$").is_match(text));
    let is_usual_field = |text: &str| regex!(r"^id$|_(id|at)$|[a-z](Id|At)$").is_match(text);
    let key_says_so = doc.key().is_some_and(|key| regex!(r"(?i)field|payload|attribut|propert|column").is_match(key));
    let is_bare_list =
        mostly(doc.items(), is_word) && (key_says_so || doc.items().filter_map(Doc::text).any(is_usual_field));
    let is_field = |(key, value): (&str, Doc<'_>)| is_typed(value) && !["type", "format", "encoding"].contains(&key);
    is_bare_list
        || mostly(doc.members(), is_field)
        || mostly(doc.items(), |item| item.is_map() && is_typed(item))
        || depth < 2 && doc.children().any(|inner| looks_like_fields(inner, depth + 1))
}
