//! One event as a catalog lists it, before it is read.

use crate::contract::MessageKind;
use crate::model::Located;
use crate::syntax::document::Doc;

#[derive(Clone)]
pub struct CatalogEntry<'a> {
    pub doc: Doc<'a>,
    pub name: Located<String>,
    /// The value that gives the name, unless the entry's key does.
    pub named_by: Option<Doc<'a>>,
    pub kind: MessageKind,
    /// What holds it with other entries, such as a domain or a topic. It supplies the labels that the entry lacks.
    pub group: Option<Doc<'a>>,
    /// The topic that it is listed under.
    pub topic: Option<Located<String>>,
    /// Whether its name is that of a topic.
    pub is_topic: bool,
    pub listing: ListedAs<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ListedAs<'a> {
    /// In the top-level `events:` or `commands:` of a catalog.
    Formal,
    /// Anywhere else: under this key, or at the top.
    Informal(Option<&'a str>),
}
