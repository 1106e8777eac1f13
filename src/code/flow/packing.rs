//! What is done to a value between the place that makes it and the send.

use crate::code::declarations::{Call, Expr, Kind};
use crate::code::program::{Form, Program, Scope};
use crate::code::serializers::Encoding;
use crate::contract::{Framing, Syntax};
use crate::words::regex;

/// What has happened to a value on its way to the send.
#[derive(Clone, Copy, Default)]
pub struct Packing {
    pub encoding: Option<Encoding>,
    /// It is serialized on the way, by a call that is seen or by the library.
    pub takes_objects: bool,
    /// It only holds what is sent, as a request or a row of an outbox does.
    pub is_carrier: bool,
    /// The call may be no send at all, so what is not seen to be serialized is only a hint.
    pub must_be_serialized: bool,
    /// It is a member of a literal that is sent.
    pub is_in_literal: bool,
    /// It is the very value that the serializer is given, and no part of that.
    pub is_whole: bool,
    pub framing: Framing,
}

impl Packing {
    /// Notes whether the serializer is given a list. A variable of no known type leaves that to its value.
    pub fn meeting<'p>(self, program: &Program<'p>, value: &'p Expr, scope: Scope<'p>) -> Self {
        if !self.is_whole {
            return self;
        }
        let lineage = program.lineage(program.bare(program.type_of(value, scope)));
        let is_list = match lineage.first().map(|own| program.form(*own)) {
            _ if matches!(value, Expr::List(_)) => Some(true),
            _ if lineage.iter().any(|own| matches!(program.form(*own), Form::List(_))) => Some(true),
            Some(Form::Declared(decl, _)) if decl.kind != Kind::Alias => Some(false),
            _ => None,
        };
        let is_whole = is_list.is_none() && matches!(value, Expr::Name(..));
        Self { is_whole, framing: Framing { is_list, ..self.framing }, ..self }
    }
}

/// What a serializer that is not in the table writes, if its name or its module's tells.
pub fn syntax_of(call: &Call) -> Option<Syntax> {
    let receiver = call.receiver.as_ref().and_then(Expr::name).unwrap_or_default();
    let has = |word: &str| [receiver, &call.name].iter().any(|own| own.to_lowercase().contains(word));
    let is_binary = call.name == "SerializeToString"
        || regex!("(?i-u)^proto$|msgpack|messagepack|^rmp|bincode|cbor|bson|postcard|pickle").is_match(receiver);
    let named = [("json", Syntax::Json), ("xml", Syntax::Xml), ("yaml", Syntax::Yaml)];
    named.into_iter().find(|(word, _)| has(word)).map(|(_, syntax)| syntax).or(is_binary.then_some(Syntax::Binary))
}

/// As `yaml.dump(order)` does, whose name alone would not tell.
pub fn writes_another_syntax(call: &Call) -> bool {
    regex!("(?i-u)^(to_(vec|string|bytes)|dumps?$|encode$|packb?$|write)").is_match(&call.name)
        && syntax_of(call).is_some_and(|syntax| syntax != Syntax::Json)
}
