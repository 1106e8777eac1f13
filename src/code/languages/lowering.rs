//! What all front ends share: the module so far, and the ways to add to it.

use super::tree::{self, Navigate, Node};
use crate::code::declarations::{
    Argument, At, Attribute, Binding, Call, Declaration, Doc, Expr, Function, Import, Imported, Member, Modifiers,
    Module, Statement, THIS, Type,
};
use crate::model::Span;

/// Deeper syntax is not read.
const DEEPEST: usize = 150;

pub struct FrontEnd {
    pub grammar: fn() -> tree_sitter::Language,
    /// Lowers a declaration, statement or expression. With `None`, the node's children are lowered in its place.
    pub node: for<'t> fn(&mut Lowering<'t>, Node<'t>) -> Option<Expr>,
    pub ty: for<'t> fn(&mut Lowering<'t>, Node<'t>) -> Type,
    /// A last pass over the whole module.
    pub finish: fn(&mut Module),
}

/// What `FrontEnd::node` gives for a node that has no value.
pub const DONE: Option<Expr> = Some(Expr::Unknown);

pub struct Lowering<'t> {
    front_end: &'static FrontEnd,
    pub source: &'t str,
    pub module: Module,
    pub package: String,
    /// Attributes that the grammar puts before their declaration, and not in it.
    pub pending: Vec<Attribute>,
    /// What the surroundings say of every declaration in them.
    pub inherited: Modifiers,
    /// Go's counter of constants.
    pub iota: usize,
    /// The declarations around the node, each with the function that it is in.
    owners: Vec<(usize, usize)>,
    function: usize,
    block: At,
    /// What the innermost lambda returns, while in one.
    lambda_results: Option<Vec<Expr>>,
    /// Where the statements of the last lambda begin.
    last_lambda: usize,
    bodies: Vec<Span>,
    depth: usize,
}

impl<'t> Lowering<'t> {
    pub fn run(front_end: &'static FrontEnd, source: &'t str, root: Node<'t>) -> Module {
        let whole = At((0..source.len()).into());
        let mut lowering = Self {
            front_end,
            source,
            module: Module { errors: tree::errors(root), ..Module::default() },
            package: String::new(),
            pending: Vec::new(),
            inherited: Modifiers::NONE,
            iota: 0,
            owners: Vec::new(),
            function: 0,
            block: whole,
            lambda_results: None,
            last_lambda: 0,
            bodies: Vec::new(),
            depth: 0,
        };
        lowering.module.functions.push(Function { extent: whole, ..Function::default() });
        lowering.run_all(root.parts());
        (front_end.finish)(&mut lowering.module);
        lowering.mark_spoiled();
        lowering.module
    }

    pub fn unparsed(source: &str) -> Module {
        Module { errors: vec![(0..source.len()).into()], functions: vec![Function::default()], ..Module::default() }
    }

    /// An error between types may be the torn end of the one before it, or the start of the next.
    fn mark_spoiled(&mut self) {
        let Module { errors, types, .. } = &mut self.module;
        errors.retain(|error| !self.bodies.iter().any(|body| body.contains(*error)));
        for error in errors {
            let touches =
                |own: &Declaration| own.extent.0.start() <= error.end() && error.start() <= own.extent.0.end();
            let is_inside = types.iter().any(|own| own.extent.0.contains(*error));
            let next = types.partition_point(|own| own.extent.0.start() < error.start());
            for (index, own) in types.iter_mut().enumerate() {
                own.is_spoiled |= touches(own) || !is_inside && (index == next || index + 1 == next);
            }
        }
    }

    pub fn text(&self, node: impl Into<Option<Node<'t>>>) -> &'t str {
        node.into().and_then(|node| self.source.get(node.byte_range())).unwrap_or_default()
    }

    pub fn string(&self, node: impl Into<Option<Node<'t>>>) -> String {
        self.text(node).to_owned()
    }

    /// A qualified name, with dots and nothing else between its parts.
    pub fn path(&self, node: impl Into<Option<Node<'t>>>) -> String {
        self.text(node).replace("::", ".").split_whitespace().collect()
    }

    pub fn expr(&mut self, node: impl Into<Option<Node<'t>>>) -> Expr {
        let Some(node) = node.into().filter(|_| self.depth < DEEPEST) else { return Expr::Unknown };
        self.depth += 1;
        let value = (self.front_end.node)(self, node).unwrap_or_else(|| {
            self.run_all(node.parts());
            Expr::Unknown
        });
        self.depth -= 1;
        value
    }

    pub fn exprs(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) -> Vec<Expr> {
        nodes.into_iter().map(|node| self.expr(node)).collect()
    }

    pub fn ty(&mut self, node: impl Into<Option<Node<'t>>>) -> Type {
        let Some(node) = node.into() else { return Type::Unstated };
        if self.depth >= DEEPEST {
            self.module.errors.push(node.at().0);
            return Type::Any;
        }
        self.depth += 1;
        let ty = (self.front_end.ty)(self, node);
        self.depth -= 1;
        ty
    }

    pub fn boxed_type(&mut self, node: impl Into<Option<Node<'t>>>) -> Box<Type> {
        Box::new(self.ty(node))
    }

    pub fn types(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) -> Vec<Type> {
        nodes.into_iter().map(|node| self.ty(node)).collect()
    }

    pub fn other_type(&self, node: Node<'t>) -> Type {
        Type::Other(self.text(node).split_whitespace().collect())
    }

    /// Lowers nodes whose values go nowhere.
    pub fn run_all(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) {
        for node in nodes {
            let value = self.expr(node);
            self.evaluate(value);
        }
    }

    pub fn evaluate(&mut self, value: Expr) {
        let mut has_call = false;
        value.for_each(&mut |inner| has_call |= matches!(inner, Expr::Call(_)));
        if has_call {
            self.push(Statement::Evaluate(value));
        }
    }

    fn push(&mut self, statement: Statement) {
        self.module.functions[self.function].body.push(statement);
    }

    pub fn in_block<T>(&mut self, node: Node<'t>, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.block, node.at());
        let result = lower(self);
        self.block = outer;
        result
    }

    pub fn block(&mut self, node: Node<'t>) -> Option<Expr> {
        self.in_block(node, |this| this.run_all(node.parts()));
        DONE
    }

    /// A block whose value is that of its last node.
    pub fn valued_block(&mut self, node: Node<'t>, mut parts: Vec<Node<'t>>) -> Expr {
        self.in_block(node, |this| {
            let last = parts.pop();
            this.run_all(parts);
            this.expr(last)
        })
    }

    /// Declares a variable, which can be used from the end of `at`.
    pub fn declare(&mut self, name: &str, ty: Type, value: Expr, at: At) -> Option<Expr> {
        self.push(Statement::Bind(Binding { name: name.to_owned(), ty, value, declares: true, at, block: self.block }));
        DONE
    }

    pub fn assign(&mut self, target: Expr, ty: Type, value: Expr, at: At) -> Option<Expr> {
        self.push(match target {
            Expr::Name(name, _) => Statement::Bind(Binding { name, ty, value, declares: false, at, block: self.block }),
            target if ty.is_stated() => Statement::Assign(target, Expr::Cast(Box::new(ty), Box::new(value))),
            target => Statement::Assign(target, value),
        });
        DONE
    }

    /// For a node with the fields `left` and `right`.
    pub fn assignment(&mut self, node: Node<'t>) -> Option<Expr> {
        let (target, value) = (self.expr(node.field("left")), self.expr(node.field("right")));
        self.assign(target, Type::Unstated, value, node.at())
    }

    /// `for name in collection`, with the loop's body.
    pub fn iterate(&mut self, node: Node<'t>, variable: [Option<Node<'t>>; 3], body: Option<Node<'t>>) -> Option<Expr> {
        let [name, ty, collection] = variable;
        self.in_block(node, |this| {
            let (ty, element) = (this.ty(ty), Expr::Element(Box::new(this.expr(collection))));
            this.declare(this.text(name), ty, element, collection.at());
            this.run_all(body);
        });
        DONE
    }

    pub fn return_value(&mut self, value: Option<Node<'t>>) -> Option<Expr> {
        let value = self.expr(value);
        self.give_back(value)
    }

    pub fn give_back(&mut self, value: Expr) -> Option<Expr> {
        match &mut self.lambda_results {
            Some(results) => results.push(value),
            None => self.push(Statement::Return(value)),
        }
        DONE
    }

    /// `lower` declares its parameters and gives the value of its body.
    pub fn lambda(&mut self, node: Node<'t>, lower: impl FnOnce(&mut Self) -> Expr) -> Option<Expr> {
        let outer = self.lambda_results.replace(Vec::new());
        let first = self.module.functions[self.function].body.len();
        let value = self.in_block(node, |this| {
            // Kotlin's name for a parameter that is not declared.
            this.declare("it", Type::Unstated, Expr::Unknown, At((node.start_byte()..node.start_byte()).into()));
            lower(this)
        });
        self.last_lambda = first;
        let mut results = std::mem::replace(&mut self.lambda_results, outer).unwrap_or_default();
        results.extend(Some(value).filter(|value| !matches!(value, Expr::Unknown)));
        Some(Expr::Lambda(Box::new(either(results))))
    }

    /// Adds a function, as a method if a type is being declared. What `lower` gives is returned from it.
    pub fn function(&mut self, mut function: Function, body: Option<Node<'t>>, lower: impl FnOnce(&mut Self) -> Expr) {
        if function.owner.is_none() {
            function.owner = self.owner().map(|owner| owner.name.clone());
        }
        function.modifiers |= self.inherited | Modifiers::ABSTRACT.when(body.is_none());
        function.parent = self.function;
        self.bodies.extend(body.map(|body| body.at().0));
        let outer = (self.function, self.block, self.lambda_results.take());
        (self.function, self.block) = (self.module.functions.len(), function.extent);
        self.module.functions.push(function);
        let value = lower(self);
        if !matches!(value, Expr::Unknown) {
            self.give_back(value);
        }
        (self.function, self.block, self.lambda_results) = outer;
    }

    /// The body of an enum's case, whose methods may send, and whose members are not the enum's.
    pub fn anonymous_class(&mut self, body: Option<Node<'t>>) -> Option<Expr> {
        if let Some(node) = body {
            self.function(self.new_function(node, None), body, |this| {
                this.run_all(node.parts());
                Expr::Unknown
            });
        }
        DONE
    }

    pub fn new_function(&self, node: Node<'t>, name: Option<Node<'t>>) -> Function {
        Function {
            name: self.string(name),
            doc: self.doc(node),
            at: name.at(),
            extent: node.at(),
            ..Function::default()
        }
    }

    pub fn new_type(&self, node: Node<'t>, name: Option<Node<'t>>) -> Declaration {
        let (name, at) = (self.string(name), name.at());
        Declaration { name, doc: self.doc(node), at, extent: node.at(), ..Declaration::default() }
    }

    pub fn new_member(&mut self, node: Node<'t>, name: Option<Node<'t>>, ty: Option<Node<'t>>) -> Member {
        let (at, type_at) = (name.at(), ty.or(name).at());
        Member { name: self.string(name), ty: self.ty(ty), doc: self.doc(node), at, type_at, ..Member::default() }
    }

    /// Adds a type, and lowers the nodes of its body.
    pub fn add_type(&mut self, mut declaration: Declaration, body: Vec<Node<'t>>) -> Option<Expr> {
        declaration.package.clone_from(&self.package);
        declaration.outer = self.owners.iter().map(|(index, _)| self.module.types[*index].name.clone()).collect();
        declaration.modifiers |= Modifiers::TEST.when(self.inherited.has(Modifiers::TEST));
        let outer = (self.inherited, std::mem::replace(&mut self.block, declaration.extent));
        self.inherited = Modifiers::TEST.when(declaration.modifiers.has(Modifiers::TEST));
        self.owners.push((self.module.types.len(), self.function));
        self.module.types.push(declaration);
        self.run_all(body);
        self.owners.pop();
        (self.inherited, self.block) = outer;
        DONE
    }

    /// The type whose body the node is directly in.
    pub fn owner(&mut self) -> Option<&mut Declaration> {
        let (index, _) = self.owners.last().filter(|(_, function)| *function == self.function)?;
        self.module.types.get_mut(*index)
    }

    /// The type that the node is in, also from within a method.
    pub fn enclosing_type(&mut self) -> Option<&mut Declaration> {
        self.module.types.get_mut(self.owners.last()?.0)
    }

    pub fn is_at_top(&self) -> bool {
        self.function == 0 && self.owners.is_empty() && self.lambda_results.is_none()
    }

    pub fn add_member(&mut self, mut member: Member) -> Option<Expr> {
        member.modifiers |= self.inherited;
        if let Some(owner) = self.owner() {
            owner.members.push(member);
        }
        DONE
    }

    pub fn import(&mut self, module: impl Into<String>, item: Imported, alias: &str) -> Option<Expr> {
        self.module.imports.push(Import { module: module.into(), item, alias: alias.to_owned() });
        DONE
    }

    /// Imports the last part of a path, under its own name if `alias` is empty.
    pub fn import_path(&mut self, path: &str, alias: &str) -> Option<Expr> {
        match path.rsplit_once('.') {
            Some((module, name)) => {
                self.import(module, Imported::Name(name.to_owned()), if alias.is_empty() { name } else { alias })
            }
            None => self.import(path, Imported::Module, if alias.is_empty() { path } else { alias }),
        }
    }

    pub fn enter_package(&mut self, name: String) -> Option<Expr> {
        if self.module.package.is_empty() {
            self.module.package.clone_from(&name);
        }
        self.package = name;
        DONE
    }

    /// The comment right above a declaration, or above the attributes that are pending for it.
    pub fn doc(&self, node: Node<'t>) -> Option<Doc> {
        let starts = self.pending.iter().map(|attribute| attribute.at.0.start()).chain([node.start_byte()]);
        starts.into_iter().find_map(|start| self.doc_in(comment_above(self.source, start)?))
    }

    pub fn doc_in(&self, span: Span) -> Option<Doc> {
        let text = self.source.get(span.range())?;
        (text.contains('@') || text.contains("Deprecated:")).then(|| Doc { text: text.to_owned(), at: At(span) })
    }

    pub fn name(&self, node: Node<'t>) -> Option<Expr> {
        Some(Expr::Name(self.string(node), node.at()))
    }

    pub fn this(&self, node: Node<'t>) -> Option<Expr> {
        Some(Expr::Name(THIS.to_owned(), node.at()))
    }

    pub fn member_access(&mut self, object: Option<Node<'t>>, name: Option<Node<'t>>) -> Option<Expr> {
        Some(self.expr(object).member(self.text(name)))
    }

    pub fn index(&mut self, object: Option<Node<'t>>, index: Option<Node<'t>>) -> Option<Expr> {
        Some(Expr::Index(Box::new(self.expr(object)), Box::new(self.expr(index))))
    }

    pub fn cast(&mut self, ty: Option<Node<'t>>, value: Option<Node<'t>>) -> Option<Expr> {
        Some(Expr::Cast(self.boxed_type(ty), Box::new(self.expr(value))))
    }

    pub fn conditional(&mut self, node: Node<'t>) -> Option<Expr> {
        self.run_all(node.field("condition"));
        Some(Expr::Either(self.exprs(node.field("consequence").into_iter().chain(node.field("alternative")))))
    }

    pub fn positional(&mut self, nodes: Vec<Node<'t>>) -> Vec<Argument> {
        self.exprs(nodes).into_iter().map(Argument::positional).collect()
    }

    pub fn call(&mut self, callee: Expr, type_arguments: Vec<Type>, arguments: Vec<Argument>, at: At) -> Option<Expr> {
        let (receiver, name) = match callee {
            Expr::Name(name, _) => (None, name),
            Expr::Member(receiver, name) => (Some(*receiver), name),
            other => (Some(other), String::new()),
        };
        if let (Some(receiver), [Argument { value: Expr::Lambda(_), .. }]) = (&receiver, &arguments[..]) {
            self.feed_lambda(receiver, &name);
        }
        Some(Expr::Call(Box::new(Call { receiver, name, constructs: None, type_arguments, arguments, at })))
    }

    /// Gives the parameter of the last lambda its value, where a method such as `map` or `forEach` calls it.
    fn feed_lambda(&mut self, receiver: &Expr, method: &str) {
        let mut source = receiver;
        let value = loop {
            match source.as_call().map(|call| (call, call.arguments.first().map(|first| &first.value))) {
                Some((call, Some(Expr::Lambda(result))))
                    if call.name.to_lowercase().ends_with("map") || call.name == "Select" =>
                {
                    break (**result).clone();
                }
                Some((Call { receiver: Some(inner), .. }, None | Some(Expr::Lambda(_)))) => source = inner,
                Some(_) => return,
                None if matches!(method, "let" | "also" | "ifPresent") => break source.clone(),
                None => break Expr::Element(Box::new(source.clone())),
            }
        };
        let mut size = 0;
        value.for_each(&mut |_| size += 1);
        let iterates = crate::words::regex!("(?i-u)each|map$|^(select|let|also|ifPresent)$").is_match(method);
        let statements = self.module.functions[self.function].body.iter_mut().skip(self.last_lambda);
        // `it`, and the first that is declared.
        for statement in statements.take(2).filter(|_| iterates && size < DEEPEST) {
            if let Statement::Bind(binding @ Binding { value: Expr::Unknown, .. }) = statement {
                binding.value = value.clone();
            }
        }
    }

    pub fn construct(&mut self, ty: Type, arguments: Vec<Argument>, at: At) -> Option<Expr> {
        let name = ty.name().unwrap_or_default().to_owned();
        Some(Expr::Call(Box::new(Call { name, constructs: Some(ty), arguments, at, ..Call::default() })))
    }

    /// A string, whose children are its text, its escapes and the holes that `is_hole` tells.
    pub fn template(&mut self, node: Node<'t>, is_hole: impl Fn(&str) -> bool) -> Option<Expr> {
        let mut pieces: Vec<Expr> = Vec::new();
        for part in node.parts() {
            let text = match part.kind() {
                kind if is_hole(kind) => {
                    let inner = part.parts().into_iter().find(|inner| !inner.kind().ends_with("brace"));
                    pieces.push(self.expr(inner));
                    continue;
                }
                "escape_sequence" => unescape(self.text(part)),
                kind if kind.ends_with("content") || kind.ends_with("fragment") => self.string(part),
                _ => continue,
            };
            match pieces.last_mut() {
                Some(Expr::Text(before)) => before.push_str(&text),
                _ => pieces.push(Expr::Text(text)),
            }
        }
        Some(match &pieces[..] {
            [] => Expr::Text(String::new()),
            [Expr::Text(_)] => pieces.remove(0),
            _ => Expr::Join(pieces),
        })
    }

    pub fn number(&self, node: Node<'t>) -> Option<Expr> {
        let text = self.text(node).replace('_', "").to_ascii_lowercase();
        let radix = [("0x", 16), ("0b", 2), ("0o", 8)].into_iter().find(|(prefix, _)| text.starts_with(prefix));
        let Some((prefix, radix)) = radix else {
            let digits = crate::words::regex!(r"(?-u)^[0-9]*\.?[0-9]+(e[+-]?[0-9]+)?").find(&text);
            return Some(digits.map_or(Expr::Unknown, |digits| Expr::Number(digits.as_str().to_owned())));
        };
        let digits: String = text[prefix.len()..].chars().take_while(|c| c.is_digit(radix)).collect();
        Some(i128::from_str_radix(&digits, radix).map_or(Expr::Unknown, |number| Expr::Number(number.to_string())))
    }

    /// Signs are kept, and what only borrows, awaits or asserts is seen through.
    pub fn unary(&mut self, node: Node<'t>) -> Option<Expr> {
        let (operand, text) = (self.expr(node.last()), self.text(node));
        Some(match operand {
            Expr::Number(number) if text.starts_with('-') => Expr::Number(format!("-{number}")),
            operand if text.starts_with(['-', '!', '~', '^']) || text.starts_with("typeof") => {
                self.evaluate(operand);
                Expr::Unknown
            }
            operand => operand,
        })
    }

    /// For a node with the fields `left` and `right`. Whole numbers are computed, as enums need.
    pub fn binary(&mut self, node: Node<'t>) -> Option<Expr> {
        let operator = self.text(node.field("operator"));
        let (left, right) = (self.expr(node.field("left")), self.expr(node.field("right")));
        let whole = |value: &Expr| if let Expr::Number(text) = value { text.parse::<i64>().ok() } else { None };
        let computed = whole(&left).zip(whole(&right)).and_then(|(left, right)| match operator {
            "+" => left.checked_add(right),
            "-" => left.checked_sub(right),
            "*" => left.checked_mul(right),
            "<<" => left.checked_shl(right.try_into().ok()?),
            "|" => Some(left | right),
            _ => None,
        });
        Some(match (computed, operator) {
            (Some(number), _) => Expr::Number(number.to_string()),
            (_, "+") => Expr::Join(vec![left, right]),
            (_, "??" | "?:" | "||" | "or" | "|") => Expr::Either(vec![left, right]),
            _ => {
                self.evaluate(Expr::List(vec![left, right]));
                Expr::Unknown
            }
        })
    }
}

pub fn either(mut values: Vec<Expr>) -> Expr {
    if values.len() > 1 { Expr::Either(values) } else { values.pop().unwrap_or_default() }
}

/// A decorator or an annotation that was lowered as an expression.
pub fn attribute_from(value: Expr, at: At) -> Attribute {
    let name = value.name().unwrap_or_default().to_owned();
    Attribute { name, arguments: if let Expr::Call(call) = value { call.arguments } else { Vec::new() }, at }
}

/// The modifiers that several languages spell alike.
pub fn modifiers<'w>(words: impl IntoIterator<Item = &'w str>) -> Modifiers {
    words.into_iter().fold(Modifiers::NONE, |all, word| {
        all | match word {
            "public" => Modifiers::PUBLIC,
            "static" => Modifiers::STATIC,
            "const" => Modifiers::STATIC | Modifiers::CONSTANT,
            "final" | "readonly" => Modifiers::CONSTANT,
            "abstract" => Modifiers::ABSTRACT,
            "sealed" => Modifiers::SEALED,
            "partial" => Modifiers::PARTIAL,
            "required" => Modifiers::REQUIRED,
            "transient" => Modifiers::HIDDEN,
            "value" | "inline" => Modifiers::TRANSPARENT,
            _ => Modifiers::NONE,
        }
    })
}

fn unescape(sequence: &str) -> String {
    let as_json = serde_json::from_str(&format!("\"{sequence}\""));
    as_json.unwrap_or_else(|_| sequence.trim_start_matches('\\').to_owned())
}

/// The comment that ends on the line above `start`, or before it on its own line.
fn comment_above(source: &str, start: usize) -> Option<Span> {
    let before = source.get(..start)?;
    // Keywords that the grammars keep outside the declaration.
    let keywords = ["type", "const", "default", "declare", "export"];
    let before = keywords.iter().fold(before, |text, word| {
        let text = text.trim_end_matches([' ', '\t']);
        text.strip_suffix(word).unwrap_or(text)
    });
    let before = before.trim_end_matches([' ', '\t']);
    let above = before.strip_suffix('\n').unwrap_or(before).trim_end_matches([' ', '\t']);
    if above.ends_with("*/") {
        return Some((above.rfind("/*")?..above.len()).into());
    }
    let is_comment = |line: &&str| line.trim_start().starts_with("//") || line.trim_start().starts_with("# ");
    let lines = before.strip_suffix('\n')?;
    let length: usize = lines.rsplit('\n').take_while(is_comment).map(|line| line.len() + 1).sum();
    (length > 0).then(|| (before.len() - length..lines.len()).into())
}
