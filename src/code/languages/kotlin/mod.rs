//! Kotlin. Its grammar names few fields, so most parts are found by their kind.

use super::lowering::{DONE, FrontEnd, Lowering, attribute_from, modifiers};
use super::tree::{Navigate, Node, kind};
use crate::code::declarations::{
    Argument, Attribute, Case, Declaration, Entry, Expr, Generic, Imported, Kind, Member, Modifiers, Parameter, THIS,
    Type,
};
use crate::words::regex;

pub static FRONT_END: FrontEnd =
    FrontEnd { grammar: || tree_sitter_kotlin_ng::LANGUAGE.into(), node, ty, finish: |_| {} };

/// The grammar lacks Kotlin 2.2's `$$"..."`. Spaces keep every place where it is.
pub fn without_dollar_prefixes(text: &str) -> std::borrow::Cow<'_, str> {
    regex!(r#"([( ])\$\$""#).replace_all(text, "$1  \"")
}

fn node<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    match node.kind() {
        "package_header" => l.enter_package(l.path(node.first())),
        "import" if node.has("*") => l.import(l.path(node.first()), Imported::Everything, ""),
        "import" => l.import_path(&l.path(node.first()), l.text(node.after("as"))),
        "class_declaration" | "object_declaration" => declaration(l, node),
        "companion_object" => {
            let outer = l.inherited;
            l.inherited |= Modifiers::STATIC;
            l.run_all(node.part("class_body").parts());
            l.inherited = outer;
            DONE
        }
        "object_literal" => {
            l.add_type(Declaration { extent: node.at(), ..Declaration::default() }, node.part("class_body").parts())
        }
        "type_alias" => {
            let (generics, target) = (generics(l, node), Some(l.ty(node.last())));
            l.add_type(
                Declaration { kind: Kind::Alias, generics, target, ..l.new_type(node, node.field("type")) },
                Vec::new(),
            )
        }
        "enum_entry" => {
            let (name, arguments) = (node.part("identifier"), arguments(l, node.part("value_arguments")));
            let case = Case {
                name: l.string(name),
                arguments,
                attributes: attributes(l, node),
                at: name.at(),
                ..Case::default()
            };
            l.owner()?.cases.push(case);
            l.anonymous_class(node.part("class_body"))
        }
        "property_declaration" => property(l, node),
        "function_declaration" => function(l, node),
        // The grammar may take the annotations of a declaration for an expression of their own.
        "annotated_expression" => {
            for annotation in node.parts_of("annotation") {
                let attribute = attribute(l, annotation);
                l.pending.push(attribute);
            }
            let value = node.last().filter(|last| last.kind() != "annotation");
            let value = l.expr(value);
            if let (Some(attribute), false) = (l.pending.last_mut(), matches!(value, Expr::Unknown)) {
                attribute.arguments.push(Argument::positional(value.clone()));
            }
            Some(value)
        }
        "block" => Some(l.valued_block(node, node.parts())),
        "for_statement" => {
            let variable = node.part("variable_declaration");
            l.iterate(node, [variable.first(), type_in(variable), node.after("in")], node.after(")"))
        }
        "return_expression" => l.return_value(node.last()),
        "assignment" => l.assignment(node),
        _ => expression(l, node),
    }
}

fn expression<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    match node.kind() {
        "identifier" => match l.text(node) {
            "null" => Some(Expr::Null),
            word @ ("true" | "false") => Some(Expr::Bool(word == "true")),
            _ => l.name(node),
        },
        "this_expression" | "super_expression" => l.this(node),
        "number_literal" | "float_literal" => l.number(node),
        "string_literal" | "multiline_string_literal" => string(l, node),
        "navigation_expression" if l.text(node.last()) == "class" => {
            Some(Expr::Type(Box::new(Type::named(l.path(node.first())))))
        }
        "navigation_expression" if l.text(node).ends_with("::class.java") => Some(l.expr(node.first())),
        "navigation_expression" => l.member_access(node.first(), node.last()),
        "index_expression" => l.index(node.first(), node.last()),
        "call_expression" => call(l, node),
        "collection_literal" => Some(Expr::List(l.exprs(node.parts()))),
        "as_expression" => l.cast(node.field("right"), node.field("left")),
        "if_expression" => {
            l.run_all(node.field("condition"));
            Some(Expr::Either(l.exprs(node.parts().into_iter().skip(1))))
        }
        "when_expression" => {
            l.run_all(node.part("when_subject"));
            Some(Expr::Either(l.exprs(node.parts_of("when_entry").into_iter().filter_map(Navigate::last))))
        }
        "binary_expression" => l.binary(node),
        "unary_expression" => l.unary(node),
        "parenthesized_expression" | "annotated_lambda" | "spread_expression" => Some(l.expr(node.last())),
        "lambda_literal" => l.lambda(node, |l| {
            let list = node.part("lambda_parameters");
            for variable in list.parts() {
                let ty = l.ty(type_in(Some(variable)));
                l.declare(l.text(variable.first()), ty, Expr::Unknown, variable.at());
            }
            l.valued_block(node, node.parts().split_off(usize::from(list.is_some())))
        }),
        _ => None,
    }
}

/// The grammar leaves `$name` in the text.
fn string<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let split = |piece: Expr| {
        let Expr::Text(text) = &piece else { return vec![piece] };
        let pieces = regex!(r"\$([A-Za-z_]\w*)|[^$]+|\$").captures_iter(text).map(|found| match found.get(1) {
            Some(name) => Expr::Name(name.as_str().to_owned(), node.at()),
            None => Expr::Text(found[0].to_owned()),
        });
        pieces.collect()
    };
    Some(match l.template(node, |kind| kind == "interpolation")? {
        Expr::Join(pieces) => Expr::Join(pieces.into_iter().flat_map(split).collect()),
        Expr::Text(text) if text.contains('$') => Expr::Join(split(Expr::Text(text))),
        plain => plain,
    })
}

fn call<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let (callee, list) = (node.first(), node.part("value_arguments"));
    if matches!(l.text(callee), "mapOf" | "mutableMapOf" | "hashMapOf") {
        let entry = |argument: Node<'t>| {
            let pair = argument.last();
            let key = (kind(pair) == "infix_expression").then(|| l.expr(pair.first()));
            Entry { value: l.expr(if key.is_some() { pair.last() } else { pair }), key, at: argument.at() }
        };
        return Some(Expr::Object(list.parts().into_iter().map(entry).collect(), node.at()));
    }
    let (mut callee, mut arguments) = (l.expr(callee), arguments(l, list));
    arguments.extend(node.part("annotated_lambda").map(|lambda| Argument::positional(l.expr(lambda))));
    // `f(a) { ... }` is one call.
    if let (Expr::Call(call), None) = (&mut callee, list) {
        call.arguments.extend(arguments);
        call.at = node.at();
        return Some(callee);
    }
    let type_arguments = l.types(node.part("type_arguments").parts());
    l.call(callee, type_arguments, arguments, node.at())
}

fn arguments<'t>(l: &mut Lowering<'t>, list: Option<Node<'t>>) -> Vec<Argument> {
    let argument =
        |node: Node<'t>| Argument { name: node.has("=").then(|| l.string(node.first())), value: l.expr(node.last()) };
    list.parts().into_iter().map(argument).collect()
}

fn attribute<'t>(l: &mut Lowering<'t>, annotation: Node<'t>) -> Attribute {
    let invocation = annotation.part("constructor_invocation");
    let ty = l.ty(invocation.unwrap_or(annotation).part("user_type"));
    let arguments = arguments(l, invocation.part("value_arguments"));
    attribute_from(l.construct(ty, arguments, annotation.at()).unwrap_or_default(), annotation.at())
}

fn attributes<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Vec<Attribute> {
    let mut found = std::mem::take(&mut l.pending);
    found.extend(node.part("modifiers").parts_of("annotation").into_iter().map(|annotation| attribute(l, annotation)));
    found
}

fn words<'t>(l: &Lowering<'t>, node: Node<'t>) -> Vec<&'t str> {
    node.part("modifiers").parts().into_iter().map(|word| l.text(word)).collect()
}

fn modifiers_of<'t>(l: &Lowering<'t>, node: Node<'t>) -> Modifiers {
    let words = words(l, node);
    let is_public = !words.iter().any(|word| matches!(*word, "private" | "protected"));
    modifiers(words) | Modifiers::PUBLIC.when(is_public)
}

fn type_in(node: Option<Node<'_>>) -> Option<Node<'_>> {
    node.after(":")
}

fn generics<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Vec<Generic> {
    let generic = |parameter: Node<'t>| Generic {
        name: l.string(parameter.part("identifier")),
        bound: type_in(Some(parameter)).map(|bound| l.ty(bound)),
        default: None,
    };
    node.part("type_parameters").parts().into_iter().map(generic).collect()
}

fn declaration<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let words = words(l, node);
    let mut declaration = l.new_type(node, node.field("name"));
    declaration.kind = match () {
        () if node.has("interface") => Kind::Interface,
        () if words.contains(&"enum") => Kind::Enum,
        () if words.contains(&"data") => Kind::Record,
        () => Kind::Class,
    };
    declaration.modifiers = modifiers_of(l, node) | Modifiers::ABSTRACT.when(words.contains(&"sealed"));
    (declaration.generics, declaration.attributes) = (generics(l, node), attributes(l, node));
    for base in node.part("delegation_specifiers").parts() {
        let invocation = base.part("constructor_invocation");
        declaration.bases.push(l.ty(invocation.or(base.part("explicit_delegation")).unwrap_or(base).part("user_type")));
        declaration.base_arguments.extend(arguments(l, invocation.part("value_arguments")));
    }
    for parameter in node.part("primary_constructor").part("class_parameters").parts() {
        let mut member = member(l, parameter, Some(parameter));
        member.modifiers |=
            Modifiers::POSITIONAL | Modifiers::HIDDEN.when(!parameter.has("val") && !parameter.has("var"));
        declaration.members.push(member);
    }
    l.add_type(declaration, node.part("class_body").or(node.part("enum_class_body")).parts())
}

fn member<'t>(l: &mut Lowering<'t>, node: Node<'t>, variable: Option<Node<'t>>) -> Member {
    let member = l.new_member(node, variable.part("identifier"), type_in(variable));
    Member {
        name: member.name.trim_matches('`').to_owned(),
        modifiers: modifiers_of(l, node) | Modifiers::PROPERTY,
        attributes: attributes(l, node),
        value: node.after("=").map(|value| l.expr(value)),
        ..member
    }
}

fn property<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let mut member = member(l, node, node.part("variable_declaration"));
    let computation = node.part("getter").part("function_body").or(node.part("property_delegate"));
    member.modifiers |= Modifiers::CONSTANT.when(node.has("val"));
    if computation.is_some() && member.value.is_none() {
        member.modifiers |= Modifiers::COMPUTED;
        member.value = Some(l.expr(computation.last()));
    }
    if let Some(getter) = node.part("getter") {
        member.attributes.extend(attributes(l, getter));
    }
    if l.owner().is_some() {
        return l.add_member(member);
    }
    l.declare(&member.name, member.ty, member.value.unwrap_or_default(), node.at())
}

fn function<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let (name, body) = (node.field("name"), node.part("function_body"));
    let mut function = l.new_function(node, name);
    (function.modifiers, function.attributes) = (modifiers_of(l, node), attributes(l, node));
    (function.generics, function.returns) = (generics(l, node), l.ty(type_in(Some(node))));
    for parameter in node.part("function_value_parameters").parts_of("parameter") {
        let ty = l.ty(type_in(Some(parameter)));
        function.parameters.push(Parameter { name: l.string(parameter.first()), ty, attributes: Vec::new() });
    }
    let extended = node.part("user_type").filter(|ty| name.is_some_and(|name| ty.start_byte() < name.start_byte()));
    function.receiver = extended.map(|ty| Parameter { name: THIS.to_owned(), ty: l.ty(ty), attributes: Vec::new() });
    l.function(function, body, |l| {
        let value = l.expr(body.last());
        if body.has("=") {
            return value;
        }
        l.evaluate(value);
        Expr::Unknown
    });
    DONE
}

fn ty<'t>(l: &mut Lowering<'t>, node: Node<'t>) -> Type {
    match node.kind() {
        "user_type" => {
            let path: Vec<&str> = node.parts_of("identifier").into_iter().map(|name| l.text(name)).collect();
            match path[..] {
                [name @ ("IntArray" | "LongArray" | "ShortArray" | "FloatArray" | "DoubleArray" | "BooleanArray")] => {
                    Type::List(Box::new(Type::named(name.trim_end_matches("Array"))))
                }
                _ => Type::Named(path.join("."), l.types(node.parts_of("type_arguments").pop().parts())),
            }
        }
        "nullable_type" => Type::Nullable(l.boxed_type(node.last())),
        "type_projection" if node.has("*") => Type::Any,
        "type_projection" | "parenthesized_type" => l.ty(node.last()),
        "function_type" => Type::Behaviour,
        _ => l.other_type(node),
    }
}
