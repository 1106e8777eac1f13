//! Reads an example as people type it: JSON or the body of a type, with comments, `...`, placeholders, bare keys, and
//! commas missing or to spare.

use std::ops::Range;

use crate::model::Span;
use crate::words::regex;

/// Far below the limit for schemas, since each level becomes several of those.
const DEEPEST: usize = 24;

#[derive(Debug, Clone, PartialEq)]
pub enum Example {
    /// A string, without its quotes.
    Quoted(String),
    /// Anything else up to the next separator: a number, `null`, a type, a placeholder, or nothing.
    Bare(String),
    List(Vec<Example>),
    Object(Vec<Entry>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    /// As typed, with its `?` or `[]`.
    pub key: String,
    pub span: Span,
    pub value: Example,
}

/// The object or list that opens at the start of `range`, and where it ends. `None` if its brackets do not pair up.
pub fn parse(source: &str, range: Range<usize>) -> Option<(Example, usize)> {
    let mut parser = ExampleParser { source: source.get(..range.end)?, at: range.start };
    Some((parser.bracketed(0)?, parser.at))
}

struct ExampleParser<'s> {
    source: &'s str,
    at: usize,
}

impl<'s> ExampleParser<'s> {
    fn rest(&self) -> &'s str {
        &self.source[self.at..]
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.rest().starts_with(text);
        self.at += if is_next { text.len() } else { 0 };
        is_next
    }

    fn take(&mut self, pattern: &regex::Regex) -> &'s str {
        let found = pattern.find(self.rest()).map_or("", |found| found.as_str());
        self.at += found.len();
        found
    }

    /// Skips white space, separators, comments, and the `>` of a quotation.
    fn skip_to_item(&mut self) {
        self.take(regex!(r"\A(?:[\s,;，>]|(?://|#|<-|←|-- ).*|/\*(?s:.*?)(?:\*/|\z))*"));
    }

    fn bracketed(&mut self, depth: usize) -> Option<Example> {
        if depth > DEEPEST {
            return None;
        }
        if self.eat("{") {
            let entries = self.items("}", |parser| parser.entry(depth))?;
            return Some(Example::Object(entries.into_iter().flatten().collect()));
        }
        if self.eat("[") {
            return self.items("]", |parser| parser.value(depth)).map(Example::List);
        }
        None
    }

    fn items<T>(&mut self, closer: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        loop {
            self.skip_to_item();
            if self.eat(closer) {
                return Some(items);
            }
            let start = self.at;
            items.push(item(self)?);
            if self.at == start {
                return None;
            }
        }
    }

    /// The inner `None` is for text that only stands for more entries, such as `...other fields`.
    fn entry(&mut self, depth: usize) -> Option<Option<Entry>> {
        self.take(regex!(r"\Areadonly +"));
        let start = self.at;
        let (name, is_quoted) = match self.quoted() {
            Some(name) => (name, true),
            None => (self.take(regex!(r"\A[\w$@][\w$.-]*")), false),
        };
        let span = Span::from(start..self.at);
        let key = [name, self.take(regex!(r"\A(\[\])?\??"))].concat();
        let is_name = name.contains(char::is_alphanumeric) && !regex!(r"^(\.\.\.|…|<|//)").is_match(name);
        let value = if !self.take(regex!(r"\A[ \t]*[:=：]\s*")).is_empty() {
            self.value(depth)?
        } else if self.rest().trim_start_matches(' ').starts_with(['{', '[']) && !name.is_empty() {
            self.take(regex!(r"\A *"));
            self.value(depth)?
        } else {
            let words = self.bare();
            if is_quoted || !(words.is_empty() || words.starts_with('(')) {
                return Some(None);
            }
            Example::Bare(String::new())
        };
        Some(is_name.then_some(Entry { key, span, value }))
    }

    fn value(&mut self, depth: usize) -> Option<Example> {
        let start = self.at;
        let is_generic_list = regex!(r"\A(Array|List)<\{").is_match(self.rest());
        if is_generic_list {
            self.take(regex!(r"\A\w+<"));
        }
        if self.rest().starts_with(['{', '[']) && !regex!(r"\A\{\{[ \w.]+\}\}").is_match(self.rest()) {
            let inner = self.bracketed(depth + 1)?;
            let is_list = self.eat("[]") || is_generic_list;
            self.alternatives();
            return Some(if is_list { Example::List(vec![inner]) } else { inner });
        }
        let Some(text) = self.quoted() else { return Some(Example::Bare(self.bare().to_owned())) };
        Some(match self.alternatives() {
            true => Example::Bare(self.source[start..self.at].trim().to_owned()),
            false => Example::Quoted(text.to_owned()),
        })
    }

    /// Skips `| "other" | null` behind a value.
    fn alternatives(&mut self) -> bool {
        let follow = !self.take(regex!(r"\A *\|")).is_empty();
        if follow {
            self.bare();
        }
        follow
    }

    fn quoted(&mut self) -> Option<&'s str> {
        let text = self.take(regex!(r#"\A("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|“[^“”\n]*”|`[^`\n]*`)"#));
        let mut inner = text.chars();
        inner.next().and(inner.next_back()).map(|_| inner.as_str())
    }

    /// Up to a separator outside brackets, a comment, or the end of the line.
    fn bare(&mut self) -> &'s str {
        let (rest, mut open) = (self.rest(), 0_usize);
        let mut ends = |at: usize, character: char| {
            match character {
                '\n' => return true,
                ',' | ';' | '，' | '}' | ']' if open == 0 => return true,
                '/' | '#' if rest[..at].ends_with(' ') => return regex!(r"\A(//|/\*|# )").is_match(&rest[at..]),
                '(' | '[' | '{' | '<' => open += 1,
                ')' | ']' | '}' | '>' => open = open.saturating_sub(1),
                _ => {}
            }
            false
        };
        let end = rest.char_indices().find(|(at, character)| ends(*at, *character)).map_or(rest.len(), |(at, _)| at);
        self.at += end;
        rest[..end].trim()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sketch(example: &Example) -> String {
        let joined = |parts: Vec<String>| parts.join(" ");
        match example {
            Example::Quoted(text) => format!("'{text}'"),
            Example::Bare(text) => text.clone(),
            Example::List(items) => format!("[{}]", joined(items.iter().map(sketch).collect())),
            Example::Object(entries) => {
                let entries = entries.iter().map(|entry| format!("{}={}", entry.key, sketch(&entry.value)));
                format!("{{{}}}", joined(entries.collect()))
            }
        }
    }

    const TYPED: [(&str, &str); 7] = [
        ("{\"a\": 1, // one\n /* b */ \"b\": \"x//y\",\n ...\n}", "{a=1 b='x//y'}"),
        ("{\"a\": [ ... ], \"b\": { … }, \"...\": \"...\"}", "{a=[...] b={}}"),
        ("{ id, jars[], cook: {name}, ...changed fields }", "{id= jars[]= cook={name=}}"),
        ("{\n a?: Map<string, int>;\n b: 'x' | 'y'\n c: {d: 1}[]\n}", "{a?=Map<string, int> b='x' | 'y' c=[{d=1}]}"),
        ("{ a: Array<{ b: string }>; c: <some id> }", "{a=[{b=string}] c=<some id>}"),
        ("{“a”: “é”， 'b': {{ id }}\n> \"c\": -1.5}", "{a='é' b={{ id }} c=-1.5}"),
        ("{\"a\": 1\n\"b\": 2}", "{a=1 b=2}"),
    ];

    #[test]
    fn examples_are_read_as_typed() {
        for (text, expected) in TYPED {
            let (example, end) = parse(text, 0..text.len()).unwrap();
            assert_eq!((sketch(&example).as_str(), end), (expected, text.len()));
        }
    }

    #[test]
    fn brackets_must_pair_up() {
        for text in ["{\"a\": 1", "{\"a\": [1}", "} [", "{ /* a }", &"[".repeat(100_000)] {
            assert_eq!(parse(text, 0..text.len()), None);
        }
    }

    #[test]
    fn mutated_examples_end_within_their_text() {
        let marks: Vec<char> = "{}[]<>()\"'`“”\\/*#|:,;?.… \né1".chars().collect();
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..5_000 {
            let mut characters: Vec<char> = TYPED[round % TYPED.len()].0.chars().collect();
            for _ in 0..random.usize(1..5) {
                let at = random.usize(1..characters.len());
                characters.splice(at..at + random.usize(..2), random.choice(marks.iter().copied()));
            }
            let text = String::from_iter(characters);
            if let Some((_, end)) = parse(&text, 0..text.len()) {
                assert!(text[..end].ends_with('}'), "{text}");
            }
        }
    }
}
