//! The next major of an Avro schema gets names of its own, since code generators refuse two types of one name.

use rustc_hash::FxHashMap;

use super::edits::Edit;
use super::keys;
use crate::model::Version;
use crate::schema::avro::{Primitive, full_name, namespace_of, unqualified};
use crate::syntax::document::Doc;

/// A place that defines or uses a named type.
struct TypeMention<'a> {
    doc: Doc<'a>,
    full: String,
    /// The full name of the type that it stands in.
    within: String,
}

fn gather<'a>(doc: Doc<'a>, within: &str, found: &mut Vec<TypeMention<'a>>) {
    let mut mention = |full: &str| found.push(TypeMention { doc, full: full.to_owned(), within: within.to_owned() });
    match (doc.string(), doc.text_of("type").zip(doc.text_of("name"))) {
        (Some("array" | "map"), _) => {}
        (Some(name), _) if Primitive::named(name).is_none() => mention(&full_name(name, namespace_of(within))),
        (_, Some(("record" | "error" | "enum" | "fixed", name))) => {
            let full = full_name(name, doc.text_of("namespace").unwrap_or(namespace_of(within)));
            mention(&full);
            let fields = doc.items_of("fields");
            fields.filter_map(|field| field.get("type")).for_each(|inner| gather(inner, &full, found));
        }
        _ => {
            let inner = ["type", "items", "values"].into_iter().filter_map(|key| doc.get(key));
            doc.items().chain(inner).for_each(|inner| gather(inner, within, found));
        }
    }
}

/// The name with its version raised, or else in a namespace that ends in the next major.
fn raised(full: &str, now: &Version, next: &Version) -> String {
    Some(now.replace_in(full, next)).filter(|raised| raised != full).unwrap_or_else(|| {
        let namespace = full_name(&format!("v{}", next.major()), namespace_of(full));
        format!("{namespace}.{}", unqualified(full))
    })
}

fn mentions(root: Doc<'_>) -> Vec<TypeMention<'_>> {
    let mut found = Vec::new();
    gather(root, "", &mut found);
    found
}

/// The full names of the types that the schema defines.
pub fn defined(root: Doc<'_>) -> Vec<String> {
    mentions(root).into_iter().filter(|mention| mention.doc.is_map()).map(|mention| mention.full).collect()
}

/// Those that it takes from other files.
pub fn used(root: Doc<'_>) -> Vec<String> {
    let own = defined(root);
    mentions(root).into_iter().map(|mention| mention.full).filter(|full| !own.contains(full)).collect()
}

/// Each type that the schema defines, with its name in the version `next`.
pub fn names_in(root: Doc<'_>, now: &Version, next: &Version) -> FxHashMap<String, String> {
    defined(root).into_iter().map(|full| (full.clone(), raised(&full, now, next))).collect()
}

/// The same for a shared file, whose names say which version it is.
pub fn next_names(root: Doc<'_>) -> FxHashMap<String, String> {
    let now = defined(root).iter().find_map(|full| Version::split_name(full).1).unwrap_or_else(Version::first);
    names_in(root, &now, &now.next_major())
}

/// Gives types their new `names`, and keeps every use pointing at the type that it meant.
pub fn rename(root: Doc<'_>, names: &FxHashMap<String, String>) -> Vec<Edit> {
    let mentions = mentions(root);
    let set =
        |doc: Doc<'_>, text: &str| (doc.text() != Some(text)).then(|| (doc.at().span.range(), format!("\"{text}\"")));

    let mut edits = Vec::new();
    for TypeMention { doc, full, within } in &mentions {
        let full = names.get(&**full).unwrap_or(full);
        let inherits = namespace_of(full) == namespace_of(names.get(&**within).unwrap_or(within));
        let name = doc.get("name").unwrap_or(*doc);
        let dotted = name.text().is_some_and(|text| text.contains('.'));
        edits.extend(set(name, if dotted || !doc.is_map() && !inherits { full } else { unqualified(full) }));
        match doc.get("namespace") {
            Some(namespace) => edits.extend(set(namespace, namespace_of(full))),
            None if doc.is_map() && !dotted && !inherits => {
                edits.extend(keys::set(*doc, &[(&["namespace"], namespace_of(full).to_owned())]));
            }
            None => {}
        }
    }
    edits
}
