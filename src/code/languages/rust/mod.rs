//! Rust.

mod tokens;

use super::lowering::{DONE, FrontEnd, Lowering};
use super::tree::{Navigate, Node, kind};
use crate::code::declarations::{
    Argument, Attribute, Case, Declaration, Expr, Function, Generic, Imported, Kind, Member, Modifiers, Parameter,
    Type, last_part,
};

pub static FRONT_END: FrontEnd = FrontEnd { grammar: || tree_sitter_rust::LANGUAGE.into(), node, ty, finish: |_| {} };

fn node<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    if node.kind() == "attribute_item" {
        return attribute(l, node);
    }
    let value = item(l, node).or_else(|| statement(l, node)).or_else(|| expression(l, node));
    l.pending.clear();
    value
}

fn attribute<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    // Lowering its values would drop the attributes before it.
    let earlier = std::mem::take(&mut l.pending);
    let (name, arguments) = (l.path(node.first().first()), tokens::arguments(l, node.first().field("arguments"), 0));
    l.pending = earlier;
    if name != "cfg_attr" {
        l.pending.push(Attribute { name: last_part(&name).to_owned(), arguments, at: node.at() });
        return DONE;
    }
    for argument in arguments.into_iter().skip(1) {
        if let Expr::Call(call) = argument.value {
            l.pending.push(Attribute { name: call.name, arguments: call.arguments, at: node.at() });
        }
    }
    DONE
}

fn item<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    match node.kind() {
        "use_declaration" => imports(l, node.field("argument")?),
        "mod_item" => {
            let is_test = l.pending.drain(..).any(|attribute| attribute.name == "cfg" && attribute.mentions("test"));
            let outer = l.inherited;
            l.inherited |= Modifiers::TEST.when(is_test);
            l.run_all(node.field("body").parts());
            l.inherited = outer;
            DONE
        }
        "struct_item" => {
            let mut declaration = declaration(l, node, Kind::Class);
            match content(l, node.field("body")) {
                Some(Type::Object(members)) => declaration.members = members,
                target => {
                    (declaration.kind, declaration.target) = (Kind::Alias, target.or(Some(Type::Literal(Expr::Null))))
                }
            }
            l.add_type(declaration, Vec::new())
        }
        "enum_item" => {
            let declaration = declaration(l, node, Kind::Enum);
            l.add_type(declaration, node.field("body").parts())
        }
        "enum_variant" => {
            let (name, doc, attributes) = (node.field("name"), l.doc(node), std::mem::take(&mut l.pending));
            let (content, value) = (content(l, node.field("body")), node.field("value").map(|value| l.expr(value)));
            let case = Case { name: l.string(name), value, content, attributes, doc, at: name.at(), ..Case::default() };
            l.owner()?.cases.push(case);
            DONE
        }
        "type_item" if l.owner().is_some() => DONE,
        "type_item" => {
            let declaration =
                Declaration { target: Some(l.ty(node.field("type"))), ..declaration(l, node, Kind::Alias) };
            l.add_type(declaration, Vec::new())
        }
        "trait_item" => {
            let declaration = declaration(l, node, Kind::Interface);
            l.add_type(declaration, node.field("body").parts())
        }
        "impl_item" => {
            let name = l.ty(node.field("type")).name().unwrap_or_default().to_owned();
            let declaration =
                Declaration { name, bases: l.types(node.field("trait")), ..declaration(l, node, Kind::Extension) };
            l.add_type(declaration, node.field("body").parts())
        }
        "const_item" | "static_item" => {
            let (member, value) =
                (l.new_member(node, node.field("name"), node.field("type")), l.expr(node.field("value")));
            if l.owner().is_some() {
                return l.add_member(Member {
                    value: Some(value),
                    modifiers: Modifiers::STATIC | Modifiers::CONSTANT,
                    ..member
                });
            }
            l.declare(&member.name, member.ty, value, node.at())
        }
        "function_item" | "function_signature_item" => function(l, node),
        _ => None,
    }
}

fn statement<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    match node.kind() {
        "block" => Some(l.valued_block(node, node.parts())),
        "expression_statement" if !node.has(";") => Some(l.expr(node.first())),
        "let_declaration" | "let_condition" => {
            // `Ok(bytes)` holds the same data as what it unwraps.
            let pattern = node.field("pattern");
            let name = if kind(pattern) == "tuple_struct_pattern" { pattern.last() } else { pattern };
            let (ty, value) = (l.ty(node.field("type")), l.expr(node.field("value")));
            l.declare(l.text(name), ty, value, node.at())
        }
        "for_expression" => l.iterate(node, [node.field("pattern"), None, node.field("value")], node.field("body")),
        "return_expression" => l.return_value(node.first()),
        "assignment_expression" => l.assignment(node),
        _ => None,
    }
}

fn expression<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    match node.kind() {
        "identifier" | "crate" | "super" | "type_identifier" => l.name(node),
        "self" => l.this(node),
        "boolean_literal" => Some(Expr::Bool(l.text(node) == "true")),
        "integer_literal" | "float_literal" => l.number(node),
        "string_literal" | "raw_string_literal" => l.template(node, |_| false),
        "scoped_identifier" => l.member_access(node.field("path"), node.field("name")),
        "field_expression" => l.member_access(node.field("value"), node.field("field")),
        "generic_function" | "generic_type" => Some(l.expr(node.first())),
        "call_expression" => {
            let function = node.field("function");
            let (callee, type_arguments) = (l.expr(function), l.types(function.field("type_arguments").parts()));
            let arguments = l.positional(node.field("arguments").parts());
            l.call(callee, type_arguments, arguments, node.at())
        }
        "struct_expression" => {
            let argument = |field: Node<'t>| Argument {
                name: Some(l.string(field.field("field").or(field.first()))),
                value: l.expr(field.last()),
            };
            let arguments = node.field("body").parts().into_iter().map(argument).collect();
            let ty = l.ty(node.field("name"));
            l.construct(ty, arguments, node.at())
        }
        "macro_invocation" => Some(tokens::invocation(l, node)),
        "array_expression" | "tuple_expression" => Some(Expr::List(l.exprs(node.parts()))),
        "if_expression" => l.conditional(node),
        "match_expression" => {
            // An arm such as `Ok(bytes) => bytes` passes the subject on.
            let subject = l.expr(node.field("value"));
            l.declare("match", Type::Unstated, subject, node.field("value").at());
            let arm = |arm: Node<'t>| {
                l.in_block(arm, |l| {
                    let pattern = arm.field("pattern").first();
                    if matches!(l.text(pattern.field("type")), "Ok" | "Some") {
                        l.declare(
                            l.text(pattern.last()),
                            Type::Unstated,
                            Expr::Name("match".to_owned(), pattern.at()),
                            pattern.at(),
                        );
                    }
                    l.expr(arm.field("value"))
                })
            };
            Some(Expr::Either(node.field("body").parts().into_iter().map(arm).collect()))
        }
        "binary_expression" => l.binary(node),
        "unary_expression" | "reference_expression" => l.unary(node),
        "await_expression"
        | "try_expression"
        | "parenthesized_expression"
        | "else_clause"
        | "async_block"
        | "type_cast_expression" => Some(l.expr(node.first())),
        "closure_expression" => l.lambda(node, |l| {
            for parameter in node.field("parameters").parts() {
                let ty = l.ty(parameter.field("type"));
                l.declare(l.text(parameter.field("pattern").unwrap_or(parameter)), ty, Expr::Unknown, parameter.at());
            }
            l.expr(node.field("body"))
        }),
        _ => None,
    }
}

fn imports<'t>(l: &mut Lowering<'t>, tree: Node<'t>) -> Option<Expr> {
    let mut waiting = vec![(String::new(), tree)];
    while let Some((prefix, node)) = waiting.pop() {
        let below = |path: Option<Node<'t>>| {
            format!("{prefix}.{}", l.path(path)).trim_end_matches(".self").trim_matches('.').to_owned()
        };
        match node.kind() {
            "use_list" => waiting.extend(node.parts().into_iter().map(|part| (prefix.clone(), part))),
            "scoped_use_list" => waiting.extend(node.field("list").map(|list| (below(node.field("path")), list))),
            "use_wildcard" => drop(l.import(below(node.first()), Imported::Everything, "")),
            "use_as_clause" => drop(l.import_path(&below(node.field("path")), l.text(node.field("alias")))),
            _ => drop(l.import_path(&below(Some(node)), "")),
        }
    }
    DONE
}

fn generics<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Vec<Generic> {
    let generic = |parameter: Node<'t>| Generic {
        name: l.string(parameter.field("name")),
        bound: parameter.field("bounds").first().map(|bound| l.ty(bound)),
        default: parameter.field("default_type").map(|default| l.ty(default)),
    };
    node.field("type_parameters").parts_of("type_parameter").into_iter().map(generic).collect()
}

fn declaration<'t>(l: &mut Lowering<'t>, node: Node<'t>, kind: Kind) -> Declaration {
    let declaration = l.new_type(node, node.field("name"));
    Declaration { kind, attributes: std::mem::take(&mut l.pending), generics: generics(l, node), ..declaration }
}

/// What a struct or a variant holds. One value in parentheses stands for itself.
fn content<'t>(l: &mut Lowering<'t>, body: Option<Node<'t>>) -> Option<Type> {
    if body?.kind() == "ordered_field_declaration_list" {
        let mut types = l.types(body.fields("type"));
        return Some(if types.len() == 1 { types.remove(0) } else { Type::Tuple(types) });
    }
    let mut members = Vec::new();
    for part in body.parts() {
        if part.kind() == "attribute_item" {
            attribute(l, part);
            continue;
        }
        let member = l.new_member(part, part.field("name"), part.field("type"));
        let name = member.name.trim_start_matches("r#").to_owned();
        members.push(Member { name, attributes: std::mem::take(&mut l.pending), ..member });
    }
    Some(Type::Object(members))
}

fn function<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let (list, body) = (node.field("parameters"), node.field("body"));
    let is_test = l.pending.drain(..).any(|attribute| attribute.name == "test");
    let parameter = |own: Node<'t>| Parameter {
        name: l.string(own.field("pattern")),
        ty: l.ty(own.field("type")),
        attributes: Vec::new(),
    };
    let function = Function {
        parameters: list.parts_of("parameter").into_iter().map(parameter).collect(),
        modifiers: Modifiers::TEST.when(is_test) | Modifiers::STATIC.when(!list.has("self_parameter")),
        generics: generics(l, node),
        returns: l.ty(node.field("return_type")),
        ..l.new_function(node, node.field("name"))
    };
    l.function(function, body, |l| l.expr(body));
    DONE
}

fn ty<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Type {
    match node.kind() {
        "type_identifier" | "scoped_type_identifier" | "primitive_type" => Type::named(l.path(node)),
        "generic_type" | "generic_type_with_turbofish" => {
            let arguments = node.field("type_arguments").parts().into_iter().filter(|own| own.kind() != "lifetime");
            let (path, mut arguments) = (l.path(node.field("type")), l.types(arguments));
            match last_part(&path) {
                "Option" if arguments.len() == 1 => Type::Nullable(Box::new(arguments.remove(0))),
                _ => Type::Named(path, arguments),
            }
        }
        "reference_type" | "pointer_type" => l.ty(node.field("type")),
        "dynamic_type" | "abstract_type" | "bounded_type" => l.ty(node.field("trait").or(node.first())),
        "array_type" => Type::List(l.boxed_type(node.field("element"))),
        "tuple_type" => Type::Tuple(l.types(node.parts())),
        "unit_type" => Type::Literal(Expr::Null),
        "function_type" => Type::Behaviour,
        _ => l.other_type(node),
    }
}
