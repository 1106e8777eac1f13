//! YAML 1.2, with anchors, merge keys and the loose indentation that libyaml allows. `NO` and `on` stay text.

use std::ops::Range;
use std::sync::Arc;

use granit_parser::{ErrorKind, Event, Marker, Parser, ScalarStyle};
use rustc_hash::{FxHashMap, FxHashSet};

use super::node::{Map, MapEntry, Node, NodeKind, ScalarKind, too_many_nodes};
use super::plain_yaml;
use crate::model::{MAX_DEPTH, MAX_NODES, Problem, SourceFile, Span, too_deep};

const NON_BREAKING_SPACE: &str = "a non-breaking space stands where YAML needs an ordinary one";

/// A node with its size and height as they would be without aliases.
#[derive(Clone)]
struct Measured {
    node: Node,
    size: usize,
    height: usize,
}

/// A list or map whose end has not come yet.
struct Open {
    start: usize,
    anchor: usize,
    children: Vec<Node>,
    nodes_before: usize,
    height: usize,
}

pub fn parse(file: &Arc<SourceFile>, range: Range<usize>) -> Result<Vec<Node>, Problem> {
    plain_yaml::parse(&file.text[..range.end], range.start).map_or_else(|| any_yaml(file, range), |root| Ok(vec![root]))
}

pub(super) fn any_yaml(file: &Arc<SourceFile>, range: Range<usize>) -> Result<Vec<Node>, Problem> {
    let offset_of = |marker: &Marker| marker.byte_offset().map_or(range.end, |offset| range.start + offset);
    let as_libyaml = granit_parser::options! { block_scalar_eof_without_line_feed: true };
    let mut parser = Parser::new_from_str_with_options(&file.text[range.clone()], as_libyaml);
    let (mut roots, mut open, mut nodes) = (Vec::new(), Vec::<Open>::new(), 0);
    let mut anchors = FxHashMap::<usize, Measured>::default();
    while let Some(event) = parser.next_event() {
        let (event, marks) = event.map_err(|error| {
            let offset = offset_of(error.marker());
            let at = file.at(offset..offset);
            match error.kind() {
                ErrorKind::RecursionLimitExceeded => at.problem(too_deep()),
                _ if file.text[file.line_around(offset)].contains('\u{a0}') => at.problem(NON_BREAKING_SPACE),
                _ => at.problem(format!("not valid YAML: {}", error.info())),
            }
        })?;
        let start = offset_of(&marks.start);
        let end = offset_of(&marks.end).max(start);
        let span = Span::from(start..start + file.text[start..end].trim_end().len());
        let (anchor, done) = match event {
            Event::Scalar { value: text, style, anchor_id: anchor, tag, .. } => {
                let plain = matches!(style, ScalarStyle::Plain { .. }) && tag.is_none_or(|tag| tag.suffix() != "str");
                let has_wrong_space =
                    || text.starts_with('\u{a0}') || text.starts_with("-\u{a0}") || text.contains(":\u{a0}");
                if plain && !text.is_ascii() && has_wrong_space() {
                    return Err(file.at(span).problem(NON_BREAKING_SPACE));
                }
                let text = if plain { text.trim_end() } else { &text };
                let shape =
                    NodeKind::Scalar(if plain { ScalarKind::of_plain(text) } else { ScalarKind::String }, text.into());
                nodes += 1;
                (anchor, Measured { node: Node { span, shape }, size: 1, height: 0 })
            }
            Event::Alias { anchor_id: anchor, .. } => {
                let target =
                    anchors.get(&anchor).ok_or_else(|| file.at(span).problem("the alias is inside its own anchor"))?;
                nodes += target.size;
                (0, Measured { node: Node { span, shape: target.node.shape.clone() }, ..*target })
            }
            Event::SequenceStart { anchor_id: anchor, .. } | Event::MappingStart { anchor_id: anchor, .. }
                if open.len() < MAX_DEPTH =>
            {
                open.push(Open { start, anchor, children: Vec::new(), nodes_before: nodes, height: 0 });
                nodes += 1;
                continue;
            }
            Event::SequenceStart { .. } | Event::MappingStart { .. } => return Err(file.at(span).problem(too_deep())),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(closed) = open.pop() else { continue };
                let last =
                    closed.children.iter().map(|child| child.span).filter(|span| span.end() > span.start()).max();
                let flow =
                    file.text[closed.start..].starts_with(['{', '[']) && file.text[start..].starts_with(['}', ']']);
                let span = (closed.start..if flow { start + 1 } else { last.map_or(start, Span::end) }).into();
                let shape = match event {
                    Event::SequenceEnd { .. } => NodeKind::List(closed.children.into()),
                    _ => NodeKind::Map(map_of(file, &closed.children)?),
                };
                let size = nodes - closed.nodes_before;
                (closed.anchor, Measured { node: Node { span, shape }, size, height: closed.height + 1 })
            }
            Event::StreamEnd { .. } => break,
            _ => continue,
        };
        if nodes > MAX_NODES || open.len() + done.height > MAX_DEPTH {
            return Err(file.at(span).problem(if nodes > MAX_NODES { too_many_nodes() } else { too_deep() }));
        }
        if anchor != 0 {
            anchors.insert(anchor, done.clone());
        }
        match open.last_mut() {
            Some(parent) => {
                parent.height = parent.height.max(done.height);
                parent.children.push(done.node);
            }
            None => roots.push(done.node),
        }
    }
    if roots.is_empty() {
        return Err(file.start().problem("the file is empty"));
    }
    Ok(roots)
}

fn map_of(file: &Arc<SourceFile>, children: &[Node]) -> Result<Arc<Map>, Problem> {
    let (mut members, mut merged) = (Vec::with_capacity(children.len() / 2), Vec::new());
    for [key, value] in children.as_chunks().0 {
        let NodeKind::Scalar(_, name) = &key.shape else {
            let cause = "a key must be text; put quotes around a value that starts with `{`";
            return Err(file.at(key.span).problem(cause));
        };
        match &value.shape {
            _ if &**name != "<<" => {
                members.push(MapEntry { key: name.clone(), key_span: key.span, value: value.clone() })
            }
            NodeKind::List(sources) => merged.extend(sources.iter()),
            _ => merged.push(value),
        }
    }
    if !merged.is_empty() {
        let mut taken: FxHashSet<_> = members.iter().map(|member| member.key.clone()).collect();
        for source in merged {
            let NodeKind::Map(source) = &source.shape else {
                return Err(file.at(source.span).problem("`<<` can only merge a map"));
            };
            members.extend(source.members.iter().filter(|member| taken.insert(member.key.clone())).cloned());
        }
    }
    Ok(Map::new(members))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::document::{Doc, front_matter};

    fn file(text: &str) -> Arc<SourceFile> {
        Arc::new(SourceFile::decode("a.yaml", "".into(), text.as_bytes()))
    }

    /// The values are those that PyYAML and libyaml give.
    #[test]
    fn loose_indentation_is_read() {
        for (text, expected) in [
            ("a:\n  b: [\n    x\n  ]\n", r#"{"a": {"b": ["x"]}}"#),
            ("a:\n  b: [\nx,\ny\n]\n", r#"{"a": {"b": ["x", "y"]}}"#),
            ("a:\n  - {\n  b: x\n}\n", r#"{"a": [{"b": "x"}]}"#),
            ("a:\n  b: \"x\ny\"\n", r#"{"a": {"b": "x y"}}"#),
            ("a:\n  b: 'x\n\ty'\n", r#"{"a": {"b": "x y"}}"#),
            ("a: |\n  x", r#"{"a": "x"}"#),
        ] {
            let (file, json) = (file(text), file(expected));
            let [own, other] = [&file, &json].map(|file| parse(file, 0..file.text.len()).unwrap());
            assert_eq!(Doc::new(&file, &own[0]).value(), Doc::new(&json, &other[0]).value(), "{text}");
        }
    }

    #[test]
    fn places_are_bytes_of_the_whole_file() {
        let file = file("---\nö: [ü, 1.10 ] # ß\nb: 'é' # c\n---\n");
        let roots = parse(&file, front_matter(&file.text).unwrap()).unwrap();
        let root = Doc::new(&file, &roots[0]);
        let places = [root.get("ö"), root.get("ö").unwrap().items().nth(1), root.get("b")].map(|doc| doc.unwrap().at());
        assert_eq!(places.each_ref().map(|at| at.text()), ["[ü, 1.10 ]", "1.10", "'é'"]);
    }
}
