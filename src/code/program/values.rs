//! What an expression is: the variable that it names, its type, and its value if that is constant.

use super::handles::Wanted;
use super::{Decl, Form, Func, In, Item, Program, Scope, Ty};
use crate::code::declarations::{
    At, Binding, Call, Case, Expr, Function, Kind, Member, Modifiers, Statement, THIS, Type, positional,
};
use crate::code::language::Language;
use crate::code::serializers::Standard;
use crate::model::Value;

/// A longer text is no name of anything.
const LONGEST_CONSTANT: usize = 1000;

pub enum Variable<'p> {
    This,
    Parameter(Func<'p>, usize),
    /// Each binding whose value it may have there, the latest first.
    Local(Scope<'p>, Vec<&'p Binding>),
    Member(Scope<'p>, &'p Member),
    Item(Item<'p>),
}

/// Whether a file's own variable keeps its first text. One that is set again, or lent out to be set, is a setting.
fn is_fixed(variable: In<'_, Binding>) -> bool {
    let (source, name) = (variable.source, &variable.own.name);
    if variable.value.as_text().is_none() {
        return true;
    }
    let is_set_by = |(index, function): (usize, &Function)| {
        let reaches_it =
            index == 0 || source.language != Language::Python || source.file.text.contains(&format!("global {name}"));
        let mut others = function.bindings().filter(|own| own.name == *name && !std::ptr::eq(*own, variable.own));
        reaches_it && others.next().is_some_and(|first| !first.declares || source.language == Language::Python)
    };
    let is_lent = source.language == Language::Go && source.file.text.contains(&format!("Var(&{name},"));
    !is_lent && !source.module().functions.iter().enumerate().any(is_set_by)
}

impl<'p> Program<'p> {
    pub fn variable(&self, name: &str, at: At, scope: Scope<'p>) -> Variable<'p> {
        for function in scope.functions() {
            let is_own = function == scope.function;
            let mut bindings = Vec::new();
            let is_earlier = |binding: &&Binding| binding.at.0.end() <= at.0.start() || !is_own;
            for binding in function.own.bindings().rev().filter(|binding| binding.name == name).filter(is_earlier) {
                let is_around = binding.block.0.contains(at.0);
                if is_around || !binding.declares {
                    bindings.push(binding);
                }
                if is_around && (binding.declares || scope.language() == Language::Python) {
                    break;
                }
            }
            let parameter = function.parameters.iter().position(|parameter| parameter.name == name);
            let is_declared = bindings
                .last()
                .is_some_and(|first| first.declares || scope.language() == Language::Python && parameter.is_none());
            match parameter {
                _ if is_declared => return Variable::Local(Scope { function, ..scope }, bindings),
                Some(index) => return Variable::Parameter(function, index),
                None if function.receiver.as_ref().is_some_and(|receiver| receiver.name == name) => {
                    return Variable::This;
                }
                None => {}
            }
        }
        let has_implicit_this = matches!(scope.language().family(), Language::CSharp | Language::Java);
        match self.this_type(scope).filter(|_| has_implicit_this).and_then(|this| self.member(this, name)) {
            _ if name == THIS => Variable::This,
            Some((scope, member)) => Variable::Member(scope, member),
            None => Variable::Item(self.value_named(name, scope)),
        }
    }

    fn this_type(&self, scope: Scope<'p>) -> Option<Ty> {
        let receiver =
            scope.function.own.receiver.as_ref().map(|receiver| self.bare(self.resolve(&receiver.ty, scope)));
        receiver.or(scope.this)
    }

    /// What a name or a path of names stands for, if it begins with no variable.
    pub fn item(&self, value: &'p Expr, scope: Scope<'p>) -> Option<Item<'p>> {
        let mut first = value;
        while let Expr::Member(object, _) = first {
            first = object;
        }
        let Expr::Name(name, at) = first else { return None };
        let is_item = matches!(self.variable(name, *at, scope), Variable::Item(_));
        is_item.then(|| Some(self.value_named(&value.path()?, scope)))?
    }

    /// The expression that a constant or a variable was given, if it has only that one.
    pub fn definition(&self, value: &'p Expr, scope: Scope<'p>) -> Option<(&'p Expr, Scope<'p>)> {
        let of_member = |(scope, member): (Scope<'p>, &'p Member)| {
            let is_fixed = member.modifiers.has(Modifiers::CONSTANT | Modifiers::STATIC | Modifiers::COMPUTED);
            Some((member.value.as_ref().filter(|_| is_fixed)?, scope))
        };
        let of_item = |item| match item {
            Item::Variable(binding) if is_fixed(binding) => Some((&binding.own.value, Scope::of_file(binding.source))),
            Item::Member(decl, member) => of_member((self.inside(self.declared(decl), decl), member)),
            _ => None,
        };
        match value {
            Expr::Name(name, at) => match self.variable(name, *at, scope) {
                Variable::Local(scope, bindings) if let [own] = bindings[..] => {
                    let is_global = scope.function == Scope::of_file(scope.source()).function;
                    (!is_global || is_fixed(In { source: scope.source(), own })).then_some((&own.value, scope))
                }
                Variable::Member(scope, member) => of_member((scope, member)),
                Variable::Item(item) => of_item(item),
                _ => None,
            },
            Expr::Member(object, name) => self.item(value, scope).and_then(of_item).or_else(|| {
                let ty = self.bare(self.type_of(object, scope));
                if let Form::Value(In { own: Expr::Object(entries, _), .. }, scope) = self.form(ty) {
                    let entry =
                        entries.iter().rfind(|entry| entry.key.as_ref().and_then(Expr::as_text) == Some(name))?;
                    return Some((&entry.value, *scope));
                }
                of_member(self.member(ty, name)?)
            }),
            Expr::Cast(_, inner) => Some((inner, scope)),
            _ => None,
        }
    }

    pub fn constant(&self, value: &'p Expr, scope: Scope<'p>) -> Option<Value> {
        self.nested(|| match value {
            Expr::Null => Some(Value::Null),
            Expr::Bool(value) => Some(Value::Bool(*value)),
            Expr::Number(text) => Value::parse_number(text).map(Value::Number),
            Expr::Text(text) => Some(Value::String(text.clone())),
            Expr::Join(pieces) => pieces
                .iter()
                .try_fold(String::new(), |text, piece| {
                    Some(text + &self.constant(piece, scope)?.plain())
                        .filter(|text| text.len() <= LONGEST_CONSTANT && !text.is_empty())
                })
                .map(Value::String),
            Expr::Member(case, name) if name == "value" && matches!(self.item(case, scope), Some(Item::Case(..))) => {
                self.constant(case, scope)
            }
            // A conversion, such as `string(name)`, `aws.String(name)` or `"name".to_owned()`.
            Expr::Call(call)
                if matches!(
                    call.name.as_str(),
                    "string" | "String" | "str" | "from" | "to_string" | "to_owned" | "into"
                ) =>
            {
                self.constant(positional(&call.arguments).next().or(call.receiver.as_ref())?, scope)
            }
            _ => match self.item(value, scope) {
                Some(Item::Case(decl, case)) => self.case_value(decl, case),
                _ => self.definition(value, scope).and_then(|(value, scope)| self.constant(value, scope)),
            },
        })
    }

    pub fn text(&self, value: &'p Expr, scope: Scope<'p>) -> Option<String> {
        if let Value::String(text) = self.constant(value, scope)? { Some(text) } else { None }
    }

    /// What each case of an enum stands for. One without a value is the number after the one before it.
    pub fn case_values(&self, decl: Decl<'p>) -> Vec<Option<Value>> {
        let scope = self.inside(self.declared(decl), decl);
        let mut values: Vec<Option<Value>> = Vec::new();
        for case in &decl.own.cases {
            let earlier =
                |name: &str| values[decl.cases.iter().take(values.len()).position(|own| own.name == name)?].clone();
            values.push(match (&case.value, values.last()) {
                (Some(Expr::Name(name, _)), _) if earlier(name).is_some() => earlier(name),
                (Some(value), _) => self.constant(value, scope),
                (None, None) => Some(Value::Number(0.into())),
                (None, Some(Some(Value::Number(before)))) => Some(Value::Number(before + 1)),
                (None, _) => None,
            });
        }
        values
    }

    pub(super) fn case_value(&self, decl: Decl<'p>, case: &'p Case) -> Option<Value> {
        match (decl.source.language, &case.value) {
            (Language::TypeScript | Language::Python, Some(value)) => self.constant(value, Scope::of_file(decl.source)),
            (Language::TypeScript, None) => {
                self.case_values(decl).swap_remove(decl.cases.iter().position(|own| own.name == case.name)?)
            }
            _ => None,
        }
    }

    pub fn type_of(&self, value: &'p Expr, scope: Scope<'p>) -> Ty {
        let key = (std::ptr::from_ref(value).addr(), scope);
        if let Some(known) = self.types_of_values.borrow().get(&key) {
            return *known;
        }
        self.types_of_values.borrow_mut().insert(key, Ty::UNKNOWN);
        let ty = self.nested(|| self.infer(value, scope)).unwrap_or(Ty::UNKNOWN);
        self.types_of_values.borrow_mut().insert(key, ty);
        ty
    }

    fn first_known(&self, values: impl IntoIterator<Item = &'p Expr>, scope: Scope<'p>) -> Option<Ty> {
        let is_known = |ty: &Ty| !matches!(self.form(*ty), Form::Unknown | Form::Literal(Value::Null));
        values.into_iter().map(|value| self.type_of(value, scope)).find(is_known)
    }

    fn infer(&self, value: &'p Expr, scope: Scope<'p>) -> Option<Ty> {
        match value {
            Expr::Null | Expr::Bool(_) | Expr::Number(_) | Expr::Text(_) => {
                Some(self.intern(Form::Literal(self.constant(value, scope)?)))
            }
            Expr::Join(pieces) if pieces.iter().any(|piece| piece.as_text().is_some()) => {
                Some(self.intern(Form::Scalar(Standard::String, "string")))
            }
            Expr::Object(..) | Expr::List(_) => {
                Some(self.intern(Form::Value(In { source: scope.source(), own: value }, scope)))
            }
            Expr::Name(name, at) => match self.variable(name, *at, scope) {
                Variable::This => self.this_type(scope),
                Variable::Parameter(function, index) => {
                    Some(self.resolve(&function.own.parameters[index].ty, Scope { function, ..scope }))
                }
                Variable::Local(scope, bindings) => self.type_of_bindings(&bindings, scope),
                Variable::Member(scope, member) => Some(self.member_type(member, scope)),
                Variable::Item(item) => self.type_of_item(item),
            },
            Expr::Member(object, name) => match self.item(value, scope) {
                None | Some(Item::Outside { .. }) => self.type_of_member(self.bare(self.type_of(object, scope)), name),
                Some(item) => self.type_of_item(item),
            },
            Expr::Index(collection, _) | Expr::Element(collection) => self.element_of(self.type_of(collection, scope)),
            Expr::Call(call) => self.type_of_call(call, scope),
            Expr::Either(options) => self.first_known(options, scope),
            Expr::Cast(ty, _) => Some(self.resolve(ty, scope)),
            _ => None,
        }
    }

    pub fn element_of(&self, collection: Ty) -> Option<Ty> {
        match self.form(self.bare(collection)) {
            Form::List(item) | Form::Map(item) => Some(*item),
            Form::Value(In { own: Expr::List(items), .. }, scope) => self.first_known(items, *scope),
            _ => None,
        }
    }

    fn type_of_bindings(&self, bindings: &[&'p Binding], scope: Scope<'p>) -> Option<Ty> {
        let stated =
            bindings.iter().find(|binding| binding.ty.is_stated()).map(|binding| self.resolve(&binding.ty, scope));
        stated.or_else(|| self.first_known(bindings.iter().map(|binding| &binding.value), scope))
    }

    /// A type stands for its values, so that its static methods are found.
    fn type_of_item(&self, item: Item<'p>) -> Option<Ty> {
        match item {
            Item::Type(decl) | Item::Case(decl, _) => Some(self.declared(decl)),
            Item::Variable(binding) => self.type_of_bindings(&[binding.own], Scope::of_file(binding.source)),
            Item::Member(decl, member) => Some(self.member_type(member, self.inside(self.declared(decl), decl))),
            Item::Outside { module, name } if !module.is_empty() => {
                Some(self.intern(Form::Outside { module, name, arguments: Vec::new() }))
            }
            Item::Outside { .. } | Item::Function(_) => None,
        }
    }

    fn type_of_member(&self, object: Ty, name: &str) -> Option<Ty> {
        match self.form(object) {
            Form::Outside { module, .. } if !module.is_empty() => return Some(self.of_library(module, name)),
            Form::Value(In { own: Expr::Object(entries, _), .. }, scope) => {
                let entry = entries.iter().rfind(|entry| entry.key.as_ref().and_then(Expr::as_text) == Some(name))?;
                return Some(self.type_of(&entry.value, *scope));
            }
            _ => {}
        }
        let stated = self.member(object, name).map(|(scope, member)| self.member_type(member, scope));
        let getter = || {
            self.method(object, name)
                .filter(|own| own.modifiers.has(Modifiers::PROPERTY))
                .and_then(|own| self.result_of(own, self.scope_of(own)))
        };
        let assigned =
            || self.assignments(object, name).into_iter().find_map(|(value, scope)| self.first_known([value], scope));
        stated.filter(|ty| *ty != Ty::UNKNOWN).or_else(getter).or_else(assigned)
    }

    /// Whatever a library's value gives is taken to be that library's too.
    fn of_library(&self, module: &str, name: &str) -> Ty {
        self.intern(Form::Outside { module: module.to_owned(), name: name.to_owned(), arguments: Vec::new() })
    }

    /// What the type's methods assign to `this.name`.
    pub fn assignments(&self, ty: Ty, name: &str) -> Vec<(&'p Expr, Scope<'p>)> {
        let mut found = Vec::new();
        for decl in self.lineage(ty).iter().filter_map(|own| self.decl(*own)) {
            for method in self.methods(decl).iter() {
                let values = method.own.body.iter().filter_map(|statement| match statement {
                    Statement::Assign(Expr::Member(object, own), value)
                        if own == name && object.name() == Some(THIS) =>
                    {
                        Some(value)
                    }
                    Statement::Bind(binding)
                        if binding.name == name && !binding.declares && decl.source.language != Language::Python =>
                    {
                        Some(&binding.value)
                    }
                    _ => None,
                });
                found.extend(values.map(|value| (value, self.scope_of(*method))));
            }
        }
        found
    }

    /// The type that the call makes a value of, as a constructor does.
    pub fn constructed(&self, call: &'p Call, scope: Scope<'p>) -> Option<Ty> {
        if let Some(ty) = &call.constructs {
            // A Rust variant with fields makes a value of its enum.
            if let Type::Named(path, _) = ty
                && let Item::Case(decl, _) = self.lookup(path, scope, Wanted::Type)
            {
                return Some(self.declared(decl));
            }
            return Some(self.resolve(ty, scope));
        }
        let Item::Type(decl) = self.called_item(call, scope)? else { return None };
        Some(self.intern(Form::Declared(decl, call.type_arguments.iter().map(|ty| self.resolve(ty, scope)).collect())))
    }

    fn called_item(&self, call: &'p Call, scope: Scope<'p>) -> Option<Item<'p>> {
        let path = match &call.receiver {
            Some(receiver) => self.item(receiver, scope).and(receiver.path())? + "." + &call.name,
            None => call.name.clone(),
        };
        Some(self.value_named(&path, scope))
    }

    pub fn receiver_type(&self, call: &'p Call, scope: Scope<'p>) -> Ty {
        let implicit =
            || self.this_type(scope).filter(|_| matches!(scope.language().family(), Language::CSharp | Language::Java));
        let ty = call.receiver.as_ref().map(|receiver| self.bare(self.type_of(receiver, scope))).or_else(implicit);
        // A holder from outside, such as an injected `Depends[T]`, lends the methods of what it holds.
        let held = |ty: Ty| match self.form(ty) {
            Form::Outside { arguments, .. } if let [only] = arguments[..] => {
                self.method(only, &call.name).map(|_| only)
            }
            _ => None,
        };
        ty.map_or(Ty::UNKNOWN, |ty| held(ty).unwrap_or(ty))
    }

    /// The repository's own function that the call names.
    pub fn callee(&self, call: &'p Call, scope: Scope<'p>) -> Option<Func<'p>> {
        if call.constructs.is_some() {
            return None;
        }
        let receiver = self.receiver_type(call, scope);
        let fits = |own: &Func<'p>| own.name == call.name && own.parameters.len() == call.arguments.len();
        let method = self.method(receiver, &call.name).map(|first| {
            let overloads = self.owner(first).filter(|_| !fits(&first)).map(|owner| self.methods(owner));
            overloads.and_then(|all| all.iter().copied().find(fits)).unwrap_or(first)
        });
        let in_file = || {
            let is_free = |own: &Func<'p>| own.name == call.name && own.owner.is_none() && own.parent != 0;
            Self::functions_in(scope.source()).find(is_free).filter(|_| call.receiver.is_none())
        };
        let item = || if let Item::Function(function) = self.called_item(call, scope)? { Some(function) } else { None };
        method.or_else(in_file).or_else(item).or_else(|| self.extension(call, receiver, scope))
    }

    /// An extension method of C# or Kotlin, for one of the repository's own types.
    fn extension(&self, call: &'p Call, receiver: Ty, scope: Scope<'p>) -> Option<Func<'p>> {
        const MOST_FILES: usize = 20;
        let (language, lineage) = (scope.language(), self.lineage(receiver));
        let files: Vec<_> = match language {
            Language::Kotlin => self.declaring(&call.name, language).collect(),
            Language::CSharp if self.decl(receiver).is_some() => self
                .mentioning(&call.name, language)
                .into_iter()
                .filter(|source| source.file.text.contains("(this "))
                .collect(),
            _ => return None,
        };
        let extends_it = |own: &Func<'p>| {
            let extended = own.own.receiver.as_ref().map(|receiver| self.resolve(&receiver.ty, self.scope_of(*own)));
            extended.is_some_and(|ty| {
                matches!(self.form(ty), Form::Open(None))
                    || lineage.iter().any(|own| self.name_of(*own) == self.name_of(self.bare(ty)))
            })
        };
        files
            .into_iter()
            .take(MOST_FILES)
            .flat_map(Self::functions_in)
            .filter(|own| own.name == call.name)
            .find(extends_it)
    }

    /// The callee's scope, with the type arguments that the call states.
    pub fn scope_in_call(&self, callee: Func<'p>, call: &'p Call, scope: Scope<'p>) -> Scope<'p> {
        let (inner, owner) = (self.scope_of(callee), self.owner(callee));
        let this = self
            .lineage(self.receiver_type(call, scope))
            .iter()
            .copied()
            .find(|own| owner.is_some() && self.decl(*own) == owner);
        let arguments =
            self.intern(Form::Tuple(call.type_arguments.iter().map(|ty| self.resolve(ty, scope)).collect()));
        Scope { this: this.or(inner.this), arguments: (!call.type_arguments.is_empty()).then_some(arguments), ..inner }
    }

    fn result_of(&self, function: Func<'p>, scope: Scope<'p>) -> Option<Ty> {
        if function.returns.is_stated() {
            Some(self.resolve(&function.own.returns, scope))
        } else {
            self.first_known(function.own.results(), scope)
        }
    }

    fn type_of_call(&self, call: &'p Call, scope: Scope<'p>) -> Option<Ty> {
        if let Some(ty) = self.constructed(call, scope) {
            return Some(ty);
        }
        if let Some(callee) = self.callee(call, scope) {
            return self.result_of(callee, self.scope_in_call(callee, call, scope));
        }
        let (receiver, name) = (self.receiver_type(call, scope), call.name.as_str());
        let type_arguments = || call.type_arguments.iter().map(|ty| self.resolve(ty, scope)).collect::<Vec<_>>();
        if let Some(Item::Outside { module, name }) = self.called_item(call, scope)
            && !module.is_empty()
            && (call.type_arguments.len() != 1 || scope.language() == Language::Kotlin)
        {
            return Some(self.intern(Form::Outside { module, name, arguments: type_arguments() }));
        }
        // `Map<T>(x)`, `GetRequiredService<T>()` and `readValue(text, T.class)` give what they are asked for.
        let asked_for = positional(&call.arguments)
            .find_map(|own| if let Expr::Type(ty) = own { Some(self.resolve(ty, scope)) } else { None });
        match self.form(receiver) {
            _ if let Some(ty) = type_arguments().pop().or(asked_for) => Some(ty),
            _ if matches!(
                name,
                "clone" | "unwrap" | "expect" | "as_ref" | "to_owned" | "lock" | "orElseThrow" | "apply" | "also"
            ) =>
            {
                Some(receiver)
            }
            Form::Declared(decl, _) if decl.kind != Kind::Enum && call.receiver.is_some() => {
                self.generated_method(*decl, receiver, call, scope)
            }
            Form::Outside { module, .. } if !module.is_empty() => Some(self.of_library(module, name)),
            _ => None,
        }
    }

    /// A method that a compiler, Lombok or a base from outside adds: an accessor, a builder's step, a copy or a parser.
    fn generated_method(&self, decl: Decl<'p>, receiver: Ty, call: &'p Call, scope: Scope<'p>) -> Option<Ty> {
        let property = call.name.strip_prefix("get").map_or(call.name.clone(), crate::code::spelling::bean_name);
        let member = self.member(receiver, &property);
        let is_static = matches!(self.item(call.receiver.as_ref()?, scope), Some(Item::Type(_)));
        let gives_itself = matches!(call.name.as_str(), "build" | "toBuilder" | "copy" | "model_copy" | "parse")
            || call.name.starts_with("with");
        match member {
            Some((scope, member)) if call.arguments.is_empty() => Some(self.member_type(member, scope)),
            _ => (member.is_some() || is_static || gives_itself)
                .then(|| if is_static { self.declared(decl) } else { receiver }),
        }
    }
}
