//! Parsing with tree-sitter, and moving about in its trees.

use std::ops::ControlFlow;

pub use tree_sitter::Node;
use tree_sitter::{InputEdit, Language, ParseOptions, ParseState, Parser, Point, Tree};

use crate::code::declarations::At;
use crate::model::Span;

/// `None` if recovering from errors takes far more steps than any sound text of this length would.
pub fn parse(grammar: &Language, text: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(grammar).ok()?;
    // The parser reports once in a hundred steps.
    let mut reports_left = 1000 + text.len() / 10;
    let mut on_progress = |_: &ParseState| {
        reports_left -= 1;
        if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut on_progress);
    // Kotlin's scanner looks for the end of an annotation's line forever, so the last line gets one while it is parsed.
    let (bytes, end) = (text.as_bytes(), text.len());
    let mut read = |at: usize, _| if at == end { b"\n" } else { bytes.get(at..).unwrap_or_default() };
    let mut tree = parser.parse_with_options(&mut read, None, Some(options))?;
    let last = Point::new(text.matches('\n').count(), end - text.rfind('\n').map_or(0, |newline| newline + 1));
    tree.edit(&InputEdit {
        start_byte: end,
        old_end_byte: end + 1,
        new_end_byte: end,
        start_position: last,
        old_end_position: Point::new(last.row + 1, 0),
        new_end_position: last,
    });
    Some(tree)
}

pub trait Navigate<'t>: Sized {
    /// Its named children, without comments.
    fn parts(self) -> Vec<Node<'t>>;
    /// All its children, without comments.
    fn tokens(self) -> Vec<Node<'t>>;
    fn field(self, name: &str) -> Option<Node<'t>>;
    fn fields(self, name: &str) -> Vec<Node<'t>>;
    fn at(self) -> At;

    fn first(self) -> Option<Node<'t>> {
        self.parts().first().copied()
    }

    fn last(self) -> Option<Node<'t>> {
        self.parts().pop()
    }

    fn part(self, kind: &str) -> Option<Node<'t>> {
        self.tokens().into_iter().find(|part| part.kind() == kind)
    }

    fn parts_of(self, kind: &str) -> Vec<Node<'t>> {
        self.parts().into_iter().filter(|part| part.kind() == kind).collect()
    }

    fn has(self, kind: &str) -> bool {
        self.part(kind).is_some()
    }

    /// The first named child after a token such as `=`.
    fn after(self, token: &str) -> Option<Node<'t>> {
        self.tokens().into_iter().skip_while(|part| part.kind() != token).skip(1).find(Node::is_named)
    }
}

impl<'t> Navigate<'t> for Node<'t> {
    fn parts(self) -> Vec<Node<'t>> {
        self.named_children(&mut self.walk()).filter(|part| !part.kind().ends_with("comment")).collect()
    }

    fn tokens(self) -> Vec<Node<'t>> {
        self.children(&mut self.walk()).filter(|part| !part.kind().ends_with("comment")).collect()
    }

    fn field(self, name: &str) -> Option<Node<'t>> {
        self.child_by_field_name(name)
    }

    fn fields(self, name: &str) -> Vec<Node<'t>> {
        self.children_by_field_name(name, &mut self.walk()).filter(Node::is_named).collect()
    }

    fn at(self) -> At {
        At(self.byte_range().into())
    }
}

/// A child that is absent has no children, so that a broken tree needs no case of its own.
impl<'t> Navigate<'t> for Option<Node<'t>> {
    fn parts(self) -> Vec<Node<'t>> {
        self.map(Node::parts).unwrap_or_default()
    }

    fn tokens(self) -> Vec<Node<'t>> {
        self.map(Node::tokens).unwrap_or_default()
    }

    fn field(self, name: &str) -> Option<Node<'t>> {
        self?.field(name)
    }

    fn fields(self, name: &str) -> Vec<Node<'t>> {
        self.map(|node| node.fields(name)).unwrap_or_default()
    }

    fn at(self) -> At {
        self.map(Node::at).unwrap_or_default()
    }
}

pub fn kind(node: Option<Node<'_>>) -> &str {
    node.map_or("", |node| node.kind())
}

/// The operands of `a | b | c`, which the grammars nest as deep as it is long.
pub fn operands(node: Node<'_>) -> Vec<Node<'_>> {
    let (mut found, mut waiting) = (Vec::new(), vec![node]);
    while let Some(next) = waiting.pop() {
        if next.kind() == node.kind() { waiting.extend(next.parts().into_iter().rev()) } else { found.push(next) }
    }
    found
}

pub fn errors(root: Node<'_>) -> Vec<Span> {
    let (mut found, mut waiting) = (Vec::new(), vec![root]);
    while let Some(node) = waiting.pop() {
        if node.is_error() || node.is_missing() {
            found.push(node.at().0);
        } else if node.has_error() {
            waiting.extend(node.children(&mut node.walk()));
        }
    }
    found.sort();
    found
}
