//! The grammar of a `.proto` file.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::lexer::{Lexer, Token, TokenKind};
use super::validate::validate;
use super::{
    Declaration, Enum, EnumValue, Extension, Field, File, Import, Label, Message, Oneof, OptionValue, RpcType, Scalar,
    TypeName, setting,
};
use crate::model::{MAX_DEPTH, MAX_FIELDS, Problem, SourceFile, too_deep};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Proto2,
    Proto3,
    Edition,
}

struct Parser<'a> {
    tokens: Lexer<'a>,
    file: File,
    dialect: Dialect,
    options: Vec<OptionValue>,
    /// Those of the messages that are still open. Each takes its own when it closes, in a list of the exact size.
    fields: Vec<Field>,
    depth: usize,
    statements: usize,
}

pub fn parse(source: &Arc<SourceFile>) -> Result<File, Problem> {
    let file = File {
        source: Arc::clone(source),
        package: String::new(),
        imports: Vec::new(),
        messages: Vec::new(),
        enums: Vec::new(),
        rpc_types: Vec::new(),
        extensions: Vec::new(),
    };
    let mut parser = Parser {
        tokens: Lexer::new(source)?,
        file,
        dialect: Dialect::Proto2,
        options: Vec::new(),
        fields: Vec::new(),
        depth: 0,
        statements: 0,
    };
    parser.dialect()?;
    while parser.tokens.ahead.kind != TokenKind::End {
        parser.top_level()?;
    }
    let file = parser.finish();
    validate(&file).map(|()| file)
}

fn qualify(scope: &str, name: &str) -> String {
    if scope.is_empty() || name.is_empty() { [scope, name].concat() } else { [scope, ".", name].concat() }
}

impl<'a> Parser<'a> {
    fn dialect(&mut self) -> Result<(), Problem> {
        if self.tokens.is("syntax") || self.tokens.is("edition") {
            let keyword = self.tokens.take()?.text;
            self.tokens.expect("=")?;
            self.dialect = match (keyword, self.tokens.string()?.as_str()) {
                ("syntax", "proto2") => Dialect::Proto2,
                ("syntax", "proto3") => Dialect::Proto3,
                ("edition", "2023" | "2024") => Dialect::Edition,
                (_, other) => {
                    let known = "proto2, proto3, and editions 2023 and 2024 are known";
                    return Err(self.file.problem(self.tokens.taken, format!("unknown {keyword} `{other}`; {known}")));
                }
            };
            self.tokens.expect(";")?;
        }
        Ok(())
    }

    fn top_level(&mut self) -> Result<(), Problem> {
        let known = [";", "package", "import", "option", "message", "enum", "service", "extend", "export", "local"];
        if !known.contains(&self.tokens.ahead.text) {
            return Err(self.tokens.expected("`message`, `enum`, `service`, `import`, `package` or `option`"));
        }
        let first = self.tokens.take()?;
        match first.text {
            ";" => Ok(()),
            "package" => {
                self.file.package = self.tokens.dotted_name()?.into_owned();
                self.tokens.expect(";")
            }
            "import" => {
                let public = self.tokens.accept("public")?;
                let _modified = self.tokens.accept("weak")? || self.tokens.accept("option")?;
                let path = self.tokens.string()?;
                self.tokens.expect(";")?;
                self.file.imports.push(Import { path, public, span: first.span.to(self.tokens.taken) });
                Ok(())
            }
            "option" => self.tokens.option_statement(&mut self.options),
            "service" => self.service(),
            _ if self.nested_declaration(first, None)? => Ok(()),
            _ => Err(self.tokens.expected("`message` or `enum`")),
        }
    }

    /// Parses a message, enum or extension, if `first` starts one.
    fn nested_declaration(&mut self, first: Token<'a>, parent: Option<usize>) -> Result<bool, Problem> {
        let visibility = self.dialect == Dialect::Edition && matches!(first.text, "export" | "local");
        let declares = self.tokens.is("message") || self.tokens.is("enum");
        match if visibility && declares { self.tokens.take()?.text } else { first.text } {
            "message" => {
                let name = self.tokens.word()?;
                self.message(first, name, parent)?;
            }
            "enum" => self.enumeration(first, parent)?,
            "extend" => self.extension(parent)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn scope(&self, parent: Option<usize>) -> &str {
        parent.map_or("", |parent| &self.file.messages[parent].declaration.full_name)
    }

    fn declaration(&self, first: Token<'a>, name: Token<'a>, parent: Option<usize>) -> Declaration {
        let full_name = qualify(self.scope(parent), name.text);
        let Token { span, comment, .. } = first;
        Declaration { full_name, name_span: name.span, span, comment, parent, ..Declaration::default() }
    }

    /// The first token of the next statement in a block, or `None` at its end.
    #[inline]
    fn statement(&mut self) -> Result<Option<Token<'a>>, Problem> {
        self.statements += 1;
        if self.statements > MAX_FIELDS {
            let cause = format!("the file has more than the limit of {MAX_FIELDS} fields and types");
            return Err(self.file.problem(self.tokens.taken, cause));
        }
        while self.tokens.accept(";")? {}
        if self.tokens.accept("}")? {
            Ok(None)
        } else if self.tokens.ahead.kind == TokenKind::Word || self.tokens.is(".") {
            self.tokens.take().map(Some)
        } else {
            Err(self.tokens.expected("a field, a declaration or `}`"))
        }
    }

    fn message(&mut self, first: Token<'a>, name: Token<'a>, parent: Option<usize>) -> Result<(), Problem> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.file.problem(name.span, too_deep()));
        }
        let (own, first_field) = (self.file.messages.len(), self.fields.len());
        self.file.messages.push(Message { declaration: self.declaration(first, name, parent), ..Message::default() });
        self.tokens.expect("{")?;
        while let Some(first) = self.statement()? {
            let declaration = &mut self.file.messages[own].declaration;
            match first.text {
                "option" => self.tokens.option_statement(&mut declaration.options)?,
                "reserved" => reserved(&mut self.tokens, declaration, (1 << 29) - 1)?,
                "extensions" => {
                    ranges(&mut self.tokens, 0)?;
                    self.tokens.bracketed_options()?;
                    self.tokens.expect(";")?;
                }
                "oneof" => self.oneof(own)?,
                _ if self.nested_declaration(first, Some(own))? => {}
                _ => {
                    let field = self.field(first, Some(own), None)?;
                    self.fields.push(field);
                }
            }
        }
        self.file.messages[own].fields = self.fields.split_off(first_field);
        self.file.messages[own].declaration.span = first.span.to(self.tokens.taken);
        self.depth -= 1;
        Ok(())
    }

    fn oneof(&mut self, message: usize) -> Result<(), Problem> {
        let name = self.tokens.word()?;
        let mut oneof = Oneof { name: name.text.to_owned(), span: name.span, options: Vec::new() };
        self.tokens.expect("{")?;
        while let Some(first) = self.statement()? {
            if first.text == "option" {
                self.tokens.option_statement(&mut oneof.options)?;
            } else {
                let field = self.field(first, Some(message), Some(self.file.messages[message].oneofs.len()))?;
                self.fields.push(field);
            }
        }
        self.file.messages[message].oneofs.push(oneof);
        Ok(())
    }

    fn field(&mut self, first: Token<'a>, parent: Option<usize>, oneof: Option<usize>) -> Result<Field, Problem> {
        let written = match first.text {
            "optional" => Some(Label::Optional),
            "required" => Some(Label::Required),
            "repeated" => Some(Label::Repeated),
            _ => None,
        };
        let start = if written.is_some() { self.tokens.take()? } else { first };
        let mut map_key = None;
        let mut type_name = if start.text == "map" && self.tokens.accept("<")? {
            map_key =
                Some(Scalar::named(self.tokens.ahead.text).ok_or_else(|| self.tokens.expected("a map's key type"))?);
            self.tokens.take()?;
            self.tokens.expect(",")?;
            let value = self.tokens.dotted_name()?;
            self.tokens.expect(">").map(|()| value)?
        } else {
            self.type_name(start)?
        };
        let type_span = first.span.to(self.tokens.taken);
        let name = self.tokens.word()?;
        self.tokens.expect("=")?;
        let (number, options) = (self.tokens.integer()?, self.tokens.bracketed_options()?);
        let group = type_name == "group" && self.tokens.is("{");
        if group {
            type_name = name.text.into();
            self.message(first, name, parent)?;
        } else {
            self.tokens.expect(";")?;
        }
        let unlabelled = oneof.is_some() || map_key.is_some();
        let label = match (written, self.dialect) {
            (Some(_), _) if unlabelled => Err("a map, or a member of a oneof, takes no label"),
            (Some(Label::Required), Dialect::Proto3 | Dialect::Edition) => Err("only proto2 has `required`"),
            (Some(Label::Optional), Dialect::Edition) => Err("editions have no `optional`"),
            (Some(label), _) => Ok(label),
            (None, _) if map_key.is_some() => Ok(Label::Repeated),
            (None, Dialect::Proto2) if !unlabelled => Err("a proto2 field needs `optional`, `required` or `repeated`"),
            (None, Dialect::Proto3) if !unlabelled => Ok(Label::Implicit),
            (None, _) => Ok(Label::Optional),
        };
        Ok(Field {
            name: if group { name.text.to_ascii_lowercase() } else { name.text.to_owned() },
            number,
            label: label.map_err(|cause| self.file.problem(type_span, cause))?,
            map_key,
            type_name: Scalar::named(&type_name)
                .map_or_else(|| TypeName::Named(type_name.into_owned()), TypeName::Scalar),
            own_type: None,
            delimited: group,
            checks_utf8: self.dialect != Dialect::Proto2,
            oneof,
            options,
            name_span: name.span,
            type_span,
            comments: [first.comment, self.tokens.trailing],
        })
    }

    fn type_name(&mut self, start: Token<'a>) -> Result<Cow<'a, str>, Problem> {
        match start.kind {
            TokenKind::Word => self.tokens.rest_of_name(start),
            _ if start.text == "." => Ok(format!(".{}", self.tokens.dotted_name()?).into()),
            _ => Err(self.file.problem(start.span, "expected a type")),
        }
    }

    fn enumeration(&mut self, first: Token<'a>, parent: Option<usize>) -> Result<(), Problem> {
        let name = self.tokens.word()?;
        let (mut declaration, mut values) = (self.declaration(first, name, parent), Vec::new());
        self.tokens.expect("{")?;
        while let Some(word) = self.statement()? {
            match word.text {
                "option" if !self.tokens.is("=") => self.tokens.option_statement(&mut declaration.options)?,
                "reserved" if !self.tokens.is("=") => reserved(&mut self.tokens, &mut declaration, i32::MAX.into())?,
                name => {
                    self.tokens.expect("=")?;
                    let (number, options) = (self.tokens.integer()?, self.tokens.bracketed_options()?);
                    self.tokens.expect(";")?;
                    let comments = [word.comment, self.tokens.trailing];
                    values.push(EnumValue { name: name.to_owned(), number, span: word.span, comments, options });
                }
            }
        }
        declaration.span = first.span.to(self.tokens.taken);
        self.file.enums.push(Enum { declaration, values, open: self.dialect != Dialect::Proto2 });
        Ok(())
    }

    fn extension(&mut self, parent: Option<usize>) -> Result<(), Problem> {
        let extendee = self.tokens.dotted_name()?;
        self.tokens.expect("{")?;
        while let Some(first) = self.statement()? {
            let field = self.field(first, parent, None)?;
            let (extendee, scope) = (extendee.to_string(), self.scope(parent).to_owned());
            self.file.extensions.push(Extension { extendee, scope, field });
        }
        Ok(())
    }

    fn service(&mut self) -> Result<(), Problem> {
        self.tokens.word()?;
        self.tokens.expect("{")?;
        while let Some(first) = self.statement()? {
            match first.text {
                "option" => self.tokens.option_statement(&mut Vec::new())?,
                "rpc" => self.rpc()?,
                _ => return Err(self.file.problem(first.span, "expected `rpc` or `option`")),
            }
        }
        Ok(())
    }

    fn rpc(&mut self) -> Result<(), Problem> {
        self.tokens.word()?;
        let (mut names, mut streams) = (Vec::new(), false);
        for before in [&["("][..], &["returns", "("]] {
            before.iter().try_for_each(|token| self.tokens.expect(token))?;
            streams |= self.tokens.accept("stream")?;
            names.push(self.tokens.dotted_name()?);
            self.tokens.expect(")")?;
        }
        self.file.rpc_types.extend(names.into_iter().map(|name| RpcType { name: name.into_owned(), streams }));
        if !self.tokens.accept("{")? {
            return self.tokens.expect(";");
        }
        while !self.tokens.accept("}")? {
            if !self.tokens.accept(";")? {
                self.tokens.expect("option")?;
                self.tokens.option_statement(&mut Vec::new())?;
            }
        }
        Ok(())
    }

    /// Applies what may be written anywhere in the file: its package, and an edition's features.
    fn finish(self) -> File {
        let mut file = self.file;
        let messages = file.messages.iter_mut().map(|message| &mut message.declaration.full_name);
        let enums = file.enums.iter_mut().map(|found| &mut found.declaration.full_name);
        let scopes = file.extensions.iter_mut().map(|extension| &mut extension.scope);
        messages.chain(enums).chain(scopes).for_each(|name| *name = qualify(&file.package, name));
        if self.dialect == Dialect::Edition {
            let feature =
                |own: &[OptionValue], name, value| setting(own, name).or(setting(&self.options, name)) == Some(value);
            for found in &mut file.enums {
                found.open = !feature(&found.declaration.options, "features.enum_type", "CLOSED");
            }
            let extensions = file.extensions.iter_mut().map(|extension| &mut extension.field);
            for field in file.messages.iter_mut().flat_map(|message| &mut message.fields).chain(extensions) {
                field.checks_utf8 = !feature(&field.options, "features.utf8_validation", "NONE");
                field.delimited =
                    field.map_key.is_none() && feature(&field.options, "features.message_encoding", "DELIMITED");
                if field.label == Label::Optional && field.oneof.is_none() {
                    let presence = |value| feature(&field.options, "features.field_presence", value);
                    let stated = [("IMPLICIT", Label::Implicit), ("LEGACY_REQUIRED", Label::Required)];
                    field.label =
                        stated.into_iter().find(|(value, _)| presence(value)).map_or(Label::Optional, |found| found.1);
                }
            }
        }
        super::own_types::link(&mut file);
        file
    }
}

fn reserved(tokens: &mut Lexer<'_>, declaration: &mut Declaration, max: i64) -> Result<(), Problem> {
    if matches!(tokens.ahead.kind, TokenKind::String | TokenKind::Word) {
        loop {
            let name =
                if tokens.ahead.kind == TokenKind::Word { tokens.take()?.text.to_owned() } else { tokens.string()? };
            declaration.reserved_names.push(name);
            if !tokens.accept(",")? {
                break;
            }
        }
    } else {
        declaration.reserved_numbers.extend(ranges(tokens, max)?);
    }
    tokens.expect(";")
}

fn ranges(tokens: &mut Lexer<'_>, max: i64) -> Result<Vec<RangeInclusive<i64>>, Problem> {
    let mut found = Vec::new();
    loop {
        let first = tokens.integer()?;
        let last = match tokens.accept("to")? {
            true if tokens.accept("max")? => max,
            true => tokens.integer()?,
            false => first,
        };
        found.push(first..=last);
        if !tokens.accept(",")? {
            return Ok(found);
        }
    }
}
