//! C#.

use super::lowering::{DONE, FrontEnd, Lowering, modifiers};
use super::tree::{Navigate, Node, kind};
use crate::code::declarations::{
    Argument, At, Attribute, CONSTRUCTOR, Case, Declaration, Entry, Expr, Function, Generic, Imported, Kind, Member,
    Modifiers, Parameter, Type,
};

pub static FRONT_END: FrontEnd =
    FrontEnd { grammar: || tree_sitter_c_sharp::LANGUAGE.into(), node, ty, finish: |_| {} };

fn node<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    match node.kind() {
        "using_directive" => match node.field("name") {
            Some(alias) => l.import_path(&l.path(node.last()), l.text(alias)),
            None => l.import(l.path(node.last()), Imported::Everything, ""),
        },
        "preproc_nullable" => {
            l.module.checks_null.get_or_insert(node.has("enable"));
            DONE
        }
        "namespace_declaration" | "file_scoped_namespace_declaration" => {
            let (outer, name) = (l.package.clone(), l.path(node.field("name")));
            l.enter_package(if outer.is_empty() { name } else { format!("{outer}.{name}") });
            l.run_all(node.parts());
            if node.kind() == "namespace_declaration" {
                l.package = outer;
            }
            DONE
        }
        "class_declaration" | "struct_declaration" => declaration(l, node, Kind::Class),
        "record_declaration" => declaration(l, node, Kind::Record),
        "interface_declaration" => declaration(l, node, Kind::Interface),
        "enum_declaration" => declaration(l, node, Kind::Enum),
        "enum_member_declaration" => {
            let (name, value) = (node.field("name"), node.field("value").map(|value| l.expr(value)));
            let case =
                Case { name: l.string(name), value, attributes: attributes(l, node), at: name.at(), ..Case::default() };
            l.owner()?.cases.push(case);
            DONE
        }
        "field_declaration" => {
            let variables = node.part("variable_declaration");
            for variable in variables.parts_of("variable_declarator") {
                let member = member(l, node, variable.field("name"), variables.field("type"));
                let value = variable.after("=").map(|value| l.expr(value));
                l.add_member(Member { value, ..member });
            }
            DONE
        }
        "property_declaration" => property(l, node),
        "method_declaration" | "constructor_declaration" | "local_function_statement" => method(l, node),
        "block" | "switch_section" | "using_statement" => l.block(node),
        "variable_declaration" => {
            for variable in node.parts_of("variable_declarator") {
                let (ty, value) = (l.ty(node.field("type")), l.expr(variable.after("=")));
                l.declare(l.text(variable.field("name")), ty, value, variable.at());
            }
            DONE
        }
        "declaration_pattern" | "declaration_expression" => {
            let ty = l.ty(node.field("type"));
            l.declare(l.text(node.field("name")), ty, Expr::Unknown, node.at())
        }
        "foreach_statement" => {
            l.iterate(node, ["left", "type", "right"].map(|name| node.field(name)), node.field("body"))
        }
        "return_statement" | "yield_statement" => l.return_value(node.first()),
        "assignment_expression" => l.assignment(node),
        _ => expression(l, node),
    }
}

fn expression<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    match node.kind() {
        "identifier" | "predefined_type" => l.name(node),
        "generic_name" => l.name(node.first()?),
        "this" | "base" => l.this(node),
        "null_literal" => Some(Expr::Null),
        "boolean_literal" => Some(Expr::Bool(l.text(node) == "true")),
        "integer_literal" | "real_literal" => l.number(node),
        "string_literal" | "verbatim_string_literal" | "raw_string_literal" | "interpolated_string_expression" => {
            l.template(node, |kind| kind == "interpolation")
        }
        "member_access_expression" => l.member_access(node.field("expression"), simple_name(node.field("name"))),
        "member_binding_expression" => {
            Some(Expr::Element(Box::default()).member(l.text(simple_name(node.field("name")))))
        }
        "conditional_access_expression" => {
            let (object, mut access) = (l.expr(node.field("condition")), l.expr(node.last()));
            *innermost_receiver(&mut access) = object;
            Some(access)
        }
        "element_access_expression" => l.index(node.field("expression"), node.field("subscript").first().last()),
        "invocation_expression" => invocation(l, node),
        "object_creation_expression" | "implicit_object_creation_expression" => creation(l, node),
        "anonymous_object_creation_expression" => Some(anonymous_object(l, node)),
        "array_creation_expression" | "implicit_array_creation_expression" => {
            Some(l.expr(node.part("initializer_expression")))
        }
        "initializer_expression" | "collection_expression" | "tuple_expression" => {
            Some(Expr::List(l.exprs(node.parts())))
        }
        "typeof_expression" => Some(Expr::Type(l.boxed_type(node.field("type")))),
        "cast_expression" => l.cast(node.field("type"), node.field("value")),
        "as_expression" => l.cast(node.field("right"), node.field("left")),
        "conditional_expression" => l.conditional(node),
        "switch_expression" => {
            let arm = |l: &mut Lowering<'t>, arm: Node<'t>| l.valued_block(arm, arm.parts());
            Some(Expr::Either(node.parts_of("switch_expression_arm").into_iter().map(|own| arm(l, own)).collect()))
        }
        "binary_expression" => l.binary(node),
        "prefix_unary_expression" => l.unary(node),
        "with_expression" => Some(l.expr(node.first())),
        "await_expression"
        | "parenthesized_expression"
        | "postfix_unary_expression"
        | "arrow_expression_clause"
        | "collection_element"
        | "expression_element"
        | "spread_element"
        | "argument" => Some(l.expr(node.last())),
        "lambda_expression" => l.lambda(node, |l| {
            let list = node.field("parameters");
            let declared = if kind(list) == "parameter_list" { parameters(l, list) } else { Vec::new() };
            if kind(list) != "parameter_list" {
                l.declare(l.text(list), Type::Unstated, Expr::Unknown, list.at());
            }
            for Parameter { name, ty, .. } in declared {
                l.declare(&name, ty, Expr::Unknown, list.at());
            }
            l.expr(node.field("body"))
        }),
        _ => None,
    }
}

/// Where `?.` leaves a gap for the value before it.
fn innermost_receiver(value: &mut Expr) -> &mut Expr {
    let has_receiver = value.as_call().is_some_and(|call| call.receiver.is_some());
    if !has_receiver && !matches!(value, Expr::Member(..) | Expr::Index(..)) {
        return value;
    }
    match value {
        Expr::Call(call) => innermost_receiver(call.receiver.get_or_insert_default()),
        Expr::Member(object, _) | Expr::Index(object, _) => innermost_receiver(object),
        other => other,
    }
}

fn simple_name(name: Option<Node<'_>>) -> Option<Node<'_>> {
    if kind(name) == "generic_name" { name.first() } else { name }
}

fn invocation<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let function = node.field("function");
    let type_arguments = l.types(function.field("name").or(function).part("type_argument_list").parts());
    let (callee, arguments) = (l.expr(function), arguments(l, node.field("arguments")));
    if l.text(function) == "nameof" {
        return Some(Expr::Text(arguments.first()?.value.name()?.to_owned()));
    }
    l.call(callee, type_arguments, arguments, node.at())
}

fn creation<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let (ty, mut arguments) = (l.ty(node.field("type")), arguments(l, node.part("argument_list")));
    let mut entries = Vec::new();
    for item in node.part("initializer_expression").parts() {
        let (left, right) = (item.field("left"), item.field("right"));
        match (item.kind(), &item.parts()[..]) {
            ("assignment_expression", _) if kind(left) == "identifier" => {
                arguments.push(Argument { name: Some(l.string(left)), value: l.expr(right) });
            }
            ("assignment_expression", _) => {
                entries.push(Entry { key: Some(l.expr(left.first())), value: l.expr(right), at: item.at() });
            }
            ("initializer_expression", [key, value]) => {
                entries.push(Entry { key: Some(l.expr(*key)), value: l.expr(*value), at: item.at() });
            }
            _ => arguments.push(Argument::positional(l.expr(item))),
        }
    }
    if entries.is_empty() { l.construct(ty, arguments, node.at()) } else { Some(Expr::Object(entries, node.at())) }
}

/// `new { A = 1, order.B }`.
fn anonymous_object<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Expr {
    let mut entries = Vec::new();
    for item in node.tokens().split(|token| token.kind() == ",") {
        let parts: Vec<Node<'t>> = item.iter().copied().filter(Node::is_named).collect();
        let Some((first, last)) = parts.first().zip(parts.last()) else { continue };
        let value = l.expr(*last);
        let name = if parts.len() > 1 { l.text(*first) } else { value.name().unwrap_or_default() };
        entries.push(Entry { key: Some(Expr::Text(name.trim_start_matches('@').to_owned())), value, at: first.at() });
    }
    Expr::Object(entries, node.at())
}

fn arguments<'t>(l: &mut Lowering<'t>, list: Option<Node<'t>>) -> Vec<Argument> {
    let argument = |node: Node<'t>| Argument {
        name: node.field("name").map(|name| l.string(name)),
        value: if node.has("this") { Expr::Name("this".to_owned(), node.at()) } else { l.expr(node.last()) },
    };
    list.parts().into_iter().map(argument).collect()
}

fn attributes<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Vec<Attribute> {
    let mut found = Vec::new();
    for list in node.parts_of("attribute_list") {
        for attribute in list.parts_of("attribute") {
            let ty = l.ty(attribute.field("name"));
            let name = ty.name().unwrap_or_default();
            let mut arguments = arguments(l, attribute.part("attribute_argument_list"));
            arguments.extend(ty.arguments().iter().map(|ty| Argument::positional(Expr::Type(Box::new(ty.clone())))));
            let name = name.strip_suffix("Attribute").unwrap_or(name).to_owned();
            found.push(Attribute { name, arguments, at: attribute.at() });
        }
    }
    found
}

fn modifiers_of<'t>(l: &Lowering<'t>, node: Node<'t>) -> Modifiers {
    modifiers(node.parts_of("modifier").into_iter().map(|word| l.text(word)))
}

fn generics<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Vec<Generic> {
    let clauses = node.parts_of("type_parameter_constraints_clause");
    let generic = |parameter: Node<'t>| {
        let name = l.text(parameter.field("name"));
        let clause = clauses.iter().copied().find(|clause| l.text(clause.first()) == name);
        let bound = clause.parts().into_iter().find_map(|constraint| constraint.field("type"));
        Generic { name: name.to_owned(), bound: bound.map(|bound| l.ty(bound)), default: None }
    };
    node.part("type_parameter_list").parts().into_iter().map(generic).collect()
}

fn declaration<'t>(l: &mut Lowering<'t>, node: Node<'t>, kind: Kind) -> Option<Expr> {
    let mut declaration = Declaration {
        kind,
        modifiers: modifiers_of(l, node),
        generics: generics(l, node),
        attributes: attributes(l, node),
        ..l.new_type(node, node.field("name"))
    };
    for base in node.part("base_list").parts() {
        if base.kind() != "argument_list" {
            declaration.bases.push(l.ty(base));
        }
        let list = if base.kind() == "argument_list" { Some(base) } else { base.part("argument_list") };
        declaration.base_arguments.extend(arguments(l, list));
    }
    let visibility = if kind == Kind::Record { Modifiers::PUBLIC | Modifiers::PROPERTY } else { Modifiers::HIDDEN };
    for parameter in node.part("parameter_list").parts_of("parameter") {
        let mut member = member(l, parameter, parameter.field("name"), parameter.field("type"));
        // Without `property:`, Newtonsoft's attribute says only how the parameter is read.
        let lists =
            parameter.parts_of("attribute_list").into_iter().filter(|list| list.has("attribute_target_specifier"));
        let targeted: Vec<At> = lists.map(Navigate::at).collect();
        member
            .attributes
            .retain(|own| own.name != "JsonProperty" || targeted.iter().any(|list| list.0.contains(own.at.0)));
        let value = parameter.after("=").map(|value| l.expr(value));
        declaration.members.push(Member { modifiers: visibility | Modifiers::POSITIONAL, value, ..member });
    }
    l.add_type(declaration, node.field("body").parts())
}

fn member<'t>(l: &mut Lowering<'t>, node: Node<'t>, name: Option<Node<'t>>, ty: Option<Node<'t>>) -> Member {
    let member = l.new_member(node, name, ty);
    let name = member.name.trim_start_matches('@').to_owned();
    Member { name, modifiers: modifiers_of(l, node), attributes: attributes(l, node), ..member }
}

fn property<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let mut member = member(l, node, node.field("name"), node.field("type"));
    let accessors = node.field("accessors").parts_of("accessor_declaration");
    let is_computed = kind(node.field("value")) == "arrow_expression_clause";
    let getter = accessors.iter().find(|accessor| accessor.has("get"));
    if getter.is_some_and(|getter| getter.has("modifier")) {
        member.modifiers = member.modifiers.without(Modifiers::PUBLIC);
    }
    let is_readable = is_computed || getter.is_some();
    let is_in_interface = l.owner()?.kind == Kind::Interface;
    member.modifiers |= Modifiers::PROPERTY
        | Modifiers::PUBLIC.when(is_in_interface)
        | Modifiers::COMPUTED.when(is_computed)
        | Modifiers::CONSTANT.when(accessors.len() < 2)
        | Modifiers::HIDDEN.when(!is_readable || node.has("explicit_interface_specifier"));
    member.value = node.field("value").map(|value| l.expr(value));
    l.add_member(member)
}

fn parameters<'t>(l: &mut Lowering<'t>, list: Option<Node<'t>>) -> Vec<Parameter> {
    // The grammar writes a `params` parameter into the list itself.
    let nodes = list.parts_of("parameter").into_iter().chain(list.filter(|list| list.field("name").is_some()));
    let parameter = |node: Node<'t>| Parameter {
        name: l.string(node.field("name")),
        ty: l.ty(node.field("type")),
        attributes: attributes(l, node),
    };
    nodes.map(parameter).collect()
}

fn method<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let (list, body) = (node.field("parameters"), node.field("body"));
    let mut function = Function {
        generics: generics(l, node),
        parameters: parameters(l, list),
        returns: l.ty(node.field("returns").or(node.field("type"))),
        modifiers: modifiers_of(l, node),
        attributes: attributes(l, node),
        ..l.new_function(node, node.field("name"))
    };
    if l.text(list.first().part("modifier")) == "this" && !function.parameters.is_empty() {
        function.receiver = Some(function.parameters.remove(0));
    }
    if node.kind() == "constructor_declaration" {
        CONSTRUCTOR.clone_into(&mut function.name);
        let handed_on = arguments(l, node.part("constructor_initializer").part("argument_list"));
        l.owner()?.base_arguments.extend(handed_on);
    }
    l.function(function, body, |l| l.expr(body));
    DONE
}

fn ty<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Type {
    match node.kind() {
        "implicit_type" => Type::Unstated,
        "identifier" | "predefined_type" => Type::named(l.text(node)),
        "generic_name" => Type::Named(l.string(node.first()), l.types(node.part("type_argument_list").parts())),
        "qualified_name" => match l.ty(node.field("name")) {
            Type::Named(name, arguments) => {
                let qualifier = l.path(node.field("qualifier"));
                Type::Named(format!("{}.{name}", qualifier.trim_start_matches("global.")), arguments)
            }
            other => other,
        },
        "alias_qualified_name" => l.ty(node.field("name")),
        "primary_constructor_base_type" | "ref_type" | "scoped_type" => l.ty(node.field("type")),
        "nullable_type" => Type::Nullable(l.boxed_type(node.field("type"))),
        "array_type" => Type::List(l.boxed_type(node.field("type"))),
        _ => l.other_type(node),
    }
}
