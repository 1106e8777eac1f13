//! Fields that are sketched in a fence, in YAML or nearly so, read line by line.

use super::examples::{self, ValuesAre};
use super::fields::{FieldTree, LONGEST_NAME};
use crate::model::Span;
use crate::syntax::document::example::Example;
use crate::words::regex;

const DEEPEST: usize = 6;

/// Lines of `name: value` or of a bare name, nested by indentation. `None` if any line is something else.
pub fn fields(source: &str, span: Span) -> Option<FieldTree> {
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
