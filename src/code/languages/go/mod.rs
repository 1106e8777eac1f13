//! Go.

use super::lowering::{DONE, FrontEnd, Lowering};
use super::tree::{Navigate, Node, kind};
use crate::code::declarations::{
    Argument, Attribute, Declaration, Entry, Expr, Function, Generic, Imported, Kind, Member, Modifiers, Parameter,
    Type,
};
use crate::words::regex;

pub static FRONT_END: FrontEnd = FrontEnd { grammar: || tree_sitter_go::LANGUAGE.into(), node, ty, finish: |_| {} };

fn node<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    match node.kind() {
        "package_clause" => l.enter_package(l.string(node.first())),
        "import_spec" => {
            let path = l.text(node.field("path")).trim_matches(['"', '`']);
            match l.text(node.field("name")) {
                "." => l.import(path, Imported::Everything, ""),
                "" => l.import(path, Imported::Module, usual_package_name(path)),
                alias => l.import(path, Imported::Module, alias),
            }
        }
        "type_spec" | "type_alias" => declaration(l, node),
        "const_declaration" => constants(l, node),
        "var_spec" => bind(l, node, node.fields("name"), node.field("value").parts()),
        "short_var_declaration" => bind(l, node, node.field("left").parts(), node.field("right").parts()),
        "assignment_statement" => {
            let mut values = l.exprs(node.field("right").parts()).into_iter();
            for target in l.exprs(node.field("left").parts()) {
                l.assign(target, Type::Unstated, values.next().unwrap_or_default(), node.at());
            }
            DONE
        }
        "function_declaration" | "method_declaration" | "method_elem" => function(l, node),
        "for_statement" if node.has("range_clause") => {
            let clause = node.part("range_clause");
            l.iterate(
                node,
                [clause.field("left").parts().get(1).copied(), None, clause.field("right")],
                node.field("body"),
            )
        }
        "block" | "if_statement" | "expression_case" | "type_case" | "communication_case" => l.block(node),
        "return_statement" => {
            let mut values = l.exprs(node.first().parts()).into_iter();
            let first = values.next().unwrap_or_default();
            values.for_each(|value| l.evaluate(value));
            l.give_back(first)
        }
        // As a call of `<-`, so that sarama's input channel is a send like any other.
        "send_statement" => {
            let (callee, arguments) = (l.expr(node.field("channel")).member("<-"), l.positional(node.fields("value")));
            l.call(callee, Vec::new(), arguments, node.at())
        }
        _ => expression(l, node),
    }
}

/// `nats` for `.../nats.go`, and `kafka` for `.../kafka-go/v2`.
fn usual_package_name(path: &str) -> &str {
    let name = path.rsplit('/').find(|part| !regex!(r"^v[0-9]+$").is_match(part)).unwrap_or(path);
    let name = name.trim_start_matches("go-").trim_end_matches("-go");
    name.split('.').next().unwrap_or(name)
}

fn expression<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    match node.kind() {
        "identifier" => l.name(node),
        "nil" => Some(Expr::Null),
        "true" | "false" => Some(Expr::Bool(node.kind() == "true")),
        "iota" => Some(Expr::Number(l.iota.to_string())),
        "int_literal" | "float_literal" => l.number(node),
        "interpreted_string_literal" | "raw_string_literal" => l.template(node, |_| false),
        "selector_expression" => l.member_access(node.field("operand"), node.field("field")),
        "index_expression" => l.index(node.field("operand"), node.field("index")),
        "call_expression" => {
            let (callee, type_arguments) =
                (l.expr(node.field("function")), l.types(node.field("type_arguments").parts()));
            if l.text(node.field("function")) == "new" {
                let ty = l.ty(node.field("arguments").first());
                return l.construct(ty, Vec::new(), node.at());
            }
            let arguments = l.positional(node.field("arguments").parts());
            l.call(callee, type_arguments, arguments, node.at())
        }
        // `f[T](x)` looks like a conversion.
        "type_conversion_expression" => match l.ty(node.field("type")) {
            Type::Named(path, type_arguments) => {
                let mut names = path.split('.');
                let first = Expr::Name(names.next()?.to_owned(), node.at());
                let arguments = l.positional(node.fields("operand"));
                l.call(names.fold(first, Expr::member), type_arguments, arguments, node.at())
            }
            _ => Some(l.expr(node.field("operand"))),
        },
        "composite_literal" => {
            let ty = l.ty(node.field("type"));
            literal(l, ty, node.field("body")?, node)
        }
        "type_assertion_expression" => l.cast(node.field("type"), node.field("operand")),
        "binary_expression" => l.binary(node),
        "unary_expression" => l.unary(node),
        "parenthesized_expression" | "variadic_argument" | "literal_element" => Some(l.expr(node.first())),
        "func_literal" => l.lambda(node, |l| {
            for Parameter { name, ty, .. } in parameters(l, node.field("parameters")) {
                l.declare(&name, ty, Expr::Unknown, node.field("parameters").at());
            }
            l.expr(node.field("body"))
        }),
        _ => None,
    }
}

fn literal<'t>(l: &mut Lowering<'t>, ty: Type, body: Node<'t>, whole: Node<'t>) -> Option<Expr> {
    // An element may leave out its type, one level deep.
    let value = |l: &mut Lowering<'t>, element: Option<Node<'t>>| match (element.first(), &ty) {
        (Some(inner), Type::List(item) | Type::Map(item))
            if inner.kind() == "literal_value" && item.name().is_some() =>
        {
            literal(l, (**item).clone(), inner, inner).unwrap_or_default()
        }
        _ => l.expr(element),
    };
    let items = body.parts().into_iter().map(|item| (item.field("key"), item.field("value").or(Some(item))));
    let has_text_keys = body.first().field("key").is_some_and(|key| l.text(key).starts_with('"'));
    if matches!(ty, Type::Map(_)) || has_text_keys {
        let entries = items.map(|(key, item)| Entry { key: Some(l.expr(key)), value: value(l, item), at: key.at() });
        return Some(Expr::Object(entries.collect(), whole.at()));
    }
    let arguments: Vec<Argument> =
        items.map(|(key, item)| Argument { name: key.map(|key| l.string(key)), value: value(l, item) }).collect();
    match ty {
        Type::List(_) => Some(Expr::List(arguments.into_iter().map(|argument| argument.value).collect())),
        Type::Nullable(inner) => l.construct(*inner, arguments, whole.at()),
        ty => l.construct(ty, arguments, whole.at()),
    }
}

fn bind<'t>(l: &mut Lowering<'t>, node: Node<'t>, names: Vec<Node<'t>>, values: Vec<Node<'t>>) -> Option<Expr> {
    let mut values = l.exprs(values).into_iter();
    for name in names {
        let ty = l.ty(node.field("type"));
        l.declare(l.text(name), ty, values.next().unwrap_or_default(), node.at());
    }
    DONE
}

/// A constant without a value repeats the type and the expression of the one before it.
fn constants<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let mut stated = None;
    for (iota, spec) in node.parts_of("const_spec").into_iter().enumerate() {
        stated = if spec.field("value").is_some() { Some(spec) } else { stated };
        l.iota = iota;
        for (name, value) in spec.fields("name").into_iter().zip(stated.field("value").parts()) {
            let (ty, value) = (l.ty(stated.field("type")), l.expr(value));
            l.declare(l.text(name), ty, value, spec.at());
        }
    }
    DONE
}

fn generics<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Vec<Generic> {
    let mut found = Vec::new();
    for group in node.field("type_parameters").parts() {
        for name in group.fields("name") {
            found.push(Generic { name: l.string(name), bound: Some(l.ty(group.field("type").first())), default: None });
        }
    }
    found
}

fn declaration<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let written = node.field("type");
    let mut declaration = Declaration { generics: generics(l, node), ..l.new_type(node, node.field("name")) };
    match kind(written) {
        "struct_type" => declaration.members = fields(l, written),
        "interface_type" => {
            declaration.kind = Kind::Interface;
            declaration.bases = l.types(written.parts_of("type_elem"));
        }
        _ => (declaration.kind, declaration.target) = (Kind::Alias, Some(l.ty(written))),
    }
    l.add_type(declaration, written.parts_of("method_elem"))
}

fn fields<'t>(l: &mut Lowering<'t>, struct_type: Option<Node<'t>>) -> Vec<Member> {
    let mut members = Vec::new();
    for field in struct_type.first().parts_of("field_declaration") {
        let (names, ty, tag) = (field.fields("name"), field.field("type"), field.field("tag"));
        let text = l.expr(tag);
        let keys = regex!(r#"(\w+):"([^"]*)""#).captures_iter(text.as_text().unwrap_or_default());
        let attributes: Vec<Attribute> = keys
            .map(|key| Attribute {
                name: key[1].to_owned(),
                arguments: vec![Argument::positional(Expr::Text(key[2].to_owned()))],
                at: tag.at(),
            })
            .collect();
        for name in if names.is_empty() { vec![None] } else { names.into_iter().map(Some).collect() } {
            let mut member = Member { attributes: attributes.clone(), ..l.new_member(field, name.or(ty), ty) };
            if name.is_none() {
                member.name = member.ty.name().unwrap_or_default().to_owned();
                member.modifiers |= Modifiers::EMBEDDED;
                if field.has("*") {
                    member.ty = Type::Nullable(Box::new(member.ty));
                }
            }
            member.modifiers |= Modifiers::PUBLIC.when(member.name.starts_with(char::is_uppercase));
            members.push(member);
        }
    }
    members
}

fn parameters<'t>(l: &mut Lowering<'t>, list: Option<Node<'t>>) -> Vec<Parameter> {
    let mut found = Vec::new();
    for group in list.parts() {
        let names = group.fields("name");
        for name in if names.is_empty() { vec![""] } else { names.into_iter().map(|name| l.text(name)).collect() } {
            found.push(Parameter { name: name.to_owned(), ty: l.ty(group.field("type")), attributes: Vec::new() });
        }
    }
    found
}

fn function<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let (receiver, result) = (parameters(l, node.field("receiver")).pop(), node.field("result"));
    let function = Function {
        owner: receiver.as_ref().and_then(|receiver| receiver.ty.name()).map(str::to_owned),
        receiver,
        generics: generics(l, node),
        parameters: parameters(l, node.field("parameters")),
        returns: l.ty(if kind(result) == "parameter_list" { result.first().field("type") } else { result }),
        ..l.new_function(node, node.field("name"))
    };
    l.function(function, node.field("body"), |l| l.expr(node.field("body")));
    DONE
}

fn ty<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Type {
    match node.kind() {
        "type_identifier" | "qualified_type" | "identifier" | "selector_expression" => Type::named(l.path(node)),
        "generic_type" => Type::Named(l.path(node.field("type")), l.types(node.field("type_arguments").parts())),
        "pointer_type" => Type::Nullable(l.boxed_type(node.first())),
        "slice_type" => Type::List(l.boxed_type(node.field("element"))),
        // Only a slice of bytes is written as base64.
        "array_type" | "implicit_length_array_type" => match l.text(node.field("element")) {
            "byte" | "uint8" => Type::List(Box::new(Type::named("uint16"))),
            _ => Type::List(l.boxed_type(node.field("element"))),
        },
        "map_type" => Type::Map(l.boxed_type(node.field("value"))),
        "struct_type" => Type::Object(fields(l, Some(node))),
        "interface_type" => Type::Any,
        "function_type" | "channel_type" => Type::Behaviour,
        "type_elem" | "parenthesized_type" => l.ty(node.first()),
        _ => l.other_type(node),
    }
}
