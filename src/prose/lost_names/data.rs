//! The words of YAML or JSON that may be names: its keys, the items of its lists, and the values that name an event, a
//! topic or a type.

use super::word::{Prominence, WrittenName, word_pattern};
use crate::formats::common::shorthand::is_typed;
use crate::model::Span;
use crate::syntax::document::Doc;
use crate::words::tense::tells_what_happened;
use crate::words::{fold, regex};

/// What the values at a place are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ValueRole {
    Facts,
    /// Each is a type, a sample or a remark.
    OfFields,
    Samples,
}

pub fn names(root: Doc<'_>) -> Vec<WrittenName<'_>> {
    let (mut names, mut waiting) = (Vec::new(), vec![(root, ValueRole::Facts)]);
    let mut seen = rustc_hash::FxHashSet::default();
    while let Some((doc, values)) = waiting.pop() {
        // An alias repeats what its anchor has.
        if !seen.insert(doc.identity()) {
            continue;
        }
        let has_type_words = values == ValueRole::OfFields && has_type_words(doc);
        for (key, value) in doc.members() {
            if values != ValueRole::Samples {
                names.extend(marked_in_prose(value));
            }
            if is_free(key) && !is_typed(value) {
                continue;
            }
            let inner = values_under(key, values);
            if !is_keyword(key) {
                let prominence = if values == ValueRole::Samples { Prominence::Mentioned } else { Prominence::Stated };
                names.extend(words_in(key, value.key_at().span, prominence));
            }
            let is_name =
                |text| inner == ValueRole::Facts && names_something(key, text) || has_type_words && is_word(text);
            match value.string() {
                Some(text) if is_name(text) => names.extend(words_in(text, value.at().span, Prominence::Stated)),
                Some(_) => {}
                None => waiting.push((value, inner)),
            }
        }
        let lists_samples = values == ValueRole::Samples || values == ValueRole::OfFields && !lists_fields(doc);
        for item in doc.items() {
            match item.string() {
                Some(text) if !lists_samples => {
                    let name = regex!(r"^(\S+?)($|: | \(| [-–—] )").captures(text).and_then(|found| found.get(1));
                    names.extend(words_in(name.map_or("", |name| name.as_str()), item.at().span, Prominence::Stated));
                }
                Some(_) => {}
                None => waiting.push((item, values)),
            }
        }
    }
    names
}

fn words_in(text: &str, span: Span, prominence: Prominence) -> impl Iterator<Item = WrittenName<'_>> {
    word_pattern().find_iter(text).map(move |word| WrittenName { text: word.as_str(), span, prominence })
}

/// The names that a sentence lists in braces, or marks as code.
fn marked_in_prose(value: Doc<'_>) -> impl Iterator<Item = WrittenName<'_>> {
    let marked = regex!(r"\{\s*[\w\[\]?]+(,\s*[\w\[\]?]+)+\s*\}|`\p{Ll}+([_.]|\p{Lu})[\w.]+`");
    let parts = marked.find_iter(value.string().unwrap_or_default());
    parts.flat_map(move |part| words_in(part.as_str(), value.at().span, Prominence::Mentioned))
}

/// Keys of prose, of who takes part and of a lifecycle, whose values may change freely.
fn is_free(key: &str) -> bool {
    let keys = regex!(concat!(
        r"^(description|summary|title|docs?|notes?|\$?comments?|when|purpose|tags|owners?|team|status|lifecycle|deprecated",
        r"|sunset|dualpublish|(schema|event)?version|\$schema|(produc|publish|consum|subscrib|emitt)(ers?|edby)|consumedevents|consumergroups?)$"
    ));
    keys.is_match(&fold(key))
}

/// Keys that give a catalog its form, and name nothing.
fn is_keyword(key: &str) -> bool {
    let keys = regex!(concat!(
        r"^(events|payload|fields|properties|schema|name|type|items|required|optional|nullable|format|examples?",
        r"|partitions|replication\w*|retention\w*)$"
    ));
    keys.is_match(&fold(key))
}

fn speaks_of_fields(key: &str) -> bool {
    regex!(r"(?i)payload|fields|propert|attribut|columns|params|envelope|headers|campos|^(data|body|schema)$")
        .is_match(key)
}

fn values_under(key: &str, outer: ValueRole) -> ValueRole {
    match outer {
        _ if regex!("(?i)example|sample|^default$").is_match(key) => ValueRole::Samples,
        ValueRole::Facts if speaks_of_fields(key) => ValueRole::OfFields,
        _ => outer,
    }
}

fn lists_fields(list: Doc<'_>) -> bool {
    list.key().is_some_and(|key| speaks_of_fields(key) || regex!("(?i)required|optional|enum").is_match(key))
}

/// Whether a value that stands outside fields is a name, by its key or by its spelling.
fn names_something(key: &str, text: &str) -> bool {
    let keys = regex!(r"(?i)(name|type|event|topic|subject|stream|channel|queue|exchange|key|field|pattern|contract)$");
    let is_file = regex!(r"(?i)\.(json|ya?ml|avsc|avdl|proto|md|ts|js|py|go|java)(#.*)?$|://").is_match(text);
    let is_spelled_so = tells_what_happened(text) || regex!(r"^\pL[\w-]*(\.\pL[\w-]*)+$").is_match(text);
    !text.contains(' ') && !is_file && (keys.is_match(key) || is_spelled_so)
}

/// A single word that is not in capitals, and so may be a team's own type.
fn is_word(text: &str) -> bool {
    regex!(r"^\p{L}\p{Ll}+$").is_match(text)
}

/// Whether a map gives its fields types: some that everyone knows, or mostly words with a capital.
fn has_type_words(fields: Doc<'_>) -> bool {
    let values = || fields.members().map(|(_, value)| value);
    let is_capital = |value: &Doc<'_>| value.string().is_some_and(|text| regex!(r"^(\p{Lu}\p{Ll}+)+$").is_match(text));
    fields.get("type").is_none()
        && (values().any(is_typed) || 2 * values().filter(is_capital).count() > values().count())
}
