//! Takes fields as people write them without a schema language, as rows or as a map of field to type, and gives the
//! same graph as JSON Schema.

mod fields;
mod loose;
mod named;
mod rows;
mod shapes;
mod type_name;

pub use fields::Manner;
pub use loose::is_line_of_fields;
pub use named::SharedTypes;
pub use rows::{Builder, NamedTypes, Row};
pub use shapes::{FieldList, is_json_schema, is_typed};
pub(super) use shapes::{is_field_map, is_spoken_in};
pub use type_name::TypeName;
