//! What a fenced block is: examples, types, a sketch of fields, or none of these.

use super::code;
use super::examples::{self, ValuesAre};
use super::fields::{FieldTree, LONGEST_NAME};
use super::mention::{FieldBlock, Form};
use super::names::{LooseName, NameForm};
use crate::model::Span;
use crate::syntax::document::example::{self, Example};
use crate::words::regex;

/// The most levels of a sketch.
const DEEPEST: usize = 6;

pub enum Fence {
    Pieces(Vec<FieldBlock>),
    /// Lines of names, which are fields only if the text around says so.
    Sketch(FieldBlock),
    /// It should be an example.
    Unreadable,
    /// A command, a diagram, or code that handles events.
    Other,
}

pub fn read(source: &str, language: &str, span: Span) -> Fence {
    let text = &source[span.range()];
    let is_json = language.starts_with("json");
    if regex!("^(bash|sh|shell|console|powershell|mermaid|plantuml|sql|http|diff|ini|toml|properties)$")
        .is_match(language)
    {
        return Fence::Other;
    }
    if is_json || regex!(r"\A(\s|>|(//|#).*)*(\w+ *[:=]? *)?\{").is_match(text) {
        return objects(source, span).map_or(Fence::Unreadable, Fence::Pieces);
    }
    let types = code::types(source, language, span);
    if !types.is_empty() {
        return Fence::Pieces(types);
    }
    match sketched(source, span).filter(|fields| !fields.is_empty()) {
        Some(fields) => Fence::Sketch(FieldBlock::new(fields, Form::List, span)),
        None => Fence::Other,
    }
}

/// Every object in the block. What stands between them, such as a comment or a key, is passed over.
fn objects(source: &str, span: Span) -> Option<Vec<FieldBlock>> {
    let (mut pieces, mut at, mut caption) = (Vec::new(), span.start(), None);
    while let Some(next) = regex!(r"(?://|#).*|\{").find(&source[at..span.end()]) {
        let start = at + next.start();
        let holder = regex!(r#"\A\s*"(payload|data|detail)"\s*:\s*\z"#).is_match(&source[at..start]);
        if next.as_str() != "{" {
            caption = named_in_comment(next.as_str(), start).or(caption);
            at += next.end();
            continue;
        }
        // Members without their braces would lose all but the nested ones.
        if !holder && source[at..start].contains("\":") {
            return None;
        }
        let (Example::Object(entries), end) = example::parse(source, start..span.end())? else { return None };
        let piece = FieldBlock::new(examples::fields(&entries, ValuesAre::Samples), Form::Example, (start..end).into());
        pieces.push(FieldBlock { names: examples::named_event(&entries).or(caption.take()), ..piece });
        at = end;
    }
    let is_cut_short = source[at..span.end()].contains("\":");
    (!pieces.is_empty() && !is_cut_short).then_some(pieces)
}

/// The event that a comment such as `// order.paid` names for the example below it.
fn named_in_comment(comment: &str, start: usize) -> Option<LooseName> {
    let word = regex!(r"^[/# ]+(?:\w+: )?([\w.:-]*\w)").captures(comment)?.get(1)?;
    let name = LooseName::new(word.as_str(), (start + word.start()..start + word.end()).into())?;
    (name.likeness == NameForm::PastTense).then_some(name)
}

/// YAML or nearly so: lines of `name: value` or of a bare name, nested by indentation. `None` if a line is neither.
fn sketched(source: &str, span: Span) -> Option<FieldTree> {
    let entry =
        regex!(r"^(?<indent>[ \t]*(?<dash>[-*] +)?)(?<name>[\w.]+(?:\[\])?\??)(?::(?: +(?<value>.*))?| +\(.*|,)?$");
    let (mut fields, mut parents) = (FieldTree::default(), Vec::<(usize, String)>::new());
    let mut offset = span.start();
    for line in source[span.range()].split_inclusive('\n') {
        let start = offset;
        offset += line.len();
        let line = regex!(r"(^|\s)(#|//).*").find(line).map_or(line, |comment| &line[..comment.start()]).trim_end();
        if line.is_empty() {
            continue;
        }
        let found = entry.captures(line).filter(|found| found["name"].len() <= LONGEST_NAME)?;
        let (indent, name) = (found["indent"].len(), &found["name"]);
        parents.retain(|(outer, _)| *outer < indent);
        let value = found.name("value").map_or("", |value| value.as_str().trim_end_matches(','));
        let place = Span::from(start + indent..start + indent + name.len());
        if found.name("dash").is_some()
            && let Some((_, parent)) = parents.last_mut()
        {
            // An item without a colon is a value of the list above it.
            if !line.contains(": ") {
                continue;
            }
            *parent = format!("{}[]", parent.trim_end_matches("[]"));
        }
        let path = Vec::from_iter(parents.iter().map(|(_, parent)| parent.as_str()).chain([name])).join(".");
        let value = Example::Bare(value.trim_matches(['"', '\'']).to_owned());
        fields.add(&path, examples::field(&value, place, ValuesAre::Samples));
        if line.ends_with(':') && parents.len() < DEEPEST {
            parents.push((indent, name.to_owned()));
        }
    }
    Some(fields)
}
