//! The rules of protovalidate and protoc-gen-validate in one spelling, and what they accept.

mod cel;
mod checked;
mod checks;

mod field;
mod message;
mod re2;

pub use checked::{CheckedField, CheckedMessage};
pub use checks::Checks;
pub use field::{FieldRules, Ignore, Obstacle};
pub use message::{MessageRules, OneofGroup};

use crate::syntax::protobuf::OptionValue;

/// The option that gives an extension of a rule its meaning.
pub const PREDEFINED: &str = "buf.validate.predefined.";

/// Whether the option can change what a validator accepts. Any option with a name like `validator` may.
pub fn is_rule(option: &OptionValue) -> bool {
    let only_words = [".example", ".cel.id", ".cel.message"].iter().any(|end| option.name.ends_with(end))
        || option.name.contains(".example.");
    !only_words
        && !option.name.starts_with("features.")
        && option.name.split(['.', '_']).any(|word| word.starts_with("validat"))
}

/// Inside an aggregate, `true` has four spellings.
fn is_true(option: &OptionValue) -> bool {
    matches!(option.value.as_str(), "true" | "True" | "t" | "1")
}
