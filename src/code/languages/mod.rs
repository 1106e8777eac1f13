//! The front ends. Each turns one grammar's syntax tree into neutral declarations, and knows nothing of events.

mod csharp;
mod go;
mod java;
mod kotlin;
mod lowering;
mod python;
mod rust;
mod tree;
mod typescript;

use super::declarations::Module;
use super::language::Language;
use lowering::{FrontEnd, Lowering};

fn front_end(language: Language, path: &str) -> &'static FrontEnd {
    match language {
        Language::CSharp => &csharp::FRONT_END,
        Language::Java => &java::FRONT_END,
        Language::Kotlin => &kotlin::FRONT_END,
        Language::Go => &go::FRONT_END,
        // Only the other grammar reads `<T>value`, and only this one reads markup.
        Language::TypeScript if !path.to_ascii_lowercase().ends_with("ts") => &typescript::WITH_MARKUP,
        Language::TypeScript => &typescript::FRONT_END,
        Language::Python => &python::FRONT_END,
        Language::Rust => &rust::FRONT_END,
    }
}

pub fn parse(language: Language, path: &str, text: &str) -> Module {
    let front_end = front_end(language, path);
    let readable = if language == Language::Kotlin { kotlin::without_dollar_prefixes(text) } else { text.into() };
    match tree::parse(&(front_end.grammar)(), &readable) {
        Some(tree) => Lowering::run(front_end, text, tree.root_node()),
        None => Lowering::unparsed(text),
    }
}

/// The text of a declaration without its comments and layout.
pub fn tokens(language: Language, text: &str) -> String {
    let pattern = if language == Language::Python {
        crate::words::regex!(r#"(?s)(#[^\n]*|""".*?""")|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\w+|\S"#)
    } else {
        crate::words::regex!(r#"(?s)(//[^\n]*|/\*.*?\*/)|"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)*'|\w+|\S"#)
    };
    let code =
        pattern.captures_iter(text).filter(|found| found.get(1).is_none()).map(|found| found.get_match().as_str());
    // Formatters add and drop these, and swap the quotes.
    let words: Vec<&str> = code.filter(|token| !matches!(*token, "," | ";")).collect();
    words.join(" ").replace('\'', "\"")
}
