//! The statements of an IDL file: its protocol or namespace, its imports and its named types.

use std::sync::Arc;

use super::lexer::{IdlToken, IdlTokenKind, doc_text};
use crate::model::{MAX_DEPTH, Problem, SourceFile, Span, too_deep};
use crate::syntax::document::{MapBuilder, Node};
use crate::words::shorten;

pub type Parsed<T> = Result<T, Problem>;

pub struct IdlParser<'f> {
    pub file: &'f Arc<SourceFile>,
    tokens: Vec<IdlToken>,
    position: usize,
    depth: usize,
}

/// What the statements of a file have given so far.
#[derive(Default)]
struct Contents {
    namespace: Option<Node>,
    main_schema: Option<Node>,
    imports: Vec<Node>,
    types: Vec<Node>,
}

impl<'f> IdlParser<'f> {
    pub fn new(file: &'f Arc<SourceFile>, tokens: Vec<IdlToken>) -> Self {
        Self { file, tokens, position: 0, depth: 0 }
    }

    pub fn root(mut self) -> Parsed<Node> {
        if self.next().kind == IdlTokenKind::End {
            return Err(self.file.start().problem("the file is empty"));
        }
        let mut contents = Contents::default();
        let annotations = self.annotations()?;
        if self.take("protocol") {
            contents.namespace = annotations.get("namespace").cloned();
            self.protocol(&mut contents)?;
        } else {
            // The annotations were those of the first type.
            self.position = 0;
            self.schema_file(&mut contents)?;
        }
        if self.next().kind != IdlTokenKind::End {
            return Err(self.expected("the end of the file"));
        }

        let span = self.since(self.tokens[0]);
        let mut root = MapBuilder::default();
        root.set("imports", Node::list(contents.imports, span));
        root.set("types", Node::list(contents.types, span));
        if let Some(schema) = contents.main_schema {
            root.set("schema", schema);
        }
        Ok(root.finish(span))
    }

    fn protocol(&mut self, contents: &mut Contents) -> Parsed<()> {
        let name = self.next();
        self.name()?;
        if let Some((namespace, _)) = self.text(name).replace('`', "").rsplit_once('.') {
            contents.namespace = Some(Node::string(namespace, name.span));
        }
        self.need("{")?;
        while !self.take("}") {
            if !self.import_or_named_type(contents)? {
                self.message()?;
            }
        }
        Ok(())
    }

    fn schema_file(&mut self, contents: &mut Contents) -> Parsed<()> {
        if self.take("namespace") {
            contents.namespace = Some(self.name()?);
            self.need(";")?;
        }
        if self.take("schema") {
            contents.main_schema = Some(self.main_schema(contents.namespace.as_ref())?);
            self.need(";")?;
        }
        while self.next().kind != IdlTokenKind::End {
            if !self.import_or_named_type(contents)? {
                return Err(self.expected("`protocol`, `import`, `record`, `enum` or `fixed`"));
            }
        }
        Ok(())
    }

    /// False if something else comes, of which only the annotations are then taken.
    fn import_or_named_type(&mut self, contents: &mut Contents) -> Parsed<bool> {
        if self.take("import") {
            if !["idl", "schema", "protocol"].into_iter().any(|kind| self.take(kind)) {
                return Err(self.expected("`idl`, `schema` or `protocol`"));
            }
            contents.imports.push(self.string()?);
            self.need(";")?;
            return Ok(true);
        }
        let first = self.next();
        let mut members = self.annotations()?;
        let keyword = self.next();
        let body = match self.text(keyword) {
            "record" | "error" => Self::record_body,
            "enum" => Self::enum_body,
            "fixed" => Self::fixed_body,
            _ => return Ok(false),
        };
        self.advance();
        members.set("type", Node::string(self.text(keyword), keyword.span));
        members.set("name", self.name()?);
        if let (None, Some(namespace)) = (members.get("namespace"), &contents.namespace) {
            members.set("namespace", namespace.clone());
        }
        self.document(&mut members, &[keyword, first]);
        body(self, &mut members)?;
        contents.types.push(members.finish(self.since(first)));
        Ok(true)
    }

    fn record_body(&mut self, record: &mut MapBuilder) -> Parsed<()> {
        let open = self.need("{")?;
        let mut fields = Vec::new();
        while !self.take("}") {
            let first = self.next();
            let field_type = self.full_type()?;
            fields.push(self.variable(first, &field_type)?);
            while self.take(",") {
                fields.push(self.variable(first, &field_type)?);
            }
            self.need(";")?;
        }
        record.set("fields", Node::list(fields, self.since(open)));
        Ok(())
    }

    fn enum_body(&mut self, members: &mut MapBuilder) -> Parsed<()> {
        let open = self.need("{")?;
        let symbols = self.separated("}", |parser| {
            parser.annotations()?;
            parser.name()
        })?;
        members.set("symbols", Node::list(symbols, self.since(open)));
        if self.take("=") {
            members.set("default", self.name()?);
            self.need(";")?;
        }
        Ok(())
    }

    fn fixed_body(&mut self, members: &mut MapBuilder) -> Parsed<()> {
        self.need("(")?;
        members.set("size", self.number()?);
        self.need(")")?;
        self.need(";")?;
        Ok(())
    }

    /// A remote call. `void` parses as the name of a type.
    fn message(&mut self) -> Parsed<()> {
        self.full_type()?;
        self.name()?;
        self.need("(")?;
        self.separated(")", |parser| {
            let first = parser.next();
            let parameter_type = parser.full_type()?;
            parser.variable(first, &parameter_type)
        })?;
        if self.take("throws") {
            self.separated(";", Self::name)?;
        } else {
            self.take("oneway");
            self.need(";")?;
        }
        Ok(())
    }

    /// Any number of `@name(value)`.
    pub fn annotations(&mut self) -> Parsed<MapBuilder> {
        let mut members = MapBuilder::default();
        while self.take("@") {
            let key = self.next();
            self.name()?;
            self.need("(")?;
            members.set_written(&self.text(key).replace('`', ""), key.span, self.value()?);
            self.need(")")?;
        }
        Ok(members)
    }

    /// Sets `doc` from the first of these tokens that has a doc comment.
    pub fn document(&self, members: &mut MapBuilder, tokens: &[IdlToken]) {
        if let Some(comment) = tokens.iter().find_map(|token| token.doc_comment) {
            members.set("doc", Node::string(&doc_text(&self.file.text[comment.range()]), comment));
        }
    }

    /// Items with commas between them, up to and with `close`.
    pub fn separated<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(close) {
            if !items.is_empty() && !self.take(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Runs a step that may call itself.
    pub fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_DEPTH {
            return Err(self.file.at(self.next().span).problem(too_deep()));
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    pub fn name(&mut self) -> Parsed<Node> {
        let token = self.need_kind(IdlTokenKind::Word, "a name")?;
        Ok(Node::string(&self.text(token).replace('`', ""), token.span))
    }

    pub fn next(&self) -> IdlToken {
        self.tokens[self.position]
    }

    pub fn text(&self, token: IdlToken) -> &'f str {
        &self.file.text[token.span.range()]
    }

    /// It never moves past the end.
    pub fn advance(&mut self) -> IdlToken {
        let token = self.next();
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        token
    }

    /// Takes this keyword or symbol if it comes next.
    pub fn take(&mut self, text: &str) -> bool {
        let is_next = self.text(self.next()) == text;
        if is_next {
            self.advance();
        }
        is_next
    }

    pub fn need(&mut self, text: &str) -> Parsed<IdlToken> {
        let token = self.next();
        if self.take(text) { Ok(token) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn need_kind(&mut self, kind: IdlTokenKind, what: &str) -> Parsed<IdlToken> {
        if self.next().kind == kind { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    /// From `first` to the last token that was taken.
    pub fn since(&self, first: IdlToken) -> Span {
        first.span.to(self.tokens[self.position.saturating_sub(1)].span)
    }

    pub fn expected(&self, what: &str) -> Problem {
        let found = match self.next().kind {
            IdlTokenKind::End => "the end of the file".to_owned(),
            _ => format!("`{}`", shorten(self.text(self.next()), 40)),
        };
        self.file.at(self.next().span).problem(format!("not valid Avro IDL: expected {what}, not {found}"))
    }
}
