//! Changes to the options that nothing else compares. One that may alter decoding is undecided.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Change, ChangeKind, Location};
use crate::schema::protobuf::validation::is_rule;
use crate::syntax::protobuf::OptionValue;
use crate::words::names::is_among;
use crate::words::{shorten, some_of};

/// Their effect is compared, in whatever way it comes about.
const COMPARED: &str = "default json_name deprecated allow_alias features.field_presence features.enum_type \
    features.message_encoding features.utf8_validation";
/// Every parser reads a list in both encodings, and the others only steer the compiler.
const HARMLESS_FEATURES: &str = "repeated_field_encoding json_format enforce_naming_style default_symbol_visibility";

/// A custom option is data for tools, and the encoding ignores it. These change how a decoder works.
fn may_change_decoding(name: &str) -> bool {
    match name.strip_prefix("features.") {
        Some(feature) if feature.starts_with('(') => {
            feature.ends_with("legacy_closed_enum") || feature.ends_with("utf8_validation")
        }
        Some(feature) => !is_among(HARMLESS_FEATURES, feature),
        None => matches!(name, "message_set_wire_format" | "map_entry"),
    }
}

type OptionValues<'s> = BTreeMap<&'s str, Vec<&'s str>>;

fn by_name<'s>(options: impl Iterator<Item = &'s OptionValue>) -> OptionValues<'s> {
    let mut values = BTreeMap::<_, Vec<_>>::new();
    for option in options.filter(|option| !is_among(COMPARED, &option.name)) {
        let value = if option.is_empty_aggregate { "{}" } else { &option.value };
        values.entry(option.name.as_str()).or_default().push(value);
    }
    values.values_mut().for_each(|values| values.sort_unstable());
    values
}

pub fn changes<'s>(
    old: impl IntoIterator<Item = &'s OptionValue>,
    new: impl IntoIterator<Item = &'s OptionValue>,
    at: &Location,
) -> Vec<Change> {
    let is_other = |option: &&OptionValue| !is_rule(option);
    differences(by_name(old.into_iter().filter(is_other)), by_name(new.into_iter().filter(is_other)), at)
}

/// For an enum or its value. The validators that are understood have no rules there, so any is unknown.
pub fn unknown_rules(old: &[OptionValue], new: &[OptionValue], at: &Location) -> impl Iterator<Item = Change> + use<> {
    let [old, new] = [old, new].map(|options| by_name(options.iter().filter(|option| is_rule(option))));
    differences(old, new, at).into_iter().map(|change| Change::new(ChangeKind::Undecided, &change.at, change.detail))
}

fn differences(old: OptionValues<'_>, new: OptionValues<'_>, at: &Location) -> Vec<Change> {
    let names: BTreeSet<&str> =
        old.keys().chain(new.keys()).copied().filter(|name| old.get(name) != new.get(name)).collect();
    let change = |name: &str| {
        let [before, after] = [&old, &new]
            .map(|options| options.get(name).map_or("none".to_owned(), |values| shorten(&some_of(values, 6), 60)));
        let kind = if may_change_decoding(name) { ChangeKind::Undecided } else { ChangeKind::MetadataChanged };
        Change::new(kind, at, format!("changed its option `{name}` from {before} to {after}"))
    };
    names.into_iter().map(change).collect()
}
