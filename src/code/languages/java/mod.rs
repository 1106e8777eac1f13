//! Java.

use super::lowering::{DONE, FrontEnd, Lowering, attribute_from, modifiers};
use super::tree::{Navigate, Node, kind};
use crate::code::declarations::{
    Argument, Attribute, CONSTRUCTOR, Case, Declaration, Entry, Expr, Function, Generic, Imported, Kind, Member,
    Modifiers, Parameter, Type,
};

pub static FRONT_END: FrontEnd = FrontEnd { grammar: || tree_sitter_java::LANGUAGE.into(), node, ty, finish: |_| {} };

fn node<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    match node.kind() {
        "package_declaration" => l.enter_package(l.path(node.last())),
        "import_declaration" if node.has("asterisk") => l.import(l.path(node.first()), Imported::Everything, ""),
        "import_declaration" => l.import_path(&l.path(node.first()), ""),
        "class_declaration" => declaration(l, node, Kind::Class),
        "record_declaration" => declaration(l, node, Kind::Record),
        "interface_declaration" => declaration(l, node, Kind::Interface),
        "enum_declaration" => declaration(l, node, Kind::Enum),
        "annotation_type_declaration" => DONE,
        "enum_constant" => {
            let (name, arguments) = (node.field("name"), l.positional(node.field("arguments").parts()));
            let case = Case {
                name: l.string(name),
                arguments,
                attributes: attributes(l, node),
                at: name.at(),
                ..Case::default()
            };
            l.owner()?.cases.push(case);
            l.anonymous_class(node.field("body"))
        }
        "field_declaration" | "constant_declaration" => {
            for variable in node.fields("declarator") {
                let mut member = member(l, node, variable.field("name"), node.field("type"));
                member.modifiers |=
                    (Modifiers::STATIC | Modifiers::CONSTANT).when(node.kind() == "constant_declaration");
                member.value = variable.field("value").map(|value| l.expr(value));
                l.add_member(member);
            }
            DONE
        }
        "method_declaration" | "constructor_declaration" => method(l, node),
        "explicit_constructor_invocation" if kind(node.field("constructor")) == "super" => {
            let arguments = l.positional(node.field("arguments").parts());
            l.enclosing_type()?.base_arguments.extend(arguments);
            DONE
        }
        "block" | "constructor_body" => l.block(node),
        "local_variable_declaration" => {
            for variable in node.fields("declarator") {
                let (ty, value) = (l.ty(node.field("type")), l.expr(variable.field("value")));
                l.declare(l.text(variable.field("name")), ty, value, variable.at());
            }
            DONE
        }
        "resource" | "instanceof_expression" | "type_pattern" => {
            let ty = l.ty(node.field("type").or(node.field("right")).or(node.first()));
            let value = l.expr(node.field("value"));
            l.declare(l.text(node.field("name").or(node.last())), ty, value, node.at())
        }
        "enhanced_for_statement" => {
            l.iterate(node, ["name", "type", "value"].map(|name| node.field(name)), node.field("body"))
        }
        "return_statement" => l.return_value(node.first()),
        "assignment_expression" => l.assignment(node),
        _ => expression(l, node),
    }
}

fn expression<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    match node.kind() {
        "identifier" => l.name(node),
        "this" | "super" => l.this(node),
        "null_literal" => Some(Expr::Null),
        "true" | "false" => Some(Expr::Bool(node.kind() == "true")),
        "decimal_integer_literal" | "hex_integer_literal" | "decimal_floating_point_literal" => l.number(node),
        "string_literal" => l.template(node, |_| false),
        "field_access" => l.member_access(node.field("object"), node.field("field")),
        "array_access" => l.index(node.field("array"), node.field("index")),
        "method_invocation" => invocation(l, node),
        "method_reference" => {
            // It is a lambda that hands its parameter on.
            let (callee, parameter) =
                (l.member_access(node.first(), node.tokens().pop())?, Expr::Name("it".into(), node.at()));
            l.lambda(node, |l| {
                l.call(callee, Vec::new(), vec![Argument::positional(parameter)], node.at()).unwrap_or_default()
            })
        }
        "object_creation_expression" => {
            let (ty, arguments) = (l.ty(node.field("type")), l.positional(node.field("arguments").parts()));
            if let Some(body) = node.part("class_body") {
                let anonymous = Declaration { bases: vec![ty.clone()], extent: node.at(), ..Declaration::default() };
                l.add_type(anonymous, body.parts());
            }
            l.construct(ty, arguments, node.at())
        }
        "annotation" | "marker_annotation" => {
            let argument = |pair: Node<'t>| Argument {
                name: pair.field("key").map(|key| l.string(key)),
                value: l.expr(if pair.kind() == "element_value_pair" { pair.field("value") } else { Some(pair) }),
            };
            let arguments = node.field("arguments").parts().into_iter().map(argument).collect();
            l.construct(Type::named(l.path(node.field("name"))), arguments, node.at())
        }
        "element_value_array_initializer" | "array_initializer" => Some(Expr::List(l.exprs(node.parts()))),
        "class_literal" => Some(Expr::Type(l.boxed_type(node.first()))),
        "cast_expression" => l.cast(node.field("type"), node.field("value")),
        "ternary_expression" => l.conditional(node),
        "switch_expression" => {
            l.run_all(node.field("condition"));
            let rules = node.field("body").parts().into_iter();
            Some(Expr::Either(rules.map(|rule| l.valued_block(rule, rule.parts())).collect()))
        }
        "binary_expression" => l.binary(node),
        "unary_expression" => l.unary(node),
        "parenthesized_expression" | "expression_statement" => Some(l.expr(node.first())),
        "lambda_expression" => l.lambda(node, |l| {
            let list = node.field("parameters");
            for parameter in if kind(list) == "identifier" { Vec::from_iter(list) } else { list.parts() } {
                let ty = l.ty(parameter.field("type"));
                l.declare(l.text(parameter.field("name").unwrap_or(parameter)), ty, Expr::Unknown, parameter.at());
            }
            l.expr(node.field("body"))
        }),
        _ => None,
    }
}

fn invocation<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let (object, name, list) = (node.field("object"), node.field("name"), node.field("arguments").parts());
    if l.text(object) == "Map" && l.text(name) == "of" {
        let entry = |pair: &[Node<'t>]| Entry { key: Some(l.expr(pair[0])), value: l.expr(pair[1]), at: pair[0].at() };
        return Some(Expr::Object(list.chunks_exact(2).map(entry).collect(), node.at()));
    }
    let callee = if object.is_some() { l.member_access(object, name)? } else { l.name(name?)? };
    let (type_arguments, arguments) = (l.types(node.field("type_arguments").parts()), l.positional(list));
    l.call(callee, type_arguments, arguments, node.at())
}

fn attributes<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Vec<Attribute> {
    let annotations = node.part("modifiers").parts().into_iter();
    annotations.map(|annotation| attribute_from(l.expr(annotation), annotation.at())).collect()
}

fn modifiers_of(node: Node<'_>) -> Modifiers {
    modifiers(node.part("modifiers").tokens().iter().map(Node::kind))
}

fn generics<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Vec<Generic> {
    let generic = |parameter: Node<'t>| Generic {
        name: l.string(parameter.part("type_identifier")),
        bound: parameter.part("type_bound").first().map(|bound| l.ty(bound)),
        default: None,
    };
    node.field("type_parameters").parts().into_iter().map(generic).collect()
}

fn declaration<'t>(l: &mut Lowering<'t>, node: Node<'t>, kind: Kind) -> Option<Expr> {
    let interfaces = node.field("interfaces").or(node.part("extends_interfaces")).first().parts();
    let mut declaration = Declaration {
        kind,
        modifiers: modifiers_of(node),
        generics: generics(l, node),
        bases: l.types(node.field("superclass").first().into_iter().chain(interfaces)),
        attributes: attributes(l, node),
        ..l.new_type(node, node.field("name"))
    };
    for component in node.field("parameters").parts_of("formal_parameter") {
        let member = member(l, component, component.field("name"), component.field("type"));
        let modifiers = Modifiers::PUBLIC | Modifiers::PROPERTY | Modifiers::POSITIONAL;
        declaration.members.push(Member { modifiers, ..member });
    }
    l.add_type(declaration, node.field("body").parts())
}

fn member<'t>(l: &mut Lowering<'t>, node: Node<'t>, name: Option<Node<'t>>, ty: Option<Node<'t>>) -> Member {
    Member { modifiers: modifiers_of(node), attributes: attributes(l, node), ..l.new_member(node, name, ty) }
}

fn method<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let parameter = |parameter: Node<'t>| Parameter {
        name: l.string(parameter.field("name").or(parameter.last().field("name"))),
        ty: l.ty(parameter.field("type").or(parameter.parts().into_iter().find(|part| part.kind() != "modifiers"))),
        attributes: attributes(l, parameter),
    };
    let parameters = node.field("parameters").parts().into_iter().map(parameter).collect();
    let is_in_interface = l.owner().is_some_and(|owner| owner.kind == Kind::Interface);
    let mut function = Function {
        generics: generics(l, node),
        parameters,
        returns: l.ty(node.field("type")),
        modifiers: modifiers_of(node) | Modifiers::PUBLIC.when(is_in_interface),
        attributes: attributes(l, node),
        ..l.new_function(node, node.field("name"))
    };
    if node.kind() == "constructor_declaration" {
        CONSTRUCTOR.clone_into(&mut function.name);
    }
    l.function(function, node.field("body"), |l| l.expr(node.field("body")));
    DONE
}

fn ty<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Type {
    match node.kind() {
        "type_identifier" if l.text(node) == "var" => Type::Unstated,
        "generic_type" => Type::Named(l.path(node.first()), l.types(node.part("type_arguments").parts())),
        "array_type" => {
            let dimensions = l.text(node.field("dimensions")).matches('[').count().min(8);
            (0..dimensions).fold(l.ty(node.field("element")), |inner, _| Type::List(Box::new(inner)))
        }
        "wildcard" if !node.has("extends") => Type::Any,
        "wildcard" | "annotated_type" => l.ty(node.last()),
        _ => Type::named(l.path(node)),
    }
}
