//! The classes that a build generates from protobuf messages and Avro records. They are often not in the repository, so
//! they are known by their names, and told apart by the modules that they are imported from.

use rustc_hash::FxHashMap;

use crate::code::brokers::is_library_module;
use crate::code::declarations::last_part;
use crate::model::Version;
use crate::words::names::words_in;

/// A message or a record.
pub struct SchemaName {
    /// With its package.
    pub full_name: String,
    pub path: String,
}

impl SchemaName {
    pub fn short(&self) -> &str {
        last_part(&self.full_name)
    }

    /// How many parts of the module are in its package or path. `None` if the module has another version.
    fn fit(&self, module: &str) -> Option<usize> {
        let own = || segments(&self.full_name).chain(segments(&self.path));
        let version = |segment: &str| Version::from_segment(segment).map(|version| version.major());
        let wanted = segments(module).filter_map(version).next_back();
        let stated = segments(&self.full_name).filter_map(version).next_back();
        let shared = segments(module).filter(|part| own().any(|other| other.eq_ignore_ascii_case(part)));
        wanted.zip(stated).is_none_or(|(wanted, stated)| wanted == stated).then(|| shared.count())
    }
}

fn segments(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|segment| !segment.is_empty())
}

pub struct SchemaNames<'p> {
    pub all: &'p [SchemaName],
    by_short_name: FxHashMap<&'p str, Vec<usize>>,
}

impl<'p> SchemaNames<'p> {
    pub fn new(all: &'p [SchemaName]) -> Self {
        let mut by_short_name = FxHashMap::<_, Vec<_>>::default();
        all.iter().enumerate().for_each(|(index, own)| by_short_name.entry(own.short()).or_default().push(index));
        Self { all, by_short_name }
    }

    /// Go spells a nested message `Outer_Inner`.
    fn called(&self, name: &str) -> &[usize] {
        let name = last_part(name);
        let nested = || self.by_short_name.get(name.rsplit_once('_')?.1);
        self.by_short_name.get(name).or_else(nested).map_or(&[], Vec::as_slice)
    }

    /// Which of the modules that a file sees whole a class of this name would come from.
    pub(super) fn home<'m>(&self, name: &str, modules: impl Iterator<Item = &'m str>) -> Option<&'m str> {
        let fit = |module: &str| self.called(name).iter().filter_map(|index| self.all[*index].fit(module)).max();
        let fitting = modules.filter_map(|module| Some((fit(module).filter(|fit| *fit > 0)?, module)));
        fitting.max_by_key(|(fit, _)| *fit).map(|(_, module)| module)
    }

    /// The one that fits best, unless another fits as well.
    pub(super) fn find(&self, name: &str, module: &str) -> Option<usize> {
        if self.called(name).is_empty() || is_library_module(module) {
            return None;
        }
        let place = format!("{module}.{name}");
        let mut fits: Vec<_> =
            self.called(name).iter().filter_map(|index| Some((self.all[*index].fit(&place)?, *index))).collect();
        fits.sort_unstable();
        let (best, index) = fits.pop()?;
        let is_alone =
            |(fit, other): &(usize, usize)| *fit < best || self.all[*other].full_name == self.all[index].full_name;
        // Many libraries have a `Message` or an `Event`.
        (fits.iter().all(is_alone) && (best > 1 || words_in(last_part(name)).len() > 1)).then_some(index)
    }
}
