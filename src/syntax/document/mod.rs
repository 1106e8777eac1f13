//! YAML and JSON as one tree that keeps the place and the spelling of every scalar.

mod cursor;
pub mod example;
mod json;
mod node;
mod outline;
mod plain_yaml;
pub mod strict_json;
mod yaml;

pub use cursor::Doc;
pub use node::{MapBuilder, Node, NodeKind, ScalarKind};
pub use outline::{front_matter, top_level_keys};

use std::sync::Arc;

use super::file_type;
use crate::model::{Problem, SourceFile};

/// Every document of a YAML or JSON file, or the front matter of a Markdown file. There is at least one.
pub fn parse(file: &Arc<SourceFile>) -> Result<Vec<Node>, Problem> {
    if let Some(flaw) = file.flaw {
        return Err(file.start().problem(flaw));
    }
    match file_type::extension(&file.path).as_deref() {
        _ if file_type::is_markdown(&file.path) => yaml::parse(file, front_matter(&file.text).unwrap_or_default()),
        Some("json" | "jsonc" | "avsc" | "avro") => json::parse(file),
        Some("yaml" | "yml") => yaml::parse(file, 0..file.text.len()),
        _ if file.text.trim_start().starts_with('{') => json::parse(file),
        _ => yaml::parse(file, 0..file.text.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Texts of a few pieces each, of which `quick` must read `least`. `full` must read those as the same tree.
    fn agree(pieces: &[&str], least: usize, quick: fn(&str) -> Option<Node>, full: fn(&Arc<SourceFile>) -> Vec<Node>) {
        let (mut rng, mut read) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..40_000 {
            let text: String = (0..rng.u8(1..8)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            let Some(root) = quick(&text) else { continue };
            let file = Arc::new(SourceFile::decode("a", "".into(), text.as_bytes()));
            assert_eq!(format!("{:?}", [root]), format!("{:?}", full(&file)), "{text:?}");
            read += 1;
        }
        assert!(read >= least, "{read}");
    }

    #[test]
    fn plain_yaml_is_read_as_the_full_parser_reads_it() {
        let lines = ["a: b\n", "a:\n", "  c: 1.0\n", "  d:\n", "    e: f g\n", "- h\n", "  - i: j\n", "k: [l, 'm']\n"];
        let bits =
            ["\n", " ", "- ", "-", "# n", " #", ":", ": ", "o", "null", "\"p\"", "''", "[", "]", ",", "{", "&", "---"];
        let pieces = [&lines[..], &lines, &bits].concat();
        let full = |file: &Arc<SourceFile>| yaml::any_yaml(file, 0..file.text.len()).unwrap_or_default();
        agree(&pieces, 2_000, |text| plain_yaml::parse(text, 0), full);
    }

    #[test]
    fn strict_json_is_read_as_the_parser_with_comments_reads_it() {
        let pieces = [
            "{",
            "}",
            "[",
            "]",
            ",",
            " ",
            "\n",
            r#""a": "#,
            r#""\u00e9\n""#,
            "-1.50e3",
            "true",
            r#"{"é": null, "é": []}"#,
        ];
        agree(&pieces, 1_000, |text| strict_json::parse(text).ok(), |file| Vec::from_iter(json::with_comments(file)));
    }
}
