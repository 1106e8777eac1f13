//! TypeScript and JavaScript.

mod mapped;
mod zod;

use super::lowering::{DONE, FrontEnd, Lowering, attribute_from, modifiers};
use super::tree::{Navigate, Node, kind, operands};
use crate::code::declarations::{
    At, Attribute, CONSTRUCTOR, Case, Declaration, Entry, Expr, Function, Generic, Imported, Kind, Member, Modifiers,
    Parameter, Type,
};

pub static FRONT_END: FrontEnd = FrontEnd {
    grammar: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    node,
    ty,
    finish: zod::drop_inferred_namesakes,
};

pub static WITH_MARKUP: FrontEnd = FrontEnd { grammar: || tree_sitter_typescript::LANGUAGE_TSX.into(), ..FRONT_END };

fn node<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    match node.kind() {
        "import_statement" => imports(l, node, node.part("import_clause").parts()),
        "export_statement" if node.field("source").is_some() && node.has("*") => {
            l.import(unquoted(l, node.field("source")), Imported::Everything, "")
        }
        "export_statement" if node.field("source").is_some() => imports(l, node, node.parts()),
        "decorator" => {
            let attribute = attribute_from(l.expr(node.first()), node.at());
            l.pending.push(attribute);
            DONE
        }
        "interface_declaration" | "class_declaration" | "abstract_class_declaration" | "class" => declaration(l, node),
        "type_alias_declaration" => {
            let (generics, target) = (generics(l, node), Some(l.ty(node.field("value"))));
            l.add_type(
                Declaration { kind: Kind::Alias, generics, target, ..l.new_type(node, node.field("name")) },
                Vec::new(),
            )
        }
        "enum_declaration" => {
            let mut declaration = Declaration { kind: Kind::Enum, ..l.new_type(node, node.field("name")) };
            for case in node.field("body").parts() {
                let (name, value) =
                    (case.field("name").unwrap_or(case), case.field("value").map(|value| l.expr(value)));
                declaration.cases.push(Case { name: unquoted(l, Some(name)), value, at: name.at(), ..Case::default() });
            }
            l.add_type(declaration, Vec::new())
        }
        "public_field_definition" if is_function(node.field("value")) => {
            function(l, node.field("value")?, node.field("name"))
        }
        "public_field_definition" | "property_signature" => {
            let member = member(l, node, node.field("name"));
            l.add_member(member)
        }
        "function_declaration"
        | "generator_function_declaration"
        | "method_definition"
        | "method_signature"
        | "abstract_method_signature" => function(l, node, node.field("name")),
        "variable_declarator" => variable(l, node),
        "internal_module" | "module" => {
            l.run_all(node.field("body").parts());
            DONE
        }
        "statement_block" | "switch_case" => l.block(node),
        "for_in_statement" => l.iterate(node, [node.field("left"), None, node.field("right")], node.field("body")),
        "return_statement" => l.return_value(node.first()),
        "assignment_expression" if is_function(node.field("right")) => {
            function(l, node.field("right")?, node.field("left").field("property").or(node.field("left")))
        }
        "assignment_expression" => l.assignment(node),
        _ => expression(l, node),
    }
}

fn expression<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    match node.kind() {
        "identifier" | "shorthand_property_identifier" => l.name(node),
        "this" | "super" => l.this(node),
        "null" => Some(Expr::Null),
        "true" | "false" => Some(Expr::Bool(node.kind() == "true")),
        "number" => l.number(node),
        "string" | "template_string" => l.template(node, |kind| kind == "template_substitution"),
        "regex" => Some(Expr::Text(l.string(node.field("pattern")))),
        "member_expression" => l.member_access(node.field("object"), node.field("property")),
        "subscript_expression" => l.index(node.field("object"), node.field("index")),
        "call_expression" => {
            let (callee, type_arguments) =
                (l.expr(node.field("function")), l.types(node.field("type_arguments").parts()));
            let arguments = l.positional(node.field("arguments").parts());
            if kind(node.field("function")) == "super" {
                l.enclosing_type()?.base_arguments.extend(arguments);
                return DONE;
            }
            l.call(callee, type_arguments, arguments, node.at())
        }
        "new_expression" => {
            let ty = Type::Named(l.path(node.field("constructor")), l.types(node.field("type_arguments").parts()));
            let arguments = l.positional(node.field("arguments").parts());
            l.construct(ty, arguments, node.at())
        }
        "object" => Some(Expr::Object(node.parts().into_iter().filter_map(|part| entry(l, part)).collect(), node.at())),
        "array" => Some(Expr::List(l.exprs(node.parts()))),
        "as_expression" if node.has("const") => Some(l.expr(node.first())),
        "as_expression" | "satisfies_expression" => l.cast(node.last(), node.first()),
        "type_assertion" => l.cast(node.first().first(), node.last()),
        "ternary_expression" => l.conditional(node),
        "binary_expression" => l.binary(node),
        "unary_expression" => l.unary(node),
        "await_expression"
        | "parenthesized_expression"
        | "non_null_expression"
        | "spread_element"
        | "computed_property_name" => Some(l.expr(node.first())),
        "arrow_function" | "function_expression" => l.lambda(node, |l| {
            for Parameter { name, ty, .. } in parameters(l, node) {
                l.declare(&name, ty, Expr::Unknown, node.field("parameters").or(node.field("parameter")).at());
            }
            l.expr(node.field("body"))
        }),
        _ => None,
    }
}

fn entry<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Entry> {
    let (key, value) = match node.kind() {
        "pair" if is_function(node.field("value")) => {
            return function(l, node.field("value")?, node.field("key")).and(None);
        }
        "method_definition" => return function(l, node, node.field("name")).and(None),
        "pair" => (node.field("key"), node.field("value")),
        "spread_element" => (None, Some(node)),
        _ => (Some(node), Some(node)),
    };
    let at = key.unwrap_or(node).at();
    let key = key.map(|key| match key.kind() {
        "computed_property_name" => l.expr(key),
        _ => Expr::Text(unquoted(l, Some(key))),
    });
    Some(Entry { key, value: l.expr(value), at })
}

fn unquoted<'t>(l: &Lowering<'t>, node: Option<Node<'t>>) -> String {
    l.text(node).trim_matches(['"', '\'']).to_owned()
}

fn is_function(node: Option<Node<'_>>) -> bool {
    matches!(kind(node), "arrow_function" | "function_expression")
}

fn imports<'t>(l: &mut Lowering<'t>, statement: Node<'t>, clauses: Vec<Node<'t>>) -> Option<Expr> {
    let module = unquoted(l, statement.field("source"));
    for clause in clauses {
        match clause.kind() {
            // A default export mostly has the name that it is imported under.
            "identifier" => drop(l.import(&module, Imported::Name(l.string(clause)), l.text(clause))),
            "namespace_import" | "namespace_export" => drop(l.import(&module, Imported::Module, l.text(clause.last()))),
            "named_imports" | "export_clause" => {
                for specifier in clause.parts() {
                    let (name, alias) = (specifier.field("name"), specifier.field("alias"));
                    let name = if l.text(name) == "default" { alias } else { name };
                    l.import(&module, Imported::Name(l.string(name)), l.text(alias.or(name)));
                }
            }
            _ => {}
        }
    }
    DONE
}

/// The variables of `{ a, b: c }`, each after the member that it takes.
fn destructured<'t>(l: &Lowering<'t>, pattern: Option<Node<'t>>) -> Vec<(&'t str, &'t str)> {
    let names = |part: Node<'t>| {
        let part = part.field("left").unwrap_or(part);
        (l.text(part.field("key").unwrap_or(part)), l.text(part.field("value").unwrap_or(part)))
    };
    pattern.filter(|pattern| pattern.kind() == "object_pattern").parts().into_iter().map(names).collect()
}

fn variable<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let (name, written) = (node.field("name"), node.field("value"));
    if is_function(written) {
        return function(l, written?, name);
    }
    let members = destructured(l, name);
    if l.text(written.field("function")) == "require" {
        let module = unquoted(l, written.field("arguments").first());
        for (member, variable) in &members {
            l.import(&module, Imported::Name((*member).to_owned()), variable);
        }
        return if members.is_empty() { l.import(module, Imported::Module, l.text(name)) } else { DONE };
    }
    let (ty, value) = (l.ty(node.field("type")), l.expr(written));
    if l.is_at_top()
        && let Some(target) = zod::schema(&value, &l.module)
    {
        let schema = Declaration {
            kind: Kind::Alias,
            modifiers: Modifiers::SCHEMA,
            target: Some(target),
            ..l.new_type(node, name)
        };
        return l.add_type(schema, Vec::new());
    }
    l.declare(l.text(name), ty, value, node.at());
    for (member, variable) in members {
        let whole = Expr::Name(l.string(name), At((node.end_byte()..node.end_byte()).into()));
        l.declare(variable, Type::Unstated, whole.member(member), node.at());
    }
    DONE
}

/// Those before the node, and those in it.
fn decorators<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Vec<Attribute> {
    l.run_all(node.fields("decorator"));
    std::mem::take(&mut l.pending)
}

fn generics<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Vec<Generic> {
    let generic = |parameter: Node<'t>| Generic {
        name: l.string(parameter.field("name")),
        bound: parameter.field("constraint").first().map(|bound| l.ty(bound)),
        default: parameter.field("value").first().map(|default| l.ty(default)),
    };
    node.field("type_parameters").parts().into_iter().map(generic).collect()
}

fn declaration<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let mut declaration = l.new_type(node, node.field("name"));
    declaration.modifiers = Modifiers::ABSTRACT.when(node.has("abstract"));
    (declaration.attributes, declaration.generics) = (decorators(l, node), generics(l, node));
    if node.kind() == "interface_declaration" {
        declaration.kind = Kind::Interface;
        declaration.bases = l.types(node.part("extends_type_clause").parts());
    }
    for clause in node.part("class_heritage").parts() {
        match clause.field("value") {
            Some(base)
                if base.kind() == "call_expression"
                    && let Some(mapped) = mapped::base(&l.expr(base)) =>
            {
                declaration.bases.push(mapped);
            }
            Some(base) => {
                declaration.bases.push(Type::Named(l.path(base), l.types(clause.field("type_arguments").parts())))
            }
            None => declaration.bases.extend(l.types(clause.parts())),
        }
    }
    l.add_type(declaration, node.field("body").parts())
}

fn member<'t>(l: &mut Lowering<'t>, node: Node<'t>, name: Option<Node<'t>>) -> Member {
    let member = l.new_member(node, name, node.field("type").first());
    let is_optional = node.has("?") || node.kind() == "optional_parameter";
    Member {
        name: unquoted(l, name),
        computed_name: (kind(name) == "computed_property_name").then(|| l.expr(name)),
        modifiers: modifiers(node.tokens().iter().map(Node::kind))
            | Modifiers::OPTIONAL.when(is_optional)
            | Modifiers::HIDDEN.when(kind(name) == "private_property_identifier"),
        attributes: decorators(l, node),
        value: node.field("value").map(|value| l.expr(value)),
        ..member
    }
}

fn parameters<'t>(l: &mut Lowering<'t>, function: Node<'t>) -> Vec<Parameter> {
    let parameter = |node: Node<'t>| Parameter {
        name: l.text(node.field("pattern").unwrap_or(node)).trim_start_matches("...").to_owned(),
        ty: l.ty(node.field("type")),
        attributes: decorators(l, node),
    };
    function.field("parameters").parts().into_iter().chain(function.field("parameter")).map(parameter).collect()
}

fn function<'t>(l: &mut Lowering<'t>, node: Node<'t>, name: Option<Node<'t>>) -> Option<Expr> {
    let (list, body) = (node.field("parameters"), node.field("body"));
    let function = Function {
        modifiers: Modifiers::STATIC.when(node.has("static")) | Modifiers::PROPERTY.when(node.has("get")),
        attributes: decorators(l, node),
        generics: generics(l, node),
        parameters: parameters(l, node),
        returns: l.ty(node.field("return_type")),
        ..l.new_function(node, name)
    };
    if function.name == CONSTRUCTOR {
        for parameter in list.parts().into_iter().filter(|own| own.has("accessibility_modifier") || own.has("readonly"))
        {
            let member = member(l, parameter, parameter.field("pattern"));
            l.add_member(Member { modifiers: member.modifiers | Modifiers::POSITIONAL, ..member });
        }
    }
    l.function(function, body, |l| {
        for pattern in list.parts().into_iter().map(|parameter| parameter.field("pattern")) {
            for (member, variable) in destructured(l, pattern) {
                l.declare(
                    variable,
                    Type::Unstated,
                    Expr::Name(l.string(pattern), pattern.at()).member(member),
                    pattern.at(),
                );
            }
        }
        l.expr(body)
    });
    DONE
}

fn ty<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Type {
    match node.kind() {
        "type_identifier" | "nested_type_identifier" | "predefined_type" => Type::named(l.path(node)),
        "generic_type" => {
            let (path, mut arguments) = (l.path(node.field("name")), l.types(node.field("type_arguments").parts()));
            match (zod::is_inference(&path), arguments.first()) {
                (true, Some(Type::Of(schema))) => schema.path().map_or(Type::Any, Type::named),
                _ if path == "Record" && arguments.len() == 2 => Type::Map(Box::new(arguments.remove(1))),
                _ => Type::Named(path, arguments),
            }
        }
        "literal_type" if node.has("undefined") => Type::named("undefined"),
        "literal_type" => Type::Literal(l.expr(node.first())),
        "template_literal_type" => Type::named("string"),
        "array_type" => Type::List(l.boxed_type(node.first())),
        "tuple_type" => Type::Tuple(l.types(node.parts())),
        "union_type" => Type::Union(l.types(operands(node))),
        "intersection_type" => Type::Intersection(l.types(operands(node))),
        "object_type" => object_type(l, node),
        "lookup_type" => Type::Index(l.boxed_type(node.first()), l.boxed_type(node.last())),
        "index_type_query" => Type::Keys(l.boxed_type(node.first())),
        "type_query" => Type::Of(l.expr(node.first())),
        "function_type" | "constructor_type" => Type::Behaviour,
        "type_annotation" | "opting_type_annotation" | "parenthesized_type" | "readonly_type" => l.ty(node.first()),
        _ => l.other_type(node),
    }
}

fn object_type<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Type {
    let (signatures, index) = (node.parts_of("property_signature"), node.part("index_signature"));
    match index {
        Some(index) if index.has("mapped_type_clause") => l.other_type(node),
        Some(index) if signatures.is_empty() => Type::Map(l.boxed_type(index.field("type"))),
        _ => Type::Object(signatures.into_iter().map(|own| member(l, own, own.field("name"))).collect()),
    }
}
