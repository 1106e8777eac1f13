//! Describes for people to read the value that JSON schemas allow: its type, words and rules.

mod members;
mod words;

pub use members::shape;

use super::{Assertion, Note, SchemaId, Schemas};
use crate::model::{Kinds, Retirement};
use crate::schema::outline::{Deprecation, Member, Outliner, Subject};
use crate::words::{regex, shorten};
use words::LONGEST_TEXT;

/// How many lists, maps and unions a type's text looks into. Those below it become shapes.
const DEEPEST_TEXT: usize = 4;
/// References may go round in a circle.
const MOST_REFERENCES: usize = 32;
/// `allOf` can combine a few schemas in very many ways.
const SHAPES_PER_SCHEMA: usize = 2;

pub fn payload(outliner: &mut Outliner<'_>, id: SchemaId) -> Member {
    value(outliner, &[id], DEEPEST_TEXT)
}

pub fn title(schemas: &Schemas, id: SchemaId) -> Option<&str> {
    let way = std::iter::successors(Some(id), |id| referred_to(schemas, *id)).take(MOST_REFERENCES);
    let (_, title) = way.flat_map(|id| &schemas[id].words).find(|(keyword, _)| *keyword == "title")?;
    regex!(r"\A[\w.-]+\z").is_match(title).then_some(title)
}

/// The value of which all these schemas hold.
fn value(outliner: &mut Outliner<'_>, roots: &[SchemaId], depth: usize) -> Member {
    let schemas = &outliner.types.json;
    let &[root] = roots else { return describe(outliner, &schemas.flatten(roots), depth) };
    let way: Vec<SchemaId> =
        std::iter::successors(Some(root), |id| referred_to(schemas, *id)).take(MOST_REFERENCES).collect();
    let (&target, references) = way.split_last().expect("the way starts at the root");
    if !outliner.json_values.contains_key(&(target, depth)) {
        let described = describe(outliner, &schemas.flatten(&[target]), depth);
        outliner.json_values.insert((target, depth), described);
    }
    let mut member = outliner.json_values[&(target, depth)].clone();
    annotate(&mut member, schemas, references);
    if member.type_text == "object"
        && let Some(name) = way.windows(2).find_map(|step| name_of(schemas, step[0], step[1]))
    {
        member.type_text = name;
    }
    member
}

/// The schema that this one does nothing but refer to.
fn referred_to(schemas: &Schemas, id: SchemaId) -> Option<SchemaId> {
    let &[only] = &schemas[id].parts[..] else { return None };
    let is_plain = |id: SchemaId| schemas[id].assertion == Assertion::All && !schemas[id].advisory;
    (is_plain(id) && is_plain(only)).then_some(only)
}

/// The key that a definition stands under, or the name of the file that it fills.
fn name_of(schemas: &Schemas, user: SchemaId, target: SchemaId) -> Option<String> {
    let at = &schemas[target].at;
    let key = at.text().trim_matches(['"', '\'']);
    if regex!(r"\A[\w.-]+\z").is_match(key) {
        return (key != "allOf").then(|| key.to_owned());
    }
    if at.file.path == schemas[user].at.file.path {
        return None;
    }
    let file = at.file.path.rsplit('/').next()?;
    Some(file.rsplit_once('.').map_or(file, |(stem, _)| stem).to_owned())
}

/// Adds the words of these schemas, of which the first outweighs the others and what the member has.
fn annotate(member: &mut Member, schemas: &Schemas, ids: &[SchemaId]) {
    let is_value = |keyword: &str| matches!(keyword, "default" | "example" | "examples");
    let (values, prose): (Vec<_>, Vec<_>) =
        ids.iter().flat_map(|id| &schemas[*id].words).partition(|(keyword, _)| is_value(keyword));
    if let Some((_, first)) = prose.first() {
        member.description.clone_from(first);
    }
    member.rules.extend(values.into_iter().filter_map(|(keyword, text)| words::sample(keyword, text)));
    let retirements = ids.iter().filter_map(|id| schemas[*id].retirement.as_deref().cloned());
    if let Some(retirement) = retirements.reduce(Retirement::and) {
        member.deprecation = Some(Deprecation::from(&retirement));
    }
}

fn describe(outliner: &mut Outliner<'_>, all: &[SchemaId], depth: usize) -> Member {
    let schemas = &outliner.types.json;
    let inside: Vec<SchemaId> = all.iter().copied().filter(|id| stem_from(schemas, *id)).collect();
    let kinds = all.iter().fold(Kinds::ALL, |kinds, id| kinds & schemas[*id].assertion.kinds());
    let folded = match inside[..] {
        [only] if depth > 0 => fold(outliner, only, kinds, depth - 1),
        _ => None,
    };
    let mut member = folded.unwrap_or_else(|| {
        let has_fields = inside.iter().any(|id| field_name(schemas, *id).is_some());
        let kinds = if kinds == Kinds::ALL && has_fields { Kinds::OBJECT } else { kinds };
        with_shape(outliner, Member::of_type(type_text(schemas, all, kinds)), inside)
    });
    member.rules.splice(0..0, all.iter().filter_map(|id| words::rule(schemas, *id)));
    annotate(&mut member, schemas, all);
    member
}

fn with_shape(outliner: &mut Outliner<'_>, mut member: Member, assertions: Vec<SchemaId>) -> Member {
    if outliner.json_shapes > SHAPES_PER_SCHEMA * outliner.types.json.size() {
        member.rules.push("what is inside combines in too many ways to be shown".to_owned());
    } else if !assertions.is_empty() {
        member.shape = Some(outliner.shape_of(Subject::Json(assertions)));
    }
    member
}

/// A list, a map or a union, told in its type's text with no shape of its own where that says all.
fn fold(outliner: &mut Outliner<'_>, id: SchemaId, kinds: Kinds, depth: usize) -> Option<Member> {
    let schema = &outliner.types.json[id];
    let mut member = match schema.assertion {
        Assertion::Items { from: 0, onward: true } if kinds == Kinds::ALL || kinds - Kinds::NULL == Kinds::ARRAY => {
            value(outliner, &schema.parts, depth).into_list()
        }
        Assertion::Additional { .. } if kinds == Kinds::ALL || kinds - Kinds::NULL == Kinds::OBJECT => {
            value(outliner, &schema.parts, depth).into_map()
        }
        Assertion::AnyOf | Assertion::OneOf => return Some(union(outliner, id, kinds, depth)),
        _ => return None,
    };
    if kinds != Kinds::ALL && kinds.meets(Kinds::NULL) {
        member.type_text += " or null";
    }
    Some(member)
}

fn union(outliner: &mut Outliner<'_>, id: SchemaId, kinds: Kinds, depth: usize) -> Member {
    let parts = &outliner.types.json[id].parts;
    let mut variants: Vec<Member> = parts.iter().map(|part| value(outliner, &[*part], depth)).collect();
    let mut names: indexmap::IndexSet<&str> = variants.iter().map(|variant| variant.type_text.as_str()).collect();
    // Variants that only add rules have the union's own type.
    let own = kinds.to_string();
    if names.contains(Kinds::ALL.to_string().as_str()) {
        names = [own.as_str()].into();
    }
    let type_text = shorten(&Vec::from_iter(names).join(" or "), LONGEST_TEXT);
    variants.retain(|variant| variant.type_text != "null");
    if variants.len() == 1 {
        Member { type_text, ..variants.remove(0) }
    } else if variants.iter().all(Member::is_plain) && !type_text.ends_with('…') {
        Member::of_type(type_text)
    } else {
        with_shape(outliner, Member::of_type(type_text), vec![id])
    }
}

fn type_text(schemas: &Schemas, all: &[SchemaId], kinds: Kinds) -> String {
    let detail = all.iter().find_map(|id| match &schemas[*id].assertion {
        Assertion::Note(Note::Format(name) | Note::Named(name)) | Assertion::External(name) => Some(name.clone()),
        Assertion::Note(Note::Bits(bits)) => Some(format!("{bits} bits")),
        Assertion::Note(Note::Unsigned) => Some("unsigned".to_owned()),
        Assertion::Note(Note::FloatBits(bits)) => Some(format!("{bits}-bit floating point")),
        _ => None,
    });
    match detail {
        Some(detail) if kinds | Kinds::NULL == Kinds::ALL => detail,
        Some(detail) => format!("{kinds} ({detail})"),
        None => kinds.to_string(),
    }
}

/// Whether members stem from the assertion.
fn stem_from(schemas: &Schemas, id: SchemaId) -> bool {
    use Assertion::*;
    match &schemas[id].assertion {
        Property(_) | Additional { .. } => !schemas.is_never(schemas[id].parts[0]),
        Enum(values) => values.len() > 1,
        Required { .. } | PatternProperty(_) | PropertyNames | Items { .. } | Contains { .. } => true,
        Not => words::excluded_values(schemas, id).is_none(),
        AnyOf | OneOf | If | Note(self::Note::OpenEnum(_)) => true,
        _ => false,
    }
}

pub fn field_name(schemas: &Schemas, id: SchemaId) -> Option<&str> {
    match &schemas[id].assertion {
        Assertion::Property(name) | Assertion::Required { name, .. } => Some(name),
        _ => None,
    }
}
