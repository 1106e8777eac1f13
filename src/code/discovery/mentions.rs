//! What the text around a type's name says, also where the syntax is not followed.

use std::ops::Range;

use crate::code::language::Language;
use crate::code::source::Source;
use crate::words::regex;

/// One place where the name is a word, or is in the name of its builder or constructor.
pub struct Mention<'s> {
    pub source: &'s Source,
    pub span: Range<usize>,
    /// The line up to the name.
    before: &'s str,
    /// The rest of the file.
    after: &'s str,
}

pub fn mentions<'s>(source: &'s Source, name: &str) -> impl Iterator<Item = Mention<'s>> {
    let text = source.file.text.as_str();
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    memchr::memmem::find_iter(text.as_bytes(), name).filter_map(move |start| {
        let (before, after) = (&text[source.file.line_around(start).start..start], &text[start + name.len()..]);
        let prefix = &before[before.trim_end_matches(is_letter).len()..];
        let suffix = &after[..after.len() - after.trim_start_matches(is_letter).len()];
        let is_it = (matches!(prefix, "" | "New" | "Immutable")
            || prefix.starts_with(char::is_uppercase) && prefix.ends_with('_'))
            && matches!(suffix, "" | "Builder" | "Schema");
        is_it.then_some(Mention { source, span: start..start + name.len(), before, after })
    })
}

/// Whether the file seems to make a value of the type, and no empty one to decode into.
pub fn makes(source: &Source, name: &str) -> bool {
    mentions(source, name).any(|mention| mention.makes_a_value())
}

impl Mention<'_> {
    pub fn makes_a_value(&self) -> bool {
        let (line, after) = (self.before, self.after);
        let is_declaration = regex!(
            r"\b(class|record|struct|interface|type|enum|impl|for|extends|implements|public|private|protected|internal|->) *$"
        )
        .is_match(line);
        let is_built = match self.source.language {
            Language::CSharp | Language::Java => {
                regex!(r"(new (\w+\.)*|(Map|Adapt|Publish|Send)\w*<(\w+, )?)$").is_match(line)
                    || regex!(r"^(\.(builder|of|from|create|new|Create|From)|::new| \w+ = new\()").is_match(after)
            }
            Language::TypeScript => {
                line.ends_with("new ")
                    || regex!(r"^( = \{|>?\s*(=>\s*\(?)?\{)").is_match(after) && line.trim_end().ends_with([':', '<'])
            }
            Language::Go | Language::Rust => regex!(r"^( ?\{\s*[^}\s]|::new)").is_match(after),
            Language::Kotlin | Language::Python => regex!(r"^(\(\s*[^)\s]|\.(newBuilder|from|create))").is_match(after),
        };
        // C# need not name the type that a method returns again.
        let is_returned = self.source.language == Language::CSharp
            && regex!(r"^[>?]* \w+\([^)]*\)\s*(=>|\{[^{}]*\breturn) new ?[({]").is_match(after);
        is_built && !is_declaration || is_returned
    }

    /// With the names before it, as in `pb.Order`.
    pub fn path(&self) -> String {
        let qualifier = regex!(r"(\w+(\.|::))*\w*$").find(self.before).map_or("", |found| found.as_str());
        (qualifier.to_owned() + &self.source.file.text[self.span.clone()]).replace("::", ".")
    }

    /// In a comment or in quotes.
    pub fn is_prose(&self) -> bool {
        let is_quoted = self.before.matches('"').count() % 2 == 1 && !self.before.ends_with(['{', '[']);
        is_quoted || regex!(r"^\s*(//|/\*|\* |# )").is_match(self.before)
    }

    /// It is imported under its own name, or passed on so.
    pub fn is_import(&self) -> bool {
        let is_renamed = self.after.starts_with(" as ") || self.before.contains('=');
        let is_listed = self.before.trim().is_empty() && self.after.starts_with(",\n") && self.is_above_the_code();
        (is_listed || regex!(r"^\s*(import |from |using |(pub )?use |export (type )?\{)").is_match(self.before))
            && !is_renamed
    }

    fn is_above_the_code(&self) -> bool {
        let module = self.source.module();
        let types = module.types.iter().map(|own| own.extent);
        let functions = module.functions.iter().skip(1).map(|own| own.extent);
        let variables = module.functions[0].bindings().map(|own| own.at);
        types.chain(functions).chain(variables).all(|extent| self.span.end < extent.0.start())
    }

    /// It says what a producer or a serializer takes, as in `KafkaTemplate<String, Order>`.
    pub fn is_in_producers_type(&self) -> bool {
        regex!(r"(Template|Producer|Producer(Factory|Builder)|Serializer|Serde|Emitter)<[\w\s,.]*$")
            .is_match(self.before)
    }

    /// Its line tells a bus, a codec or a container of the type.
    pub fn is_registration(&self) -> bool {
        regex!(r"(?i-u)(register|subscri|consumer|handler)\w*[(<\[]").is_match(self.before) && !self.makes_a_value()
    }
}
