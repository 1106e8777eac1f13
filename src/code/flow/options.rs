//! What a call's options say, by the names that are in them wherever they were set.

use rustc_hash::FxHashSet;

use crate::code::brokers::SentName;
use crate::code::declarations::{Argument, Call, Expr, Statement, positional};
use crate::code::language::Language;
use crate::code::program::{Item, Program, Scope, Variable};
use crate::code::serializers::{Encoding, Serializer, is_option, setting};

const MOST_STEPS: usize = 200;

struct Words<'a, 'p> {
    program: &'a Program<'p>,
    found: Vec<&'p str>,
    /// What a converter for enums is given.
    for_enums: &'p [Argument],
    discriminator: Option<String>,
    /// Some of it comes from elsewhere, as a parameter or an injected member does.
    is_incomplete: bool,
    seen: FxHashSet<usize>,
}

pub fn encoding<'p>(
    program: &Program<'p>,
    serializer: &'static Serializer,
    call: &'p Call,
    scope: Scope<'p>,
) -> Encoding {
    let mut words = Words::new(program);
    match scope.language() {
        Language::CSharp => {
            let is_type = |value: &&Expr| {
                matches!(value, Expr::Type(_)) || value.name().is_some_and(|name| name.to_lowercase().ends_with("type"))
            };
            call.arguments
                .iter()
                .skip(1)
                .map(|own| &own.value)
                .filter(|value| !is_type(value))
                .for_each(|value| words.gather(value, scope));
        }
        Language::Java | Language::Kotlin => call.receiver.iter().for_each(|receiver| words.gather(receiver, scope)),
        _ => words
            .found
            .extend(call.arguments.iter().filter(|own| own.value.is_true()).filter_map(|own| own.name.as_deref())),
    }
    if words.is_incomplete {
        return Encoding { is_traced: false, ..Encoding::of(serializer) };
    }
    let mut encoding = Encoding::of(serializer);
    words.found.iter().for_each(|word| encoding.apply(word));
    encoding.apply_to_enums(words.for_enums);
    // An encoding is copied everywhere, and a program sets this in a place or two.
    encoding.discriminator = words.discriminator.map(|key| &*key.leak());
    encoding
}

/// Whether the call sends the name of its payload's type along, as `event.GetType().Name`.
pub fn reflected_name<'p>(program: &Program<'p>, call: &'p Call, scope: Scope<'p>) -> Option<SentName> {
    let mut words = Words::new(program);
    call.arguments.iter().for_each(|argument| words.gather_locally(&argument.value, scope));
    words.found.windows(2).find_map(|pair| match *pair {
        ["Name", "GetType" | "TypeOf" | "typeof"]
        | ["getSimpleName" | "simpleName" | "__name__", _]
        | ["name", "constructor"] => Some(SentName::Short),
        ["FullName" | "AssemblyQualifiedName", "GetType" | "typeof"]
        | ["getName", "getClass"]
        | ["String", "TypeOf"] => Some(SentName::Full),
        _ => None,
    })
}

impl<'a, 'p> Words<'a, 'p> {
    fn new(program: &'a Program<'p>) -> Self {
        Self {
            program,
            found: Vec::new(),
            for_enums: &[],
            discriminator: None,
            is_incomplete: false,
            seen: FxHashSet::default(),
        }
    }

    fn is_new(&mut self, value: &Expr) -> bool {
        self.seen.len() < MOST_STEPS && self.seen.insert(std::ptr::from_ref(value).addr())
    }

    /// Outermost first, through the function's own variables.
    fn gather_locally(&mut self, value: &'p Expr, scope: Scope<'p>) {
        if !self.is_new(value) {
            return;
        }
        value.for_each(&mut |inner| {
            self.found.extend(if matches!(inner, Expr::Type(_)) { Some("typeof") } else { inner.name() });
            if let Expr::Name(name, at) = inner
                && let Variable::Local(scope, bindings) = self.program.variable(name, *at, scope)
            {
                bindings.iter().for_each(|binding| self.gather_locally(&binding.value, scope));
            }
        });
    }

    fn gather(&mut self, value: &'p Expr, scope: Scope<'p>) {
        if !self.is_new(value) {
            return;
        }
        match value {
            Expr::Call(call) => self.call(call, scope),
            Expr::Name(..) | Expr::Member(..) => self.variable(value, scope),
            Expr::List(values) | Expr::Either(values) => values.iter().for_each(|value| self.gather(value, scope)),
            Expr::Cast(_, inner) => self.gather(inner, scope),
            _ => {}
        }
    }

    fn call(&mut self, call: &'p Call, scope: Scope<'p>) {
        self.found.push(&call.name);
        // A policy that is given to a converter names an enum's members, and not the fields.
        if call.name.ends_with("EnumConverter") {
            self.for_enums = &call.arguments;
            return;
        }
        if let Some(callee) = self.program.callee(call, scope) {
            callee.own.results().for_each(|result| self.gather(result, self.program.scope_of(callee)));
        }
        call.receiver.iter().for_each(|receiver| self.gather(receiver, scope));
        for argument in &call.arguments {
            self.setting(argument.name.as_deref(), &argument.value, scope);
        }
        if positional(&call.arguments).any(|value| matches!(value, Expr::Lambda(_))) {
            let is_inside = |at: crate::code::declarations::At| call.at.0.contains(at.0);
            let inner = scope.functions().flat_map(|function| &function.own.body).filter(|statement| match statement {
                Statement::Bind(binding) => is_inside(binding.at),
                other => other.value().as_call().is_some_and(|own| is_inside(own.at) && !std::ptr::eq(own, call)),
            });
            inner.for_each(|statement| self.statement(statement, scope));
            positional(&call.arguments).for_each(|value| value.for_each_word(&mut |word| self.found.push(word)));
        }
    }

    fn setting(&mut self, name: Option<&'p str>, value: &'p Expr, scope: Scope<'p>) {
        if name == Some("classDiscriminator") {
            self.discriminator = self.program.text(value, scope);
        }
        match name.and_then(|name| setting(name, value)) {
            Some(option) => self.found.push(option),
            None => self.gather(value, scope),
        }
    }

    fn statement(&mut self, statement: &'p Statement, scope: Scope<'p>) {
        match statement {
            Statement::Bind(binding) => self.setting(Some(&binding.name), &binding.value, scope),
            Statement::Assign(target, value) => self.setting(target.name(), value, scope),
            other => self.gather(other.value(), scope),
        }
    }

    fn variable(&mut self, value: &'p Expr, scope: Scope<'p>) {
        let program = self.program;
        let name = value.name().unwrap_or_default();
        let definitions: Vec<(&Expr, Scope<'p>)> = match (program.definition(value, scope), program.item(value, scope))
        {
            (Some(definition), _) => vec![definition],
            (None, Some(Item::Outside { .. })) => return self.found.extend(Some(name).filter(|name| is_option(name))),
            (None, Some(Item::Type(_))) => return,
            (None, _) => {
                let own = scope
                    .this
                    .and_then(|this| program.member(this, name))
                    .and_then(|(scope, member)| Some((member.value.as_ref()?, scope)));
                own.into_iter()
                    .chain(scope.this.map(|this| program.assignments(this, name)).unwrap_or_default())
                    .collect()
            }
        };
        self.is_incomplete |= definitions.is_empty();
        for (definition, scope) in definitions {
            self.is_incomplete |= matches!(definition, Expr::Unknown);
            self.gather(definition, scope);
            self.changes_to(name, scope);
        }
    }

    /// The statements in the file that set the variable up further.
    fn changes_to(&mut self, name: &str, scope: Scope<'p>) {
        for function in Program::functions_in(scope.source()) {
            for statement in &function.own.body {
                let mut target = match statement {
                    Statement::Assign(target, _) | Statement::Evaluate(target) => Some(target),
                    _ => None,
                };
                let mut is_changed = false;
                while let Some(outer) = target {
                    target = match outer {
                        Expr::Member(object, _) => Some(&**object),
                        Expr::Call(call)
                            if call.name.starts_with("write")
                                || call.name.starts_with("read")
                                || call.name.ends_with("Json") =>
                        {
                            None
                        }
                        Expr::Call(call) => call.receiver.as_ref(),
                        _ => None,
                    };
                    is_changed |= target.is_some_and(|inner| inner.as_call().is_none() && inner.name() == Some(name));
                }
                if is_changed {
                    self.statement(statement, self.program.scope_of(function));
                }
            }
        }
    }
}
