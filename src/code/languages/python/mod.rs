//! Python.

mod fields;
mod types;

use super::lowering::{DONE, FrontEnd, Lowering, attribute_from};
use super::tree::{Navigate, Node, kind, operands};
use crate::code::declarations::{
    Argument, CONSTRUCTOR, Declaration, Entry, Expr, Function, Generic, Imported, Kind, Member, Modifiers, Parameter,
    Type, attribute,
};

pub static FRONT_END: FrontEnd = FrontEnd {
    grammar: || tree_sitter_python::LANGUAGE.into(),
    node,
    ty: |l, node| types::from(&l.expr(node)),
    finish: |_| {},
};

fn node<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    match node.kind() {
        "import_statement" | "import_from_statement" => imports(l, node),
        "decorator" => {
            let attribute = attribute_from(l.expr(node.first()), node.at());
            l.pending.push(attribute);
            DONE
        }
        "class_definition" => class(l, node),
        "function_definition" => function(l, node),
        "type_alias_statement" => {
            let left = node.field("left").first();
            let name = if kind(left) == "generic_type" { left.first() } else { left };
            let (generics, target) = (generics(l, left.part("type_parameter")), Some(l.ty(node.field("right"))));
            l.add_type(Declaration { kind: Kind::Alias, generics, target, ..l.new_type(node, name) }, Vec::new())
        }
        "assignment" => assignment(l, node),
        "block" => l.block(node),
        "for_statement" => l.iterate(node, [node.field("left"), None, node.field("right")], node.field("body")),
        "as_pattern" => {
            let (value, target) = (l.expr(node.first()), l.expr(node.field("alias").first()));
            l.assign(target, Type::Unstated, value, node.at())
        }
        "return_statement" | "yield" => l.return_value(node.first()),
        _ => expression(l, node),
    }
}

fn expression<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    match node.kind() {
        "identifier" if matches!(l.text(node), "self" | "cls") => l.this(node),
        "identifier" => l.name(node),
        "none" => Some(Expr::Null),
        "ellipsis" => Some(Expr::Name("...".to_owned(), node.at())),
        "true" | "false" => Some(Expr::Bool(node.kind() == "true")),
        "integer" | "float" => l.number(node),
        "string" => l.template(node, |kind| kind == "interpolation"),
        "concatenated_string" => Some(Expr::Join(l.exprs(node.parts()))),
        "attribute" | "member_type" => l.member_access(node.first(), node.last()),
        "subscript" | "generic_type" => {
            let indices = if node.kind() == "subscript" { node.fields("subscript") } else { node.last().parts() };
            let (object, mut indices) = (l.expr(node.first()), l.exprs(indices));
            let index = if indices.len() == 1 { indices.remove(0) } else { Expr::List(indices) };
            Some(Expr::Index(Box::new(object), Box::new(index)))
        }
        "union_type" => Some(Expr::Either(l.exprs(operands(node)))),
        "call" => call(l, node),
        "dictionary" => {
            let entry = |part: Node<'t>| Entry {
                key: part.field("key").map(|key| l.expr(key)),
                value: l.expr(part.last()),
                at: part.field("key").unwrap_or(part).at(),
            };
            Some(Expr::Object(node.parts().into_iter().map(entry).collect(), node.at()))
        }
        "list" | "tuple" | "set" | "expression_list" => Some(Expr::List(l.exprs(node.parts()))),
        "list_comprehension" | "generator_expression" => {
            let clause = node.part("for_in_clause");
            Some(l.in_block(node, |l| {
                let element = Expr::Element(Box::new(l.expr(clause.field("right"))));
                l.declare(l.text(clause.field("left")), Type::Unstated, element, node.tokens().first().copied().at());
                Expr::List(vec![l.expr(node.field("body"))])
            }))
        }
        "conditional_expression" => Some(Expr::Either(l.exprs(node.first().into_iter().chain(node.last())))),
        "binary_operator" | "boolean_operator" => l.binary(node),
        "unary_operator" => l.unary(node),
        "await" | "parenthesized_expression" | "type" | "list_splat" | "dictionary_splat" => Some(l.expr(node.first())),
        "lambda" => l.lambda(node, |l| l.expr(node.field("body"))),
        _ => None,
    }
}

fn arguments<'t>(l: &mut Lowering<'t>, list: Option<Node<'t>>) -> Vec<Argument> {
    let argument = |node: Node<'t>| match node.kind() {
        "keyword_argument" => Argument { name: Some(l.string(node.field("name"))), value: l.expr(node.field("value")) },
        _ => Argument::positional(l.expr(node)),
    };
    list.parts().into_iter().map(argument).collect()
}

fn call<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let (function, list) = (node.field("function"), node.field("arguments"));
    let (callee, arguments) = (l.expr(function), arguments(l, list));
    match callee {
        Expr::Name(name, _) if name == "dict" && arguments.iter().any(|argument| argument.name.is_some()) => {
            let entry = |(argument, node): (Argument, Node<'t>)| Entry {
                key: argument.name.map(Expr::Text),
                value: argument.value,
                at: node.at(),
            };
            Some(Expr::Object(arguments.into_iter().zip(list.parts()).map(entry).collect(), node.at()))
        }
        Expr::Index(ref generic, _)
            if generic
                .name()
                .is_some_and(|name| name.contains(char::is_lowercase) && name.starts_with(char::is_uppercase)) =>
        {
            l.construct(types::from(&callee), arguments, node.at())
        }
        callee => l.call(callee, Vec::new(), arguments, node.at()),
    }
}

fn imports<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let from = node.field("module_name").map(|module| l.path(module));
    if node.has("wildcard_import") {
        return l.import(from?, Imported::Everything, "");
    }
    for item in node.fields("name") {
        let name = l.path(item.field("name").unwrap_or(item));
        let alias = item.field("alias").map_or(name.clone(), |alias| l.string(alias));
        match &from {
            Some(module) => l.import(module, Imported::Name(name), &alias),
            None => l.import(name, Imported::Module, &alias),
        };
    }
    DONE
}

fn assignment<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let (left, annotation) = (node.field("left"), node.field("type"));
    let value = node.field("right").map(|value| l.expr(value));
    if l.owner().is_some() {
        let member =
            Member { value, type_at: annotation.or(node.field("right")).at(), ..l.new_member(node, left, None) };
        let annotation = annotation.map(|annotation| l.expr(annotation));
        return l.add_member(fields::member(member, annotation.as_ref()));
    }
    let (target, ty, value) = (l.expr(left), l.ty(annotation), value.unwrap_or_default());
    if l.is_at_top()
        && let Some(target) = types::aliased(l.text(left), &ty, &value)
    {
        return l
            .add_type(Declaration { kind: Kind::Alias, target: Some(target), ..l.new_type(node, left) }, Vec::new());
    }
    l.assign(target, ty, value, node.at())
}

fn generics<'t>(l: &mut Lowering<'t>, list: Option<Node<'t>>) -> Vec<Generic> {
    let generic = |parameter: Node<'t>| {
        let bounded = parameter.part("constrained_type");
        Generic {
            name: l.string(bounded.first().unwrap_or(parameter)),
            bound: bounded.last().map(|bound| l.ty(bound)),
            default: None,
        }
    };
    list.parts().into_iter().map(generic).collect()
}

fn class<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let mut declaration = l.new_type(node, node.field("name"));
    let docstring = node.field("body").first().first().filter(|first| first.kind() == "string");
    declaration.doc = l.doc_in(docstring.part("string_content").at().0).or(declaration.doc);
    declaration.attributes = std::mem::take(&mut l.pending);
    declaration.generics = generics(l, node.field("type_parameters"));
    for argument in arguments(l, node.field("superclasses")) {
        match (&argument.name, types::from(&argument.value)) {
            (Some(_), _) => declaration.base_arguments.push(argument),
            (None, Type::Named(path, parameters)) if path.ends_with("Generic") => {
                let names = parameters.iter().filter_map(Type::name);
                declaration.generics.extend(names.map(|name| Generic {
                    name: name.to_owned(),
                    bound: None,
                    default: None,
                }));
            }
            (None, base) => declaration.bases.push(base),
        }
    }
    let has_base = |names: &[&str]| {
        declaration.bases.iter().filter_map(Type::name).any(|name| names.iter().any(|end| name.ends_with(end)))
    };
    let (is_enum, is_protocol, is_abstract) =
        (has_base(&["Enum", "Flag", "Choices"]), has_base(&["Protocol"]), has_base(&["ABC"]));
    declaration.modifiers = Modifiers::ABSTRACT.when(is_abstract);
    declaration.kind = if is_enum {
        Kind::Enum
    } else if is_protocol {
        Kind::Interface
    } else {
        Kind::Class
    };
    let index = l.module.types.len();
    l.add_type(declaration, node.field("body").parts());
    fields::finish_class(&mut l.module.types[index]);
    DONE
}

fn function<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let mut function =
        Function { returns: l.ty(node.field("return_type")), ..l.new_function(node, node.field("name")) };
    (function.attributes, function.generics) =
        (std::mem::take(&mut l.pending), generics(l, node.field("type_parameters")));
    for parameter in node.field("parameters").parts() {
        let name = l.text(parameter.field("name").or(parameter.first()).unwrap_or(parameter)).trim_start_matches('*');
        if !matches!(name, "self" | "cls" | "" | "/") {
            let ty = l.ty(parameter.field("type"));
            function.parameters.push(Parameter { name: name.to_owned(), ty, attributes: Vec::new() });
        }
    }
    function.modifiers = Modifiers::PROPERTY.when(attribute(&function.attributes, "property").is_some());
    if function.name == "__init__" {
        CONSTRUCTOR.clone_into(&mut function.name);
    }
    l.function(function, node.field("body"), |l| l.expr(node.field("body")));
    DONE
}
