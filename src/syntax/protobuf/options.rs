//! Options. `(a).b = {c: 1}` and `(a).b.c = 1` become the same setting, and numbers stay as typed.

use super::Setting;
use super::lexer::{Kind, Lexer};
use crate::model::{MAX_DEPTH, Problem, too_deep};

impl Lexer<'_> {
    /// `NAME = VALUE;`, after the word `option`.
    pub fn option_statement(&mut self, settings: &mut Vec<Setting>) -> Result<(), Problem> {
        self.option(settings)?;
        self.expect(";")
    }

    /// `[NAME = VALUE, ...]`, if that comes next.
    pub fn bracketed_options(&mut self) -> Result<Vec<Setting>, Problem> {
        let mut settings = Vec::new();
        if self.accept("[")? {
            self.option(&mut settings)?;
            while self.accept(",")? {
                self.option(&mut settings)?;
            }
            self.expect("]")?;
        }
        Ok(settings)
    }

    fn option(&mut self, settings: &mut Vec<Setting>) -> Result<(), Problem> {
        let mut name = String::new();
        loop {
            if self.accept("(")? {
                let (open, close) = if name.is_empty() { ("", "") } else { ("(", ")") };
                name.extend([open, self.dotted_name()?.trim_start_matches('.'), close]);
                self.expect(")")?;
            } else {
                name.push_str(self.word()?.text);
            }
            if !self.accept(".")? {
                break;
            }
            name.push('.');
        }
        self.expect("=")?;
        self.value(&name, settings, 0, self.taken.start())
    }

    fn value(
        &mut self,
        name: &str,
        settings: &mut Vec<Setting>,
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
                let (name, span) = (name.to_owned(), start.to(self.ahead.span));
                settings.push(Setting {
                    name,
                    span,
                    aggregate: start.start(),
                    is_empty_aggregate: true,
                    ..Setting::default()
                });
            }
            while !self.accept(close)? {
                let key = self.aggregate_key()?;
                self.accept(":")?;
                self.value(&format!("{name}.{key}"), settings, depth + 1, start.start())?;
                let _separated = self.accept(",")? || self.accept(";")?;
            }
        } else if depth > 0 && self.accept("[")? {
            while !self.accept("]")? {
                self.value(name, settings, depth + 1, aggregate)?;
                self.accept(",")?;
            }
        } else {
            let is_quoted = self.ahead.kind == Kind::String;
            let (name, value) = (name.to_owned(), self.scalar()?);
            settings.push(Setting {
                name,
                value,
                span: start.to(self.taken),
                aggregate,
                is_quoted,
                is_empty_aggregate: false,
            });
        }
        Ok(())
    }

    /// A field's name, or in brackets an extension or the type URL of an `Any`.
    fn aggregate_key(&mut self) -> Result<String, Problem> {
        if !self.accept("[")? {
            return Ok(self.word()?.text.to_owned());
        }
        let mut key = self.dotted_name()?;
        while self.accept("/")? {
            key = self.dotted_name()?;
        }
        self.expect("]").map(|()| format!("({key})"))
    }

    fn scalar(&mut self) -> Result<String, Problem> {
        let sign = if self.accept("-")? { "-" } else { self.accept("+").map(|_| "")? };
        match self.ahead.kind {
            Kind::String => self.string(),
            Kind::Number => Ok([sign, self.take()?.text].concat()),
            Kind::Word => Ok([sign, &self.dotted_name()?].concat()),
            _ => Err(self.expected("a value")),
        }
    }
}
