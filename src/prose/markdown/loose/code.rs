//! The types in a fence, as the front ends for source code read them.

use std::borrow::Cow;

use regex::Captures;

use super::examples::{self, ValuesAre};
use super::fields::{FieldTree, LooseField};
use super::mention::{FieldBlock, Form};
use super::names::{LooseName, NameForm};
use crate::code::Language;
use crate::code::snippet::{self, SnippetMember, SnippetType};
use crate::model::Span;
use crate::syntax::document::example::{self, Example};
use crate::words::regex;

/// `tag` is what the fence says of its language.
pub fn types(source: &str, tag: &str, span: Span) -> Vec<FieldBlock> {
    let text = &source[span.range()];
    // Most fences declare nothing, and need no parser.
    let openings: Vec<Captures<'_>> =
        regex!(r"(?m)^[ \t]*(?:[\w@]+ +)*?(interface|type|class|record|struct|message) +(\w+)(?<brace>[^(\n{]*\{)?")
            .captures_iter(text)
            .collect();
    let Some(first) = openings.first() else { return Vec::new() };
    let (language, readable) = readable(text, if &first[1] == "message" { "proto" } else { tag });
    let parsed = snippet::types_in(&readable, language);
    let shifted = |own: Span| Span::from(span.start() + own.start()..span.start() + own.end());
    let whole: rustc_hash::FxHashSet<usize> =
        parsed.iter().filter(|own| !own.is_spoiled).map(|own| own.name_span.start()).collect();

    // What no grammar takes may still be `name: type` in braces, as GraphQL and pseudocode are.
    let ends = openings.iter().skip(1).map(|next| next.get_match().start()).chain([text.len()]);
    let sketched = openings.iter().zip(ends).filter_map(|(opening, end)| {
        let name = opening.get(2).filter(|name| !whole.contains(&name.start()))?;
        let fields = braced_members(source, shifted((opening.name("brace")?.end() - 1..end).into()))?;
        Some((name.start(), block(name.as_str(), shifted(name.range().into()), span.start() + end, fields)))
    });
    let mut blocks: std::collections::BTreeMap<usize, FieldBlock> = sketched.collect();
    for SnippetType { name, name_span, span: extent, members, .. } in &parsed {
        let end = shifted(*extent).end();
        let read = || block(name, shifted(*name_span), end, fields(members, text, &shifted));
        blocks.entry(name_span.start()).or_insert_with(read);
    }
    blocks.into_values().filter(|block| !block.fields.is_empty()).collect()
}

/// A language without a front end is read as its nearest kin. Spaces keep every place where it is.
fn readable<'t>(text: &'t str, tag: &str) -> (Option<Language>, Cow<'t, str>) {
    let respelled = |pattern: &regex::Regex, word: fn(&str) -> &str| {
        pattern.replace_all(text, |found: &Captures<'_>| format!("{:1$}", word(&found[0]), found[0].len()))
    };
    match tag {
        "proto" | "protobuf" | "proto3" => {
            let foreign = regex!(
                r"(?m)^[ \t]*(syntax|edition|package|import|option|reserved)\b[^;\n]*;|\[[^\]\n]*\]|\b(message|oneof|repeated|optional|required) "
            );
            let word: fn(&str) -> &str = |own| if matches!(own, "message " | "oneof ") { "class" } else { "" };
            (Some(Language::Java), respelled(foreign, word))
        }
        "scala" => {
            let word: fn(&str) -> &str = |own| match own {
                "[" => "<",
                "]" => ">",
                _ => "",
            };
            (Some(Language::Kotlin), respelled(regex!(r"\bcase |[\[\]]|\bextends .*"), word))
        }
        "php" => {
            let foreign = regex!(r"<\?php|\w* ?function __construct\(|\)\s*\{\s*\}|\breadonly |[?$,]");
            (Some(Language::Java), respelled(foreign, |own| if own.starts_with([',', ')']) { ";" } else { "" }))
        }
        _ => (Language::of_tag(tag), text.into()),
    }
}

fn block(name: &str, name_span: Span, end: usize, fields: FieldTree) -> FieldBlock {
    let names = LooseName::new(name, name_span).filter(|name| name.likeness == NameForm::PastTense);
    FieldBlock { fields, form: Form::Code, span: (name_span.start()..end.max(name_span.end())).into(), names }
}

fn fields(members: &[SnippetMember], text: &str, shifted: &impl Fn(Span) -> Span) -> FieldTree {
    let mut all = FieldTree::default();
    for member in members {
        let (at, written) = (shifted(member.name_span), text.get(member.type_span.range()).unwrap_or_default());
        let mut field = if member.members.is_empty() {
            let is_repeated = text.get(..member.type_span.start()).is_some_and(|before| before.ends_with("repeated "));
            LooseField { is_list: is_repeated, ..LooseField::of_type(written.trim_start_matches(':'), at) }
        } else {
            let children = fields(&member.members, text, shifted);
            LooseField { children, is_list: member.is_list, ..LooseField::at(at) }
        };
        field.required = member.is_optional.then_some(false);
        all.add(&member.name, field);
    }
    all
}

fn braced_members(source: &str, body: Span) -> Option<FieldTree> {
    regex!(r"\A\{(\s|//.*|/\*[^/]*/)*(readonly )?\w+\??:").find(&source[body.range()])?;
    let (Example::Object(entries), _) = example::parse(source, body.range())? else { return None };
    Some(examples::fields(&entries, ValuesAre::Types))
}
