//! What all the repairs of one run look things up in. Each file is indexed once, however many repairs it gets.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Attempt;
use crate::formats::common::Glance;
use crate::model::{Change, Location, Span};
use crate::resolve::Resolver;
use crate::schema::TypeGraph;
use crate::syntax::document::Doc;
use crate::syntax::file_type;
use crate::syntax::protobuf::File;

pub struct Workspace<'a> {
    pub base: Resolver<'a>,
    pub head: Resolver<'a>,
    /// Head's types.
    pub types: &'a TypeGraph,
    /// The places of changes that some event has without getting a new major. They must stay where they are.
    staying: FxHashSet<(&'a str, Span)>,
    /// The extents of the events that get a new major, in order.
    moving: Vec<&'a Location>,
    /// By the identity of a file's first root.
    outlines: RefCell<FxHashMap<usize, Rc<NodeIndex<'a>>>>,
    avro_files: OnceCell<FxHashMap<String, Doc<'a>>>,
    protobuf_paths: OnceCell<FxHashMap<&'a str, &'a str>>,
}

/// The nodes of one file.
#[derive(Default)]
struct NodeIndex<'a> {
    by_extent: FxHashMap<Span, Doc<'a>>,
    /// By the identity of the child.
    parents: FxHashMap<usize, Doc<'a>>,
}

impl<'a> Workspace<'a> {
    pub fn new(
        base: Resolver<'a>,
        head: Resolver<'a>,
        types: &'a TypeGraph,
        staying: impl Iterator<Item = &'a Change>,
        mut moving: Vec<&'a Location>,
    ) -> Self {
        moving.sort_by_key(|extent| extent.key());
        let staying = staying.map(|change| change.at.key()).collect();
        let (outlines, avro_files, protobuf_paths) = Default::default();
        Self { base, head, types, staying, moving, outlines, avro_files, protobuf_paths }
    }

    pub fn must_stay(&self, change: &Change) -> bool {
        self.staying.contains(&change.at.key())
    }

    /// Whether the place is in the text of an event that gets a new major.
    pub fn moves_with_an_event(&self, at: &Location) -> bool {
        let place = (&at.file.path, at.span.start());
        let after = self.moving.partition_point(|extent| (&extent.file.path, extent.span.start()) <= place);
        self.moving[..after].last().is_some_and(|extent| extent.contains(at))
    }

    /// The YAML or JSON node that a contract's extent stands for, on either side.
    pub fn node(&self, extent: &Location) -> Attempt<Doc<'a>> {
        let found = self.outline(extent)?.by_extent.get(&extent.span).copied();
        found
            .filter(|doc| doc.members().next().is_some())
            .ok_or_else(|| format!("the contract at {extent} is no map of keys"))
    }

    pub fn parent(&self, doc: Doc<'a>) -> Option<Doc<'a>> {
        self.outline(&doc.at()).ok()?.parents.get(&doc.identity()).copied()
    }

    /// The node that base has under the same keys.
    pub fn at_base(&self, doc: Doc<'a>) -> Option<Doc<'a>> {
        let Some(parent) = self.parent(doc) else {
            return self.base.library.first_document(self.base.files.get(&doc.file.path)?).ok();
        };
        let old_parent = self.at_base(parent)?;
        match (doc.key(), doc.text_of("name")) {
            (Some(key), _) => old_parent.get(key),
            (None, Some(name)) => old_parent.items().find(|item| item.text_of("name") == Some(name)),
            (None, None) => old_parent.items().nth(parent.items().position(|item| item.identity() == doc.identity())?),
        }
    }

    /// The root of the file at head that defines an Avro type.
    pub fn avro_definition(&self, full_name: &str) -> Option<Doc<'a>> {
        let index = self.avro_files.get_or_init(|| {
            let files =
                self.head.files.iter().filter(|file| file_type::is_data(&file.path) && Glance::new(file).is_avro());
            let roots = files.filter_map(|file| self.head.library.first_document(file).ok());
            roots.flat_map(|root| super::avro_copy::defined(root).into_iter().map(move |name| (name, root))).collect()
        });
        index.get(full_name).copied()
    }

    /// The path of a file at head that declares a message or an enum of this full name.
    pub fn protobuf_declaration(&self, full_name: &str) -> Option<&'a str> {
        let index = self.protobuf_paths.get_or_init(|| {
            let in_file = |file: &'a Arc<File>| file.declarations().map(|own| (&*own.full_name, &*file.source.path));
            self.types.proto.files.iter().flat_map(in_file).collect()
        });
        index.get(full_name).copied()
    }

    fn outline(&self, within: &Location) -> Attempt<Rc<NodeIndex<'a>>> {
        let roots = self.head.library.documents(&within.file).map_err(|problem| problem.to_string())?;
        let mut outlines = self.outlines.borrow_mut();
        Ok(Rc::clone(outlines.entry(roots[0].identity()).or_insert_with(|| Rc::new(NodeIndex::of(roots)))))
    }
}

impl<'a> NodeIndex<'a> {
    /// Of nodes with one extent, the outermost counts.
    fn of(roots: Vec<Doc<'a>>) -> Self {
        let (mut outline, mut waiting) = (Self::default(), VecDeque::from(roots));
        while let Some(doc) = waiting.pop_front() {
            outline.by_extent.entry(doc.extent().span).or_insert(doc);
            for child in doc.children() {
                outline.parents.entry(child.identity()).or_insert(doc);
                waiting.push_back(child);
            }
        }
        outline
    }
}
