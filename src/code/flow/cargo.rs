//! What an argument of a send holds. The way leads backwards through variables, serializers, envelopes and the
//! repository's own functions, to a type, a literal or a parameter.

use rustc_hash::FxHashSet;

use super::packing::{Packing, syntax_of, writes_another_syntax};
use super::send::{Payload, Topic};
use super::{options, topics};
use crate::code::declarations::{Argument, Binding, Call, Entry, Expr, Kind, Modifiers, Statement, named, positional};
use crate::code::language::Language;
use crate::code::program::{Form, Func, In, Item, Program, Scope, Ty, Variable};
use crate::code::serializers::{Encoding, Standard, serializers, writer};
use crate::code::vocabulary::{self, is_payload_key, is_side_key, is_topic_key};
use crate::contract::{Framing, Syntax};

const MOST_STEPS: usize = 400;
const MOST_CALLS_DEEP: usize = 4;

pub enum Cargo<'p> {
    Payload(Payload<'p>),
    Parameter(Func<'p>, usize),
}

#[derive(Default)]
pub struct Found<'p> {
    pub cargo: Vec<(Cargo<'p>, Packing)>,
    pub topic: Option<Topic>,
    /// The topic is put together from something that is not constant.
    pub builds_topic: bool,
    /// What is constant in such a topic.
    pub pattern: Option<String>,
    /// The call's type argument is what it sends, as in `Publish<T>(...)`.
    pub takes_type_argument: bool,
}

impl<'p> Found<'p> {
    pub fn note_built_topic(&mut self, program: &Program<'p>, value: &'p Expr, scope: Scope<'p>) {
        self.builds_topic |= topics::is_put_together(program, value, scope);
        self.pattern = self.pattern.take().or_else(|| topics::pattern(program, value, scope));
    }

    pub fn has_literal(&self) -> bool {
        self.cargo.iter().any(|(cargo, _)| matches!(cargo, Cargo::Payload(Payload::Literal(..))))
    }
}

/// A call whose results are being followed.
#[derive(Clone, Copy)]
struct Frame<'p> {
    callee: Func<'p>,
    call: &'p Call,
    caller: Scope<'p>,
}

pub struct Tracer<'a, 'p> {
    program: &'a Program<'p>,
    found: Found<'p>,
    frames: Vec<Frame<'p>>,
    seen: FxHashSet<In<'p, Expr>>,
}

fn writes_itself(method: Func<'_>, language: Language) -> bool {
    method.parameters.is_empty() && serializers(language).any(|serializer| serializer.hooks.contains(&method.name))
}

impl<'a, 'p> Tracer<'a, 'p> {
    pub fn new(program: &'a Program<'p>) -> Self {
        Self { program, found: Found::default(), frames: Vec::new(), seen: FxHashSet::default() }
    }

    pub fn finish(self) -> Found<'p> {
        self.found
    }

    /// The arguments of a library's send, of which the one at `topic` is the topic.
    pub fn send(&mut self, call: &'p Call, scope: Scope<'p>, packing: Packing, topic: usize) {
        if writer(scope.language(), call).is_some() {
            return self.call(call, scope, packing);
        }
        let is_context = |value: &&Expr| {
            scope.language() == Language::Go
                && value.name().is_some_and(|name| matches!(name, "ctx" | "Background" | "TODO" | "Context"))
        };
        let values: Vec<&Expr> = positional(&call.arguments).filter(|value| !is_context(value)).collect();
        if values.len() > 1 || call.arguments.len() > values.len() {
            for index in [topic, 0].into_iter().filter(|index| *index < values.len()) {
                self.note_topic(&format!("argument {index}"), values[index], scope);
            }
        }
        self.found.takes_type_argument =
            !packing.is_carrier && !packing.must_be_serialized && scope.language() == Language::CSharp;
        self.arguments(&call.arguments, scope, packing);
    }

    fn note_topic(&mut self, role: &str, value: &'p Expr, scope: Scope<'p>) {
        if self.found.topic.is_none() {
            let name = topics::constant(self.program, value, scope);
            if name.is_none() {
                self.found.note_built_topic(self.program, value, scope);
            }
            self.found.topic = name.map(|name| Topic { name, role: Some(crate::words::fold(role)) });
        }
    }

    fn arguments(&mut self, arguments: &'p [Argument], scope: Scope<'p>, mut packing: Packing) {
        for Argument { name, value } in arguments {
            let before = self.found.cargo.len();
            self.keyed(name.as_deref(), value, scope, packing);
            // A literal after the payload holds options.
            packing.is_in_literal |=
                self.found.cargo[before..].iter().any(|(cargo, _)| matches!(cargo, Cargo::Payload(_)));
        }
    }

    fn keyed(&mut self, key: Option<&str>, value: &'p Expr, scope: Scope<'p>, packing: Packing) {
        match key {
            Some(key) if is_topic_key(key) => self.note_topic(key, value, scope),
            Some(key) if is_side_key(key) => {}
            _ => self.follow(value, scope, packing),
        }
    }

    pub fn follow(&mut self, value: &'p Expr, scope: Scope<'p>, packing: Packing) {
        let value_in = In { source: scope.source(), own: value };
        if self.seen.len() >= MOST_STEPS || !self.seen.insert(value_in) {
            return;
        }
        let packing = packing.meeting(self.program, value, scope);
        match value {
            Expr::Name(name, at) => match self.program.variable(name, *at, scope) {
                Variable::This => self.this(value, scope, packing),
                Variable::Parameter(function, index) => self.parameter(function, index, value, scope, packing),
                Variable::Local(scope, bindings) => self.local(name, &bindings, scope, packing),
                Variable::Item(Item::Type(decl)) if !decl.modifiers.has(Modifiers::SCHEMA) => {}
                Variable::Member(..) | Variable::Item(_) => {
                    _ = self.typed(self.program.type_of(value, scope), false, packing)
                }
            },
            Expr::Member(object, name) if name == "__dict__" => self.follow(object, scope, packing),
            Expr::Member(object, name) => {
                let is_typed = self.typed(self.program.type_of(value, scope), false, packing);
                if !is_typed && is_payload_key(name) {
                    let is_carrier =
                        self.program.name_of(self.program.type_of(object, scope)) != Some("ConsumeContext");
                    self.follow(object, scope, Packing { is_carrier, ..packing });
                }
            }
            Expr::Element(collection) => self.follow(collection, scope, packing),
            Expr::Index(..) => _ = self.typed(self.program.type_of(value, scope), false, packing),
            Expr::Lambda(inner) => self.follow(inner, scope, packing),
            Expr::Cast(ty, inner) => {
                let is_typed = self.typed(self.program.resolve(ty, scope), true, packing);
                if !is_typed {
                    self.follow(inner, scope, packing);
                }
            }
            Expr::List(values) | Expr::Either(values) => {
                values.iter().for_each(|value| self.follow(value, scope, packing))
            }
            Expr::Object(entries, _) => self.object(value_in, entries, scope, packing),
            Expr::Call(call) => {
                let is_settled =
                    self.is_generated_value(call, scope, packing) || self.is_plain_result(value, call, scope, packing);
                if !is_settled {
                    self.call(call, scope, packing);
                }
            }
            _ => {}
        }
    }

    /// Takes the type as the payload if it is, or holds, one of the repository's. Gives whether it does.
    fn typed(&mut self, ty: Ty, is_exact: bool, packing: Packing) -> bool {
        let program = self.program;
        let ty = program.bare(ty);
        match program.form(ty) {
            _ if let Some(schema) = program.schema_of(ty) => {
                self.found.cargo.push((Cargo::Payload(Payload::Schema(schema)), packing));
                true
            }
            Form::List(item) => self.typed(*item, false, packing),
            Form::Union(options) => options.iter().filter(|option| self.typed(**option, is_exact, packing)).count() > 0,
            // An envelope from outside, such as `Message<T>`.
            Form::Outside { arguments, name, .. }
                if !matches!(name.as_str(), "Pick" | "Omit" | "Class" | "Type" | "type") =>
            {
                arguments.last().is_some_and(|last| self.typed(*last, false, packing))
            }
            Form::Declared(decl, arguments) if decl.kind != Kind::Enum || decl.source.language == Language::Rust => {
                let is_plain = program.target(ty).is_some_and(|target| {
                    matches!(
                        program.form(program.bare(target)),
                        Form::Scalar(..) | Form::Open(_) | Form::Map(_) | Form::Outside { .. }
                    )
                });
                if is_plain && decl.source.language != Language::TypeScript {
                    return false;
                }
                let is_named_event =
                    || program.lineage(ty).iter().filter_map(|own| program.name_of(*own)).any(vocabulary::names_event);
                let is_way = packing.is_carrier && !is_named_event()
                    || [&decl.name, decl.source.path()].into_iter().any(vocabulary::names_outbox)
                        && packing.encoding.is_none();
                if !is_way {
                    self.found.cargo.push((Cargo::Payload(Payload::Typed { ty, is_exact }), packing));
                }
                arguments
                    .iter()
                    .for_each(|argument| _ = self.typed(*argument, false, Packing { is_carrier: false, ..packing }));
                true
            }
            _ => false,
        }
    }

    /// Whether a value of this type may be, or hold, something that the type does not name.
    fn is_open(&self, ty: Ty) -> bool {
        let program = self.program;
        let bare = program.bare(ty);
        match program.form(bare) {
            _ if matches!(program.form(ty), Form::Open(_)) => true,
            Form::Outside { .. } => program.schema_of(bare).is_none(),
            Form::List(item) => self.is_open(*item),
            Form::Declared(decl, _) if decl.kind == Kind::Enum => false,
            Form::Declared(decl, arguments) => {
                let is_extensible = decl.kind == Kind::Interface && decl.source.language != Language::TypeScript
                    || decl.modifiers.has(Modifiers::ABSTRACT);
                is_extensible
                    || !decl.generics.is_empty() && arguments.is_empty()
                    || arguments.iter().any(|own| self.is_open(*own))
                    || self.has_open_member(bare)
                    || decl.kind == Kind::Alias && decl.source.language != Language::TypeScript
                    || vocabulary::names_base_of_events(&decl.name) && !program.subtypes(*decl).is_empty()
            }
            Form::Scalar(kind, _) => {
                matches!(kind, Standard::String | Standard::Bytes | Standard::Int8 | Standard::Uint8)
            }
            Form::Literal(_) | Form::Behaviour => false,
            _ => true,
        }
    }

    fn has_open_member(&self, ty: Ty) -> bool {
        let program = self.program;
        let is_open = |(scope, member): (Scope<'p>, &'p crate::code::declarations::Member)| {
            let own = program.bare(program.member_type(member, scope));
            let is_interface = program.decl(own).is_some_and(|decl| {
                decl.kind == Kind::Interface && decl.members.is_empty() || decl.modifiers.has(Modifiers::ABSTRACT)
            });
            is_payload_key(&member.name)
                && (is_interface
                    || matches!(program.form(own), Form::Open(_) | Form::Map(_) | Form::Scalar(Standard::Bytes, _)))
        };
        program.lineage(ty).iter().flat_map(|own| program.members(*own)).any(is_open)
    }

    fn this(&mut self, value: &'p Expr, scope: Scope<'p>, packing: Packing) {
        match self.frames.pop_if(|frame| frame.callee == scope.function) {
            Some(frame) => {
                frame.call.receiver.iter().for_each(|receiver| self.follow(receiver, frame.caller, packing));
                self.frames.push(frame);
            }
            None if packing.encoding.is_some() => _ = self.typed(self.program.type_of(value, scope), false, packing),
            None => {}
        }
    }

    fn parameter(&mut self, function: Func<'p>, index: usize, value: &'p Expr, scope: Scope<'p>, packing: Packing) {
        let (name, ty) = (&function.own.parameters[index].name, self.program.type_of(value, scope));
        let is_typed = self.typed(ty, false, packing);
        if is_typed && !self.is_open(ty) && !packing.is_carrier {
            return;
        }
        // A literal that is given for a declared type is a value of that type.
        let packing = Packing { is_in_literal: packing.is_in_literal || is_typed && !packing.is_carrier, ..packing };
        if let Some(frame) = self.frames.pop_if(|frame| frame.callee == function) {
            let arguments = &frame.call.arguments;
            let argument = named(arguments, name).or_else(|| positional(arguments).nth(index));
            argument.into_iter().for_each(|argument| self.follow(argument, frame.caller, packing));
            return self.frames.push(frame);
        }
        let is_text = matches!(self.program.form(self.program.bare(ty)), Form::Scalar(Standard::String, _));
        if (self.is_open(ty) || packing.is_carrier) && !is_side_key(name) && (!is_text || is_payload_key(name)) {
            self.found.cargo.push((Cargo::Parameter(function, index), packing));
        }
        // The function may have replaced it with its serialized form.
        for binding in function.own.bindings().filter(|binding| binding.name == *name && !binding.declares) {
            self.follow(&binding.value, scope, packing);
        }
    }

    fn local(&mut self, name: &str, bindings: &[&'p Binding], scope: Scope<'p>, mut packing: Packing) {
        let stated = bindings.iter().find(|binding| binding.ty.is_stated());
        if let Some(binding) = stated {
            let is_made = matches!(&binding.value, Expr::Object(..))
                || binding.value.as_call().is_some_and(|call| call.name.is_empty());
            let ty = self.program.resolve(&binding.ty, scope);
            let is_typed = self.typed(ty, is_made, packing) && !packing.is_carrier;
            if is_typed && is_made && !self.has_open_member(self.program.bare(ty)) {
                return;
            }
            packing.is_in_literal |= is_typed;
        }
        bindings.iter().for_each(|binding| self.follow(&binding.value, scope, packing));
        let is_library_value = bindings
            .iter()
            .all(|binding| self.program.decl(self.program.bare(self.program.type_of(&binding.value, scope))).is_none());
        let is_it = |value: &Expr| matches!(value, Expr::Name(own, _) if own == name);
        // What is put into it afterwards.
        packing.is_whole = false;
        for statement in &scope.function.own.body {
            match statement {
                Statement::Assign(Expr::Member(object, key), value)
                    if is_it(object) && (is_payload_key(key) || is_topic_key(key)) =>
                {
                    self.keyed(Some(key), value, scope, Packing { is_carrier: false, ..packing });
                }
                // Before it is serialized, that would be a member of the payload.
                Statement::Assign(Expr::Index(batch, _), value) if is_it(batch) && !packing.takes_objects => {
                    self.follow(value, scope, packing);
                }
                _ if let Some(call) =
                    statement.value().as_call().filter(|call| call.receiver.as_ref().is_some_and(is_it)) =>
                {
                    let adds =
                        crate::words::regex!("(?i-u)^(try_?)?(add|append|push|write)(_?(message|event|range))?$")
                            .is_match(&call.name);
                    if is_payload_key(&call.name) || adds && is_library_value {
                        self.arguments(&call.arguments, scope, packing);
                    }
                }
                _ => {}
            }
        }
    }

    fn object(&mut self, literal: In<'p, Expr>, entries: &'p [Entry], scope: Scope<'p>, packing: Packing) {
        let key = |entry: &'p Entry| entry.key.as_ref().map(|key| key.as_text().unwrap_or_default());
        let has_key = |test: fn(&str) -> bool| entries.iter().filter_map(key).any(test);
        let is_request = packing.is_carrier
            || packing.encoding.is_none()
                && (!packing.takes_objects
                    || has_key(|key| key == "value" || key == "topic")
                        && has_key(is_side_key)
                        && has_key(is_payload_key));
        if is_request {
            for entry in entries {
                let is_carrier = packing.is_carrier && !key(entry).is_some_and(is_payload_key);
                self.keyed(key(entry), &entry.value, scope, Packing { is_carrier, ..packing });
            }
            return;
        }
        if !packing.is_in_literal {
            self.found.cargo.push((Cargo::Payload(Payload::Literal(literal, scope)), packing));
        }
        for entry in entries.iter().filter(|entry| key(entry).is_none_or(is_payload_key)) {
            // What a caller gives for an envelope's payload is an event of its own.
            let is_given = matches!(&entry.value, Expr::Name(name, at) if matches!(self.program.variable(name, *at, scope), Variable::Parameter(..)));
            let framing =
                Framing { is_enveloped: packing.framing.is_enveloped || entry.key.is_some(), ..packing.framing };
            self.follow(&entry.value, scope, Packing { is_in_literal: !is_given, framing, ..packing });
        }
    }

    /// Takes a chain of calls that begins at a schema's class, as `Order.newBuilder().setId(id).build()` does.
    fn is_generated_value(&mut self, call: &'p Call, scope: Scope<'p>, packing: Packing) -> bool {
        let program = self.program;
        let first = std::iter::successors(Some(call), |outer| outer.receiver.as_ref()?.as_call()).last();
        let class = first.and_then(|first| program.item(first.receiver.as_ref()?, scope));
        let Some(schema) = class.and_then(|class| program.schema_of_item(&class)) else { return false };
        self.found.cargo.push((Cargo::Payload(Payload::Schema(schema)), packing));
        true
    }

    /// Takes the result of a method that is not declared, such as a builder's, by its type.
    fn is_plain_result(&mut self, value: &'p Expr, call: &'p Call, scope: Scope<'p>, packing: Packing) -> bool {
        let program = self.program;
        if writer(scope.language(), call).is_some() || program.constructed(call, scope).is_some() {
            return false;
        }
        let ty = program.type_of(value, scope);
        let is_declared = program.callee(call, scope).is_some();
        let value = program.bare(program.element_of(ty).unwrap_or(ty));
        let is_own = program.decl(value).is_some() || program.schema_of(value).is_some();
        is_own && self.typed(ty, !is_declared, packing) && !self.is_open(ty) && !packing.is_carrier
    }

    fn call(&mut self, call: &'p Call, scope: Scope<'p>, packing: Packing) {
        let (program, language) = (self.program, scope.language());
        if let Some(ty) = program.constructed(call, scope) {
            return self.construction(ty, call, scope, packing);
        }
        let callee = program.callee(call, scope);
        let serialized = |serializer| {
            let encoding = Some(options::encoding(program, serializer, call, scope));
            let framing = Framing { syntax: Some(Syntax::Json), ..packing.framing };
            Packing { encoding, takes_objects: true, is_whole: true, framing, ..Packing::default() }
        };
        if let Some(serializer) = writer(language, call).filter(|_| callee.is_none()) {
            // kotlinx takes the serializer first.
            let values = || positional(&call.arguments);
            let value = if language == Language::Kotlin { values().last() } else { values().next() };
            return value
                .or(call.arguments.first().map(|first| &first.value))
                .into_iter()
                .for_each(|value| self.follow(value, scope, serialized(serializer)));
        }
        let receiver = program.receiver_type(call, scope);
        if let Some((serializer, object)) =
            serializers(language).find(|own| own.methods.contains(&call.name)).zip(call.receiver.as_ref())
        {
            return self.follow(object, scope, serialized(serializer));
        }
        match callee {
            // What a type says of itself for the wire is that type's shape, and no event of its own.
            Some(callee) if let Some(object) = call.receiver.as_ref().filter(|_| writes_itself(callee, language)) => {
                self.follow(object, scope, Packing { takes_objects: true, ..packing });
            }
            Some(callee) if !callee.modifiers.has(Modifiers::ABSTRACT) => self.results(callee, call, scope, packing),
            _ if vocabulary::serializes(&call.name) || writes_another_syntax(call) => {
                let packing = Packing {
                    encoding: Some(Encoding::default()),
                    takes_objects: true,
                    is_carrier: false,
                    is_whole: true,
                    framing: Framing { syntax: syntax_of(call), ..packing.framing },
                    ..packing
                };
                positional(&call.arguments)
                    .next()
                    .or(call.receiver.as_ref())
                    .into_iter()
                    .for_each(|value| self.follow(value, scope, packing));
            }
            _ if program.decl(receiver).is_some() && call.receiver.is_some() => {
                // A step of an envelope's builder.
                if self.has_open_member(receiver) {
                    if is_payload_key(&call.name) {
                        self.arguments(&call.arguments, scope, packing);
                    }
                    call.receiver
                        .iter()
                        .filter(|own| own.as_call().is_some())
                        .for_each(|own| self.follow(own, scope, packing));
                }
            }
            _ => self.library_call(call, scope, packing),
        }
    }

    /// A conversion, a builder's step, or a library's own envelope.
    fn library_call(&mut self, call: &'p Call, scope: Scope<'p>, packing: Packing) {
        let is_record = call.name.ends_with("Record") || call.name == "to";
        if let Some(first) = positional(&call.arguments)
            .next()
            .filter(|_| is_record || is_topic_key(call.name.trim_start_matches("with").trim_start_matches("set")))
        {
            self.note_topic(&call.name, first, scope);
        }
        let says_nothing_of_it =
            crate::words::regex!(r"(?i-u)^(get_?(type|class)|typeof|type|len|hash\w*|sprintf|format)$")
                .is_match(&call.name);
        if says_nothing_of_it {
            return;
        }
        if !is_side_key(&call.name) {
            self.arguments(&call.arguments, scope, packing);
        }
        let is_getter =
            call.arguments.is_empty() && call.name.to_lowercase().starts_with("get") && !is_payload_key(&call.name);
        let maps = positional(&call.arguments).any(|own| matches!(own, Expr::Lambda(_)))
            && crate::words::regex!("(?i-u)map(NotNull)?$|^select").is_match(&call.name);
        if let Some(receiver) = call.receiver.as_ref().filter(|_| !is_getter && !maps) {
            let is_service = receiver.as_call().is_none()
                && !call.arguments.is_empty()
                && !crate::words::regex!("^(encode|getBytes|expect|map_err|context)$|^(set|with|With)[A-Z_]")
                    .is_match(&call.name);
            if !is_service {
                self.follow(receiver, scope, packing);
            }
        }
    }

    fn construction(&mut self, ty: Ty, call: &'p Call, scope: Scope<'p>, packing: Packing) {
        let program = self.program;
        if program.decl(ty).is_none() {
            if !matches!(program.form(ty), Form::Object(..)) {
                self.typed(ty, false, packing);
                if program.schema_of(ty).is_none() {
                    self.library_call(call, scope, packing);
                }
            }
            return;
        }
        let is_sent = self.typed(ty, true, packing);
        if is_sent
            && !packing.is_carrier
            && !self.has_open_member(ty)
            && !program.name_of(ty).is_some_and(vocabulary::names_outbox)
        {
            return;
        }
        let is_envelope = is_sent && !packing.is_carrier && packing.framing.syntax.is_some();
        let framing = Framing { is_enveloped: packing.framing.is_enveloped || is_envelope, ..packing.framing };
        let parts: Vec<Ty> = program
            .lineage(ty)
            .iter()
            .flat_map(|own| program.members(*own))
            .map(|(scope, member)| program.bare(program.member_type(member, scope)))
            .collect();
        for Argument { name, value } in &call.arguments {
            let own = program.bare(program.type_of(value, scope));
            let is_part =
                program.decl(own).is_some() && parts.contains(&own) && !self.is_open(own) && !packing.is_carrier;
            if name.as_deref().is_none_or(|name| is_payload_key(name) || is_topic_key(name)) && !is_part {
                self.keyed(
                    name.as_deref(),
                    value,
                    scope,
                    Packing { is_carrier: false, is_in_literal: false, framing, ..packing },
                );
            }
        }
    }

    fn results(&mut self, callee: Func<'p>, call: &'p Call, caller: Scope<'p>, packing: Packing) {
        if self.frames.len() < MOST_CALLS_DEEP {
            let scope = self.program.scope_in_call(callee, call, caller);
            let is_typed =
                self.program.decl(self.program.bare(self.program.resolve(&callee.own.returns, scope))).is_some();
            let packing =
                Packing { is_in_literal: packing.is_in_literal || is_typed && !packing.is_carrier, ..packing };
            self.frames.push(Frame { callee, call, caller });
            callee.own.results().for_each(|result| self.follow(result, scope, packing));
            self.frames.pop();
        }
    }
}
