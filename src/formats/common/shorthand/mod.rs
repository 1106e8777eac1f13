//! Fields as people write them without a schema language: as rows, or as a map of field to type. They compile to the
//! same graph as JSON Schema.

mod fields;
mod loose;
mod named;
mod rows;
mod shapes;
mod type_name;

pub use fields::{FIELD_MAPS, Shorthand, Strictness};
pub use loose::is_line_of_fields;
pub use named::SharedTypes;
pub use rows::{Builder, Row};
pub use shapes::{FieldList, is_json_schema, is_typed};
pub use type_name::ShorthandType;
