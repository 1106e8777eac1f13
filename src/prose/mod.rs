//! Reading what people write for people: loose Markdown and YAML.

pub mod lost_names;
