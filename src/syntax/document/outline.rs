//! A glance at YAML or JSON text that need not be valid.

use std::ops::Range;

use crate::words::regex;

/// No contract has its telling keys behind this many others.
const MOST_KEYS: usize = 1000;

/// The YAML between the two `---` lines at the top of a Markdown file.
pub fn front_matter(text: &str) -> Option<Range<usize>> {
    let start = regex!(r"\A\s*---[ \t]*\n").find(text)?.end();
    let end = regex!(r"(?m)^---[ \t]*$").find_at(text, start).map_or(text.len(), |fence| fence.start());
    Some(start..end)
}

/// The keys at the top level, each with its value if that is a short scalar.
pub fn top_level_keys(text: &str) -> Vec<(&str, &str)> {
    let preamble =
        regex!(r"\A(?:\s+|---|(?:#|//|%YAML|```)[^\n]*|(?s:/\*.*?\*/))*").find(text).map_or(0, |found| found.end());
    let body = &text[preamble..];
    match body.as_bytes() {
        [b'[', ..] => Vec::new(),
        [b'{', second, ..] if *second != b'{' => flow_keys(body),
        _ => {
            let line_start = text[..preamble].rfind('\n').map_or(0, |end| end + 1);
            let indent =
                Some(&text[line_start..preamble]).filter(|indent| indent.trim().is_empty()).unwrap_or_default();
            block_keys(&text[preamble - indent.len()..], indent)
        }
    }
}

fn block_keys<'a>(text: &'a str, indent: &str) -> Vec<(&'a str, &'a str)> {
    let lines = text.lines().filter_map(|line| line.strip_prefix(indent));
    let top = lines.filter(|line| !line.starts_with([' ', '\t', '-', '#']));
    top.filter_map(|line| line.split_once(':'))
        .map(|(key, rest)| (first_word(key), first_word(rest)))
        .take(MOST_KEYS)
        .collect()
}

fn flow_keys(text: &str) -> Vec<(&str, &str)> {
    let bytes = text.as_bytes();
    let (mut keys, mut depth, mut key_start, mut at) = (Vec::new(), 0_usize, None, 0);
    while let Some(skipped) = bytes.get(at..).and_then(|rest| rest.iter().position(|byte| *byte > b' '))
        && keys.len() < MOST_KEYS
    {
        at += skipped;
        match bytes[at] {
            b'"' => {
                at += 1;
                while at < bytes.len() && !matches!(bytes[at], b'"' | b'\n') {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
            }
            b'/' if bytes.get(at + 1) == Some(&b'/') && bytes[at - 1] != b':' => {
                at += text[at..].find('\n').unwrap_or(text.len() - at);
                key_start = key_start.map(|_| at);
            }
            b'{' | b'[' => {
                depth += 1;
                key_start = (depth == 1).then_some(at + 1);
            }
            b'}' | b']' => depth = depth.saturating_sub(1),
            b',' if depth == 1 => key_start = Some(at + 1),
            b':' if depth == 1 => {
                if let Some(start) = key_start.take() {
                    let key = &text[start..at];
                    let key = if key.contains('*') { key.rsplit("*/").next().unwrap_or_default() } else { key };
                    keys.push((first_word(key), first_word(&text[at + 1..])));
                }
            }
            _ => {}
        }
        at += 1;
    }
    keys
}

fn first_word(text: &str) -> &str {
    let text = text.trim_start().trim_start_matches(['"', '\'']);
    let ends = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | ',' | '{' | '}' | '[' | ']');
    &text[..text.find(ends).unwrap_or(text.len())]
}
