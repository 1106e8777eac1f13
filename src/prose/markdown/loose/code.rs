//! The members of a type in a programming language, or of a sketch in YAML, read line by line.

use regex::Captures;

use super::examples::{self, ValuesAre};
use super::fields::{FieldTree, LONGEST_NAME, LooseField};
use crate::model::Span;
use crate::syntax::document::example::Example;
use crate::words::regex;

const DEEPEST: usize = 6;

/// A type's name, and its text from the end of that name up to the next type.
pub struct DeclaredType {
    pub name: String,
    pub name_span: Span,
    pub body: Span,
}

pub fn declarations(source: &str, span: Span) -> Vec<DeclaredType> {
    let keyword = regex!(concat!(
        r"(?m)^[ \t]*(?:(?:export|public|pub|sealed|final|data|case|readonly|internal|abstract) +)*",
        r"(?:interface|type|class|record(?: class| struct)?|struct|message) +(\w+)"
    ));
    let found: Vec<Captures<'_>> = keyword.captures_iter(&source[span.range()]).collect();
    let ends = found.iter().skip(1).map(|next| span.start() + next.get_match().start()).chain([span.end()]);
    let declaration = |(found, end): (&Captures<'_>, usize)| {
        let name_end = span.start() + found.get_match().end();
        let name_span = (name_end - found[1].len()..name_end).into();
        DeclaredType { name: found[1].to_owned(), name_span, body: (name_end..end).into() }
    };
    found.iter().zip(ends).map(declaration).collect()
}

/// The members of a class, record, struct or message, in the body or as its parameters.
pub fn members(source: &str, body: Span) -> FieldTree {
    let forms = [
        // Go
        regex!(r#"^\w+\s+(?<type>\S+)\s+`.*json:"(?<name>\w+)"#),
        regex!(r"^(?<name>\p{Lu}\w*)\s+(?<type>[\[\]*]*(?:string|bool|u?int[0-9]*|float[0-9]+|\w+\.\w+))$"),
        // Python, Kotlin, Rust, Scala
        regex!(r"^(?:(?:pub|val|var|override|private) +)*(?<name>\w+\??) *: *(?<type>[^=]+?) *(?:=.*)?$"),
        // Java, C#, PHP, protobuf
        regex!(concat!(
            r"^(?:@\w+ +)*(?:(?:public|private|protected|final|readonly|required|optional) +)*",
            r"(?<type>(?:repeated )?\??[\w.]+(?:<.*>)?(?:\[\])?\??) +\$?(?<name>\w+) *(?:=[^>].*|\{ *get.*)?$"
        )),
    ];
    let mut fields = FieldTree::default();
    // Commas part members, except between the arguments of a generic type.
    let member = regex!(r"(?://|# ).*|(?:<[^<>\n]*(?:<[^<>\n]*>)?>|\[[^\[\]\n]*\]|`[^`\n]*`|\{ *get|[^,;(){}\n/#])+");
    let text = &source[body.range()];
    let methods =
        regex!(r"(?m)^[ \t]*(def|fun|func|fn|impl|return) ").find(text).map_or(text.len(), |found| found.start());
    for part in member.find_iter(&text[..methods]) {
        let Some(found) = forms.iter().find_map(|form| form.captures(part.as_str().trim())) else { continue };
        if !regex!("^(extends|implements|new|enum|oneof|import|package|public|private|static)$")
            .is_match(&found["type"])
        {
            let start = body.start() + part.end() - part.as_str().trim_start().len();
            fields.add(&found["name"], LooseField::of_type(&found["type"], (start..body.start() + part.end()).into()));
        }
    }
    fields
}

/// Lines of `name: value` or of a bare name, nested by indentation. `None` if any line is something else.
pub fn sketch(source: &str, span: Span) -> Option<FieldTree> {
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
