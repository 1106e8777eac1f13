//! `evcompat show`: what is understood of one event, of one of its fields, or its contract as a JSON Schema.

mod export;
mod fields;
mod json;
mod lookup;
mod removal;
mod text;
mod view;

pub use export::json_schema;
pub use json::json;
pub use lookup::{Query, find};
pub use text::text;
pub use view::EventView;
