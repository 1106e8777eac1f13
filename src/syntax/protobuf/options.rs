//! Options. `(a).b = {c: 1}` and `(a).b.c = 1` become the same setting, and numbers stay as typed.

use std::borrow::Cow;

use super::OptionValue;
use super::lexer::{Lexer, TokenKind};
use crate::model::{MAX_DEPTH, Problem, too_deep};

impl<'a> Lexer<'a> {
    /// `NAME = VALUE;`, after the word `option`.
    pub fn option_statement(&mut self, settings: &mut Vec<OptionValue>) -> Result<(), Problem> {
        self.option(settings)?;
        self.expect(";")
    }

    /// `[NAME = VALUE, ...]`, if that comes next.
    pub fn bracketed_options(&mut self) -> Result<Vec<OptionValue>, Problem> {
        let mut settings = Vec::new();
        if self.accept("[")? {
            // Most fields have one option, and a list would start with room for four.
            settings.reserve_exact(1);
            self.option(&mut settings)?;
            while self.accept(",")? {
                self.option(&mut settings)?;
            }
            self.expect("]")?;
        }
        Ok(settings)
    }

    fn option(&mut self, settings: &mut Vec<OptionValue>) -> Result<(), Problem> {
        let mut name = self.option_name_part()?;
        while self.accept(".")? {
            let (open, close) = if self.is("(") { (".(", ")") } else { (".", "") };
            name.to_mut().extend([open, &self.option_name_part()?, close]);
        }
        self.expect("=")?;
        self.value(&name, settings, 0, self.taken.start())
    }

    fn option_name_part(&mut self) -> Result<Cow<'a, str>, Problem> {
        if !self.accept("(")? {
            return Ok(self.word()?.text.into());
        }
        self.accept(".")?;
        let first = self.word()?;
        let text = self.rest_of_name(first)?;
        self.expect(")").map(|()| text)
    }

    fn value(
        &mut self,
        name: &str,
        settings: &mut Vec<OptionValue>,
        depth: usize,
        aggregate: usize,
    ) -> Result<(), Problem> {
        let start = self.ahead.span;
        if depth > MAX_DEPTH {
            return Err(self.file.at(start).problem(too_deep()));
        }
        if self.is("{") || depth > 0 && self.is("<") {
            let close = if self.take()?.text == "{" { "}" } else { ">" };
            if self.is(close) {
                let (name, span, aggregate) = (name.to_owned(), start.to(self.ahead.span), start.start());
                settings.push(OptionValue { name, span, aggregate, is_empty_aggregate: true, ..Default::default() });
            }
            while !self.accept(close)? {
                let key = self.aggregate_key()?;
                self.accept(":")?;
                self.value(&[name, ".", &key].concat(), settings, depth + 1, start.start())?;
                let _separated = self.accept(",")? || self.accept(";")?;
            }
        } else if depth > 0 && self.accept("[")? {
            while !self.accept("]")? {
                self.value(name, settings, depth + 1, aggregate)?;
                self.accept(",")?;
            }
        } else {
            let is_quoted = self.ahead.kind == TokenKind::String;
            let (name, value) = (name.to_owned(), self.scalar()?);
            let span = start.to(self.taken);
            settings.push(OptionValue { name, value, span, aggregate, is_quoted, is_empty_aggregate: false });
        }
        Ok(())
    }

    /// A field's name, or in brackets an extension or the type URL of an `Any`.
    fn aggregate_key(&mut self) -> Result<Cow<'a, str>, Problem> {
        if !self.accept("[")? {
            return Ok(self.word()?.text.into());
        }
        let mut key = self.dotted_name()?;
        while self.accept("/")? {
            key = self.dotted_name()?;
        }
        self.expect("]").map(|()| format!("({key})").into())
    }

    fn scalar(&mut self) -> Result<String, Problem> {
        let sign = if self.accept("-")? { "-" } else { self.accept("+").map(|_| "")? };
        match self.ahead.kind {
            TokenKind::String => self.string(),
            TokenKind::Number => Ok([sign, self.take()?.text].concat()),
            TokenKind::Word if sign.is_empty() => Ok(self.dotted_name()?.into_owned()),
            TokenKind::Word => Ok([sign, &self.dotted_name()?].concat()),
            _ => Err(self.expected("a value")),
        }
    }
}
