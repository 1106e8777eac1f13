//! The next major of an Avro schema gets names of its own, since code generators refuse two types of one name.

use rustc_hash::FxHashMap;

use super::draft::Edit;
use super::keys;
use crate::model::Version;
use crate::schema::avro::{Primitive, full_name, namespace_of, unqualified};
use crate::syntax::document::Doc;

/// A place that defines or uses a named type.
struct Mention<'a> {
    doc: Doc<'a>,
    full: String,
    /// The full name of the type that it stands in.
    within: String,
}

fn gather<'a>(doc: Doc<'a>, within: &str, found: &mut Vec<Mention<'a>>) {
    let mut mention = |full: &str| found.push(Mention { doc, full: full.to_owned(), within: within.to_owned() });
    match (doc.string(), doc.text_of("type").zip(doc.text_of("name"))) {
        (Some("array" | "map"), _) => {}
        (Some(name), _) if Primitive::named(name).is_none() => mention(&full_name(name, namespace_of(within))),
        (_, Some(("record" | "error" | "enum" | "fixed", name))) => {
            let full = full_name(name, doc.text_of("namespace").unwrap_or(namespace_of(within)));
            mention(&full);
            let fields = doc.get("fields").into_iter().flat_map(Doc::items);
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

/// Renames every type that `root` defines, and keeps every use pointing at the type that it meant.
pub fn rename(root: Doc<'_>, now: &Version, next: &Version) -> Vec<Edit> {
    let mut mentions = Vec::new();
    gather(root, "", &mut mentions);
    let definitions = mentions.iter().filter(|mention| mention.doc.is_map());
    let names: FxHashMap<&str, String> = definitions.map(|own| (&*own.full, raised(&own.full, now, next))).collect();
    let set =
        |doc: Doc<'_>, text: &str| (doc.text() != Some(text)).then(|| (doc.at().span.range(), format!("\"{text}\"")));

    let mut edits = Vec::new();
    for Mention { doc, full, within } in &mentions {
        let full = names.get(&**full).unwrap_or(full);
        let inherits = namespace_of(full) == names.get(&**within).map_or("", |outer| namespace_of(outer));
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
