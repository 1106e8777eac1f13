//! Links each field that names one of its own file's types by a plain name.
//!
//! No import can change what such a name means, so it is settled once for both sides.

use std::iter::successors;

use rustc_hash::FxHashMap;

use super::{Declaration, File, OwnType, TypeName};

pub fn link(file: &mut File) {
    let text = &file.source.text;
    let key = |declaration: &Declaration| (declaration.parent, &text[declaration.name_span.range()]);
    let mut declared = FxHashMap::default();
    declared.reserve(file.messages.len() + file.enums.len());
    for (index, message) in file.messages.iter().enumerate() {
        declared.entry(key(&message.declaration)).or_insert(OwnType::Message(index));
    }
    for (index, found) in file.enums.iter().enumerate() {
        declared.entry(key(&found.declaration)).or_insert(OwnType::Enum(index));
    }
    let parents: Vec<_> = file.messages.iter().map(|message| message.declaration.parent).collect();
    for (index, message) in file.messages.iter_mut().enumerate() {
        for field in &mut message.fields {
            let TypeName::Named(name) = &field.type_name else { continue };
            let mut scopes_outwards = successors(Some(Some(index)), |scope| scope.map(|inner| parents[inner]));
            field.own_type = scopes_outwards.find_map(|scope| declared.get(&(scope, name.as_str())).copied());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::OwnType;
    use crate::model::SourceFile;

    #[test]
    fn the_innermost_scope_wins_and_other_names_are_left() {
        let text = "syntax = 'proto3'; package shop;
            message Kind {}
            message Paid {
              enum Kind { NONE = 0; }
              message Line { Kind near = 1; Paid outer = 2; Line own = 3; .shop.Kind dotted = 4; Money imported = 5; }
            }
            message Sent { Kind far = 1; Line hidden = 2; }";
        let file = super::super::parse(&Arc::new(SourceFile::decode("e.proto", "".into(), text.as_bytes()))).unwrap();
        let linked = |message: usize| Vec::from_iter(file.messages[message].fields.iter().map(|field| field.own_type));
        assert_eq!(
            linked(2),
            [Some(OwnType::Enum(0)), Some(OwnType::Message(1)), Some(OwnType::Message(2)), None, None]
        );
        assert_eq!(linked(3), [Some(OwnType::Message(0)), None]);
    }
}
