//! The tokens of Avro IDL, each with the doc comment before it.

use std::sync::Arc;

use crate::model::{MAX_NODES, Problem, SourceFile, Span};
use crate::words::regex;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IdlTokenKind {
    /// A keyword or a name, with its dots, dashes and backticks.
    Word,
    Number,
    String,
    Symbol,
    End,
}

#[derive(Debug, Clone, Copy)]
pub struct IdlToken {
    pub kind: IdlTokenKind,
    pub span: Span,
    pub doc_comment: Option<Span>,
}

/// The last token is `End`.
pub fn tokens(file: &Arc<SourceFile>) -> Result<Vec<IdlToken>, Problem> {
    // Avro ignores whatever follows the end-of-file mark of old editors.
    let text = file.text.split('\u{1a}').next().unwrap_or_default();
    let (mut tokens, mut doc_comment, mut start) = (Vec::new(), None, 0);
    loop {
        let rest = text[start..].trim_start_matches([' ', '\t', '\n', '\u{c}']);
        start = text.len() - rest.len();
        let problem = |cause: String| file.at(start..start).problem(cause);
        if let Some(length) = comment_length(rest).map_err(problem)? {
            if rest.starts_with("/**") && length > "/**/".len() {
                doc_comment = Some(Span::from(start..start + length));
            }
            start += length;
            continue;
        }
        let (kind, length) = first_token(rest).map_err(problem)?;
        if tokens.len() > MAX_NODES {
            return Err(problem(format!("the file has more than the limit of {MAX_NODES} words and symbols")));
        }
        tokens.push(IdlToken { kind, span: Span::from(start..start + length), doc_comment: doc_comment.take() });
        if kind == IdlTokenKind::End {
            return Ok(tokens);
        }
        start += length;
    }
}

fn comment_length(text: &str) -> Result<Option<usize>, String> {
    if text.starts_with("//") {
        return Ok(Some(text.find('\n').unwrap_or(text.len())));
    }
    let Some(inside) = text.strip_prefix("/*") else { return Ok(None) };
    let length = inside.find("*/").ok_or("the comment has no end")?;
    Ok(Some(length + "/**/".len()))
}

fn first_token(text: &str) -> Result<(IdlTokenKind, usize), String> {
    let Some(first) = text.chars().next() else { return Ok((IdlTokenKind::End, 0)) };
    let (kind, pattern) = match first {
        '(' | ')' | '{' | '}' | '[' | ']' | '<' | '>' | ':' | ';' | ',' | '@' | '=' | '?' => {
            return Ok((IdlTokenKind::Symbol, 1));
        }
        '\u{a0}' => return Err("a non-breaking space stands where Avro IDL needs an ordinary one".to_owned()),
        '"' => (IdlTokenKind::String, regex!(r#"\A"(?:[^"\\\n]|\\.)*""#)),
        '0'..='9' | '-' | '+' | '.' => (IdlTokenKind::Number, regex!(r"\A[-+]?(?:[eEpP][-+]|[0-9A-Za-z.])+")),
        _ => (IdlTokenKind::Word, regex!(r"\A(?:`\w+`|\w+)(?:[.-](?:`\w+`|\w+))*")),
    };
    match pattern.find(text) {
        Some(found) => Ok((kind, found.end())),
        None if kind == IdlTokenKind::String => Err("the string has no closing quote on its line".to_owned()),
        None => Err(format!("not valid Avro IDL: unexpected `{}`", first.escape_debug())),
    }
}

/// The words of a `/** ... */`, without the stars or the indentation that its lines share.
pub fn doc_text(comment: &str) -> String {
    let inside = comment["/**".len()..comment.len() - "*/".len()].trim();
    let (first, rest) = inside.split_once('\n').unwrap_or((inside, ""));
    let written = || rest.lines().filter(|line| !line.trim().is_empty());
    let is_starred = written().all(|line| line.trim_start().starts_with('*'));
    let indent = written().map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min().unwrap_or(0);
    let later_lines = rest.lines().map(|line| match is_starred {
        true => without_stars(line),
        false => line.get(indent..).unwrap_or_default(),
    });
    let first = if is_starred && first.starts_with('*') { without_stars(first) } else { first };
    [first].into_iter().chain(later_lines).map(str::trim_end).collect::<Vec<_>>().join("\n").trim().to_owned()
}

fn without_stars(line: &str) -> &str {
    let text = line.trim_start().trim_start_matches('*');
    text.strip_prefix(' ').unwrap_or(text)
}
